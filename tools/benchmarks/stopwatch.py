"""Time whole commands. Each runs in the folder of its maps and writes into out/, which starts empty."""
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from cases import HEADLESS, RenderError

PICTURES_DIFFER = 1


@dataclass
class Cost:
    seconds: float
    peak_mib: float


def seconds_of(command: list[str], folder: Path) -> float:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=HEADLESS, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, errors="replace")
    seconds = time.perf_counter() - start
    if done.returncode and not (done.returncode == PICTURES_DIFFER and "diff" in command):
        raise RenderError(f"exit {done.returncode}: {done.stderr.strip()[-300:]}")
    return seconds


def median_seconds(command: list[str], folder: Path, runs: int) -> float:
    return statistics.median(seconds_of(command, folder) for _ in range(runs))


def cost_of(command: list[str], folder: Path, runs: int) -> Cost:
    """The run under GNU time also warms the file cache."""
    seconds_of(["/usr/bin/time", "--quiet", "-f", "%M", "-o", "peak.kib", *command], folder)
    return Cost(median_seconds(command, folder, runs), int((folder / "peak.kib").read_text()) / 1024)
