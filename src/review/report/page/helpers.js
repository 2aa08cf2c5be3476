// What the other scripts share: elements, boxes, and the page's state in the fragment of its address.
// A box is [x, y, width, height] and a size is [width, height], in the picture's pixels.
/* exported select, addElement, markPressed, newContext, clamp, boxesMeet, boxHolds, unionOf, counted, readAddress, addressOf, numbersIn */

function select(selector) {
  return document.querySelector(selector);
}

// Text enters the page only as text, never as markup.
function addElement(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function markPressed(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
}

function newContext(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function boxesMeet(a, b) {
  return [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);
}

// It allows one pixel for rounding.
function boxHolds(a, b) {
  return [0, 1].every((axis) => a[axis] - 1 <= b[axis] && b[axis] + b[axis + 2] <= a[axis] + a[axis + 2] + 1);
}

function unionOf(boxes) {
  const corner = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  return [...corner, ...corner.map((start, axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])) - start)];
}

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// Empty values are left out.
function addressOf(state) {
  const query = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  return `#${query.toString().replace(/%2F|%2C/g, decodeURIComponent)}`;
}

// The numbers in a value such as "1,2.5", or null unless there are `count` of them.
function numbersIn(value, count) {
  const numbers = value ? value.split(",").map(Number) : [];
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}
