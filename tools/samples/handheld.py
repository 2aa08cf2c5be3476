"""One screen of a handheld game, whose atlas has four shades in the order that such consoles use."""
from pathlib import Path

from PIL import Image

SHADES = [224, 248, 208, 136, 192, 112, 52, 104, 86, 8, 24, 32]
# Each digit is the index of a pixel.
TILES = {
    ".": "00000000 00000100 00000000 01000000 00000000 00000010 00010000 00000000",
    "#": "33333333 11131111 22232222 22232222 33333333 11111113 22222223 22222223",
    "~": "22222222 21122222 22211222 22222222 22222222 22222112 12222221 22222222",
    "o": "00333300 03000030 00311300 03111230 31011223 31111223 03122230 00333300",
}
ROWS = """
#########..#########
#oo................#
#o.................#
#.....~~~~~........#
#....~~~~~~~~...####
.....~~~~~~~~.......
.......~~~~.........
#...............####
#..o............oo.#
####################
""".split()


def write(folder: Path) -> None:
    atlas = Image.new("P", (8 * len(TILES), 8))
    atlas.putpalette(SHADES)
    atlas.putdata([int(digit) for y in range(8) for tile in TILES.values() for digit in tile.split()[y]])
    atlas.save(folder / "tiles.png")
    size = f'width="{len(ROWS[0])}" height="{len(ROWS)}"'
    count = len(TILES)
    cells = ",\n".join(",".join(str(list(TILES).index(cell) + 1) for cell in row) for row in ROWS)
    (folder / "cave.tmx").write_text(f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" {size} tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" tilecount="{count}" columns="{count}">
  <image source="tiles.png" width="{atlas.width}" height="{atlas.height}"/>
 </tileset>
 <layer id="1" name="Ground" {size}>
  <data encoding="csv">
{cells}
</data>
 </layer>
</map>
""")
