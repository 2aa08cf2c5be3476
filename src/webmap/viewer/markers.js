// The markers: which one an address means, what their popups say, and their dots and labels on the map.
/* global breakable, element, toLatLng */
/* exported findMarker, markerTitle, popupContent, MarkerLayer */

const MOST_NEARBY = 20;

function markerTitle(marker) {
  return marker.name || marker.class || "Marker";
}

// `key` is an id, NAME or NAME@X,Y, where X,Y is a place in the marker's own map. In a world, a member's name and a
// colon may come first. Returns the `marker`, if there is one, and a `notice` unless it surely is the one meant.
function findMarker(markers, key) {
  const exact = markers.find(({ id }) => id === key);
  if (exact) return { marker: exact };
  const [, name, x, y] = key.match(/^(.*?)(?:@(-?\d+),(-?\d+))?$/s);
  const namesOf = (marker) => [markerTitle(marker), `${marker.member}:${markerTitle(marker)}`];
  let found = markers.filter((marker) => namesOf(marker).includes(name));
  if (!found.length) found = markers.filter((marker) => namesOf(marker).some((own) => own.toLowerCase() === name.toLowerCase()));
  if (!found.length) return { notice: `This map has no marker "${key}".` };
  if (x === undefined) return { marker: found[0], notice: found.length > 1 && `This is one of ${found.length} markers called "${name}".` };
  const distance = ({ place }) => Math.hypot(place[0] - x, place[1] - y);
  const [marker] = found.sort((a, b) => distance(a) - distance(b));
  return { marker, notice: distance(marker) > 0 && `The marker "${name}" has moved or gone. This is the nearest of that name.` };
}

// `others` share the marker's dot. `urlOf` takes a door or an address. A door is a plain link, which is what makes
// Back return through it.
function popupContent(marker, others, urlOf) {
  const doorLink = (door) => element("a", { className: "through", href: urlOf(door) }, "Go to ", breakable("span", door.name));
  const propertyRow = ([name, value]) => element("div", {}, breakable("dt", name), element("dd", {}, value));
  const otherLink = (other) => element("a", { href: urlOf({ marker: other.id }) }, markerTitle(other));
  const content = element("div", { className: "popup", tabIndex: -1 }, breakable("h2", markerTitle(marker)));
  if (marker.name && marker.class) content.append(element("small", {}, marker.class));
  if (marker.doors) content.append(...marker.doors.map(doorLink));
  if (marker.properties) content.append(element("dl", {}, ...marker.properties.map(propertyRow)));
  if (others.length) {
    const heading = others.length > MOST_NEARBY ? `Also here, ${MOST_NEARBY} of ${others.length}` : "Also here";
    content.append(element("div", { className: "nearby" }, element("small", {}, heading), ...others.slice(0, MOST_NEARBY).map(otherLink)));
  }
  return content;
}

// Boxes are in pixels of the screen. These sizes and the font are also in viewer.css.
const DOT_SIZE = 16;
const LABEL = { height: 20, padding: 5, widest: 180, gap: 2, font: "600 12px system-ui, sans-serif" };
// Among many markers the dots keep further apart, which bounds the elements on the page.
const CROWD = { markers: 400, spacing: 56 };
const BUCKET_SIZE = 64;

// Boxes, filed by the squares that they touch.
class BoxIndex {
  constructor() {
    this.buckets = new Map();
  }

  bucketsOf({ left, top, width, height }) {
    const found = [];
    for (let y = Math.floor(top / BUCKET_SIZE); y * BUCKET_SIZE <= top + height; y++) {
      for (let x = Math.floor(left / BUCKET_SIZE); x * BUCKET_SIZE <= left + width; x++) {
        const key = y * 65536 + x;
        if (!this.buckets.has(key)) this.buckets.set(key, []);
        found.push(this.buckets.get(key));
      }
    }
    return found;
  }

  add(box) {
    for (const bucket of this.bucketsOf(box)) bucket.push(box);
  }

  findOverlap(box) {
    const overlaps = (other) => box.left < other.left + other.width && other.left < box.left + box.width &&
      box.top < other.top + other.height && other.top < box.top + box.height;
    for (const bucket of this.bucketsOf(box)) {
      const other = bucket.find(overlaps);
      if (other) return other;
    }
    return null;
  }
}

const textMeasurer = Object.assign(document.createElement("canvas").getContext("2d"), { font: LABEL.font });

function squareAround({ x, y }, side) {
  return { left: x - side / 2, top: y - side / 2, width: side, height: side };
}

// To the right of the dot, to its left, above it and below it.
function labelChoices(name) {
  const width = Math.min(Math.ceil(textMeasurer.measureText(name).width) + 2 * LABEL.padding + 1, LABEL.widest);
  const { height } = LABEL;
  const reach = DOT_SIZE / 2 + LABEL.gap;
  const corners = [[reach, -height / 2], [-reach - width, -height / 2], [-width / 2, -reach - height], [-width / 2, reach]];
  return corners.map(([left, top]) => ({ left: Math.round(left), top, width, height }));
}

