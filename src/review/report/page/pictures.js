// Loads the files beside the page, and makes an entry's pictures from its one stored picture and its delta. A page
// on file:// may neither fetch nor read pixels back, so data comes as a script and pictures are only composited.
/* global DecompressionStream, boxesMeet, newContext */
/* exported fileAddress, loadData, loadPictures */

const CHUNK_SIZE = 512;
const HIGHLIGHT_COLOR = "#ff1464";
const FADED_OPACITY = 0.35;

function fileAddress(name) {
  return `tmrender-images/${name}`;
}

function loadInto(element, name) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(fileAddress(name)));
    element.src = fileAddress(name);
  });
}

// A bitmap stays decoded, however often it is drawn. The caller closes it.
async function loadImage(name) {
  const image = new Image();
  await loadInto(image, name);
  return createImageBitmap(image).catch(() => Promise.reject(new Error(fileAddress(name))));
}

// Each file of data is one call of this, with its JSON as a zlib stream in base64.
window.tmrenderData = (packed) => {
  document.currentScript.packed = packed;
};

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function loadData(name) {
  const script = document.createElement("script");
  const loading = loadInto(script, name);
  document.head.append(script);
  await loading.finally(() => script.remove());
  if (!script.packed) throw new Error(fileAddress(name));
  return unpack(script.packed);
}

// A picture, or the old colours of the pixels that changed, as a grid of swatches. See mosaic.h.
class Mosaic {
  // `layout` is a `struct mosaic` as JSON. `sheets` has a series for each size of swatch.
  constructor(layout, sheets) {
    this.layout = layout;
    this.series = sheets.find((series) => String(series.swatch_size) === String(layout.swatch_size));
    this.sheets = new Map();
    this.masks = new Map();
    const { numbers, first_mask: firstMask } = layout;
    for (let i = firstMask; i < numbers.length; i += 2) this.masks.set(numbers[i], numbers[i + 1]);
    this.rows = [];
    let square = 0;
    for (const step of numbers.slice(0, firstMask)) {
      if (step < 0) {
        square -= step;
        continue;
      }
      const row = Math.floor(square / layout.columns);
      if (!this.rows[row]) this.rows[row] = [];
      this.rows[row][square % layout.columns] = step;
      square++;
    }
  }

  sheetOf(swatch) {
    return Math.floor(swatch / this.series.swatches_per_sheet);
  }

  // Loads only the sheets that this mosaic uses.
  load() {
    const swatches = this.layout.numbers.filter((step) => step >= 0);
    const used = [...new Set(swatches.map((swatch) => this.sheetOf(swatch)))];
    return Promise.all(used.map(async (index) => this.sheets.set(index, await loadImage(this.series.files[index]))));
  }

  close() {
    for (const sheet of this.sheets.values()) sheet.close();
  }

  // Draws the colours that lie in a box.
  drawColors(context, box) {
    this.drawSwatches(context, box, (swatch) => swatch);
  }

  // Draws something opaque on each changed pixel. A swatch whose colours are opaque is its own mask.
  drawMasks(context, box) {
    this.drawSwatches(context, box, (swatch) => (this.masks.has(swatch) ? this.masks.get(swatch) : swatch));
  }

  drawSwatches(context, [x, y, boxWidth, boxHeight], choose) {
    const { origin: [left, top], swatch_size: [width, height] } = this.layout;
    for (let row = Math.floor((y - top) / height); top + row * height < y + boxHeight; row++) {
      const swatches = this.rows[row] || [];
      for (let column = Math.floor((x - left) / width); left + column * width < x + boxWidth; column++) {
        if (swatches[column] === undefined) continue;
        const swatch = choose(swatches[column]);
        const sheet = this.sheets.get(this.sheetOf(swatch));
        context.drawImage(sheet, 0, (swatch % this.series.swatches_per_sheet) * height, width, height,
          left + column * width, top + row * height, width, height);
      }
    }
  }
}

// A picture in a file of its own is a mosaic of one swatch.
function mosaicOfFile(name, size) {
  const layout = { origin: [0, 0], swatch_size: size, columns: 1, numbers: [0], first_mask: 1 };
  return new Mosaic(layout, [{ swatch_size: size, swatches_per_sheet: 1, files: [name] }]);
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
  const [picture, delta, exactDelta] = [mosaics.picture, mosaics.delta, mosaics.exact_delta]
    .map((layout) => layout && new Mosaic(layout, sheets));
  const stored = picture || mosaicOfFile(entry.picture, entry.size);
  const parts = [stored, delta, exactDelta].filter(Boolean);
  await Promise.all(parts.map((part) => part.load()));
  const pictures = {
    size: entry.size,
    stored: new ChunkedPicture(entry.size, (context, box) => stored.drawColors(context, box)),
    close: () => parts.forEach((part) => part.close()),
  };
  if (!delta) return pictures;
  pictures.size = entry.size.map((side, axis) => Math.max(side, entry.size_before[axis]));
  pictures.before = new ChunkedPicture(entry.size_before, (context, box) => paintBefore(context, box, stored, exactDelta || delta));
  pictures.highlight = new ChunkedPicture(pictures.size, (context, box) => paintHighlight(context, box, stored, delta, entry));
  return pictures;
}
