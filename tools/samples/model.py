"""Flat-shaded solids, drawn as pixel art for either kind of map."""
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from .paint import Point, Size, blank, outlined
from .palette import SHADOW, Color, Ramp, tone

Vector = tuple[float, float, float]  # east, south, up
Texel = tuple[Ramp, float] | None  # a ramp and steps up or down from the face's own light; None is a hole
Texture = Callable[[float, float], Texel]

EAST, SOUTH, UP = (1, 0, 0), (0, 1, 0), (0, 0, 1)
TO_SUN = np.array([-0.5, 0.45, 0.75])
ONTO_GROUND = np.array([[1, 0, 0.42], [0, 1, 0.06], [0, 0, 0]])


@dataclass(frozen=True)
class Camera:
    right: Vector
    down: Vector
    to_eye: Vector


OVERHEAD = Camera((1, 0, 0), (0, 0.75, -1), (0, 1, 0.75))
ISOMETRIC = Camera((1, -1, 0), (0.5, 0.5, -1), (1, 1, 1))


def plain(tones: Ramp, step: float = 0) -> Texture:
    return lambda along, up: (tones, step)


def unlit(color: Color | None) -> Texel:
    return ([color], 0) if color else None


class Model:
    """A sprite with the origin at `foot`. A `turned` model has east and south swapped."""

    def __init__(self, size: Size, foot: Point, camera: Camera, turned: bool = False) -> None:
        self.foot, self.camera = foot, camera
        self.axes = [1, 0, 2] if turned else [0, 1, 2]
        self.image, self.shadow = blank(size), blank(size)
        self.nearest = np.full(size, -np.inf)

    def cover(self, frame: np.ndarray, extent: tuple[float, float]) -> list[tuple[int, int, float, float]]:
        """The pixels of a parallelogram (rows: corner and two directions), each with its place on it."""
        corner, *sides = frame @ np.array([self.camera.right, self.camera.down]).T
        if abs(np.linalg.det(sides)) < 1e-6:
            return []
        pixels = np.argwhere(np.ones(self.image.size))
        # Rounding keeps pixel centres that lie exactly on an edge on the same side of it on every machine.
        places = ((pixels + 0.5 - self.foot - corner) @ np.linalg.inv(sides)).round(6)
        inside = ((places >= 0) & (places < extent)).all(axis=1)
        return [(x, y, a, b) for (x, y), (a, b) in zip(pixels[inside].tolist(), places[inside].tolist())]

    def face(self, corner: Vector, along: Vector, up: Vector, extent: tuple[float, float],
             texture: Texture) -> None:
        frame = np.array([corner, along, up], float)[:, self.axes]
        normal = np.cross(frame[1], frame[2])
        normal *= np.sign(normal @ self.camera.to_eye) / np.linalg.norm(normal)
        light = round(1.9 + 1.5 * float(normal @ TO_SUN))
        for x, y, a, b in self.cover(frame, extent):
            nearness = round(float((1, a, b) @ frame @ self.camera.to_eye), 6)
            if nearness >= self.nearest[x, y] and (texel := texture(a, b)):
                self.nearest[x, y] = nearness
                self.image.putpixel((x, y), tone(texel[0], light + texel[1]))
        for x, y, a, b in self.cover(frame @ ONTO_GROUND.T, extent):
            if texture(a, b):
                self.shadow.putpixel((x, y), SHADOW)

    def box(self, corner: Vector, size: Vector, side: Texture, top: Texture | None = None) -> None:
        (x, y, z), (width, length, height) = corner, size
        self.face((x, y + length, z), EAST, UP, (width, height), side)
        self.face((x + width, y, z), SOUTH, UP, (length, height), side)
        self.face((x, y, z + height), EAST, SOUTH, (width, length), top or side)

    def cone(self, heights: tuple[float, float], radii: tuple[float, float], texture: Texture) -> None:
        """A cut cone round the origin. Its texture gets the height above the cone's own base."""
        sides = 16
        height, flare = heights[1] - heights[0], radii[1] - radii[0]
        spread = float(np.tan(np.pi / sides))
        half = max(radii) * spread
        for side in range(sides):
            east, south = np.cos(side * 2 * np.pi / sides), np.sin(side * 2 * np.pi / sides)

            def stave(along: float, up: float) -> Texel:
                inside = abs(along - half) <= (radii[0] + flare * up / height) * spread + 0.05
                return texture(along + side * half * 2, up) if inside else None
            self.face((radii[0] * east + half * south, radii[0] * south - half * east, heights[0]),
                      (-south, east, 0), (east * flare / height, south * flare / height, 1),
                      (half * 2, height), stave)

    def sprite(self) -> Image.Image:
        return Image.alpha_composite(self.shadow, outlined(self.image))
