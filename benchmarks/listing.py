"""`wgym tasks` with a pack of 1,000 seeded tasks, each time with a home folder that has never listed them."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/acme"
TASKS, TIMES = 1000, 10


def timed(folder, *arguments):
    """By the clock and in CPU time, with the lines that it printed."""
    env = os.environ | {"WGYM_SETTINGS": f"{folder}/settings.toml", "WGYM_HOME": tempfile.mkdtemp(dir=folder)}
    began, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [sys.executable, "-m", "wgym_desktop", *arguments], env=env, check=True, capture_output=True
    )
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return time.monotonic() - began, cpu, done.stdout.count(b"\n")


with tempfile.TemporaryDirectory() as folder:
    tasks = shutil.copytree(EXAMPLE, Path(folder, "acme")) / "tasks/editor"
    for number in range(1, TASKS):
        shutil.copytree(tasks / "raise-limit", tasks / f"raise-limit-{number}")
    Path(folder, "settings.toml").write_text("packs = ['acme']")
    print("wgym index: {:.1f} s, {:.1f} s of CPU, {} tasks".format(*timed(folder, "index", "acme")))
    for flags in ([], ["--json"]):
        clock, cpu, lines = zip(*(timed(folder, "tasks", *flags) for _ in range(TIMES)), strict=True)
        assert flags or min(lines) > TASKS
        print(
            f"{' '.join(['wgym tasks', *flags])}: {statistics.median(clock):.2f} s,"
            f" {statistics.median(cpu):.2f} s of CPU; the first took {clock[0]:.2f} s and {cpu[0]:.2f} s"
        )
