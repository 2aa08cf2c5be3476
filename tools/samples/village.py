"""An isometric map: a village by a stream, on a slab of earth."""
import random
from pathlib import Path

import numpy as np
from PIL import Image

from tiledfile import new_map, tile_layer

from . import buildings, plants, terrain
from .atlas import Atlas, write_map
from .model import EAST, ISOMETRIC, UP, Model, Texel, Texture, unlit
from .paint import grain, swell
from .palette import (AUTUMN, BLOSSOM, EARTH, GRASS, LAGOON, LEAF, MEADOW, PLASTER, RED, SLATE, STONE, STRAW,
                      Ramp)
from .terrain import CELL, FRAMES

# Ground: . grass  ^ hill  ~ water  = bridge  : track  # paving  w wheat  c cabbages
# On grass: T tree  B blossom  A autumn tree  P pine  b bush  o rock  h haystack  - | fence  1-6 house
# On the hill: p pine  M windmill.  On paving: W well.
# The last two rows and columns stay empty so that the canvas has room for the slab's thickness.
PLAN = """
^^^^^p^p^^P.P~~.P.TP..T
^^^^^^^^p^.P.~~P.T..A..
^^^^^^^^^^...~~..o...T.
^^p^^^M^^^.1.~~.......P
^p^^^^^^^....~~b..5...T
p^^^^^^^..:..~~.......b
^^p^^^b...:..~~~..:....
p^^^......:...~~..:..B.
^^P...2...:.B.~~..:...T
P........####.~~b.:....
.T....:..####.~~..:....
T..:::::::W##:==:::::::
...:.....####.~~.......
.b.:..3..####.~~.-----.
T..:......:..~~~|wwwww.
...:......:..~~.|wwwww.
.4.:.B....:.b~~.|wwwww.
...:...6..:..~~.|wwwww.
b..:......:..~~o......h
...::::::::..~~~.cccc..
T.....---...o.~~.cccc.h
.A.T.bcccc.T..~~.cccc..
.T..b.cccc..b.~~b......
"""
SIDE = 25
BANK, SLAB, HILL = 4, 26, 16  # heights in pixels


def soil(height: int, fringe: Ramp) -> Texture:
    """The side of a block with grass hanging over its top."""
    def texture(along: float, up: float) -> Texel:
        if height - up < 1.2 + grain(along / 2, 0) * 2:
            return fringe, -1
        return strata(along, SLAB - height + up)
    return texture


