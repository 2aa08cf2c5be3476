// The picture: the pieces of every layer, drawn on one canvas the size of the window.
// Leaflet's own tile layer gives each piece an element, and at display scales such as 125% their edges fall
// between the screen's pixels and show as hairlines. Here neighbours share an edge on a whole pixel.
/* global element */
/* exported addPicture */

const HASH_DIGITS = 8;
const SPARE_IMAGES = 128;
const RETRY_MILLISECONDS = 3000;

// The pieces of one layer: which exist, and the images of those lately drawn.
class PieceSet {
  // `redraw` is called whenever the picture should be drawn again.
  constructor({ folder, extension, tiles }, redraw) {
    this.folder = folder;
    this.extension = extension;
    this.redraw = redraw;
    // A run is some pieces, one below another, with their hashes joined.
    this.runsByZoom = new Map();
    for (const [zoom, x, firstY, hashes] of tiles) {
      if (!this.runsByZoom.has(zoom)) this.runsByZoom.set(zoom, []);
      this.runsByZoom.get(zoom).push({ x, firstY, hashes });
    }
    this.images = new Map(); // The least lately wanted come first.
    this.failedKeys = new Set();
  }

  // The pieces of a level that have a file, from `first` to `last` inclusive. Empty ones have none.
  within(zoom, first, last) {
    const found = [];
    for (const { x, firstY, hashes } of this.runsByZoom.get(zoom) || []) {
      if (x < first.x || x > last.x) continue;
      const lastY = Math.min(last.y, firstY + hashes.length / HASH_DIGITS - 1);
      for (let y = Math.max(first.y, firstY); y <= lastY; y++) {
        const start = (y - firstY) * HASH_DIGITS;
        found.push({ zoom, x, y, hash: hashes.slice(start, start + HASH_DIGITS) });
      }
    }
    return found;
  }

  // The piece's image, which may still be on its way. The hash gives changed pixels a URL that no cache has.
  request({ zoom, x, y, hash }) {
    const key = `${zoom}/${x}/${y}`;
    let image = this.images.get(key);
    if (!image) {
      image = Object.assign(new Image(), { onload: this.redraw, onerror: () => this.onFailed(key) });
      image.src = `${this.folder}${key}.${this.extension}?v=${hash}${this.failedKeys.has(key) ? `&retry=${Date.now()}` : ""}`;
    }
    this.images.delete(key);
    this.images.set(key, image);
    return image;
  }

  // The piece is soon forgotten, so that it is requested again if it is still in view. A cache may have kept the
  // failure, so the URL will be a new one.
  onFailed(key) {
    this.failedKeys.add(key);
    this.redraw();
    setTimeout(() => {
      this.images.delete(key);
      this.redraw();
    }, RETRY_MILLISECONDS);
  }

  // The piece's image if it is ready to draw, or else null.
  loaded(zoom, x, y) {
    const image = this.images.get(`${zoom}/${x}/${y}`);
    return image && image.complete && image.naturalWidth > 0 ? image : null;
  }

  // Forgets all but the last `count` images requested, and some spare ones.
  trim(count) {
    for (const key of this.images.keys()) {
      if (this.images.size <= count + SPARE_IMAGES) break;
      this.images.delete(key);
    }
  }
}

// `frame` turns pixels of a level into pixels of the canvas.
function canvasBox({ scale, origin, pieceSide }, x, y, piecesAcross = 1) {
  const edge = (index, start) => Math.round(index * pieceSide * scale - start);
  const left = edge(x, origin.x);
  const top = edge(y, origin.y);
  return [left, top, edge(x + piecesAcross, origin.x) - left, edge(y + piecesAcross, origin.y) - top];
}

