"""What validation and the caches add to a task's fingerprint: wgym's own code, and the oracle's steps."""

import sys
from collections.abc import Iterable
from pathlib import Path

from wgym_desktop.agents.oracle import OracleAgent, oracle_prelude
from wgym_desktop.catalog.fingerprint import PACKAGE, combined, file_digest, folder_digest, task_hash
from wgym_desktop.catalog.inputs import prepared_inputs
from wgym_desktop.model.task import Task

_PLAYS = ("desktops/*.py", "desktops/guest/*", "agents/oracle.py", "model/oracle.py", "model/keys.py")
_GRADES = ("grading/*", "sdk/*", "model/*", "common/*", "catalog/**/*.py")
_NOT_PLAYED = {"title", "domain", "versions"}


def play_fingerprint(task: Task, player: OracleAgent) -> str:
    """Of the inputs and the steps themselves, so that an edit to a check or to wording replays nothing."""
    from wgym_desktop.sandbox.install import installed  # Only Linux has it, and the window imports us.

    app = task.app
    with prepared_inputs(task) as inputs:
        files = [folder_digest(inputs), _code(_PLAYS), *(folder_digest(each.profile) for each in app.members)]
    prelude = oracle_prelude(task).script if task.workflow.played else None
    specs = [each.spec.model_dump(exclude_defaults=True, exclude=_NOT_PLAYED) for each in app.members]
    return combined([files, specs, installed(app), task.documents, task.screen, prelude, player.script])


def check_fingerprint(task: Task) -> str:
    libraries = sorted(each.name for folder in sys.path for each in Path(folder).glob("*.dist-info"))
    return combined([task_hash(task), _code(_GRADES), libraries])


def _code(patterns: Iterable[str]) -> list[str]:
    paths = sorted(path for pattern in patterns for path in PACKAGE.glob(pattern))
    return [file_digest(path) for path in paths if path.is_file()]
