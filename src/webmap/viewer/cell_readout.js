// Names and outlines the cell under the pointer.
/* global byId, cellFinder, toLatLng, toPoint */
/* exported addCellReadout */

function addCellReadout(map, { width, height, grids }) {
  const finders = grids.map(cellFinder);
  const outline = L.polygon([], { color: "#fff", weight: 1.5, opacity: 0.8, fillOpacity: 0.1, interactive: false, smoothFactor: 0 });
  let pointer = null; // In the window, so that the cell follows when the map moves under it.

  // Where the members of a world overlap, each has a cell.
  function cellsUnderPointer() {
    if (!pointer) return [];
    const [x, y] = toPoint(map.containerPointToLatLng(pointer));
    if (x < 0 || y < 0 || x > width || y > height) return [];
    return finders.map((cellAt) => cellAt([x, y])).filter(Boolean);
  }

  function update() {
    const cells = cellsUnderPointer();
    const describe = ({ name, x, y }) => `${grids.length > 1 ? `${name}: ` : ""}cell ${x},${y}`;
    byId("cell").textContent = cells.map(describe).join("; ");
    outline.setLatLngs(cells.map((cell) => [cell.outline.map(toLatLng)])).addTo(map);
  }

  function setPointer(point) {
    pointer = point;
    update();
  }

  map.on("mousemove click", (event) => setPointer(event.containerPoint));
  map.on("moveend", update);
  map.getContainer().addEventListener("mouseleave", () => setPointer(null));
  map.getContainer().addEventListener("touchstart", () => setPointer(null), { passive: true });
}
