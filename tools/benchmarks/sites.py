"""The web map of the game, with markers and doors added to its maps.

Twice the time of `game-site-renders` is what `game-site` is measured against. The rows in a browser need
Chromium and Selenium, as the full tests do.
"""
import random
import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .job import Job
from .stopwatch import Cost

MARKER_COUNT = 20_400  # A few fall outside their maps, which leaves about 20,000.
DOORS_A_MAP = 3
FIELD_SIDE = 300  # Markers lie within so many pixels of the corner.
BROWSER_HELPERS = Path(__file__).parents[2] / "tests" / "cli"
SITE = "pyramid -q marked --markers Guide --link leads,arrives --marker-property says"

UNTIL_PAINTED = """const done = arguments[0];
    requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now())));"""
MEAN_FRAME_OF_PAN = """const done = arguments[0], frames = 120, start = performance.now();
    const pan = (frame) => {
        if (frame === frames) return done((performance.now() - start) / frames);
        location.replace(`#3/${100 + frame}/${100 + frame}`);
        requestAnimationFrame(() => pan(frame + 1));
    };
    pan(0);"""


def marker(rng: random.Random, number: int, properties: dict[str, str]) -> str:
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in properties.items())
    return (f'<object id="{100_000 + number}" name="Person {number}" type="kind {number % 5}" '
            f'x="{rng.randrange(FIELD_SIDE)}" y="{rng.randrange(FIELD_SIDE)}">'
            f"<properties>{listed}</properties><point/></object>\n")


def write_marked_game(renderer: list[str], folder: Path) -> None:
    """Makes marked/, a copy of the game in which each map has a layer of markers."""
    if (folder / "marked").exists():
        return
    shutil.copytree(folder / "game", folder / "marked")
    maps = sorted(path for path in (folder / "marked").rglob("*.tmx") if re.search(r"-\d+$", path.stem))
    rng = random.Random(1)
    for index, path in enumerate(maps):
        objects = ""
        for count, number in enumerate(range(index, MARKER_COUNT, len(maps))):
            target = rng.randrange(len(maps))
            door = {"leads": maps[target].stem, "arrives": f"Person {target}"}
            objects += marker(rng, number, door if count < DOORS_A_MAP else {"says": "Good morning."})
        layer = f'<objectgroup name="Guide">\n{objects}</objectgroup>\n</map>'
        path.write_bytes(path.read_bytes().replace(b"</map>", layer.encode()))


def in_browser(pages: str, script: str) -> Callable[[list[str], Path, int], Cost]:
    """Builds the site, and takes the milliseconds that the script gives on the first page that matches."""
    def measure(command: list[str], folder: Path, runs: int) -> Cost:
        sys.path.append(str(BROWSER_HELPERS))
        import browsers
        subprocess.run(command, cwd=folder, check=True)
        times = []
        with browsers.opened("chromium", str(min(folder.glob(pages)))) as page:
            for _ in range(runs):
                page.driver.refresh()
                times.append(page.driver.execute_async_script(script) / 1000)
        return Cost(statistics.median(times), 0)
    return measure


JOBS = [
    Job("game-site", f"{SITE} -o out/site", prepare=write_marked_game),
    Job("game-site-renders", "-q marked -o out/", prepare=write_marked_game),
    Job("game-site-webp", f"{SITE} --format webp -o out/site", prepare=write_marked_game),
    Job("game-site-open-index", f"{SITE} -o site", prepare=write_marked_game,
        measure=in_browser("site/index.html", UNTIL_PAINTED)),
    Job("game-site-frame-of-pan", f"{SITE} -o site", prepare=write_marked_game,
        measure=in_browser("site/*/**/index.html", MEAN_FRAME_OF_PAN)),
]
