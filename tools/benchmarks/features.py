"""Maps that each lean on one feature. `amount` is how much of it they have."""
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

import tiledfile
from tiledfile import Document

from .quilt import quilted_map

Maker = Callable[[Path, int, random.Random], Document]
WORDS = "North gate Inn Shop well of the 42 keys harbour Old mill".split()
TREES = range(201, 216)


def island(side: int, rng: random.Random) -> Document:
    return quilted_map("island", side, rng, "zlib")


def cells(folder: Path, amount: int, rng: random.Random) -> Document:
    return island(round(amount ** 0.5 / 8) * 8, rng)


def layers(folder: Path, amount: int, rng: random.Random) -> Document:
    document = island(64, rng)
    return document | {"layers": [document["layers"][i % 9] for i in range(amount)]}


def with_objects(amount: int, rng: random.Random, make: Callable[[], Document]) -> Document:
    document = island(256, rng)
    items = [{"id": i + 1, "x": rng.randrange(4096), "y": rng.randrange(4096), "visible": True, **make()}
             for i in range(amount)]
    document["layers"].append(tiledfile.new_layer("objectgroup", "Things", objects=items))
    return document


def turned(folder: Path, amount: int, rng: random.Random) -> Document:
    return with_objects(amount, rng, lambda: {
        "gid": rng.choice(TREES), "width": 40, "height": 48, "rotation": rng.randrange(360)})


def shapes(folder: Path, amount: int, rng: random.Random) -> Document:
    return with_objects(amount, rng, lambda: {
        "width": rng.randrange(8, 96), "height": rng.randrange(8, 96),
        **({"ellipse": True} if rng.random() < 0.3 else {})})


def text(folder: Path, amount: int, rng: random.Random) -> Document:
    return with_objects(amount, rng, lambda: {"width": 160, "height": 40, "text": {
        "text": " ".join(rng.sample(WORDS, 4)), "wrap": True, "fontfamily": "DejaVu Sans"}})


def blended(folder: Path, amount: int, rng: random.Random) -> Document:
    document = cells(folder, amount, rng)
    for layer, mode in zip(document["layers"][2::2], ("multiply", "screen", "overlay", "add")):
        layer["mode"] = mode
    return document


def levels(folder: Path, amount: int, rng: random.Random) -> Document:
    document = cells(folder, amount, rng)
    for layer in document["layers"][-2:]:
        layer["properties"] = [{"name": "z", "type": "int", "value": 1}]
    return document


def backdrop(folder: Path, amount: int, rng: random.Random) -> Document:
    """A painted image layer, `amount` pixels a side, under the scenery."""
    blobs = np.random.default_rng(rng.getrandbits(32)).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(blobs).resize((amount, amount), Image.BICUBIC).save(folder / "backdrop.png")
    document = island(amount // 16, rng)
    picture = tiledfile.new_layer("imagelayer", "Backdrop", image="backdrop.png")
    return document | {"layers": [picture, document["layers"][-1]]}


def tilesets(folder: Path, amount: int, rng: random.Random) -> Document:
    """Each has an atlas of its own, and ten of its tiles are used."""
    entries = []
    for i in range(amount):
        Image.new("RGB", (64, 64), (i % 256, i // 256, 90)).save(folder / f"atlas{i}.png")
        entries.append({"firstgid": 1 + 16 * i, "name": f"set{i}", "tilewidth": 16, "tileheight": 16,
                        "image": f"atlas{i}.png"})
    gids = (np.arange(amount)[:, None] * 16 + np.arange(1, 11)).astype(np.uint32)
    return tiledfile.new_map("orthogonal", (10, amount), (16, 16), tilesets=entries,
                             layers=[tiledfile.tile_layer("Ground", gids, "zlib")])


def chunks(folder: Path, amount: int, rng: random.Random) -> Document:
    side = round(amount ** 0.5)
    pieces = [{"x": 16 * (i % side), "y": 16 * (i // side),
               **tiledfile.cell_keys(np.full((16, 16), rng.randint(1, 3), np.uint32), "zlib")}
              for i in range(amount)]
    layer = tiledfile.new_layer("tilelayer", "Sea", **tiledfile.encoding_keys("zlib"), chunks=pieces)
    return island(8, rng) | {"infinite": True, "layers": [layer]}


def members(folder: Path, amount: int, rng: random.Random) -> Document:
    side = round(amount ** 0.5)
    for i in range(amount):
        tiledfile.write(folder / f"member{i}.tmx", island(32, rng))
    return {"type": "world", "maps": [
        {"fileName": f"member{i}.tmx", "x": 512 * (i % side), "y": 512 * (i // side)} for i in range(amount)]}


def write(make: Maker, amount: int, path: Path, seed: int) -> None:
    tiledfile.write(path, make(path.parent, amount, random.Random(f"{seed} {make.__name__}")))
