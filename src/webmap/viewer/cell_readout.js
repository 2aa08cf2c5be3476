// Names and outlines the cell under the pointer. It knows the bare grid, and nothing of layers' offsets.
/* global byId, toLatLng, toPoint */
/* exported addCellReadout */

const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];

// Returns a function from a point to its cell, or to null outside the map. Every grid repeats after two cells,
// so it is enough that `middles` has those of cells 0,0 1,0 0,1 1,1 2,0 and 0,2, and `outline` that of 0,0.
function cellFinder({ name, cells: [left, top, right, bottom], middles, outline }) {
  const across = minus(middles[4], middles[0]);
  const down = minus(middles[5], middles[0]);
  const corners = outline.map((corner) => minus(corner, middles[0]));

  function middleOf(x, y) {
    const near = middles[(x & 1) + 2 * (y & 1)];
    return [0, 1].map((axis) => near[axis] + Math.floor(x / 2) * across[axis] + Math.floor(y / 2) * down[axis]);
  }

  // Up to 1 inside a cell, for an offset from its middle.
  const remoteness = (offset) => Math.max(...corners.map((corner, i) => {
    const edge = minus(corners[(i + 1) % corners.length], corner);
    return cross(offset, edge) / cross(corner, edge) || 0;
  }));

  function cellAt(point) {
    const offset = minus(point, middles[0]);
    const nearX = Math.round((2 * cross(offset, down)) / cross(across, down));
    const nearY = Math.round((2 * cross(across, offset)) / cross(across, down));
    let best = { distance: Infinity };
    for (let y = nearY - 2; y <= nearY + 2; y++) {
      for (let x = nearX - 2; x <= nearX + 2; x++) {
        const distance = remoteness(minus(point, middleOf(x, y)));
        // A border belongs to the later cell.
        if (distance <= best.distance) best = { x, y, distance };
      }
    }
    const { x, y } = best;
    if (!(x >= left && x < right && y >= top && y < bottom)) return null;
    const [middleX, middleY] = middleOf(x, y);
    return { name, x, y, outline: corners.map((corner) => [middleX + corner[0], middleY + corner[1]]) };
  }
  return cellAt;
}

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
