"""The rows for a kept palette and for crowded name labels."""
import random
import shutil
from pathlib import Path

from cases import SAMPLES
from tiledfile import Document

from . import features
from .job import Job

SIDE = 512  # cells


def write_indexed_map(renderer: list[str], folder: Path) -> None:
    shutil.copy(SAMPLES.parent / "recipes/handheld/tiles.png", folder / "shades.png")
    cells = ",".join(random.Random(1).choices("1234", weights=(12, 3, 3, 1), k=SIDE * SIDE))
    size = f'width="{SIDE}" height="{SIDE}"'
    (folder / "indexed.tmx").write_text(
        f'<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="shades" tilewidth="8" tileheight="8">'
        '<image source="shades.png"/></tileset>'
        f'<layer name="Ground" {size}><data encoding="csv">{cells}</data></layer></map>')


def named(folder: Path, amount: int, rng: random.Random) -> Document:
    return features.with_objects(amount, rng, lambda: {
        "name": " ".join(rng.sample(features.WORDS, 2)), "width": 16, "height": 16})


JOBS = [
    # The rival gets the atlas's colours, but not their order.
    Job("keep-palette", "indexed.tmx --keep-palette -o out/a.png",
        "tmxrasterizer indexed.tmx out/whole.png; "
        "convert out/whole.png +dither -remap shades.png PNG8:out/a.png",
        prepare=write_indexed_map),
    Job("names-overlay", "named.tmx --overlay names -o out/a.png", "tmxrasterizer named.tmx out/a.png"),
]
