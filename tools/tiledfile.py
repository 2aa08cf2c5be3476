"""Write Tiled maps, tilesets, templates and worlds.

A document is a dict in the shape of Tiled's JSON formats. The file's extension chooses JSON or XML.
"""
import base64
import gzip
import json
import subprocess
import xml.etree.ElementTree as ET
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Document = dict[str, Any]

FLIP_X = 1 << 31
FLIP_Y = 1 << 30
TRANSPOSE = 1 << 29  # on a hexagonal map, a turn of 60 degrees
TURN_120 = 1 << 28

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "base64": bytes,
    "zlib": zlib.compress,
    "gzip": lambda raw: gzip.compress(raw, mtime=0),
    "zstd": lambda raw: subprocess.check_output(["zstd", "-qc"], input=raw),
}
LAYER_TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "imagelayer": "imagelayer",
              "group": "group"}
IMAGE_ATTRIBUTES = {"image": "source", "transparentcolor": "trans", "imagewidth": "width",
                    "imageheight": "height"}


def new_map(orientation: str, size: tuple[int, int], cell: tuple[int, int], **more: Any) -> Document:
    return {"type": "map", "version": "1.8", "orientation": orientation, "renderorder": "right-down",
            "width": size[0], "height": size[1], "tilewidth": cell[0], "tileheight": cell[1],
            "infinite": False, **more}


def new_layer(kind: str, name: str, **more: Any) -> Document:
    """Opacity and visibility are spelled out because Tiled hides a JSON layer that lacks either."""
    return {"type": kind, "name": name, "opacity": 1, "visible": True, **more}


def encoding_keys(encoding: str) -> Document:
    """A tile layer's keys for `csv`, `xml` (one element a cell; TMX only) or a name in COMPRESSORS."""
    if encoding in COMPRESSORS and encoding != "base64":
        return {"encoding": "base64", "compression": encoding}
    return {"encoding": encoding}


def cell_keys(cells: np.ndarray, encoding: str) -> Document:
    """The size and data of a tile layer or a chunk."""
    data = cells.ravel().tolist() if encoding not in COMPRESSORS else base64.b64encode(
        COMPRESSORS[encoding](cells.astype("<u4").tobytes())).decode()
    return {"width": cells.shape[1], "height": cells.shape[0], "data": data}


def tile_layer(name: str, cells: np.ndarray, encoding: str) -> Document:
    return new_layer("tilelayer", name, **encoding_keys(encoding), **cell_keys(cells, encoding))


def element(tag: str, source: Document, *omitted: str) -> ET.Element:
    """An element with the document's plain values as attributes, and its image, if any, as a child."""
    node = ET.Element(tag, {
        key: str(int(value) if isinstance(value, bool) else value) for key, value in source.items()
        if not isinstance(value, (list, dict)) and key not in ("type", *IMAGE_ATTRIBUTES, *omitted)
    })
    if "image" in source:
        ET.SubElement(node, "image", {
            name: str(source[key]) for key, name in IMAGE_ATTRIBUTES.items() if key in source})
    return node


def fill_with_cells(node: ET.Element, block: Document, encoding: str) -> None:
    data, width = block["data"], block["width"]
    if encoding == "xml":
        node.extend(ET.Element("tile", {"gid": str(gid)} if gid else {}) for gid in data)
    elif encoding == "csv":
        rows = (",".join(map(str, data[start:start + width])) for start in range(0, len(data), width))
        node.text = "\n" + ",\n".join(rows) + "\n"
    else:
        node.text = data


def data_element(layer: Document) -> ET.Element:
    encoding = layer["encoding"]
    node = ET.Element("data", {
        key: layer[key] for key in ("encoding", "compression") if key in layer and encoding != "xml"})
    if "data" in layer:
        fill_with_cells(node, layer, encoding)
    for chunk in layer.get("chunks", []):
        node.append(element("chunk", chunk, "data"))
        fill_with_cells(node[-1], chunk, encoding)
    return node


def object_element(item: Document) -> ET.Element:
    node = element("object", item, "ellipse", "point")
    node.extend(ET.Element(shape) for shape in ("ellipse", "point") if shape in item)
    for shape in ("polygon", "polyline"):
        if shape in item:
            ET.SubElement(node, shape, points=" ".join(f"{point['x']},{point['y']}" for point in item[shape]))
    if "text" in item:
        node.append(element("text", item["text"], "text"))
        node[-1].text = item["text"]["text"]
    return node


def layer_element(layer: Document) -> ET.Element:
    node = element(LAYER_TAGS[layer["type"]], layer, "data", "encoding", "compression")
    if layer["type"] == "tilelayer":
        node.append(data_element(layer))
    node.extend(map(object_element, layer.get("objects", [])))
    node.extend(map(layer_element, layer.get("layers", [])))
    return node


def tile_element(tile: Document) -> ET.Element:
    node = element("tile", tile)
    if "animation" in tile:
        ET.SubElement(node, "animation").extend(element("frame", frame) for frame in tile["animation"])
    return node


def tileset_element(tileset: Document) -> ET.Element:
    node = element("tileset", tileset)
    if "tileoffset" in tileset:
        node.insert(0, element("tileoffset", tileset["tileoffset"]))
    node.extend(map(tile_element, tileset.get("tiles", [])))
    return node


def map_element(tile_map: Document) -> ET.Element:
    node = element("map", tile_map)
    node.extend(map(tileset_element, tile_map["tilesets"]))
    node.extend(map(layer_element, tile_map["layers"]))
    return node


XML_ROOTS = {".tmx": map_element, ".tsx": tileset_element}


def write(path: Path, document: Document) -> None:
    if path.suffix in XML_ROOTS:
        root = XML_ROOTS[path.suffix](document)
        ET.indent(root, " ")
        text = '<?xml version="1.0" encoding="UTF-8"?>\n' + ET.tostring(root, "unicode")
    else:
        text = json.dumps(document)
    path.write_text(text + "\n", encoding="utf-8")
