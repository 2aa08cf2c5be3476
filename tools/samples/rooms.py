"""A side-scroller's level: three rooms in a row, before hills that scroll more slowly."""
import math
import random
from pathlib import Path

import numpy as np
from PIL import Image

import tiledfile
from tiledfile import FLIP_X, Document, new_layer, new_map, tile_layer

from . import plants
from .atlas import Atlas, box, object_layer, write_map
from .figures import CHEST, PLAYER, figure
from .paint import Point, blank, grain, shade, swell
from .palette import AUTUMN, EARTH, GLASS, GRASS, LEAF, NEEDLE, PLASTER, SLATE, WOOD, Color, ramp, tone
from .terrain import CELL

# Ground: # earth  / \ slopes  = planks.  Scenery: T tree  A autumn tree  P pine  b bush  o rock
PLAN = r"""
................................................T.........A.
...............................................####......###
.............................===.............#######.....###
.......................===.........===......########.....###
..........A...............................................##
......../####\.....===..................==................##
.T..b../######\.P..........o...b...T..............b..o..P.##
#################...#################...####################
#################...#################...####################
"""
ROOM = 20  # cells
TILE = CELL, CELL
SKY = ramp("5c9ee0 74b2e8 8ec6ee abd8f2 cfeaf4")


def earth(surface: int | None, slope: int = 0) -> Image.Image:
    """Under a line of grass that starts at `surface`, if there is one."""
    def color_at(x: int, y: int) -> Color | None:
        depth = CELL if surface is None else y - surface - slope * x
        if depth < 0:
            return None
        if depth < 3 + grain(x, 0) * 2.5:
            return tone(GRASS, 3.8 - depth * 0.8)
        return tone(EARTH, 1.2 + grain(x / 3, y / 2, 8) * 1.1 - (depth < 7))
    return shade(blank(TILE), color_at)


def solid(shape: Document) -> Document:
    return {"objectgroup": object_layer("", [shape])}


def wedge(corners: list[Point]) -> Document:
    return box("", 0, 0, (0, 0), polygon=[{"x": x, "y": y} for x, y in corners])


def backdrops(folder: Path, height: int) -> list[Document]:
    width = 192

    def sky(x: int, y: int) -> Color:
        cloud = swell(x / 24, y / 7, 3, width // 24) - abs(y - 26) / 60
        return PLASTER[4] if cloud > 0.6 else tone(SKY, y / height * 5 + (x + y) % 2 * 0.25)

    def peaks(x: int, y: int) -> Color | None:
        below = y - 28 - swell(x / 32, 0, 5, width // 32) * 60 - swell(x / 8, 0, 6, width // 8) * 7
        return None if below < 0 else GLASS[4] if y + grain(x / 2, 0) * 5 < 54 else SLATE[4]

    def hills(x: int, y: int) -> Color | None:
        below = y - 88 - 8 * math.sin(x * 2 * math.pi / 96) - abs(x % 8 - 4) * 2
        return None if below < 0 else NEEDLE[4 if below < 2 else 3]

    layers = []
    for name, painter, factor in (("Sky", sky, 0.1), ("Peaks", peaks, 0.3), ("Hills", hills, 0.6)):
        image = f"{name.lower()}.png"
        shade(blank((width, height)), painter).save(folder / image, optimize=True)
        layers.append(new_layer("imagelayer", name, image=image, repeatx=True, parallaxx=factor))
    return layers


def write(folder: Path) -> None:
    rng = random.Random(6)
    plan = np.array([list(row) for row in PLAN.split()])
    rows, columns = plan.shape
    blocks = Atlas("trail-ground", 1, TILE, (8, 8), 4)
    trees = Atlas("trail-trees", 101, (40, 48), (20, 39), 5)
    things = Atlas("trail-things", 201, (16, 20), (8, 10), 2)
    buried, grassy = (blocks.add(earth(surface), **solid(box("", 0, 0, TILE))) for surface in (None, 0))
    slope = blocks.add(earth(CELL - 1, -1), **solid(wedge([(0, CELL), (CELL, 0), (CELL, CELL)])))
    boards = shade(blank(TILE), lambda x, y: tone(WOOD, 4 - y * 0.7 - (x % 8 == 7)) if y < 5 else None)
    planks = blocks.add(boards, **solid(box("", 0, 0, (CELL, 5), type="Platform")))
    size, foot = trees.size, (20, 47)
    marks = {"/": [slope], "\\": [slope | FLIP_X], "=": [planks]}
    scenery_marks = {mark: [trees.add(image.crop((0, 0, *size)))] for mark, image in {
        "T": plants.broadleaf((40, 56), foot, LEAF, 14), "A": plants.broadleaf((40, 56), foot, AUTUMN, 13),
        "P": plants.pine((40, 56), foot, 5), "b": plants.bush((40, 56), foot, LEAF),
        "o": plants.boulders((40, 56), foot, 5)}.items()}
    ground, scenery = (np.array([[rng.choice(gids.get(mark, [0])) for mark in row] for row in plan])
                       for gids in (marks, scenery_marks))
    covered = np.isin(np.roll(plan, 1, axis=0), list("#/\\"))
    ground += (plan == "#") * np.where(covered, buried, grassy)

    player = things.add(figure(PLAYER), type="Player", **solid(box("", 3, 3, (10, 15), ellipse=True)))
    chest = things.add(figure(CHEST), type="Loot")
    actors = [box("Player", 24 * CELL, 7 * CELL, (16, 20), gid=player),
              box("Gold", 30 * CELL, 2 * CELL, (16, 20), gid=chest)]
    triggers = [box("Pit", 37 * CELL, 7 * CELL + 8, (3 * CELL, 20), type="Hazard")]
    rooms = [box(name, number * ROOM * CELL, 0, (ROOM * CELL, rows * CELL), type="Room")
             for number, name in enumerate(("Meadow", "Crossing", "Cliff"))]
    write_map(folder / "trail.tmj", new_map("orthogonal", (columns, rows), TILE), [blocks, trees, things], [
        *backdrops(folder, rows * CELL),
        tile_layer("Scenery", scenery, "csv"), tile_layer("Ground", ground, "csv"),
        object_layer("Actors", actors), object_layer("Triggers", triggers, 11),
        object_layer("Rooms", rooms, 21) | {"visible": False}])
    colors = {"Player": "#ff3080ff", "Loot": "#ffffb000", "Hazard": "#ffff40ff", "Platform": "#ff00ffff"}
    tiledfile.write(folder / "trail.tiled-project", {"folders": ["."], "propertyTypes": [
        {"id": number, "type": "class", "name": name, "color": color, "members": [],
         "useAs": ["object", "tile"]}
        for number, (name, color) in enumerate(colors.items(), 1)]})
