"""Commands like those of images.py, which read a web map's files as another program would."""
import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from images import assert_near, command, main, rgba, straight


def data_of(folder: str) -> Any:
    page = Path(folder, "index.html").read_text()
    return json.loads(re.findall(r'<script id="data" type="application/json">(.*?)</script>', page, re.S)[0])


def markers_of(folder: str) -> dict[str, Any]:
    return {marker["name"]: marker for marker in data_of(folder)["markers"]}


@command
def says(folder: str, expression: str, wanted: str) -> None:
    """The Python expression, on the page's `data` and its `markers` by name, equals that JSON."""
    data = data_of(folder)
    found = eval(expression, {"data": data, "markers": markers_of(folder) if "markers" in data else {}})
    assert found == json.loads(wanted), f"{folder}: {expression} is {json.dumps(found)}"


def middle_of(pixels: np.ndarray) -> list[float]:
    rows, columns = np.nonzero(pixels)
    return [(columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2]


@command
def stands_on(folder: str, name: str, render: str, color: str) -> None:
    """The marker is at the middle of the render's pixels of that colour, in the page and in the GeoJSON."""
    assert name in markers_of(folder), "there is no such marker"
    marker = markers_of(folder)[name]
    drawn = middle_of((np.abs(straight(render).astype(int) - rgba(color)) < 64).all(2))
    assert math.dist([marker["x"], marker["y"]], drawn) <= 1.5, f"{folder}: {marker} is drawn at {drawn}"
    features = json.loads(Path(folder, "markers.geojson").read_text())["features"]
    feature = next(feature for feature in features if feature["properties"]["name"] == name)
    assert feature["geometry"] == {"type": "Point", "coordinates": [marker["x"], marker["y"]]}


@command
def shows(folder: str, render: str, tolerance: str = "0", *switched_off: str) -> None:
    """The pieces that the page lists for its top zoom, laid over each other, are the render.

    The layers are as the page first shows them, less those that are named.
    """
    data = data_of(folder)
    side = data["tileSize"]
    picture = Image.new("RGBA", (side << data["topZoom"],) * 2)
    for layer in data["layers"]:
        for zoom, x, first_y, hashes in layer["tiles"]:
            if zoom != data["topZoom"] or not layer.get("visible", True) or layer.get("name") in switched_off:
                continue
            for y in range(first_y, first_y + len(hashes) // 8):
                piece = Image.open(Path(folder, f"{layer['folder']}{zoom}/{x}/{y}.{layer['extension']}"))
                picture.alpha_composite(piece.convert("RGBA"), (x * side, y * side))
    shown = np.array(picture)[:data["height"], :data["width"]]
    assert_near(shown, straight(render), int(tolerance))


if __name__ == "__main__":
    main()
