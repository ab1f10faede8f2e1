"""A formula with its references in words, so that it stays the same when rows and columns move."""

import bisect
import re
from collections.abc import Mapping

from wgym_desktop.checkers.table_layout import Layout
from wgym_desktop.checkers.tables import parse_place

_END = r"\$?[A-Z]{1,3}\$?[1-9]\d{0,6}"
_PART = re.compile(
    r"""(?P<text>"[^"]*")|(?<![\w.])(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"""
    rf"(?P<cells>{_END}(?::{_END})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}})(?![\w(])"
    r"|(?P<noise>\s+|_xl\w+\.|COM\.MICROSOFT\.|(?:(?<=TRUE)|(?<=FALSE))\(\))|[\w.]+",
    re.IGNORECASE,
)


class Wording:
    def __init__(self, sheets: Mapping[str, tuple[str, Layout]]) -> None:
        """By each sheet's name, what the facts call it and its layout."""
        self._sheets = {name.lower(): (*each, list(each[1].rows)) for name, each in sheets.items()}

    def of(self, formula: str, sheet: str = "", number: int = 0) -> str:
        """`=B2*C2` in row 2 is `=[Price]*[Count]`."""

        def worded(match: re.Match[str]) -> str:
            if not match["cells"]:
                return match["text"] or ("" if match["noise"] else match[0].upper())
            target = (match["sheet"] or sheet).strip("'").replace("''", "'").lower()
            if target not in self._sheets:
                return match[0]
            ends, is_here = match["cells"].split(":"), target == sheet.lower()
            words = [self._end(target, each, number * is_here, at, len(ends)) for at, each in enumerate(ends)]
            if not ends[0][-1].isdigit():
                words = [f"all of {' to '.join(dict.fromkeys(words))}"]
            return f"[{'' if is_here else self._sheets[target][0] + ': '}{' to '.join(words)}]"

        return _PART.sub(worded, formula)

    def _end(self, sheet: str, cell: str, own: int, which: int, ends: int) -> str:
        _, layout, body = self._sheets[sheet]
        number, at = parse_place(cell if cell[-1].isdigit() else f"{cell}1")
        column = layout.column(at)
        if (number == own and f"${number}" not in cell) or not cell[-1].isdigit():
            return column
        if number <= layout.top:
            return f"{column} of {'the headings' if number == layout.top else f'row {number}'}"
        row = layout.rows.get(number, "an empty row")
        if ends == 2 and which == 0 and bisect.bisect_left(body, number) == 0:
            row = "the first row"
        elif which and number < own and bisect.bisect(body, number) == bisect.bisect_left(body, own):
            row = "the row above"
        elif which and bisect.bisect(body, number) == len(body):
            row = "the last row"
        return f"{column} of {row}"
