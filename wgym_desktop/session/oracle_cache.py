"""What a stored run leads back to: its task, and the oracle's run of the same task."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.catalog.packs import find_task, with_problems
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.model.errors import InputError, Interrupted, WgymError, never
from wgym_desktop.model.events import Event, Progress, Round
from wgym_desktop.model.osworld import is_osworld, places_in
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import made_here
from wgym_desktop.sandbox.home import home_folder
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.fingerprints import check_fingerprint, play_fingerprint
from wgym_desktop.session.loop import play

Report = Callable[[Progress], None]


def task_folder(run: Run, named: str | None = None) -> Path:
    """OSWorld's is a file. Loading a task executes it, so someone else's run may name only one in a pack."""
    source = named or run.header.task_source
    places = places_in(source) if is_osworld(source) else [Path(source)]
    for place in places * (not named and (is_osworld(source) or not find_task(source))):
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
    return places[0] if is_osworld(source) else defining_folder(source)


def task_of(run: Run, source: str | None = None) -> Task:
    """As it is now. `source` is for a task that has moved, or for other checks."""
    header = run.header
    if source is None:
        task_folder(run)
    task = load_task(source or header.task_source, header.seed, header.level, header.stage)
    if not {each.name for each in task.workflow.stages} & {each.name for each in header.stages}:
        raise InputError(f"{task.id} has none of the stages of {header.task}, which this run played")
    return task


def oracle_run(like: Run, task: Task, report: Report, stopped: Callable[[], bool] = never) -> Run:
    """On the same seed and level. It is played once, and kept until the task changes."""
    header = like.header
    config = RunConfig.like(header, task, "oracle")
    if task.screen or header.desktop == "host":
        config = config.model_copy(update={"screen": None})
    name = hashlib.sha256(repr((task.source, task.seed, task.stage, config.screen, config.theme)).encode())
    folder = home_folder("oracles") / name.hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    with filelock.FileLock(folder / "lock"):
        stamp = folder / "version"
        if not stamp.exists() or stamp.read_text() != _version(task):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder / "run", ignore_errors=True)
            _play(config.model_copy(update={"out": folder / "run"}), task, report, stopped)
            stamp.write_text(_version(task))  # Anew, as playing may have installed the app.
        return Run.open(folder / "run")


def _version(task: Task) -> str:
    return play_fingerprint(task, oracle_agent(task)) + check_fingerprint(task)


def _play(config: RunConfig, task: Task, report: Report, stopped: Callable[[], bool]) -> None:
    episode = config.episode(task, config.provider(task), judged=False)
    names = [stage.name for stage in task.workflow.stages]

    def relay(event: Event) -> None:
        if stopped():
            episode.stop()
        if isinstance(event, Progress) and not episode.run.steps:
            report(event)
        elif isinstance(event, Round) and event.stage in names:
            report(Progress("Playing the oracle", names.index(event.stage) / len(names), event.stage))

    episode.listeners.append(relay)
    play(episode, oracle_agent(task))
    assert episode.ending
    if stopped():
        raise Interrupted
    if episode.ending.reason not in ("done", "infeasible"):
        raise WgymError(f"the oracle did not finish: {episode.ending.summary}")
