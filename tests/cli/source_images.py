"""Write source images of many kinds into kinds/, each with a map that shows it, and the pixels that
it must give into wanted/. Prints the commands of images.py that compare those with out/.
"""
import io
import itertools
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from png_kinds import GREY, INDEXED, RGB, RGBA, chunk, encoded, packed

MAP = ('<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">'
       '<imagelayer name="Picture"><image source="{}"/></imagelayer></map>')
WIDTH, HEIGHT = 21, 10
RANDOM = np.random.default_rng(2)
PALETTE = RANDOM.integers(0, 256, (256, 3), np.uint8)
# A file's name, its bytes, and its pixels as RGB or RGBA.
Case = tuple[str, bytes, np.ndarray]


def noise(levels: int, *channels: int) -> np.ndarray:
    return RANDOM.integers(0, levels, (HEIGHT, WIDTH, *channels))


def cut_out(colors: np.ndarray, shown: np.ndarray) -> np.ndarray:
    return np.dstack([colors, np.full(shown.shape, 255)]) * shown[..., None]


def bmp(header_size: int, depth: int, pixels: bytes, *, compression: int = 0, colors: int = 0,
        masks: tuple[int, ...] = (), gap: int = 0, height: int = HEIGHT) -> bytes:
    if header_size == 12:
        header = struct.pack("<IHHHH", 12, WIDTH, height, 1, depth)
    else:
        header = struct.pack(f"<IiiHHI12xI4x{len(masks)}I", header_size, WIDTH, height, 1, depth,
                             compression, colors, *masks)
        header = header.ljust(header_size, b"\0") if header_size >= 40 else header[:header_size]
    padding = b"" if header_size == 12 else b"\0"
    header += b"".join(color[::-1].tobytes() + padding for color in PALETTE[:colors]) + b"\7" * gap
    return struct.pack("<2sI4xI", b"BM", 14 + len(header) + len(pixels), 14 + len(header)) + header + pixels


def bmp_rows(rows: list[bytes]) -> bytes:
    return b"".join(row + bytes(-len(row) % 4) for row in reversed(rows))


def indexed_bmps() -> Iterator[Case]:
    for header, depth in itertools.product([12, 16, 40, 64, 108, 124], [1, 2, 4, 8]):
        for colors in {1 << depth, min(1 << depth, 11)}:
            indexes = noise(colors)
            rows = bmp_rows([packed(row, depth) for row in indexes])
            file = bmp(header, depth, rows, colors=colors)
            yield f"h{header}-d{depth}-c{colors}.bmp", file, PALETTE[indexes]
    yield "top-down.bmp", bmp(40, 8, rows, colors=colors, height=-HEIGHT, gap=9), PALETTE[indexes][::-1]


def run_length_bmps() -> Iterator[Case]:
    for depth, compression in (8, 1), (4, 2):
        indexes = noise(16)
        indexes[:, :6] = [3, 3] * 3 if depth == 8 else [3, 9] * 3
        indexes[:, -2:] = 5
        rows = []
        for row in indexes[::-1]:
            literal = packed(row[6:-2], depth)
            # The last run reaches into the padding, as ImageMagick's do.
            rows.append(b"\6" + packed(row[:2], depth)[:1] + bytes([0, WIDTH - 8]) + literal
                        + bytes(len(literal) % 2) + b"\5" + packed(row[-2:], depth)[:1])
        for name, end in ("marked", b"\0\0\0\1"), ("unmarked", b""):
            file = bmp(40, depth, b"\0\0".join(rows) + end, compression=compression, colors=16)
            yield f"runs{depth}-{name}.bmp", file, PALETTE[indexes]
    indexes = np.zeros((HEIGHT, WIDTH), int)
    indexes[-3, 4:7] = 7
    yield "jump.bmp", bmp(40, 8, b"\0\2\4\2\3\7\0\1", compression=1, colors=16), PALETTE[indexes]


def widened(values: np.ndarray, mask: int) -> np.ndarray:
    """The masked bits, repeated until they fill a byte."""
    bits = mask.bit_count()
    field = (values & mask) >> (mask.bit_length() - bits)
    return np.vectorize(lambda value: int((f"{value:0{bits}b}" * 8)[:8], 2))(field)


