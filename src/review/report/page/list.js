// The list of entries: grouped by cause, counted by kind, and filtered.
/* global addElement, addressOf, briefOf, factsOf, fileAddress, loadData, markPressed, select */
/* exported EntryList */

// In the order of the list, each with the heading of its entries that have no cause.
const KINDS = {
  broken: "Broken",
  changed: "Changed",
  "still-broken": "Broken before this change too",
  missing: "No golden yet",
  unclaimed: "Goldens that no map gives",
  added: "Added",
  removed: "Removed",
  renamed: "Renamed",
  mended: "Mended",
  updated: "Updated goldens",
  pruned: "Pruned goldens",
};

// Kinds keep their order, so that broken maps come first. Within a kind, larger groups do.
function groupByCause(entries) {
  const groups = new Map();
  for (const entry of entries) {
    const title = entry.cause || KINDS[entry.change];
    if (!groups.has(title)) groups.set(title, { title, entries: [], rank: Infinity });
    const group = groups.get(title);
    group.entries.push(entry);
    group.rank = Math.min(group.rank, Object.keys(KINDS).indexOf(entry.change));
  }
  return [...groups.values()].sort((a, b) => a.rank - b.rank || b.entries.length - a.entries.length);
}

// All the texts in an entry's details, but for the names of its files.
function textsIn(value) {
  if (typeof value === "string") return value;
  return Object.entries(value || {}).map(([key, member]) => (key === "art" ? "" : textsIn(member))).join("\n");
}

class EntryList {
  // `onChoose(item)` opens an item, which has an `entry` and the `id` that stands for it in addresses.
  constructor(report, onChoose, onFilter) {
    const { entries } = report;
    this.report = report;
    this.onChoose = onChoose;
    this.onFilter = onFilter;
    this.items = new Map(); // by id, in the list's order
    this.current = null;
    this.kind = "";
    this.searchesDetails = false;
    this.groups = groupByCause(entries).map((group) => this.addGroup(group));

    select("#filter").oninput = (event) => this.refilter(event.target.value, this.kind);
    for (const kind of Object.keys(KINDS)) {
      const count = entries.filter((entry) => entry.change === kind).length;
      if (!count) continue;
      const button = addElement(select("#kinds"), "button", `kind ${kind}`, `${count} ${kind}`);
      button.value = kind;
      button.onclick = () => this.refilter(select("#filter").value, this.kind === kind ? "" : kind);
    }
  }

  addGroup({ title, entries }) {
    const element = addElement(select("#list"), "details");
    element.open = true;
    const heading = addElement(element, "summary");
    heading.title = title;
    const count = addElement(heading, "span", "count");
    addElement(heading, "span", "name", title);
    return { element, count, items: entries.map((entry) => this.addItem(element, entry)) };
  }

  addItem(parent, entry) {
    // Two names that are not UTF-8 can read the same.
    let id = entry.golden || entry.path;
    while (this.items.has(id)) id += "~";
    const row = addElement(parent, "a", "row");
    const item = { id, entry, row };
    this.items.set(id, item);

    row.href = addressOf({ entry: id });
    row.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.onChoose(item);
    };
    const image = entry.thumbnail || entry.picture;
    const thumbnail = addElement(row, image ? "img" : "span", "thumbnail");
    if (image) Object.assign(thumbnail, { alt: "", loading: "lazy", decoding: "async", src: fileAddress(image) });
    const label = addElement(row, "span", "name");
    const nameStart = entry.path.lastIndexOf("/") + 1;
    addElement(label, "span", "folder", entry.path.slice(0, nameStart));
    label.append(entry.path.slice(nameStart));
    // One map may have many goldens, such as the parts of --split.
    if (entry.golden) addElement(label, "span", "folder", entry.golden);
    const note = addElement(row, "span", "faint");
    addElement(note, "span", `kind ${entry.change}`, entry.change);
    note.append(` ${briefOf(entry)}`);
    const texts = [parent.firstChild.title, entry.path, row.textContent, entry.message, ...factsOf(entry, this.report)];
    item.searchText = texts.join("\n").toLowerCase();
    return item;
  }

  // The tables of changes are in files of their own, which only a search needs all of. A missing one adds no words.
  async searchDetails() {
    this.searchesDetails = true;
    const items = [...this.items.values()].filter(({ entry }) => entry.details);
    const details = await Promise.all(items.map(({ entry }) => loadData(entry.details).catch(() => ({}))));
    items.forEach((item, index) => (item.searchText += `\n${textsIn(details[index]).toLowerCase()}`));
    this.refilter(select("#filter").value, this.kind);
  }

  refilter(text, kind) {
    this.filter(text, kind);
    this.onFilter();
  }

  state() {
    return { filter: select("#filter").value, kind: this.kind };
  }

  // Keeps the entries of that kind, if one is given, that have every word of the text.
  filter(text = "", kind = "") {
    const words = text.toLowerCase().split(/\s+/);
    if (text && !this.searchesDetails) this.searchDetails();
    this.kind = kind;
    select("#filter").value = text;
    markPressed(select("#kinds"), kind);
    for (const group of this.groups) {
      for (const { row, entry, searchText } of group.items) {
        row.hidden = (kind && entry.change !== kind) || !words.every((word) => searchText.includes(word));
      }
      const count = group.items.filter(({ row }) => !row.hidden).length;
      group.count.textContent = count;
      group.element.hidden = !count;
    }
    select("#no-entries").hidden = this.shown().length > 0;
    select("#no-entries").textContent = this.items.size ? "Nothing matches the filter." : "Nothing to review.";
    this.chooseTabStop();
  }

  shown() {
    return [...this.items.values()].filter(({ row }) => !row.hidden);
  }

  // The next shown item in that direction, even from one that the filter hides.
  neighbor(direction) {
    const items = [...this.items.values()];
    if (direction < 0) items.reverse();
    return items.slice(items.indexOf(this.current) + 1).find(({ row }) => !row.hidden);
  }

  // The rows are one stop for the Tab key, so that the entry is never far away.
  chooseTabStop() {
    const stop = this.current && !this.current.row.hidden ? this.current : this.shown()[0];
    for (const item of this.items.values()) item.row.tabIndex = item === stop ? 0 : -1;
  }

  setCurrent(item) {
    const hasFocus = document.activeElement.matches(".row");
    if (this.current) this.current.row.removeAttribute("aria-current");
    this.current = item;
    this.chooseTabStop();
    item.row.setAttribute("aria-current", true);
    item.row.parentElement.open = true;
    item.row.scrollIntoView({ block: "nearest" });
    if (hasFocus) item.row.focus();
  }
}
