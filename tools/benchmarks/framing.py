"""The rows for boxes, classes, rooms, parts and the options of a project."""
import random
from pathlib import Path

import tiledfile
from tiledfile import Document

from . import features
from .job import Job

ROOM_COUNT = 64
ROOMS_A_ROW = 8
ROOM_SIDE = 512  # pixels, of a map that has 4096


def room_corner(number: int) -> tuple[int, int]:
    return number % ROOMS_A_ROW * ROOM_SIDE, number // ROOMS_A_ROW * ROOM_SIDE


def rooms(folder: Path, amount: int, rng: random.Random) -> Document:
    """Every other room is of the class Secret."""
    document = features.island(ROOMS_A_ROW * ROOM_SIDE // 16, rng)
    items = [{"id": number + 1, "name": f"room{number}", "class": "Secret" if number % 2 else "Room",
              "x": room_corner(number)[0], "y": room_corner(number)[1],
              "width": ROOM_SIDE, "height": ROOM_SIDE, "visible": True} for number in range(amount)]
    document["layers"].append(tiledfile.new_layer("objectgroup", "Rooms", objects=items))
    return document


def write_arguments(renderer: list[str], folder: Path) -> None:
    (folder / "game.args").write_text("--quiet --size 256\n--exclude '*[1-9].tmx'  # leaves a tenth\n")


WHOLE = "tmxrasterizer --hide-layer Rooms rooms.tmx out/whole.png"
PUBLIC_ROOMS = range(0, ROOM_COUNT, 2)
CROPS = " ".join(r"\( +clone -crop {0}x{0}+{1}+{2} +repage -write out/room{3}.png +delete \)"
                 .format(ROOM_SIDE, *room_corner(number), number) for number in PUBLIC_ROOMS)

JOBS = [
    Job("size-box", "rooms.tmx --hide-layer Rooms --size 640x360 -o out/a.png",
        "tmxrasterizer --hide-layer Rooms --size 360 rooms.tmx out/a.png"),
    Job("fill", "rooms.tmx --hide-layer Rooms --fill 1280x720 -o out/a.png",
        "tmxrasterizer --hide-layer Rooms --size 1280 rooms.tmx out/whole.png; "
        "convert out/whole.png -gravity center -extent 1280x720 out/a.png"),
    Job("show-class", "rooms.tmx --show-class Room -o out/a.png", "tmxrasterizer rooms.tmx out/a.png"),
    Job("rooms", "rooms.tmx --hide-layer Rooms --crop-object Room -o out/{object}.png",
        f"{WHOLE}; convert out/whole.png {CROPS} null:"),
    Job("split", "rooms.tmx --hide-layer Rooms --split 256 -o out/{x}-{y}.png",
        f"{WHOLE}; convert out/whole.png -crop 256x256 +repage out/%d.png"),
    Job("game-exclude", "@game.args game -o out/",
        "n=0; find game -name '*0.tmx' | while read -r map; do "
        'tmxrasterizer --size 256 "$map" out/$((n++)).png; done', prepare=write_arguments),
]
