"""Commands like those of images.py, for pyramids."""
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import pictures
from images import command, main, numbers, rgba


def halved(level: np.ndarray) -> np.ndarray:
    level = np.pad(level, ((0, len(level) % 2), (0, level.shape[1] % 2), (0, 0))).astype(int)
    return (level[::2, ::2] + level[::2, 1::2] + level[1::2, ::2] + level[1::2, 1::2] + 2) // 4


@command
def pyramid_of(folder: str, render: str, piece_size: str = "256") -> None:
    """The top zoom is the render, each level is the mean of the next, and empty pieces have no file."""
    side = int(piece_size)
    level = pictures.load(Path(render))
    wanted = set()
    for zoom in range(max(0, math.ceil(math.log2(max(level.shape[:2]) / side))), -1, -1):
        padded = np.pad(level, ((0, -len(level) % side), (0, -level.shape[1] % side), (0, 0)))
        for y, x in np.ndindex(len(padded) // side, padded.shape[1] // side):
            piece = padded[y * side:(y + 1) * side, x * side:(x + 1) * side]
            if piece.any():
                path = Path(folder, f"{zoom}/{x}/{y}.png")
                wanted.add(path)
                assert np.array_equal(pictures.load(path), piece), f"{path} is wrong"
        level = halved(level)
    assert set(Path(folder).rglob("*.png")) == wanted, "there are other pieces"


@command
def cell_art(path: str, corners: str) -> None:
    """Four tiles of 32 x 16, each that polygon, in r, g, b and y."""
    atlas = Image.new("RGBA", (128, 16))
    for i, color in enumerate("rgby"):
        tile = Image.new("RGBA", (32, 16))
        ImageDraw.Draw(tile).polygon(numbers(corners), rgba(color))
        atlas.paste(tile, (32 * i, 0))
    atlas.save(path)


if __name__ == "__main__":
    main()