// `spots` are {marker, x, y}, the most important first. Returns those that get a dot. Each gains `others`, the
// markers too close to it for dots of their own, and `label`, a box from the dot's middle, if there is room.
function layOutMarkers(spots, windowWidth) {
  const spacing = spots.length > CROWD.markers ? CROWD.spacing : DOT_SIZE;
  const claimed = new BoxIndex();
  const printed = new BoxIndex();
  const dots = [];
  for (const spot of spots) {
    const claim = squareAround(spot, spacing);
    const earlier = claimed.findOverlap(claim);
    if (earlier) {
      earlier.dot.others.push(spot.marker);
      continue;
    }
    const dot = { ...spot, others: [] };
    dots.push(dot);
    claimed.add({ ...claim, dot });
    printed.add(squareAround(spot, DOT_SIZE));
  }
  for (const dot of dots.filter(({ marker }) => marker.name)) {
    const onScreen = (box) => ({ ...box, left: box.left + dot.x, top: box.top + dot.y });
    const isUncut = (box) => dot.x + box.left >= 0 && dot.x + box.left + box.width <= windowWidth;
    const free = labelChoices(dot.marker.name).filter((box) => !printed.findOverlap(onScreen(box)));
    dot.label = free.find(isUncut) || free[0];
    if (dot.label) printed.add(onScreen(dot.label));
  }
  return dots;
}

const VIEW_MARGIN = 0.25; // Of the window's size, on each side.

// Only the markers in or near the view have elements, and no dot or label overprints another.
class MarkerLayer {
  // `handlers` has isShown(marker), colorOf(marker) and onPick(marker).
  constructor(map, markers, handlers) {
    this.map = map;
    this.handlers = handlers;
    // Doors come first, so that they are the last to lose their dots and labels.
    this.markers = [...markers.filter((marker) => marker.doors), ...markers.filter((marker) => !marker.doors)];
    this.selected = null;
    this.pins = new Map();
    map.on("moveend", () => this.update());
  }

  // The markers that the last update put under this one's dot.
  othersAt(marker) {
    return this.pins.has(marker) ? this.pins.get(marker).others : [];
  }

  focus(marker) {
    if (this.pins.has(marker)) this.pins.get(marker).button.focus({ preventScroll: true });
  }

  // The selected marker leads. Then come those that have dots already, so that a pan does not reshuffle them.
  spotsInView() {
    const scale = this.map.project(toLatLng([1, 0])).x;
    const { min } = this.map.getPixelBounds();
    const size = this.map.getSize();
    const isNear = (pixel, length) => pixel >= -length * VIEW_MARGIN && pixel <= length * (1 + VIEW_MARGIN);
    const [selected, kept, added] = [[], [], []];
    for (const marker of this.markers) {
      const spot = { marker, x: Math.round(marker.x * scale) - min.x, y: Math.round(marker.y * scale) - min.y };
      if (marker === this.selected) selected.push(spot);
      else if (!isNear(spot.x, size.x) || !isNear(spot.y, size.y) || !this.handlers.isShown(marker)) continue;
      else if (this.pins.has(marker)) kept.push(spot);
      else added.push(spot);
    }
    return selected.concat(kept, added);
  }

  createPin(marker) {
    const label = element("span", { className: "label" }, marker.name);
    const button = element("button", { className: marker.doors ? "marker door" : "marker" }, label);
    button.style.setProperty("--color", this.handlers.colorOf(marker));
    const latLng = toLatLng([marker.x, marker.y]);
    button.addEventListener("keyup", (event) => {
      if (event.key === "Tab") this.map.panInside(latLng, { padding: [100, 100] });
    });
    const icon = L.divIcon({ html: button, className: "", iconSize: [0, 0] });
    const layer = L.marker(latLng, { icon, keyboard: false }).on("click", () => this.handlers.onPick(marker));
    return { layer: layer.addTo(this.map), button, label };
  }

  updatePin(pin, { marker, others, label }) {
    pin.others = others;
    pin.button.title = markerTitle(marker) + (others.length ? ` and ${others.length} more` : "");
    pin.button.classList.toggle("group", others.length > 0);
    pin.button.classList.toggle("selected", marker === this.selected);
    pin.label.hidden = !label;
    if (!label) return;
    const { left, top, width } = label;
    Object.assign(pin.label.style, { left: `${left + DOT_SIZE / 2}px`, top: `${top + DOT_SIZE / 2}px`, width: `${width}px` });
  }

  update() {
    const pins = new Map();
    for (const dot of layOutMarkers(this.spotsInView(), this.map.getSize().x)) {
      const pin = this.pins.get(dot.marker) || this.createPin(dot.marker);
      this.updatePin(pin, dot);
      pins.set(dot.marker, pin);
    }
    for (const [marker, pin] of this.pins) {
      if (!pins.has(marker)) pin.layer.remove();
    }
    this.pins = pins;
  }
}
