"""A user's own check: a plain function of two folders, which need import nothing from wgym."""

import csv
import functools
import inspect
import json
import sqlite3
import symtable
import traceback
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from wgym_desktop.checkers.comparing import Tolerance, differences, gravest
from wgym_desktop.checkers.plain_file import any_document_changed
from wgym_desktop.common.files import read_text
from wgym_desktop.common.folder_imports import described, run_module
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.sdk import Check, Result, Snapshot, WgymError, missing, passed, wrong

_DAMAGE = (UnicodeDecodeError, json.JSONDecodeError, csv.Error, ParseError, zipfile.BadZipFile, zlib.error)


def function_problem(path: Path, name: str) -> str | None:
    """Found without running the file."""
    try:
        table = symtable.symtable(read_text(path), str(path), "exec")
    except InputError as error:
        return str(error)
    except (SyntaxError, ValueError) as error:
        return f"{path.name}, line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)}"
    names = [each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()]
    return None if name in names else f"{path.name}: {unknown('function', name, names)}"


def own_check(path: Path, name: str, tolerance: Tolerance, *, guard: bool) -> Check:
    @functools.cache
    def function() -> Callable[..., object]:
        return getattr(run_module(path), name)  # type: ignore[no-any-return]

    def call(now: Snapshot, start: Snapshot) -> object:
        wants_answer = "answer" in inspect.signature(function()).parameters
        return function()(now.folder, start.folder, **({"answer": now.answer or ""} if wants_answer else {}))

    def found_at_start(start: Snapshot) -> Any:
        try:
            said = call(start, start)
        except Exception:  # What it reads may not exist yet.
            return None
        return _plain(said.get("found")) if isinstance(said, dict) else None

    def check(now: Snapshot, start: Snapshot) -> Result:
        # Before the call, which may leave files behind.
        failed = wrong if now.answer or any_document_changed(now, start) else missing
        try:
            said = call(now, start)
        except AssertionError as error:
            statement = traceback.extract_tb(error.__traceback__)[-1].line or "its assertion"
            return failed(name, expected=statement.removeprefix("assert "), found=str(error) or "it false")
        except Exception as error:
            return _raised(error, path, name, now, start)
        if type(said).__name__ in ("bool", "bool_"):  # numpy has its own.
            return passed() if said else failed(name, expected=True, found=False)
        if not isinstance(said, dict) or "found" not in said or not (guard or "expected" in said):
            hint = 'True, False or {"expected": ..., "found": ...}'
            raise WgymError(f"{path}: {name} must return {hint}, and returned {repr(said)[:80]}")
        before = found_at_start(start)
        goal = _plain(said["expected"]) if "expected" in said else before
        return gravest(differences(name, _plain(said["found"]), goal, before, tolerance))

    return check


def _raised(error: Exception, path: Path, name: str, now: Snapshot, start: Snapshot) -> Result:
    """A file that is absent or damaged is the agent's doing. Anything else is a mistake in the function."""
    if isinstance(error, FileNotFoundError) and (lost := Path(str(error.filename))).is_relative_to(
        now.folder
    ):
        file = lost.relative_to(now.folder).as_posix()
        if refused := start.refused.get(file) or start.refused.get("."):
            raise WgymError(f"the task's own {file} cannot be graded: {refused}")
        return (wrong if (start.folder / file).exists() else missing)(
            file, expected="a file", found="nothing"
        )
    if isinstance(error, _DAMAGE) or type(error) is sqlite3.DatabaseError:
        return wrong(name, expected="a file that can be read", found=error)
    raise WgymError(described(error, path)) from error


def _plain(value: object) -> Any:
    def simpler(odd: Any) -> object:
        if isinstance(odd, set | frozenset):
            return sorted(odd, key=repr)
        return (
            odd.tolist() if hasattr(odd, "tolist") else float(odd) if hasattr(odd, "__float__") else str(odd)
        )

    return json.loads(json.dumps(value, default=simpler))
