"""Writes Aseprite files of one frame, for tests. Run it to renew the fuzzer's seeds, in testdata/aseprite."""
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

SEEDS = Path(__file__).resolve().parents[2] / "testdata" / "aseprite"
VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
GROUP, TILEMAP = 1, 2
LAYER_OPACITY, COMPOSED_GROUPS = 1, 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def chunk(kind: int, data: bytes) -> bytes:
    return struct.pack("<IH", len(data) + 6, kind) + data


def document(width: int, height: int, *chunks: bytes, bits: int = 32, flags: int = LAYER_OPACITY,
             transparent: int = 0) -> bytes:
    body = b"".join(chunks)
    frame = struct.pack("<IHHH2xI", 16 + len(body), 0xf1fa, len(chunks), 100, len(chunks)) + body
    return struct.pack("<IHHHHHI10xB99x", 128 + len(frame), 0xa5e0, 1, width, height, bits, flags,
                       transparent) + frame


def layer(flags: int = VISIBLE, kind: int = 0, level: int = 0, mode: int = 0, opacity: int = 255,
          tileset_id: int = 0) -> bytes:
    ending = struct.pack("<I", tileset_id) if kind == TILEMAP else b""
    return chunk(0x2004, struct.pack("<HHH4xHB3xH4s", flags, kind, level, mode, opacity, 4, b"name") + ending)


def any_cel(index: int, kind: int, data: bytes, x: int = 0, y: int = 0, opacity: int = 255,
            z: int = 0) -> bytes:
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z) + data)


def cel(index: int, width: int, height: int, pixels: bytes, **place: int) -> bytes:
    return any_cel(index, 2, struct.pack("<HH", width, height) + zlib.compress(pixels), **place)


def raw_cel(index: int, width: int, height: int, pixels: bytes, **place: int) -> bytes:
    return any_cel(index, 0, struct.pack("<HH", width, height) + pixels, **place)


def linked_cel(index: int, frame: int) -> bytes:
    return any_cel(index, 1, struct.pack("<H", frame))


def tilemap_cel(index: int, width: int, cells: Sequence[int], **place: int) -> bytes:
    head = struct.pack("<HHHIIII10x", width, len(cells) // width, 32, FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y,
                       FLIP_DIAGONAL)
    return any_cel(index, 3, head + zlib.compress(struct.pack(f"<{len(cells)}I", *cells)), **place)


def tileset(width: int, height: int, count: int, pixels: bytes, identifier: int = 0, flags: int = 6) -> bytes:
    """Flag 1 is for tiles in another file, 2 for tiles in this one, and 4 makes tile 0 the empty one."""
    head = struct.pack("<IIIHHh14xH", identifier, flags, count, width, height, 1, 0)
    packed = zlib.compress(pixels)
    link = bytes(8) if flags & 1 else b""
    tiles = struct.pack("<I", len(packed)) + packed if flags & 2 else b""
    return chunk(0x2023, head + link + tiles)


def palette(colors: bytes) -> bytes:
    """From RGBA. Every other entry has a name."""
    count = len(colors) // 4
    entries = (struct.pack("<H4s", i % 2, colors[4 * i:]) + b"\1\0n" * (i % 2) for i in range(count))
    return chunk(0x2019, struct.pack("<III8x", count, 0, count - 1) + b"".join(entries))


def old_palette(*packets: tuple[int, bytes], kind: int = 4) -> bytes:
    """Each packet is a number of entries to skip, and RGB. Kind 0x11 has six bits a channel."""
    data = b"".join(bytes([skip, len(colors) // 3 % 256]) + colors for skip, colors in packets)
    return chunk(kind, struct.pack("<H", len(packets)) + data)


def seeds() -> dict[str, bytes]:
    """Between them, they have every kind of chunk that is read."""
    noise = bytes(range(3, 256, 4))
    return {
        "groups": document(4, 4, layer(), layer(kind=GROUP, mode=12, opacity=99), layer(level=1, mode=9),
                           layer(level=1), raw_cel(0, 4, 4, noise), raw_cel(2, 4, 4, noise, x=-1, z=1),
                           cel(3, 2, 8, noise, opacity=128), flags=LAYER_OPACITY | COMPOSED_GROUPS),
        "indexed": document(8, 8, old_palette((1, noise[:9]), kind=0x11), palette(noise),
                            layer(VISIBLE | BACKGROUND), layer(), raw_cel(0, 8, 8, noise), linked_cel(1, 0),
                            bits=8),
        "tilemap": document(6, 6, tileset(2, 4, 4, noise), layer(kind=TILEMAP),
                            tilemap_cel(0, 2, [1, 2 | FLIP_X, 3 | FLIP_Y, 1 | FLIP_DIAGONAL], y=-1), bits=16),
    }


if __name__ == "__main__":
    for name, file in seeds().items():
        (SEEDS / f"{name}.aseprite").write_bytes(file)
