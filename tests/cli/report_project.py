"""Write two versions of a project, old/ and new/, that differ in 300 maps. The argument is their folder."""
import random
import sys
from pathlib import Path

from PIL import Image

TILE = 16
EMPTY, GRASS, SAND, WATER, RED, YELLOW, GLASS = range(7)
COLORS = [(70, 150, 70, 255), (210, 190, 140, 255), (50, 90, 200, 255), (255, 0, 0, 255), (255, 255, 0, 255),
          (0, 200, 255, 128)]
ODD_NAME = "\"'><script>alert(1)<!-- $x #?%20 &amp;+{data}.tmx"
ODD_VALUE = "</script><img src=x>"
ATLAS_USERS = 287
LARGE_ROUTE = 7  # Its picture is large enough to be kept as a mosaic.


def write_atlas(path: Path, colors: list[tuple[int, int, int, int]]) -> None:
    atlas = Image.new("RGBA", (TILE * len(colors), TILE))
    for index, color in enumerate(colors):
        atlas.paste(color, (TILE * index, 0, TILE * (index + 1), TILE))
    atlas.save(path)


def map_text(rows: list[list[int]], atlas: str = "plain.png", door: str | None = None) -> str:
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    tile_size = f'tilewidth="{TILE}" tileheight="{TILE}"'
    cells = ",".join(str(gid) for row in rows for gid in row)
    objects = "" if door is None else f"""<objectgroup id="2" name="Doors" visible="0">
        <object id="7" name="gate" x="32" y="32" width="16" height="16"><properties>
        <property name="destination" value="{door.replace('<', '&lt;')}"/>
        </properties></object>
        <object type="trap" x="8" y="{len(door)}"/></objectgroup>"""
    return f"""<map orientation="orthogonal" {size} {tile_size}>
        <tileset firstgid="1" name="land" {tile_size}><image source="{atlas}"/></tileset>
        <layer id="1" name="Ground" {size}><data encoding="csv">{cells}</data></layer>{objects}</map>"""


def field(width: int, height: int, seed: int = 0) -> list[list[int]]:
    chance = random.Random(seed)
    return [[chance.choice([GRASS, SAND, WATER]) for _ in range(width)] for _ in range(height)]


def town(gid: int) -> str:
    """Two cells, far apart, have that tile."""
    rows = field(80, 60)
    rows[9][11] = rows[50][70] = gid
    return map_text(rows)


def shore(gid: int) -> str:
    """A cell at the left edge of a wide map has that tile."""
    rows = field(80, 6)
    rows[3][0] = gid
    return map_text(rows)


def versions() -> dict[str, tuple[str | None, str | None]]:
    """Each map's old and new text, or None where it is absent."""
    opacities = [EMPTY, GLASS, RED]
    maps: dict[str, tuple[str | None, str | None]] = {
        "town.tmx": (town(YELLOW), town(RED)),
        "opacity.tmx": (map_text([opacities] * 3), map_text([[gid] * 3 for gid in opacities])),
        "grown.tmx": (map_text(field(3, 2)), map_text(field(5, 4))),
        "turned.tmx": (map_text(field(6, 3)), map_text(field(3, 5))),
        ODD_NAME: (map_text(field(4, 4), door="cave"), map_text(field(4, 4), door=ODD_VALUE)),
        "added.tmx": (None, map_text(field(9, 7))),
        "removed.tmx": (map_text([[GLASS] * 5] * 30), None),
        "first.tmx": (map_text(field(6, 6)), None),
        "renamed.tmx": (None, map_text(field(6, 6))),
        "mended.tmx": ("<map", map_text(field(7, 7))),
        "broken.tmx": (map_text(field(8, 8)), "<map"),
        "lost.tmx": (map_text(field(8, 9)), map_text(field(8, 9), "gone.png")),
        "never.tmx": ("<map", "<map "),
        "shore.tmx": (shore(YELLOW), shore(RED)),
        "same.tmx": (map_text(field(2, 2)),) * 2,
    }
    for number in range(ATLAS_USERS):
        rows = field(19, 14, number) if number == LARGE_ROUTE else field(12, 9, number)
        maps[f"route-{number:03}.tmx"] = (map_text(rows, "land.png"),) * 2
    return maps


def main() -> None:
    folders = [Path(sys.argv[1], name) for name in ("old", "new")]
    for folder, grass in zip(folders, [COLORS[0], (200, 120, 40, 255)]):
        folder.mkdir(parents=True)
        write_atlas(folder / "plain.png", COLORS)
        write_atlas(folder / "land.png", [grass, *COLORS[1:]])
    for name, texts in versions().items():
        for folder, text in zip(folders, texts):
            if text:
                (folder / name).write_text(text)


if __name__ == "__main__":
    main()
