"""Decide whether two pictures agree.

Rules, on premultiplied pixels:
  exact      every pixel is equal
  rounding   every channel is within 3
  resampled  every pixel lies within the colour range of the other image's pixels
  outline    at most 1 away, bar a few strays in each 16x16 block
  text       the same, at most 5 away
  coarse     the means of blocks of about 16x16 pixels are within 24
"""
import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

Image.MAX_IMAGE_PIXELS = None
CHANNEL_SLACK = {"exact": 0, "rounding": 3}
REACH = {"resampled": 1, "outline": 1, "text": 5}
RANGE_SLACK = 40
BLOCK = 16
STRAYS_PER_BLOCK = 12
COARSE_SLACK = 24


def load(path: Path) -> np.ndarray:
    """The image as rows of premultiplied RGBA."""
    return np.asarray(Image.open(path).convert("RGBA").convert("RGBa"))


def spread(pixels: np.ndarray, reach: int, pick: Callable) -> np.ndarray:
    """Each channel's minimum or maximum over the square `reach` pixels around."""
    for _ in range(reach):
        p = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), mode="edge")
        p = pick(pick(p[:-2], p[1:-1]), p[2:])
        pixels = pick(pick(p[:, :-2], p[:, 1:-1]), p[:, 2:])
    return pixels


def strays(a: np.ndarray, b: np.ndarray, reach: int) -> np.ndarray:
    """Where `a` has a colour that `b` has nowhere near."""
    wide = a.astype(np.int16)
    too_low = wide + RANGE_SLACK < spread(b, reach, np.minimum)
    too_high = wide - RANGE_SLACK > spread(b, reach, np.maximum)
    return (too_low | too_high).any(axis=2)


def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each pixel's largest difference in any channel."""
    # Many times faster than max(axis=2), which loops over four values at a time.
    return functools.reduce(np.maximum, np.moveaxis(np.maximum(a, b) - np.minimum(a, b), 2, 0))


def coarse_mismatch(got: np.ndarray, want: np.ndarray) -> str | None:
    """Why two shrunken pictures show different things, or None.

    An area mean and a point sample of the same art share no pixels, only the mean colours of large blocks.
    """
    height, width = got.shape[:2]
    blocks = max(width // BLOCK, 1), max(height // BLOCK, 1)
    got_means, want_means = (np.asarray(Image.fromarray(pixels, "RGBa").resize(blocks, Image.Resampling.BOX))
                             for pixels in (got, want))
    error = distance(got_means, want_means).max()
    return f"block means differ by up to {error}" if error > COARSE_SLACK else None


def mismatch(got: np.ndarray, want: np.ndarray, rule: str) -> str | None:
    """Why `got` breaks the rule, or None."""
    if got.shape != want.shape:
        return f"size {got.shape[1]}x{got.shape[0]}, expected {want.shape[1]}x{want.shape[0]}"
    if np.array_equal(got, want):
        return None
    if rule == "coarse":
        return coarse_mismatch(got, want)
    if rule in CHANNEL_SLACK:
        error = distance(got, want)
        ys, xs = np.nonzero(error > CHANNEL_SLACK[rule])
        if not len(ys):
            return None
        return f"{len(ys)} pixels differ by up to {error.max()}, first at {xs[0]},{ys[0]}"
    bad = strays(got, want, REACH[rule]) | strays(want, got, REACH[rule])
    bad = np.pad(bad, [(0, -side % BLOCK) for side in bad.shape])
    counts = bad.reshape(bad.shape[0] // BLOCK, BLOCK, -1, BLOCK).sum(axis=(1, 3))
    row, column = np.unravel_index(counts.argmax(), counts.shape)
    if counts[row, column] <= STRAYS_PER_BLOCK:
        return None
    return f"{counts[row, column]} stray pixels in the block at {column * BLOCK},{row * BLOCK}"
