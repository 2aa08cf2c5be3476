// The tables that say what changed, in Tiled's words.
/* global addElement, boxesMeet, counted, select */
/* exported ChangeTables */

function layerName({ map, layer }) {
  return `${map ? `${map}: ` : ""}layer "${layer}"`;
}

function objectName(change) {
  const words = ["object", change.id, change.name && `"${change.name}"`];
  return `${layerName(change)}: ${words.filter(Boolean).join(" ")}`;
}

function valueText(value) {
  if (value === null || value === undefined) return "\u2014";
  return typeof value === "string" && value ? value : JSON.stringify(value);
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
    const values = (change) => [valueText(change.before), valueText(change.after)];
    const valueHeadings = [this.names.before, this.names.after];
    const valueClasses = ["before", "after"];
    this.addTable("Layers", ["Layer", "Change", "Fields"], layers, (change) => [layerName(change), ...edit(change)]);
    this.addTable("Objects", ["Object", "Change", "Fields"], objects,
      (change) => [objectName(change), ...edit(change)]);
    this.addTable("Attributes and properties", ["Name", ...valueHeadings], attributes,
      (change) => [`${change.owner}: ${change.name}`, ...values(change)], valueClasses);
    for (const layer of tileLayers) {
      const part = layer.count > layer.cells.length ? `, of which the first ${layer.cells.length} are listed` : "";
      this.addTable(`${counted(layer.count, "cell")} of ${layerName(layer)}${part}`, ["Cell", ...valueHeadings],
        layer.cells, (cell) => [`${cell.x},${cell.y}`, ...values(cell)], valueClasses);
    }
    if (!omitted) return;
    addElement(this.element, "p", "faint", `${counted(omitted, "more change")}: see tmrender diff --json.`);
  }

  addTable(title, headings, changes, textsOf, classes = ["", ""]) {
    if (!changes.length) return;
    const table = addElement(this.element, "table");
    addElement(table, "caption", "name", title);
    const head = table.createTHead().insertRow();
    for (const heading of headings) addElement(head, "th", "", heading);
    const body = table.createTBody();
    for (const change of changes) {
      const [name, ...texts] = textsOf(change);
      const row = body.insertRow();
      const label = addElement(row.insertCell(), change.box ? "button" : "span", "name", name);
      texts.forEach((text, index) => addElement(row, "td", `name ${classes[index]}`, text));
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
