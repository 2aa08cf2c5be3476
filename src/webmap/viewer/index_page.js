// The site's index: a card for each map, in groups.
/* global breakable, byId, byName, counted, element, folderUrl, formatFragment, loadSiteEntries, pageUrl, startSearchBox */
/* exported startIndexPage */

const MOST_UNDIVIDED = 60; // A folder with more maps is divided by their first letters.

// A thumbnail keeps its name when it changes, so the browser's copy is checked with the host. A folder, or a
// host that forbids that, gets a plain request.
function showThumbnail(image, url) {
  const showPlainly = () => Object.assign(image, { onerror: null, src: url });
  if (location.protocol === "file:") {
    showPlainly();
    return;
  }
  fetch(url, { cache: "no-cache" })
    .then((response) => response.blob())
    .then((blob) => Object.assign(image, { onerror: showPlainly, src: URL.createObjectURL(blob) }), showPlainly);
}

// Browsers' own lazy loading reaches thousands of pixels past the view.
function thumbnailLoader() {
  const observer = new IntersectionObserver((changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      showThumbnail(target.querySelector("img"), target.dataset.thumbnail);
      observer.unobserve(target);
    }
  });
  return observer;
}

function mapCard({ folder, name, markerCount }, thumbnail) {
  const card = element("a", { href: pageUrl("./", folder), title: folder },
    element("img", { alt: "" }), breakable("b", name), element("small", {}, markerCount ? counted(markerCount, "marker") : ""));
  card.dataset.thumbnail = folderUrl("./", folder) + thumbnail;
  return card;
}

// Returns pairs of a heading and its maps. Both keep the order of `maps`.
function groupBy(maps, headingOf) {
  const groups = new Map(maps.map((map) => [headingOf(map), []]));
  for (const map of maps) groups.get(headingOf(map)).push(map);
  return [...groups];
}

function groupsByDoors(maps) {
  const headings = new Map([[-1, "Start"], [0, "In the same world"], [undefined, "Not reached"]]);
  const distance = ({ doorsFromStart = Number.MAX_SAFE_INTEGER }) => doorsFromStart;
  maps.sort((a, b) => distance(a) - distance(b));
  return groupBy(maps, ({ doorsFromStart: doors }) => headings.get(doors) || `${counted(doors, "door")} away`);
}

function groupsByFolder(maps) {
  const initial = ({ name }) => [...name.normalize("NFD")][0].toUpperCase().replace(/\d/, "0-9");
  return groupBy(maps, ({ folder }) => folder.split("/").slice(0, -1).join(" / "))
    .sort(([a], [b]) => byName(a, b))
    .flatMap(([parent, members]) => (members.length <= MOST_UNDIVIDED ? [[parent, members]] :
      groupBy(members, (map) => (parent ? `${parent} / ` : "") + initial(map))));
}

function startIndexPage({ title, extension, maps, markerCount }) {
  byId("title").textContent = title;
  byId("summary").textContent = counted(maps.length, "map") + (markerCount ? `, ${counted(markerCount, "marker")}` : "");
  maps.sort((a, b) => byName(a.folder, b.folder));
  const loader = thumbnailLoader();
  const contents = element("nav", { id: "contents" });
  const hasStart = maps.some((map) => "doorsFromStart" in map);
  for (const [heading, members] of hasStart ? groupsByDoors(maps) : groupsByFolder(maps)) {
    const grid = element("div", { className: "maps" });
    byId("groups").append(element("section", {}, element("h2", { id: `maps: ${heading}`, hidden: !heading }, heading), grid));
    contents.append(element("a", { href: `#${encodeURIComponent(`maps: ${heading}`)}`, hidden: !heading }, heading));
    for (const map of members) loader.observe(grid.appendChild(mapCard(map, `thumbnail.${extension}`)));
  }
  if (maps.length > MOST_UNDIVIDED) byId("search").after(contents);
  const urlOf = (address) => pageUrl("./", address.folder) + formatFragment(address);
  startSearchBox(() => loadSiteEntries("./", [], urlOf), markerCount ? "Search maps and markers" : "Search maps");
}
