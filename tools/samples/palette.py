"""Colour ramps, each of five tones from dark to light."""
from PIL import ImageColor

Color = tuple[int, ...]
Ramp = list[Color]


def ramp(codes: str) -> Ramp:
    return [ImageColor.getcolor("#" + code, "RGBA") for code in codes.split()]


def tone(tones: Ramp, level: float) -> Color:
    return tones[min(max(round(level), 0), len(tones) - 1)]


SEA = ramp("21569a 2563a8 2a70b4 3a86c4 74b8e0")
LAGOON = ramp("2f8cc0 39a5cb 52c0d2 8adcd9 e9fbf3")
SAND = ramp("b08a58 d0ae72 e6cc8c f1dda2 faeec0")
GRASS = ramp("2f6d43 4b9446 68ae4c 7cbf54 a2d468")
MEADOW = ramp("3c7a43 5fa348 80bb4f 93c958 bbdf72")
EARTH = ramp("4e3430 744c39 9a6b45 bd915c d6b176")
STONE = ramp("3f4058 5f627a 878a9c b0b1b8 d9d8d2")
WOOD = ramp("3a2428 5a382e 7f5236 a67444 c99a5e")
PLASTER = ramp("8f8090 bcaba6 dccdb6 f3e7cb fff9e6")
GLASS = ramp("26304f 35507a 4a7aa6 6fa8cc c0e8f0")
LEAF = ramp("1b4238 25603c 378240 5ca845 9bd05a")
NEEDLE = ramp("15323a 1b4a42 24664a 3a8656 69ad66")
AUTUMN = ramp("6a2c30 a4442e d6722e eea23c f9d46a")
BLOSSOM = ramp("743a66 ad5684 dc80a2 f3aec0 ffe0e2")
RED = ramp("57222f 8a3033 b84638 d96746 f09564")
SLATE = ramp("252c52 324479 41629c 5884b8 86b0d6")
STRAW = ramp("6e4a2a a47632 cfa23e e9c555 f8e58c")
SHADOW = (18, 32, 56, 72)
INK = (30, 24, 44, 150)
