// Which part of a picture is shown, and the drawing of that part in a pane. All panes and views share one
// camera, and so keep the pan.
/* global clamp, newContext */
/* exported Camera, drawPane */

const MIN_SCALE = 1 / 1024;
const MAX_SCALE = 64;
const MAX_FITTED_SCALE = 8;
const CHECK_SIZE = 8;
const OUTLINE_GAP = 4;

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
      const half = Math.min(paneSize[axis] / scale, this.pictureSize[axis]) / 2;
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
function drawOutline(context, [x, y, width, height]) {
  const gap = OUTLINE_GAP * devicePixelRatio;
  for (const [color, lineWidth] of [["#000a", 4], ["#ffd84a", 2]]) {
    context.strokeStyle = color;
    context.lineWidth = lineWidth * devicePixelRatio;
    context.strokeRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
  }
}

function drawPane(canvas, picture, camera, outlines) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!picture || !canvas.width) return;
  const context = canvas.getContext("2d");
  const projection = camera.projectionOn(canvas);
  context.fillStyle = chequerboard(context);
  context.fillRect(...projection.place([0, 0, ...picture.size]));
  picture.draw(context, projection);
  for (const box of outlines) drawOutline(context, projection.place(box));
}
