"""An orthogonal map on three levels: floors, things that stand, and roofs and tree tops."""
import random
from pathlib import Path

import numpy as np
from PIL import Image

from tiledfile import new_map, tile_layer

from . import buildings, plants, terrain
from .atlas import Atlas, box, level, object_layer, write_map
from .figures import CHEST, PLAYER, figure
from .model import OVERHEAD, Model, Texel, Texture
from .paint import Size, blank, grounded, outlined, shade
from .palette import BLOSSOM, LAGOON, LEAF, PLASTER, RED, SLATE, Color, tone
from .terrain import CELL, FRAMES, FULL, corner_sets

WIDTH, HEIGHT = 22, 13
TILE = CELL, CELL
TALL = 16, 20
HOUSES = (2, 1, RED), (9, 1, SLATE), (16, 2, RED)  # the top-left cell, and the roof
HOUSE = 5, 4  # cells
TREES = (1, 8), (8, 7), (14, 3), (20, 11), (12, 11), (2, 12)


def flat(texture: Texture, size: Size) -> Image.Image:
    """The texture, seen square on, with its second coordinate running down."""
    def color_at(x: int, y: int) -> Color | None:
        texel = texture(x + 0.5, y + 0.5)
        return tone(texel[0], 2.6 + texel[1]) if texel else None
    return shade(blank(size), color_at)


def cut(atlas: Atlas, image: Image.Image) -> np.ndarray:
    return np.array([[atlas.add(image.crop((x, y, x + CELL, y + CELL))) for x in range(0, image.width, CELL)]
                     for y in range(0, image.height, CELL)])


def pond_layers(atlas: Atlas, rng: random.Random) -> tuple[np.ndarray, np.ndarray]:
    """Water everywhere that the grass does not cover, and the grass."""
    ys, xs = np.mgrid[:HEIGHT + 1, :WIDTH + 1]
    corners = corner_sets(np.hypot((xs - 16.4) / 3.2, (ys - 10.2) / 1.9) > 1)
    waves = [atlas.add_animated([shade(blank(TILE), lambda x, y: terrain.water(LAGOON[:1] + LAGOON[:4], x, y,
                                                                               variant, frame))
                                 for frame in range(FRAMES)]) for variant in (1, 3, 5)]

    def grass(inside: int, variant: int) -> int:
        return atlas.add(shade(blank(TILE), lambda x, y: terrain.grass(inside, x, y, variant)))

    banks = {inside: [grass(inside, 0)] for inside in np.unique(corners).tolist() if 0 < inside < FULL}
    choices = banks | {0: [0], FULL: [grass(FULL, variant) for variant in range(4)]}
    water = np.array([[rng.choice(waves) for _ in row] for row in corners]) * (corners != FULL)
    return water, np.array([[rng.choice(choices[inside]) for inside in row] for row in corners])


def build_houses(atlas: Atlas, floor: np.ndarray, walls: np.ndarray, roofs: np.ndarray) -> None:
    columns, rows = HOUSE
    width, depth = columns * CELL, rows * CELL
    front = buildings.facade(width, CELL, True)
    wall = cut(atlas, flat(lambda along, down: front(along, CELL - down), (width, CELL)))
    boards = atlas.add(flat(lambda x, y: buildings.planks(y, x), TILE))
    stone = atlas.add(flat(buildings.masonry, TILE))
    paving = atlas.add(shade(blank(TILE), terrain.cobbles))

    def roof(slope: Texture) -> np.ndarray:
        ridge = 22

        def texture(along: float, down: float) -> Texel:
            texel = slope(along, abs(down - ridge))
            return (texel[0], texel[1] - (down > ridge)) if texel else None
        return cut(atlas, flat(texture, (width, depth)))

    tiled = {id(tones): roof(buildings.shingles(tones, width, depth - 22)) for tones in (RED, SLATE)}
    floor[7, 4:19] = paving
    for left, top, tones in HOUSES:
        inside = np.s_[top:top + rows, left:left + columns]
        floor[inside] = boards
        floor[top + rows + 1:7, left + 2] = paving
        walls[top, left:left + columns] = stone
        walls[top + rows, left:left + columns] = wall
        roofs[inside] = tiled[id(tones)]


def write(folder: Path) -> None:
    rng = random.Random(4)
    ground = Atlas("hamlet-ground", 1, TILE, (8, 8), 10)
    things = Atlas("hamlet-things", 201, TALL, (8, 12), 4)
    trees = Atlas("hamlet-trees", 301, (40, 48), (20, 42), 3)
    water, grass = pond_layers(ground, rng)
    floor, walls, roofs, fences, trunks, tops = np.zeros((6, HEIGHT, WIDTH), int)
    build_houses(ground, floor, walls, roofs)
    flowers = [ground.add(plants.flowers(TILE, (8, 8), petal, 1)) for petal in (PLASTER[4], BLOSSOM[3])]
    for y, x in np.argwhere((floor == 0) & (water == 0)):
        floor[y, x] = rng.choice(flowers + [0] * 16)

    fences[9, 3:11] = fences[11, 3:11] = things.add(buildings.fence(Model(TALL, (8, 17), OVERHEAD)))
    chest, person = things.add(figure(CHEST)), things.add(figure(PLAYER))
    figure(PLAYER).save(folder / "player.png", optimize=True)

    trunk = blank(trees.size)
    plants.trunk(trunk, trees.foot, 14)
    trunk_gid = trees.add(grounded(trunk, trees.foot, 10))
    crowns = []
    for tones in (LEAF, BLOSSOM):
        crown = blank(trees.size)
        plants.crown(crown, (20, 20), 14, tones, 2)
        crowns.append(trees.add(outlined(crown), **level(2)))
    for x, y in TREES:
        trunks[y, x], tops[y, x] = trunk_gid, crowns[x % 3 == 2]

    people = [box("Chest", 5 * CELL + 8, 3 * CELL, TALL, gid=chest),
              box("Behind the fence", 5 * CELL, 9 * CELL + 11, TALL, gid=person),
              box("In front of it", 8 * CELL, 10 * CELL + 5, TALL, gid=person),
              box("Under the tree", 12 * CELL + 9, 11 * CELL + 8, TALL, gid=person)]
    write_map(folder / "hamlet.tmj", new_map("orthogonal", (WIDTH, HEIGHT), TILE), [ground, things, trees], [
        tile_layer("Water", water, "csv"), tile_layer("Grass", grass, "csv"),
        tile_layer("Floor", floor, "csv"), tile_layer("Roof", roofs, "csv") | level(2),
        tile_layer("Tree tops", tops, "csv"),
        tile_layer("Walls", walls, "csv") | level(1), tile_layer("Fences", fences, "csv") | level(1),
        tile_layer("Trunks", trunks, "csv") | level(1), object_layer("People", people) | level(1)])
