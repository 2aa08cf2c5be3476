"""Sprites that are drawn letter by letter."""
from PIL import Image

from .paint import blank, grounded, shade
from .palette import RED, SAND, SLATE, STRAW, WOOD

COLORS = {"R": RED[3], "r": RED[1], "f": SAND[3], "e": WOOD[0], "B": SLATE[3], "b": SLATE[1], "W": WOOD[3],
          "w": WOOD[1], "Y": STRAW[3]}
PLAYER = """
...RRRR...
..RRRRRr..
.RRRRRRrr.
..wffffw..
..feffef..
..ffffff..
...ffff...
..BBBBBb..
.BBBBBBbb.
.fBBBBBbf.
.fwwYYwwf.
..BBBBBb..
..bb..bb..
..bb..bb..
..ww..ww..
"""
CHEST = """
.WWWWWWWWWW.
WYWWWWWWWWYW
WYWWWWWWWWYW
wYwwwYYwwwYw
WYWWWYYWWWYW
WYWWWWWWWWYW
wYwwwwwwwwYw
"""


def figure(art: str) -> Image.Image:
    """On a 16 x 20 sprite, near its bottom."""
    rows = art.split()
    letters = shade(blank((len(rows[0]), len(rows))), lambda x, y: COLORS.get(rows[y][x]))
    image = blank((16, 20))
    image.paste(letters, ((16 - letters.width) // 2, 18 - letters.height))
    return grounded(image, (7, 17), 5)