// Until a piece arrives, a part of a coarser one stands in for it, or else the finer ones.
function drawPiece(context, frame, pieces, { zoom, x, y }) {
  for (let coarser = zoom; coarser >= 0; coarser--) {
    const parts = 2 ** (zoom - coarser);
    const image = pieces.loaded(coarser, Math.floor(x / parts), Math.floor(y / parts));
    if (!image) continue;
    const side = frame.pieceSide / parts;
    context.drawImage(image, (x % parts) * side, (y % parts) * side, side, side, ...canvasBox(frame, x, y));
    return;
  }
  for (const [right, down] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
    const image = pieces.loaded(zoom + 1, 2 * x + right, 2 * y + down);
    if (image) context.drawImage(image, ...canvasBox(frame, x + right / 2, y + down / 2, 0.5));
  }
}

// Returns whether every piece in view has arrived or failed.
function drawPieces(context, frame, pieces) {
  const pieceAt = (pixel) => frame.origin.add(pixel).divideBy(frame.scale * frame.pieceSide).floor();
  const inView = pieces.within(frame.level, pieceAt([0, 0]), pieceAt([context.canvas.width, context.canvas.height]));
  const images = inView.map((piece) => pieces.request(piece));
  for (const piece of inView) drawPiece(context, frame, pieces, piece);
  pieces.trim(inView.length);
  return images.every((image) => image.complete);
}

// A JPEG piece is opaque even past the picture's far corner.
function clearBeyond(context, corner) {
  const { width, height } = context.canvas;
  context.clearRect(Math.max(Math.round(corner.x), 0), 0, width, height);
  context.clearRect(0, Math.max(Math.round(corner.y), 0), width, height);
}

// `isShown(layer)` is asked at each drawing. Returns a function that draws again.
function addPicture(map, { width, height, topZoom, layers, tileSize, firstZoom, lastZoom }, isShown) {
  const canvas = map.getPane("tilePane").appendChild(element("canvas", { className: "leaflet-zoom-animated" }));
  const context = canvas.getContext("2d");
  const pieceSets = layers.map((layer) => new PieceSet(layer, drawSoon));
  let drawn = null; // The zoom and the top left corner of what the canvas shows.
  let isZooming = false;
  let pendingFrame = 0;

  function fitCanvasToWindow() {
    const size = map.getSize().multiplyBy(devicePixelRatio).ceil();
    if (canvas.width !== size.x || canvas.height !== size.y) Object.assign(canvas, { width: size.x, height: size.y });
    canvas.style.width = `${size.x / devicePixelRatio}px`;
    canvas.style.height = `${size.y / devicePixelRatio}px`;
    L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
  }

  function draw() {
    cancelAnimationFrame(pendingFrame);
    if (isZooming) return;
    const zoom = map.getZoom();
    // A dense screen gets the next level, which has a pixel for each of its own.
    const level = Math.min(Math.max(Math.round(zoom + Math.log2(devicePixelRatio)), firstZoom), lastZoom);
    const frame = {
      level,
      pieceSide: tileSize,
      scale: 2 ** (zoom - level) * devicePixelRatio,
      origin: map.getPixelBounds().min.multiplyBy(devicePixelRatio),
    };
    fitCanvasToWindow();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingEnabled = frame.scale < 1;
    const areComplete = pieceSets.filter((_, i) => isShown(layers[i])).map((pieces) => drawPieces(context, frame, pieces));
    clearBeyond(context, L.point(width, height).multiplyBy(2 ** (zoom - topZoom) * devicePixelRatio).subtract(frame.origin));
    canvas.setAttribute("aria-busy", areComplete.includes(false));
    drawn = { zoom, corner: map.containerPointToLatLng([0, 0]) };
  }

  function drawSoon() {
    cancelAnimationFrame(pendingFrame);
    pendingFrame = requestAnimationFrame(draw);
  }

  // During a zoom's animation the browser stretches what was last drawn.
  map.on("zoomanim", ({ center, zoom }) => {
    isZooming = true;
    const inWindow = map.project(drawn.corner, zoom).subtract(map.project(center, zoom)).add(map.getSize().divideBy(2));
    L.DomUtil.setTransform(canvas, map.containerPointToLayerPoint(inWindow), 2 ** (zoom - drawn.zoom));
  });
  map.on("zoomend", () => { isZooming = false; });
  map.on("move zoomend resize", draw);
  return draw;
}
