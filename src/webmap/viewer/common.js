// What both pages use: elements and addresses.
/* exported byId, element, breakable, counted, byName, parseFragment, formatFragment, folderUrl, pageUrl */

function byId(id) {
  return document.getElementById(id);
}

// Strings become text nodes, so nothing from a map is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// An element whose lines may end after the separators in a name such as "dark_cave_2" or "stats.health".
function breakable(tag, name) {
  return element(tag, {}, ...name.split(/([_./])/).flatMap((part, i) => (i % 2 ? [part, element("wbr")] : part)));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Letter case does not count, and "level2" comes before "level10".
const byName = new Intl.Collator("en", { numeric: true }).compare;

// `count` numbers, or null if the text is anything else.
function parseNumbers(text, separator, count) {
  const parts = text.split(separator);
  const isValid = parts.length === count && parts.every((part) => /^-?\d{1,15}(\.\d+)?$/.test(part));
  return isValid ? parts.map(Number) : null;
}

// A map page's fragment is #ZOOM/X/Y&marker=ID&at=X,Y&hide=CLASS&off=LAYER&on=LAYER, and each part is optional.
// X and Y are pixels of the top zoom, and the first pair is the middle of the view.
function parseFragment(fragment) {
  const text = fragment.replace(/^#/, "");
  const parts = new URLSearchParams(text);
  return {
    view: parseNumbers(text.split("&")[0], "/", 3),
    marker: parts.get("marker"),
    at: parseNumbers(parts.get("at") || "", ",", 2),
    hide: parts.getAll("hide"),
    off: parts.getAll("off"),
    on: parts.getAll("on"),
  };
}

// The reverse of parseFragment(). Any key may be left out.
function formatFragment(address) {
  const parts = new URLSearchParams();
  if (address.marker) parts.append("marker", address.marker);
  if (address.at) parts.append("at", address.at.join(","));
  for (const key of ["hide", "off", "on"]) {
    for (const name of address[key] || []) parts.append(key, name);
  }
  const view = address.view ? address.view.join("/") : "";
  return `#${[view, parts.toString()].filter(Boolean).join("&")}`;
}

// `root` is the relative URL of the site, with its final slash.
function folderUrl(root, folder) {
  return `${root}${folder.split("/").map(encodeURIComponent).join("/")}/`;
}

// The page is named in full, since without a server a folder opens as a list of files.
function pageUrl(root, folder) {
  return `${folderUrl(root, folder)}index.html`;
}
