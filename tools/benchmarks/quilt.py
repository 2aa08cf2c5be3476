"""Large benchmark maps, pieced together from random patches of the sample maps."""
import random
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import tiledfile
from cases import SAMPLES, Case

PATCH = 8  # cells a side


@dataclass(frozen=True)
class Quilt:
    id: str
    group: str
    sample: str
    side: int  # in cells; a multiple of PATCH
    encoding: str = "zlib"
    extension: str = ".tmx"
    flags: str = ""


QUILTS = [
    Quilt("orthogonal-zlib", "large", "island", 512),
    Quilt("orthogonal-csv", "large", "island", 512, "csv"),
    Quilt("orthogonal-json", "large", "island", 512, "csv", ".tmj"),
    Quilt("isometric", "large", "village", 320),
    Quilt("enlarge-4", "scaled", "island", 128, flags="--scale 4 --no-smoothing"),
    Quilt("minimap", "scaled", "island", 512, flags="--size 1024"),
]
SMALL = [Case(name, "small", SAMPLES / f"{name}.tmx", []) for name in ("island", "village")]


def piece_together(stack: np.ndarray, side: int, rng: random.Random) -> np.ndarray:
    """`stack` is indexed by layer, row and column. A patch takes all its layers from one place."""
    def patch() -> np.ndarray:
        top, left = (rng.randint(0, length - PATCH) for length in stack.shape[1:])
        return stack[:, top:top + PATCH, left:left + PATCH]

    return np.block([[patch() for _ in range(side // PATCH)] for _ in range(side // PATCH)])


def quilted_map(name: str, side: int, rng: random.Random, encoding: str) -> tiledfile.Document:
    """It refers to the sample's own tilesets."""
    sample = ET.parse(SAMPLES / f"{name}.tmx").getroot()
    layers = sample.findall("layer")
    stack = np.array([layer.findtext("data", "").split(",") for layer in layers], np.uint32)
    stack = stack.reshape(len(layers), int(sample.attrib["height"]), -1)
    return tiledfile.new_map(
        sample.attrib["orientation"], (side, side),
        (int(sample.attrib["tilewidth"]), int(sample.attrib["tileheight"])),
        tilesets=[{"firstgid": int(entry.attrib["firstgid"]), "source": str(SAMPLES / entry.attrib["source"])}
                  for entry in sample.findall("tileset")],
        layers=[{**tiledfile.tile_layer(layer.attrib["name"], cells, encoding),
                 **{key: int(layer.attrib[key]) for key in ("offsetx", "offsety") if key in layer.attrib}}
                for layer, cells in zip(layers, piece_together(stack, side, rng))])


def write(quilt: Quilt, folder: Path, seed: int) -> Case:
    path = folder / (quilt.id + quilt.extension)
    rng = random.Random(f"{seed} {quilt.id}")
    tiledfile.write(path, quilted_map(quilt.sample, quilt.side, rng, quilt.encoding))
    return Case(quilt.id, quilt.group, path, quilt.flags.split())
