"""random_edits.py TMRENDER FONTS incremental|watch SEED STEPS

Edits a project in the current folder at random. After each edit, each picture that a fresh run
writes must be in out/ too. A file has a few versions, so edits often restore an earlier state.
"""
import io
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

tmrender, fonts, mode, seed, steps = sys.argv[1:]
rng = random.Random(int(seed))
MISSING = None


def atlas(*colors: str) -> bytes:
    image = Image.new("RGB", (8, 4), colors[0])
    image.paste(colors[1], (4, 0, 8, 4))
    data = io.BytesIO()
    # Without compression, all versions have one size.
    image.save(data, "png", compress_level=0)
    return data.getvalue()


def tmx(content: str) -> str:
    return f'<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">{content}</map>'


def tile_maps(tileset: str) -> list[str]:
    return [tmx(f'<tileset firstgid="1" source="{tileset}"/><layer name="Ground" width="2" height="1">'
                f'<data encoding="csv">{cells}</data></layer>') for cells in ("1,2", "2,1", "2,2")]


def tsx(image: str) -> str:
    return f'<tileset name="art" tilewidth="4" tileheight="4"><image source="{image}"/></tileset>'


def backdrop(image: str) -> str:
    return tmx(f'<imagelayer name="Back"><image source="{image}"/></imagelayer>')


def svg(x: int) -> str:
    return ('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">'
            f'<image href="linked.png" x="{x}" width="8" height="4"/></svg>')


def pattern_world(step: int) -> str:
    return json.dumps({"patterns": [{"regexp": r"p(\d)_(\d)\.tmx", "multiplierX": step, "multiplierY": 4}]})


def project(color: str) -> str:
    door = {"type": "class", "name": "door", "color": color, "useAs": ["object"]}
    return json.dumps({"propertyTypes": [door]})


ATLASES = [atlas("red", "blue"), atlas("lime", "blue"), atlas("red", "white"), MISSING]
FONTS = [Path(fonts, name).read_bytes() for name in ("DejaVuSerif.ttf", "DejaVuSerif-Bold.ttf")]
OPTIONS = ["", "--scale 2", "--scale 3", "--background pink", "--hide-layer Ground",
           "--sprite m/hero.png@0,0", "--project m/game.tiled-project",
           "--project m/game.tiled-project --scale 2"]
VERSIONS: dict[str, Sequence[str | bytes | None]] = {
    "m/a.tmx": [*tile_maps("art.tsx"), "<map", MISSING],
    "m/sub/b.tmx": [*tile_maps("../art.tsx"), *tile_maps("../other.tsx"), MISSING],
    "m/art.tsx": [tsx("one.png"), tsx("two.png"), tsx("deep/three.png"), "<tileset", MISSING],
    "m/art.tsj": [MISSING,
                  json.dumps({"type": "tileset", "image": "two.png", "tilewidth": 4, "tileheight": 4})],
    "m/other.tsx": [tsx("two.png"), tsx("one.png")],
    "m/one.png": ATLASES,
    "m/ONE.png": ATLASES[::-1],
    "m/two.png": ATLASES[1:],
    "m/deep/three.png": ATLASES[::-1],
    "m/hero.png": ATLASES,
    "m/backdrop.tmx": [backdrop("drawing.svg"), backdrop("a.tmx"), backdrop("one.png")],
    "m/drawing.svg": [svg(0), svg(2)],
    "m/linked.png": ATLASES,
    "m/objects.tmx": [tmx(f'<objectgroup><object template="door.tx" x="{x}" y="0"/></objectgroup>')
                      for x in (0, 2)],
    "m/door.tx": [*(f'<template><object type="door" width="{w}" height="3"/></template>' for w in (3, 5)),
                  MISSING],
    "m/game.tiled-project": [project("#ffff0000"), project("#ff0000ff")],
    "m/text.tmx": [tmx(f'<objectgroup><object width="8" height="4"><text pixelsize="5" fontfamily="{family}">'
                       'Rg</text></object></objectgroup>') for family in ("DejaVu Serif", "sans-serif")],
    "fonts/a.ttf": [MISSING, *FONTS],
    "fonts/sub/b.ttf": [MISSING, *FONTS],
    "m/all.world": [pattern_world(8), pattern_world(10)],
    "m/p0_0.tmx": tile_maps("art.tsx"),
    "m/p1_0.tmx": [MISSING, *tile_maps("art.tsx")],
    "m/p1_1.tmx": [MISSING, *tile_maps("art.tsx")],
    "options": [f"-q m m/all.world --font-dir fonts {missing} {option}"
                for missing in ("--allow-missing", "") for option in OPTIONS],
}


def save(name: str, content: str | bytes | None) -> None:
    """It keeps the file's time, as a careless copy or a coarse clock would."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        path.unlink(missing_ok=True)
        return
    written = rng.choice([path, Path("saving")])
    written.write_bytes(content if isinstance(content, bytes) else content.encode())
    os.utime(written, (1e9, 1e9))
    written.rename(path)


def pixels(path: Path) -> object:
    if not path.exists():
        return None
    with Image.open(path) as image:
        return image.size, image.convert("RGBA").tobytes()


def render(*words: str) -> int:
    return subprocess.run([tmrender, "@options", *words], stderr=subprocess.DEVNULL).returncode


def stale_pictures() -> list[str]:
    return [str(path) for path in Path("fresh").rglob("*.png")
            if pixels(path) != pixels(Path("out", path.relative_to("fresh")))]


def check() -> int:
    """Returns how many pictures were compared."""
    shutil.rmtree("fresh", ignore_errors=True)
    status = render("-o", "fresh/")
    if mode == "incremental":
        assert render("--incremental", "-o", "out/") == status
    deadline = time.monotonic() + (120 if mode == "watch" else 0)
    while stale := stale_pictures():
        assert time.monotonic() < deadline, f"stale: {stale}"
        time.sleep(0.01)
    return len(list(Path("fresh").rglob("*.png")))


def edit_and_check() -> None:
    compared = check()
    for step in range(int(steps)):
        name = rng.choice([*VERSIONS, "options"])
        number = rng.randrange(len(VERSIONS[name]))
        print(f"step {step}: version {number} of {name}")
        save(name, VERSIONS[name][number])
        compared += check()
    assert compared > 3 * int(steps)


for file, versions in VERSIONS.items():
    save(file, versions[0])
if mode == "watch":
    command = [tmrender, "@options", "--watch", "-o", "out/"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as watch:
        try:
            edit_and_check()
        finally:
            watch.terminate()
else:
    edit_and_check()
