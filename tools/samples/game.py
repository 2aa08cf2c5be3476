"""A small game for the web map: an island with people and roofs, and rooms that its doors lead to."""
import random
from pathlib import Path

import numpy as np
from PIL import Image

from tiledfile import Document, new_map, tile_layer

from . import island
from .atlas import Atlas, box, object_layer, write_map
from .figures import CHEST, PLAYER, figure
from .island import TILE
from .model import OVERHEAD, Model, plain
from .paint import Point, blank, grain, shade
from .palette import EARTH, GLASS, PLASTER, RED, SLATE, STONE, STRAW, WOOD, Color, Ramp, tone
from .terrain import CELL

Cell = tuple[float, float]

# The cell of each of the island's houses, and its size from west to east and from north to south.
HOUSES = {(18, 13): (45, 24), (25, 8): (45, 24), (29, 10): (28, 24), (25, 14): (30, 22), (12, 15): (28, 24)}

# # wall  w window  . floor  ~ rug  T table  B bed  c crate  o barrel  s stairs
INN = """
###w####w####w##
#oo...c#..B.B.B#
#......#.......#
#TTTT..###.#####
#..............#
#..T...~~~...T.#
#......~~~.....#
#..T...~~~..T.s#
#..............#
########.#######
"""
CELLAR = """
############
#ooo.cc..oo#
#oo.......o#
#....##....#
#c...##....#
#cc.......s#
#ccc..o....#
############
"""
LIGHTHOUSE = """
####w####
#B....co#
#.......#
#..~~~..#
#T.~~~..#
#.......#
####.####
"""


def properties(**values: str) -> Document:
    return {"properties": [{"name": name, "type": "string", "value": text} for name, text in values.items()]}


def door(name: str, cell: Cell, target: str, place: str) -> Document:
    return box(name, cell[0] * CELL, cell[1] * CELL, TILE, type="exit", **properties(map=target, place=place))


class Figures:
    """People and chests, as tile objects."""

    def __init__(self) -> None:
        self.atlas = Atlas("figures", 401, (16, 20), (8, 12), 4)
        # The letters of the hat and the coat are swapped for those of other colours.
        self.people = [self.atlas.add(figure(PLAYER.translate(str.maketrans("RrBb", outfit))))
                       for outfit in ("RrBb", "YwRr", "BbWw")]
        self.closed_chest = self.atlas.add(figure(CHEST))

    def place(self, name: str, cell: Cell, **more: object) -> Document:
        return box(name, cell[0] * CELL, (cell[1] + 1) * CELL, self.atlas.size, **more)

    def person(self, name: str, cell: Cell, **values: str) -> Document:
        gid = self.people[len(name) % len(self.people)]
        return self.place(name, cell, gid=gid, type="npc", **properties(**values))

    def chest(self, name: str, cell: Cell, holds: str) -> Document:
        return self.place(name, cell, gid=self.closed_chest, type="chest", **properties(holds=holds))


def object_layers(things: list[Document], doors: list[Document]) -> list[Document]:
    return [object_layer("People", things), object_layer("Doors", doors, len(things) + 1)]


def add_furniture(model: Model, letter: str, east: float = 0, south: float = 0) -> Model:
    if letter == "T":
        for leg in (-6, 4):
            model.box((east + leg, south + 3, 0), (2, 2, 4), plain(WOOD, -1))
        model.box((east - 7, south - 6, 4), (14, 12, 2), plain(WOOD), plain(WOOD, 1))
    elif letter == "B":
        model.box((east - 5, south - 8, 0), (10, 5, 4), plain(WOOD), plain(PLASTER, 1))
        model.box((east - 5, south - 3, 0), (10, 11, 4), plain(WOOD), plain(RED))
    elif letter == "c":
        model.box((east - 5, south - 5, 0), (10, 10, 8), lambda along, up: (STRAW, -1 - (up % 4 < 1)))
    else:
        model.cone((0, 10), (5, 5), lambda along, up: (STONE, -1) if up % 6 < 1.5 else (WOOD, 0))
        model.cone((10, 10.5), (5, 0), plain(WOOD))
    return model


def ground_floor(atlas: Atlas, width: int, length: int) -> Image.Image:
    """What is left of a house when its roof is taken off."""
    model = Model(atlas.size, atlas.foot, OVERHEAD)
    west, north = -width / 2, -length / 2
    model.box((west, north, 0), (width, length, 0.5), lambda along, up: (WOOD, -(up % 4 < 1)))
    for corner, size in (((west, north, 0), (width, 2, 8)), ((west, north, 0), (2, length, 4)),
                         ((-west - 2, north, 0), (2, length, 4)), ((west, -north - 2, 0), (width, 2, 2))):
        model.box(corner, size, plain(PLASTER), plain(WOOD, -1))
    add_furniture(model, "B", west + 8)
    if width > 40:
        add_furniture(model, "T", -west - 12)
    return model.sprite()


