"""An evaluation's folder. Its runs alone say what has been played. The manifest keeps them comparable."""

import contextlib
import fcntl
import itertools
import json
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from pydantic import ValidationError

from wgym_desktop.catalog.tasks import task_hash
from wgym_desktop.evaluation.entrants import Entrant
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.results import MANIFEST_FILE, Result, find_runs, result_of
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, field_problems
from wgym_desktop.model.events import Round
from wgym_desktop.model.files import read_text
from wgym_desktop.model.secrets import redacted_command
from wgym_desktop.model.settings import FAMILIES, load_settings
from wgym_desktop.runner.setup import RECORDED_SETTINGS, Setup
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.ownership import check_destination

FORMAT = 1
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


class Folder:
    def __init__(self, path: Path, lock: IO[str], agents: Sequence[str]) -> None:
        self.path = path
        self.lock = lock
        self._agents = list(agents)

    def is_finished(self, trial: Trial) -> bool:
        first = self._first_attempt(trial)
        attempts = [first, *filter(Path.is_dir, first.parent.glob(f"{first.name}-try-*"))]
        return any(result and result.outcome for result in map(read_attempt, attempts))

    def next_attempt(self, trial: Trial) -> Path:
        path = first = self._first_attempt(trial)
        numbers = itertools.count(2)
        while path.exists():
            path = first.with_name(f"{first.name}-try-{next(numbers)}")
        return path

    def spent(self) -> float:
        """Attempts that came to nothing were paid for too."""
        total = 0.0
        for path, _ in find_runs(self.path):
            with contextlib.suppress(InputError):
                total += sum(each.usage.cost or 0 for each in Run.open(path).all(Round) if each.usage)
        return total

    def _first_attempt(self, trial: Trial) -> Path:
        name, task = entrant_name(trial.setup), trial.task
        words = "-".join(re.findall(r"\w+", name))[:60]
        stage = quote(task.stage or "", safe="").replace(".", "%2E")
        return (
            self.path / f"{self._agents.index(name) + 1:02}-{words}" / task.id / stage / f"seed-{task.seed}"
        )


def read_attempt(path: Path) -> Result | None:
    """None if it was cut off before it was a run."""
    try:
        return result_of(Run.open(path))
    except InputError:
        return None


def entrant_name(setup: Setup) -> str:
    level = None if setup.level == 3 else setup.level
    return Entrant(redacted_command(setup.agent), setup.guide, level, "", "").name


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
        manifest = _manifest_of(trials)
        if (path / MANIFEST_FILE).exists():
            manifest = _extended(_read(path / MANIFEST_FILE), manifest, path)
        (path / _PARTIAL_FILE).write_text(json.dumps(manifest.model_dump(), indent=2) + "\n")
        (path / _PARTIAL_FILE).replace(path / MANIFEST_FILE)
        yield Folder(path, lock, list(manifest.agents))


def _take(lock: IO[str], path: Path) -> None:
    """Not with filelock, as each trial's process must share the lock."""
    deadline = time.monotonic() + _DYING_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.05)
    raise InputError(f"another `wgym eval` is playing in {path}. `wgym report` shows how far it has come.")


def _manifest_of(trials: Sequence[Trial]) -> _Manifest:
    setup, stored = trials[0].setup, load_settings()
    options = {
        "max-rounds": setup.limits.rounds,
        "max-minutes": setup.limits.seconds / 60,
        "max-trial-cost": setup.limits.cost,
        "theme": setup.theme,
        "screen": setup.screen and str(setup.screen),
        "judge": setup.judge or stored.judge,
        "drag-frames": setup.drag_frames,
        "approve-safety-checks": setup.approve_safety_checks,
    }
    agents = {}
    for each in (trial.setup for trial in trials):
        family, _, model = each.agent.partition(":")
        settings = stored.of(family).overridden_by(each.model) if family in FAMILIES else each.model
        kept = RECORDED_SETTINGS if model else {*RECORDED_SETTINGS, "model"}
        agents[entrant_name(each)] = settings.model_dump(exclude_none=True, include=kept)
    tasks = {name: task_hash(task) for name, task in {each.task.id: each.task for each in trials}.items()}
    return _Manifest(format=FORMAT, options=options, agents=agents, tasks=tasks)


def _read(path: Path) -> _Manifest:
    try:
        manifest = _Manifest.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
    if manifest.format > FORMAT:
        raise InputError(f"{path} has format {manifest.format} and this wgym reads {FORMAT}. Upgrade wgym.")
    return manifest


def _extended(old: _Manifest, new: _Manifest, path: Path) -> _Manifest:
    changes = [
        f"--{name} was {old.options.get(name) or 'not given'}"
        for name, value in new.options.items()
        if (old.options.get(name) or None) != (value or None)
    ]
    changes += [
        f"the model settings of {name} were {old.agents[name] or 'the defaults'}"
        for name, settings in new.agents.items()
        if old.agents.get(name, settings) != settings
    ]
    changes += [
        f"{name} has been edited since"
        for name, digest in new.tasks.items()
        if old.tasks.get(name, digest) != digest
    ]
    if changes:
        raise InputError(
            f"{path} was played otherwise: {'; '.join(changes)}. Resume it as it was, or name a new folder"
            " and give both to `wgym report`."
        )
    return new.model_copy(update={"agents": old.agents | new.agents, "tasks": old.tasks | new.tasks})
