"""A digest of every value that some functions of a task.py can reach, which tells two builds of it apart."""

import dis
import functools
import hashlib
import inspect
import types
from collections.abc import Iterator
from enum import Enum
from pathlib import Path, PurePath
from typing import Any

from wgym_desktop.common.folder_imports import imported_folders, is_run_afresh

_PLAIN = (type(None), bool, int, float, complex, range)
_BY_IDENTITY = vars(object)["__hash__"]


def digest_of(root: object, path: Path) -> str:
    """`path` is of the task.py. Equal values give the same digest in any process of one Python version."""
    walk = _Walk(path)
    digest, waiting = hashlib.sha256(), [root]
    seen: dict[object, tuple[int, object]] = {}
    while waiting:
        value = waiting.pop()
        key = (id(value.__self__), value.__func__) if isinstance(value, types.MethodType) else id(value)
        if (text := walk.text(value)) is not None:
            digest.update(f"{type(value).__name__} {len(text)} ".encode() + text)
        elif key in seen:
            digest.update(f"again {seen[key][0]} ".encode())
        else:
            if not isinstance(value, tuple | frozenset):  # Whether equal ones are one object is chance.
                seen[key] = len(seen), value
            waiting += (parts := walk.parts(value))
            digest.update(f"{type(value).__name__} {len(parts)} ".encode())
    return digest.hexdigest()


class _Walk:
    def __init__(self, path: Path) -> None:
        self._path, self._folders = path, [str(each) for each in (path.parent, *imported_folders())]

    def text(self, value: object) -> bytes | None:
        """For a value with no parts. The folders of the task and of packs may move, so they are left out."""
        if isinstance(value, Enum):
            return str(value.name).encode()
        if isinstance(value, str | PurePath):
            text = str(value)
            for folder in self._folders:
                text = text.replace(folder, "")
            return text.encode(errors="backslashreplace")
        if isinstance(value, bytes | bytearray):
            return bytes(value)
        if isinstance(value, types.ModuleType) and not is_run_afresh(value.__name__):
            return b""
        return repr(value).encode() if isinstance(value, _PLAIN) else None

    def parts(self, value: Any) -> list[Any]:
        if isinstance(value, set | frozenset):
            # A member that is hashed by identity may lead back to the set.
            members = (each for each in value if inspect.getattr_static(each, "__hash__") is not _BY_IDENTITY)
            return sorted(digest_of(each, self._path) for each in members)
        if isinstance(value, dict | types.MappingProxyType):
            return [each for pair in value.items() for each in pair]
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, types.ModuleType):
            return [each for name, each in sorted(vars(value).items()) if name[:2] != "__"]
        if isinstance(value, types.FunctionType):
            return self._of_function(value)
        if isinstance(value, types.MethodType):
            code = getattr(value.__func__, "__code__", None)
            if code and _is_own(value.__func__) and code.co_argcount and not code.co_freevars:
                return [value.__func__, *_used(value.__self__, code.co_varnames[0], code)]
            return [value.__func__, value.__self__]
        if isinstance(value, type):
            return self._of_class(value)
        if isinstance(value, property | functools.cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if hasattr(value, "__wrapped__") and (callable(value) or isinstance(value, classmethod)):
            return [value.__wrapped__]
        return _state(value)

    def _of_function(self, function: types.FunctionType) -> list[Any]:
        code, cells = function.__code__, function.__closure__ or ()
        parts: list[Any] = [function.__qualname__, function.__defaults__, function.__kwdefaults__]
        named = zip(code.co_freevars, cells, strict=True)
        values = {name: cell.cell_contents for name, cell in named if cell != types.CellType()}
        # Only the task's files are run anew for each build. Another module's globals hold what it has cached.
        if not _is_own(function):
            return [*parts, *values.values()]
        names = {each.argval for each in _instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        values |= {name: function.__globals__[name] for name in sorted(names & function.__globals__.keys())}
        values.pop("__name__", None)
        used = [each for name, value in values.items() for each in _used(value, name, code)]
        return [*parts, code.co_firstlineno, *used]

    def _of_class(self, kind: type) -> list[Any]:
        if not is_run_afresh(kind.__module__):
            return [kind.__qualname__]
        members = [each for name, each in vars(kind).items() if name[:2] != "__" or inspect.isfunction(each)]
        return [kind.__qualname__, *members, *kind.__bases__]


def _is_own(function: Any) -> bool:
    """Written in one of the task's files, and not generated there as a dataclass's methods are."""
    names = getattr(function, "__globals__", {})
    return is_run_afresh(names.get("__name__")) and function.__code__.co_filename == names.get("__file__")


def _used(value: Any, name: str, code: types.CodeType) -> list[Any]:
    """Of a variable that the code uses only as in `job.rows` or `job["rows"]`, just those members.

    The rest may be for the inputs alone, as a timestamp is.
    """
    steps, members = list(_instructions(code)), []
    library = isinstance(value, types.ModuleType) and not is_run_afresh(value.__name__)
    for step, first, second in zip(steps, steps[1:], [*steps[2:], steps[0]], strict=False):
        named = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if step.opname.startswith(("LOAD_CONST", "LOAD_CLOSURE")) or "LOAD" not in step.opname:
            continue
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") or name not in named:
            continue
        if named.index(name) < len(named) - 1:
            return [value]
        indexed = first.opname == "LOAD_CONST" and (
            second.opname == "BINARY_SUBSCR" or second.argrepr == "[]"
        )
        if indexed and type(value) is dict and first.argval in value:
            members.append(value[first.argval])
        elif first.opname not in ("LOAD_ATTR", "LOAD_METHOD") or isinstance(value, type) or library:
            return [value]
        elif isinstance(
            member := inspect.getattr_static(type(value), first.argval, None), types.FunctionType
        ):
            members.append(types.MethodType(member, value))
        elif first.argval in getattr(value, "__dict__", ()) and not hasattr(member, "__get__"):
            members.append(vars(value)[first.argval])
        else:
            return [value]
    return members


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _state(value: object) -> list[Any]:
    """As pickle would take it. Something such as a lock or an open file has none."""
    kind, cached = type(value), functools.cached_property
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:
        return [kind]
    if isinstance(reduced, str):
        return [reduced]
    _, arguments, state, items, pairs, *_ = *reduced, None, None, None
    if isinstance(state, dict):
        state = {
            key: each for key, each in state.items() if not isinstance(getattr(kind, str(key), 0), cached)
        }
    return [kind, arguments, state, list(items or ()), list(pairs or ())]
