"""What live checks and hits add to a step, and how soon a command answers. See docs/performance.md.

Usage: python benchmarks/overheads.py checks|hits [APP...]
       python benchmarks/overheads.py commands
"""

import statistics
import subprocess
import sys
import time
from unittest import mock

from steps import first_workflow, measure

from wgym_desktop.desktops.sandboxed import SandboxDesktop
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.live_checks import LiveChecks


def step_seconds(task):
    with scratch() as folder:
        _, run = measure(task, folder, steps=30)
    return sum(step.seconds for step in run.steps[1:] if step.action.type != "wait")


def checks(*apps):
    """Both runs take their peeks."""
    for task in map(first_workflow, apps or ("gnucash", "calc", "qgis")):
        checked = step_seconds(task)
        with mock.patch.object(LiveChecks, "submit"):
            unchecked = step_seconds(task)
        print(f"{task.id}: {checked:.2f} s with, {unchecked:.2f} s without: {checked / unchecked - 1:+.0%}")


def hits(*apps):
    """The time that goes on asking the app, against the rest of those steps."""
    for task in map(
        first_workflow, apps or ("gnucash", "homebank", "sqlitebrowser", "tiled", "calc", "qgis")
    ):
        asking = []

        def timed(desktop, action, ask=SandboxDesktop.hit_by, asking=asking):
            began, hit = time.monotonic(), ask(desktop, action)
            asking.append(time.monotonic() - began)
            return hit

        with mock.patch.object(SandboxDesktop, "hit_by", timed):
            rest = step_seconds(task) - sum(asking)
        print(
            f"{task.id}: a median of {statistics.median(asking) * 1000:.1f} ms, and {sum(asking) / rest:+.1%}"
        )


def commands():
    for arguments in (["--help"], ["tasks"]):
        seconds = []
        for _ in range(11):
            began = time.monotonic()
            subprocess.run(
                [sys.executable, "-m", "wgym_desktop", *arguments], check=True, capture_output=True
            )
            seconds.append(time.monotonic() - began)
        print(
            f"wgym {arguments[0]}: {seconds[0]:.2f} s at first, then {statistics.median(seconds[1:]):.2f} s"
        )


if __name__ == "__main__":
    {"checks": checks, "hits": hits, "commands": commands}[sys.argv[1]](*sys.argv[2:])
