"""Reviews of two commits in a repository that holds the game.

The row `game-review-renders` draws the maps that the larger commit affects. Twice its time is what
`game-review` is measured against.
"""
import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageOps

from .job import Job

EDITED_COUNT = 20
ADDED_COUNT = 100
ATLAS_USER_COUNT = 100


def commit(repository: Path, tag: str) -> None:
    git = ["git", "-C", str(repository), "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for words in (["add", "--all"], ["commit", "--quiet", "--message", tag], ["tag", tag]):
        subprocess.run([*git, *words], check=True)


def fade_first_layer(path: Path) -> None:
    text = re.sub(rb'(<layer [^>]*?) opacity="[^"]*"', rb"\1", path.read_bytes(), count=1)
    path.write_bytes(text.replace(b"<layer ", b'<layer opacity="0.5" ', 1))


def invert(path: Path) -> None:
    picture = Image.open(path).convert("RGBA")
    inverse = ImageOps.invert(picture.convert("RGB"))
    inverse.putalpha(picture.getchannel("A"))
    inverse.save(path)


def users_of_atlases(renderer: list[str], maps: list[Path]) -> dict[Path, list[Path]]:
    users = defaultdict(list)
    for path in maps:
        info = json.loads(subprocess.check_output([*renderer, "info", "--json", str(path)]))
        for name in info["files"]:
            if name.endswith(".png"):
                users[Path(name).resolve()].append(path)
    return users


def write_repository(renderer: list[str], folder: Path) -> None:
    """The folder itself becomes the repository. It has review/, a copy of the game, at three tags."""
    if (folder / "affected.txt").exists():
        return
    shutil.copytree(folder / "game", folder / "review")
    subprocess.run(["git", "init", "--quiet", str(folder)], check=True)
    (folder / ".gitignore").write_text("/*\n!/review\n")
    commit(folder, "start")

    maps = sorted((folder / "review").rglob("*.tmx"))
    fade_first_layer(maps[-1])
    commit(folder, "small")

    users = users_of_atlases(renderer, maps)
    atlas = min(users, key=lambda path: abs(len(users[path]) - ATLAS_USER_COUNT))
    invert(atlas)
    edited = maps[::len(maps) // EDITED_COUNT]
    for path in edited:
        fade_first_layer(path)
    added = [shutil.copyfile(path, path.with_stem(f"{path.stem}-new"))
             for path in maps[::len(maps) // ADDED_COUNT]]
    commit(folder, "large")
    affected = sorted({*users[atlas], *edited, *added})
    (folder / "affected.txt").write_text("".join(f"{path}\n" for path in affected))


JOBS = [
    Job("game-review-one-map", "diff --git start..small", prepare=write_repository),
    Job("game-review-working-tree", "diff --git small", prepare=write_repository),
    Job("game-review", "diff --git small..large", prepare=write_repository),
    Job("game-review-report", "diff --git small..large --report out/report --markdown out/summary.md",
        prepare=write_repository),
    Job("game-review-renders", "-q --files-from affected.txt -o out/{path}.png", prepare=write_repository),
]
