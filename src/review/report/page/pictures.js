// Makes an entry's pictures from its one stored picture and its delta. They are composited and never read
// back, which a page on file:// may not do.
/* global Mosaic, boxesMeet, loadImage, newContext */
/* exported loadPictures */

const CHUNK_SIZE = 512;
const HIGHLIGHT_COLOR = "#ff1464";
const FADED_OPACITY = 0.35;

// A picture in a file of its own, which is drawn and closed as a Mosaic is.
class ImageFile {
  constructor(name) {
    this.name = name;
  }

  async load() {
    this.image = await loadImage(this.name);
  }

  close() {
    this.image.close();
  }

  drawColors(context, box) {
    context.drawImage(this.image, ...box, ...box);
  }
}

function halved({ canvas }) {
  const half = newContext(Math.ceil(canvas.width / 2), Math.ceil(canvas.height / 2));
  half.drawImage(canvas, 0, 0, half.canvas.width, half.canvas.height);
  return half;
}

// A picture that is put together on demand, in square chunks. Only those in sight are kept, at about the
// size that they are shown, so that memory follows the window and not the picture.
class ChunkedPicture {
  // `paint(context, box)` draws at least that box of the picture, in the picture's own coordinates.
  constructor(size, paint) {
    this.size = size;
    this.paint = paint;
    this.chunks = new Map();
  }

  // Swatches are joined at full size, since scaling each by itself would leave seams.
  makeChunk(box, halvings) {
    let context = newContext(box[2], box[3]);
    context.translate(-box[0], -box[1]);
    this.paint(context, box);
    for (let i = 0; i < halvings; i++) context = halved(context);
    return context.canvas;
  }

  draw(context, projection) {
    const [width, height] = this.size;
    const halvings = Math.max(0, Math.floor(-Math.log2(projection.scale)));
    const kept = new Map();
    context.imageSmoothingEnabled = projection.scale < 1;
    for (let y = 0; y < height; y += CHUNK_SIZE) {
      for (let x = 0; x < width; x += CHUNK_SIZE) {
        const box = [x, y, Math.min(CHUNK_SIZE, width - x), Math.min(CHUNK_SIZE, height - y)];
        if (!boxesMeet(box, projection.visible)) continue;
        const key = `${x},${y},${halvings}`;
        kept.set(key, this.chunks.get(key) || this.makeChunk(box, halvings));
        context.drawImage(kept.get(key), ...projection.place(box));
      }
    }
    this.chunks = kept;
  }
}

function paintBefore(context, box, stored, delta) {
  stored.drawColors(context, box);
  context.globalCompositeOperation = "destination-out";
  delta.drawMasks(context, box);
  context.globalCompositeOperation = "source-over";
  delta.drawColors(context, box);
}

function paintHighlight(context, box, stored, delta, entry) {
  delta.drawMasks(context, box);
  // A pixel that only one picture has is changed, too.
  context.beginPath();
  context.rect(0, 0, ...entry.size_before);
  context.rect(0, 0, ...entry.size_after);
  context.fill("evenodd");
  context.fillStyle = HIGHLIGHT_COLOR;
  context.globalCompositeOperation = "source-in";
  context.fillRect(...box);
  context.globalCompositeOperation = "destination-over";
  context.globalAlpha = FADED_OPACITY;
  stored.drawColors(context, box);
}

// Gives `stored`, and with a delta also `before` and `highlight`. `size` holds them all; `close` frees them.
async function loadPictures(entry, mosaics, sheets) {
  const mosaicOf = (layout) => layout && new Mosaic(layout, sheets);
  const stored = mosaicOf(mosaics.picture) || new ImageFile(entry.picture);
  const delta = mosaicOf(mosaics.delta);
  await Promise.all([stored.load(), delta && delta.load()]);
  const { size } = entry;
  const pictures = {
    size,
    stored: new ChunkedPicture(size, (context, box) => stored.drawColors(context, box)),
    close: () => {
      stored.close();
      if (delta) delta.close();
    },
  };
  if (!delta) return pictures;
  pictures.size = size.map((side, axis) => Math.max(side, entry.size_before[axis]));
  pictures.before = new ChunkedPicture(entry.size_before, (context, box) => paintBefore(context, box, stored, delta));
  pictures.highlight = new ChunkedPicture(pictures.size,
    (context, box) => paintHighlight(context, box, stored, delta, entry));
  return pictures;
}
