"""A task's `[variables]`: values that the seed chooses, and that `{{name}}` stands for."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from wgym_desktop.catalog.task_file import TaskFile, Variables
from wgym_desktop.common.files import read_table
from wgym_desktop.common.nested import map_values
from wgym_desktop.common.toml_errors import table_problems
from wgym_desktop.model.actions import Done, Type
from wgym_desktop.model.errors import InputError, field_problems, unknown
from wgym_desktop.model.oracle import Oracle

Values = Mapping[str, str | int | float]

_PLACE = re.compile(r"\{\{ *(\w+) *\}\}")


def read_task_file(path: Path, seed: int) -> TaskFile:
    """With that seed's values in their places."""
    table = read_table(path)
    try:
        variables = TypeAdapter(Variables).validate_python(table.get("variables", {}))
    except ValidationError as error:
        raise InputError(f"{path}: variables: {field_problems(error)}") from None
    try:
        varied = {name: table[name] for name in table.keys() & {"instruction", "stage", "guard"}}
        return TaskFile.model_validate(table | filled(varied, values_for(variables, seed), path))
    except ValidationError as error:
        raise InputError(f"{path}: {table_problems(error, TaskFile)}") from None


def values_for(variables: Variables, seed: int) -> Values:
    """Lists of one length keep in step, so their values can belong together."""
    return {name: values[seed % len(values)] for name, values in variables.items()}


def filled(data: Any, values: Values, path: Path) -> Any:
    """A text that is only a variable becomes its value, which may be a number. With none, `{{` is text."""

    def value_of(place: re.Match[str]) -> str | int | float:
        if place[1] not in values:
            raise InputError(f"{path}: {unknown('variable', place[1], values)}")
        return values[place[1]]

    def fill(text: str) -> str | int | float:
        whole = _PLACE.fullmatch(text)
        return value_of(whole) if whole else _PLACE.sub(lambda place: str(value_of(place)), text)

    return map_values(data, str, fill) if values else data


def filled_script(script: Oracle, values: Values, path: Path) -> Oracle:
    def fill(step: Any) -> Any:
        field = (
            "text" if isinstance(step, Type) else "answer" if isinstance(step, Done) and step.answer else None
        )
        return (
            step.model_copy(update={field: str(filled(getattr(step, field), values, path))})
            if field
            else step
        )

    return tuple(map(fill, script)) if values else script
