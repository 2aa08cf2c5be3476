"""Every command and feature, beside what people script round tmxrasterizer for the same job.

Where tmxrasterizer has no such feature, the rival is its plain render of the same map.
"""
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from cases import HEADLESS, SAMPLES

from . import arrays, features, framing, freshness, game, linting, palettes, reviews, sites
from .job import Job
from .stopwatch import median_seconds
from .table import print_head, print_row

MAPS = {"large.tmx": (features.cells, 512 * 512), "medium.tmx": (features.cells, 256 * 256),
        "other.tmx": (features.blended, 256 * 256), "pond.tmx": (features.cells, 96 * 96),
        "levels.tmj": (features.levels, 256 * 256), "turned.tmx": (features.turned, 10_000),
        "shapes.tmx": (features.shapes, 10_000), "text.tmx": (features.text, 2000),
        "backdrop.tmx": (features.backdrop, 4096), "all.world": (features.members, 144),
        "rooms.tmx": (framing.rooms, framing.ROOM_COUNT), "named.tmx": (palettes.named, 10_000)}
# compare's status is 1 if the pictures differ.
COMPARE = "{{ compare -metric AE {} {} null: || (($? == 1)); }}"


def render_job(name: str, source: str, flags: str = "", extension: str = "png") -> Job:
    return Job(name, f"{source} {flags} -o out/a.{extension}", f"tmxrasterizer {source} out/a.{extension}")


def animation_job(name: str, source: str, extension: str) -> Job:
    """The water has four frames of 250 ms."""
    frames = f"for t in 250 500 750 1000; do tmxrasterizer --advance-animations $t {source} out/$t.png; done"
    return Job(name, f"{source} --animate -o out/a.{extension}",
               f"{frames}; convert -delay 25 -loop 0 out/{{250,500,750,1000}}.png out/a.gif")


def pyramid_job(name: str, source: str) -> Job:
    return Job(name, f"pyramid {source} -o out/web", f"tmxrasterizer {source} out/a.png; "
               "vips dzsave out/a.png out/web --layout google --suffix .png")


def check_job(name: str, source: str) -> Job:
    return Job(name, f"check {source}.tmx --golden golden", f"tmxrasterizer {source}.tmx out/a.png; "
               + COMPARE.format("out/a.png", f"golden/{source}.png"), f"{source}.tmx -o golden/")


