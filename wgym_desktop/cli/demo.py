"""`wgym demo`."""

import functools
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.display import has_display, require_window
from wgym_desktop.cli.options import present_option
from wgym_desktop.cli.output import json_option, say
from wgym_desktop.cli.playing import play_as_asked

if TYPE_CHECKING:
    from wgym_desktop.session.config import RunConfig


@click.command()
@click.option("--failure", is_flag=True, help="An agent slips, wgym names the step, and a fork passes.")
@click.option("--check", is_flag=True, help="Install and rehearse, so that the demo then needs no network.")
@present_option
@json_option
def demo(failure: bool, check: bool, present: bool, as_json: bool) -> int:
    """Install GnuCash and watch a bookkeeping workflow. It needs no API key."""
    from wgym_desktop.catalog.tasks import DEMO_SLIP, DEMO_TASK
    from wgym_desktop.session.config import RunConfig
    from wgym_desktop.session.preparing import prepare

    config = RunConfig(task=DEMO_TASK, agent=DEMO_SLIP if failure else "oracle")
    if check:
        from wgym_desktop.cli.rehearsal import check_demo

        return check_demo(config, display=has_display(), present=present, as_json=as_json)
    in_window = present or has_display()
    if not in_window:
        say("There is no display, so the demo plays without the window.", err=True)
    if failure:
        return _show_failure(config, in_window=in_window, present=present, as_json=as_json)
    plan = functools.partial(prepare, config)
    return play_as_asked(plan, watch=in_window, as_json=as_json, stay=True, present=present)


def _show_failure(config: "RunConfig", *, in_window: bool, present: bool, as_json: bool) -> int:
    """Reports the fork, or the first run if it came to none."""
    from wgym_desktop.cli.rehearsal import slip_and_retry
    from wgym_desktop.cli.verdict import report
    from wgym_desktop.session.preparing import prepare

    if in_window:
        require_window()
        from wgym_desktop.ui.application import show_failure

        run = show_failure(prepare(config), present=present)[-1]
    else:
        run = slip_and_retry(config, steps=not as_json, explains=True)[-1]
    assert run.verdict
    return report(run, run.verdict, as_json)
