"""Noise, and painting a pixel at a time."""
import hashlib
import math
from collections.abc import Callable

from PIL import Image, ImageChops, ImageDraw

from .palette import INK, SHADOW, Color

Size = tuple[int, int]
Point = tuple[int, int]


def grain(x: float, y: float, seed: int = 0) -> float:
    """A value in 0..1 that is fixed for each whole pixel."""
    key = f"{math.floor(x)} {math.floor(y)} {seed}".encode()
    return int.from_bytes(hashlib.blake2b(key, digest_size=2).digest(), "big") / 65536


def mix_corners(corners: list[float], across: float, down: float) -> float:
    """Bilinear between the top-left, top-right, bottom-left and bottom-right values."""
    top = corners[0] + (corners[1] - corners[0]) * across
    bottom = corners[2] + (corners[3] - corners[2]) * across
    return top + (bottom - top) * down


def swell(x: float, y: float, seed: int, period: int = 1000) -> float:
    """Smooth noise in 0..1 with features one unit across, repeating every `period` units."""
    corners = [grain((x + right) % period, (y + down) % period, seed) for down in (0, 1) for right in (0, 1)]
    return mix_corners(corners, x % 1, y % 1)


def blank(size: Size) -> Image.Image:
    return Image.new("RGBA", size)


def shade(image: Image.Image, color_at: Callable[[int, int], Color | None]) -> Image.Image:
    """Paint every pixel for which `color_at` has a colour."""
    for y in range(image.height):
        for x in range(image.width):
            if color := color_at(x, y):
                image.putpixel((x, y), color)
    return image


def outlined(image: Image.Image) -> Image.Image:
    alpha = image.getchannel("A")
    result = blank(image.size)
    for step in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        result.paste(INK, mask=ImageChops.offset(alpha, *step))
    return Image.alpha_composite(result, image)


def grounded(image: Image.Image, foot: Point, radius: int) -> Image.Image:
    """The sprite, outlined and standing on a round shadow that leans away from the sun."""
    shadow = blank(image.size)
    x, y = foot[0] + radius // 4, foot[1]
    ImageDraw.Draw(shadow).ellipse((x - radius, y - radius // 2, x + radius, y + radius * 2 // 5), SHADOW)
    return Image.alpha_composite(shadow, outlined(image))
