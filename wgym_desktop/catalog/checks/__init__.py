"""Checks as task.toml words them: one table, or a list of tables that must all pass."""

import functools
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, get_args

from pydantic import Field, PlainValidator, ValidationError
from pydantic_core import InitErrorDetails, PydanticCustomError

from wgym_desktop.catalog.checks.base import CheckSpec, FieldError, FileSpec, Setting
from wgym_desktop.catalog.checks.closed_world import NothingElseCheck
from wgym_desktop.catalog.checks.facts import FactsCheck
from wgym_desktop.catalog.checks.others import AnswerCheck, FileCheck, ImageCheck, PythonCheck, TextCheck
from wgym_desktop.catalog.checks.queries import DocumentCheck, XmlCheck
from wgym_desktop.catalog.checks.tabular import SqliteCheck, TableCheck
from wgym_desktop.checkers.comparing import all_of, as_status, settled
from wgym_desktop.model.errors import InputError, field_problems, unknown, wording
from wgym_desktop.model.results import Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check
from wgym_desktop.sdk.readers import format_of

_AnyCheck = (
    SqliteCheck | TableCheck | DocumentCheck | XmlCheck | TextCheck | ImageCheck | FileCheck | AnswerCheck
    | FactsCheck | PythonCheck | NothingElseCheck
)  # fmt: skip
_TYPES: dict[str, type[CheckSpec]] = {
    name: spec for spec in get_args(_AnyCheck) for name in get_args(spec.model_fields["type"].annotation)
}
_ALSO_CALLED = {
    "table": ("csv", "tsv", "spreadsheet", "ods", "xlsx"),
    "xml": ("svg",),
}

Place = tuple[str | int, ...]


def _specs(data: object, *, guard: bool) -> tuple[CheckSpec, ...]:
    """Each is held to its own type alone, so that a mistake is not reported once for every type."""
    entries = (
        [((at,), each) for at, each in enumerate(data)] if isinstance(data, list) and data else [((), data)]
    )
    specs, errors = [], []
    for place, entry in entries:
        found = _spec_or_problems(entry, guard)
        if isinstance(found, CheckSpec):
            specs.append(found)
            continue
        for at, why in found:
            kind = PydanticCustomError("check", "{why}", {"why": why})
            errors.append(InitErrorDetails(type=kind, loc=place + at, input=entry))
    if errors:
        raise ValidationError.from_exception_data("check", errors)
    return tuple(specs)


def _spec_or_problems(entry: object, guard: bool) -> CheckSpec | list[tuple[Place, str]]:
    if not isinstance(entry, dict):
        return [((), 'must be a table such as { type = "text", ... }, or a list of them')]
    if "type" not in entry:
        return [(("type",), f"is required; choose from {', '.join(_TYPES)}")]
    if (spec := _TYPES.get(name := str(entry["type"]))) is None:
        meant = [kind for kind, names in _ALSO_CALLED.items() if name.lower() in names]
        meant += filter(None, [getattr(format_of(f".{name}"), "CHECK_TYPE", None)])
        return [(("type",), f"use {meant[0]!r} for {name}" if meant else unknown("type", name, _TYPES))]
    problems: list[tuple[Place, str]] = []
    if not guard and spec.goals and all(entry.get(goal) is None for goal in spec.goals):
        several = ((), f"needs one of {', '.join(spec.goals)}")
        problems.append(several if len(spec.goals) > 1 else (spec.goals, "is required"))
    for field in entry:
        if field not in spec.model_fields:
            problems.append(((str(field),), unknown("field", str(field), spec.model_fields)))
    try:
        return problems or spec.model_validate(entry)
    except ValidationError as error:
        return [(each["loc"], wording(each)) for each in error.errors()]


_One = Annotated[_AnyCheck, Field(discriminator="type")]
_Written: Any = _One | Annotated[list[_One], Field(min_length=1)]

StageChecks = Annotated[
    tuple[CheckSpec, ...],
    PlainValidator(functools.partial(_specs, guard=False), json_schema_input_type=_Written),
]
GuardChecks = Annotated[
    tuple[CheckSpec, ...],
    PlainValidator(functools.partial(_specs, guard=True), json_schema_input_type=_Written),
]


def is_claimed_by(kind: str, reader: ModuleType) -> bool:
    """Whether a check of this type can say which of the reader's facts it is about."""
    return issubclass(spec := _TYPES[kind], FileSpec) and spec.has_format_of(reader)


def answer_labels(specs: Sequence[CheckSpec]) -> list[str]:
    return [spec.label for spec in specs if isinstance(spec, AnswerCheck) and spec.label]


def build_check(specs: Sequence[CheckSpec], setting: Setting, place: str = "check") -> Check:
    for number, spec in enumerate(specs, start=1):
        try:
            spec.verify(setting)
        except FieldError as error:
            raise InputError(f"{place}{f'[{number}]' * (len(specs) > 1)}{error}") from None
    checks = [spec.build(setting) for spec in specs]
    if any(isinstance(spec, NothingElseCheck) for spec in specs):
        if len(specs) > 1:
            raise InputError(f"{place}: nothing-else must be a guard of its own, and not in a list")
        return checks[0]  # As it is, so that validation knows it for a closed world.

    def check(now: Snapshot, start: Snapshot) -> Result:
        result = settled(checks[0] if len(checks) == 1 else all_of(*checks), now, start)
        # A guard has no work still to do.
        return as_status(result, "wrong") if setting.guard and result.status == "missing" else result

    return check


def parse_check(data: object, folder: Path, *, guard: bool, stages: Sequence[object] = ()) -> Check:
    """`data` is what follows `check =`, in the task whose folder this is. So is each of `stages`."""
    try:
        specs = _specs(data, guard=guard)
        others = [spec for each in stages for spec in _specs(each, guard=False)]
    except ValidationError as error:
        raise InputError(field_problems(error, under="check")) from None
    return build_check(specs, Setting(folder, guard, answer_labels(specs), stages=others))
