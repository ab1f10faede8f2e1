"""What a check sees of a file, for an author who is writing one."""

import sqlite3
from typing import Any

from wgym_desktop.checkers import documents, formats, image_file, sqlite, tables, text_file, xml_file
from wgym_desktop.checkers.comparing import EXACT
from wgym_desktop.checkers.spreadsheet import Sheet
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.facts import parse_path, value_at
from wgym_desktop.sdk import Snapshot, read_facts

KINDS = ("facts", "sqlite", "table", "xml", "text", "image", "file", *formats.DOCUMENT_KINDS)


def seen(snapshot: Snapshot, file: str, kind: str, query: str | None) -> Any:
    """As plain data."""
    match kind:
        case "facts":
            return value_at(read_facts(snapshot, file), parse_path(query) if query else ())
        case "sqlite":
            return _rows(snapshot, file, query)
        case "table":
            return _cells(snapshot, file, query)
        case "xml":
            _refuse(query and xml_file.query_problem(query))
            return xml_file.queried(xml_file.read_xml(snapshot, file), query or "/*", whole=not query)
        case "image":
            return _picture(image_file.read_picture(snapshot, file), query)
        case "text" | "file":
            _refuse(query and f"a {kind} check takes none; name another type with --type")
            if kind == "text":
                return text_file.Text(file, "UTF-8", EXACT).read(snapshot)
            return {"exists": True, "bytes": snapshot.file(file).stat().st_size}
    _refuse(query and documents.query_problem(query))
    return documents.queried(formats.read_document(snapshot, file, kind), query or "@")


def _refuse(problem: str | None) -> None:
    if problem:
        raise InputError(f"the query: {problem}")


def _rows(snapshot: Snapshot, file: str, query: str | None) -> Any:
    _refuse(query and sqlite.syntax_error(query))
    listing = "select name, sql from sqlite_master where name not like 'sqlite_%'"
    try:
        rows = sqlite.read_rows(snapshot, file, query or listing)
    except (sqlite.Absent, sqlite3.Error) as error:
        raise InputError(f"the query: {error}") from None
    return rows if query else {str(name): " ".join(str(sql).split()) for name, sql in rows}


def _cells(snapshot: Snapshot, file: str, query: str | None) -> Any:
    """By sheet and address. The query is a sheet, a range, or both as in Orders!A1:C9."""
    if not query:
        sheets = tables.Source(file).sheets(snapshot)
        found = {name: _area(tables.Source(file), sheet, None) for name, sheet in sheets.items()}
        return found.get("", found)
    name, _, area = query.rpartition("!")
    try:
        tables.parse_range(area)
    except ValueError as error:
        _refuse(str(error) if name or "" in tables.Source(file).sheets(snapshot) else None)
        name, area = area, ""
    source = tables.Source(file, name.strip("'") or None)
    return _area(source, source.read(snapshot), area or None)


def _area(source: tables.Source, sheet: Sheet, area: str | None) -> list[dict[str, Any]]:
    numbers, columns = tables.parse_range(area)
    rows: dict[int, dict[str, Any]] = {}
    for place, value in tables.values_of(source, sheet).items():
        if place[0] in numbers and place[1] in columns:
            rows.setdefault(place[0], {})[tables.address(place)] = value
    return list(rows.values())


def _picture(picture: image_file.Picture, query: str | None) -> Any:
    try:
        box = (
            image_file.as_box([int(each) for each in query.strip("[]").replace(",", " ").split()])
            if query
            else None
        )
    except ValueError:
        raise InputError("the query: must be X,Y or LEFT,TOP,RIGHT,BOTTOM") from None
    colour = image_file.hex_colour(picture.colour(box))
    return {"size": list(picture.pixels.size), "format": picture.format, "colour": colour}
