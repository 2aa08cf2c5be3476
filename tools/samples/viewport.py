"""An isometric map of 64-pixel sprites on a 60 x 30 step, with a stream and woods."""
import math
import random
from pathlib import Path

import numpy as np
from PIL import Image

from tiledfile import new_map, tile_layer

from . import buildings, plants, terrain
from .atlas import Atlas, box, object_layer, write_map
from .figures import PLAYER, figure
from .model import ISOMETRIC, Model, Texture, unlit
from .paint import blank, swell
from .palette import AUTUMN, BLOSSOM, GRASS, LAGOON, LEAF, MEADOW, PLASTER, RED, SLATE
from .village import lawn, soil

COLUMNS, ROWS = 48, 42
STEP, SIZE, FOOT = (60, 30), (64, 64), (32, 45)
SIDE, BANK = 30, 4


def slab(lid: Texture, top: int = 0) -> Image.Image:
    model = Model(SIZE, FOOT, ISOMETRIC)
    model.box((-SIDE / 2, -SIDE / 2, -BANK), (SIDE, SIDE, BANK + top), soil(BANK, GRASS), lid)
    return model.image


def water(variant: int) -> Texture:
    return lambda x, y: unlit(terrain.water(LAGOON[:1] + LAGOON[:4], x - y + 8, (x + y) / 2 - 6, variant, 0))


def write(folder: Path) -> None:
    rng = random.Random(3)
    atlas = Atlas("meadow", 1, SIZE, FOOT, 6)
    lawns = [atlas.add(slab(lawn(tones, variant))) for variant, tones in enumerate((GRASS, GRASS, MEADOW))]
    stream = [atlas.add(slab(water(variant), 1 - BANK)) for variant in (0, 1, 3)]
    paving = atlas.add(slab(lambda x, y: unlit(terrain.cobbles(x, y))))
    trees = [atlas.add(image) for image in (
        *(plants.broadleaf(SIZE, FOOT, tones, 17) for tones in (LEAF, LEAF, AUTUMN, BLOSSOM)),
        plants.pine(SIZE, FOOT, 4), plants.pine(SIZE, FOOT, 5))]
    small = [atlas.add(image) for image in (
        plants.bush(SIZE, FOOT, LEAF), plants.boulders(SIZE, FOOT, 6),
        plants.flowers(SIZE, FOOT, PLASTER[4], 0), plants.flowers(SIZE, FOOT, BLOSSOM[3], 1))]
    houses = [atlas.add(buildings.house(Model(SIZE, FOOT, ISOMETRIC, turned), 27, 20, 1, tones))
              for turned, tones in ((False, RED), (True, SLATE))]
    standing = blank(SIZE)
    standing.paste(figure(PLAYER), (FOOT[0] - 8, FOOT[1] - 17))
    player = atlas.add(standing)

    ground, scenery = np.zeros((2, ROWS, COLUMNS), int)
    for y, x in np.ndindex(ROWS, COLUMNS):
        if y == 36 or (x == 23 and 31 < y < 41):
            ground[y, x] = paving
        elif abs(x - 28 - 1.6 * math.sin(y / 2.5)) < 1:
            ground[y, x] = rng.choice(stream)
        else:
            ground[y, x] = lawns[2] if swell(x / 3, y / 3, 2) > 0.6 else rng.choice(lawns[:2])
            woods = swell(x / 4, y / 4, 9) * (max(abs(x - 24), abs(y - 37)) > 3)
            scenery[y, x] = rng.choice(trees if rng.random() < woods * 0.6 else small + [0] * 10)
    scenery[38, 24] = 0
    for number, (x, y) in enumerate(((22, 37), (22, 40), (24, 35), (22, 34), (25, 40))):
        scenery[y, x] = houses[number % 2]
    # With the origin on the left, the bottom corner of a cell is that of its greatest x and least y.
    people = object_layer("People", [box("Ranger", 26 * SIDE, 36 * SIDE, SIZE, gid=player)])
    write_map(folder / "meadow.tmx", new_map("isometric", (COLUMNS, ROWS), STEP), [atlas],
              [tile_layer("Ground", ground, "csv"), tile_layer("Scenery", scenery, "csv"), people])
