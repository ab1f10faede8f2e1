"""A click and a screenshot by wgym, cua-driver and xdotool, on one display. See docs/performance.md.

Usage: python benchmarks/rivals.py
"""

import dataclasses
import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from endurance import EXAMPLE, TABS

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.model.actions import Screenshot
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.runs.frames import FrameStore
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.episode import Episode

CUA = "cua-driver==0.37.0"
ROUNDS = 3

# Both run inside the sandbox, where cua-driver's telemetry has no network.
INSIDE = """
import asyncio, json, os, subprocess, sys, time

async def with_cua(points):
    os.environ["DO_NOT_TRACK"] = "1"
    from cua_driver import CuaDriver
    driver = CuaDriver.create()
    for x, y in points:
        began = time.monotonic()
        click = await driver.call_tool("click", json.dumps({"x": x, "y": y, "scope": "desktop"}))
        picture = await driver.call_tool("get_desktop_state", "{}")
        assert picture.images and not click.is_error, (click.text, picture.text)
        print(time.monotonic() - began)
    await driver.shutdown()

async def with_xdotool(points):
    for x, y in points:
        began = time.monotonic()
        subprocess.run(["xdotool", "mousemove", str(x), str(y), "click", "1"], check=True)
        time.sleep(2)
        subprocess.run(["scrot", "--overwrite", "/tmp/screen.png"], check=True)
        print(time.monotonic() - began)

asyncio.run(globals()["with_" + sys.argv[1]](json.loads(sys.argv[2])))
"""


def ours(episode):
    seconds = []
    for click in TABS:
        # The tabs repeat. With no memory of them, each frame is encoded whole.
        episode._recorder._writer.frames = FrameStore(episode.run.blobs)
        began = time.monotonic()
        episode.step(click, "benchmark")
        seconds.append(time.monotonic() - began)
    return seconds


def theirs(episode, name, count):
    """The first is left out, as it may start things up."""
    episode.step(TABS[0], "benchmark")
    points = [(click.x, click.y) for click in TABS[:count]]
    printed = episode._desktop.program.session.output_of(["python3", "-c", INSIDE, name, json.dumps(points)])
    arrived = episode.step(Screenshot(), "benchmark").changed > 2000
    assert arrived and len(printed.split()) == len(points), episode.app_log()[-2000:].decode()
    return list(map(float, printed.split()))[1:]


def main():
    task = load_task(EXAMPLE)
    spec = task.app.spec.model_copy(update={"packages": (*task.app.spec.packages, "xdotool", "scrot")})
    task = dataclasses.replace(task, app=dataclasses.replace(task.app, id="rivals", spec=spec))
    seconds = {"wgym": [], "cua-driver": [], "xdotool, 2 s, scrot": []}
    with scratch() as folder:
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--target",
            folder / "cua",
            CUA,
        ]
        subprocess.run(pip, check=True)
        with Episode(
            task, agent="benchmark", out=folder / "run", provider=SandboxProvider(DEFAULT_SCREEN)
        ) as episode:
            episode.open()
            home = Path(f"/proc/self/fd/{episode._desktop.program.session.home}")
            shutil.copytree(folder / "cua/cua_driver", home / "cua_driver")
            episode.step(TABS[-1], "benchmark")
            for _ in range(ROUNDS):
                found = ours(episode), theirs(episode, "cua", 16), theirs(episode, "xdotool", 4)
                for kept, new in zip(seconds.values(), found, strict=True):
                    kept += new
    medians = {name: statistics.median(each) for name, each in seconds.items()}
    for name, median in medians.items():
        print(
            f"{name:22}{len(seconds[name]):4} clicks{median:8.3f} s{median / medians['wgym']:7.2f} × wgym's"
        )


if __name__ == "__main__":
    main()
