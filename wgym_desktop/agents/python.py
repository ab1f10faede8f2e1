"""A user's own agent in Python: `py:MODULE:NAME`, where MODULE may also be a file."""

import importlib
import inspect
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from wgym_desktop.agents.own import plain_past, to_reply
from wgym_desktop.agents.printing import printing_into
from wgym_desktop.agents.tracing import tracing
from wgym_desktop.model.agent import Past, Reply, Turn
from wgym_desktop.model.errors import InputError, unknown

_last_load: list[tuple[set[str], str, Path]] = []
"""The modules that were there before the last agent, its package and its folder."""
_set_on_import: dict[str, str | None] = {}
"""The variables that it changed, as by loading a `.env` file, with what they were."""


class PythonAgent:
    def __init__(self, agent: object) -> None:
        """`agent` is MODULE:NAME, or the function, class or object itself."""
        self._agent: Any = _named(agent) if isinstance(agent, str) else agent
        self._past: list[dict[str, object]] = []
        if not (hasattr(self._agent, "act") or (callable(self._agent) and not inspect.isclass(self._agent))):
            raise InputError(f"{agent} must be a function of a turn, or a class with act(self, turn)")

    def act(self, turn: Turn) -> Reply:
        # Made here, so that whatever it opens belongs to the thread that goes on to use it.
        with printing_into(turn.tracer):
            if inspect.isclass(self._agent):
                self._agent = self._agent()
            if past := self._past:
                self._past = []
                self._agent.restore(past)
        with tracing(turn):
            return to_reply(getattr(self._agent, "act", self._agent)(turn), turn.tracer)

    def restore(self, past: Past) -> bool:
        if hasattr(self._agent, "restore"):
            self._past = plain_past(past)
        return bool(self._past)

    def close(self) -> None:
        if not inspect.isclass(self._agent) and hasattr(self._agent, "close"):
            self._agent.close()


def name_of(agent: object) -> str:
    """For a function, a class or an object that a caller gives in place of a name."""
    inner = getattr(agent, "func", agent)
    named: Any = inner if hasattr(inner, "__qualname__") else type(inner)
    return f"py:{named.__module__}:{named.__qualname__}"


def _named(reference: str) -> object:
    place, _, name = reference.rpartition(":")
    if not place or not name:
        raise InputError("write that agent as py:MODULE:NAME or py:FILE.py:NAME")
    return import_named(place, name)


def import_named(place: str, name: str, also: Path | None = None) -> Any:
    """`also` is a second folder to import from."""
    if also and str(also) not in sys.path:
        sys.path.insert(0, str(also))
    module = _import_afresh(place)
    if not hasattr(module, name):
        public = [each for each, value in vars(module).items() if callable(value) and each[0] != "_"]
        raise InputError(f"{place}: {unknown('name', name, public)}")
    return getattr(module, name)


def _import_afresh(place: str) -> Any:
    if place.endswith(".py") or "/" in place:
        path = Path(place).expanduser().resolve()
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        folder, name = path.parent, path.stem
    else:
        path, folder, name = None, Path.cwd(), place
    forget_last_agent()
    _last_load.append((set(sys.modules), name.partition(".")[0], folder))
    if path and name in sys.modules:
        raise InputError(f"{path} has the name of a module that is already in use. Rename the file.")
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    importlib.invalidate_caches()
    # Cached bytecode is trusted by size and whole second, so it can hide a quick edit.
    sys.dont_write_bytecode = True
    before = dict(os.environ)
    try:
        with printing_into(None):
            return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise InputError(f"there is no module {name} in {folder} or in this Python's packages") from None
        raise InputError(f"{place} failed to load:\n{users_part(error)}") from None
    finally:
        _set_on_import.update({key: before.get(key) for key, _ in os.environ.items() - before.items()})


def forget_last_agent() -> None:
    """Only now is all that it imported known, since it may have done so while playing."""
    while _set_on_import:
        key, value = _set_on_import.popitem()
        os.environ.pop(key, None)
        os.environ.update({} if value is None else {key: value})
    while _last_load:
        before, package, folder = _last_load.pop()
        for name in [name for name in sys.modules.keys() - before if _is_own(name, package, folder)]:
            del sys.modules[name]


def _is_own(name: str, package: str, folder: Path) -> bool:
    """Libraries stay loaded, even those in a virtual environment beside the agent: many cannot load twice."""
    file = Path(getattr(sys.modules[name], "__file__", None) or "")
    top = name.partition(".")[0]
    beside = file == folder / f"{top}.py" or file.is_relative_to(folder / top)
    return file.suffix == ".py" and top != "wgym_desktop" and (top == package or beside)


def users_part(error: BaseException) -> str:
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack[1:] if "importlib" not in frame.filename]
    return "".join(summary.format()).strip()
