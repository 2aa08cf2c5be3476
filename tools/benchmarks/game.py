"""A project the size of a large game, made by copying the middle-sized maps of a table."""
import json
import os
import shutil
import subprocess
from pathlib import Path

MAP_COUNT = 1200
MIN_CELLS = 400
MAX_PIXELS = 4_000_000


def files_of(renderer: list[str], source: Path) -> list[Path]:
    """The map and all that it needs, or nothing if it is no sound TMX map of a usual size."""
    done = subprocess.run([*renderer, "info", "--json", str(source)], capture_output=True)
    if done.returncode or done.stderr or source.suffix != ".tmx":
        return []
    info = json.loads(done.stdout)
    is_usual = info["columns"] * info["rows"] >= MIN_CELLS and info["width"] * info["height"] <= MAX_PIXELS
    return [Path(name).resolve() for name in info["files"]] if is_usual and not info["missing"] else []


def write(renderer: list[str], sources: list[Path], folder: Path) -> list[Path]:
    """Returns the maps. Each copy lies beside its original, and ends in a comment of its own."""
    needs = [files for source in sources if (files := files_of(renderer, source))]
    top = os.path.commonpath([file.parent for files in needs for file in files])
    for file in {file for files in needs for file in files[1:]}:
        copy = folder / file.relative_to(top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    maps = []
    for number in range(MAP_COUNT):
        original = needs[number % len(needs)][0]
        copy = (folder / original.relative_to(top)).with_stem(f"{original.stem}-{number}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(original.read_bytes() + f"<!-- {number} -->\n".encode())
        maps.append(copy)
    return maps
