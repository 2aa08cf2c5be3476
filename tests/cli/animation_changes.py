"""Commands like those of images.py, which write animations, mostly through Pillow."""
import struct
import zlib

from PIL import Image, ImageSequence

from images import command, drawn, main


def save(path: str, frames: list[Image.Image], durations: list[int], settings: list[str]) -> None:
    """A loop of -1 is left unstated."""
    options = {"loop": 0} | {name: int(value) for name, value in (word.split(":") for word in settings)}
    if options["loop"] < 0:
        del options["loop"]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, lossless=True,
                   **options)


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@command
def assemble(path: str, width: str, *frames: str) -> None:
    """An APNG of one row. Each frame is X,NUMERATOR,DENOMINATOR,DISPOSAL,BLEND=RRGGBBAA..."""
    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", int(width), 1, 8, 6, 0, 0, 0))
    png += chunk(b"acTL", struct.pack(">II", len(frames), 0))
    for number, frame in enumerate(frames):
        fields, colors = frame.split("=")
        x, *rest = map(int, fields.split(","))
        sequence = max(2 * number - 1, 0)
        png += chunk(b"fcTL", struct.pack(">IIIIIHHBB", sequence, len(colors) // 8, 1, x, 0, *rest))
        data = zlib.compress(bytes.fromhex("00" + colors))
        png += chunk(b"fdAT", struct.pack(">I", sequence + 1) + data) if number else chunk(b"IDAT", data)
    with open(path, "wb") as file:
        file.write(png + chunk(b"IEND", b""))


@command
def animate(path: str, block: str, *words: str) -> None:
    """Each word is a frame, MS=ART, or one of Pillow's settings, NAME:NUMBER."""
    claims = [word.split("=") for word in words if "=" in word]
    frames = [drawn(block, art) for _, art in claims]
    durations = [int(duration) for duration, _ in claims if duration]
    save(path, frames, durations, [word for word in words if ":" in word])


@command
def recode(source: str, path: str) -> None:
    """Stores what Pillow sees in one file in another."""
    with Image.open(source) as image:
        frames = [frame.convert("RGBA") for frame in ImageSequence.Iterator(image)]
    save(path, frames, [round(frame.info["duration"]) for frame in frames], [])


if __name__ == "__main__":
    main()
