"""Random maps and their layers."""
import numpy as np

import tiledfile
from tiledfile import FLIP_X, FLIP_Y, TRANSPOSE, TURN_120, Document, new_layer

from .art import Tileset, random_tileset, sheet
from .objects import random_object
from .recipe import Recipe

Offset = tuple[int, int]
MAX_OFFSET = 12


def random_grid(recipe: Recipe) -> Document:
    orientation = recipe.pick("orthogonal", "orthogonal", "isometric", "staggered", "hexagonal")
    # Odd isometric cells put tiles on half pixels, where Tiled reads the neighbouring tile; multiples of 4
    # keep objects off them too. Odd hexagons have another pitch in 1.8.2.
    step = {"orthogonal": 1, "isometric": 4}.get(orientation, 2)
    cell = recipe.randrange(12, 33, step), recipe.randrange(12, 33, step)
    # Never one row: 1.8.2 cuts off a one-row hexagonal map.
    grid = tiledfile.new_map(orientation, (recipe.randint(4, 12), recipe.randint(4, 12)), cell)
    if orientation == "orthogonal":
        grid["renderorder"] = recipe.pick("right-down", "right-up", "left-down", "left-up")
    if orientation in ("staggered", "hexagonal"):
        grid |= {"staggeraxis": recipe.pick("axis-x", "axis-y")[-1],
                 "staggerindex": recipe.pick("odd", "even")}
    if orientation == "hexagonal":
        grid["hexsidelength"] = recipe.randrange(2, min(cell), 2)
    # 1.8.2 shifts an infinite isometric map sideways.
    grid["infinite"] = orientation != "isometric" and recipe.uses("infinite")
    return grid


