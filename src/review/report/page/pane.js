// Draws one picture, on a chequerboard and with outlines round its changed areas.
/* exported drawPane */

const CHECK_SIZE = 8;
const OUTLINE_GAP = 4;

function chequerboard(context) {
  const style = getComputedStyle(context.canvas);
  const tile = Object.assign(document.createElement("canvas"), { width: 2 * CHECK_SIZE, height: 2 * CHECK_SIZE });
  const painter = tile.getContext("2d");
  painter.fillStyle = style.getPropertyValue("--card");
  painter.fillRect(0, 0, tile.width, tile.height);
  painter.fillStyle = style.getPropertyValue("--check");
  for (const corner of [0, CHECK_SIZE]) painter.fillRect(corner, corner, CHECK_SIZE, CHECK_SIZE);
  return context.createPattern(tile, "repeat");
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
