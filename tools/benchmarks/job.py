"""One row of the suite `jobs`."""
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Job:
    """Its commands run in a folder with the samples. If its id has "game" in it, game/ has 1,200 maps."""
    id: str
    ours: str
    rival: str = ""  # for bash
    needs: str = ""  # a command of ours, run once before
    prepare: Callable[[list[str], Path], None] | None = None  # takes the renderer and the folder
