// The map page: joins its parts, and keeps them and the address in step. It comes last in the script, and ends by
// starting whichever page this is.
/* global addCellReadout, addPicture, byId, createView, element, findMarker, formatFragment, listNeighbours, loadSiteEntries,
   MarkerLayer, pageEntries, pageUrl, parseFragment, popupContent, startIndexPage, startSearchBox, Switches, toLatLng, toPoint */

const narrowScreen = matchMedia("(max-width: 640px)"); // The width is also in viewer.css.
const POPUP = { gap: 8, frame: 52, widest: 260, tallest: 320 }; // The frame is what Leaflet adds round the content.

// A popup is sized for the part of the window that the controls leave free, and panned into it.
function popupOptions() {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const top = box("header").bottom + POPUP.gap;
  const right = (narrowScreen.matches ? innerWidth : Math.min(box("#panels").left, box("#buttons").left)) - POPUP.gap;
  const bottom = box(narrowScreen.matches ? "#buttons" : "footer").top - POPUP.gap;
  return {
    minWidth: 170,
    maxWidth: Math.min(POPUP.widest, right - POPUP.gap - POPUP.frame),
    maxHeight: Math.min(POPUP.tallest, bottom - top - POPUP.frame),
    offset: [0, -2],
    autoPanPaddingTopLeft: [POPUP.gap, top],
    autoPanPaddingBottomRight: [innerWidth - right, innerHeight - bottom],
  };
}

// On a narrow screen there is room for only one panel, or the popup. `kept` may be null.
function closePanelsIfNarrow(kept) {
  if (!narrowScreen.matches) return;
  for (const panel of byId("panels").children) panel.open = panel === kept;
}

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
    this.urlOf = this.urlOf.bind(this);
    this.popup = null;
    this.arrival = null; // The ring round the place that a door led to, if that is no marker.
  }

  start() {
    addCellReadout(this.map, this.data);
    this.showTitle();
    this.startSearch();
    this.startPanels();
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

  // Among equal matches, what is on this page leads. A world's markers stand for those of its members' pages.
  startSearch() {
    const { site, grids, markers } = this.data;
    const ownEntries = async () => pageEntries(this.data, site && site.folder, this.urlOf);
    const otherEntries = () => loadSiteEntries(this.root, [site.folder, ...site.memberFolders || []], this.urlOf);
    if (site) startSearchBox(async () => (await ownEntries()).concat(await otherEntries()), "Search all maps");
    else if (grids.length > 1 || markers.length) startSearchBox(ownEntries, grids.length > 1 ? "Search this world" : "Search markers");
  }

  // The script makes these parts, since a broken map may keep a page from before they existed.
  startPanels() {
    const doors = element("details", { id: "doors", className: "card", hidden: true }, element("summary", {}, "Doors"));
    const panels = element("div", { id: "panels" }, byId("switches"), doors);
    byId("buttons").before(element("div", { id: "corner" }, panels, document.querySelector("footer")));
    byId("search").after(element("p", { id: "notice", role: "alert" }));
    for (const panel of panels.children) {
      panel.open = !narrowScreen.matches;
      panel.addEventListener("toggle", () => {
        if (!panel.open || !narrowScreen.matches) return;
        closePanelsIfNarrow(panel);
        this.map.closePopup();
      });
    }
  }

  // The link to an address, which keeps the switches. It is in this page, unless it has another's `folder`.
  urlOf(address) {
    const page = address.folder === undefined ? "" : pageUrl(this.root, address.folder);
    return page + formatFragment({ ...this.switches.toAddress(), ...address });
  }

  // Opens the marker's popup, and closes any other. `marker` may be null. A `notice` stays until the next call.
  select(marker, notice) {
    Object.assign(byId("notice"), { textContent: notice || "", hidden: !notice });
    const previous = this.popup;
    this.popup = null;
    if (previous) previous.remove();
    this.markerLayer.selected = marker;
    this.markerLayer.update();
    if (marker) this.openPopup(marker);
    this.writeAddress();
  }

  openPopup(marker) {
    closePanelsIfNarrow(null);
    const content = popupContent(marker, this.markerLayer.othersAt(marker), this.urlOf);
    this.popup = L.popup(popupOptions()).setLatLng(toLatLng([marker.x, marker.y])).setContent(content);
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
    listNeighbours(this.data, this.urlOf);
    this.select(selected && this.switches.showsMarker(selected) ? selected : null);
    focused.focus();
  }

  markArrival(point) {
    if (this.arrival) this.arrival.remove();
    this.arrival = null;
    if (!point) return;
    const icon = L.divIcon({ className: "arrival", iconSize: [36, 36] });
    this.arrival = L.marker(toLatLng(point), { icon, interactive: false, keyboard: false, zIndexOffset: -1000 }).addTo(this.map);
  }

  goToAddress() {
    const address = parseFragment(location.hash);
    const { marker = null, notice } = address.marker ? findMarker(this.data.markers, address.marker) : {};
    this.switches.setFromAddress(address);
    listNeighbours(this.data, this.urlOf);
    if (address.view) this.view.show(address.view.slice(1), address.view[0]);
    else if (marker) this.view.showClosely([marker.x, marker.y]);
    else if (address.at) this.view.showClosely(address.at);
    else this.view.goHome();
    this.drawPicture();
    this.markArrival(address.at);
    this.select(marker, notice);
  }

  // It replaces the entry in the history, so that Back undoes a door or a search, and not each pan.
  writeAddress() {
    const { selected } = this.markerLayer;
    history.replaceState(null, "", this.urlOf({
      view: [this.map.getZoom(), ...toPoint(this.map.getCenter())].map(Math.round),
      marker: selected && selected.id,
      at: this.arrival && toPoint(this.arrival.getLatLng()),
    }));
  }
}

const pageData = JSON.parse(byId("data").textContent);
if (byId("map")) new MapPage(pageData).start();
else startIndexPage(pageData);
