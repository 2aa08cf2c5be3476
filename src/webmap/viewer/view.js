// The Leaflet map, its limits, and the buttons and keys that move it. A point is [x, y] in top-zoom pixels.
/* global byId */
/* exported toLatLng, toPoint, createView */

const ZOOMS_PAST_THE_LAST = 5;
const CLOSEST_HOME_ZOOM = 2; // Counted from the top zoom, so 4:1.
const KEY_PAN_PIXELS = 100;

function toLatLng([x, y]) {
  return L.latLng(y, x);
}

function toPoint({ lng, lat }) {
  return [lng, lat];
}

function listenToKeys(map, goHome) {
  const pan = (x, y) => () => map.panBy([x * KEY_PAN_PIXELS, y * KEY_PAN_PIXELS]);
  const actions = new Map([
    ["ArrowLeft", pan(-1, 0)],
    ["ArrowRight", pan(1, 0)],
    ["ArrowUp", pan(0, -1)],
    ["ArrowDown", pan(0, 1)],
    ["+", () => map.zoomIn()],
    ["=", () => map.zoomIn()],
    ["-", () => map.zoomOut()],
    ["Home", goHome],
    ["Escape", () => map.closePopup()],
  ]);
  // Leaflet's own keys work only while the map has the focus.
  document.addEventListener("keydown", (event) => {
    const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
    if (isForBrowser || event.target.id === "query" || !actions.has(event.key)) return;
    event.preventDefault();
    actions.get(event.key)();
  });
}

function createView({ width, height, topZoom, firstZoom, lastZoom }) {
  const unit = 2 ** -topZoom;
  const map = L.map("map", {
    crs: L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(unit, 0, unit, 0) }),
    maxZoom: lastZoom + ZOOMS_PAST_THE_LAST,
    attributionControl: false,
    zoomControl: false,
    keyboard: false,
    fadeAnimation: false,
    zoomAnimation: !matchMedia("(prefers-reduced-motion)").matches,
    tap: false, // Leaflet's stand-in for touch clicks doubles them in Safari.
  });

  // The closest zoom at which the whole picture fits the window. It may be below the first level, or negative.
  function homeZoom() {
    const fit = Math.min(Math.max(map.getSize().x, 1) / width, Math.max(map.getSize().y, 1) / height);
    return Math.min(topZoom + Math.min(Math.floor(Math.log2(fit)), CLOSEST_HOME_ZOOM), map.getMaxZoom());
  }

  function allowHomeZoom() {
    map.setMinZoom(Math.min(firstZoom, homeZoom()));
  }

  function clamped([x, y]) {
    return [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
  }

  function show(point, zoom) {
    map.setView(toLatLng(clamped(point)), Math.round(zoom), { animate: false });
  }

  function goHome() {
    show([width / 2, height / 2], homeZoom());
  }

  // The middle of the window stays on the picture, so that the picture cannot be lost. A popup may need more room.
  map.on("moveend", () => {
    if (map.getPane("popupPane").hasChildNodes()) return;
    const nearest = toLatLng(clamped(toPoint(map.getCenter())));
    if (map.project(nearest).distanceTo(map.project(map.getCenter())) > 2) map.panTo(nearest);
  });
  map.on("moveend", () => {
    const power = Math.round(map.getZoom()) - topZoom;
    byId("scale").textContent = power < 0 ? `1:${2 ** -power}` : `${2 ** power}:1`;
  });
  map.on("resize", allowHomeZoom);
  allowHomeZoom();
  byId("zoom-in").addEventListener("click", () => map.zoomIn());
  byId("zoom-out").addEventListener("click", () => map.zoomOut());
  byId("home").addEventListener("click", goHome);
  listenToKeys(map, goHome);

  // Near enough to make out what is at the point.
  const showClosely = (point) => show(point, Math.max(homeZoom(), Math.min(topZoom, lastZoom) + 1));
  return { map, show, showClosely, goHome };
}
