"""Assert on a summary of `diff --markdown` and its pictures.

Each line of standard input is a command: the name of a function below and its arguments.
"""
import random
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from PIL import Image

GAP = 8
LABELS_HEIGHT = 31
BACKDROP = (96, 96, 104, 255)
OUTLINE = (0, 255, 255)


def linked(summary: str) -> list[Path]:
    links = re.findall(r"^!\[.*?\]\((.*)\)$", Path(summary).read_text(), re.MULTILINE)
    return [Path(summary).parent / unquote(link) for link in links]


def numbers(text: str) -> list[int]:
    return [int(part) for part in text.split(",")]


def scaled_crop(render: str, crop: list[int], scale: str) -> np.ndarray:
    """`scale` is xN to enlarge, or /N to shrink."""
    x, y, width, height = crop
    image = Image.open(render).convert("RGBA").crop((x, y, x + width, y + height))
    image = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image).convert("RGB")
    factor = int(scale[1:])
    if scale[0] == "/":
        return np.asarray(image.reduce(factor)).astype(int)
    return np.asarray(image).repeat(factor, 0).repeat(factor, 1).astype(int)


def ring(shape: tuple[int, ...], box: list[int], width: int) -> np.ndarray:
    left, top, right, bottom = box
    mask = np.zeros(shape[:2], bool)
    mask[max(top - width, 0):bottom + width, max(left - width, 0):right + width] = True
    mask[top:bottom, left:right] = False
    return mask


def halves(summary: str, before: str, after: str, *rows: str) -> None:
    """The first picture has these rows, each CROP:SCALE:OUTLINE with boxes in the renders' pixels."""
    picture = np.asarray(Image.open(linked(summary)[0]).convert("RGB")).astype(int)
    column = (picture.shape[1] - GAP) // 2
    top = LABELS_HEIGHT
    for row in rows:
        shown, scale, outline = row.split(":")
        crop, (x, y, width, height) = numbers(shown), numbers(outline)
        factor = int(scale[1:]) ** (1 if scale[0] == "x" else -1)
        x, y = x - crop[0], y - crop[1]
        box = [round(side * factor) for side in (x, y, x + width, y + height)]
        for left, render in ((GAP, before), (GAP + column, after)):
            want = scaled_crop(render, crop, scale)
            want[ring(want.shape, box, 3)] = 0
            want[ring(want.shape, box, 2)] = OUTLINE
            got = picture[top:top + want.shape[0], left:left + want.shape[1]]
            assert np.abs(got - want).max() <= (scale[0] == "/"), f"{render} in row {row}"
        top += want.shape[0] + GAP
    assert top == picture.shape[0], f"the picture is {picture.shape[0]} high, not {top}"


def thumbnail(summary: str, render: str, scale: str) -> None:
    picture = np.asarray(Image.open(linked(summary)[0]).convert("RGB"))
    want = scaled_crop(render, [0, 0, *Image.open(render).size], scale)
    assert np.array_equal(picture[GAP:-GAP, GAP:-GAP], want)


def within_limits(summary: str, folder: str, count: str) -> None:
    """The folder has that many pictures, and the summary shows just those."""
    files = list(Path(folder).iterdir())
    assert sorted(path.resolve() for path in files) == sorted({path.resolve() for path in linked(summary)})
    assert len(files) == int(count), files
    assert sum(path.stat().st_size for path in files) <= 5_000_000
    assert all(max(Image.open(path).size) <= 1600 for path in files)
    assert Path(summary).stat().st_size < 60_000


class Rendering(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.spans: list[str] = []
        self.plain = ""
        self.is_in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.add(tag)
        self.is_in_code = tag == "code"

    def handle_endtag(self, tag: str) -> None:
        self.is_in_code = False

    def handle_data(self, data: str) -> None:
        if self.is_in_code:
            self.spans.append(data)
        else:
            self.plain += data


def keeps_as_text(summary: str, *texts: str) -> None:
    """As GitHub's parser reads it, each text is in a code span, and there is only markup of ours."""
    page = Rendering()
    page.feed(subprocess.check_output(["cmark-gfm", "--unsafe", "-e", "autolink", summary], text=True))
    assert page.tags <= set("h2 h3 p ul li strong code img details summary".split()), page.tags
    assert not re.search("[@#<*`]", page.plain), page.plain
    assert all(text in page.spans for text in texts), page.spans


def large_merge() -> None:
    """Makes folders a and b. Their art is noise, which no picture can pack."""
    chance = random.Random(1)
    for side in "ab":
        Path(side).mkdir()
        Image.frombytes("RGB", (512, 512), chance.randbytes(3 * 512 * 512)).save(f"{side}/art.png")
        for number in range(300 if side == "b" else 30):
            cells = ",".join(str(chance.randint(1, 256)) for _ in range(144))
            Path(side, f"{'x' * 200}{number}.tmx").write_text(f"""
                <map orientation="orthogonal" width="12" height="12" tilewidth="32" tileheight="32">
                <tileset firstgid="1" tilewidth="32" tileheight="32"><image source="art.png"/></tileset>
                <layer width="12" height="12"><data encoding="csv">{cells}</data></layer></map>""")


COMMANDS: dict[str, Callable[..., None]] = {
    "halves": halves, "thumbnail": thumbnail, "within_limits": within_limits,
    "keeps_as_text": keeps_as_text, "large_merge": large_merge}

for line in sys.stdin:
    name, *arguments = shlex.split(line)
    COMMANDS[name](*arguments)
