"""Cases for the Aseprite reader. The argument names one of the functions below, which is run."""
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from aseprite_writer import (BACKGROUND, COMPOSED_GROUPS, FLIP_DIAGONAL, FLIP_X, FLIP_Y, GROUP, LAYER_OPACITY,
                             REFERENCE, SEEDS, TILEMAP, VISIBLE, any_cel, cel, chunk, document, layer,
                             linked_cel, old_palette, palette, raw_cel, seeds, tilemap_cel, tileset)
from images import assert_near, at, rgba, shows, straight


def colors(letters: str) -> bytes:
    return bytes(value for letter in letters if letter != "/" for value in rgba(letter))


def render(file: bytes) -> "subprocess.CompletedProcess[str]":
    """The file has no extension, since it is known by its content."""
    Path("art").write_bytes(file)
    Path("art.tmx").write_text('<map orientation="orthogonal" width="1" height="1" tilewidth="1" '
                               'tileheight="1"><imagelayer><image source="art"/></imagelayer></map>')
    return subprocess.run([os.environ["TMRENDER"], "art.tmx", "--bounds", "content", "-o", "out.png"],
                          capture_output=True, text=True, check=False)


def draw(file: bytes) -> str:
    result = render(file)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return "out.png"


def assert_shows(art: str, file: bytes) -> None:
    shows(draw(file), "1", art)


def assert_refused(words: str, file: bytes) -> None:
    result = render(file)
    assert result.returncode == 2 and words in result.stderr, f"status {result.returncode}: {result.stderr}"


def depths() -> None:
    assert_shows("rg/s.", document(2, 2, chunk(0x2007, bytes(16)), layer(), cel(0, 2, 2, colors("rg/s."))))
    greys = cel(0, 4, 1, bytes([255, 255, 9, 0, 0, 64, 0, 255]))
    assert_shows("w.sk", document(4, 1, layer(), greys, bits=16))
    indexes = cel(0, 4, 1, bytes([0, 1, 2, 3]))
    assert_shows("r.sb", document(4, 1, palette(colors("rgsb")), layer(), indexes, bits=8, transparent=1))
    assert_shows("rgyb", document(4, 1, palette(colors("rgyb")), layer(VISIBLE | BACKGROUND), indexes, bits=8,
                                  transparent=1))


def palettes() -> None:
    rest = (layer(), cel(0, 2, 1, bytes([1, 3])))
    old = old_palette((1, b"\xff\0\0"), (1, b"\0\0\xff"))
    assert_shows("rb", document(2, 1, old, *rest, bits=8))
    assert_shows("ww", document(2, 1, old_palette((0, b"\x3f" * 768), kind=0x11), *rest, bits=8))
    assert_shows("gy", document(2, 1, old, palette(colors(".g.y")), old, *rest, bits=8))


def cels() -> None:
    assert_shows("y.r/.../b.w", document(
        3, 3, *[layer()] * 6, raw_cel(0, 2, 2, colors("rg/by"), x=-1, y=-1), cel(1, 2, 1, colors("rg"), x=2),
        cel(2, 3, 2, colors("b.w/ggg"), y=2), cel(3, 1, 1, colors("g"), x=3), linked_cel(4, 0)))


def visibility() -> None:
    layers = [layer(), layer(0), layer(VISIBLE | REFERENCE), layer(0, GROUP), layer(kind=GROUP, level=1),
              layer(level=2), layer(level=1), layer(kind=GROUP), layer(level=1)]
    dots = [cel(index, 1, 1, colors("r"), x=x) for x, index in enumerate([0, 1, 2, 5, 6, 8])]
    assert_shows("r....r", document(6, 1, *layers, *dots))


def opacity() -> None:
    chunks = (layer(opacity=128), cel(0, 1, 1, colors("k"), opacity=128))
    assert_shows("s", document(1, 1, *chunks))
    at(draw(document(1, 1, *chunks, flags=0)), "0,0=00000080")


