"""The checks of databases, spreadsheets and delimited files."""

import functools
import re
from collections.abc import Iterable
from datetime import date, datetime, time
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from wgym_desktop.catalog.checks import sizes
from wgym_desktop.catalog.checks.base import (
    Edit,
    Encoding,
    FieldError,
    FileSpec,
    Setting,
    Text,
    Texts,
    Tolerant,
    one_or_more,
    parsed_by,
    refusing,
)
from wgym_desktop.catalog.checks.misspelling import Told
from wgym_desktop.checkers import sqlite, table_checks, tables
from wgym_desktop.checkers.spreadsheet import Value, folded
from wgym_desktop.model.facts import FactPath
from wgym_desktop.model.task import Check

_Scalar = float | str | bool


def _row(row: object) -> list[int | float | str]:
    if not isinstance(row, list) or not all(isinstance(cell, int | float | str) for cell in row):
        raise ValueError("each row is a list of numbers and strings, as in rows = [[12, 'Bolt']]")
    return [int(cell) if isinstance(cell, bool) else cell for cell in row]


def _cell(value: object) -> Value:
    if isinstance(value, bool | str | time):
        return tables.tidied(str(value)) or None
    if isinstance(value, date):
        return value.replace(tzinfo=None) if isinstance(value, datetime) else datetime.combine(value, time())
    if isinstance(value, int | float):
        return value
    raise ValueError('a cell is a number, a text or a date, and "" is an empty one')


def _by_heading(row: object) -> object:
    if not isinstance(row, dict) or not row:
        raise ValueError('each row is a table by heading, as in rows = [{ Part = "Bolt", Price = 12 }]')
    return row


Cell = Annotated[Value, PlainValidator(_cell, json_schema_input_type=_Scalar)]
_Address = Annotated[str, parsed_by(tables.parse_place)]
_Row = Annotated[list[int | float | str], PlainValidator(_row, json_schema_input_type=list[_Scalar])]


class SqliteCheck(Tolerant, FileSpec):
    """A query of an SQLite database gives these rows."""

    goals = ("rows",)
    formats = ("sqlite",)

    type: Literal["sqlite"]
    query: Annotated[str, refusing(sqlite.syntax_error)]
    """A select. The order of rows counts only if it has an outer order by."""
    rows: list[_Row] | None = None
    """Such as [[12, "Bolt"]]. A guard may leave them out, to mean the rows at the start."""

    def build(self, setting: Setting) -> Check:
        if self.rows is None:
            return sqlite.rows_unchanged(self.file, self.query, tolerance=self.tolerance)
        return sqlite.rows_are(self.file, self.query, self.rows, tolerance=self.tolerance)

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        from wgym_desktop.checkers.sqlite import claims, reader

        if "contents" not in edit.shared:
            edit.shared["contents"] = reader.compared(edit.now, edit.start, self.file)
        return claims.claimed(self.query, str(self.rows), edit.now, self.file, *edit.shared["contents"])

    def _verify_guard(self, setting: Setting) -> None:
        self._verify_input(setting)
        if problem := sqlite.problem_with(self.query, setting.folder.absolute() / self.file):
            raise FieldError("query", f"on {self.file} as it starts: {problem}")

    def _verify_names(self, path: Path, told: Told) -> None:
        name, known = sqlite.absent_column(self.query, path.absolute()) or ("", [])
        if not (name and (meant := told.meant(name, known))):
            return
        mended = re.sub(rf"(?i)\b{re.escape(name)}\b", lambda _: meant, self.query)
        if not sqlite.gives(mended, path.absolute(), self.rows or []):  # Or renaming it is the job.
            raise FieldError(
                "query",
                f"{self.file} has no column {name!r} at the start; did you mean {meant!r}? "
                "If the agent is to create it, name it in the instruction or a wording",
            )


