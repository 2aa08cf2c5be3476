"""Ground textures on a 16x16 cell, and the borders between them."""
import math

import numpy as np

from .paint import grain, mix_corners, swell
from .palette import EARTH, GRASS, LAGOON, MEADOW, SAND, STONE, Color, Ramp, tone

CELL = 16
FRAMES = 4
FULL = 0b1111


def corner_sets(inside: np.ndarray) -> np.ndarray:
    """For each cell of a grid of corners, bits 0-3: top-left, top-right, bottom-left, bottom-right."""
    return inside[:-1, :-1] * 1 + inside[:-1, 1:] * 2 + inside[1:, :-1] * 4 + inside[1:, 1:] * 8


def depth(corners: int, x: float, y: float) -> float:
    """Roughly how many pixels inside its terrain a point is. Neighbouring cells agree along their edge."""
    across, down = (min(max((value + 0.5) / CELL, 0), 1) for value in (x, y))
    share = mix_corners([corners >> bit & 1 for bit in range(4)], across, down)
    return (share - 0.5) * CELL + (swell(x / 4, y / 4, 1, CELL // 4) - 0.5) * 3


def water(tones: Ramp, x: float, y: float, variant: int, frame: int) -> Color:
    """Faint ripples; odd variants also have a wavelet that grows and fades."""
    from_crest = x - 4 - int(grain(variant, 0) * 7) - frame // 2
    crest_row = 3 + int(grain(variant, 1) * 9) - (abs(from_crest) < 2)
    reach = (3, 2, 1, 2)[(frame + variant // 2) % FRAMES]
    if variant % 2 and int(y) == crest_row and abs(from_crest) <= reach:
        return tones[4 if abs(from_crest) < 2 else 3]
    return tones[1 if grain((x + int(y) * 3) / 4, y, variant) < 0.09 else 2]


def turf(tones: Ramp, x: float, y: float, variant: int) -> Color:
    if any(grain(x + right, y + down, variant) < 0.012 for right, down in ((0, 0), (1, 1), (-1, 1))):
        return tones[1]
    return tones[3 if grain(x / 2, y, variant + 50) < 0.13 else 2]


def speckled(tones: Ramp, x: float, y: float, variant: int) -> Color:
    chance = grain(x, y, variant)
    return tones[2 if chance < 0.08 else 4 if chance > 0.95 else 3]


def shelf(corners: int, x: int, y: int, variant: int) -> Color | None:
    inside = depth(corners, x, y)
    return LAGOON[0] if inside > 1 or (inside > -2 and (x + y) % 2) else None


def lagoon(corners: int, x: int, y: int, variant: int) -> Color | None:
    inside = depth(corners, x, y)
    if inside > 1:
        return LAGOON[2 if grain((x + y * 3) / 3, y, variant) < 0.07 else 1]
    return LAGOON[1] if inside > -2 and (x + y) % 2 else None


def beach(corners: int, x: int, y: int, variant: int) -> Color | None:
    inside = depth(corners, x, y)
    if inside > 3:
        return speckled(SAND, x, y, variant)
    bands = (1.5, SAND[2]), (0, SAND[1]), (-1.3, LAGOON[4]), (-2.5, LAGOON[3]), (-5.5, LAGOON[2])
    return next((color for edge, color in bands if inside > edge), None)


def grass(corners: int, x: int, y: int, variant: int) -> Color | None:
    inside = depth(corners, x, y) + grain(x, 0) - 0.5
    if inside > 0:
        return turf(GRASS, x, y, variant) if inside > 1.2 else GRASS[1]
    if depth(corners, x, y - 1) > 0:
        return GRASS[0]
    return SAND[1] if depth(corners, x, y - 2) > 0 else None


def highland(corners: int, x: int, y: int, variant: int) -> Color | None:
    """A plateau, with a cliff below its southern edges."""
    rim = 2
    inside = depth(corners, x, y) - rim
    if inside > 0:
        return turf(MEADOW, x, y, variant) if inside > 1.2 else MEADOW[4]
    drop = next((rows for rows in range(1, 10) if depth(corners, x, y - rows) > rim), 0)
    if drop > 1:
        crag = grain((x + drop // 4 * 2) / 3, drop / 4, 5)
        return tone(EARTH, 2.2 + crag * 1.8 - drop * 0.2 - (drop == 2) * 1.5)
    return GRASS[0] if drop or inside > -1.1 else None


def track(corners: int, x: int, y: int, variant: int) -> Color | None:
    return trodden(depth(corners, x, y), x, y, variant)


def trodden(inside: float, x: float, y: float, variant: int) -> Color | None:
    """Bare earth, `inside` pixels from its ragged edge."""
    inside += grain(x, y, 3) * 1.5
    if inside < 1:
        return GRASS[1] if inside > 0.2 else None
    if inside < 2.4:
        return EARTH[3]
    chance = grain(x / 2, y, variant)
    return EARTH[3] if chance < 0.1 else SAND[2] if chance > 0.92 else EARTH[4]


def cobbles(x: float, y: float) -> Color:
    row = math.floor(y / 4)
    along = x + row % 2 * 2
    return STONE[2] if along % 4 < 1 or y % 4 < 1 else tone(STONE, 3 + grain(along / 4, row) * 0.8)
