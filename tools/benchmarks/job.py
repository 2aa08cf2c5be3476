"""One row of the suite `jobs`."""
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .stopwatch import Cost, cost_of


@dataclass
class Job:
    """Its commands run in a folder with the samples. If its id has "game" in it, game/ has 1,200 maps."""
    id: str
    ours: str
    rival: str = ""  # for bash
    needs: str = ""  # a command of ours, run once before
    prepare: Callable[[list[str], Path], None] | None = None  # takes the renderer and the folder
    measure: Callable[[list[str], Path, int], Cost] = cost_of  # takes our command, the folder and the runs
    rival_factor: int = 1  # the rival does only a sample of the job, and its time is multiplied by this