JOBS = [
    Job("batch", "-q --files-from batch.txt -o out/{path}.png",
        'n=0; while read -r map; do tmxrasterizer "$map" out/$((n++)).png; done <batch.txt'),
    Job("check-batch", "check -q --files-from batch.txt --golden golden/{path}.png",
        'while read -r map; do tmxrasterizer "$map" out/a.png; '
        + COMPARE.format("out/a.png", '"golden/${map%.*}.png"') + "; done <batch.txt",
        "-q --files-from batch.txt -o golden/{path}.png"),
    Job("game-batch", "-q game -o out/"),
    Job("game-sums", "check -q game --sums game.sums", needs="check -q game --sums game.sums --update"),
    *arrays.JOBS,
    *framing.JOBS,
    *freshness.JOBS,
    *reviews.JOBS,
    *linting.JOBS,
    *sites.JOBS,
    *palettes.JOBS,
    check_job("check", "medium"),
    check_job("check-small", "island"),
    Job("diff", "diff medium.tmx other.tmx -o out/diff.png",
        "tmxrasterizer medium.tmx out/a.png; tmxrasterizer other.tmx out/b.png; "
        "compare out/a.png out/b.png out/diff.png || (($? == 1))"),
    Job("info", "info large.tmx"),
    Job("pick", "info large.tmx --at 4000,4000"),
    render_job("world", "all.world"),
    render_job("text", "text.tmx"),
    render_job("shapes", "shapes.tmx"),
    render_job("turned-objects", "turned.tmx"),
    render_job("blend-modes", "other.tmx"),
    render_job("image-layer", "backdrop.tmx"),
    render_job("isometric-view", "medium.tmx", "--isometric"),
    render_job("depth-sort", "levels.tmj", "--depth-sort"),
    render_job("grid-overlay", "medium.tmx", "--overlay grid"),
    Job("coords-overlay", "pond.tmx --overlay coords --scale 3 -o out/a.png",
        "tmxrasterizer --scale 3 pond.tmx out/a.png"),
    render_job("crop", "large.tmx", "--crop 3000,3000,1024,1024"),
    *(render_job(name, "medium.tmx", extension=name) for name in ("png", "jpg", "bmp")),
    *(Job(name, f"medium.tmx -o out/a.{name}", f"tmxrasterizer medium.tmx out/a.png; "
          f"convert out/a.png -define webp:lossless=true out/a.{name}") for name in ("tga", "webp", "gif")),
    Job("frames", "pond.tmx --frames 16 -o out/a.png", "for t in {0..1500..100}; do "
        "tmxrasterizer --advance-animations $t pond.tmx out/$t.png; done"),
    animation_job("apng", "pond.tmx", "png"),
    animation_job("animated-gif", "pond.tmx", "gif"),
    animation_job("apng-small", "island.tmx", "png"),
    animation_job("animated-gif-small", "island.tmx", "gif"),
    pyramid_job("pyramid", "large.tmx"),
    pyramid_job("pyramid-small", "island.tmx"),
    Job("pyramid-4-gigapixels", "pyramid vast.tmx -o out/web",
        needs="generate --cells 4096 --cell 16 -o vast.tmx"),
    Job("generate", "generate --cells 4096 -o out/a.tmx"),
    Job("load-4096", "info wide.tmx", needs="generate --cells 4096 -o wide.tmx"),
    Job("viewport-4096", "view.tmx --viewport 600x400 --center 2000,2000 -o out/a.png",
        needs="generate --cells 4096 -o view.tmx"),
]


def write_batch(inputs: list[Path], renderer: list[str], folder: Path) -> int:
    """Lists the inputs that both programs render, and returns how many."""
    def renders(program: list[str], source: Path) -> bool:
        return not subprocess.run([*program, str(source), str(folder / "probe.png")], env=HEADLESS,
                                  capture_output=True).returncode

    usable = [source for source in inputs if renders(renderer, source) and renders(["tmxrasterizer"], source)]
    # Twins such as map.tmx and map.json would need goldens of other names.
    usable = list({source.with_suffix(""): source for source in usable}.values())
    (folder / "batch.txt").write_text("".join(f"{source.resolve()}\n" for source in usable))
    return len(usable)


def run(renderer: list[str], folder: Path, seed: int, runs: int, reference_runs: int, id_pattern: str,
        batch: list[Path]) -> None:
    chosen = [job for job in JOBS if re.search(id_pattern, job.id)]
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    for name, (make, amount) in MAPS.items():
        if any(name in job.ours.split() for job in chosen):
            features.write(make, amount, folder / name, seed)
    if any("batch" in job.id for job in chosen):
        print(f"The batch has {write_batch(batch, renderer, folder)} maps.\n")
    if any("game" in job.id for job in chosen):
        # The conformance maps, which are the default batch, are all too small for it.
        game.write(renderer, [*batch, *sorted(SAMPLES.glob("*.tmx"))], folder / "game")
    print_head("Job", "tmrender ms", "Rival ms", "Speed-up", "tmrender MiB")
    for job in chosen:
        if job.prepare:
            job.prepare(renderer, folder)
        if job.needs:
            subprocess.run([*renderer, *shlex.split(job.needs)], cwd=folder, check=True,
                           stdout=subprocess.DEVNULL)
        ours = job.measure([*renderer, *shlex.split(job.ours)], folder, runs)
        rival = median_seconds(["bash", "-ec", job.rival], folder, reference_runs) if job.rival else 0
        rival *= job.rival_factor
        note = f" (1/{job.rival_factor} of it, scaled)" if job.rival_factor > 1 else ""
        print_row(job.id, f"{ours.seconds * 1000:.1f}", f"{rival * 1000:.0f}{note}" if rival else "",
                  f"{rival / ours.seconds:.1f}x" if rival else "", f"{ours.peak_mib:.0f}")