def groups() -> None:
    chunks = (layer(kind=GROUP, opacity=64), layer(level=1), layer(level=1),
              cel(1, 2, 1, colors("rk")), cel(2, 1, 1, colors("k")))
    assert_shows("kk", document(2, 1, *chunks))
    assert_shows("ss", document(2, 1, *chunks, flags=LAYER_OPACITY | COMPOSED_GROUPS))


def z_index() -> None:
    def stacked(*layers: bytes, lower: int = 0, upper: int = 0) -> bytes:
        return document(1, 1, *layers, cel(0, 1, 1, colors("r"), z=lower),
                        cel(len(layers) - 1, 1, 1, colors("g"), z=upper))
    assert_shows("r", stacked(layer(), layer(), lower=1))
    assert_shows("r", stacked(layer(), layer(), upper=-1))
    assert_shows("g", stacked(layer(), layer(0), layer(), lower=1))
    assert_shows("r", stacked(layer(), layer(0), layer(), lower=2))
    assert_shows("g", stacked(layer(VISIBLE | BACKGROUND), layer(), upper=-5))


def tilemaps() -> None:
    tiles = colors("ww/ww/rg/by")
    cells = [1, 1 | FLIP_X, 0, 1 | FLIP_Y, 9, 1 | FLIP_DIAGONAL, 1 | FLIP_DIAGONAL | FLIP_X]
    rest = (layer(kind=TILEMAP, tileset_id=7), tilemap_cel(0, 7, cells, x=-1))
    assert_shows("ggr..by..rbbr/yyb..rg..gyyg", document(13, 2, tileset(2, 2, 2, tiles, 7), *rest))
    assert_shows("ggrwwby..rbbr/yybwwrg..gyyg", document(13, 2, tileset(2, 2, 2, tiles, 7, flags=2), *rest))


def luminosity(color: np.ndarray) -> np.ndarray:
    return (color * [0.3, 0.59, 0.11]).sum(-1, keepdims=True)


def lit_like(color: np.ndarray, model: np.ndarray) -> np.ndarray:
    grey = luminosity(model)
    tint = color - luminosity(color)
    room = np.where(tint < 0, grey, 1 - grey) / np.maximum(np.abs(tint), 1e-12)
    return grey + tint * np.minimum(room.min(-1, keepdims=True), 1)


def saturated_like(color: np.ndarray, model: np.ndarray) -> np.ndarray:
    share = (color - color.min(-1, keepdims=True)) / np.maximum(np.ptp(color, -1, keepdims=True), 1e-12)
    return share * np.ptp(model, -1, keepdims=True)


def mixtures(b: np.ndarray, s: np.ndarray) -> list[np.ndarray]:
    """Each mode's definition, for the backdrop `b` and the source `s`."""
    def hard_light(lit: np.ndarray, light: np.ndarray) -> np.ndarray:
        return np.where(light <= 0.5, 2 * lit * light, 1 - 2 * (1 - lit) * (1 - light))

    def quotient(dividend: np.ndarray, divisor: np.ndarray) -> np.ndarray:
        return np.minimum(dividend / np.maximum(divisor, 1e-12), 1)
    brightest = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    soft_light = b + (2 * s - 1) * np.where(s <= 0.5, b - b * b, brightest - b)
    return [s, b * s, b + s - b * s, hard_light(s, b), np.minimum(b, s), np.maximum(b, s), quotient(b, 1 - s),
            1 - quotient(1 - b, s), hard_light(b, s), soft_light, np.abs(b - s), b + s - 2 * b * s,
            lit_like(saturated_like(s, b), b), lit_like(saturated_like(b, s), b),
            lit_like(s, b), lit_like(b, s), np.minimum(b + s, 1), np.maximum(b - s, 0), quotient(b, s)]


