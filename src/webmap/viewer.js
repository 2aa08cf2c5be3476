// Points are [x, y] in pixels of the top zoom. The address holds #ZOOM/X/Y, the view's middle.
(() => {
  "use strict";
  const ZOOMS_PAST_THE_LAST = 5;
  const facts = JSON.parse(document.getElementById("facts").textContent);

  const unit = 2 ** -facts.topZoom;
  const crs = L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(unit, 0, unit, 0) });
  const toLatLng = ([x, y]) => L.latLng(y, x);
  const bounds = L.latLngBounds(toLatLng([0, 0]), toLatLng([facts.width, facts.height]));
  const map = L.map("map", {
    crs,
    minZoom: facts.firstZoom,
    maxZoom: facts.lastZoom + ZOOMS_PAST_THE_LAST,
    attributionControl: false,
    fadeAnimation: false,
  });

  // Empty pieces have no file, and are not asked for.
  const columns = new Map();
  for (const [zoom, x, first, count] of facts.runs) {
    const key = `${zoom}/${x}`;
    if (!columns.has(key)) columns.set(key, []);
    columns.get(key).push([first, first + count]);
  }
  const exists = ({ z, x, y }) => (columns.get(`${z}/${x}`) || []).some(([first, end]) => y >= first && y < end);
  const Pieces = L.TileLayer.extend({
    createTile(piece, done) {
      if (exists(piece)) return L.TileLayer.prototype.createTile.call(this, piece, done);
      const blank = document.createElement("div");
      setTimeout(done, 0, null, blank);
      return blank;
    },
  });
  new Pieces("{z}/{x}/{y}.png", {
    tileSize: facts.pieceSize,
    maxNativeZoom: facts.lastZoom,
    maxZoom: map.getMaxZoom(),
    bounds,
  }).addTo(map);

  const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
  const cross = (a, b) => a[0] * b[1] - a[1] * b[0];

  // `middles` has those of cells 0,0 1,0 0,1 1,1 2,0 and 0,2, and `outline` is that of cell 0,0.
  function gridOf({ name, cells: [left, top, right, bottom], middles, outline }) {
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

  const gridsFromTheTop = facts.maps.map(gridOf).reverse();
  const highlight = L.polygon([], { color: "#fff", weight: 2, fillOpacity: 0.15, interactive: false, smoothFactor: 0 });

  function showCell(latLng) {
    let cell = null;
    if (latLng && bounds.contains(latLng)) gridsFromTheTop.some((cellAt) => (cell = cellAt([latLng.lng, latLng.lat])));
    const owner = cell && facts.maps.length > 1 ? `${cell.name}: ` : "";
    document.getElementById("cell").textContent = cell ? `${owner}cell ${cell.x},${cell.y}` : "";
    highlight.setLatLngs(cell ? cell.outline.map(toLatLng) : []);
  }

  const address = () => {
    const { lng, lat } = map.getCenter();
    return `#${map.getZoom()}/${Math.round(lng)}/${Math.round(lat)}`;
  };

  function goToAddress() {
    const [, zoom, x, y] = (/^#(\d+)\/(-?\d+(?:\.\d+)?)\/(-?\d+(?:\.\d+)?)$/.exec(location.hash) || []).map(Number);
    const within = (value, end) => Math.min(Math.max(value, 0), end);
    if (zoom === undefined) map.fitBounds(bounds, { animate: false });
    else map.setView(toLatLng([within(x, facts.width), within(y, facts.height)]), zoom, { animate: false });
  }

  map.on("mousemove click", (event) => showCell(event.latlng));
  map.on("mouseout", () => showCell(null));
  map.on("moveend", () => {
    const power = map.getZoom() - facts.topZoom;
    document.getElementById("scale").textContent = power < 0 ? `1:${2 ** -power}` : `${2 ** power}:1`;
    history.replaceState(null, "", address());
  });
  window.addEventListener("hashchange", goToAddress);
  goToAddress();
  highlight.addTo(map);
})();
