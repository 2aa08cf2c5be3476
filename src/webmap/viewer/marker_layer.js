// The markers on the map. Only those in or near the view have elements.
/* global DOT_SIZE, element, layOutMarkers, markerTitle, toLatLng */
/* exported MarkerLayer */

const VIEW_MARGIN = 0.25; // Of the window's size, on each side.

class MarkerLayer {
  // `handlers` has isShown(marker), colorOf(marker) and onPick(marker).
  constructor(map, markers, handlers) {
    this.map = map;
    this.handlers = handlers;
    // Doors come first, so that they are the last to lose their dots and labels.
    this.markers = [...markers.filter((marker) => marker.door), ...markers.filter((marker) => !marker.door)];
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
    const button = element("button", { className: marker.door ? "marker door" : "marker" }, label);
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
