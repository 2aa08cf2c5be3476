"""Make images, and assert on their pixels, for the command-line tests.

Each line of standard input is a command: the name of a function below and its arguments, in shell quoting.
A colour is a letter of COLORS or RRGGBBAA in hex. Art is rows of letters with slashes between: rg/by.
"""
import io
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

import pictures

COLORS = {"r": "ff0000ff", "g": "00ff00ff", "b": "0000ffff", "y": "ffff00ff", "w": "ffffffff",
          "k": "000000ff", "s": "00000040", ".": "00000000"}
COMMANDS: dict[str, Callable[..., None]] = {}


def command(function: Callable[..., None]) -> Callable[..., None]:
    COMMANDS[function.__name__] = function
    return function


def rgba(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(COLORS.get(color, color)))


def numbers(text: str) -> list[int]:
    """From 4x3 or 4,3."""
    return [int(part) for part in text.replace("x", ",").split(",")]


def straight(path: str) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGBA")).astype(int)


def drawn(block: str, art: str) -> Image.Image:
    """Each letter fills a block of N or WxH pixels."""
    letters = np.array([[rgba(letter) for letter in row] for row in art.split("/")], np.uint8)
    sides = numbers(block)
    return Image.fromarray(letters.repeat(sides[0], 1).repeat(sides[-1], 0))


def assert_near(got: ArrayLike, want: ArrayLike, slack: float = 0) -> None:
    assert np.shape(got) == np.shape(want), f"shape {np.shape(got)}, expected {np.shape(want)}"
    error = np.abs(np.subtract(got, want, dtype=float)).max()
    assert error <= slack, f"off by {error}: got {got!r}, expected {want!r}"


def assert_agree(path: str, want: np.ndarray, rule: str) -> None:
    why = pictures.mismatch(pictures.load(Path(path)), want, rule)
    assert not why, why


@command
def paint(path: str, block: str, art: str, mode: str = "RGBA") -> None:
    drawn(block, art).convert(mode).save(path, lossless=True, quality=100, subsampling=0)


@command
def noise(path: str, dimensions: str, mode: str) -> None:
    width, height = numbers(dimensions)
    samples = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    Image.fromarray(samples).convert(mode).save(path)


@command
def size(path: str, dimensions: str) -> None:
    assert_near(Image.open(path).size, numbers(dimensions))


@command
def stored(path: str, file_format: str, mode: str = "") -> None:
    image = Image.open(path)
    assert image.format == file_format and mode in ("", image.mode), f"it is {image.format} {image.mode}"


@command
def shows(path: str, block: str, art: str, rule: str = "exact") -> None:
    assert_agree(path, np.asarray(drawn(block, art).convert("RGBa")), rule)


@command
def same(path: str, other: str, rule: str = "exact") -> None:
    assert_agree(path, pictures.load(Path(other)), rule)


@command
def joined(path: str, template: str) -> None:
    """The parts that the template's {x} and {y} name make up the picture."""
    rows: list[np.ndarray] = []
    while Path(template.format(x=0, y=len(rows))).exists():
        count = len(list(Path().glob(template.format(x="*", y=len(rows)))))
        rows.append(np.hstack([straight(template.format(x=x, y=len(rows))) for x in range(count)]))
    assert_near(np.vstack(rows), straight(path))


@command
def recompressed(path: str, original: str, quality: str) -> None:
    """The JPEG has the pixels that Pillow's own JPEG of the original does."""
    file = io.BytesIO()
    subsampling = "4:2:0" if int(quality) <= 90 else "4:4:4"
    Image.open(original).convert("RGB").save(file, "JPEG", quality=int(quality), subsampling=subsampling)
    assert_near(np.asarray(Image.open(path)), np.asarray(Image.open(file)))


@command
def at(path: str, *claims: str) -> None:
    """Each claim is X,Y=COLOR, or X,Y=COLOR~SLACK."""
    pixels = straight(path)
    for claim in claims:
        place, _, expected = claim.partition("=")
        color, _, slack = expected.partition("~")
        x, y = numbers(place)
        assert_near(pixels[y, x], rgba(color), int(slack or 0))


@command
def colors(path: str, *wanted: str) -> None:
    """The picture has these colours and no others."""
    found = {tuple(pixel) for pixel in np.unique(straight(path).reshape(-1, 4), axis=0)}
    assert found == {rgba(color) for color in wanted}, f"it has {sorted(found)[:10]}"


