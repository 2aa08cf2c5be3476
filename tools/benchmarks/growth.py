"""How time and memory follow ten times as much of each thing."""
import shutil
from pathlib import Path

from . import features
from .stopwatch import cost_of
from .table import print_head, print_row

THINGS = [("cells", features.cells, 100_000), ("layers", features.layers, 45),
          ("shapes", features.shapes, 5000), ("turned objects", features.turned, 5000),
          ("texts", features.text, 1000), ("tilesets", features.tilesets, 300),
          ("chunks", features.chunks, 1000), ("world members", features.members, 64),
          ("maps in a batch", features.members, 64)]


def run(renderer: list[str], scratch: Path, seed: int, runs: int) -> None:
    print_head("Ten times the", "From", "ms", "ms at ten times", "Time", "MiB", "MiB at ten times")
    for name, make, amount in THINGS:
        costs = []
        for factor in (1, 10):
            folder = scratch / "growth"
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "maps").mkdir(parents=True)
            path = folder / "maps" / ("all.world" if make is features.members else "map.tmx")
            features.write(make, amount * factor, path, seed)
            source = path.parent if "batch" in name else path
            costs.append(cost_of([*renderer, str(source), "-o", "out/"], folder, runs))
        print_row(name, f"{amount:,}", *(f"{cost.seconds * 1000:.0f}" for cost in costs),
                  f"{costs[1].seconds / costs[0].seconds:.1f}x", *(f"{cost.peak_mib:.0f}" for cost in costs))
