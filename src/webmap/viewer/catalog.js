// What can be searched for, and the search itself. An entry has a `name`, a `detail` and a `url()`.
/* global formatFragment, pageUrl */
/* exported markerEntry, loadSiteEntries, findEntries */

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
  const { maps, classes } = window.tmrenderSearch;
  const mapEntries = maps.map(({ name, folder }) =>
    searchEntry(name, ["Map", folder !== name && folder], () => pageUrl(root, folder), false));
  const markerEntries = maps.flatMap(({ folder, markers }) => {
    const isHere = here !== null && here.folder === folder;
    const urlOf = isHere ? here.markerUrl : (id) => pageUrl(root, folder) + formatFragment({ marker: id });
    return markers.map(([id, name, classIndex]) =>
      markerEntry({ name, kind: classes[classIndex], place: folder, url: () => urlOf(id), isHere }));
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