@command
def hue(path: str, color: str) -> None:
    """All that is plainly visible has this red, green and blue, and the strongest pixel has this alpha."""
    pixels = straight(path)
    visible = pixels[pixels[..., 3] >= 64]
    assert_near(visible[:, :3], np.broadcast_to(rgba(color)[:3], (len(visible), 3)), 4)
    assert_near(visible[:, 3].max(), rgba(color)[3], 2)


def ink_box(alpha: np.ndarray) -> list[int]:
    ys, xs = np.nonzero(alpha >= 128)
    assert len(ys), "nothing is drawn"
    return [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]


@command
def ink(path: str, box: str, slack: str = "0") -> None:
    """What is drawn spans LEFT,TOP,RIGHT,BOTTOM."""
    assert_near(ink_box(straight(path)[..., 3]), numbers(box), int(slack))


@command
def ink_size(path: str, dimensions: str, slack: str) -> None:
    left, top, right, bottom = ink_box(straight(path)[..., 3])
    assert_near([right - left, bottom - top], numbers(dimensions), int(slack))


@command
def line_spans(path: str, rows: str, columns: str, slack: str) -> None:
    """What is drawn in the rows TOP,BOTTOM spans LEFT,RIGHT."""
    assert_near(ink_box(straight(path)[slice(*numbers(rows)), :, 3])[::2], numbers(columns), int(slack))


@command
def lettered(path: str, font_file: str, pixel_size: str, text: str, *features: str) -> None:
    """The text takes the room that it does when Pillow writes it in that font."""
    alpha = straight(path)[..., 3]
    page = Image.new("L", (alpha.shape[1], alpha.shape[0]))
    font = ImageFont.truetype(font_file, int(pixel_size))
    ImageDraw.Draw(page).text((0, 0), text, 255, font, features=list(features))
    assert_near(ink_box(alpha), ink_box(np.asarray(page)), 2)


@command
def stroke(path: str, row: str, columns: str, width: str) -> None:
    """In that row, between the columns LEFT,RIGHT, pure red covers this many pixels."""
    red = pictures.load(Path(path))[int(row), slice(*numbers(columns)), 0]
    assert_near(red.sum() / 255, float(width), 0.25)


@command
def solid_diamond(path: str, color: str) -> None:
    """The diamond that touches the picture's sides is all one colour, bar a rim, and its outside is clear."""
    pixels = straight(path)
    height, width = pixels.shape[:2]
    ys, xs = np.mgrid[:height, :width] + 0.5
    distance = np.abs(2 * xs / width - 1) + np.abs(2 * ys / height - 1)
    # Filters reach a pixel or two, of the output or of the art, whichever are larger.
    rim = max(4 / width + 4 / height, 0.06)
    flaws = np.argwhere((distance < 1 - rim) & (pixels != rgba(color)).any(axis=2))
    assert not len(flaws), f"{len(flaws)} pixels inside differ, first at y,x = {flaws[0]}"
    assert not pixels[distance > 1 + rim, 3].any(), "something is drawn outside"


def filter_weights(name: str, length: int, scale: float) -> np.ndarray:
    """How much each source pixel (column) gives to each output pixel (row), along one axis."""
    source = np.arange(length)
    start = np.arange(int(length * scale))[:, None] / scale
    centre = start + 0.5 / scale
    if name == "nearest":
        return (source == np.ceil(centre - 1e-9) - 1).astype(float)
    if name == "bilinear":
        return np.maximum(0, 1 - np.abs(np.clip(centre - 0.5, 0, length - 1) - source))
    return np.maximum(0, np.minimum(start + 1 / scale, source + 1) - np.maximum(start, source)) * scale


@command
def filtered(path: str, original: str, name: str, scale: str) -> None:
    """The picture is the original under the filter area, nearest or bilinear."""
    source = pictures.load(Path(original))
    down, across = (filter_weights(name, length, float(scale)) for length in source.shape[:2])
    want = np.einsum("yi,xj,ijc->yxc", down, across, source, optimize=True)
    assert_near(pictures.load(Path(path)), want, 0 if name == "nearest" else 2)


def main() -> None:
    for line in sys.stdin:
        name, *arguments = shlex.split(line)
        try:
            COMMANDS[name](*arguments)
        except AssertionError as failure:
            sys.exit(f"{line.strip()}: {failure}")


if __name__ == "__main__":
    main()
