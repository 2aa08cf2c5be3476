"""Collect tiles into atlases, and write a map with them."""
from collections.abc import Sequence
from pathlib import Path
from typing import Any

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
        self.tiles: list[Document] = []

    def add(self, image: Image.Image, **entry: Any) -> int:
        """Returns the tile's gid. `entry` is what the tileset says of it."""
        if entry:
            self.tiles.append({"id": len(self.images), **entry})
        self.images.append(image)
        return self.first_gid + len(self.images) - 1

    def add_animated(self, frames: Sequence[Image.Image]) -> int:
        ids = [self.add(frame) - self.first_gid for frame in frames]
        animation = [{"tileid": number, "duration": FRAME_MS} for number in ids]
        self.tiles.append({"id": ids[0], "animation": animation})
        return self.first_gid + ids[0]

    def write(self, map_path: Path, cell: Size) -> Document:
        """Write the PNG and the tileset beside the map, in its format, and return the map's entry."""
        folder, source = map_path.parent, self.name + map_path.suffix.replace("m", "s")
        width, height = self.size
        rows = -(-len(self.images) // self.columns)
        sheet = blank((self.columns * width, rows * height))
        for index, image in enumerate(self.images):
            sheet.paste(image, (index % self.columns * width, index // self.columns * height))
        sheet.save(folder / f"{self.name}.png", optimize=True)
        tileset = {"version": "1.8", "name": self.name, "tilewidth": width, "tileheight": height,
                   "tilecount": rows * self.columns, "columns": self.columns, "image": f"{self.name}.png",
                   "imagewidth": sheet.width, "imageheight": sheet.height, "tiles": self.tiles}
        offset = {"x": cell[0] // 2 - self.foot[0], "y": height - self.foot[1] - cell[1] // 2}
        if any(offset.values()):
            tileset["tileoffset"] = offset
        tiledfile.write(folder / source, tileset)
        return {"firstgid": self.first_gid, "source": source}


def level(z: int) -> Document:
    """The keys that put a layer, tile or object on a level."""
    return {"properties": [{"name": "z", "type": "int", "value": z}]}


def box(name: str, left: float, top: float, size: tuple[float, float], **more: Any) -> Document:
    return {"name": name, "x": left, "y": top, "width": size[0], "height": size[1], "rotation": 0,
            "visible": True, **more}


def object_layer(name: str, objects: list[Document], first_id: int = 1, **more: Any) -> Document:
    numbered = [{"id": number, **item} for number, item in enumerate(objects, first_id)]
    return tiledfile.new_layer("objectgroup", name, draworder="topdown", objects=numbered, **more)


def write_map(path: Path, tile_map: Document, atlases: list[Atlas], layers: list[Document]) -> None:
    cell = tile_map["tilewidth"], tile_map["tileheight"]
    tiledfile.write(path, {
        **tile_map,
        "nextlayerid": len(layers) + 1,
        "tilesets": [atlas.write(path, cell) for atlas in atlases],
        "layers": [{"id": number, **layer} for number, layer in enumerate(layers, 1)],
    })
