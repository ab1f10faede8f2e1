"""Hashes of all that can change how a trial plays, and of all that can change how it is graded."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import wgym_desktop
from wgym_desktop.agents.oracle import OracleAgent, oracle_prelude
from wgym_desktop.catalog.tasks import task_hash
from wgym_desktop.episode.inputs import prepared_inputs
from wgym_desktop.model.task import Task

_PACKAGE = Path(wgym_desktop.__file__).parent
_PLAYS = ("desktops/*.py", "desktops/guest/*", "agents/oracle.py", "model/oracle.py", "model/keys.py")
_GRADES = ("checkers/**/*", "grading/*", "model/*", "catalog/*", "apps_setup/*", "episode/verdict.py")


def play_fingerprint(task: Task, player: OracleAgent) -> str:
    """Of the inputs and the steps themselves, so that an edit to a check or to wording replays nothing."""
    from wgym_desktop.sandbox.install import installed  # Only Linux has it, and the window imports us.

    app = task.app
    with prepared_inputs(task) as inputs:
        files = [_files(inputs, ["**/*"]), _files(_PACKAGE, _PLAYS)]
    files += [_files(each.profile, ["**/*"]) for each in app.members]
    prelude = oracle_prelude(task).script if task.workflow.played else None
    specs = [each.spec.model_dump(exclude_defaults=True, exclude={"title", "domain"}) for each in app.members]
    return _hash([*files, specs, installed(app), task.documents, task.screen, prelude, player.script])


def check_fingerprint(task: Task) -> str:
    stages = [_files(each.folder, ["**/*.py"]) for each in task.app.members]
    return _hash([task_hash(task), stages, _files(_PACKAGE, _GRADES)])


def _files(folder: Path, patterns: Iterable[str]) -> list[tuple[str, str]]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return [
        (path.relative_to(folder).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in paths
        if path.is_file() and path.suffix != ".pyc"
    ]


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
