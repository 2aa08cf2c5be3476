"""The suite `games`: public games' maps, timed in turn with an earlier build and with tmxrasterizer."""
import resource
import shlex
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from cases import REFERENCE, WHOLE_GAME, Case

from .stopwatch import cost_of, seconds_of
from .table import print_head, print_row

# tmxrasterizer cannot crop, so it has no part in the set-up.
SET_UP = "set-up"
MAP_JOBS = [(SET_UP, "--crop 0,0,1,1"), ("minimap", "--size 256"), ("minimap", "--size 1000"),
            ("minimap", "--tilesize 1"), ("minimap", "--scale 0.3"), ("full size", "")]


@dataclass
class Timing:
    seconds: float
    cores: float  # processor time over wall time
    peak_mib: float
    output_bytes: int


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_in_turn(commands: list[list[str]], folder: Path, runs: int) -> list[Timing]:
    """Taking turns spreads any drift over all the commands."""
    peaks, sizes = [], []
    for command in commands:
        peaks.append(cost_of(command, folder, 1).peak_mib)
        sizes.append(sum(file.stat().st_size for file in (folder / "out").rglob("*") if file.is_file()))
    walls: list[list[float]] = [[] for _ in commands]
    cores: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for number, command in enumerate(commands):
            before = processor_seconds()
            walls[number].append(seconds_of(command, folder))
            cores[number].append((processor_seconds() - before) / walls[number][-1])
    return [Timing(statistics.median(wall), statistics.median(used), peak, size)
            for wall, used, peak, size in zip(walls, cores, peaks, sizes)]


def ratios(ours: Timing, other: Timing) -> list[float]:
    """Our speed-up, and our output's size over the other's."""
    return [other.seconds / ours.seconds, ours.output_bytes / other.output_bytes]


def print_means(rows_of_group: dict[str, list[list[float]]]) -> None:
    print_head("Work", "Cores", "Speed-up over baseline", "Size over baseline", "Speed-up over tmxrasterizer",
               "Size over tmxrasterizer")
    for group, rows in sorted(rows_of_group.items()):
        print_row(group, *(f"{statistics.geometric_mean(column):.2f} ({min(column):.2f} to {max(column):.2f})"
                           for column in zip(*rows)))


def time_maps(builds: list[list[str]], maps: list[Case], folder: Path, runs: int,
              reference_runs: int) -> None:
    print_head("Map", "ms", "MiB", "Baseline MiB", "Cores", "Speed-up over baseline", "Size over baseline",
               "Speed-up over tmxrasterizer", "Size over tmxrasterizer")
    rows_of_group = defaultdict(list)
    for case in maps:
        for work, flags in MAP_JOBS:
            arguments = [*flags.split(), str(case.input), "out/map.png"]
            ours, baseline = time_in_turn([build + arguments for build in builds], folder, runs)
            row = [ours.cores, *ratios(ours, baseline)]
            if work != SET_UP:
                row += ratios(ours, time_in_turn([REFERENCE + arguments], folder, reference_runs)[0])
            rows_of_group[f"{case.group}: {work}"].append(row)
            print_row(f"{case.id} {flags}", f"{ours.seconds * 1000:.1f}", f"{ours.peak_mib:.0f}",
                      f"{baseline.peak_mib:.0f}", *(f"{value:.2f}" for value in row))
    print()
    print_means(rows_of_group)


def edit_of_one_map(maps: Path) -> str:
    """The latest commit that changes one map and nothing else, as a range of revisions."""
    log = subprocess.check_output(["git", "log", "--format=%x00%H", "--name-status", "--full-diff", "."],
                                  cwd=maps, text=True)
    commits = (entry.split() for entry in log.split("\0"))
    commit = next(words[0] for words in commits
                  if len(words) == 3 and words[1] == "M" and words[2].endswith(".tmx"))
    return f"{commit}~..{commit}"


def time_whole_games(builds: list[list[str]], games: list[Case], folder: Path, runs: int) -> None:
    print_head("Game", "Job", "ms", "MiB", "Baseline MiB", "Speed-up over baseline")
    for game in games:
        maps = shlex.quote(str(game.input))
        # A game may have faults, which these commands report with status 1 or 2.
        jobs = {"render": f'"$@" {maps} -o out/', "thumbnails": f'"$@" {maps} --size 256 -o out/',
                "site": f'"$@" pyramid {maps} -o out', "lint": f'"$@" lint {maps}',
                "diff --git": f'cd {maps} && "$@" diff --git {edit_of_one_map(game.input)} .'}
        for name, script in jobs.items():
            commands = [["sh", "-c", script + "; [ $? -le 2 ]", "sh", *build] for build in builds]
            ours, baseline = time_in_turn(commands, folder, runs)
            print_row(game.id, name, f"{ours.seconds * 1000:.0f}", f"{ours.peak_mib:.0f}",
                      f"{baseline.peak_mib:.0f}", f"{baseline.seconds / ours.seconds:.2f}")


def run(builds: list[list[str]], cases: list[Case], folder: Path, runs: int, reference_runs: int) -> None:
    """`builds` are the renderer and the baseline."""
    if maps := [case for case in cases if case.group != WHOLE_GAME]:
        time_maps(builds, maps, folder, runs, reference_runs)
        print()
    if games := [case for case in cases if case.group == WHOLE_GAME]:
        time_whole_games(builds, games, folder, runs)
