// The check boxes for classes of markers and for layers, and each class's colour.
/* global byId, element */
/* exported Switches */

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

// Adds a group of switches to the panel, and returns their boxes by name.
function addSwitchGroup(legend, names, decorate) {
  const boxes = new Map(names.map((name) => [name, element("input", { type: "checkbox", value: name })]));
  const group = element("fieldset", { name: legend.toLowerCase() }, element("legend", {}, legend));
  for (const [name, box] of boxes) {
    const label = group.appendChild(element("label", {}, box, element("span", {}, name || "No class")));
    if (decorate) decorate(label, name);
  }
  if (boxes.size) byId("switches").append(group);
  return boxes;
}

class Switches {
  constructor({ markers, layers }) {
    const counts = new Map();
    for (const marker of markers) counts.set(marker.class, (counts.get(marker.class) || 0) + 1);
    const classes = [...counts.keys()].sort();
    this.colors = classColors(classes);
    this.classBoxes = addSwitchGroup("Markers", classes, (label, name) => {
      label.style.setProperty("--color", this.colors.get(name));
      label.append(element("small", {}, counts.get(name)));
    });
    // A layer starts as it was saved, until its switch is used. In a world that may differ from map to map.
    this.layers = layers.filter((layer) => layer.name);
    this.layerChoices = new Map();
    this.layerBoxes = addSwitchGroup("Layers", [...new Set(this.layers.map((layer) => layer.name))]);
    for (const [name, box] of this.layerBoxes) box.addEventListener("change", () => this.chooseLayer(name, box.checked));
    byId("switches").hidden = this.classBoxes.size + this.layerBoxes.size === 0;
    byId("switches").open = matchMedia("(min-width: 641px)").matches;
  }

  showsMarker(marker) {
    return this.classBoxes.get(marker.class).checked;
  }

  showsLayer(layer) {
    if (!layer.name) return true;
    return this.layerChoices.has(layer.name) ? this.layerChoices.get(layer.name) : layer.visible;
  }

  chooseLayer(name, isShown) {
    if (this.layers.some((layer) => layer.name === name && layer.visible !== isShown)) this.layerChoices.set(name, isShown);
    else this.layerChoices.delete(name);
  }

  // The switches that are not as the page starts, in the keys of an address.
  toAddress() {
    const chosen = (isShown) => [...this.layerChoices.keys()].filter((name) => this.layerChoices.get(name) === isShown);
    const hide = [...this.classBoxes.keys()].filter((name) => !this.classBoxes.get(name).checked);
    return { hide, off: chosen(false), on: chosen(true) };
  }

  setFromAddress({ hide, off, on }) {
    for (const [name, box] of this.classBoxes) box.checked = !hide.includes(name);
    this.layerChoices.clear();
    for (const name of off) this.chooseLayer(name, false);
    for (const name of on) this.chooseLayer(name, true);
    for (const [name, box] of this.layerBoxes) {
      const states = this.layers.filter((layer) => layer.name === name).map((layer) => this.showsLayer(layer));
      box.checked = !states.includes(false);
      box.indeterminate = states.includes(false) && states.includes(true);
    }
  }
}
