// The search: its entries, its field, and its results, which are plain links.
/* global byId, byName, element, markerTitle */
/* exported loadSiteEntries, pageEntries, startSearchBox */

const MOST_RESULTS = 50;

// Case and accents do not count, and neither do the underscores of file names.
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/_/g, " ").toLowerCase();
}

// `url()` is asked only when the entry is listed. `notes` are searched too, but shown only if they match.
function searchEntry(name, details, url, notes = []) {
  const detail = details.filter(Boolean).join(" \u00b7 ");
  return { name, detail, url, notes, foldedName: folded(name), foldedText: folded([name, detail, ...notes].join(" ")) };
}

// The members and markers of one page. `folder` is undefined for a lone map. `urlOf` takes an address in that page.
function pageEntries({ grids = [], markers }, folder, urlOf) {
  const members = grids.length > 1 ? grids : [];
  const memberEntry = ({ name, at }) => searchEntry(name, ["Map", folder && `in ${folder}`], () => urlOf({ at }));
  const markerEntry = (marker) => searchEntry(markerTitle(marker), [marker.name && marker.class, marker.member || folder],
    () => urlOf({ marker: marker.id }), (marker.properties || []).map((property) => property.join(": ")));
  return [...members.map(memberEntry), ...markers.map(markerEntry)];
}

// A page that is opened from a folder may not fetch files, but it may run them.
async function runScript(url) {
  // The file keeps its name when it changes, so the browser's copy is checked with the host first.
  if (location.protocol !== "file:") await (await fetch(url, { cache: "no-cache" })).blob();
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
  });
}

// The site's pages, and the markers of those whose folders are not `skipped`.
// `urlOf` takes an address with a `folder`.
async function loadSiteEntries(root, skipped, urlOf) {
  await runScript(`${root}search.js`);
  const pages = window.tmrenderSearch.sort((a, b) => byName(a.folder, b.folder));
  const pageEntry = ({ name, folder }) => searchEntry(name, ["Map", folder !== name && folder], () => urlOf({ folder }));
  const entriesIn = (page) => pageEntries(page, page.folder, (address) => urlOf({ folder: page.folder, ...address }));
  return pages.map(pageEntry).concat(pages.filter(({ folder }) => !skipped.includes(folder)).flatMap(entriesIn));
}

// Lower is better.
function matchRank(name, phrase) {
  if (name === phrase) return 0;
  if (name.startsWith(phrase)) return 1;
  if (name.includes(` ${phrase}`)) return 2;
  return name.includes(phrase) ? 3 : 4;
}

// The entries that hold every word, best first. Equals keep their order.
function findEntries(entries, words) {
  const phrase = words.join(" ");
  return entries
    .filter((entry) => words.every((word) => entry.foldedText.includes(word)))
    .map((entry) => ({ entry, rank: matchRank(entry.foldedName, phrase) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

function resultLink({ name, detail, url, notes }, index, words) {
  const unseen = words.filter((word) => !folded(`${name} ${detail}`).includes(word));
  const matching = notes.filter((note) => unseen.some((word) => folded(note).includes(word)));
  const link = element("a", { id: `result-${index}`, href: url(), tabIndex: -1 },
    element("b", {}, name), ...[detail, ...matching].map((text) => element("small", {}, text)));
  link.setAttribute("role", "option");
  return link;
}

function tallyOf(count) {
  if (count === 0) return "Nothing found";
  return count > MOST_RESULTS ? `The first ${MOST_RESULTS} of ${count.toLocaleString("en")}` : "";
}

// The asynchronous `loadEntries` is first called when the field is used, so that it costs the page nothing until then.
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
    loading = loading || loadEntries().catch(() => { loading = null; });
    const entries = await loading;
    const words = folded(field.value).split(/\s+/).filter(Boolean);
    const found = entries && words.length ? findEntries(entries, words) : [];
    byId("results").replaceChildren(...found.slice(0, MOST_RESULTS).map((entry, i) => resultLink(entry, i, words)));
    byId("tally").textContent = entries ? tallyOf(found.length) : "The site's search.js could not be loaded";
    setOpen(words.length > 0 && document.activeElement === field);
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
