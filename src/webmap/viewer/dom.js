// Building elements. Strings become text nodes, so nothing from a map is ever read as markup.
/* exported byId, element, counted */

function byId(id) {
  return document.getElementById(id);
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