class RandomMap:
    def __init__(self, recipe: Recipe, is_json: bool) -> None:
        self.recipe = recipe
        self.grid = random_grid(recipe)
        self.cell = self.grid["tilewidth"], self.grid["tileheight"]
        self.encodings = ["csv", *tiledfile.COMPRESSORS] + ([] if is_json else ["xml"])
        self.is_json = is_json
        self.layer_names: list[str] = []
        self.tile_offsets: list[Offset] = [(0, 0)]
        self.tilesets: list[Tileset] = []
        first_gid = 1
        for _ in range(recipe.randint(1, 3)):
            self.tilesets.append(random_tileset(recipe, self.cell, first_gid))
            first_gid = max(self.tilesets[-1].sizes) + recipe.choice((1, 1, 30))
        self.object_kinds = [kind for kind in ("tile-objects", "shapes", "text") if kind in recipe.allowed]
        if self.grid["orientation"] == "isometric" and "shapes" in self.object_kinds:
            self.object_kinds.remove("shapes")  # 1.8.2 draws them 2 pixels too high

    def document(self) -> Document:
        kinds = ["tilelayer"] * self.recipe.randint(0, 2)
        kinds += ["objectgroup"] * bool(self.object_kinds) * self.recipe.randint(1, 2)
        kinds += ["imagelayer"] * self.recipe.uses("image-layer")
        self.recipe.shuffle(kinds)
        layers = self.layers(["tilelayer", *kinds], (0, 0))
        return {**self.grid, "tilesets": [tileset.entry for tileset in self.tilesets], "layers": layers}

    def layers(self, kinds: list[str], inherited: Offset) -> list[Document]:
        """One layer of each kind in order, with runs of them wrapped in groups."""
        layers = []
        while kinds:
            is_group = self.recipe.uses("groups", 0.35)
            count = self.recipe.randint(1, len(kinds)) if is_group else 1
            layers.append(self.layer("group" if is_group else kinds[0], kinds[:count], inherited))
            kinds = kinds[count:]
        return layers

    def layer(self, kind: str, members: list[str], inherited: Offset) -> Document:
        recipe = self.recipe
        layer = new_layer(kind, recipe.name(kind))
        if self.layer_names:
            layer["visible"] = not recipe.uses("invisible", 0.3)
        # In 1.8.2, --show-layer and --hide-layer do not match a group's name.
        if kind != "group":
            self.layer_names.append(layer["name"])
        if recipe.uses("opacity", 0.5):
            layer["opacity"] = recipe.randint(20, 99) / 100
        if recipe.uses("tint", 0.5):
            layer["tintcolor"] = recipe.color()
        total = inherited
        if recipe.uses("offsets"):
            total = self.total_offset(kind)
            layer |= {"offsetx": total[0] - inherited[0], "offsety": total[1] - inherited[1]}
        if kind == "group":
            return layer | {"layers": self.layers(members, total)}
        if kind == "imagelayer":
            return layer | self.image(total)
        return layer | (self.tiles() if kind == "tilelayer" else self.objects())

    def total_offset(self, kind: str) -> Offset:
        """In whole pixels: Tiled blurs a mirrored tile anywhere else."""
        if kind == "tilelayer":
            x, y = (self.recipe.randint(-MAX_OFFSET, MAX_OFFSET) for _ in "xy")
            self.tile_offsets.append((x, y))
            return x, y
        # In 1.8.2 any layer's offset widens the canvas, so other layers stay within what tile layers added.
        x, y = (self.recipe.randint(0 if kind == "imagelayer" else min(axis), max(axis))
                for axis in zip(*self.tile_offsets))
        return x, y

    def cells(self, width: int, height: int, density: float) -> np.ndarray:
        """The first cell is never empty."""
        recipe = self.recipe
        flags = [FLIP_X, FLIP_Y] * recipe.uses("flips")
        if self.grid["orientation"] == "hexagonal":
            flags += [TRANSPOSE, TURN_120] * recipe.uses("hex-turns")
        elif flags:
            flags.append(TRANSPOSE)
        gids = [gid for tileset in self.tilesets for gid in tileset.sizes]
        return np.array([
            recipe.choice(gids) | sum(flag for flag in flags if recipe.random() < 0.35)
            if index == 0 or recipe.random() < density else 0
            for index in range(width * height)]).reshape(height, width)

    def tiles(self) -> Document:
        recipe = self.recipe
        encoding, density = recipe.pick(*self.encodings), recipe.choice((0.15, 0.4, 0.7, 1))
        keys = tiledfile.encoding_keys(encoding)
        width, height = self.grid["width"], self.grid["height"]
        if not self.grid["infinite"]:
            return keys | tiledfile.cell_keys(self.cells(width, height, density), encoding)
        side = recipe.choice((4, 8, 16))
        # The chunk at 0,0 keeps objects and images on the canvas.
        others = [(-1, 0), (0, -1), (-1, -1), (1, 0), (-2, 1)]
        corners = [(0, 0), *recipe.sample(others, recipe.randint(1, 3))]
        return keys | {"width": width, "height": height, "chunks": [
            {"x": x * side, "y": y * side, **tiledfile.cell_keys(self.cells(side, side, density), encoding)}
            for x, y in corners]}

    def sure_extent(self) -> tuple[int, int]:
        """A size in pixels that the grid covers in every orientation."""
        return self.grid["width"] * self.cell[0] // 2, self.grid["height"] * self.cell[1] // 2

    def image(self, offset: Offset) -> Document:
        """It stays inside the grid: in 1.8.2 an image never widens the canvas."""
        width, height = (self.recipe.randint(6, extent - start)
                         for extent, start in zip(self.sure_extent(), offset))
        # 1.8.2 reads repeats only from TMX.
        axes = () if self.is_json else ("repeatx", "repeaty")
        repeats = {key: True for key in axes if self.recipe.uses("repeat", 0.6)}
        return sheet(self.recipe, (width, height)) | repeats

    def position(self) -> Document:
        """One that lands on a whole pixel."""
        if self.grid["orientation"] == "isometric":
            x, y = (self.recipe.randint(0, self.grid[side] * 2) * self.cell[1] // 2
                    for side in ("width", "height"))
        else:
            x, y = (self.recipe.randint(-8, extent * 2) for extent in self.sure_extent())
        return {"x": x, "y": y}

    def objects(self) -> Document:
        recipe = self.recipe
        items = [random_object(recipe, recipe.choice(self.object_kinds), recipe.choice(self.tilesets))
                 | self.position() for _ in range(recipe.randint(2, 8))]
        color = {"color": recipe.color()} if recipe.random() < 0.7 else {}
        return {"draworder": recipe.pick("topdown", "index"), "objects": items, **color}
