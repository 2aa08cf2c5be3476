"""Collect tiles into atlases, and write a map with them."""
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

import tiledfile
from tiledfile import Document

from .paint import Point, Size, blank

FRAME_MS = 250


class Atlas:
    """`foot` is the pixel of each tile that stands on the middle of its cell."""

    def __init__(self, name: str, first_gid: int, size: Size, foot: Point, columns: int) -> None:
        self.name, self.first_gid, self.size, self.foot, self.columns = name, first_gid, size, foot, columns
        self.images: list[Image.Image] = []
        self.animations: list[Document] = []

    def add(self, image: Image.Image) -> int:
        """Returns the tile's gid."""
        self.images.append(image)
        return self.first_gid + len(self.images) - 1

    def add_animated(self, frames: Sequence[Image.Image]) -> int:
        ids = [self.add(frame) - self.first_gid for frame in frames]
        animation = [{"tileid": number, "duration": FRAME_MS} for number in ids]
        self.animations.append({"id": ids[0], "animation": animation})
        return self.first_gid + ids[0]

    def write(self, folder: Path, cell: Size) -> Document:
        """Write the PNG and the TSX, and return a map's reference to them."""
        width, height = self.size
        rows = -(-len(self.images) // self.columns)
        sheet = blank((self.columns * width, rows * height))
        for index, image in enumerate(self.images):
            sheet.paste(image, (index % self.columns * width, index // self.columns * height))
        sheet.save(folder / f"{self.name}.png", optimize=True)
        tileset = {"version": "1.8", "name": self.name, "tilewidth": width, "tileheight": height,
                   "tilecount": rows * self.columns, "columns": self.columns, "image": f"{self.name}.png",
                   "imagewidth": sheet.width, "imageheight": sheet.height, "tiles": self.animations}
        offset = {"x": cell[0] // 2 - self.foot[0], "y": height - self.foot[1] - cell[1] // 2}
        if any(offset.values()):
            tileset["tileoffset"] = offset
        tiledfile.write(folder / f"{self.name}.tsx", tileset)
        return {"firstgid": self.first_gid, "source": f"{self.name}.tsx"}


def write_map(path: Path, tile_map: Document, atlases: list[Atlas], layers: list[Document]) -> None:
    cell = tile_map["tilewidth"], tile_map["tileheight"]
    tiledfile.write(path, {
        **tile_map,
        "nextlayerid": len(layers) + 1,
        "tilesets": [atlas.write(path.parent, cell) for atlas in atlases],
        "layers": [{"id": number, **layer} for number, layer in enumerate(layers, 1)],
    })
