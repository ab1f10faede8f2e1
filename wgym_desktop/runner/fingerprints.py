"""Hashes of all that can change how a trial plays, and of all that can change how it is graded."""

import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

import wgym_desktop
from wgym_desktop.agents.oracle import OracleAgent, oracle_prelude
from wgym_desktop.catalog.tasks import task_hash
from wgym_desktop.episode.inputs import prepared_inputs
from wgym_desktop.model.task import Task

_PACKAGE = Path(wgym_desktop.__file__).parent
_PLAYS = ("desktops/*.py", "desktops/guest/*", "agents/oracle.py", "model/oracle.py", "model/keys.py")
_GRADES = ("grading/*", "model/*", "catalog/**/*", "episode/verdict.py")
_BLOCKS = ("checkers/*.py", "apps_setup/*.py")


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
    code = [path for each in task.app.members for path in _paths(each.folder, ["**/*.py"])]
    code += _paths(_PACKAGE, _GRADES)
    code += _blocks_named_by([*code, *_paths(task.folder, ["**/*.py"])])
    return _hash([task_hash(task), [(path.name, _digest(path)) for path in code]])


def _blocks_named_by(code: Iterable[Path]) -> list[Path]:
    """Directly or through another. Any mention counts, since some are run by file name, inside the app."""
    blocks, unread, named = _paths(_PACKAGE, _BLOCKS), list(code), set[Path]()
    while unread:
        words = _words(unread.pop().read_bytes())
        found = {block for block in blocks if block.stem.encode() in words} - named
        named |= found
        unread += found
    return sorted(named)


@functools.lru_cache(512)
def _words(source: bytes) -> frozenset[bytes]:
    return frozenset(re.findall(rb"\w+", source))


def _paths(folder: Path, patterns: Iterable[str]) -> list[Path]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return [path for path in paths if path.is_file() and path.suffix != ".pyc"]


def _files(folder: Path, patterns: Iterable[str]) -> list[tuple[str, str]]:
    return [(path.relative_to(folder).as_posix(), _digest(path)) for path in _paths(folder, patterns)]


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
