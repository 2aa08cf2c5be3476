"""How time and memory follow ten times as much of each thing."""
import json
import math
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import tiledfile
from tiledfile import Document

from . import features
from .stopwatch import cost_of
from .table import print_head, print_row

# Writes that much input into a folder's maps/, and returns the arguments that work on it.
Recipe = Callable[[Path, int, int], list[str]]
CELL = 32


def feature(make: features.Maker, folder: Path, amount: int, seed: int) -> list[str]:
    path = folder / "maps" / ("all.world" if make is features.members else "map.tmx")
    features.write(make, amount, path, seed)
    return [str(path), "-o", "out/"]


def batch(folder: Path, amount: int, seed: int) -> list[str]:
    feature(features.members, folder, amount, seed)
    return ["maps", "-o", "out/"]


def write_rooms(path: Path, amount: int, first_cell: int = 0) -> None:
    """A square map with a room in each cell, which is also a door to the next room."""
    side = math.ceil(math.sqrt(amount))
    atlas = path.parent / "floor.png"
    if not atlas.exists():
        Image.new("RGB", (CELL, CELL), "tan").save(atlas)
    rooms: list[Document] = [
        {"id": i + 1, "name": f"room{i}", "class": "Room", "visible": True, "width": 24, "height": 24,
         "x": (first_cell + i % side) * CELL + 4, "y": i // side * CELL + 4,
         "properties": [{"name": "map", "type": "string", "value": path.stem},
                        {"name": "place", "type": "string", "value": f"room{(i + 1) % amount}"}]}
        for i in range(amount)]
    tileset = {"firstgid": 1, "name": "floor", "tilewidth": CELL, "tileheight": CELL, "image": atlas.name}
    layers = [tiledfile.tile_layer("Floor", np.ones((side, side), np.uint32), "zlib"),
              tiledfile.new_layer("objectgroup", "Rooms", objects=rooms)]
    tiledfile.write(path, tiledfile.new_map("orthogonal", (side, side), (CELL, CELL), tilesets=[tileset],
                                            layers=layers))


def rooms(arguments: str, folder: Path, amount: int, seed: int) -> list[str]:
    write_rooms(folder / "maps" / "map.tmj", amount)
    return arguments.split()


def layer_images(folder: Path, amount: int, seed: int) -> list[str]:
    write_rooms(folder / "maps" / "map.tmj", 1)
    document = json.loads((folder / "maps" / "map.tmj").read_text())
    document["layers"] = document["layers"][:1] * amount
    (folder / "maps" / "map.tmj").write_text(json.dumps(document))
    return ["maps/map.tmj", "-o", "out/{layer}.png"]


def added_maps(folder: Path, amount: int, seed: int) -> list[str]:
    for i in range(amount):
        write_rooms(folder / "maps" / f"old{i}.tmx", 1, i)
    shutil.copytree(folder / "maps", folder / "later")
    for i in range(amount):
        write_rooms(folder / "later" / f"new{i}.tmx", 2, i)
    return ["diff", "maps", "later"]


THINGS: list[tuple[str, Recipe, int]] = [
    ("cells", partial(feature, features.cells), 100_000),
    ("layers", partial(feature, features.layers), 45),
    ("shapes", partial(feature, features.shapes), 5000),
    ("turned objects", partial(feature, features.turned), 5000),
    ("texts", partial(feature, features.text), 1000),
    ("tilesets", partial(feature, features.tilesets), 300),
    ("chunks", partial(feature, features.chunks), 1000),
    ("world members", partial(feature, features.members), 64),
    ("maps in a batch", batch, 64),
    ("images of objects", partial(rooms, "maps/map.tmj --crop-object Room -o out/{object}.png"), 300),
    ("labelled objects",
     partial(rooms, "maps/map.tmj --crop-object Room --overlay names -o out/{object}.png"), 100),
    ("images of layers", layer_images, 300),
    ("parts and shapes", partial(rooms, f"maps/map.tmj --split {CELL} -o out/"), 3000),
    ("animated parts", partial(rooms, f"maps/map.tmj --split {CELL} --animate -o out/"), 300),
    ("doors", partial(rooms, "pyramid maps --markers Room --link map,place --size 256 -o out"), 3000),
    ("added maps in a diff", added_maps, 300),
]


def run(renderer: list[str], scratch: Path, seed: int, runs: int) -> None:
    print_head("Ten times the", "From", "ms", "ms at ten times", "Time", "MiB", "MiB at ten times")
    for name, recipe, amount in THINGS:
        costs = []
        for factor in (1, 10):
            folder = scratch / "growth"
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "maps").mkdir(parents=True)
            arguments = recipe(folder, amount * factor, seed)
            costs.append(cost_of([*renderer, *arguments], folder, runs))
        print_row(name, f"{amount:,}", *(f"{cost.seconds * 1000:.0f}" for cost in costs),
                  f"{costs[1].seconds / costs[0].seconds:.1f}x", *(f"{cost.peak_mib:.0f}" for cost in costs))
