// The pictures of the entry that is open: their view, their zoom, and the changed areas that are marked on them.
/* global boxHolds, clamp, counted, markPressed, newContext, numbersIn, select, unionOf, watchDivider, watchGestures */
/* exported Stage, VIEWS */

const VIEWS = ["side", "slider", "blink", "highlight"];
const MARGIN_ROUND_CHANGES = 48;
const ROOM_AT_EDGE = 40; // It keeps a change at the edge of the picture clear of the caption.
const MIN_SCALE = 1 / 1024;
const MAX_SCALE = 64;
const MAX_FITTED_SCALE = 8;
const CHECK_SIZE = 8;
const OUTLINE_STYLES = {
  changed: { color: "#ffd84a", gap: 4, minSize: 26, dashes: [] },
  chosen: { color: "#3ee6ff", gap: 4, minSize: 26, dashes: [] },
  ignored: { color: "#fff", gap: 0, minSize: 0, dashes: [6, 4] },
};

// Which part of a picture is shown. All panes and views share one camera, and so keep the pan.
class Camera {
  constructor(pictureSize) {
    this.pictureSize = pictureSize;
    this.center = [0, 0];
    this.scale = 1;
  }

  // The centre stays on the picture, so that the picture cannot be lost from sight.
  moveTo(center, scale) {
    this.center = center.map((place, axis) => clamp(place, 0, this.pictureSize[axis]));
    this.scale = clamp(scale, MIN_SCALE, MAX_SCALE);
  }

  // Shows a box and a margin round it. Enlargements are whole numbers, so that all pixels are the same size.
  fit(box, margin, paneSize) {
    const sides = [0, 1].map((axis) => Math.min(box[axis + 2] + 2 * margin, this.pictureSize[axis]));
    const largest = Math.min(paneSize[0] / sides[0], paneSize[1] / sides[1], MAX_FITTED_SCALE);
    const scale = largest < 1 ? largest : Math.floor(largest);
    const center = [0, 1].map((axis) => {
      const half = Math.min((paneSize[axis] - 2 * ROOM_AT_EDGE) / scale, this.pictureSize[axis]) / 2;
      return clamp(box[axis] + box[axis + 2] / 2, half, this.pictureSize[axis] - half);
    });
    this.moveTo(center, scale);
  }

  // Moves the picture by `shift` and enlarges it about `anchor`: CSS pixels, from the middle of the pane.
  adjust(shift, factor = 1, anchor = [0, 0]) {
    const scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    const center = this.center.map((place, axis) =>
      place + (anchor[axis] - shift[axis]) / this.scale - anchor[axis] / scale);
    this.moveTo(center, scale);
  }

  // `place` gives a box in the canvas's whole pixels, so that neighbours meet without a hairline.
  projectionOn({ width, height }) {
    const scale = this.scale * devicePixelRatio;
    const left = this.center[0] - width / 2 / scale;
    const top = this.center[1] - height / 2 / scale;
    const project = (x, y) => [Math.round((x - left) * scale), Math.round((y - top) * scale)];
    const place = (box) => {
      const [x, y] = project(box[0], box[1]);
      const [right, bottom] = project(box[0] + box[2], box[1] + box[3]);
      return [x, y, right - x, bottom - y];
    };
    return { scale, place, visible: [left, top, width / scale, height / scale] };
  }
}

function chequerboard(context) {
  const style = getComputedStyle(context.canvas);
  const painter = newContext(2 * CHECK_SIZE, 2 * CHECK_SIZE);
  painter.fillStyle = style.getPropertyValue("--card");
  painter.fillRect(0, 0, 2 * CHECK_SIZE, 2 * CHECK_SIZE);
  painter.fillStyle = style.getPropertyValue("--check");
  for (const corner of [0, CHECK_SIZE]) painter.fillRect(corner, corner, CHECK_SIZE, CHECK_SIZE);
  return context.createPattern(painter.canvas, "repeat");
}

// It is light on dark, so that it shows on any art.
function drawOutline(context, [x, y, width, height], style) {
  const gap = Math.round(Math.max(style.gap * devicePixelRatio, (style.minSize * devicePixelRatio - Math.max(width, height)) / 2));
  for (const [color, lineWidth, dashes] of [["#000a", 4, []], [style.color, 2, style.dashes]]) {
    context.strokeStyle = color;
    context.lineWidth = lineWidth * devicePixelRatio;
    context.setLineDash(dashes);
    context.strokeRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
  }
}

// `outlines` has the boxes for each style.
function drawPane(canvas, picture, camera, outlines) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!picture || !canvas.width) return;
  const context = canvas.getContext("2d");
  const projection = camera.projectionOn(canvas);
  context.fillStyle = chequerboard(context);
  context.fillRect(...projection.place([0, 0, ...picture.size]));
  picture.draw(context, projection);
  for (const [style, boxes] of Object.entries(outlines)) {
    for (const box of boxes) drawOutline(context, projection.place(box), OUTLINE_STYLES[style]);
  }
}

function placeOf({ box, cells, map }) {
  const pixels = `${box[2]} \u00d7 ${box[3]} pixels at ${box[0]},${box[1]}`;
  if (!cells) return pixels;
  const [x, y, width, height] = cells;
  const range = width * height === 1 ? `Cell ${x},${y}` : `Cells ${x},${y} to ${x + width - 1},${y + height - 1}`;
  return `${range}${map ? ` of ${map}` : ""} \u00b7 ${pixels}`;
}

class Stage {
  // `onChange` is called after anything that belongs in the address has changed. `ignored` has the boxes of --ignore.
  constructor(names, ignored, onChange) {
    this.element = select("#stage");
    this.names = names;
    this.ignored = ignored;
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
    this.marks = [];
    this.clusterIndex = -1;
    this.target = null; // It is the box that the reader last went to.
    this.redraw();
  }

  // `marks` are the boxes to outline. `caption` is for a picture that stands alone.
  show(pictures, details, marks, caption) {
    this.marks = marks;
    this.pictures = pictures;
    this.caption = caption;
    this.clusters = details.clusters || [];
    this.camera = new Camera(pictures.size);
    this.layOut();
    this.fit(marks.length ? unionOf(marks) : [0, 0, ...pictures.size]);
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

  marksInSight() {
    const { clientWidth, clientHeight } = select("#after");
    const { visible } = this.camera.projectionOn({ width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    return (this.target ? [this.target] : this.marks).filter((box) => boxHolds(visible, box));
  }

  // The pan is kept, unless a smaller pane would lose a change from sight.
  setView(view) {
    const marks = this.marksInSight();
    this.view = view;
    this.changed();
    if (this.marksInSight().length < marks.length) this.fit(unionOf(marks));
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
    select("#place").textContent = cluster ? placeOf(cluster) : "";
  }

  // Draws once before the next frame, however often it is asked to.
  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      const { before, stored, highlight } = this.pictures || {};
      const highlights = this.element.dataset.view === "highlight";
      const outlines = { ignored: this.ignored, changed: this.marks, chosen: this.target ? [this.target] : [] };
      drawPane(select("#before canvas"), before, this.camera, outlines);
      drawPane(select("#after canvas"), highlights ? highlight : stored, this.camera, outlines);
    });
  }
}
