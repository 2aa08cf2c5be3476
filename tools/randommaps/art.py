"""Random images and tilesets."""
from dataclasses import dataclass

from PIL import Image, ImageDraw

import tiledfile
from tiledfile import Document

from .recipe import Recipe

Size = tuple[int, int]
KEY = (255, 0, 255, 255)


@dataclass
class Tileset:
    entry: Document  # as a map lists it
    sizes: dict[int, Size]  # by gid


def picture(recipe: Recipe, size: Size, hole: tuple[int, ...] = (0, 0, 0, 0)) -> Image.Image:
    """Blocks of colour with no symmetry, so that any flip, turn or shift shows."""
    def color() -> tuple[int, ...]:
        return (*recipe.randbytes(3), recipe.randint(40, 230) if recipe.uses("translucent-art", 0.4) else 255)

    width, height = size
    image = Image.new("RGBA", size, color())
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, width * 2 // 3, height // 4), color())
    pen.rectangle((0, 0, width // 4, height - 1), color())
    pen.ellipse((width // 2, height // 2, width - 2, height - 2), color())
    if recipe.random() < 0.6:
        pen.polygon([(width // 3, 0), (width, 0), (width, recipe.randrange(height))], hole)
    return image


def save(recipe: Recipe, image: Image.Image) -> Document:
    name = recipe.name("image") + ".png"
    image.save(recipe.folder / name)
    return {"image": name, "imagewidth": image.width, "imageheight": image.height}


def sheet(recipe: Recipe, tile: Size, columns: int = 1, rows: int = 1, margin: int = 0,
          spacing: int = 0) -> Document:
    """An image of tiles, perhaps with a colour key. Its gutters are opaque, so that any leak shows."""
    is_keyed = recipe.uses("colour-key", 0.7)
    pitch = tile[0] + spacing, tile[1] + spacing
    border = 2 * margin - spacing
    image = Image.new("RGBA", (columns * pitch[0] + border, rows * pitch[1] + border), "lime")
    for row in range(rows):
        for column in range(columns):
            art = picture(recipe, tile, KEY) if is_keyed else picture(recipe, tile)
            image.paste(art, (margin + column * pitch[0], margin + row * pitch[1]))
    return save(recipe, image) | ({"transparentcolor": "#ff00ff"} if is_keyed else {})


def tile_size(recipe: Recipe, cell: Size) -> Size:
    if recipe.uses("oversize", 0.6):
        return recipe.randint(6, cell[0] * 2), recipe.randint(6, cell[1] * 3)
    return cell


def frames(recipe: Recipe, ids: range) -> list[Document]:
    return [{"tileid": recipe.choice(ids), "duration": recipe.randint(1, 4) * 50}
            for _ in range(recipe.randint(1, 4))]


def atlas(recipe: Recipe, cell: Size) -> tuple[Document, dict[int, Size]]:
    size, columns, rows = tile_size(recipe, cell), recipe.randint(1, 4), recipe.randint(2, 3)
    margin, spacing = (recipe.randint(0, 3), recipe.randint(0, 3)) if recipe.uses("margins") else (0, 0)
    ids = range(columns * rows)
    tileset: Document = {"tilewidth": size[0], "tileheight": size[1], "margin": margin, "spacing": spacing,
                         "columns": columns, **sheet(recipe, size, columns, rows, margin, spacing)}
    if recipe.uses("animation"):
        tileset["tiles"] = [{"id": tile, "animation": frames(recipe, ids)} for tile in recipe.sample(ids, 2)]
    return tileset, dict.fromkeys(ids, size)


def collection(recipe: Recipe, cell: Size) -> tuple[Document, dict[int, Size]]:
    """Not animated: fitting a frame of another size to its tile is newer than 1.8.2."""
    sizes = {number: tile_size(recipe, cell) for number in sorted(recipe.sample(range(12), 4))}
    widths, heights = zip(*sizes.values())
    tiles = [{"id": number, **save(recipe, picture(recipe, size))} for number, size in sizes.items()]
    return {"tilewidth": max(widths), "tileheight": max(heights), "columns": 0, "tiles": tiles}, sizes


def random_tileset(recipe: Recipe, cell: Size, first_gid: int) -> Tileset:
    tileset, sizes = (collection if recipe.uses("collection", 0.6) else atlas)(recipe, cell)
    tileset |= {"name": recipe.name("tiles"), "tilecount": len(sizes)}
    if recipe.uses("tile-offset", 0.7):
        tileset["tileoffset"] = {"x": recipe.randint(-9, 9), "y": recipe.randint(-9, 9)}
    if recipe.uses("alignment"):
        tileset["objectalignment"] = recipe.choice(
            "topleft top topright left center right bottomleft bottom bottomright".split())
    storage = recipe.pick("inline", "tsx", "tsj")
    if storage != "inline":
        source = f"{tileset['name']}.{storage}"
        tiledfile.write(recipe.folder / source, {"type": "tileset", **tileset})
        tileset = {"source": source}
    return Tileset({"firstgid": first_gid, **tileset},
                   {first_gid + number: size for number, size in sizes.items()})
