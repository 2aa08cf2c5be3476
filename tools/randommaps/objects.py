"""Random objects. None has a position yet."""
import tiledfile
from tiledfile import FLIP_X, FLIP_Y, Document

from .art import Tileset
from .recipe import Recipe

WORDS = "North gate Inn Shop well of the 42 keys".split()


def tile_object(recipe: Recipe, tileset: Tileset) -> Document:
    """It always has a size: without one, Tiled may drop it from a JSON map."""
    gid, size = recipe.choice(list(tileset.sizes.items()))
    # An odd side can be centred on a half pixel, where Tiled blurs a tile or reads its neighbour.
    width, height = (side + side % 2 for side in size)
    if (width, height) != size:
        recipe.used.add("stretch")
    if recipe.uses("stretch", 0.5):
        width, height = recipe.randrange(8, 50, 2), recipe.randrange(8, 50, 2)
    if recipe.uses("flips"):
        gid |= recipe.choice((0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y))
    return {"gid": gid, "width": width, "height": height}


def shape(recipe: Recipe) -> Document:
    kind = recipe.pick("rectangle", "ellipse", "point", "polygon", "polyline")
    if kind == "point":
        return {"point": True}
    if kind in ("polygon", "polyline"):
        return {kind: [{"x": recipe.randint(-40, 40), "y": recipe.randint(-40, 40)}
                       for _ in range(recipe.randint(3, 6))]}
    size = {"width": recipe.randint(6, 60), "height": recipe.randint(6, 60)}
    return size | ({"ellipse": True} if kind == "ellipse" else {})


def text(recipe: Recipe) -> Document:
    """In tmrender's built-in font, and short of wrapping, since glyph widths differ a little."""
    lines = [" ".join(recipe.sample(WORDS, 2)) for _ in range(recipe.randint(1, 2))]
    valign = recipe.choice(("top", "center", "bottom"))
    # 1.8.2 rounds line heights otherwise, so a centred block can land on a half pixel and blur its rule.
    underline = valign != "center" and recipe.random() < 0.3
    return {"width": 130, "height": 50, "text": {
        "text": "\n".join(lines), "fontfamily": "DejaVu Sans", "pixelsize": recipe.randint(11, 18),
        "color": recipe.color(), "bold": recipe.random() < 0.3, "underline": underline,
        "halign": recipe.choice(("left", "center", "right")), "valign": valign,
    }}


def instance(recipe: Recipe, item: Document, tileset: Tileset) -> Document:
    """Move the object into a template. It is JSON, because 1.8.2 does not read .tx files."""
    name = recipe.name("template") + ".tj"
    uses_tiles = {"tileset": tileset.entry} if "gid" in item else {}
    tiledfile.write(recipe.folder / name, {"type": "template", "object": item, **uses_tiles})
    return {"template": name}


def random_object(recipe: Recipe, kind: str, tileset: Tileset) -> Document:
    recipe.used.add(kind)
    if kind == "tile-objects":
        item = tile_object(recipe, tileset)
    else:
        item = shape(recipe) if kind == "shapes" else text(recipe)
    item["visible"] = not recipe.uses("invisible", 0.15)
    # A template can only refer to an external tileset.
    if "source" in tileset.entry and recipe.uses("templates", 0.5):
        item = instance(recipe, item, tileset)
    if recipe.uses("rotation", 0.5):
        item["rotation"] = recipe.choice((recipe.randrange(-90, 271, 90), recipe.randint(-1800, 3600) / 10))
    return item
