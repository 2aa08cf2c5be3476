// The search field and its list of results, which are plain links.
/* global byId, element, findEntries */
/* exported startSearchBox */

const MOST_RESULTS = 50;

function resultLink(entry, index) {
  const link = element("a", { id: `result-${index}`, href: entry.url(), tabIndex: -1 },
    element("b", {}, entry.name), element("small", {}, entry.detail));
  link.setAttribute("role", "option");
  return link;
}

function tallyOf(count) {
  if (count === 0) return "Nothing found";
  return count > MOST_RESULTS ? `The first ${MOST_RESULTS} of ${count.toLocaleString("en")}` : "";
}

// `loadEntries` is first called when the field is used, so that it costs the page nothing until then.
function startSearchBox(loadEntries, placeholder) {
  const field = byId("query");
  const links = byId("results").children;
  let loading = null;
  let listing = null;
  let current = 0;

  function setOpen(isOpen) {
    byId("found").hidden = !isOpen;
    field.setAttribute("aria-expanded", isOpen);
  }

  function highlight(index) {
    if (links.length === 0) return;
    current = (index + links.length) % links.length;
    Array.from(links).forEach((link, i) => link.setAttribute("aria-selected", i === current));
    field.setAttribute("aria-activedescendant", links[current].id);
    links[current].scrollIntoView({ block: "nearest" });
  }

  async function listResults() {
    // After a failure, the next key tries again.
    loading = loading || Promise.resolve(loadEntries()).catch(() => { loading = null; });
    const entries = await loading;
    const query = field.value.trim();
    const found = entries && query ? findEntries(entries, query) : [];
    byId("results").replaceChildren(...found.slice(0, MOST_RESULTS).map(resultLink));
    byId("tally").textContent = entries ? tallyOf(found.length) : "The site's search.js could not be loaded";
    setOpen(query !== "" && document.activeElement === field);
    highlight(0);
  }

  async function followCurrent() {
    await listing;
    if (links[current]) links[current].click();
  }

  const keyActions = new Map([
    ["ArrowDown", () => highlight(current + 1)],
    ["ArrowUp", () => highlight(current - 1)],
    ["Enter", followCurrent],
    ["Escape", () => field.blur()],
  ]);
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !keyActions.has(event.key)) return;
    event.preventDefault();
    keyActions.get(event.key)();
  });
  for (const type of ["focus", "input"]) field.addEventListener(type, () => { listing = listResults(); });
  field.addEventListener("blur", () => setOpen(false));
  // A press on a result must leave the focus in the field, or the list would close before the click.
  byId("found").addEventListener("mousedown", (event) => event.preventDefault());
  byId("results").addEventListener("click", () => field.blur());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field) return;
    event.preventDefault();
    field.focus();
    field.select();
  });
  field.placeholder = placeholder;
  byId("search").hidden = false;
}
