// Decides which markers get a dot and where their labels go, so that nothing overprints.
// Boxes are in pixels of the screen. The sizes and the font are also in map_page.css.
/* exported layOutMarkers, DOT_SIZE */

const DOT_SIZE = 16;
const LABEL = { height: 20, padding: 5, widest: 180, gap: 2, font: "600 12px system-ui, sans-serif" };
// Among many markers the dots keep further apart, which bounds the elements on the page.
const CROWD = { markers: 400, spacing: 56 };
const BUCKET_SIZE = 64;

// Boxes, filed by the squares that they touch.
class BoxIndex {
  constructor() {
    this.buckets = new Map();
  }

  bucketsOf({ left, top, width, height }) {
    const found = [];
    for (let y = Math.floor(top / BUCKET_SIZE); y * BUCKET_SIZE <= top + height; y++) {
      for (let x = Math.floor(left / BUCKET_SIZE); x * BUCKET_SIZE <= left + width; x++) {
        const key = y * 65536 + x;
        if (!this.buckets.has(key)) this.buckets.set(key, []);
        found.push(this.buckets.get(key));
      }
    }
    return found;
  }

  add(box) {
    for (const bucket of this.bucketsOf(box)) bucket.push(box);
  }

  findOverlap(box) {
    const overlaps = (other) => box.left < other.left + other.width && other.left < box.left + box.width &&
      box.top < other.top + other.height && other.top < box.top + box.height;
    for (const bucket of this.bucketsOf(box)) {
      const other = bucket.find(overlaps);
      if (other) return other;
    }
    return null;
  }
}

const textMeasurer = Object.assign(document.createElement("canvas").getContext("2d"), { font: LABEL.font });

function squareAround({ x, y }, side) {
  return { left: x - side / 2, top: y - side / 2, width: side, height: side };
}

// To the right of the dot, to its left, above it and below it.
function labelChoices(name) {
  const width = Math.min(Math.ceil(textMeasurer.measureText(name).width) + 2 * LABEL.padding + 1, LABEL.widest);
  const { height } = LABEL;
  const reach = DOT_SIZE / 2 + LABEL.gap;
  const corners = [[reach, -height / 2], [-reach - width, -height / 2], [-width / 2, -reach - height], [-width / 2, reach]];
  return corners.map(([left, top]) => ({ left: Math.round(left), top, width, height }));
}

// `spots` are {marker, x, y}, the most important first. Returns those that get a dot. Each gains `others`, the
// markers too close to it for dots of their own, and `label`, a box from the dot's middle, if there is room.
function layOutMarkers(spots, windowWidth) {
  const spacing = spots.length > CROWD.markers ? CROWD.spacing : DOT_SIZE;
  const claimed = new BoxIndex();
  const printed = new BoxIndex();
  const dots = [];
  for (const spot of spots) {
    const claim = squareAround(spot, spacing);
    const earlier = claimed.findOverlap(claim);
    if (earlier) {
      earlier.dot.others.push(spot.marker);
      continue;
    }
    const dot = { ...spot, others: [] };
    dots.push(dot);
    claimed.add({ ...claim, dot });
    printed.add(squareAround(spot, DOT_SIZE));
  }
  for (const dot of dots.filter(({ marker }) => marker.name)) {
    const onScreen = (box) => ({ ...box, left: box.left + dot.x, top: box.top + dot.y });
    const isUncut = (box) => dot.x + box.left >= 0 && dot.x + box.left + box.width <= windowWidth;
    const free = labelChoices(dot.marker.name).filter((box) => !printed.findOverlap(onScreen(box)));
    dot.label = free.find(isUncut) || free[0];
    if (dot.label) printed.add(onScreen(dot.label));
  }
  return dots;
}