def write_island(path: Path) -> None:
    rng = random.Random(5)
    ground = Atlas("ground", 1, TILE, (8, 8), 16)
    trees = Atlas("trees", 201, (40, 48), (20, 40), 5)
    built = Atlas("buildings", 301, (80, 80), (32, 64), 4)
    layers = island.ground_layers(ground, rng)
    layers |= {"Details": island.pier_layer(ground), "Scenery": island.building_layer(built)}
    island.plant(layers, ground, trees, rng)
    scenery = layers["Scenery"]
    roofs = layers["Roofs"] = np.zeros_like(scenery)
    for (x, y), size in HOUSES.items():
        roofs[y, x] = scenery[y, x]
        scenery[y, x] = built.add(ground_floor(built, *size))

    figures = Figures()
    things = [
        figures.person("Captain Maren", (21, 20), says="We sail with the tide.", script="ferry_intro"),
        figures.person("Farmer Odo", (10, 17), says="Mind the hay.", sells="Turnips, eggs"),
        figures.person("Zoë", (22, 12), says="I dropped a key down the well."),
        figures.person("Hermit", (13, 8.5), says="The inn's cellar is deeper than it looks."),
        figures.chest("Castaway's chest", (36.5, 22.5), "Spyglass"),
    ]
    doors = [door("The Gull Inn", (24.5, 8.5), "inn", "Front door"),
             door("Lighthouse", (32, 15.3), "indoors/lighthouse.tmj", "Way out")]
    tile_layers = [tile_layer(name, cells, "zlib") for name, cells in layers.items()]
    write_map(path, new_map("orthogonal", (island.WIDTH, island.HEIGHT), TILE),
              [ground, trees, built, figures.atlas], tile_layers + object_layers(things, doors))


def masonry(tones: Ramp, light: float, window: bool = False) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        if window and 3 <= x < 13 and 3 <= y < 13:
            return WOOD[1] if x in (3, 8, 12) or y in (3, 12) else GLASS[4 if x + y < 14 else 3]
        along = x + y // 4 % 2 * 4
        is_joint = y % 4 == 3 or along % 8 == 7
        return tone(tones, light - 1 if is_joint else light + grain(along // 8 % 2, y // 4) * 0.9)
    return shade(blank(TILE), color_at)


class Rooms:
    """The tiles that the indoor maps share."""

    def __init__(self) -> None:
        self.ground = Atlas("room", 1, TILE, (8, 8), 6)
        foot: Point = (12, 22)
        self.furniture = Atlas("furniture", 101, (28, 32), foot, 4)
        boards = shade(blank(TILE), lambda x, y: tone(WOOD, 2 if y % 4 == 3 or x == y // 4 * 5 else 3))
        rug = shade(blank(TILE), lambda x, y: STRAW[2] if abs(x - 8) + abs(y - 8) == 5 else SLATE[2])
        stairs = shade(blank(TILE), lambda x, y: tone(STONE, 4 - y / 5 - (y % 4 > 1)))
        self.boards, self.bricks = self.ground.add(boards), self.ground.add(masonry(EARTH, 2.6))
        images = {"#": masonry(STONE, 0.9), "w": masonry(STONE, 0.9, True), "~": rug, "s": stairs}
        self.surfaces = {letter: self.ground.add(image) for letter, image in images.items()}
        self.pieces: dict[str, int] = {}
        for letter in "TBco":
            model = add_furniture(Model(self.furniture.size, foot, OVERHEAD), letter)
            self.pieces[letter] = self.furniture.add(model.sprite())
        self.figures = Figures()

    def write(self, path: Path, plan: str, floor: int, things: list[Document], doors: list[Document]) -> None:
        rows = plan.split()

        def layer(name: str, gids: dict[str, int], other: int) -> Document:
            cells = np.array([[gids.get(letter, other) for letter in row] for row in rows])
            return tile_layer(name, cells, "zlib")

        write_map(path, new_map("orthogonal", (len(rows[0]), len(rows)), TILE),
                  [self.ground, self.furniture, self.figures.atlas],
                  [layer("Floor", self.surfaces, floor), layer("Furniture", self.pieces, 0),
                   *object_layers(things, doors)])


def write(folder: Path) -> None:
    write_island(folder / "island.tmj")
    indoors = folder / "indoors"
    indoors.mkdir(exist_ok=True)
    rooms = Rooms()
    person, chest = rooms.figures.person, rooms.figures.chest
    rooms.write(indoors / "inn.tmj", INN, rooms.boards,
                [person("Innkeeper Brann", (3, 2), says="A bed is five coins.", sells="Stew, cider"),
                 person("Fiddler", (8, 5.5), says="Any requests?"),
                 person("Old sailor", (11, 7), says="Zzz.")],
                [door("Front door", (8, 9), "island", "The Gull Inn"),
                 door("Cellar stairs", (14, 7), "cellar", "Stairs up")])
    rooms.write(indoors / "cellar.tmj", CELLAR, rooms.bricks,
                [person("Smuggler", (3, 3), says="You never saw me."),
                 chest("Strongbox", (8, 1), "80 coins")],
                [door("Stairs up", (10, 5), "inn", "Cellar stairs")])
    rooms.write(indoors / "lighthouse.tmj", LIGHTHOUSE, rooms.bricks,
                [person("Keeper Ilse", (2, 3), says="The lamp needs oil."),
                 chest("Oil chest", (7, 4), "Nothing")],
                [door("Way out", (4, 6), "../island.tmj", "Lighthouse")])
