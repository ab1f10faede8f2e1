"""`wgym changes`."""

import itertools
import json
from pathlib import Path

import click

from wgym_desktop.cli.options import RUN
from wgym_desktop.cli.output import json_option, print_json, say, say_line
from wgym_desktop.model.errors import InputError

_LISTED = 12


@click.command()
@click.argument("folder", metavar="RUN", type=RUN)
@click.option(
    "--at", type=click.IntRange(min=0), metavar="STEP", help="Only this step, and all of its changes."
)
@json_option
def changes(folder: Path, at: int | None, as_json: bool) -> None:
    """List what each step changed in the documents."""
    from wgym_desktop.catalog.packs import BUILTIN, find_task
    from wgym_desktop.catalog.tasks import load_task
    from wgym_desktop.diagnosis.changes import change_line, step_changes
    from wgym_desktop.runs.run import Run

    run = Run.open(folder)
    if at is not None and at >= len(run.steps):
        raise InputError(f"there is no step {at}: this run has steps 0 to {len(run.steps) - 1}")
    if (known := find_task(run.header.task_source)) and known[0] is not BUILTIN:
        load_task(run.header.task_source)  # Its pack may have readers of its own.
    found = list(step_changes(run, at))
    if as_json:  # JSON has no NaN.
        print_json(json.loads(json.dumps([each.model_dump() for each in found]), parse_constant=str))
        return
    for (step, file), group in itertools.groupby(found, lambda each: (each.step, each.file)):
        say(f"Step {step}: {run.steps[step].summary} · {file}", colour="cyan")
        for each in (all_of_them := list(group))[: _LISTED if at is None else None]:
            say_line(change_line(each), "  ")
        if at is None and len(all_of_them) > _LISTED:
            say(f"    and {len(all_of_them) - _LISTED:,} more, which --at {step} lists")
    if not found:
        say("No document changed." if run.header.live else "No saved file changed.")
