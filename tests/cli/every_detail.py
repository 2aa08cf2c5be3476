"""Changes each value of a file of rich/ in turn, and checks that diff names it and info shows it.

Usage: every_detail.py FILE INPUT, in a folder that has the files. INPUT is what uses FILE.
"""
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# These say how a file is stored, or are tested apart because they change what else it must hold.
UNEDITABLE = {"version", "nextlayerid", "nextobjectid", "firstgid", "encoding", "data", "infinite"}
OTHER_WORDS = {
    "orthogonal": "isometric", "isometric": "orthogonal", "left-up": "left-down", "top": "left",
    "grid": "tile", "preserve-aspect-fit": "stretch", "multiply": "screen", "index": "topdown",
    "right": "center", "bottom": "center", "corner": "edge", "true": "false", "false": "true",
    "0,0 2.66667,0 1,2": "0,0 2.66668,0 1,2", "0,0 3,3": "0,0 3,4",
    "0,1,0,2,0,1,0,1": "0,1,0,2,0,1,0,2",
}
FLAGS = {"locked", "visible", "repeatx", "repeaty", "wrap", "bold", "italic", "underline",
         "strikeout", "kerning", "hflip", "vflip", "rotate", "preferuntransformed"}
# What diff calls a value, where that is not its key.
NAMES = {"gid": "tile", "type": "class|type", "propertytype": "type", "duration": "animation",
         "tileid": "animation|wangtile", "id": "id|image", "image": "source", "x": "x|points|position",
         "y": "y|points|position", "imagewidth": "width", "imageheight": "height",
         "transparentcolor": "trans", "ellipse": "shape"}


def changed(key: str, value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    if not isinstance(value, str):
        return value + (1 if isinstance(value, int) else 0.125)
    if key in FLAGS:
        return "10"[int(value)]
    if re.fullmatch(r"-?[\d.]+", value):
        return str(changed(key, json.loads(value)))
    if value in OTHER_WORDS:
        return OTHER_WORDS[value]
    if os.path.isfile(f"old/{value}"):
        shutil.copy(f"old/{value}", f"new/other-{value}")
        return f"other-{value}"
    return value[:-1] + "1" if re.fullmatch(r"#?[0-9a-f]{6,8}", value) else value + "x"


def changed_type(value: str) -> str:
    return {"string": "file", "file": "string", "int": "float"}.get(value, "string")


def xml_edits(text: str) -> Iterator[tuple[bytes, str]]:
    """Yields each edited text, with a pattern for the name that diff must give."""
    root = ElementTree.fromstring(text)
    parents = {child: parent for parent in root.iter() for child in parent}
    for element in root.iter():
        is_property = element.tag in ("property", "item")
        owner = element
        while owner.tag == "item":
            owner = parents[owner]
        for key, value in list(element.attrib.items()):
            is_size_of_cells = element.tag == "layer" and key in ("width", "height")
            if key in UNEDITABLE or is_size_of_cells or (element.tag, key) == ("tile", "id"):
                continue
            name = owner.attrib["name"] if is_property else NAMES.get(key, key)
            element.set(key, changed_type(value) if is_property and key == "type" else changed(key, value))
            yield ElementTree.tostring(root), name
            element.set(key, value)
        if element.tag != "data" and element.text and element.text.strip():
            element.text += "x"
            yield ElementTree.tostring(root), element.get("name", "text")
            element.text = element.text[:-1]


def json_edits(root: Any, holder: Any, outer: str, property_name: str) -> Iterator[tuple[bytes, str]]:
    for key, value in list(holder.items() if isinstance(holder, dict) else enumerate(holder)):
        word = outer if isinstance(key, int) else key
        inner_name = property_name or (value["name"] if outer == "properties" and word == outer else "")
        is_kind = key == "type" and not property_name and outer in ("", "layers", "objectgroup")
        is_size_of_cells = outer == "layers" and key in ("width", "height")
        if key in UNEDITABLE or is_kind or is_size_of_cells or (outer, key) == ("tiles", "id"):
            continue
        if isinstance(value, (dict, list)):
            yield from json_edits(root, value, word, inner_name)
            continue
        holder[key] = changed_type(value) if property_name and key == "type" else changed("", value)
        yield json.dumps(root).encode(), property_name or NAMES.get(word, word)
        holder[key] = value


def tmrender(*arguments: str, folder: str = ".") -> str:
    done = subprocess.run([os.environ["TMRENDER"], *arguments, "--allow-missing"], cwd=folder,
                          capture_output=True, text=True)
    assert done.returncode < 2, done.stderr
    return done.stdout


def main(file: str, top: str) -> None:
    text = Path(file).read_text()
    for side in "old", "new":
        shutil.copytree(".", side, ignore=shutil.ignore_patterns("old", "new"))
    if text.startswith("<"):
        edits = xml_edits(text)
    else:
        root = json.loads(text)
        edits = json_edits(root, root, "", "")
    info = tmrender("info", top, folder="old")
    count = 0
    for edited, name in edits:
        Path("new", file).write_bytes(edited)
        found = json.loads(tmrender("diff", f"old/{top}", f"new/{top}", "--json"))["attributes"]
        named = [entry for entry in found if re.search(name, entry["name"])]
        assert named, f"diff does not name {name}: {found}"
        assert all(entry["before"] != entry["after"] for entry in named), named
        assert tmrender("info", top, folder="new") != info, f"info hides {name}: {found}"
        count += 1
    print(count, "edits")


main(*sys.argv[1:])
