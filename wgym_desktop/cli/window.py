"""The commands that open the window."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.output import json_option, prints_to_stderr, say
from wgym_desktop.model.errors import InputError, WgymError

if TYPE_CHECKING:
    from wgym_desktop.runner.setup import Plan, Setup


def is_folder(name: str) -> bool:
    return Path(name).is_dir()


@click.command()
@click.argument("target", metavar="[TASK|RUN]", required=False)
def ui(target: str | None = None) -> None:
    """Open the window, on a task or a run. It attaches to a run that is still being played."""
    from wgym_desktop.catalog.tasks import load_task
    from wgym_desktop.runs.run import HEADER_FILE, Run

    subject = None
    if target:
        subject = Run.open(Path(target)) if Path(target, HEADER_FILE).exists() else load_task(target)
    require_window()
    from wgym_desktop.ui.application import browse

    browse(subject)


@click.command()
@click.option("--failure", is_flag=True, help="An agent slips, wgym names the step, and a fork passes.")
@json_option
def demo(failure: bool, as_json: bool) -> int:
    """Install GnuCash and watch a bookkeeping workflow. It needs no API key."""
    from wgym_desktop.catalog.tasks import DEMO_SLIP, DEMO_TASK
    from wgym_desktop.cli.playing import play_as_asked
    from wgym_desktop.runner.setup import Setup

    setup = Setup(task=DEMO_TASK, agent=DEMO_SLIP if failure else "oracle")
    if not _has_display():
        say("There is no display, so the demo plays without the window.", err=True)
    if failure:
        return _show_failure(setup, as_json)
    if _has_display():
        return play_in_window(setup, as_json=as_json, stay=True)
    return play_as_asked(setup, setup.agent, watch=False, as_json=as_json)


def _show_failure(setup: "Setup", as_json: bool) -> int:
    """Reports the fork, or the first run if it came to none."""
    from wgym_desktop.cli.findings import report_findings
    from wgym_desktop.cli.playing import play_headless
    from wgym_desktop.cli.verdict import report
    from wgym_desktop.diagnosis.explain import explain
    from wgym_desktop.runner.forks import Fork

    if _has_display():
        require_window()
        from wgym_desktop.ui.application import show_failure

        run = show_failure(setup.ready(lambda progress: None))[-1]
    else:
        run = play_headless(setup, steps=not as_json).run
        findings = explain(run)
        if run.ended and run.ended.reason == "done" and findings and findings[0].retry_from is not None:
            with prints_to_stderr():
                report_findings(run, findings, as_json=False)
            run = play_headless(Fork(run, findings[0].retry_from, "oracle"), steps=not as_json).run
    assert run.verdict
    return report(run, run.verdict, as_json)


def play_in_window(plan: "Plan", *, as_json: bool, stay: bool) -> int:
    """Reports the run that was planned, whatever else the person goes on to play."""
    from wgym_desktop.cli.progress import ProgressPrinter
    from wgym_desktop.cli.verdict import report

    require_window()
    from wgym_desktop.ui.application import watch

    with prints_to_stderr():
        with ProgressPrinter() as printer:
            play = plan.ready(printer)
        watch(play, stay=stay)
    return report(play.episode.run, play.episode.finish(), as_json)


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
