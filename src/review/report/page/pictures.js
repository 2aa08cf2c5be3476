// Makes an entry's pictures from its one stored image and its patch. They are composited and never read
// back, which a page on file:// may not do.
/* global ChunkedPicture, loadImage */
/* exported loadPictures */

const HIGHLIGHT_COLOR = "#ff1464";
const FADED_OPACITY = 0.35;

function paintBefore(context, box, image, patch) {
  context.drawImage(image, ...box, ...box);
  context.globalCompositeOperation = "destination-out";
  patch.drawMasks(context, box);
  context.globalCompositeOperation = "source-over";
  patch.drawColors(context, box);
}

function paintHighlight(context, box, image, patch, oldSize) {
  patch.drawMasks(context, box);
  // A pixel that only one picture has is changed, too.
  context.beginPath();
  context.rect(0, 0, ...oldSize);
  context.rect(0, 0, image.width, image.height);
  context.fill("evenodd");
  context.fillStyle = HIGHLIGHT_COLOR;
  context.globalCompositeOperation = "source-in";
  context.fillRect(...box);
  context.globalCompositeOperation = "destination-over";
  context.globalAlpha = FADED_OPACITY;
  context.drawImage(image, ...box, ...box);
}

// Gives `stored`, and with a patch also `before` and `highlight`. `size` holds them all; `close` frees them.
async function loadPictures(entry, patch) {
  const [image] = await Promise.all([loadImage(entry.picture), patch && patch.load()]);
  const size = [image.width, image.height];
  const pictures = {
    size,
    stored: new ChunkedPicture(size, (context, box) => context.drawImage(image, ...box, ...box)),
    close: () => {
      image.close();
      if (patch) patch.close();
    },
  };
  if (!patch) return pictures;
  const oldSize = entry.size_before;
  pictures.size = size.map((side, axis) => Math.max(side, oldSize[axis]));
  pictures.before = new ChunkedPicture(oldSize, (context, box) => paintBefore(context, box, image, patch));
  pictures.highlight = new ChunkedPicture(pictures.size,
    (context, box) => paintHighlight(context, box, image, patch, oldSize));
  return pictures;
}
