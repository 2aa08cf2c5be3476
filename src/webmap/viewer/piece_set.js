// The pieces of one layer: which exist, and the images of those lately drawn.
/* exported PieceSet */

const HASH_DIGITS = 8;
const SPARE_IMAGES = 128;

class PieceSet {
  // `onSettled` is called whenever an image has arrived or failed.
  constructor({ folder, extension, pieces }, onSettled) {
    this.folder = folder;
    this.extension = extension;
    this.onSettled = onSettled;
    // A run is some pieces, one below another, with their hashes joined.
    this.runsByZoom = new Map();
    for (const [zoom, x, firstY, hashes] of pieces) {
      if (!this.runsByZoom.has(zoom)) this.runsByZoom.set(zoom, []);
      this.runsByZoom.get(zoom).push({ x, firstY, hashes });
    }
    this.images = new Map(); // The least lately wanted come first.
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
      image = Object.assign(new Image(), { onload: this.onSettled, onerror: this.onSettled });
      image.src = `${this.folder}${key}.${this.extension}?v=${hash}`;
    }
    this.images.delete(key);
    this.images.set(key, image);
    return image;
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
