"""Print a file of sums as the man page defines it. The arguments are pairs of an image and its name."""
import sys

import numpy as np
import xxhash
from PIL import Image, ImageSequence


def still_hash(picture: Image.Image) -> str:
    pixels = np.array(picture.convert("RGBA"))
    pixels[pixels[:, :, 3] == 0] = 0
    heading = f"{picture.width}x{picture.height}\n".encode()
    rows = b"".join(xxhash.xxh3_128_digest(row.tobytes()) for row in pixels)
    return str(xxhash.xxh3_128_hexdigest(heading + rows))


def picture_hash(picture: Image.Image) -> str:
    frames: list[tuple[str, int]] = []
    for frame in ImageSequence.Iterator(picture):
        digits, duration = still_hash(frame), round(frame.info.get("duration", 0))
        if frames and frames[-1][0] == digits:
            duration += frames.pop()[1]
        frames.append((digits, duration))
    if len(frames) == 1:
        return frames[0][0]
    return str(xxhash.xxh3_128_hexdigest("".join(f"{digits} {duration}\n" for digits, duration in frames)))


def main() -> None:
    print("# tmrender sums 1")
    for path, name in zip(sys.argv[1::2], sys.argv[2::2]):
        picture = Image.open(path)
        print(f"{picture_hash(picture)} {picture.width}x{picture.height} {name}")


if __name__ == "__main__":
    main()
