"""The commands that open the window."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.output import json_option, prints_to_stderr, say
from wgym_desktop.model.errors import InputError, WgymError

if TYPE_CHECKING:
    from wgym_desktop.evaluation.report import Report
    from wgym_desktop.session.config import Plan, RunConfig

_present_option = click.option("--present", is_flag=True, help="Fill the screen, for an audience.")


def is_folder(name: str) -> bool:
    return Path(name).is_dir()


@click.command()
@click.argument("target", metavar="[TASK|RUN|DIR]", required=False)
@_present_option
def ui(target: str | None = None, present: bool = False) -> None:
    """Open the window, on a task, a run or an evaluation. It attaches to a run that is being played."""
    from wgym_desktop.catalog.tasks import load_task
    from wgym_desktop.runs.run import HEADER_FILE, Run

    if target and _holds_runs(Path(target)):
        from wgym_desktop.evaluation.report import report_on

        show_report(report_on([Path(target)]))
        return
    subject = None
    if target:
        subject = Run.open(Path(target)) if Path(target, HEADER_FILE).exists() else load_task(target)
    require_window()
    from wgym_desktop.ui.application import browse

    browse(subject, present=present)


def _holds_runs(folder: Path) -> bool:
    from wgym_desktop.evaluation.results import MANIFEST_FILE, find_runs
    from wgym_desktop.runs.run import is_run

    if is_run(folder) or (folder / "task.toml").exists():
        return False
    return (folder / MANIFEST_FILE).exists() or any(find_runs(folder))


def show_report(report: "Report") -> None:
    require_window()
    from wgym_desktop.ui.application import browse_report

    browse_report(report)


@click.command()
@click.option("--failure", is_flag=True, help="An agent slips, wgym names the step, and a fork passes.")
@click.option("--check", is_flag=True, help="Install and rehearse, so that the demo then needs no network.")
@_present_option
@json_option
def demo(failure: bool, check: bool, present: bool, as_json: bool) -> int:
    """Install GnuCash and watch a bookkeeping workflow. It needs no API key."""
    from wgym_desktop.catalog.tasks import DEMO_SLIP, DEMO_TASK
    from wgym_desktop.cli.playing import play_as_asked
    from wgym_desktop.session.config import RunConfig

    config = RunConfig(task=DEMO_TASK, agent=DEMO_SLIP if failure else "oracle")
    if check:
        from wgym_desktop.cli.rehearsal import check_demo

        return check_demo(config, display=_has_display(), present=present, as_json=as_json)
    in_window = present or _has_display()
    if not in_window:
        say("There is no display, so the demo plays without the window.", err=True)
    if failure:
        return _show_failure(config, in_window=in_window, present=present, as_json=as_json)
    if in_window:
        return play_in_window(config, as_json=as_json, stay=True, present=present)
    return play_as_asked(config, config.agent, watch=False, as_json=as_json)


def _show_failure(config: "RunConfig", *, in_window: bool, present: bool, as_json: bool) -> int:
    """Reports the fork, or the first run if it came to none."""
    from wgym_desktop.cli.rehearsal import slip_and_retry
    from wgym_desktop.cli.verdict import report

    if in_window:
        require_window()
        from wgym_desktop.ui.application import show_failure

        run = show_failure(config.ready(lambda progress: None), present=present)[-1]
    else:
        run = slip_and_retry(config, steps=not as_json, explains=True)[-1]
    assert run.verdict
    return report(run, run.verdict, as_json)


def play_in_window(plan: "Plan", *, as_json: bool, stay: bool, present: bool = False) -> int:
    """Reports the run that was planned, whatever else the person goes on to play."""
    from wgym_desktop.cli.progress import ProgressPrinter
    from wgym_desktop.cli.verdict import report

    require_window()
    from wgym_desktop.ui.application import watch

    with prints_to_stderr():
        with ProgressPrinter() as printer:
            play = plan.ready(printer)
        watch(play, stay=stay, present=present)
    return report(play.episode.run, play.episode.finish(), as_json)


def _has_display() -> bool:
    return sys.platform != "linux" or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )


def require_window() -> None:
    """Qt aborts the whole process when it cannot start, so it is tried in another first."""
    from wgym_desktop.sandbox.import_checks import try_window

    if not _has_display():
        raise InputError("there is no display for the window. `wgym run` needs none; see `wgym --help`.")
    if not (finding := try_window()).ok:
        raise WgymError(f"the window cannot open: {finding.detail}\nFix: {finding.fix}")
