"""An orthogonal map: an island with a harbour, a hamlet and a lighthouse."""
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from tiledfile import FLIP_X, TRANSPOSE, new_map, tile_layer

from . import buildings, plants, terrain
from .atlas import Atlas, write_map
from .model import OVERHEAD, Model
from .paint import blank, shade, swell
from .palette import AUTUMN, BLOSSOM, LEAF, PLASTER, RED, SEA, SHADOW, SLATE, STRAW, WOOD, Color, tone
from .terrain import CELL, FRAMES, FULL, corner_sets

WIDTH, HEIGHT = 40, 26
TILE = CELL, CELL
VARIANTS = 6
Oval = tuple[float, float, float, float]  # centre and radii, in cells
Painter = Callable[[int, int, int, int], Color | None]

LAND: list[Oval] = [(17, 11, 13.5, 8.3), (11, 16.5, 7.5, 6), (28, 10, 7.5, 6.3), (31.5, 15, 5, 4.6)]
ISLETS: list[Oval] = [(36.3, 23, 1.9, 1.5), (2.7, 3.4, 1.5, 1.1)]
HIGHLAND: list[Oval] = [(14, 7.6, 6.2, 3), (10.5, 9.6, 3.8, 2.4)]
# Runs of corners: left, top, right, bottom.
TRACKS = [(10, 17, 15, 17), (15, 15, 15, 17), (15, 15, 22, 15), (22, 12, 22, 18), (21, 14, 23, 15),
          (22, 12, 29, 12), (29, 12, 29, 16), (29, 16, 32, 16), (25, 10, 25, 12)]


def elevation(ovals: list[Oval]) -> np.ndarray:
    """For each corner of the grid, about how many cells it lies inside the ovals."""
    ys, xs = np.mgrid[:HEIGHT + 1, :WIDTH + 1]
    inside = [(1 - np.hypot((xs - x) / wide, (ys - y) / tall)) * min(wide, tall)
              for x, y, wide, tall in ovals]
    return np.max(inside, axis=0) + (np.vectorize(swell)(xs / 2.5, ys / 2.5, 4) - 0.5) * 1.1


ALTITUDE = elevation(LAND + ISLETS)
SHALLOW, DRY, GRASSY = ALTITUDE > -1.1, ALTITUDE > 0, ALTITUDE > 1.5
HIGH = elevation(HIGHLAND) > 0


def terrain_layer(atlas: Atlas, painter: Painter, inside: np.ndarray, rng: random.Random) -> np.ndarray:
    def add(corners: int, variant: int) -> int:
        return atlas.add(shade(blank(TILE), lambda x, y: painter(corners, x, y, variant)))

    choices = [[0], *([add(corners, corners)] for corners in range(1, FULL))]
    choices.append([add(FULL, variant) for variant in range(VARIANTS)])
    return np.array([[rng.choice(choices[corners]) for corners in row] for row in corner_sets(inside)])


def sea_layer(atlas: Atlas, rng: random.Random) -> np.ndarray:
    def frame(variant: int, number: int) -> Image.Image:
        return shade(blank(TILE), lambda x, y: terrain.water(SEA, x, y, variant, number))

    calm = [atlas.add(frame(variant, 0)) for variant in (0, 2, 4)]
    waves = [atlas.add_animated([frame(variant, number) for number in range(FRAMES)])
             for variant in (1, 3, 5)]
    return np.array([[rng.choice(calm * 3 + waves) | rng.choice((0, FLIP_X)) for _ in range(WIDTH)]
                     for _ in range(HEIGHT)])


def pier(x: int, y: int) -> Color | None:
    if x > 13:
        return SHADOW
    if x in (0, 1, 12, 13) and 10 <= y < 15:
        return WOOD[4 if y < 12 else 1]
    return tone(WOOD, 1 if y % 4 == 3 or x in (0, 13) else 3 + (y % 8 == 0))


def pier_layer(atlas: Atlas) -> np.ndarray:
    cells = np.zeros((HEIGHT, WIDTH), int)
    boards = cells[17:23, 21] = atlas.add(shade(blank(TILE), pier))
    cells[22, 19:21] = boards | TRANSPOSE
    return cells


def building_layer(atlas: Atlas) -> np.ndarray:
    def model(turned: bool = False) -> Model:
        return Model(atlas.size, atlas.foot, OVERHEAD, turned)

    cells = np.zeros((HEIGHT, WIDTH), int)
    for (x, y), image in {
        (18, 13): buildings.house(model(), 45, 24, 1, RED),
        (25, 8): buildings.house(model(), 45, 24, 2, SLATE),
        (29, 10): buildings.house(model(True), 24, 28, 1, RED),
        (25, 14): buildings.house(model(), 30, 22, 1, STRAW),
        (12, 15): buildings.house(model(True), 24, 28, 1, SLATE),
        (32, 15): buildings.lighthouse(model()),
        (21, 11): buildings.well(model()),
        (9, 16): buildings.haystack(model()),
        (23, 22): buildings.sailing_boat(model()),
    }.items():
        cells[y, x] = atlas.add(image)
    return cells


