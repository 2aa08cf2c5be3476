// A box is [x, y, width, height] and a size is [width, height], in the picture's pixels.
/* exported clamp, boxesMeet, unionOf */

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function boxesMeet(a, b) {
  return [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);
}

function unionOf(boxes) {
  const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  return [left, top, right - left, bottom - top];
}
