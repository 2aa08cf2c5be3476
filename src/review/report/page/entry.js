// The entry that is open: its heading and facts, its tables of changes, and the loading of its pictures.
/* global Stage, addElement, boxesMeet, counted, fileAddress, loadData, loadPictures, select */
/* exported EntryPanel, briefOf, factsOf */

// These kinds have no new picture, and so store the old one.
const KINDS_SHOWING_BEFORE = ["removed", "broken", "unclaimed", "pruned"];
const UNSEEN_DIFFERENCES = {
  palette: "The colours match, but the palettes differ",
  indices: "The colours match, but some pixels have other indices",
};

function isResized({ size_before: before, size }) {
  return before && String(before) !== String(size);
}

// A few words for the list.
function briefOf(entry) {
  if (isResized(entry)) return `resized to ${entry.size.join(" \u00d7 ")}`;
  if (entry.differs_in) return `other ${entry.differs_in}`;
  if (entry.pixels) return counted(entry.pixels, "pixel") + ("time" in entry ? ` at ${entry.time} ms` : "");
  if (entry.plays_differ) return "number of plays";
  return entry.pixels === 0 && !entry.message ? "same picture" : "";
}

function differenceOf(entry, report) {
  if (entry.differs_in) return UNSEEN_DIFFERENCES[entry.differs_in];
  if (entry.plays_differ) return "One animation stops before the other";
  const limits = [report.tolerance && ` by more than ${counted(report.tolerance, "level")}`,
    report.ignored.length && " outside the dashed boxes of --ignore"].filter(Boolean).join("");
  if (entry.pixels) return counted(entry.pixels, "pixel differs", "pixels differ") + limits;
  if (entry.pixels !== 0 || entry.message) return "";
  return limits ? `No pixel differs${limits}` : "The picture is the same";
}

// The lines under an entry's heading.
function factsOf(entry, report) {
  const [before, after] = [entry.size_before, entry.size].map((size) => size && size.join(" \u00d7 "));
  return [
    entry.change === "still-broken" && "The earlier version could not be drawn either",
    entry.change === "mended" && "The earlier version had the error below",
    entry.change === "missing" && "Nothing is stored to compare it with; --update writes that",
    entry.old_path && `Renamed from ${entry.old_path}`,
    differenceOf(entry, report),
    entry.pixels && "time" in entry && `The animations first differ after ${entry.time} ms, as shown`,
    entry.advance && `--advance-animations ${entry.advance} draws this moment`,
    isResized(entry) ? `Resized from ${before} to ${after}` : after,
    entry.golden && entry.golden !== entry.path && `Golden: ${entry.golden}`,
    entry.causes.length && `Files that differ: ${entry.causes.join(", ")}`,
  ].filter(Boolean);
}

// The changed areas, or else all the changed pixels. If the picture is the same, it is the objects and cells that changed.
function marksOf(entry, { clusters = [], objects = [], attributes = [], tile_layers: layers = [] }) {
  if (clusters.length) return clusters.map(({ box }) => box);
  const changes = entry.box ? [entry] : objects.concat(attributes, ...layers.map(({ cells }) => cells));
  return [...new Map(changes.filter(({ box }) => box).map(({ box }) => [String(box), box])).values()];
}

function layerName({ map, layer }) {
  return `${map ? `${map}: ` : ""}layer "${layer}"`;
}

// Only an object that has no name has a position.
function unnamedNote({ class: className, x, y }) {
  return x === undefined ? "" : ` (${className ? `${className} ` : ""}at ${x},${y})`;
}

function objectName(change) {
  const words = ["object", change.id, change.name && `"${change.name}"`];
  return `${layerName(change)}: ${words.filter(Boolean).join(" ")}${unnamedNote(change)}`;
}

function attributeName(change) {
  return `${change.owner}${unnamedNote(change)}: ${change.name}${change.has_more_art ? "; the first are shown" : ""}`;
}

function valueText(value) {
  if (value === null || value === undefined) return "\u2014";
  return typeof value === "string" && value ? value : JSON.stringify(value);
}

// What a row has for the two versions: texts, or pictures of art.
function valuesOf({ before, after, art }) {
  if (!art) return [before, after].map(valueText);
  return art.map((name) => (name ? Object.assign(new Image(), { alt: "Art", src: fileAddress(name) }) : valueText(null)));
}

class ChangeTables {
  // `goTo(box)` shows the place of a change.
  constructor(names, goTo) {
    this.element = select("#changes");
    this.names = names;
    this.goTo = goTo;
    this.placedRows = [];
  }

