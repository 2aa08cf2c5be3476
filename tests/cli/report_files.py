"""Read a report without a browser, and print a line for each entry.

The arguments are the report's folder and, optionally, NAME OLD NEW: that entry's two pictures must equal
those images. It fails if the report lacks a file that it names.
"""
import base64
import json
import re
import sys
import zlib
from pathlib import Path
from typing import Any, Iterator

from PIL import Image


class Report:
    def __init__(self, folder: Path) -> None:
        self.parts = folder / "tmrender-images"
        page = (folder / "index.html").read_text()
        texts = re.findall(r'application/json">(.*?)</script>', page, re.DOTALL)
        self.data, entries = map(json.loads, texts)
        self.entries = [{**entry, "mosaics": name} for entry, name in zip(entries, self.data["mosaics"])]

    def image(self, name: str) -> Image.Image:
        return Image.open(self.parts / name).convert("RGBA")

    def script(self, entry: Any, key: str) -> Any:
        if not entry[key]:
            return {}
        packed = (self.parts / entry[key]).read_text().split('"')[1]
        return json.loads(zlib.decompress(base64.b64decode(packed, validate=True)))

    def swatches(self, layout: Any) -> Iterator[tuple[tuple[int, int], Image.Image, Image.Image]]:
        """Give the corner, colours and mask of each square that has a swatch."""
        matching = (each for each in self.data["sheets"] if each["swatch_size"] == layout["swatch_size"])
        series: Any = next(matching, {"files": []})
        sheets = [self.image(name) for name in series["files"]]
        width, height = layout["swatch_size"]

        def swatch(number: int) -> Image.Image:
            sheet, row = divmod(number, series["swatches_per_sheet"])
            return sheets[sheet].crop((0, row * height, width, (row + 1) * height))

        numbers, first_mask = layout["numbers"], layout["first_mask"]
        masks = dict(zip(numbers[first_mask::2], numbers[first_mask + 1::2]))
        square = 0
        for step in numbers[:first_mask]:
            if step >= 0:
                row, column = divmod(square, layout["columns"])
                corner = layout["origin"][0] + column * width, layout["origin"][1] + row * height
                yield corner, swatch(step), swatch(masks.get(step, step))
            square += max(-step, 1)

    def new_picture(self, entry: Any) -> Image.Image:
        if entry["picture"]:
            return self.image(entry["picture"])
        picture = Image.new("RGBA", entry["size_after"])
        for corner, colors, _ in self.swatches(self.script(entry, "mosaics")["picture"]):
            picture.paste(colors, corner)
        return picture

    def old_picture(self, entry: Any) -> Image.Image:
        picture = self.new_picture(entry).crop((0, 0, *entry["size_before"]))
        mosaics = self.script(entry, "mosaics")
        for corner, colors, mask in self.swatches(mosaics.get("exact_delta", mosaics["delta"])):
            picture.paste(colors, corner, mask)
        return picture


def visible_bytes(picture: Image.Image) -> tuple[tuple[int, int], bytes]:
    visible = Image.new("RGBA", picture.size)
    visible.paste(picture, mask=picture.getchannel("A").point(lambda alpha: 255 * (alpha > 0)))
    return visible.size, visible.tobytes()


def describe(report: Report, entry: Any) -> str:
    words = [entry["change"], entry["path"]]
    words += [f"{key} {'x'.join(map(str, report.image(entry[key]).size))}"
              for key in ("picture", "thumbnail") if entry[key]]
    details = report.script(entry, "details")
    for cluster in details.get("clusters", []):
        words += [f"{key} {cluster[key]}" for key in ("box", "cells", "map") if key in cluster]
    for layer in details.get("tile_layers", []):
        words += [f"{cell['before']} to {cell['after']} at {cell.get('box')}" for cell in layer["cells"]]
    words += [f"object at {change.get('box')}" for change in details.get("objects", [])]
    words += [f"advance {entry['advance']}"] if entry.get("advance") else []
    return " ".join(words).replace("[", "(").replace("]", ")")


def main() -> None:
    report = Report(Path(sys.argv[1]))
    for entry in report.entries:
        print(describe(report, entry))
    if len(sys.argv) > 2:
        name, old, new = sys.argv[2:]
        [entry] = [entry for entry in report.entries if entry["path"] == name]
        assert visible_bytes(report.new_picture(entry)) == visible_bytes(Image.open(new).convert("RGBA"))
        assert visible_bytes(report.old_picture(entry)) == visible_bytes(Image.open(old).convert("RGBA"))


if __name__ == "__main__":
    main()
