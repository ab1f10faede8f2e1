"""OSWorld's task JSON. Fields that it passes over, such as `source`, are passed over here too."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from wgym_desktop.common.files import read_text
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, field_problems


def listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


_EachMetric = Annotated[list[dict[str, Any] | None], BeforeValidator(listed)]


class Entry(Record):
    type: str
    parameters: dict[str, Any] = Field(default_factory=dict)


class Evaluator(Record):
    func: Annotated[list[str], BeforeValidator(listed), Field(min_length=1)]
    conj: Literal["and", "or"] = "and"
    result: _EachMetric = Field(default_factory=list)
    expected: _EachMetric = Field(default_factory=list)
    options: _EachMetric = Field(default_factory=list)
    postconfig: list[Entry] = Field(default_factory=list)


class TaskFile(Record):
    id: str | None = Field(default=None, coerce_numbers_to_str=True)
    instruction: str
    related_apps: list[str] = Field(default_factory=list)
    config: list[Entry] = Field(default_factory=list)
    evaluator: Evaluator


def read_task_file(path: Path) -> TaskFile:
    try:
        data = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: a task in OSWorld's format is one JSON object")
    try:
        return TaskFile.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
