"""Fill a folder with one fuzz target's scratch files, seeds and dictionary: prepare.py TARGET FOLDER.

Seeds come from testdata/ and words from the sources, so neither goes out of date.
"""
import itertools
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
TESTDATA = REPOSITORY / "testdata"
LARGEST_SEED = 16384
TILED_SUFFIXES = [".tmx", ".tmj", ".tsx", ".tx", ".world"]
IMAGE_SUFFIXES = [".ppm", ".png", ".jpg", ".bmp", ".gif", ".tga", ".webp", ".svg", ".aseprite", ".ase"]

PICTURE_OPTIONS = [
    "--allow-missing",
    "--scale 1.5 --background map --allow-missing",
    "--scale 0.3 --filter nearest --ignore-visibility --compression small",
    "--tilesize 24 --filter smooth --anti-aliasing --advance-animations 350",
    "--isometric --size 200 --allow-missing",
    "--orientation hexagonal --hide-layer *1 --hide-object a* --format jpeg --quality 50",
    "--bounds content --overlay grid,coords,collision,names --highlight 1,1 --opacity *=0.5",
    "--viewport 90x60 --center 1.5,2 --origin left --orientation isometric",
    "--depth-sort --sprite files/atlas.png@1,1,2 --reveal 1,1 --crop 3,3,50,40",
    "--crop-cells 0,0,2,2 --scale 2 --hide-shapes --format tga",
    "--depth-sort --filter smooth --scale 3 --bounds content --allow-missing",
    "--isometric --bounds content --overlay collision,names,grid --viewport 64x48 --allow-missing",
    "--size 1 --reveal 0,0 --allow-missing",
    "--crop-object a --bounds map --orientation staggered",
]
# What the test data has little of: roofs, levels, missing fonts, a map as an image, a DTD.
RARE_MAP = """<!DOCTYPE map [<!ATTLIST map width CDATA #IMPLIED>]>
<map orientation="{}" width="3" height="2" tilewidth="32" tileheight="16" hexsidelength="8" skewx="3">
<tileset firstgid="1" tilewidth="32" tileheight="32"><tileoffset x="1" y="2"/><image source="atlas.png"/>
<tile id="0"><objectgroup><object x="1" y="1" width="9" height="9"/></objectgroup>
<animation><frame tileid="0" duration="50"/><frame tileid="1" duration="70"/></animation></tile></tileset>
<layer name="roof" width="3" height="2" offsetx="0" offsety="0" parallaxx="1">
<properties><property name="z" value="1"/></properties><data encoding="csv">1,1,0,2,1,2</data></layer>
<imagelayer repeatx="1" offsetx="2" opacity="0.5"><image source="{}"/></imagelayer>
<objectgroup><properties><property name="z" value="1"/></properties>
<object name="a" gid="1" x="9" y="30" width="20" height="9" rotation="10"/>
<object x="2" y="2" width="80" height="40"><text fontfamily="X" pixelsize="9" wrap="1">a \u4e2d \u05d0</text>
</object></objectgroup></map>"""
RARE_IMAGES = [
    b"P5 # grey\n2 1\n255\nab",
    b"P6\n1 2\n255\nabcdef",
    b'<!DOCTYPE svg [<!ENTITY a "<g id=\'b\'/>"><!ENTITY n "9"><!ATTLIST svg x CDATA "1">]>'
    b'<svg width="&n;" height="9">&a;<style><![CDATA[g>g{}]]></style>&a;<image href="atlas"/></svg>',
]
ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]
GRID_OPTIONS = [
    "--atlas files/atlas.png --atlas-tile 32 --allow-missing",
    "--atlas files/atlas.png --atlas-tile 8x4 --atlas-margin 1 --atlas-spacing 2 --first-id 1 --columns 2",
    "--palette 0=red,1=#8000ff00,0x2=blue,-1=gold --cell 6x4 --orientation hexagonal --allow-missing",
    "--palette 1=red --cell 2 --columns 25 --add-layer files/scenery.json --allow-missing",
]
GRIDS = ['sep=;\r\nTitle\r\n"0";1.0\r\n0x2;-1\r\n', "map = [[1, 2], // top\n [2, 1]];", "0\t1\n2\t1e0\n"]
COMMANDS = [
    "render -o out/{name}.png --shard 1/2 --frames 2 --frame-duration 50 --animate --duration 100",
    "check --golden g --tolerance 2 --max-diff-pixels 3 --ignore 0,0,4,4",
    "diff --json",
    "info --at 3,4",
    "--channels rgb --fit 40x30 -o a.png",
    "pyramid --zoom 0-2 --piece-size 64",
    "generate --cells 9x9 --seed 3 --style random",
]
LINT_OPTIONS = [
    "lint --link map,place --start fuzzed",
    "lint --link map,x,y --link-pixels --require-layer a --enable duplicate-layer --enable unused-tileset",
    "lint --link *={map},{x},{y}* --link p*={map}:{object} --enable unknown-class --enable unknown-property",
]
PIECE_SHAPES = ["1 1 300 1", "1 32767 3 1", "3 100 40 3", "3 10922 3 1", "4 64 64 2", "4 9000 2 1"]
VALUES = ["0", "-1", "0.5", "1e-9", "1e12", "-1e12", "nan", "inf", "65536", "4194304", "268435455",
          "2147483647", "-2147483648", "4294967295", "3758096385", "#80ff0000", "fuzzed", "\\xff\\xfe",
          "{map}", "{x}", "{y}", "{object}", "/* */", "\\\\/", "<![CDATA[", "&#10;"]


def files(*suffixes: str) -> list[Path]:
    return [path for path in sorted(TESTDATA.rglob("*"))
            if path.suffix in suffixes and path.stat().st_size <= LARGEST_SEED]


