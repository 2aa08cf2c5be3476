"use strict";

const LARGEST_SCALE = 64;
const LARGEST_FITTED_SCALE = 16;
const MARGIN_ROUND_CHANGES = 16; // pixels of the picture
const TALLEST_WINDOW = 0.65; // of the browser's, as in the style sheet

const { results } = JSON.parse(document.getElementById("data").textContent);

// The panes of one result, which zoom and scroll together.
class Viewer {
  constructor(card, result) {
    this.card = card;
    this.box = result.box;
    this.size = [1, 1];
    this.scale = 1;
    this.fitting = "changes"; // null once the reader has chosen a scale
    this.windows = [...card.querySelectorAll(".window")];

    for (const pane of this.windows) {
      pane.addEventListener("scroll", () => this.follow(pane));
      pane.addEventListener("pointerdown", (event) => this.drag(pane, event));
      pane.addEventListener("pointermove", (event) => this.drag(pane, event));
    }
    card.querySelector(".zoom").addEventListener("click", (event) => this.zoom(event.target.value));
    card.querySelector(".divider").addEventListener("input", (event) => this.divide(event.target.value));
  }

  setSizes(sizes) {
    this.size = sizes.diff ?? sizes.actual;
    this.card.style.setProperty("--width", this.size[0]);
    this.card.style.setProperty("--height", this.size[1]);
    for (const [name, [width, height]] of Object.entries(sizes)) {
      const { style } = this.card.querySelector(`.${name} img`);
      style.setProperty("--own-width", width);
      style.setProperty("--own-height", height);
    }
  }

  follow(leader) {
    for (const pane of this.windows) {
      if (pane !== leader) pane.scrollTo(leader.scrollLeft, leader.scrollTop);
    }
  }

  divide(percent) {
    this.card.querySelector(".divider").value = percent;
    this.card.style.setProperty("--divide", `${percent}%`);
  }

  drag(pane, event) {
    const onScrollBar = event.offsetX >= pane.clientWidth || event.offsetY >= pane.clientHeight;
    if (event.buttons !== 1 || event.pointerType !== "mouse" || (event.target === pane && onScrollBar)) return;
    if (getComputedStyle(pane).cursor === "ew-resize") {
      const { left, width } = pane.getBoundingClientRect();
      this.divide((100 * (event.clientX - left)) / width);
    } else {
      pane.scrollBy(-event.movementX, -event.movementY);
    }
  }

  show(scale, [x, y]) {
    const [pane] = this.windows;
    this.scale = scale;
    this.card.style.setProperty("--scale", scale);
    this.card.classList.toggle("shrunk", scale < 1);
    this.card.querySelector("[value=actual]").textContent = `${Math.ceil(100 * scale)}%`;
    pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
    this.follow(pane);
  }

  // Enlargements are whole numbers, so that all pixels are the same size.
  refit() {
    if (!this.fitting) return;
    const [x, y, width, height] = (this.fitting === "changes" && this.box) || [0, 0, ...this.size];
    const [across, down] = [width, height].map((side, axis) =>
      Math.min(side + 2 * MARGIN_ROUND_CHANGES, this.size[axis]));
    const scale = Math.min(
      (this.windows[0].offsetWidth - 1) / across, (innerHeight * TALLEST_WINDOW - 1) / down, LARGEST_FITTED_SCALE);
    this.show(scale < 1 ? scale : Math.floor(scale), [x + width / 2, y + height / 2]);
  }

  zoom(action) {
    const [pane] = this.windows;
    const level = Math.log2(this.scale);
    const scale = { out: 2 ** (Math.ceil(level) - 1), actual: 1, in: 2 ** (Math.floor(level) + 1) }[action];
    this.fitting = scale ? null : action;
    if (!scale) return this.refit();
    const centre = [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2];
    this.show(
      Math.min(scale, LARGEST_SCALE),
      centre.map((place, axis) => Math.min(place, this.size[axis] * this.scale) / this.scale));
  }
}

// Returns its viewer, if it has pictures.
function addCard(result) {
  const card = document.getElementById("result").content.firstElementChild.cloneNode(true);
  for (const field of ["verdict", "input", "message"]) card.querySelector(`.${field}`).textContent = result[field];
  card.querySelector(".verdict").classList.add(result.verdict);
  card.classList.toggle("compared", "diff" in result);
  for (const figure of card.querySelectorAll("figure")) {
    const address = result[figure.className];
    if (address) figure.querySelector("img").src = figure.querySelector("a").href = address;
    else figure.remove();
  }
  card.querySelector("[value=changes]").hidden = !result.box;
  card.querySelector(".zoom").hidden = card.querySelector(".panes").hidden = !result.actual;
  document.getElementById("results").append(card);
  return result.actual && new Viewer(card, result);
}

function sizesOf({ diff, size_before: golden, size_after: actual }) {
  return diff ? { golden, actual, diff: actual.map((side, axis) => Math.max(side, golden[axis])) } : { actual };
}

function fillList(id, title, lines) {
  const list = document.getElementById(id);
  list.hidden = !lines.length;
  list.querySelector("summary").textContent = `${title} (${lines.length})`;
  for (const line of lines) list.querySelector("ul").appendChild(document.createElement("li")).textContent = line;
}

function showSummary() {
  const count = (verdict) => results.filter((result) => result.verdict === verdict).length;
  const [passed, updated, pruned] = ["passed", "updated", "pruned"].map(count);
  const failed = results.length - passed - updated - pruned;
  const summary = document.getElementById("summary");
  summary.textContent = `${passed} passed, ${failed} failed${updated ? `, ${updated} updated` : ""}`;
  if (pruned) summary.textContent += `, ${pruned} pruned`;
  summary.classList.toggle("failing", failed > 0);
  document.title += `: ${summary.textContent}`;
}

const viewers = [];
const viewButtons = [...document.querySelectorAll("#views button")];

function chooseView(chosen) {
  for (const button of viewButtons) button.setAttribute("aria-pressed", button === chosen);
  document.body.dataset.view = chosen.value;
  viewers.forEach((viewer) => viewer.refit());
}

showSummary();
for (const result of results.filter(({ verdict }) => verdict !== "passed")) {
  const viewer = addCard(result);
  if (viewer) {
    viewers.push(viewer);
    viewer.setSizes(sizesOf(result));
  }
}
fillList("passed", "Passed",
  results.filter(({ verdict }) => verdict === "passed").map(({ input, message }) => `${input}: ${message}`));
document.getElementById("views").hidden = !results.some((result) => result.diff);

for (const button of viewButtons) button.addEventListener("click", () => chooseView(button));
addEventListener("keydown", (event) => {
  const button = viewButtons[event.key - 1];
  if (button && !event.ctrlKey && !event.altKey && !event.metaKey) chooseView(button);
});
addEventListener("resize", () => viewers.forEach((viewer) => viewer.refit()));
viewers.forEach((viewer) => viewer.refit());
