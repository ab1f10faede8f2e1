"""The fields of task.toml."""

from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictFloat, StrictInt, StringConstraints

from wgym_desktop.checkers import sqlite
from wgym_desktop.model.data import Spec
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.task import Check, Difficulty, Skill


def _under_desktop(text: str) -> str:
    path = PurePosixPath(
        text.replace("\\", "/").removeprefix("~/Desktop/").removeprefix("/home/user/Desktop/")
    )
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0] == "~":
        raise ValueError(f"{text!r} must be a path inside ~/Desktop, such as input/shop.db")
    return str(path)


def _one_or_more(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _valid_sql(query: str) -> str:
    if problem := sqlite.syntax_error(query):
        raise ValueError(problem)
    return query


def _cells(row: object) -> object:
    if not isinstance(row, list) or not all(isinstance(cell, int | float | str) for cell in row):
        raise ValueError("each row is a list of numbers and strings, as in rows = [[12, 'Bolt']]")
    return [int(cell) if isinstance(cell, bool) else cell for cell in row]


DesktopPath = Annotated[str, AfterValidator(_under_desktop)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Row = Annotated[list[StrictInt | StrictFloat | str], BeforeValidator(_cells)]


class SqliteCheck(Spec):
    type: Literal["sqlite"]
    file: DesktopPath
    query: Annotated[str, AfterValidator(_valid_sql)]


class StageCheck(SqliteCheck):
    rows: list[Row]

    def build(self) -> Check:
        return sqlite.rows_are(self.file, self.query, self.rows)


class GuardCheck(SqliteCheck):
    rows: list[Row] | None = None
    """Left out, they are the rows at the start."""

    def build(self) -> Check:
        if self.rows is None:
            return sqlite.rows_unchanged(self.file, self.query)
        return sqlite.rows_are(self.file, self.query, self.rows)


class StageEntry(Spec):
    name: Text
    wording: str = ""
    needs: tuple[str, ...] = ()
    oracle: str | None = None
    slip: str | None = None
    answers: tuple[Annotated[Text, Field(coerce_numbers_to_str=True)], ...] = ()
    check: StageCheck | None = None
    rubric: Text | None = None


class GuardEntry(Spec):
    name: Text
    wording: str = ""
    check: GuardCheck


class TaskFile(Spec):
    title: Text
    app: Annotated[
        tuple[Text, ...],
        Field(min_length=1, max_length=2),
        BeforeValidator(_one_or_more, json_schema_input_type=str | list[str]),
    ]
    """A built-in id, or the path of a folder with an app.toml. A list of two shares one desktop."""
    open: Annotated[
        tuple[Annotated[str, AfterValidator(lambda text: text and _under_desktop(text))], ...],
        BeforeValidator(_one_or_more, json_schema_input_type=str | list[str]),
    ] = ()
    """The file that the app opens. For two apps a list, in which an empty text is no file."""
    screen: Annotated[Screen, BeforeValidator(lambda size: Screen.parse(str(size)))] | None = None
    domain: str | None = None
    subdomain: str | None = None
    difficulty: Difficulty | None = None
    skills: tuple[Skill, ...] = ()

    # A task with a task.py gets these from its `build` instead.
    instruction: Text | None = None
    stage: list[StageEntry] = Field(default=[], max_length=200)
    guard: list[GuardEntry] = Field(default=[], max_length=200)
    save: str | None = None


class VariantFile(Spec):
    """The infeasible twin of another task, whose task.py has a `build_infeasible`."""

    infeasible_variant_of: Text