  show({ layers = [], objects = [], attributes = [], tile_layers: tileLayers = [], omitted = 0 }) {
    this.element.replaceChildren();
    this.placedRows = [];
    const edit = (change) => [change.change, (change.fields || []).join(", ")];
    const valueHeadings = [this.names.before, this.names.after];
    const valueClasses = ["before", "after"];
    this.addTable("Layers", ["Layer", "Change", "Fields"], layers, (change) => [layerName(change), ...edit(change)]);
    this.addTable("Objects", ["Object", "Change", "Fields"], objects,
      (change) => [objectName(change), ...edit(change)]);
    this.addTable("Attributes and properties", ["Name", ...valueHeadings], attributes,
      (change) => [attributeName(change), ...valuesOf(change)], valueClasses);
    for (const layer of tileLayers) {
      const part = layer.count > layer.cells.length ? `, of which the first ${layer.cells.length} are listed` : "";
      this.addTable(`${counted(layer.count, "cell")} of ${layerName(layer)}${part}`, ["Cell", ...valueHeadings],
        layer.cells, (cell) => [`${cell.x},${cell.y}`, ...valuesOf(cell)], valueClasses);
    }
    if (!omitted) return;
    addElement(this.element, "p", "faint", `${counted(omitted, "more change")}: see tmrender diff --json.`);
  }

  addTable(title, headings, changes, cellsOf, classes = ["", ""]) {
    if (!changes.length) return;
    const table = addElement(this.element, "table");
    addElement(table, "caption", "name", title);
    const head = table.createTHead().insertRow();
    for (const heading of headings) addElement(head, "th", "", heading);
    const body = table.createTBody();
    for (const change of changes) {
      const [name, ...values] = cellsOf(change);
      const row = body.insertRow();
      const label = addElement(row.insertCell(), change.box ? "button" : "span", "name", name);
      values.forEach((value, index) => addElement(row, "td", `name ${classes[index]}`).append(value));
      if (!change.box) continue;
      label.onclick = () => this.goTo(change.box);
      this.placedRows.push({ row, box: change.box });
    }
  }

  // Marks the changes that lie in a box, which may be null.
  markWithin(area) {
    for (const { row, box } of this.placedRows) row.classList.toggle("here", area !== null && boxesMeet(box, area));
  }
}

class EntryPanel {
  constructor(report, onChange) {
    this.report = report;
    this.names = report.command === "check" ? { before: "Golden", after: "Actual" } : { before: "Before", after: "After" };
    this.openings = 0; // It tells a slow load that another entry has been opened since.
    this.tables = new ChangeTables(this.names, (box) => {
      this.stage.goTo(box);
      select("#pictures").scrollIntoView({ block: "nearest" });
    });
    this.stage = new Stage(this.names, report.ignored, () => {
      this.tables.markWithin(this.stage.target);
      onChange();
    });
  }

  // `place` is the state in the address.
  async open(entry, place) {
    const opening = ++this.openings;
    this.stage.clear();
    this.tables.show({});
    this.describe(entry);
    select("main").setAttribute("aria-busy", true);
    try {
      await this.load(entry, place, () => opening === this.openings);
    } catch (error) {
      if (opening === this.openings) this.showFailure(error);
    }
    if (opening === this.openings) select("main").setAttribute("aria-busy", false);
  }

  async load(entry, place, isWanted) {
    const [details, mosaics] = await Promise.all(
      [entry.details, entry.mosaics].map((name) => (name ? loadData(name) : {})));
    if (!isWanted()) return;
    this.tables.show(details);
    if (!entry.size) return;
    const pictures = await loadPictures(entry, mosaics, this.report.sheets);
    if (!isWanted()) {
      pictures.close();
      return;
    }
    this.stage.show(pictures, details, marksOf(entry, details), this.storedSide(entry));
    this.stage.restorePlace(place);
  }

  storedSide(entry) {
    return KINDS_SHOWING_BEFORE.includes(entry.change) ? this.names.before : this.names.after;
  }

  describe(entry) {
    Object.assign(select("#kind"), { className: `kind ${entry.change}`, textContent: entry.change });
    select("#path").textContent = entry.path;
    select("#facts").replaceChildren();
    addElement(select("#facts"), "p", "name", factsOf(entry, this.report).join(" \u00b7 "));
    const messageClass = entry.change.endsWith("broken") ? "name error" : "name";
    if (entry.message) addElement(select("#facts"), "p", messageClass, entry.message);
    select("main").classList.toggle("same-picture", entry.pixels === 0 && !entry.message);
    select("#failure").hidden = true;
    select("#pictures").hidden = !entry.size;
    select("#file").hidden = !entry.picture;
    if (!entry.picture) return;
    select("#file").href = fileAddress(entry.picture);
    select("#file").textContent = `${this.storedSide(entry)}, as a file`;
  }

  showFailure(error) {
    select("#pictures").hidden = true;
    select("#failure").hidden = false;
    select("#failure").textContent = `Cannot show ${error.message}. The file is missing, a newer report has ` +
      "replaced this one, or the picture is too large for this browser.";
  }
}
