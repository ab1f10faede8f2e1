"""An evaluation's folder. Its runs alone say what has been played. The manifest keeps them comparable."""

import contextlib
import itertools
import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from pydantic import ValidationError

from wgym_desktop.agents.identity import Identity, identify
from wgym_desktop.catalog.cases import case_at
from wgym_desktop.catalog.fingerprint import changed_files, combined, format_1_hash, task_files
from wgym_desktop.common.agent_names import public_name
from wgym_desktop.common.files import read_text
from wgym_desktop.common.secrets import redacted
from wgym_desktop.common.settings import load_settings
from wgym_desktop.evaluation.agent_variants import AgentVariant
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.results import MANIFEST_FILE, RunRecord, find_runs, result_of
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, field_problems
from wgym_desktop.model.events import cost_of
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.ownership import check_destination
from wgym_desktop.session.config import RunConfig

FORMAT = 2
_LOCK_FILE = ".lock"
_PARTIAL_FILE = f".{MANIFEST_FILE}"
_DYING_SECONDS = 3
"""The trials of an evaluation that was just killed hold its lock until they are gone."""


class _Manifest(Record):
    format: int
    options: dict[str, Any]
    agents: dict[str, dict[str, str]]
    """In the order in which they joined, each with its model's settings."""
    tasks: dict[str, str]
    """Their hashes."""
    task_files: dict[str, dict[str, str]] = {}  # noqa: RUF012
    """What each is the hash of. A task that was last played in format 1 has none."""
    agent_hashes: dict[str, str] = {}  # noqa: RUF012
    """The same holds of an agent."""


class Folder:
    def __init__(self, path: Path, lock: IO[str], manifest: _Manifest) -> None:
        self.path = path
        self.lock = lock
        self._manifest = manifest

    def is_finished(self, trial: Trial) -> bool:
        return self.score_of(trial) is not None

    def score_of(self, trial: Trial) -> RunRecord | None:
        first = self._first_attempt(trial)
        attempts = [first, *filter(Path.is_dir, first.parent.glob(f"{first.name}-try-*"))]
        # One that was played while a file was being edited is of another agent or task.
        wanted = self._manifest.agent_hashes[variant_name(trial.config)], self._manifest.tasks[trial.task.id]
        scored = (result for result in map(read_attempt, attempts) if result and result.outcome)
        return next(
            (each for each in scored if not each.agent_hash or (each.agent_hash, each.task_hash) == wanted),
            None,
        )

    def next_attempt(self, trial: Trial) -> Path:
        path = first = self._first_attempt(trial)
        numbers = itertools.count(2)
        while path.exists():
            path = first.with_name(f"{first.name}-try-{next(numbers)}")
        return path

    def log_of(self, attempt: Path) -> Path:
        return attempt.with_name(f"{attempt.name}.log")

    def spent(self) -> float:
        """Attempts that came to nothing were paid for too."""
        total = 0.0
        for path, _ in find_runs(self.path):
            with contextlib.suppress(InputError):
                total += sum(map(cost_of, Run.open(path).events))
        return total

    def _first_attempt(self, trial: Trial) -> Path:
        name, task = variant_name(trial.config), trial.task
        words = "-".join(re.findall(r"\w+", name))[:60]
        stage = quote(task.stage or "", safe="").replace(".", "%2E")
        number = f"{list(self._manifest.agents).index(name) + 1:02}"
        if not (folder := self.path / f"{number}-{words}").exists():
            for old in list(self.path.glob(f"{number}-*/"))[:1]:  # Format 1 put the agent's arguments in it.
                old.rename(folder)
        return folder / task.id / stage / (f"trial-{trial.number}" if task.case else f"seed-{task.seed}")


def read_attempt(path: Path) -> RunRecord | None:
    """None if it was cut off before it was a run."""
    try:
        return result_of(Run.open(path))
    except InputError:
        return None


def variant_name(config: RunConfig) -> str:
    level = None if config.level == 3 else config.level
    return AgentVariant(public_name(config.agent), config.guide, level, "", "").name


