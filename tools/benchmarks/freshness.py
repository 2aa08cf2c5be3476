"""The rows for --incremental and --watch. Their outputs lie outside out/, so each run finds them."""
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from cases import RenderError

from .job import Job
from .stopwatch import Cost

PATIENCE_SECONDS = 120
SAVES_A_RUN = 5
PAUSE_SECONDS = 0.5


def choose_saved_map(folder: Path) -> Path:
    """The map of the median size."""
    maps = sorted((folder / "game").rglob("*.tmx"), key=lambda path: (path.stat().st_size, path))
    return maps[len(maps) // 2]


def name_saved_map(renderer: list[str], folder: Path) -> None:
    (folder / "saved.txt").write_text(str(choose_saved_map(folder)))


def write_checksums(renderer: list[str], folder: Path) -> None:
    subprocess.run("find game -type f -exec sha256sum {} + >game.sha256", shell=True, cwd=folder, check=True)


def seconds_until_fresh(source: Path, picture: Path) -> float:
    """Saves by renaming, as Tiled does. A picture is renamed into place too, so its inode tells."""
    old_inode = picture.stat().st_ino
    copy = shutil.copyfile(source, source.with_suffix(".saving"))
    start = time.perf_counter()
    copy.rename(source)
    while picture.stat().st_ino == old_inode:
        if time.perf_counter() - start > PATIENCE_SECONDS:
            raise RenderError(f"{picture} was not made again")
        time.sleep(0.001)
    return time.perf_counter() - start


def peak_mib(process: int) -> float:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def cost_of_save(command: list[str], folder: Path, runs: int) -> Cost:
    """The time from a save to its picture, once the watch has drawn all the maps."""
    source = choose_saved_map(folder)
    pictures = folder / "watched"
    picture = (pictures / source.relative_to(folder / "game")).with_suffix(".png")
    map_count = len(list((folder / "game").rglob("*.tmx")))
    shutil.rmtree(pictures, ignore_errors=True)
    with subprocess.Popen(command, cwd=folder) as watch:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while len(list(pictures.rglob("*.png"))) < map_count:
                if watch.poll() is not None or time.monotonic() > deadline:
                    raise RenderError("the watch did not draw every map")
                time.sleep(PAUSE_SECONDS)
            times = []
            for _ in range(runs * SAVES_A_RUN):
                time.sleep(PAUSE_SECONDS)
                times.append(seconds_until_fresh(source, picture))
            return Cost(statistics.median(times), peak_mib(watch.pid))
        finally:
            watch.terminate()


def unchanged_job(name: str, command: str, rival: str = "") -> Job:
    return Job(name, command, rival, needs=command, prepare=write_checksums if rival else None)


JOBS = [
    # A script round tmxrasterizer would at least have to check that no file has changed.
    unchanged_job("game-incremental", "-q game --incremental -o kept/", "sha256sum --quiet -c game.sha256"),
    Job("game-watch", "-q game --watch -o watched/", 'tmxrasterizer "$(<saved.txt)" out/a.png',
        prepare=name_saved_map, measure=cost_of_save),
]