def with_options(lines: list[str], contents: list[bytes], each: int) -> Iterator[bytes]:
    turns = itertools.cycle(lines)
    for content in contents:
        for line in itertools.islice(turns, each):
            yield f"{line}\n".encode() + content


def cell_seeds() -> Iterator[bytes]:
    pattern = rb'<data encoding="(\w+)"(?: compression="(\w+)")?>\s*(?:<chunk[^>]*>)?([^<]+)<'
    for path in files(".tmx"):
        for encoding, compression, text in re.findall(pattern, path.read_bytes()):
            yield b"%s %s\n%s" % (encoding, compression or b"none", text)


def option_seeds() -> Iterator[bytes]:
    inputs = itertools.cycle(path.name for path in files(".tmx")[::7] if " " not in path.name)
    for command, options in itertools.product(COMMANDS, PICTURE_OPTIONS):
        yield f"{command} {options} files/{next(inputs)}".encode()
    for options in GRID_OPTIONS:
        yield f"{options} files/export.csv".encode()
    for options in LINT_OPTIONS:
        yield f"{options} --project files/game.tiled-project files/yard.tmx".encode()


def seeds(target: str) -> Iterator[bytes]:
    def read(*suffixes: str) -> list[bytes]:
        return [path.read_bytes() for path in files(*suffixes)]

    grids = read(".csv") + [text for text in read(".json") if text.startswith(b"[")]
    grids += [text.encode(encoding) for text in GRIDS for encoding in ("utf-8", "utf-16")]
    rare = [RARE_MAP.format(orientation, files(".tmx")[0].name).encode() for orientation in ORIENTATIONS]
    rare += [f'<?xml version="1.0" encoding="{name}"?>{rare[0].decode()}'.encode(name, "replace")
             for name in ("utf-16", "cp1252")]
    rich = [path.read_bytes() for path in sorted((REPOSITORY / "tests/cli/rich").glob("rich.*"))]
    classed = [path.read_bytes() + b"\0" + project for path in sorted(TESTDATA.glob("lint/*.tmx"))
               for project in read(".tiled-project")]
    return {
        "map": itertools.chain(with_options(PICTURE_OPTIONS, read(".tmx", ".tmj", ".json", ".js"), 2),
                               with_options(PICTURE_OPTIONS, rare, len(PICTURE_OPTIONS))),
        "lint": itertools.chain(with_options(LINT_OPTIONS, rich + read(*TILED_SUFFIXES), 1),
                                with_options(LINT_OPTIONS, classed, len(LINT_OPTIONS))),
        "diff": (b"\n" + a + b"\0" + b for a, b in itertools.pairwise(rich + read(".tmx", ".tmj"))),
        "world": with_options(PICTURE_OPTIONS, read(".world"), 4),
        "grid": with_options(GRID_OPTIONS, grids, len(GRID_OPTIONS)),
        "image": iter(read(*IMAGE_SUFFIXES) + RARE_IMAGES),
        "animation": iter(read(".gif", ".webp") + [png for png in read(".png") if b"acTL" in png]),
        "cells": cell_seeds(),
        "deflate": with_options(PIECE_SHAPES, read(".bmp", ".tga", ".csv"), len(PIECE_SHAPES)),
        "options": option_seeds(),
    }[target]


def dictionary(target: str) -> Iterator[str]:
    tiled_forms = ['{}', ' {}=\\"1\\"', '\\"{}\\":1,', "<{}/>"]
    sources, forms = {
        "map": ("load/t*/*.c", tiled_forms),
        "lint": ("load/tiled/*.c game/*.c", tiled_forms),
        "diff": ("load/t*/*.c", tiled_forms),
        "world": ("load/tiled/read_world.c", ['\\"{}\\":1,']),
        "grid": ("cli/options/grid_options.c", [" --{} "]),
        "image": ("codec/**/*.c", ["{}"]),
        "animation": ("codec/**/*.c", ["{}"]),
        "cells": ("load/tree/cell_decoder.c", ["{}"]),
        "deflate": ("codec/png/*.c", ["{}"]),
        "options": ("cli/**/*.c", ["{}", " --{} "]),
    }[target]
    paths = [path for pattern in sources.split() for path in (REPOSITORY / "src").glob(pattern)]
    assert paths, f"no source file matches {sources}"
    words = {word for path in paths for word in re.findall(r'"([a-z][A-Za-z0-9-]+)"', path.read_text())}
    for entry in VALUES + [form.format(word) for word in sorted(words) for form in forms]:
        yield f'"{entry}"\n'


def fill_scratch(scratch: Path) -> None:
    """files/ holds what lies beside any map, and worlds/all/ any world, so seeds find what they name."""
    shutil.copytree(TESTDATA / "conformance", scratch, ignore=shutil.ignore_patterns("expected"))
    worlds = {path.parent for path in files(".world")}
    for folder in sorted({path.parent for path in files(".tmx", ".tmj", ".json")}):
        shutil.copytree(folder, scratch / ("worlds/all" if folder in worlds else "files"), dirs_exist_ok=True)
    shutil.copy(TESTDATA / "recipes" / "grid" / "atlas.png", scratch / "files")
    (scratch / "no-fonts").mkdir()


def main() -> None:
    target, folder = sys.argv[1], Path(sys.argv[2])
    for name in "scratch", "seeds":
        shutil.rmtree(folder / name, ignore_errors=True)
    fill_scratch(folder / "scratch")
    (folder / "seeds").mkdir()
    for number, seed in enumerate(seeds(target)):
        (folder / "seeds" / str(number)).write_bytes(seed)
    (folder / "dictionary").write_text("".join(dictionary(target)))


if __name__ == "__main__":
    main()