def blend_modes() -> None:
    below, above = np.random.default_rng(1).integers(0, 256, (2, 16, 16, 4), np.uint8)
    below[:8, :, 3] = above[:4, :, 3] = 255
    below[8:, :, 3] |= 128
    below[15, :, 3] = 0
    above[..., 3] |= 128
    b, s = below / 255, above / 255
    overlap = b[..., 3:] * s[..., 3:]
    alpha = b[..., 3:] + s[..., 3:] - overlap
    strength = 1 - (1 - b[..., 3:]) * (1 - overlap)
    for mode, mixed in enumerate(mixtures(b[..., :3], s[..., :3])):
        source = s[..., :3] + (mixed - s[..., :3]) * strength
        color = b[..., :3] + (source - b[..., :3]) * s[..., 3:] / alpha
        file = document(16, 16, layer(), layer(mode=mode), cel(0, 16, 16, below.tobytes()),
                        cel(1, 16, 16, above.tobytes()))
        assert_near(straight(draw(file)), 255 * np.concatenate([color, alpha], -1), 3.5)


def tied_channels() -> None:
    """On a grey, the hue mode changes only the channel that Aseprite leaves alone in a tie."""
    hues = bytes.fromhex("6464c8ff" "c86464ff" "64c864ff")
    file = document(3, 1, layer(), layer(mode=12), cel(0, 3, 1, b"\x80\x80\x80\xff" * 3), cel(1, 3, 1, hues))
    at(draw(file), "0,0=c66262ff~1", "1,0=45a945ff~1", "2,0=808080ff~1")


def damage() -> None:
    dot = cel(0, 1, 1, colors("r"))
    whole = document(1, 1, layer(), dot)
    for size in (20, 128, 150, len(whole) - 1):
        assert_refused("truncated", whole[:size])
    assert_refused("pixels are damaged", whole[:-1] + bytes([whole[-1] ^ 1]))
    assert_refused("pixels are damaged", document(2, 2, layer(), raw_cel(0, 2, 2, colors("rgb"))))
    assert_refused("pixels are damaged", document(2, 2, layer(), cel(0, 2, 2, colors("rgb"))))
    assert_refused("a chunk is too short", document(1, 1, chunk(0x2004, b"\1")))
    assert_refused("a cel has no layer", document(1, 1, dot))
    assert_refused("does not suit", document(1, 1, layer(), tilemap_cel(0, 1, [1])))
    assert_refused("no palette", document(1, 1, layer(), bits=8))
    assert_refused("depth of 24 bits", document(1, 1, bits=24))
    assert_refused("blend mode 19", document(1, 1, layer(mode=19), dot))
    assert_refused("layer of the unknown type 3", document(1, 1, layer(kind=3)))
    assert_refused("cel of the unknown type 4", document(1, 1, layer(), any_cel(0, 4, b"")))
    assert_refused("not in the file", document(1, 1, tileset(1, 1, 2, b"", flags=5), layer(kind=TILEMAP),
                                               tilemap_cel(0, 1, [1])))


def limits() -> None:
    assert_refused("65535 x 65535 passes the limit", document(65535, 65535))
    assert_refused("for an Aseprite file of its size", document(16384, 16384))
    assert_refused("cels or tilesets passes the limit", document(1, 1, layer(), cel(0, 65535, 65535, b"")))
    assert_refused("cels or tilesets passes the limit", document(1, 1, tileset(65535, 65535, 2**32 - 1, b"")))
    assert_refused("200 levels", document(1, 1, *(layer(kind=GROUP, level=level) for level in range(201))))
    tilemap_layers = [layer(kind=TILEMAP)] * 99 + [tilemap_cel(index, 32, [1] * 1024) for index in range(99)]
    assert_refused("for an Aseprite file of its size",
                   document(2048, 2048, tileset(64, 64, 2, bytes(2 * 64 * 64 * 4)), *tilemap_layers))


def fuzzer_seeds() -> None:
    for name in seeds():
        file = (SEEDS / f"{name}.aseprite").read_bytes()
        assert straight(draw(file))[..., 3].any(), "nothing is drawn"


if __name__ == "__main__":
    globals()[sys.argv[1]]()
