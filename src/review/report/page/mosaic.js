// A picture, or the old colours of the pixels that changed, as a grid of swatches. Each distinct swatch is stored
// once for the whole report, in a sheet: an image that is one column of swatches.
/* global loadImage */
/* exported Mosaic */

class Mosaic {
  // `layout` is a `struct mosaic` of mosaic.h, as JSON. `sheets` has a series for each size of swatch.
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
