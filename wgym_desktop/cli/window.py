"""The commands that open the window."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.output import json_option, prints_to_stderr, say
from wgym_desktop.model.errors import InputError, WgymError

if TYPE_CHECKING:
    from wgym_desktop.runner.setup import Setup


def is_folder(name: str) -> bool:
    return Path(name).is_dir()


@click.command()
@click.argument("target", metavar="[TASK|RUN]", required=False)
def ui(target: str | None = None) -> None:
    """Open the window, on a task or a stored run."""
    from wgym_desktop.catalog.tasks import load_task
    from wgym_desktop.runs.run import HEADER_FILE, Run

    subject = None
    if target:
        subject = Run.open(Path(target)) if Path(target, HEADER_FILE).exists() else load_task(target)
    require_window()
    from wgym_desktop.ui.application import browse

    browse(subject)


@click.command()
@json_option
def demo(as_json: bool) -> int:
    """Install GnuCash and watch a bookkeeping workflow. It needs no API key."""
    from wgym_desktop.catalog.tasks import DEMO_TASK
    from wgym_desktop.cli.playing import play_as_asked
    from wgym_desktop.runner.setup import Setup

    setup = Setup(task=DEMO_TASK, agent="oracle")
    if not _has_display():
        say("There is no display, so the demo plays without the window.", err=True)
        return play_as_asked(setup, "oracle", watch=False, as_json=as_json)
    return play_in_window(setup, as_json=as_json, stay=True)


def play_in_window(setup: "Setup", *, as_json: bool, stay: bool) -> int:
    """Reports the run that `setup` describes, whatever else the person goes on to play."""
    from wgym_desktop.cli.verdict import report

    require_window()
    from wgym_desktop.ui.application import watch

    with prints_to_stderr():
        episode = watch(setup, stay=stay)
    return report(episode.run, episode.finish(), as_json)


def _has_display() -> bool:
    return sys.platform != "linux" or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )


def require_window() -> None:
    """Qt aborts the whole process when it cannot start, so it is tried in another first."""
    from wgym_desktop.sandbox.python_trials import try_window

    if not _has_display():
        raise InputError("there is no display for the window. `wgym run` needs none; see `wgym --help`.")
    if not (finding := try_window()).ok:
        raise WgymError(f"the window cannot open: {finding.detail}\nFix: {finding.fix}")
