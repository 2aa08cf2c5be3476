"""A random case: a map or a world, and the flags to render it with."""
from pathlib import Path

import tiledfile
from cases import Case

from .maps import RandomMap
from .recipe import Recipe


def write_map(recipe: Recipe, stem: str) -> tuple[Path, list[str]]:
    """Returns the file and the names of its layers."""
    path = recipe.folder / f"{stem}.{recipe.pick('tmx', 'tmj')}"
    tile_map = RandomMap(recipe, is_json=path.suffix == ".tmj")
    tiledfile.write(path, tile_map.document())
    return path, tile_map.layer_names


def write_world(recipe: Recipe) -> tuple[Path, list[str]]:
    """Some maps are listed and others found by a pattern. Returns the file and all layer names."""
    listed = [write_map(recipe, recipe.name("listed")) for _ in range(recipe.randint(1, 2))]
    found = [write_map(recipe, f"area_{x}_{y}")
             for x, y in recipe.sample([(0, 0), (1, 0), (0, 1), (-1, 1)], recipe.randint(0, 2))]
    path = recipe.folder / "maps.world"
    tiledfile.write(path, {
        "type": "world",
        "maps": [{"fileName": file.name, "x": recipe.randint(-200, 200), "y": recipe.randint(-200, 200)}
                 for file, _ in listed],
        "patterns": [{"regexp": r"area_(-?\d+)_(-?\d+)\.tm[xj]", "multiplierX": recipe.randint(80, 200),
                      "multiplierY": recipe.randint(80, 200), "offsetX": recipe.randint(-50, 50)}],
    })
    return path, [name for _, names in listed + found for name in names]


def random_flags(recipe: Recipe, layer_names: list[str]) -> list[str]:
    flags = []
    if recipe.uses("show-layer"):
        for name in recipe.sample(layer_names, (len(layer_names) + 1) // 2):
            flags += ["--show-layer", recipe.choice((name, name.upper()))]
        # Selecting only invisible layers is an error on purpose. The first layer is always visible.
        if "invisible" in recipe.used:
            flags += ["--show-layer", layer_names[0]]
    if len(layer_names) > 1 and recipe.uses("hide-layer"):
        flags += ["--hide-layer", recipe.choice(layer_names[1:])]
    if recipe.uses("ignore-visibility"):
        flags.append("--ignore-visibility")
    if "animation" in recipe.used:
        flags += ["--advance-animations", str(recipe.randrange(0, 1500, 25))]
    # Any other scaling is filtered differently on purpose.
    if recipe.uses("scale"):
        flags += ["--scale", str(recipe.randint(2, 3)), "--no-smoothing"]
    return flags


def generate(seed: int, index: int, folder: Path) -> tuple[Case, list[str]]:
    """Write the case's files into `folder`, and return it with the features that it uses."""
    recipe = Recipe(f"{seed} {index}", folder)
    path, layer_names = write_world(recipe) if recipe.uses("world") else write_map(recipe, "map")
    flags = random_flags(recipe, layer_names)
    case = Case(str(index), "random", path, flags, folder / "expected.png", recipe.rule())
    return case, sorted(recipe.used)
