"""Commands like those of images.py, for APNG and GIF animations."""
import os
import subprocess
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageSequence

from images import assert_near, command, drawn, main, numbers, straight


def visible(pixels: np.ndarray) -> np.ndarray:
    return pixels * (pixels[..., 3:] > 0)


def frames_of(path: str) -> list[tuple[int, np.ndarray]]:
    """Each frame's duration, and the whole picture then."""
    with Image.open(path) as image:
        assert image.info["loop"] == 0, "it does not loop for ever"
        frames = [frame.copy() for frame in ImageSequence.Iterator(image)]
    return [(round(frame.info["duration"]), visible(np.asarray(frame.convert("RGBA")).astype(int)))
            for frame in frames]


def with_stills(path: str, start: str, arguments: tuple[str, ...]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each frame, and the still render at its end, with no more alpha than the format has."""
    time = int(start)
    frames = frames_of(path)
    assert len(frames) > 1, "nothing moves"
    for duration, frame in frames:
        time += duration
        subprocess.run([os.environ["TMRENDER"], *arguments, f"--advance-animations={time}",
                        "-o", "still.png"], check=True)
        still = straight("still.png")
        if path.endswith(".gif"):
            still[..., 3] = 255 * (still[..., 3] >= 128)
        yield frame, visible(still)


@command
def plays(path: str, block: str, *claims: str) -> None:
    """Each claim is a frame: MS=ART."""
    frames = frames_of(path)
    assert_near([duration for duration, _ in frames], [int(claim.split("=")[0]) for claim in claims])
    for (_, frame), claim in zip(frames, claims):
        assert_near(frame, np.asarray(drawn(block, claim.split("=")[1])))


@command
def lasts(path: str, total: str, count: str) -> None:
    durations = [duration for duration, _ in frames_of(path)]
    assert_near([sum(durations), len(durations)], [int(total), int(count)])


@command
def equals_stills(path: str, start: str, *arguments: str) -> None:
    for frame, still in with_stills(path, start, arguments):
        assert_near(frame, still)


@command
def nears_stills(path: str, mean_error: str, *arguments: str) -> None:
    """The stills have too many colours, and each is shown as one colour throughout."""
    frames, stills = (np.stack(side) for side in zip(*with_stills(path, "0", arguments)))
    assert_near(frames[..., 3], stills[..., 3])
    assert_near(np.abs(frames - stills)[..., :3].mean(), 0, float(mean_error))
    shown, wanted = (side.astype(np.uint8).view(np.uint32).ravel() for side in (frames, stills))
    color_count = len(np.unique(wanted))
    assert color_count > 256, f"there are only {color_count} colours"
    assert len(np.unique(wanted.astype(np.uint64) << 32 | shown)) == color_count, "a colour flickers"


@command
def stores(path: str, *boxes: str) -> None:
    """The frames after the first hold only these LEFT,TOP,RIGHT,BOTTOM."""
    with Image.open(path) as image:
        stored = [frame.dispose_extent for frame in ImageSequence.Iterator(image)]
    assert_near(stored[1:], [numbers(box) for box in boxes])


@command
def spectrum(path: str, count: str) -> None:
    """Two tiles of 16 x 16, side by side, with this many opaque colours between them."""
    shades = np.random.default_rng(1).permutation(512).reshape(16, 32) % int(count)
    Image.fromarray(np.stack([shades % 256, shades // 256, shades % 3], axis=2).astype(np.uint8)).save(path)


@command
def unmatched(path: str) -> None:
    """256 x 128 pixels in 256 greys, with no two in a row that come again. LZW cannot shorten them."""
    greys = np.arange(256) * np.arange(1, 256, 2)[:, None] % 256
    Image.fromarray(greys.astype(np.uint8)).save(path)


if __name__ == "__main__":
    main()
