// Joins the list, the entry, the address and the keys.
/* global EntryList, EntryPanel, VIEWS, addressOf, counted, readAddress, select */

// Browsers limit how often a page may rewrite its address.
const ADDRESS_DELAY_MS = 150;

const report = JSON.parse(select("#data").textContent);
report.entries = JSON.parse(select("#entries").textContent).map((entry, index) => ({ ...entry, mosaics: report.mosaics[index] }));
const narrowWindow = matchMedia("(max-width: 800px)"); // as in report.css
const list = new EntryList(report, choose, stateChanged);
const panel = new EntryPanel(report, stateChanged);
const { stage } = panel;
let addressTimer = 0;

function currentAddress() {
  if (select("main").hidden) return addressOf(list.state());
  return addressOf({ entry: list.current.id, ...stage.viewState(), ...stage.placeState(), ...list.state() });
}

function saveAddress() {
  clearTimeout(addressTimer);
  history.replaceState(null, "", currentAddress());
}

function stateChanged() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(saveAddress, ADDRESS_DELAY_MS);
  showPosition();
}

function showPosition() {
  const shown = list.shown();
  select("#position").textContent = `${shown.indexOf(list.current) + 1 || "\u2013"} of ${shown.length}`;
  select("#previous-entry").disabled = !list.neighbor(-1);
  select("#next-entry").disabled = !list.neighbor(1);
}

// Without an item, a narrow window is left with the list.
function show(item, place = {}) {
  select("#absent").hidden = true;
  select("main").hidden = !item;
  document.body.classList.toggle("has-entry", Boolean(item));
  if (!item) {
    if (list.current) list.current.row.scrollIntoView({ block: "center" });
    return;
  }
  list.setCurrent(item);
  showPosition();
  scrollTo(0, 0);
  panel.open(item.entry, place);
}

// Shows an item as a new step in the browser's history.
function choose(item) {
  saveAddress();
  show(item);
  history.pushState(null, "", currentAddress());
}

function stepEntry(direction) {
  const item = list.neighbor(direction);
  if (!item) return;
  show(item);
  stateChanged();
}

function followAddress() {
  clearTimeout(addressTimer);
  const state = readAddress();
  const item = list.items.get(state.entry);
  list.filter(state.filter, state.kind);
  stage.restoreView(state);
  if (state.entry) show(item, state);
  else show(narrowWindow.matches ? null : list.shown()[0]);
  select("#absent").hidden = !state.entry || Boolean(item);
  select("#absent").textContent = `This report has no entry for ${state.entry}. Choose one from the list.`;
}

function focusFilter() {
  if (narrowWindow.matches) choose(null);
  select("#filter").select();
}

// A narrow window hides the list once an entry is open.
function enterList() {
  const [first] = list.shown();
  if (!first) return;
  choose(first);
  (narrowWindow.matches ? select("h2") : first.row).focus();
}

const SHORTCUTS = {
  "j": () => stepEntry(1),
  "k": () => stepEntry(-1),
  "n": () => stage.stepCluster(1),
  "p": () => stage.stepCluster(-1),
  "+": () => stage.stepZoom(1),
  "=": () => stage.stepZoom(1),
  "-": () => stage.stepZoom(-1),
  "0": () => stage.showWhole(),
  "/": focusFilter,
  ...Object.fromEntries(VIEWS.map((view, index) => [index + 1, () => stage.setView(view)])),
};
const LIST_KEYS = { ArrowDown: SHORTCUTS.j, ArrowUp: SHORTCUTS.k };
const FILTER_KEYS = {
  Enter: enterList,
  ArrowDown: enterList,
  Escape: () => {
    list.refilter("", list.kind);
    select("#filter").blur();
  },
};

function actionFor({ target, key }) {
  if (target.matches("#filter")) return FILTER_KEYS[key];
  if (target.matches(".row") && LIST_KEYS[key]) return LIST_KEYS[key];
  return SHORTCUTS[key.toLowerCase()];
}

function showHeading() {
  const others = report.command === "check" ? "passed" : "unchanged";
  const summary = `${counted(report.entries.length, "entry", "entries")}, ${report.unchanged} ${others}`;
  select("h1").textContent = `tmrender ${report.command}`;
  select("#subject").textContent = report.subject;
  select("#summary").textContent = summary;
  document.title = `tmrender ${report.command}: ${summary}`;
}

document.body.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
});
select("#previous-entry").onclick = () => stepEntry(-1);
select("#next-entry").onclick = () => stepEntry(1);
select("#back").onclick = () => choose(null);
addEventListener("popstate", followAddress);
narrowWindow.addEventListener("change", () => {
  if (select("main").hidden) followAddress();
});
history.scrollRestoration = "manual";
showHeading();
followAddress();
