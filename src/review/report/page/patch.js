// The old colours of the pixels that changed, which turn the new picture back into the old one.
// The picture is cut into a grid of blocks, and each distinct block is stored once, in a sheet.
/* exported Patch */

class Patch {
  // `sheets` are the images that `layout.sheets` names.
  constructor(layout, sheets) {
    this.layout = layout;
    this.sheets = sheets;
    this.masks = new Map(layout.masks);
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

  // Draws the old colours that lie in a box.
  drawColors(context, box) {
    this.drawBlocks(context, box, (block) => block);
  }

  // Draws something opaque on each changed pixel. A block whose colours are opaque is its own mask.
  drawMasks(context, box) {
    this.drawBlocks(context, box, (block) => (this.masks.has(block) ? this.masks.get(block) : block));
  }

  drawBlocks(context, [x, y, boxWidth, boxHeight], choose) {
    const { block: [width, height], origin: [left, top], blocks_per_sheet: perSheet } = this.layout;
    for (let row = Math.floor((y - top) / height); top + row * height < y + boxHeight; row++) {
      const blocks = this.rows[row] || [];
      for (let column = Math.floor((x - left) / width); left + column * width < x + boxWidth; column++) {
        if (blocks[column] === undefined) continue;
        const block = choose(blocks[column]);
        const sheet = this.sheets[Math.floor(block / perSheet)];
        context.drawImage(sheet, 0, (block % perSheet) * height, width, height,
          left + column * width, top + row * height, width, height);
      }
    }
  }
}
