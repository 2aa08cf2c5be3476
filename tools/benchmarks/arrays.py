"""Many small generated maps into one NumPy array, as in docs/recipes.md.

We read bare grids, and tmxrasterizer the same cells as TMX. Our time includes reading the pictures into
the array. tmxrasterizer's loop is timed on a sample of the maps, scaled up, and reads nothing back.
"""
import time
from pathlib import Path

import numpy as np
from PIL import Image

import tiledfile

from .job import Job
from .stopwatch import Cost, cost_of

MAP_COUNT = 10_000
SAMPLE_COUNT = 100
SIDE = 16  # in cells
TILE = 8
TILE_COUNT = 16


def write_levels(renderer: list[str], folder: Path) -> None:
    random = np.random.default_rng(1)
    colors = random.integers(0, 256, (TILE_COUNT, 4, 3), np.uint8)
    patterns = random.integers(0, 4, (TILE_COUNT, TILE, TILE))
    Image.fromarray(np.hstack([colors[i][patterns[i]] for i in range(TILE_COUNT)])).save(folder / "art.png")
    tileset = {"firstgid": 1, "name": "art", "tilewidth": TILE, "tileheight": TILE, "image": "art.png"}
    (folder / "levels").mkdir()
    for i, level in enumerate(random.integers(0, TILE_COUNT, (MAP_COUNT, SIDE, SIDE), np.uint32)):
        np.savetxt(folder / "levels" / f"{i}.csv", level, "%d", ",")
        if i < SAMPLE_COUNT:
            layers = [tiledfile.tile_layer("Ground", level + 1, "zlib")]
            tiledfile.write(folder / f"level{i}.tmx", tiledfile.new_map(
                "orthogonal", (SIDE, SIDE), (TILE, TILE), tilesets=[tileset], layers=layers))


def cost_with_reading(command: list[str], folder: Path, runs: int) -> Cost:
    cost = cost_of(command, folder, runs)
    start = time.perf_counter()
    pictures = np.stack([np.asarray(Image.open(folder / "out" / f"{i}.png")) for i in range(MAP_COUNT)])
    seconds = time.perf_counter() - start
    assert pictures.shape == (MAP_COUNT, SIDE * TILE, SIDE * TILE, 3)
    return Cost(cost.seconds + seconds, cost.peak_mib)


ARGUMENTS = f"levels --atlas art.png --atlas-tile {TILE} --skip 0,0 --channels rgb -o out/"
LOOP = f"for i in {{0..{SAMPLE_COUNT - 1}}}; do tmxrasterizer level$i.tmx out/$i.png; done"
JOBS = [Job("numpy-10000-maps", ARGUMENTS, LOOP, prepare=write_levels, measure=cost_with_reading,
            rival_factor=MAP_COUNT // SAMPLE_COUNT)]