def direct_bmps() -> Iterator[Case]:
    rgb555, rgb565 = (0x7c00, 0x3e0, 0x1f), (0xf800, 0x7e0, 0x1f)
    rgb888, alpha = (0xff0000, 0xff00, 0xff), (0xff000000,)
    # The header's size, depth, compression, the masks in the header and those that apply.
    kinds: list[tuple[int, int, int, tuple[int, ...], tuple[int, ...]]] = [
        (40, 16, 0, (), rgb555), (12, 24, 0, (), rgb888), (40, 24, 0, (), rgb888), (40, 32, 0, (), rgb888),
        (124, 24, 0, rgb888 + alpha, rgb888), (124, 32, 0, (), rgb888),
        (108, 32, 0, rgb888 + alpha, rgb888 + alpha)]
    kinds += [(header, depth, compression, masks, masks) for header, depth, compression, masks in [
        (40, 16, 3, rgb565), (52, 16, 3, rgb565), (56, 16, 3, rgb555 + (0x8000,)), (124, 16, 3, rgb565),
        (108, 16, 3, (0xf00, 0xf0, 0xf)), (40, 32, 3, rgb888), (40, 32, 6, rgb888 + alpha),
        (56, 32, 3, (0xff000000, 0xff0000, 0xff00, 0xff)), (124, 32, 3, rgb888 + alpha),
        (124, 32, 3, (0x3ff00000, 0xffc00, 0x3ff))]]
    for (number, kind), gap in itertools.product(enumerate(kinds), [0, 6]):
        header, depth, compression, stated, masks = kind
        values = noise(1 << depth)
        if len(masks) == 4:
            values = values & ~masks[3] | masks[3] * noise(2)
        rows = bmp_rows([b"".join(int(value).to_bytes(depth // 8, "little") for value in row)
                         for row in values])
        colors = np.dstack([widened(values, mask) for mask in masks[:3]])
        shown = values & masks[3] > 0 if len(masks) == 4 else values >= 0
        file = bmp(header, depth, rows, compression=compression, masks=stated, gap=gap)
        yield f"direct{number}-h{header}-d{depth}-gap{gap}.bmp", file, cut_out(colors, shown)


def tga(kind: int, depth: int, flags: int, pixels: bytes, palette: bytes = b"", first_index: int = 0,
        palette_depth: int = 0) -> bytes:
    count = len(palette) * 8 // palette_depth if palette else 0
    return struct.pack("<BBBHHB4xHHBB", 2, bool(palette), kind, first_index, count, palette_depth,
                       WIDTH, HEIGHT, depth, flags) + b"id" + palette + pixels


def tgas() -> Iterator[Case]:
    indexed, true_color, grey, in_runs, from_right, from_top = 1, 2, 3, 8, 0x10, 0x20
    colors = noise(256, 3).astype(np.uint8)
    # Tiled reads every row from the left.
    for corner in 0, from_right, from_top, from_right | from_top:
        stored = colors[::1 if corner & from_top else -1, :, ::-1]
        yield f"corner-{corner}.tga", tga(true_color, 24, corner, stored.tobytes()), colors
    values = noise(1 << 16).astype("<u2")
    colors = np.dstack([(values >> shift & 31) * 255 // 31 for shift in (10, 5, 0)])
    yield "spare-bit.tga", tga(true_color, 16, from_top, values.tobytes()), colors
    yield "alpha-bit.tga", tga(true_color, 16, from_top | 1, values.tobytes()), cut_out(colors, values >> 15)
    yield "unset-alpha-bit.tga", tga(true_color, 16, from_top | 1, (values & 0x7fff).tobytes()), colors
    levels, shown = noise(256), noise(2)
    pairs = np.dstack([levels, shown * 255]).astype(np.uint8).tobytes()
    yield "grey.tga", tga(grey, 16, from_top | 8, pairs), cut_out(np.dstack([levels] * 3), shown)
    indexes, palette = noise(16).astype(np.uint8), PALETTE[:16, ::-1].tobytes()
    file = tga(indexed, 8, from_top, (indexes + 9).tobytes(), palette, 9, 24)
    yield "late-palette.tga", file, PALETTE[indexes]
    indexes.flat[:100] = 7
    packets = bytes([0x80 | 99, 7, indexes.size - 101]) + indexes.tobytes()[100:]
    yield "runs.tga", tga(indexed | in_runs, 8, from_top, packets, palette, 0, 24), PALETTE[indexes]


def saved(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def indexed_image(indexes: np.ndarray) -> Image.Image:
    image = Image.fromarray(indexes.astype(np.uint8), "P")
    image.putpalette(PALETTE.tobytes())
    return image


def gifs() -> Iterator[Case]:
    indexes = RANDOM.integers(0, 256, (19, WIDTH))
    image, colors = indexed_image(indexes), PALETTE[indexes]
    for interlace in False, True:
        plain = saved(image, "GIF", interlace=interlace, background=9)
        yield f"interlace-{interlace}.gif", plain, colors
    yield "no-trailer.gif", plain[:-1], colors
    yield "no-last-block.gif", plain[:-2], colors
    yield "junk-at-end.gif", plain[:-1] + b"?;", colors
    yield "no-screen-size.gif", plain[:6] + bytes(4) + plain[10:], colors
    yield "large-frame.gif", plain[:6] + struct.pack("<HH", 8, 5) + plain[10:], colors[:5, :8]
    yield "animated.gif", saved(image, "GIF", save_all=True, append_images=[image.rotate(180)]), colors
    clear = saved(image, "GIF", transparency=int(indexes[0, 0]))
    cut = cut_out(colors, indexes != indexes[0, 0])
    yield "clear.gif", clear, cut
    for name, file, frame, background in [("opaque", plain, colors, PALETTE[9]),
                                          ("clear", clear, cut, [0] * 4)]:
        canvas = np.full((25, 30, len(background)), background)
        canvas[2:21, 3:3 + WIDTH] = frame
        size = struct.pack("<HH", WIDTH, 19)
        moved = file[10:].replace(b",\0\0\0\0" + size, b",\3\0\2\0" + size)
        yield f"small-frame-{name}.gif", file[:6] + struct.pack("<HH", 30, 25) + moved, canvas


def jpegs() -> Iterator[Case]:
    image = Image.fromarray(noise(256, 3).astype(np.uint8))
    for mode, progressive in itertools.product(["RGB", "L"], [False, True]):
        file = saved(image.convert(mode), "JPEG", progressive=progressive)
        colors = np.array(Image.open(io.BytesIO(file)).convert("RGB"))
        for name, end in ("no-end", b""), ("half", b"\xff"), ("zeros", bytes(9)), ("junk", b"\xff\xd9?"):
            yield f"{mode}-{progressive}-{name}.jpg", file[:-2] + end, colors


def pngs() -> Iterator[Case]:
    colors, indexes = noise(256, 3), noise(16)
    cut = cut_out(colors, noise(2) > 0)
    # The second pixel differs from the key only in bits that are rounded away.
    keyed = colors * 257
    keyed[0, :2] = [[257], [258]]
    palette = chunk(b"PLTE", PALETTE[:16].tobytes())
    for interlaced in False, True:
        def rgb(extras: bytes) -> bytes:
            return encoded(colors, RGB, 8, interlaced, extras)

        def indexed(extras: bytes) -> bytes:
            return encoded(indexes[..., None], INDEXED, 8, interlaced, extras)

        plain = rgb(b"")
        start = plain.index(b"IDAT") + 4
        rows, head, end = zlib.decompress(plain[start:-16]), plain[:start - 8], plain[-12:]
        for name, file, pixels in [
            ("trns-on-rgba", encoded(cut, RGBA, 8, interlaced, chunk(b"tRNS", bytes(6))), cut),
            ("long-trns-on-rgb", rgb(chunk(b"tRNS", bytes(8))), colors),
            ("long-trns-on-grey", encoded(indexes[..., None], GREY, 8, interlaced, chunk(b"tRNS", bytes(6))),
             np.dstack([indexes] * 3)),
            ("long-trns", indexed(palette + chunk(b"tRNS", bytes(20))), PALETTE[indexes]),
            ("early-trns", indexed(chunk(b"tRNS", bytes(2)) + palette), PALETTE[indexes]),
            ("late-trns", indexed(palette)[:-12] + chunk(b"tRNS", bytes(2)) + end, PALETTE[indexes]),
            ("short-trns", indexed(palette + chunk(b"tRNS", bytes(2))),
             cut_out(PALETTE[indexes], indexes > 1)),
            ("trns-on-48-bits", encoded(keyed, RGB, 16, interlaced, chunk(b"tRNS", b"\1\1" * 3)),
             cut_out(keyed // 257, (keyed != 257).any(2))),
            ("palette-on-rgb", rgb(palette), colors),
            ("bad-sum-on-text", rgb(chunk(b"tEXt", b"a\0b")[:-1] + b"?"), colors),
            ("bad-sum-on-end", plain[:-1] + b"?", colors),
            ("junk-at-end", plain + b"junk", colors),
            ("spare-rows", head + chunk(b"IDAT", zlib.compress(rows + bytes(1 << 23))) + end, colors),
            ("spare-data", head + chunk(b"IDAT", zlib.compress(rows) + b"junk") + end, colors),
        ]:
            yield f"{name}-{interlaced}.png", file, pixels


def webps() -> Iterator[Case]:
    shown = np.zeros((HEIGHT, WIDTH), bool)
    shown[4:8, 6:15] = True
    for name, part in ("whole", np.ones_like(shown)), ("part", shown):
        first = cut_out(noise(256, 3), part)
        frames = [Image.fromarray(pixels.astype(np.uint8)) for pixels in (first, noise(256, 4))]
        file = saved(frames[0], "WEBP", save_all=True, append_images=frames[1:], lossless=True)
        yield f"{name}.webp", file, first


def main() -> None:
    Path("kinds").mkdir()
    Path("wanted").mkdir()
    for name, file, pixels in itertools.chain(indexed_bmps(), run_length_bmps(), direct_bmps(), gifs(),
                                              jpegs(), pngs(), tgas(), webps()):
        Path("kinds", name).write_bytes(file)
        Path("kinds", f"{name}.tmx").write_text(MAP.format(name))
        Image.fromarray(pixels.astype(np.uint8)).save(f"wanted/{name}.png")
        print(f"same out/{name}.png wanted/{name}.png")


if __name__ == "__main__":
    main()
