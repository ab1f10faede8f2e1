"""Reading the text files that users write."""

import re
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import ValidationError

from wgym_desktop.common.toml_errors import BACKSLASHES, syntax_problem, table_problems
from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError

MAX_TEXT_FILE = 16 * 2**20

SpecT = TypeVar("SpecT", bound=Spec)


def resolved(name: str, relative_to: Path = Path()) -> Path:
    """A path that a user wrote. It need not exist, but it can be looked for."""
    try:
        path = (relative_to / Path(name).expanduser()).resolve()
        path.exists()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{name[:80]!r} cannot be a path: {getattr(error, 'strerror', error)}") from None
    return path


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    if len(text) > MAX_TEXT_FILE:
        raise InputError(f"{path}: larger than the limit of {MAX_TEXT_FILE // 2**20} MB")
    return text


def read_table(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        table = tomli.loads(text)
        # TOML reads the middle of "input\export.csv" as the Escape character.
        escape = re.search(r"(?<!\\)\\x1b", repr(table)) and re.search(r"(?<!\\)\\e", text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {syntax_problem(error, text)}") from None
    if escape:
        line = text.count("\n", 0, escape.start()) + 1
        raise InputError(f"{path}, line {line}: {BACKSLASHES}")
    return table


def read_toml(path: Path, spec: type[SpecT]) -> SpecT:
    try:
        return spec.model_validate(read_table(path))
    except ValidationError as error:
        raise InputError(f"{path}: {table_problems(error, spec)}") from None
