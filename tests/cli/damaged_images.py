"""Write images of every format into whole/, and copies with a fault into the folders cut/ and damaged/.

Each image has a map beside it that shows it, with the same name and .tmx added.
"""
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from png_kinds import chunk

MAP = ('<map orientation="orthogonal" width="1" height="1" tilewidth="32" tileheight="32">'
       '<imagelayer name="Picture"><image source="{}"/></imagelayer></map>')
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="5" height="5"/></svg>'
TGA_FOOTER_SIZE = 26
# A file that lacks no more than these has all its pixels.
END_MARK_SIZES = {".jpg": 2, ".gif": 2}
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "rgba.png": ("RGBA", {}), "indexed.png": ("P", {}),
    "baseline.jpg": ("RGB", {}), "grey.jpg": ("L", {}), "progressive.jpg": ("RGB", {"progressive": True}),
    "inks.jpg": ("CMYK", {}),
    "rgb.bmp": ("RGB", {}), "rgba.bmp": ("RGBA", {}), "indexed.bmp": ("P", {}), "bits.bmp": ("1", {}),
    "interlaced.gif": ("P", {}), "plain.gif": ("P", {"interlace": False}),
    "rgba.tga": ("RGBA", {}), "indexed.tga": ("P", {}), "runs.tga": ("RGB", {"compression": "tga_rle"}),
    "rgb.ppm": ("RGB", {}), "grey.pgm": ("L", {}),
    "lossless.webp": ("RGBA", {"lossless": True}), "lossy.webp": ("RGB", {}), "alpha.webp": ("RGBA", {}),
}


def whole_images() -> dict[str, bytes]:
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (18, 21, 4), np.uint8))
    images = {"plain.svg": SVG, "packed.svgz": zlib.compress(SVG, wbits=31)}
    for name, (mode, options) in KINDS.items():
        file = io.BytesIO()
        file.name = name
        noise.convert("RGB" if mode == "P" else mode).convert(mode).save(file, **options)
        # The footer is optional, so a file is whole without it.
        images[name] = file.getvalue()[:-TGA_FOOTER_SIZE] if name.endswith(".tga") else file.getvalue()
    return images


def cut_lengths(name: str, data: bytes) -> set[int]:
    size = len(data) - END_MARK_SIZES.get(Path(name).suffix, 0)
    return {*range(min(size, 24)), *range(0, size, size // 40 + 1), *range(size - 12, size)}


def with_png_data(png: bytes, data: bytes) -> bytes:
    return png[:png.index(b"IDAT") - 4] + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def with_first_scan_repeated(jpeg: bytes, count: int) -> bytes:
    """A scan that gives all the bits of its coefficients may legally come again."""
    start = jpeg.index(b"\xff\xda")
    scan = bytearray(jpeg[start:jpeg.index(b"\xff\xc4", start)])
    scan[1 + scan[3]] = 0
    return jpeg[:start] + scan * count + b"\xff\xd9"


def damaged_images(images: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """These end as they should, but lack part of their pixels, fail a sum or break the format."""
    png = images["rgba.png"]
    data = png[png.index(b"IDAT") + 4:-16]
    yield "adler.png", with_png_data(png, data[:-1] + bytes([data[-1] ^ 1]))
    crumbs = b"".join(chunk(b"IDAT", bytes([byte])) for byte in [*data[:-1], data[-1] ^ 1])
    yield "crumbs.png", png[:png.index(b"IDAT") - 4] + crumbs + chunk(b"IEND", b"")
    spare = zlib.compress(zlib.decompress(data) + bytes(9999))
    yield "spare.png", with_png_data(png, spare[:-1] + bytes([spare[-1] ^ 1]))
    yield "stream.png", with_png_data(png, data[:-20])
    yield "rows.png", with_png_data(png, zlib.compress(zlib.decompress(data)[:-1]))
    yield "filter.png", with_png_data(png, zlib.compress(b"\5" + zlib.decompress(data)[1:]))
    rows = bytearray(zlib.decompress(data))
    rows[-len(rows) // 18] = 5
    yield "last-filter.png", with_png_data(png, zlib.compress(rows))
    indexed = images["indexed.png"]
    alphas = chunk(b"tRNS", b"\0")[:-1] + b"?"
    yield "alphas.png", indexed[:indexed.index(b"IDAT") - 4] + alphas + indexed[indexed.index(b"IDAT") - 4:]
    yield "split.png", (png[:png.index(b"IDAT") - 4] + chunk(b"IDAT", data[:50]) + chunk(b"tEXt", b"a\0b")
                        + chunk(b"IDAT", data[50:]) + chunk(b"IEND", b""))
    for name in "baseline.jpg", "progressive.jpg":
        jpeg = images[name]
        yield f"no-scan-{name}", jpeg[:jpeg.index(b"\xff\xda")] + b"\xff\xd9"
        yield f"short-scan-{name}", jpeg[:-40] + b"\xff\xd9"
    yield "lost-scan.jpg", images["progressive.jpg"][:images["progressive.jpg"].rindex(b"\xff\xc4")]
    yield "scans.jpg", with_first_scan_repeated(images["progressive.jpg"], 501)
    gif = images["plain.gif"]
    yield "block.gif", gif.replace(b",\0\0\0\0", b"?\0\0\0\0")
    yield "rows.gif", gif.replace(b"\x15\0\x12\0", b"\x15\0\x13\0")


def write(folder: str, name: str, data: bytes) -> None:
    Path(folder).mkdir(exist_ok=True)
    Path(folder, name).write_bytes(data)
    Path(folder, f"{name}.tmx").write_text(MAP.format(name))


def main() -> None:
    images = whole_images()
    for name, data in images.items():
        write("whole", name, data)
        for length in cut_lengths(name, data):
            write("cut", f"{len(data) - length}-less-{name}", data[:length])
    for name, data in damaged_images(images):
        write("damaged", name, data)


if __name__ == "__main__":
    main()
