// What a marker's popup says.
/* global element */
/* exported markerTitle, popupContent */

const MOST_NEARBY = 20;

function markerTitle(marker) {
  return marker.name || marker.class || "Marker";
}

function propertyList(properties) {
  return element("dl", {}, ...properties.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

function nearbyList(others, markerUrl) {
  const links = others.slice(0, MOST_NEARBY).map((other) => element("a", { href: markerUrl(other.id) }, markerTitle(other)));
  const list = element("div", { className: "nearby" }, element("small", {}, "Also here"), ...links);
  if (others.length > MOST_NEARBY) list.append(element("small", {}, `and ${others.length - MOST_NEARBY} more`));
  return list;
}

// `others` share the marker's dot. A door is a plain link, which is what makes Back return through it.
function popupContent(marker, others, { markerUrl, doorUrl }) {
  const content = element("div", { className: "popup", tabIndex: -1 }, element("h2", {}, markerTitle(marker)));
  if (marker.name && marker.class) content.append(element("small", {}, marker.class));
  if (marker.properties) content.append(propertyList(marker.properties));
  if (marker.door) content.append(element("a", { className: "through", href: doorUrl(marker.door) }, `Go to ${marker.door.name}`));
  if (others.length) content.append(nearbyList(others, markerUrl));
  return content;
}
