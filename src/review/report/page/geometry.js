// A box is [x, y, width, height] and a size is [width, height], in the picture's pixels.
/* exported clamp, boxesMeet */

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function boxesMeet(a, b) {
  return [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);
}
