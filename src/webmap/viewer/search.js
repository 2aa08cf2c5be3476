// The search: its entries, its field, and its results, which are plain links. An entry has a `name`, a `detail`
// and a `url()`.
/* global byId, element, formatFragment, pageUrl */
/* exported loadSiteEntries, markerEntry, startSearchBox */

const MOST_RESULTS = 50;

// Case and accents do not count, and neither do the underscores of file names.
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/_/g, " ").toLowerCase();
}

function searchEntry(name, details, url, isHere) {
  const detail = details.filter(Boolean).join(" \u00b7 ");
  return { name, detail, url, isHere, foldedName: folded(name), foldedText: folded(`${name} ${detail}`) };
}

// `place` names the marker's map. `isHere` says that it is the map on show.
function markerEntry({ name, kind, place, url, isHere }) {
  return searchEntry(name || kind, [name && kind, place], url, isHere);
}

// A page that is opened from a folder may not fetch files, but it may run them.
async function runScript(url) {
  // The file keeps its name when it changes, so the browser's copy is checked with the host first.
  if (location.protocol !== "file:") await (await fetch(url, { cache: "no-cache" })).blob();
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
  });
}

// Every map and marker of the site. `here` has the `folder` on show and its `markerUrl(id)`, or is null.
async function loadSiteEntries(root, here) {
  await runScript(`${root}search.js`);
  const maps = window.tmrenderSearch;
  const mapEntries = maps.map(({ name, folder }) =>
    searchEntry(name, ["Map", folder !== name && folder], () => pageUrl(root, folder), false));
  const markerEntries = maps.flatMap(({ folder, markers }) => {
    const isHere = here !== null && here.folder === folder;
    const urlOf = isHere ? here.markerUrl : (id) => pageUrl(root, folder) + formatFragment({ marker: id });
    return markers.map(([id, name, kind]) =>
      markerEntry({ name, kind, place: folder, url: () => urlOf(id), isHere }));
  });
  return mapEntries.concat(markerEntries);
}

// Lower is better.
function matchRank(name, phrase) {
  if (name === phrase) return 0;
  if (name.startsWith(phrase)) return 1;
  if (name.includes(` ${phrase}`)) return 2;
  return name.includes(phrase) ? 3 : 4;
}

// The entries that hold every word, best first. Among equals, those of the map on show lead.
function findEntries(entries, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const phrase = words.join(" ");
  return entries
    .filter((entry) => words.every((word) => entry.foldedText.includes(word)))
    .map((entry) => ({ entry, rank: 2 * matchRank(entry.foldedName, phrase) + (entry.isHere ? 0 : 1) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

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
