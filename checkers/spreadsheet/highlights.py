"""Which cells a conditional format highlights, as Calc says."""

import functools
import io
import re
import zipfile
from html.parser import HTMLParser
from typing import NamedTuple

from wgym_desktop.checkers.reading import parsed_xml
from wgym_desktop.checkers.spreadsheet import TABLE, TEXT
from wgym_desktop.checkers.spreadsheet.headless import converted

_FIXED_LOOK = re.compile(rb' table:(style-name|default-cell-style-name|visibility)="[^"]*"')


class Shown(NamedTuple):
    text: str
    filled: bool


@functools.lru_cache(maxsize=4)
def conditional_fills(package: bytes, sheet: str) -> list[list[Shown]]:
    """The sheet's cells, and whether a conditional format gives each a background.

    Calc's web page shows the formats' effect. Fixed styles are taken off first, so any fill is a rule's.
    """
    bare = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source, zipfile.ZipFile(bare, "w") as target:
        if b"conditional-format" not in source.read("content.xml"):
            return []
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, _padded(_FIXED_LOOK.sub(b"", data)) if name == "content.xml" else data)
    page = _Page(sheet)
    page.feed(converted(bare.getvalue(), ".ods", "html").decode(errors="replace"))
    return page.rows[:-1]


def _padded(content: bytes) -> bytes:
    """The page ends at a sheet's last value. So one is put below the first empty row, to bring that in."""
    from lxml import etree

    root = parsed_xml(content)
    for table in root.iter(f"{TABLE}table"):
        rows = table.findall(f"{TABLE}table-row")
        while rows and rows[-1].find(f".//{TEXT}p") is None:
            table.remove(rows.pop())
        etree.SubElement(etree.SubElement(table, f"{TABLE}table-row"), f"{TABLE}table-cell")
        last = etree.SubElement(etree.SubElement(table, f"{TABLE}table-row"), f"{TABLE}table-cell")
        etree.SubElement(last, f"{TEXT}p").text = "end"
    return etree.tostring(root)


class _Page(HTMLParser):
    """Each sheet's table follows its name, in `em`. A lone sheet has no name."""

    def __init__(self, sheet: str) -> None:
        super().__init__()
        self.rows: list[list[Shown]] = []
        self._wanted = self._sheet = sheet
        self._text = ""
        self._filled = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "em"):
            self._text = ""
            self._filled = dict(attrs).get("bgcolor", "#FFFFFF") != "#FFFFFF"
        elif tag == "tr" and self._sheet == self._wanted:
            self.rows.append([])

    def handle_data(self, data: str) -> None:
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "em":
            self._sheet = self._text.strip()
        elif tag == "td" and self._sheet == self._wanted:
            self.rows[-1].append(Shown(self._text, self._filled))
