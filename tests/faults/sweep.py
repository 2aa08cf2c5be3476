"""Run a command again and again, with each call of one kind failing in turn.

    sweep.py LIBRARY_FOLDER KIND COMMAND...

The command writes into the folder `out`, which holds old outputs. Each run must end as its kind of
fault demands. With status 0 it must give the files of a run with no fault, and otherwise leave
each file wholly old or wholly new, and no other.
"""
import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

OUT = Path("out")
MARK = Path("fault-was-reached")
Files = dict[Path, bytes]


@dataclass(frozen=True)
class Kind:
    library: str
    status: int
    message: str = ""  # a pattern for all that the run prints
    may_last: bool = False  # the run goes on, so each call also fails together with all later ones


KINDS = {
    "allocation": Kind("fail_allocations.so", 2, r"(tmrender: out of memory\n)+"),
    "output": Kind("fail_calls.so", 2, r"tmrender: .*out/.*: No space left on device\n(tmrender: .*\n)*",
                   may_last=True),
    "thread": Kind("fail_calls.so", 0, may_last=True),
    "SIGINT": Kind("fail_calls.so", -signal.SIGINT),
    "SIGTERM": Kind("fail_calls.so", -signal.SIGTERM),
}


def read_outputs() -> Files:
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


def restore_outputs(files: Files) -> None:
    shutil.rmtree(OUT)
    OUT.mkdir()
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def reports_the_fault(content: bytes) -> bool:
    """Whether this is a whole report of `check`, which lists a failed write among its results."""
    is_whole = re.search(rb"(</html>|</testsuites>)\n<!-- tmrender \w+ -->\n\Z", content) is not None
    return b"No space left on device" in content and is_whole


def complaint(kind: Kind, run: subprocess.CompletedProcess, old: Files, new: Files, now: Files) -> str | None:
    if run.returncode != kind.status or not re.fullmatch(kind.message, run.stderr):
        return f"status {run.returncode}: {run.stderr!r}"
    reports = [content for content in now.values() if reports_the_fault(content)]
    for path in sorted({*old, *new, *now}):
        # Such a report shows the golden of the map that failed, which a clean run has no need of.
        if path not in old and path not in new and any(path.name.encode() in report for report in reports):
            continue
        if path in new and reports_the_fault(now.get(path, b"")):
            continue
        if now.get(path) != new.get(path) and (run.returncode == 0 or now.get(path) != old.get(path)):
            return f"status {run.returncode}, and {path} is wrong"
    return None


def main() -> int:
    libraries, kind_name, *command = sys.argv[1:]
    kind = KINDS[kind_name]
    # A shell's background jobs ignore SIGINT, and the command would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    environment = {
        **os.environ,
        "LD_PRELOAD": f"{libraries}/{kind.library}",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "FAULT_KIND": kind_name,
        "FAULT_MARK": str(MARK),
    }
    old = read_outputs()
    usual_status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    new = read_outputs()
    assert usual_status in (0, 1) and new != old, "the command must work, and change its outputs"

    failures = 0
    for first in itertools.count(1):
        for last in [first, sys.maxsize] if kind.may_last else [first]:
            restore_outputs(old)
            environment.update(FAULT_FIRST=str(first), FAULT_LAST=str(last))
            run = subprocess.run(command, env=environment, capture_output=True, errors="replace", timeout=120)
            if not MARK.exists():
                restore_outputs(old)
                print(f"{kind_name}: {first - 1} calls, {failures} bad runs")
                return 1 if failures or first == 1 or run.returncode != usual_status else 0
            MARK.rmdir()
            if why := complaint(kind, run, old, new, read_outputs()):
                print(f"{kind_name} {first}{'' if last == first else ' onwards'}: {why}")
                failures += 1
    return 1


if __name__ == "__main__":
    sys.exit(main())
