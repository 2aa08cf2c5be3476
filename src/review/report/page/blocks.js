// A picture, or the old colours of the pixels that changed, as a grid of blocks. Each distinct block is stored
// once for the whole report, in a sheet: an image that is one column of blocks.
/* global loadImage */
/* exported BlockGrid */

class BlockGrid {
  // `series` is the report's sheets for this size of block.
  constructor(layout, series) {
    this.layout = layout;
    this.series = series;
    this.sheets = new Map();
    this.masks = new Map();
    for (let i = 0; i < layout.masks.length; i += 2) this.masks.set(layout.masks[i], layout.masks[i + 1]);
    this.rows = [];
    let square = 0;
    for (const step of layout.squares) {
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

  sheetOf(block) {
    return Math.floor(block / this.series.blocks_per_sheet);
  }

  // Loads only the sheets that this grid uses.
  load() {
    const blocks = [...this.layout.squares.filter((step) => step >= 0), ...this.masks.values()];
    const used = [...new Set(blocks.map((block) => this.sheetOf(block)))];
    return Promise.all(used.map(async (index) => this.sheets.set(index, await loadImage(this.series.files[index]))));
  }

  close() {
    for (const sheet of this.sheets.values()) sheet.close();
  }

  // Draws the colours that lie in a box.
  drawColors(context, box) {
    this.drawBlocks(context, box, (block) => block);
  }

  // Draws something opaque on each changed pixel. A block whose colours are opaque is its own mask.
  drawMasks(context, box) {
    this.drawBlocks(context, box, (block) => (this.masks.has(block) ? this.masks.get(block) : block));
  }

  drawBlocks(context, [x, y, boxWidth, boxHeight], choose) {
    const { block: [width, height], blocks_per_sheet: perSheet } = this.series;
    const [left, top] = this.layout.origin;
    for (let row = Math.floor((y - top) / height); top + row * height < y + boxHeight; row++) {
      const blocks = this.rows[row] || [];
      for (let column = Math.floor((x - left) / width); left + column * width < x + boxWidth; column++) {
        if (blocks[column] === undefined) continue;
        const block = choose(blocks[column]);
        const sheet = this.sheets.get(this.sheetOf(block));
        context.drawImage(sheet, 0, (block % perSheet) * height, width, height,
          left + column * width, top + row * height, width, height);
      }
    }
  }
}
