"""Reading the text files that users write."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError, field_problems

MAX_TEXT_FILE = 16 * 2**20

SpecT = TypeVar("SpecT", bound=Spec)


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
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path, spec: type[SpecT]) -> SpecT:
    try:
        return spec.model_validate(read_table(path))
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
