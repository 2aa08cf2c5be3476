// The site's index: a card for each map, by folder.
/* global byId, counted, element, folderUrl, loadSiteEntries, pageUrl, startSearchBox */
/* exported startIndexPage */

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

function mapCard({ folder, name, markers }, thumbnail) {
  const card = element("a", { href: pageUrl("./", folder), title: folder },
    element("img", { alt: "" }),
    element("b", {}, name),
    element("small", {}, markers ? counted(markers, "marker") : "\u00a0"));
  card.dataset.thumbnail = folderUrl("./", folder) + thumbnail;
  return card;
}

function startIndexPage({ title, extension, maps }) {
  const markerCount = maps.reduce((sum, map) => sum + map.markers, 0);
  byId("title").textContent = title;
  byId("summary").textContent = counted(maps.length, "map") + (markerCount ? `, ${counted(markerCount, "marker")}` : "");

  const loader = thumbnailLoader();
  const grids = new Map();
  for (const map of maps.sort((a, b) => a.folder.localeCompare(b.folder, "en", { numeric: true }))) {
    const parent = map.folder.split("/").slice(0, -1).join(" / ");
    if (!grids.has(parent)) grids.set(parent, element("div", { className: "maps" }));
    loader.observe(grids.get(parent).appendChild(mapCard(map, `thumbnail.${extension}`)));
  }
  for (const parent of [...grids.keys()].sort()) {
    if (parent) byId("folders").append(element("h2", {}, parent));
    byId("folders").append(grids.get(parent));
  }
  startSearchBox(() => loadSiteEntries("./", null), markerCount ? "Search maps and markers" : "Search maps");
}
