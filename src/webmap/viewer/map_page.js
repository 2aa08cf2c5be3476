// The map page: joins its parts, and keeps them and the address in step.
/* global addCellReadout, addPicture, byId, createView, formatFragment, loadSiteEntries, markerEntry, MarkerLayer,
   pageUrl, parseFragment, popupContent, startSearchBox, Switches, toLatLng, toPoint */
/* exported MapPage */

// A popup is panned clear of the search box above and the buttons below.
const POPUP_OPTIONS = {
  minWidth: 170,
  maxWidth: 260,
  maxHeight: 280,
  offset: [0, -2],
  autoPanPaddingTopLeft: [10, 104],
  autoPanPaddingBottomRight: [10, 60],
};

class MapPage {
  constructor(data) {
    this.data = data;
    this.root = data.site ? "../".repeat(data.site.folder.split("/").length) : null;
    this.view = createView(data);
    this.map = this.view.map;
    this.switches = new Switches(data);
    this.drawPicture = addPicture(this.map, data, (layer) => this.switches.showsLayer(layer));
    this.markerLayer = new MarkerLayer(this.map, data.markers, {
      isShown: (marker) => this.switches.showsMarker(marker),
      colorOf: (marker) => this.switches.colors.get(marker.class),
      onPick: (marker) => this.select(marker),
    });
    this.popup = null;
    this.arrival = null; // The ring round the place that a door led to, if that is no marker.
  }

  start() {
    addCellReadout(this.map, this.data);
    this.showTitle();
    this.startSearch();
    this.goToAddress();
    this.map.on("moveend", () => this.writeAddress());
    this.map.on("popupclose", ({ popup }) => this.onPopupClosed(popup));
    byId("switches").addEventListener("change", () => this.onSwitched());
    window.addEventListener("hashchange", () => this.goToAddress());
  }

  showTitle() {
    const { title, site } = this.data;
    Object.assign(byId("title"), { textContent: title, title });
    if (!site) return;
    Object.assign(byId("all-maps"), { textContent: site.title, title: "All maps", href: `${this.root}index.html`, hidden: false });
  }

  startSearch() {
    const { site, markers } = this.data;
    const markerUrl = (id) => this.urlHere({ marker: id });
    const entryOf = ({ id, name, class: kind }) => markerEntry({ name, kind, url: () => markerUrl(id), isHere: true });
    if (site) startSearchBox(() => loadSiteEntries(this.root, { folder: site.folder, markerUrl }), "Search all maps");
    else if (markers.length) startSearchBox(() => markers.map(entryOf), "Search markers");
  }

  // A link within the page, which keeps the switches.
  urlHere(address) {
    return formatFragment({ ...this.switches.toAddress(), ...address });
  }

  doorUrl({ folder, marker, at }) {
    if (folder === undefined) return this.urlHere({ marker, at });
    return pageUrl(this.root, folder) + formatFragment({ marker, at });
  }

  // Opens the marker's popup, and closes any other. `marker` may be null.
  select(marker) {
    const previous = this.popup;
    this.popup = null;
    if (previous) previous.remove();
    this.markerLayer.selected = marker;
    this.markerLayer.update();
    if (marker) this.openPopup(marker);
    this.writeAddress();
  }

  openPopup(marker) {
    const content = popupContent(marker, this.markerLayer.othersAt(marker), {
      markerUrl: (id) => this.urlHere({ marker: id }),
      doorUrl: (door) => this.doorUrl(door),
    });
    this.popup = L.popup(POPUP_OPTIONS).setLatLng(toLatLng([marker.x, marker.y])).setContent(content);
    this.popup.openOn(this.map);
    (content.querySelector(".through") || content).focus({ preventScroll: true });
  }

  onPopupClosed(popup) {
    if (popup !== this.popup) return;
    const marker = this.markerLayer.selected;
    this.popup = null;
    this.select(null);
    // The focus went with the popup, and the keyboard should carry on from its marker.
    if (document.activeElement === document.body) this.markerLayer.focus(marker);
  }

  onSwitched() {
    const { selected } = this.markerLayer;
    const focused = document.activeElement;
    this.drawPicture();
    this.select(selected && this.switches.showsMarker(selected) ? selected : null);
    focused.focus();
  }

  markArrival(point) {
    if (this.arrival) this.arrival.remove();
    this.arrival = null;
    if (!point) return;
    const style = { className: "arrival", radius: 14, color: "#ffd166", weight: 3, interactive: false };
    this.arrival = L.circleMarker(toLatLng(point), style).addTo(this.map);
  }

  // An address that a person wrote may have a marker's name in place of its id.
  findMarker(key) {
    const { markers } = this.data;
    if (!key) return null;
    return markers.find(({ id }) => id === key) || markers.find(({ name }) => name === key) || null;
  }

  goToAddress() {
    const address = parseFragment(location.hash);
    const marker = this.findMarker(address.marker);
    this.switches.setFromAddress(address);
    if (address.view) this.view.show(address.view.slice(1), address.view[0]);
    else if (marker) this.view.showClosely([marker.x, marker.y]);
    else if (address.at) this.view.showClosely(address.at);
    else this.view.goHome();
    this.drawPicture();
    this.markArrival(address.at);
    this.select(marker);
  }

  // It replaces the entry in the history, so that Back undoes a door or a search, and not each pan.
  writeAddress() {
    const { selected } = this.markerLayer;
    history.replaceState(null, "", this.urlHere({
      view: [this.map.getZoom(), ...toPoint(this.map.getCenter())].map(Math.round),
      marker: selected && selected.id,
      at: this.arrival && toPoint(this.arrival.getLatLng()),
    }));
  }
}
