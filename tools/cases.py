"""Tables of things to render, and the call that renders one."""
import argparse
import csv
import os
import re
import shlex
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLES = REPOSITORY / "testdata" / "samples"
REFERENCE = ["tmxrasterizer"]
HEADLESS = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
GAMES = REPOSITORY / "tools" / "benchmarks" / "games.tsv"
WHOLE_GAME = "whole"  # the class of a row that names a folder of maps


class RenderError(Exception):
    """A renderer gave no picture."""


@dataclass(frozen=True)
class Case:
    id: str
    group: str
    input: Path
    flags: list[str]
    expected: Path = Path()
    rule: str = ""


def read_table(table: Path) -> list[Case]:
    """The rows of a TSV file: id, group or class, input, flags, and optionally expected and rule.

    Paths are relative to the table and flags are in shell quoting.
    """
    with table.open(encoding="utf-8") as lines:
        return [
            Case(
                id=row["id"],
                group=row.get("class", row.get("group", "")),
                input=table.parent / row["input"],
                flags=shlex.split(row["flags"] or ""),
                expected=table.parent / row.get("expected", ""),
                rule=row.get("rule", ""),
            )
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def read_games(checkouts: Path) -> list[Case]:
    """The rows of games.tsv. Each repository is checked out, at its row's commit, in OWNER+NAME."""
    with GAMES.open(encoding="utf-8") as lines:
        return [Case(row["id"], row["class"],
                     checkouts.absolute() / row["repository"].replace("/", "+") / row["path"], [])
                for row in csv.DictReader(lines, delimiter="\t")]


def is_selected(case_id: str, group: str, id_pattern: str, groups: list[str] | None) -> bool:
    return (not groups or group in groups) and bool(re.search(id_pattern, case_id))


def add_renderer_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--renderer", type=shlex.split, default=[str(REPOSITORY / "build" / "tmrender")],
                        help="the command to test, with any extra flags (default: build/tmrender)")


def command_line(renderer: list[str], case: Case, out: Path) -> list[str]:
    """tmxrasterizer's form: RENDERER FLAGS INPUT OUTPUT."""
    return [*renderer, *case.flags, str(case.input), str(out)]


def render(renderer: list[str], case: Case, out: Path, timeout: int = 300,
           under: Sequence[str] = ()) -> float:
    """Render to `out`, which is removed first, and return the wall time in seconds.

    `under` is a command that starts the renderer, such as GNU time.
    """
    name = Path(renderer[0]).name
    out.unlink(missing_ok=True)
    # A timeout given to subprocess polls with growing sleeps, which would distort short times.
    start = time.perf_counter()
    with subprocess.Popen([*under, *command_line(renderer, case, out)], env=HEADLESS,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as process:
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        _, messages = process.communicate()
        seconds = time.perf_counter() - start
        watchdog.cancel()
    if seconds >= timeout:
        raise RenderError(f"{name}: no answer in {timeout} s")
    if process.returncode or not out.exists():
        raise RenderError(f"{name}: exit {process.returncode}: {messages.strip()[:200]}")
    return seconds
