"""Trees and other small scenery. Each function draws one sprite standing on `foot`."""
import math
import random

from PIL import Image, ImageDraw

from .paint import Point, Size, blank, grain, grounded, shade
from .palette import GRASS, LEAF, NEEDLE, STONE, STRAW, WOOD, Color, Ramp, tone


def ball(image: Image.Image, centre: tuple[float, float], radius: float, tones: Ramp, level: float) -> None:
    """A rough sphere, lit from the upper left."""
    def color_at(x: int, y: int) -> Color | None:
        right, down = (x - centre[0]) / radius, (y - centre[1]) / radius
        if math.hypot(right, down) > 1:
            return None
        return tone(tones, level - right * 0.55 - down * 0.95 + (grain(x / 2, y, 7) - 0.5) * 0.7)
    shade(image, color_at)


def crown(image: Image.Image, centre: Point, radius: int, tones: Ramp, seed: int) -> None:
    """Clumps of leaves on a sunflower spiral, the outer ones first."""
    count = radius * 3 // 2
    ball(image, centre, radius - 1.5, tones, 0.8)
    for index in reversed(range(count)):
        reach, angle = math.sqrt(index / count), index * 2.4 + seed
        right, down = reach * math.cos(angle), reach * math.sin(angle)
        place = centre[0] + right * (radius - 3), centre[1] + down * (radius - 3.5)
        ball(image, place, 3.2 + grain(index, seed), tones, 2.3 - right * 0.6 - down * 1.1)


def trunk(image: Image.Image, foot: Point, height: int) -> None:
    x, y = foot
    pen = ImageDraw.Draw(image)
    pen.line((x - 3, y, x + 2, y), WOOD[1])
    for column, level in enumerate((2, 3, 2, 1), x - 2):
        pen.line((column, y - height, column, y), WOOD[level])


def broadleaf(size: Size, foot: Point, tones: Ramp, radius: int) -> Image.Image:
    image = blank(size)
    trunk(image, foot, 10)
    crown(image, (foot[0], foot[1] - radius - 5), radius, tones, radius)
    return grounded(image, foot, radius - 2)


def bush(size: Size, foot: Point, tones: Ramp) -> Image.Image:
    image = blank(size)
    crown(image, (foot[0], foot[1] - 3), 6, tones, 1)
    return grounded(image, foot, 6)


def pine(size: Size, foot: Point, tiers: int) -> Image.Image:
    image = blank(size)
    trunk(image, foot, 6)
    for tier in range(tiers):
        hem, half_width = foot[1] - 5 - tier * 6, 3.5 + (tiers - tier) * 1.7

        def color_at(x: int, y: int) -> Color | None:
            right = (x + 0.5 - foot[0]) / half_width
            rise = (hem - y - right * right * 2 + x % 3 // 2) / 12
            if rise < 0 or abs(right) > (hem - y - 13) / -12:
                return None
            overhung = rise * 3.2 * (tier < tiers - 1)
            return tone(NEEDLE, 2.5 - right * 1.6 - overhung + grain(x, y / 2) * 0.8)
        shade(image, color_at)
    return grounded(image, foot, tiers + 4)


def palm(size: Size, foot: Point, lean: int) -> Image.Image:
    image = blank(size)
    pen = ImageDraw.Draw(image)
    height = 22
    for rise in range(height):
        x, y = foot[0] + round(lean * (rise / height) ** 2), foot[1] - rise
        pen.line((x - 1, y, x + 1, y), WOOD[3 if rise % 3 else 2])
        pen.point((x - 1, y), WOOD[4])
    for right, up in ((-0.45, -0.1), (0.5, -0.1), (-1, 0.45), (1, 0.45), (-0.8, 1.05), (0.7, 1.15)):
        for step in range(23):
            x = round(foot[0] + lean + right * step / 2)
            y = round(foot[1] - height - up * step / 2 + step * step / 75)
            pen.line((x, y, x, y + (step < 19) + x % 2), tone(LEAF, 1.6 + up))
            pen.point((x, y), tone(LEAF, 3.2 + up * 0.6))
    return grounded(image, foot, 7)


def boulders(size: Size, foot: Point, radius: float) -> Image.Image:
    image = blank(size)
    ball(image, (foot[0] - 1, foot[1] - radius / 2), radius, STONE, 2.4)
    ball(image, (foot[0] + radius - 1, foot[1]), radius / 2 + 0.4, STONE, 2.4)
    return grounded(image, foot, round(radius) + 1)


def flowers(size: Size, foot: Point, petal: Color, seed: int) -> Image.Image:
    image = blank(size)
    pen = ImageDraw.Draw(image)
    rng = random.Random(seed)
    for right, down in ((-4, -2), (3, -1), (-1, 3)):
        x, y = foot[0] + right + rng.randint(-1, 1), foot[1] + down + rng.randint(-1, 1)
        pen.line((x, y, x, y + 2), GRASS[0])
        pen.point([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], petal)
        pen.point((x, y), STRAW[3])
    return image