def strata(along: float, up: float) -> Texel:
    """`up` is measured from the underside of the slab."""
    if up < swell(along / 4, 0, 2, 4) * 8 + 3:
        return STONE, grain((along + up // 3 * 2) / 4, up / 3) * 1.2 - 1.2
    return EARTH, grain(along / 3, up / 2, 8) * 1.1 - 0.7


def block(atlas: Atlas, bottom: int, top: int, side: Texture, lid: Texture) -> Image.Image:
    model = Model(atlas.size, atlas.foot, ISOMETRIC)
    model.box((-CELL / 2, -CELL / 2, bottom), (CELL, CELL, top - bottom), side, lid)
    return model.image


def lawn(tones: Ramp, variant: int) -> Texture:
    return lambda x, y: unlit(terrain.turf(tones, x - y, (x + y) / 2, variant))


def track(joins: tuple[bool, ...]) -> Texture:
    """A lane that runs out to the north, east, south and west edges where `joins` says so."""
    def texture(x: float, y: float) -> Texel:
        north, east, south, west = joins
        right = min(x - 8, 0) * (not west) + max(x - 8, 0) * (not east)
        down = min(y - 8, 0) * (not north) + max(y - 8, 0) * (not south)
        color = terrain.trodden(7.5 - float(np.hypot(right, down)), x - y, (x + y) / 2, sum(joins))
        return unlit(color) or lawn(GRASS, 0)(x, y)
    return texture


def water(atlas: Atlas, variant: int, frame: int) -> Image.Image:
    """A block whose sides, seen only where the stream leaves the map, are a waterfall."""
    def fall(along: float, up: float) -> Texel:
        return LAGOON, grain(along, (up + frame * 3) / 6 + grain(along, 0) * 2) * 2.2 - 1.4

    return block(atlas, -SLAB, -BANK, fall, lambda x, y: unlit(
        terrain.water(LAGOON[:1] + LAGOON[:4], x - y + 8, (x + y) / 2, variant, frame)))


def wheat(model: Model) -> Image.Image:
    def stalks(along: float, up: float) -> Texel:
        return (STRAW, up / 2.5 - 2 + grain(along, 1)) if up < 5 + grain(along, 0) * 3 else None

    for south in (-6, -2, 2, 6):
        model.face((-8, south, 0), EAST, UP, (CELL, 8), stalks)
    return model.image


def cabbages(model: Model) -> Image.Image:
    for right, down in ((0, -4), (-8, 0), (8, 0), (0, 4)):
        plants.ball(model.image, (model.foot[0] + right, model.foot[1] + down - 2), 2.8, LEAF, 3)
    return model.sprite()


def ground_layers(plan: np.ndarray, turf: Atlas, blocks: Atlas, rng: random.Random) -> dict[str, np.ndarray]:
    def slab(lid: Texture) -> int:
        return turf.add(block(turf, -BANK, 0, soil(BANK, GRASS), lid))

    lawns = [slab(lawn(GRASS, variant)) for variant in range(5)]
    paving = [slab(lambda x, y: unlit(terrain.cobbles(x, y)))]
    furrows = [slab(lambda x, y: (EARTH, -1 - (y % 4 < 1.5)))]
    surfaces = {"#": paving, "W": paving, "w": furrows, "c": furrows}
    tracks: dict[tuple[bool, ...], int] = {}
    earth = blocks.add(block(blocks, -SLAB, -BANK, strata, strata))
    stream = [blocks.add_animated([water(blocks, variant, frame) for frame in range(FRAMES)])
              for variant in (0, 1, 3)]
    cliff = soil(HILL, MEADOW)
    hills = [blocks.add(block(blocks, 0, HILL, cliff, lawn(MEADOW, variant))) for variant in range(3)]

    layers = {name: np.zeros(plan.shape, int) for name in ("Earth", "Ground", "Hill")}
    for y, x in np.argwhere(plan != " "):
        mark = plan[y, x]
        north, east, south, west = plan[y - 1, x], plan[y, x + 1], plan[y + 1, x], plan[y, x - 1]
        if mark in "~=":
            layers["Earth"][y, x] = rng.choice(stream)
            continue
        if {east, south, plan[y + 1, x + 1]} & set(" ~="):
            layers["Earth"][y, x] = earth
        if mark in "^pM":
            layers["Hill"][y, x] = rng.choice(hills)
        if mark == ":":
            joins = tuple(neighbour in ":#W= " for neighbour in (north, east, south, west))
            if joins not in tracks:
                tracks[joins] = slab(track(joins))
            layers["Ground"][y, x] = tracks[joins]
        else:
            layers["Ground"][y, x] = rng.choice(surfaces.get(mark, lawns))
    return layers


def scenery_tiles(small: Atlas, large: Atlas) -> dict[str, list[int]]:
    """The gids that each mark of the plan may become."""
    def model(atlas: Atlas, turned: bool = False) -> Model:
        return Model(atlas.size, atlas.foot, ISOMETRIC, turned)

    size, foot = small.size, small.foot
    tiles = {mark: [small.add(image) for image in images] for mark, images in {
        "T": [plants.broadleaf(size, foot, LEAF, radius) for radius in (12, 14)],
        "A": [plants.broadleaf(size, foot, AUTUMN, 13)],
        "B": [plants.broadleaf(size, foot, BLOSSOM, 12)],
        "P": [plants.pine(size, foot, tiers) for tiers in (4, 5)],
        "b": [plants.bush(size, foot, LEAF)],
        "o": [plants.boulders(size, foot, 5)],
        ".": [plants.flowers(size, foot, petal, seed) for seed, petal in enumerate((PLASTER[4], BLOSSOM[3]))],
        "h": [buildings.haystack(model(small))],
        "-": [buildings.fence(model(small))],
        "|": [buildings.fence(model(small, True))],
        "=": [buildings.bridge(model(small))],
        "W": [buildings.well(model(small))],
        "w": [wheat(model(small))],
        "c": [cabbages(model(small))],
    }.items()}
    tiles |= {mark: [large.add(image)] for mark, image in {
        "1": buildings.house(model(large, True), 36, 28, 2, SLATE),
        "2": buildings.house(model(large), 45, 26, 1, RED),
        "3": buildings.house(model(large, True), 30, 24, 1, STRAW),
        "4": buildings.house(model(large, True), 32, 22, 1, RED),
        "5": buildings.house(model(large), 45, 28, 2, RED),
        "6": buildings.house(model(large), 36, 24, 1, SLATE),
        "M": buildings.windmill(model(large)),
    }.items()}
    return tiles | {"p": tiles["P"], ".": tiles["."] + [0] * 14}


def write(folder: Path) -> None:
    rng = random.Random(2)
    plan = np.array([list(row.ljust(SIDE)) for row in (PLAN.split("\n")[1:] + [""] * SIDE)[:SIDE]])
    turf = Atlas("village-ground", 1, (32, 20), (16, 8), 8)
    blocks = Atlas("village-blocks", 101, (32, 58), (16, 24), 8)
    small = Atlas("village-scenery", 201, (40, 56), (20, 44), 6)
    large = Atlas("village-buildings", 301, (104, 104), (48, 80), 4)

    ground = ground_layers(plan, turf, blocks, rng)
    layers = [tile_layer(name, cells, "csv") for name, cells in ground.items()]
    tiles = scenery_tiles(small, large)
    scenery = np.array([[rng.choice(tiles.get(mark, [0])) for mark in row] for row in plan])
    on_hill = np.isin(plan, ("p", "M"))
    layers.append({**tile_layer("Hilltop", scenery * on_hill, "csv"), "offsetx": 0, "offsety": -HILL})
    layers.append(tile_layer("Scenery", scenery * ~on_hill, "csv"))
    write_map(folder / "village.tmx", new_map("isometric", (SIDE, SIDE), (32, 16)),
              [turf, blocks, small, large], layers)
