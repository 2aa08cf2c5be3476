// The site's index: a card for each map, by folder.
/* global byId, counted, element, folderUrl, loadSiteEntries, pageUrl, revalidate, startSearchBox */
/* exported startIndexPage */

// Browsers' own lazy loading reaches thousands of pixels past the view.
function thumbnailLoader() {
  const observer = new IntersectionObserver((changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      const url = target.dataset.thumbnail;
      revalidate(url).catch(() => {}).then(() => { target.querySelector("img").src = url; });
      observer.unobserve(target);
    }
  });
  return observer;
}

function mapCard({ folder, name, markers }, thumbnail) {
  const card = element("a", { href: pageUrl("./", folder), title: folder },
    element("img", { alt: "" }),
    element("b", {}, name),
    element("small", {}, markers ? counted(markers, "marker") : "\u00a0"));
  card.dataset.thumbnail = folderUrl("./", folder) + thumbnail;
  return card;
}

function startIndexPage({ title, thumbnail, maps }) {
  const markerCount = maps.reduce((sum, map) => sum + map.markers, 0);
  byId("title").textContent = title;
  byId("summary").textContent = counted(maps.length, "map") + (markerCount ? `, ${counted(markerCount, "marker")}` : "");

  const loader = thumbnailLoader();
  const grids = new Map();
  for (const map of maps) {
    const parent = map.folder.split("/").slice(0, -1).join(" / ");
    if (!grids.has(parent)) grids.set(parent, element("div", { className: "maps" }));
    loader.observe(grids.get(parent).appendChild(mapCard(map, thumbnail)));
  }
  for (const parent of [...grids.keys()].sort()) {
    if (parent) byId("folders").append(element("h2", {}, parent));
    byId("folders").append(grids.get(parent));
  }
  startSearchBox(() => loadSiteEntries("./", null), markerCount ? "Search maps and markers" : "Search maps");
}
