// The panels: switches for classes of markers and for layers, and the maps that doors lead to and come from.
/* global breakable, byId, byName, element */
/* exported listNeighbours, Switches */

const CLASS_COLORS = ["#ffd166", "#ff7b72", "#5ee0a0", "#6cc5ff", "#d9a0ff", "#ffa14f", "#ff9ecb", "#c6e85c", "#e8ecf2"];

// A colour follows from the name, so that a class tends to look the same on every map. If another class has
// it already, the next free one is taken.
function classColors(names) {
  const colors = new Map();
  const taken = new Set();
  for (const name of names) {
    if (taken.size === CLASS_COLORS.length) taken.clear();
    let index = [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 65521, 0) % CLASS_COLORS.length;
    while (taken.has(index)) index = (index + 1) % CLASS_COLORS.length;
    taken.add(index);
    colors.set(name, CLASS_COLORS[index]);
  }
  return colors;
}

// A panel with no rows stays hidden.
function addToPanel(id, legend, rows) {
  if (!rows.length) return;
  byId(id).append(element("fieldset", {}, element("legend", {}, legend), ...rows));
  byId(id).hidden = false;
}

// Lists each other page's map once, with the first door between it and this page.
function listNeighbours({ markers, entrances = [] }, urlOf) {
  const exits = markers.flatMap((marker) => marker.doors || []).filter((door) => door.folder !== undefined);
  byId("doors").replaceChildren(byId("doors").firstChild);
  for (const [legend, doors] of [["To", exits], ["From", entrances]]) {
    const firstDoors = new Map([...doors].reverse().map((door) => [`${door.folder}/${door.name}`, door]));
    const sorted = [...firstDoors.values()].sort((a, b) => byName(a.name, b.name));
    addToPanel("doors", legend, sorted.map((door) => element("a", { href: urlOf(door) }, breakable("span", door.name))));
  }
}

function switchBoxes(names, onChange) {
  const boxOf = (name) => element("input", { type: "checkbox", value: name, onchange: ({ target }) => onChange(name, target.checked) });
  return new Map(names.map((name) => [name, boxOf(name)]));
}

// The player's choices include those for classes and layers that this map lacks, so that they last through doors.
class Switches {
  constructor({ markers, layers }) {
    const counts = new Map();
    for (const marker of markers) counts.set(marker.class, (counts.get(marker.class) || 0) + 1);
    const classes = [...counts.keys()].sort();
    this.colors = classColors(classes);
    this.hiddenClasses = new Set();
    this.classBoxes = switchBoxes(classes, (name, isShown) => this.hiddenClasses[isShown ? "delete" : "add"](name));
    addToPanel("switches", "Markers", [...this.classBoxes].map(([name, box]) => element("label",
      { style: `--color: ${this.colors.get(name)}` }, box, breakable("span", name || "No class"), element("small", {}, counts.get(name)))));
    // A layer starts as it was saved, until its switch is used. In a world that may differ from map to map.
    this.layers = layers.filter((layer) => layer.name);
    this.layerChoices = new Map(); // It takes a name in lower case to {name, isShown}.
    this.layerBoxes = switchBoxes(this.layers.map((layer) => layer.name), (name, isShown) => this.onLayerSwitched(name, isShown));
    addToPanel("switches", "Layers", [...this.layerBoxes].map(([name, box]) => element("label", {}, box, breakable("span", name))));
  }

  showsMarker(marker) {
    return !this.hiddenClasses.has(marker.class);
  }

  showsLayer(layer) {
    if (!layer.name) return true;
    const choice = this.layerChoices.get(layer.name.toLowerCase());
    return choice ? choice.isShown : layer.visible;
  }

  onLayerSwitched(name, isShown) {
    const isAsSaved = this.layers.every((layer) => layer.name !== name || layer.visible === isShown);
    if (isAsSaved) this.layerChoices.delete(name.toLowerCase());
    else this.layerChoices.set(name.toLowerCase(), { name, isShown });
  }

  // The choices, in the keys of an address.
  toAddress() {
    const chosen = (state) => [...this.layerChoices.values()].filter(({ isShown }) => isShown === state).map(({ name }) => name);
    return { hide: [...this.hiddenClasses], off: chosen(false), on: chosen(true) };
  }

  setFromAddress({ hide, off, on }) {
    const choices = (names, isShown) => names.map((name) => [name.toLowerCase(), { name, isShown }]);
    this.hiddenClasses = new Set(hide);
    this.layerChoices = new Map([...choices(off, false), ...choices(on, true)]);
    for (const [name, box] of this.classBoxes) box.checked = !this.hiddenClasses.has(name);
    for (const [name, box] of this.layerBoxes) {
      const states = this.layers.filter((layer) => layer.name === name).map((layer) => this.showsLayer(layer));
      box.checked = !states.includes(false);
      box.indeterminate = states.includes(false) && states.includes(true);
    }
  }
}