class TableCheck(Tolerant, FileSpec):
    """A CSV, TSV, .ods or .xlsx file has these cells, or these rows."""

    goals = ("cells", "rows")
    formats = ("delimited", "spreadsheet")

    type: Literal["table"]
    sheet: Text | None = None
    """By default, the first."""
    cells: Annotated[dict[_Address, Cell], Field(min_length=1)] | None = None
    """By address, such as { B2 = 12, C2 = "paid" }."""
    rows: list[Annotated[dict[str, Cell], BeforeValidator(_by_heading)]] | None = None
    """By heading, such as [{ Part = "Bolt", Price = 12 }]. Other columns are not judged."""
    key: Text | None = None
    """The heading of the column that names each row. By default, the first in `rows`."""
    only: bool = False
    """Whether any row that is not in `rows` is wrong."""
    ordered: bool = False
    """Whether the order of the rows counts."""
    range: Annotated[str, parsed_by(tables.parse_range)] | None = None
    """For a guard: the cells that must stay, such as "A1:C20"."""
    columns: Texts = ()
    """For a guard with a `key`: the headings of the columns that must stay. By default, all."""
    but: Annotated[
        tuple[Cell, ...], BeforeValidator(one_or_more, json_schema_input_type=_Scalar | list[_Scalar])
    ] = ()
    """For a guard with a `key`: the keys of the rows that may change."""
    delimiter: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = None
    """The separator that a text file must have. By default, a comma, semicolon, tab or bar will do."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file. By default, its own numbers show it."""
    encoding: Encoding = "UTF-8"
    """Of a text file."""

    @model_validator(mode="after")
    def _fields_agree(self) -> Self:
        suffix, used = PurePosixPath(self.file).suffix.lower(), self.model_fields_set
        if suffix in (".xls", ".xlsb", ".fods", ".numbers"):
            raise ValueError(f"{suffix} is not read; use .ods, .xlsx or .csv")
        alien = {"delimiter", "decimal", "encoding"} if suffix in tables.WORKBOOKS else {"sheet"}
        if clash := sorted(used & alien):
            raise ValueError(f"{clash[0]} does not apply to {self.file}")
        forms = {
            "cells": {"cells"},
            "rows": {"rows", "key", "only", "ordered"},
            "key": {"key", "columns", "but", "ordered"},
            "range": {"range"},
        }
        form = next((name for name in forms if name in used), None)
        if stray := sorted(used & set().union(*forms.values()) - forms.get(form or "", set())):
            raise ValueError(
                f"{stray[0]} does not go with {form}" if form else f"{stray[0]} needs rows or a key"
            )
        if self.rows == [] and not (self.only and self.key):
            raise ValueError("to expect no rows, also give a key and only = true")
        headings = [set(map(folded, row)) for row in self.rows or ()]
        if any(each != headings[0] for each in headings):
            raise ValueError('every row needs the same headings; write "" for an empty cell')
        if headings and self.key and folded(self.key) not in headings[0]:
            raise ValueError(f"the rows have no {self.key}, which is the key")
        return self

    def _excess(self, path: Path, setting: Setting) -> str | None:
        if self.only:
            return None
        if path.suffix.lower() not in tables.WORKBOOKS:
            return sizes.delimited_excess(path, self.delimiter)
        if path not in setting.workbooks:
            setting.workbooks[path] = sizes.package_excess(path) or sizes.markup_excess(path)
        return setting.workbooks[path]

    def build(self, setting: Setting) -> Check:
        if self.cells:
            goal = {tables.parse_place(name): value for name, value in self.cells.items()}
            return table_checks.cells_are(self._source, goal, self.tolerance)
        if self.rows is not None:
            return table_checks.rows_are(*self._listed(self.rows), only=self.only)
        if self.key is None:
            return table_checks.cells_kept(self._source, self.range, self.tolerance)
        return table_checks.rows_kept(
            self._source, self.key, self.columns, self.but, self.tolerance, self.ordered
        )

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        from wgym_desktop.checkers import table_claims

        if self.cells:
            within = functools.partial(table_claims.of_cells, list(map(tables.parse_place, self.cells)))
        else:
            listing, rows = self._listed(self.rows or [])
            sheet = self._source.read(edit.now, listing.headings)
            within = functools.partial(table_claims.of_rows, listing, rows, sheet, only=self.only)
        return table_claims.claimed(self._source, edit.now, edit.start, within)

    @property
    def _source(self) -> tables.Source:
        return tables.Source(self.file, self.sheet, self.delimiter, self.decimal, self.encoding)

    def _listed(self, rows: list[dict[str, Value]]) -> tuple[table_checks.Listing, list[table_checks.Row]]:
        names = list(rows[0]) if rows else []
        key = self.key or names[0]
        headings = [key, *(name for name in names if folded(name) != folded(key))]
        by_name = ({folded(name): value for name, value in row.items()} for row in rows)
        listing = table_checks.Listing(self._source, headings, self.tolerance, self.ordered)
        return listing, [tuple(row[folded(name)] for name in headings) for row in by_name]
