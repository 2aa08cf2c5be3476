// Puts the report's data into words.
/* exported KINDS, counted, sideNames, briefOf, factsOf, placeOf */

// In the order of the list, each with the heading of its entries that have no cause.
const KINDS = {
  broken: "Broken",
  changed: "Changed",
  missing: "No golden yet",
  unclaimed: "Goldens that no map gives",
  added: "Added",
  removed: "Removed",
  renamed: "Renamed",
  mended: "Mended",
  updated: "Updated goldens",
  pruned: "Pruned goldens",
};

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

function sideNames(command) {
  return command === "check" ? { before: "Golden", after: "Actual" } : { before: "Before", after: "After" };
}

// A few words for the list.
function briefOf(entry) {
  if (entry.pixels) return counted(entry.pixels, "pixel") + ("time" in entry ? ` at ${entry.time} ms` : "");
  if (entry.plays_differ) return "number of plays";
  return ["changed", "renamed"].includes(entry.change) && entry.pixels === 0 ? "same picture" : "";
}

// The lines under an entry's heading.
function factsOf(entry) {
  const facts = [];
  const [before, after] = [entry.size_before, entry.size].map((size) => size && size.join(" \u00d7 "));
  if (entry.old_path) facts.push(`Renamed from ${entry.old_path}`);
  if (entry.pixels) facts.push(counted(entry.pixels, "pixel differs", "pixels differ"));
  if (entry.pixels === 0 && !entry.plays_differ) facts.push("The picture is the same");
  if (entry.pixels && "time" in entry) facts.push(`Shown at ${entry.time} ms, where the animations first differ`);
  if (entry.plays_differ) facts.push("One animation stops before the other");
  if (before && before !== after) facts.push(`Resized from ${before} to ${after}`);
  else if (after) facts.push(after);
  if (entry.golden && entry.golden !== entry.path) facts.push(`Golden: ${entry.golden}`);
  if (entry.causes && entry.causes.length) facts.push(`Files that differ: ${entry.causes.join(", ")}`);
  return facts;
}

function placeOf({ box, cells, map }) {
  const pixels = `${box[2]} \u00d7 ${box[3]} pixels at ${box[0]},${box[1]}`;
  if (!cells) return pixels;
  const [x, y, width, height] = cells;
  const range = width * height === 1 ? `Cell ${x},${y}` : `Cells ${x},${y} to ${x + width - 1},${y + height - 1}`;
  return `${range}${map ? ` of ${map}` : ""} \u00b7 ${pixels}`;
}
