"""The task that a stored run leads back to."""

from pathlib import Path

from wgym_desktop.catalog.packs import find_task, with_problems
from wgym_desktop.catalog.task_formats import paths_in
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import made_here


def task_folder(run: Run, named: str | None = None) -> Path:
    """Or its file. Loading a task executes it, so someone else's run may name only one in a pack."""
    source = named or run.header.task_source
    paths = paths_in(source)
    for place in [] if named else paths or [Path(source)] * (not find_task(source)):
        if not place.is_absolute() and len(place.parts) == 3:
            raise InputError(
                with_problems(
                    f"this run's task, {source}, is in no pack that is installed or named in the settings."
                    " Add its pack, or say where it is with --task."
                )
            )
        if not (made_here(run.header) and place.exists()):
            why = "has moved" if made_here(run.header) else "is not built in, and the run was not made here"
            raise InputError(f"this run's task {why}. It was at {place}. Say where it is with --task.")
    return paths[0] if paths else defining_folder(source)


def task_of(run: Run, source: str | None = None) -> Task:
    """As it is now. `source` is for a task that has moved, or for other checks."""
    header = run.header
    if source is None:
        task_folder(run)
    task = load_task(source or header.task_source, header.seed, header.level, header.stage)
    if not {each.name for each in task.workflow.stages} & {each.name for each in header.stages}:
        raise InputError(f"{task.id} has none of the stages of {header.task}, which this run played")
    return task