def ground_layers(atlas: Atlas, rng: random.Random) -> dict[str, np.ndarray]:
    tracks = np.zeros_like(GRASSY)
    for left, top, right, bottom in TRACKS:
        tracks[top:bottom + 1, left:right + 1] = True
    layers = {"Sea": sea_layer(atlas, rng)}
    for name, painter, inside in (
        ("Shelf", terrain.shelf, ALTITUDE > -2.1), ("Lagoon", terrain.lagoon, SHALLOW),
        ("Beach", terrain.beach, DRY), ("Grass", terrain.grass, GRASSY),
        ("Highland", terrain.highland, HIGH), ("Tracks", terrain.track, tracks & GRASSY),
    ):
        layers[name] = terrain_layer(atlas, painter, inside, rng)
    for hidden, cover in (("Shelf", SHALLOW), ("Lagoon", DRY), ("Beach", GRASSY), ("Grass", HIGH)):
        layers[hidden][corner_sets(cover) == FULL] = 0
    return layers


def plant(layers: dict[str, np.ndarray], ground: Atlas, trees: Atlas, rng: random.Random) -> None:
    """Scatter trees, flowers and rocks, clear of the tracks and of what has been built."""
    flowers = [ground.add(plants.flowers(TILE, ground.foot, petal, seed))
               for seed, petal in enumerate((PLASTER[4], BLOSSOM[3], STRAW[4]))]
    rocks = [ground.add(plants.boulders(TILE, ground.foot, radius)) for radius in (3, 4.5)]
    size, foot = trees.size, trees.foot
    off_grid = [(foot[0] + right, foot[1] + down) for right, down in ((-4, -2), (4, 2))]
    pines = [trees.add(plants.pine(size, place, tiers)) for tiers in (3, 4) for place in off_grid]
    palms = [trees.add(plants.palm(size, foot, lean)) for lean in (-3, 3)]
    oaks = [trees.add(plants.broadleaf(size, place, LEAF, radius))
            for radius in (11, 13) for place in off_grid]
    showy = [trees.add(plants.broadleaf(size, foot, tones, 12)) for tones in (AUTUMN, BLOSSOM)]
    bush = trees.add(plants.bush(size, foot, LEAF))

    details, scenery = layers["Details"], layers["Scenery"]
    on_sand, on_grass, on_high = corner_sets(DRY), corner_sets(GRASSY), corner_sets(HIGH)
    taken = (layers["Tracks"] > 0) | (details > 0) | ~np.isin(on_high, (0, FULL))
    for y, x in np.argwhere(scenery):
        taken[y - 1:y + 3, x - 1:x + 2] = True
    for y, x in np.argwhere(~taken):
        woods, chance = swell(x / 4, y / 4, 11), rng.random()
        is_open = not scenery[max(y - 2, 0):y + 1, max(x - 1, 0):x + 2].any()
        if on_high[y, x] and chance < 0.15 + woods * 0.6:
            scenery[y, x] = rng.choice(pines)
        elif on_grass[y, x] == FULL and not on_high[y, x] and chance < woods * 0.8:
            scenery[y, x] = rng.choice(oaks * 2 + showy + [bush])
        elif on_grass[y, x] == FULL and chance > 0.6:
            details[y, x] = rng.choice(flowers) | rng.choice((0, FLIP_X))
        elif on_sand[y, x] == FULL != on_grass[y, x] and is_open and chance < 0.12 + abs(x - 20) / 30:
            scenery[y, x] = rng.choice(palms)
        elif -1.5 < ALTITUDE[y, x] < 0.5 and chance > 0.94:
            details[y, x] = rng.choice(rocks)


def write(folder: Path) -> None:
    rng = random.Random(5)
    ground = Atlas("island-ground", 1, TILE, (8, 8), 16)
    trees = Atlas("island-trees", 201, (40, 48), (20, 40), 5)
    built = Atlas("island-buildings", 301, (80, 80), (32, 64), 3)
    layers = ground_layers(ground, rng) | {"Details": pier_layer(ground), "Scenery": building_layer(built)}
    plant(layers, ground, trees, rng)
    write_map(folder / "island.tmx", new_map("orthogonal", (WIDTH, HEIGHT), TILE), [ground, trees, built],
              [tile_layer(name, cells, "csv") for name, cells in layers.items()])
