// The pictures of the entry that is open: their view, their zoom and the changed area that is chosen.
/* global Camera, clamp, counted, drawPane, markPressed, numbersIn, placeOf, select, watchDivider, watchGestures */
/* exported Stage, VIEWS */

const VIEWS = ["side", "slider", "blink", "highlight"];
const MARGIN_ROUND_CHANGES = 48;

class Stage {
  // `onChange` is called after anything that belongs in the address has changed.
  constructor(names, onChange) {
    this.element = select("#stage");
    this.names = names;
    this.onChange = onChange;
    this.view = VIEWS[0];
    this.divider = 50;
    this.clear();

    watchGestures(this.element, (...movement) => this.adjust(...movement));
    watchDivider(select("#divider"), (percent) => this.divide(percent));
    for (const button of select("#views").children) button.onclick = () => this.setView(button.value);
    select("#previous-cluster").onclick = () => this.stepCluster(-1);
    select("#next-cluster").onclick = () => this.stepCluster(1);
    select("#whole").onclick = () => this.showWhole();
    select("#zoom-out").onclick = () => this.stepZoom(-1);
    select("#zoom-in").onclick = () => this.stepZoom(1);
    select("#zoom").onclick = () => this.adjust([0, 0], 1 / this.camera.scale);
    new ResizeObserver(() => this.redraw()).observe(this.element);
  }

  clear() {
    if (this.pictures) this.pictures.close();
    this.pictures = null;
    this.camera = new Camera([1, 1]);
    this.clusters = [];
    this.clusterIndex = -1;
    this.target = null; // It is the box that the reader last went to.
    this.redraw();
  }

  // `box` holds all the changes, if there are any. `caption` is for a picture that stands alone.
  show(pictures, details, box, caption) {
    this.pictures = pictures;
    this.caption = caption;
    this.clusters = details.clusters || [];
    this.clusterCount = details.cluster_count || this.clusters.length;
    this.camera = new Camera(pictures.size);
    this.layOut();
    this.fit(box || [0, 0, ...pictures.size]);
  }

  // The part of the address that carries over from one entry to the next.
  viewState() {
    return { view: this.view, divider: this.view === "slider" && String(this.divider) };
  }

  placeState() {
    if (!this.pictures) return {};
    const at = [...this.camera.center, this.camera.scale].map((number) => Number(number.toPrecision(7)));
    return { area: this.clusterIndex + 1, at: at.join(",") };
  }

  restoreView({ view, divider }) {
    if (VIEWS.includes(view)) this.view = view;
    if (numbersIn(divider, 1)) this.divide(Number(divider));
  }

  restorePlace({ area, at }) {
    if (this.clusters[area - 1]) this.goToCluster(area - 1);
    const place = numbersIn(at, 3);
    if (place) this.camera.moveTo(place.slice(0, 2), place[2]);
    this.changed();
  }

  setView(view) {
    this.view = view;
    this.changed();
  }

  divide(percent) {
    this.divider = Math.round(10 * clamp(percent, 0, 100)) / 10;
    this.changed();
  }

  adjust(...movement) {
    this.camera.adjust(...movement);
    this.changed();
  }

  // Goes to the next power of two.
  stepZoom(direction) {
    const level = Math.log2(this.camera.scale);
    const next = direction > 0 ? Math.floor(level) + 1 : Math.ceil(level) - 1;
    this.adjust([0, 0], 2 ** next / this.camera.scale);
  }

  fit(box) {
    const { clientWidth, clientHeight } = select("#after");
    this.camera.fit(box, MARGIN_ROUND_CHANGES, [clientWidth, clientHeight]);
    this.changed();
  }

  showWhole() {
    this.target = null;
    this.clusterIndex = -1;
    this.fit([0, 0, ...this.camera.pictureSize]);
  }

  goTo(box, clusterIndex = -1) {
    this.target = box;
    this.clusterIndex = clusterIndex;
    this.fit(box);
  }

  goToCluster(index) {
    this.goTo(this.clusters[index].box, index);
  }

  stepCluster(direction) {
    const count = this.clusters.length;
    const start = direction < 0 ? Math.max(this.clusterIndex, 0) : this.clusterIndex;
    if (count) this.goToCluster((start + direction + count) % count);
  }

  changed() {
    this.layOut();
    this.redraw();
    this.onChange();
  }

  layOut() {
    if (!this.pictures) return;
    const view = this.pictures.before ? this.view : "single";
    const cluster = this.clusters[this.clusterIndex];
    const count = this.clusters.length;
    const captions = { single: this.caption, highlight: "Differences" };
    this.element.dataset.view = view;
    this.element.style.setProperty("--divider", `${this.divider}%`);
    select("#divider").setAttribute("aria-valuenow", this.divider);
    select("#before figcaption").textContent = this.names.before;
    select("#after figcaption").textContent = captions[view] || this.names.after;
    select("#views").hidden = view === "single";
    markPressed(select("#views"), view);
    select("#zoom").textContent = `${Math.max(1, Math.round(100 * this.camera.scale))}%`;
    select("#clusters").hidden = !count;
    select("#cluster").textContent = cluster ? `${this.clusterIndex + 1} of ${count}` : counted(count, "area");
    const note = this.clusterCount > count ? `The ${count} largest of ${this.clusterCount} changed areas` : "";
    select("#place").textContent = cluster ? placeOf(cluster) : note;
  }

  // Draws once before the next frame, however often it is asked to.
  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      const { before, stored, highlight } = this.pictures || {};
      const highlights = this.element.dataset.view === "highlight";
      const everyArea = highlights ? this.clusters.map(({ box }) => box) : [];
      const outlines = this.target ? [this.target] : everyArea;
      drawPane(select("#before canvas"), before, this.camera, outlines);
      drawPane(select("#after canvas"), highlights ? highlight : stored, this.camera, outlines);
    });
  }
}
