"""What only Calc can tell about a workbook. It runs in a sandbox of its own, with macros off."""

import functools
import io
import re
import zipfile
from html.parser import HTMLParser
from typing import NamedTuple

_SETTINGS = b"""\
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="ODFRecalcMode"><value>0</value></prop>
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>"""
"""Mode 0 is to recalculate always."""

_FIXED_LOOK = re.compile(rb' table:(style-name|default-cell-style-name|visibility)="[^"]*"')
_TABLE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text"))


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

    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    for table in root.iter(f"{_TABLE}table"):
        rows = table.findall(f"{_TABLE}table-row")
        while rows and rows[-1].find(f".//{_TEXT}p") is None:
            table.remove(rows.pop())
        etree.SubElement(etree.SubElement(table, f"{_TABLE}table-row"), f"{_TABLE}table-cell")
        last = etree.SubElement(etree.SubElement(table, f"{_TABLE}table-row"), f"{_TABLE}table-cell")
        etree.SubElement(last, f"{_TEXT}p").text = "end"
    return etree.tostring(root)


def converted(package: bytes, suffix: str, to: str) -> bytes:
    """With every formula recalculated."""
    from wgym_desktop.sdk.headless import run_headless

    profile = "-env:UserInstallation=file:///home/user/Desktop/profile"
    command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", "out", f"book{suffix}"]
    files = {f"book{suffix}": package, "profile/user/registrymodifications.xcu": _SETTINGS}
    return run_headless("calc", command, files, f"out/book.{to}")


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
