"""Write one picture as every kind of PNG, each beside a TGA that has the same colours.

The files are KIND.png and KIND.tga in the current folder. The arguments are sizes, as WxH.
"""
import itertools
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, INDEXED: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: [1, 2, 4, 8, 16], RGB: [8, 16], INDEXED: [1, 2, 4, 8], GREY_ALPHA: [8, 16], RGBA: [8, 16]}
# The first column and row of each pass, and its steps across and down.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def packed(row: np.ndarray, depth: int) -> bytes:
    return np.packbits(row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1).tobytes()


def filtered(rows: list[bytes], pixel_size: int) -> bytes:
    """The rows take the five filters in turn."""
    raw = np.array([list(row) for row in rows])
    padded = np.pad(raw, ((1, 0), (pixel_size, 0)))
    left, above, corner = padded[1:, :-pixel_size], padded[:-1, pixel_size:], padded[:-1, :-pixel_size]
    near = np.array([left, above, corner])
    paeth = np.choose(np.abs(left + above - corner - near).argmin(axis=0), near)
    guesses = [0 * raw, left, above, (left + above) // 2, paeth]
    kinds = (np.arange(len(rows)) + raw.shape[1]) % len(guesses)
    return b"".join(bytes([kind, *(raw[y] - guesses[kind][y]) % 256]) for y, kind in enumerate(kinds))


def encoded(samples: np.ndarray, color_type: int, depth: int, interlaced: bool, extras: bytes) -> bytes:
    height, width = samples.shape[:2]
    pixel_size = max(samples.shape[2] * depth // 8, 1)
    passes = [samples[y::down, x::across] for x, y, across, down in ADAM7] if interlaced else [samples]
    rows = b"".join(filtered([packed(row, depth) for row in part], pixel_size)
                    for part in passes if part.size)
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlaced)
    gamma = chunk(b"gAMA", struct.pack(">I", 100000))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + gamma + extras
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def write_kind(size: str, color_type: int, depth: int, interlaced: bool) -> None:
    width, height = map(int, size.split("x"))
    random = np.random.default_rng(depth)
    samples = random.integers(0, 1 << depth, (height, width, CHANNELS[color_type]))
    levels = np.rint(samples * 255 / ((1 << depth) - 1))
    extras = b""
    if color_type == INDEXED:
        palette = random.integers(0, 256, (1 << depth, 4), np.uint8)
        palette[-1, 3] = 255
        extras = chunk(b"PLTE", palette[:, :3].tobytes()) + chunk(b"tRNS", palette[:-1, 3].tobytes())
        levels = palette[samples[..., 0]]
    elif color_type in (GREY, RGB):
        extras = chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes())
        levels = np.dstack([levels, 255 * (samples != samples[0, 0]).any(axis=2)])
    if levels.shape[2] == 2:
        levels = levels[..., [0, 0, 0, 1]]
    name = f"{size}-type{color_type}-depth{depth}-{'interlaced' if interlaced else 'plain'}"
    Path(f"{name}.png").write_bytes(encoded(samples, color_type, depth, interlaced, extras))
    Image.fromarray(levels.astype(np.uint8)).save(f"{name}.tga")


def main() -> None:
    for size, color_type, interlaced in itertools.product(sys.argv[1:], DEPTHS, [False, True]):
        for depth in DEPTHS[color_type]:
            write_kind(size, color_type, depth, interlaced)


if __name__ == "__main__":
    main()