@contextlib.contextmanager
def claimed(path: Path, trials: Sequence[Trial]) -> Iterator[Folder]:
    """A new evaluation, or one that these trials continue or extend."""
    check_destination(path)
    try:
        path.mkdir(parents=True, exist_ok=True)
        names = {each.name for each in path.iterdir()}
        if MANIFEST_FILE not in names and names - {_LOCK_FILE, _PARTIAL_FILE}:
            raise InputError(f"{path} is not empty, and is not an evaluation. Name a new folder.")
        lock = (path / _LOCK_FILE).open("a")
    except OSError as error:
        raise InputError(f"cannot create the evaluation in {path}: {error.strerror}") from None
    with lock:
        _take(lock, path)
        tasks = {each.task.id: each.task for each in trials}
        agents = {
            name: identify(each.config.agent, each.task, each.config.model, params=each.config.params)
            for name, each in {variant_name(each.config): each for each in trials}.items()
        }
        # A case brings these with it, so they are no options of the evaluation's.
        bare = trials[0].config.model_copy(update={"theme": None, "screen": None, "drag_frames": False})
        common = next((each.config for each in trials if not each.task.case), bare)
        manifest = _manifest_of(common, agents, tasks)
        if (path / MANIFEST_FILE).exists():
            old = read_manifest(path / MANIFEST_FILE)
            if changes := [*_changes(old, manifest), *_edits_since_format_1(old, agents, tasks, path)]:
                raise InputError(
                    f"{path} was played otherwise: {'; '.join(changes)}. Resume it as it was, or name a new"
                    " folder and give both to `wgym report`."
                )
            grown = ("agents", "agent_hashes", "tasks", "task_files")
            manifest = manifest.model_copy(
                update={name: getattr(old, name) | getattr(manifest, name) for name in grown}
            )
        (path / _PARTIAL_FILE).write_text(json.dumps(manifest.model_dump(), indent=2) + "\n")
        (path / _PARTIAL_FILE).replace(path / MANIFEST_FILE)
        yield Folder(path, lock, manifest)


def _take(lock: IO[str], path: Path) -> None:
    """Not with filelock, as each trial's process must share the lock."""
    import fcntl  # Windows has none, and its window imports this module.

    deadline = time.monotonic() + _DYING_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.05)
    raise InputError(f"another `wgym eval` is playing in {path}. `wgym report` shows how far it has come.")


def _manifest_of(config: RunConfig, agents: Mapping[str, Identity], tasks: Mapping[str, Task]) -> _Manifest:
    options = {
        "max-rounds": config.limits.rounds,
        "max-minutes": config.limits.seconds / 60,
        "max-trial-cost": config.limits.cost,
        "theme": config.theme,
        "screen": config.screen and str(config.screen),
        "judge": config.judge or load_settings().judge,
        "param": redacted(config.params),
        "drag-frames": config.drag_frames,
        "approve-safety-checks": config.approve_safety_checks,
    }
    files = {name: task_files(task) for name, task in tasks.items()}
    return _Manifest(
        format=FORMAT,
        options=options,
        agents={name: redacted(each.model) for name, each in agents.items()},
        agent_hashes={name: each.fingerprint for name, each in agents.items()},
        tasks={name: combined(each) for name, each in files.items()},
        task_files={name: files[name] | _case_files(task) for name, task in tasks.items()},
    )


def _case_files(task: Task) -> dict[str, str]:
    case = case_at(str(task.case)) if task.case else None
    return case.digests() if case else {}


def read_manifest(path: Path) -> _Manifest:
    try:
        manifest = _Manifest.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
    if manifest.format > FORMAT:
        raise InputError(f"{path} has format {manifest.format} and this wgym reads {FORMAT}. Upgrade wgym.")
    if manifest.format == 1:  # It kept the agents' arguments.
        agents = {
            public_name(name.partition(" · ")[0]) + "".join(name.partition(" · ")[1:]): settings
            for name, settings in manifest.agents.items()
        }
        return manifest.model_copy(update={"agents": agents})
    return manifest


def _changes(old: _Manifest, new: _Manifest) -> Iterator[str]:
    for name, value in new.options.items():
        if (old.options.get(name) or None) != (value or None):
            yield f"--{name} was {old.options.get(name) or 'not given'}"
    for name, settings in new.agents.items():
        then = old.agents.get(name, settings)
        # Format 1 names no default model.
        if {"model": settings.get("model")} | then != {"model": None} | settings:
            differing = [key for key in then | settings if then.get(key) != settings.get(key)]
            was = ", ".join(f"{key} {then[key]:.80}" for key in differing if key in then)
            yield f"the model settings of {name} were {was or 'the defaults'}"
        elif old.agent_hashes.get(name, new.agent_hashes[name]) != new.agent_hashes[name]:
            yield f"the {'endpoint' if settings else 'code'} of {name} has changed since"
    for name, files in new.task_files.items():
        if edited := changed_files(old.task_files.get(name, files), files):
            yield f"{name} has been edited since ({', '.join(edited)})"


def _edits_since_format_1(
    old: _Manifest, agents: Mapping[str, Identity], tasks: Mapping[str, Task], path: Path
) -> Iterator[str]:
    """It has a hash of some of a task's files, and none of an agent's, so there the files' times must do."""
    for name in tasks.keys() & old.tasks.keys() - old.task_files.keys():
        if old.tasks[name] != format_1_hash(tasks[name]):
            yield f"{name} has been edited since"
    for name in agents.keys() & old.agents.keys() - old.agent_hashes.keys():
        if any(file.stat().st_mtime > (path / MANIFEST_FILE).stat().st_mtime for file in agents[name].files):
            yield f"the code of {name} has changed since"
