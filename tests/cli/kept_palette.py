"""The cases of kept_palette.bats. Each makes indexed art, and reads what is drawn back with Pillow."""
import os
import struct
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageSequence

import aseprite_writer as ase

Palette = list[tuple[int, int, int]]

SIDE = 8
FLIP_X, TRANSPOSE = 1 << 31, 1 << 29
GROUND = [1, 2, 0, 3, 4 | FLIP_X, 2 | TRANSPOSE]
UPPER = [0, 3, 0, 1, 0, 0]


def colors(count: int) -> Palette:
    """They are out of order, and each comes twice."""
    return [(200 - i // 2, i // 2 * 37 % 256, 90) for i in range(count)]


def art(count: int) -> np.ndarray:
    """Four tiles. The last entry of a palette of more than two is unused."""
    return np.random.default_rng(count).integers(0, max(count - 1, 2), (SIDE, 4 * SIDE), dtype=np.uint8)


def save(path: str, indices: np.ndarray, palette: Palette, **options: Any) -> None:
    image = Image.fromarray(indices, "P")
    image.putpalette([level for color in palette for level in color])
    image.save(path, optimize=False, **options)


def save_interlaced(path: str, indices: np.ndarray, palette: Palette) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4),
              (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = b"".join(b"\0" + row.tobytes()
                    for x, y, across, down in passes for row in indices[y::down, x::across])
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", *indices.shape[::-1], 8, 3, 0, 0, 1))
        + chunk(b"PLTE", b"".join(map(bytes, palette))) + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b""))


def save_aseprite(path: str, layers: list[np.ndarray], palette: Palette, opacity: int = 255) -> None:
    parts = [ase.palette(b"".join(bytes((*color, 255)) for color in palette))]
    parts += [ase.layer(opacity=opacity) for _ in layers]
    parts += [ase.cel(i, 4 * SIDE, SIDE, indices.tobytes()) for i, indices in enumerate(layers)]
    Path(path).write_bytes(ase.document(4 * SIDE, SIDE, *parts, bits=8, transparent=2))


def layer(gids: list[int], attributes: str = "") -> str:
    return (f'<layer name="tiles" width="3" height="2" {attributes}>'
            f'<data encoding="csv">{",".join(map(str, gids))}</data></layer>')


def tileset(source: str, first: int = 1, key: str = "", tiles: str = "") -> str:
    key = f'trans="{key}"' if key else ""
    return (f'<tileset firstgid="{first}" name="t" tilewidth="8" tileheight="8" tilecount="4" columns="4">'
            f'<image source="{source}" {key}/>{tiles}</tileset>')


def objects(item: str) -> str:
    return f'<objectgroup name="things">{item}</objectgroup>'


def write_map(*parts: str, name: str = "m.tmx") -> None:
    Path(name).write_text('<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">'
                          + "".join(parts) + "</map>")


