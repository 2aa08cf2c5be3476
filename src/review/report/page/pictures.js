// Makes an entry's pictures from its one stored picture and its patch. They are composited and never read
// back, which a page on file:// may not do.
/* global BlockGrid, ChunkedPicture, loadImage */
/* exported loadPictures */

const HIGHLIGHT_COLOR = "#ff1464";
const FADED_OPACITY = 0.35;

// A picture in a file of its own, which is drawn and closed as a BlockGrid is.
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

function paintBefore(context, box, stored, patch) {
  stored.drawColors(context, box);
  context.globalCompositeOperation = "destination-out";
  patch.drawMasks(context, box);
  context.globalCompositeOperation = "source-over";
  patch.drawColors(context, box);
}

function paintHighlight(context, box, stored, patch, entry) {
  patch.drawMasks(context, box);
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

// Gives `stored`, and with a patch also `before` and `highlight`. `size` holds them all; `close` frees them.
async function loadPictures(entry, layouts, sheets) {
  const gridOf = (layout) => layout && new BlockGrid(layout, sheets[layout.series]);
  const stored = gridOf(layouts.picture) || new ImageFile(entry.picture);
  const patch = gridOf(layouts.patch);
  await Promise.all([stored.load(), patch && patch.load()]);
  const size = entry.size_after || entry.size_before;
  const pictures = {
    size,
    stored: new ChunkedPicture(size, (context, box) => stored.drawColors(context, box)),
    close: () => {
      stored.close();
      if (patch) patch.close();
    },
  };
  if (!patch) return pictures;
  pictures.size = size.map((side, axis) => Math.max(side, entry.size_before[axis]));
  pictures.before = new ChunkedPicture(entry.size_before, (context, box) => paintBefore(context, box, stored, patch));
  pictures.highlight = new ChunkedPicture(pictures.size,
    (context, box) => paintHighlight(context, box, stored, patch, entry));
  return pictures;
}
