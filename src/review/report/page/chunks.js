// A picture that is put together on demand, in square chunks. Only those in sight are kept, at about the
// size that they are shown, so that memory follows the window and not the picture.
/* global boxesMeet */
/* exported ChunkedPicture */

const CHUNK_SIZE = 512;

function newContext(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function halved({ canvas }) {
  const half = newContext(Math.ceil(canvas.width / 2), Math.ceil(canvas.height / 2));
  half.drawImage(canvas, 0, 0, half.canvas.width, half.canvas.height);
  return half;
}

class ChunkedPicture {
  // `paint(context, box)` draws at least that box of the picture, in the picture's own coordinates.
  constructor(size, paint) {
    this.size = size;
    this.paint = paint;
    this.chunks = new Map();
  }

  // Blocks are joined at full size, since scaling each by itself would leave seams.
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