def compose(indices: np.ndarray, layers: list[list[int]], clear: Sequence[int] = ()) -> np.ndarray:
    picture = np.full((2 * SIDE, 3 * SIDE), clear[0] if clear else 0, np.uint8)
    for gids in layers:
        for place, gid in enumerate(gids):
            if not gid:
                continue
            tile = np.hsplit(indices, 4)[gid % 8 - 1]
            tile = tile.T if gid & TRANSPOSE else tile
            tile = tile[:, ::-1] if gid & FLIP_X else tile
            cell = picture[place // 3 * SIDE:, place % 3 * SIDE:][:SIDE, :SIDE]
            shows = ~np.isin(tile, clear) | (np.isin(cell, clear) & ~np.isin(tile, clear[:1]))
            cell[shows] = tile[shows]
    return picture


def run(words: str, status: int = 0, says: str = "") -> None:
    done = subprocess.run([os.environ["TMRENDER"], *words.split(), "--keep-palette"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status and says in done.stdout, (words, done.returncode, done.stdout)


def refused(words: str, says: str, output: str = "refused.png") -> None:
    run(f"{words} -o {output}", 2, says)
    assert not Path(output).exists()


def holds(path: str, wanted: np.ndarray, palette: Palette) -> None:
    with Image.open(path) as image:
        assert image.mode == "P", (path, image.mode)
        assert np.array_equal(np.array(image), wanted), path
        stored, levels = image.getpalette(), [level for color in palette for level in color]
        assert stored[:len(levels)] == levels, path
        assert path.endswith("gif") or len(stored) == len(levels), path
    if path.endswith("png"):
        subprocess.run(["pngcheck", "-q", path], check=True)


def usual_map(*more: str, tiles: str = "") -> np.ndarray:
    """Index 2 of 16 is transparent. Returns the picture's indices."""
    save("a.png", art(16), colors(16), transparency=2)
    write_map(tileset("a.png", tiles=tiles), layer(GROUND), layer(UPPER), *more)
    return compose(art(16), [GROUND, UPPER], [2])


def depths() -> None:
    write_map(tileset("a.png"), layer(GROUND), layer(UPPER))
    cases = (2, 1, 1, 1), (4, 2, 4, 2), (11, 4, 4, 4), (17, 8, 8, 5), (256, 8, 8, 8)
    for count, png_bits, bmp_bits, gif_bits in cases:
        save("a.png", art(count), colors(count))
        for kind in "png", "bmp", "gif":
            run(f"m.tmx -o out.{kind}")
            holds(f"out.{kind}", compose(art(count), [GROUND, UPPER]), colors(count))
        assert Path("out.png").read_bytes()[24] == png_bits
        assert Path("out.bmp").read_bytes()[28] == bmp_bits
        assert Path("out.gif").read_bytes()[10] % 8 + 1 == gif_bits


def sources() -> None:
    indices, palette = art(16), colors(16)
    save_interlaced("laced.png", indices, palette)
    save("a.bmp", indices, palette)
    save("a.gif", indices, palette, transparency=2)
    halves = [np.where(indices % 2 == odd, indices, 2).astype(np.uint8) for odd in (0, 1)]
    save_aseprite("a.ase", halves, palette)
    for source, has_clear in ("laced.png", False), ("a.bmp", False), ("a.gif", True), ("a.ase", True):
        clear = [2] if has_clear else []
        write_map(tileset(source), layer(GROUND), layer(UPPER))
        for output in "out.png", "out.gif":
            run(f"m.tmx -o {output}")
            holds(output, compose(indices, [GROUND, UPPER], clear), palette)
            assert Image.open(output).info.get("transparency") == (2 if clear else None)
    save_aseprite("a.ase", halves, palette, opacity=128)
    refused("m.tmx", "is translucent or blended there")


def transparency() -> None:
    indices, palette = art(16), colors(16)
    save("a.png", indices, palette)
    write_map(tileset("a.png", key=bytes(palette[4]).hex()), layer(GROUND), layer(UPPER))
    run("m.tmx -o out.png")
    holds("out.png", compose(indices, [GROUND, UPPER], [4, 5]), palette)
    assert Image.open("out.png").info["transparency"] == bytes([255] * 4 + [0, 0])
    refused("m.tmx", "a GIF has just one transparent index", "refused.gif")
    save("a.png", indices, palette, transparency=bytes([0, 255, 255, 100]))
    write_map(tileset("a.png"), layer(GROUND))
    run("m.tmx -o out.png")
    holds("out.png", compose(indices, [GROUND], [0]), palette)
    write_map(tileset("a.png"), layer(GROUND), layer(UPPER))
    refused("m.tmx", "index 3 is translucent")


def framing() -> None:
    whole, palette = usual_map(), colors(16)
    Path("w.world").write_text('{"maps": [{"fileName": "m.tmx", "x": 0, "y": 0},'
                               '{"fileName": "m.tmx", "x": 0, "y": 16}]}')
    for words, wanted in [("m.tmx --scale 3", whole.repeat(3, 0).repeat(3, 1)),
                          ("m.tmx --crop 3,2,13,9", whole[2:11, 3:16]),
                          ("m.tmx --tilesize 24 --depth-sort", whole.repeat(3, 0).repeat(3, 1)),
                          (f"m.tmx --background #{bytes(palette[7]).hex()}", np.where(whole == 2, 6, whole)),
                          ("w.world", np.vstack([whole, whole]))]:
        run(f"{words} -o out.png")
        holds("out.png", wanted, palette)
    for words in "--scale 0.5", "--scale 1.7", "--isometric":
        run(f"m.tmx {words} --filter nearest -o out.png")
        for plain in f"m.tmx {words} --filter nearest -o plain.png", "diff out.png plain.png":
            subprocess.run([os.environ["TMRENDER"], *plain.split()], check=True)
    run("m.tmx --split 16 -o part{x}-{y}.bmp")
    holds("part1-0.bmp", whole[:, 16:], palette)
    write_map(tileset("a.png"), layer([0] * 6), name="empty.tmx")
    run("m.tmx empty.tmx -o batch/ --incremental")
    holds("batch/m.png", whole, palette)
    holds("batch/empty.png", np.full_like(whole, 2), palette)
    write_map(tileset("a.png"), '<imagelayer name="back"><image source="a.png"/></imagelayer>',
              objects('<object gid="2" x="8" y="16" width="8" height="8"/>'))
    run("m.tmx --bounds map -o out.png")
    holds("out.png", compose(art(16), [[1, 2, 3, 0, 2, 0]], [2]), palette)


def animation() -> None:
    frames = "".join(f'<frame tileid="{tile}" duration="100"/>' for tile in (0, 3))
    usual_map(tiles=f'<tile id="0"><animation>{frames}</animation></tile>')
    later = [[4 if gid == 1 else gid for gid in gids] for gids in (GROUND, UPPER)]
    wanted = [compose(art(16), layers, [2]) for layers in ([GROUND, UPPER], later)]
    run("m.tmx --frames 2 --frame-duration 150 -o f{frame}.png")
    holds("f1.png", wanted[1], colors(16))
    run("m.tmx --animate -o out.png")
    assert Path("out.png").read_bytes()[24] == 4
    stored = [np.array(frame) for frame in ImageSequence.Iterator(Image.open("out.png"))]
    assert np.array_equal(stored, wanted)
    run("m.tmx --animate -o out.gif")
    holds("out.gif", wanted[0], colors(16))
    shown = np.array([(*color, 255) for color in colors(16)])
    for frame, indices in zip(ImageSequence.Iterator(Image.open("out.gif")), wanted, strict=True):
        seen = np.array(frame.convert("RGBA"))
        assert np.array_equal(seen[..., 3] == 0, indices == 2)
        assert np.array_equal(seen[indices != 2], shown[indices[indices != 2]])


def checking() -> None:
    frames = '<frame tileid="0" duration="100"/><frame tileid="3" duration="100"/>'
    ways = ["--golden g.png", "--golden g.bmp", "--golden g.gif", "--golden moving.png --animate",
            "--golden moving.gif --animate", "--sums sums", "--sums moving --animate"]
    usual_map(tiles=f'<tile id="0"><animation>{frames}</animation></tile>')
    for way in ways:
        run(f"check m.tmx {way} --update")
        run(f"check m.tmx {way}")
    save("a.png", art(16), colors(15) + [(1, 2, 3)], transparency=2)
    run("check m.tmx --golden g.png", 1, "another palette")
    save("a.png", np.where(art(16) == 6, 7, art(16)).astype(np.uint8), colors(16), transparency=2)
    for way in ways:
        run(f"check m.tmx {way} --report report", 1, "other indices" if "golden" in way else "has changed")
        run(f"check m.tmx {way} --update")
        run(f"check m.tmx {way}")


def diffing() -> None:
    frames = '<frame tileid="0" duration="100"/><frame tileid="3" duration="100"/>'
    usual_map(tiles=f'<tile id="0"><animation>{frames}</animation></tile>')
    for side in "old", "new":
        Path(side).mkdir()
        for name in "m.tmx", "a.png":
            Path(side, name).write_bytes(Path(name).read_bytes())
    for kind in "png", "gif":
        run(f"m.tmx -o old.{kind}")
    ways = ["old/m.tmx new/m.tmx", "old/m.tmx new/m.tmx --animate", "old.png new/m.tmx", "old.gif new/m.tmx",
            "old/m.tmx new/m.tmx -o changes.jpg --report report", "old new", "old new --report report"]
    for way in ways:
        run(f"diff {way}")
    save("new/a.png", art(16), colors(15) + [(1, 2, 3)], transparency=2)
    for way in ways:
        run(f"diff {way} --json", 1, '"palette"')
    save("new/a.png", np.where(art(16) == 6, 7, art(16)).astype(np.uint8), colors(16), transparency=2)
    count = np.count_nonzero(compose(art(16), [GROUND, UPPER], [2]) == 6)
    for way in ways:
        run(f"diff {way}", 1, f"{count} pixels differ only in index")
    run("new/m.tmx -o new.png")
    run("diff old.png new.png", 1, "only in index")
    run("info m.tmx", says="24 x 16")
    run("lint m.tmx", says="--keep-palette has no effect")


def pyramids() -> None:
    whole, palette = usual_map(), colors(16)
    padded = np.full((32, 32), 2, np.uint8)
    padded[:16, :24] = whole
    run("pyramid m.tmx --piece-size 16 -o web")
    holds("web/1/0/0.png", padded[:16, :16], palette)
    holds("web/1/1/0.png", padded[:16, 16:], palette)
    holds("web/0/0/0.png", padded[::2, ::2], palette)

    twins = np.where(art(16) == 4, 5, art(16)).astype(np.uint8)
    save("a.png", twins, palette, transparency=2)
    run("pyramid m.tmx --piece-size 16 -o web")
    holds("web/1/0/0.png", compose(twins, [GROUND, UPPER], [2])[:, :16], palette)

    save("a.png", art(16), palette)
    write_map(tileset("a.png"), layer([1, 0, 0, 0, 0, 0]))
    run("pyramid m.tmx --piece-size 16 -o web")
    holds("web/1/1/0.png", np.zeros((16, 16), np.uint8), palette)
    refused("pyramid m.tmx --toggle-layer tiles", "needs a transparent entry", "refused")
    refused("pyramid m.tmx --format webp", "only PNG pieces", "refused")


def errors() -> None:
    for part, says in [(layer(UPPER, 'opacity="0.5"'), "layer 'tiles': its opacity would mix colours"),
                       (layer(UPPER, 'tintcolor="#ff0000"'), "its tint would"),
                       (layer(UPPER, 'mode="multiply"'), "its blend mode would"),
                       (objects('<object x="1" y="1" width="5" height="5"/>'), "give --hide-shapes"),
                       (objects('<object width="20" height="20"><text>Hi</text></object>'), "text would add"),
                       (objects('<object gid="1" y="9" width="5" height="5"/>'), "give --filter nearest"),
                       (tileset("b.png", 9) + layer([9] * 6), "a.png and b.png differ: entry 15 has"),
                       (tileset("rgb.png", 9) + layer([9] * 6), "rgb.png has no palette")]:
        save("b.png", art(16), colors(15) + [(1, 2, 3)], transparency=2)
        Image.open("b.png").convert("RGB").save("rgb.png")
        usual_map(part)
        refused("m.tmx", says)
    usual_map(layer([77] * 6))
    refused("m.tmx --allow-missing", "the marker of a missing tile")
    usual_map()
    for words in "--overlay grid", "--highlight 0,0":
        refused(f"m.tmx {words}", "an overlay would add colours")
    for words in "--scale 0.5", "--scale 1.5", "--scale 2 --filter smooth", "--isometric":
        refused(f"m.tmx {words}", "smoothing would mix colours")
    refused("m.tmx --background #010203", "#ff010203, is not in the palette")
    for kind in "jpg", "webp", "tga":
        refused("m.tmx", "write a PNG, BMP or GIF", f"refused.{kind}")
    save_interlaced("a.png", art(16), colors(9))
    refused("m.tmx", "lies past the end of the palette")


globals()[sys.argv[1]]()
