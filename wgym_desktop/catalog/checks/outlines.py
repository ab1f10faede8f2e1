"""The names in a task's inputs, found without parsing them, so that loading a task stays quick."""

import html
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.checkers.reading import MAX_BYTES, MAX_NODES

_TOP = 2**16
_SEARCHED = 2**20


@dataclass(frozen=True)
class Outline:
    sheets: list[str]
    texts: list[str]
    """Those near the top of each sheet, among which are the headings."""
    is_too_large: bool = False


def workbook_outline(path: Path) -> Outline:
    """Empty for a damaged one."""
    sheets, tops, marks = [], [], 0
    for name, part in _parts(path):
        marks += sum(map(part.count, b"<="))
        if name in ("content.xml", "xl/workbook.xml"):
            for found in re.finditer(
                rb'<(?:table:table|sheet) [^>]*?\b(?:table:)?(?<![-\w])name="([^"]*)"', part
            ):
                sheets.append(_text(found[1]))
                tops.append(part[found.end() : found.end() + _TOP])
        elif name.startswith(("xl/sharedStrings", "xl/worksheets/")):
            tops.append(part[:_TOP])
    texts = (
        text for top in tops for text in re.findall(rb"<(?:t|text:p)(?: [^>]*)?>([^<]+)</(?:t|text:p)>", top)
    )
    return Outline(sheets, list(dict.fromkeys(map(_text, texts))), marks > MAX_NODES)


def delimited_outline(path: Path, encoding: str, delimiter: str | None) -> Outline:
    top = _start_of(path, _TOP).decode(encoding, errors="replace").removeprefix("\ufeff")
    fields = re.split(f'[\n\t;,|"{re.escape(delimiter or "")}]', "\n".join(top.split("\n")[:100]))
    return Outline([], [field.strip() for field in fields])


def json_keys(path: Path) -> list[str]:
    keys = re.findall(rb'"([^"\\]{1,80})"\s*:', _start_of(path, _SEARCHED))
    return [key.decode(errors="replace") for key in dict.fromkeys(keys)]


def searchable(path: Path) -> bytes:
    """In lower case, and unpacked. Of a database, only the start: enough of its rows would hold any word."""
    start = _start_of(path, _SEARCHED)
    if start.startswith(b"PK"):
        return b"\n".join(part for _, part in _parts(path)).lower()
    return (start if start.startswith(b"SQLite") else _start_of(path, MAX_BYTES)).lower()


def _parts(path: Path) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if entry.filename.endswith(".xml")]
            if sum(entry.file_size for entry in entries) > MAX_BYTES:
                return []
            return [(entry.filename, archive.read(entry)) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return []


def _start_of(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(size, path.stat().st_size))


def _text(markup: bytes) -> str:
    return html.unescape(markup.decode(errors="replace"))
