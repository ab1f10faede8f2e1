"""Delimited text, as people and apps save it."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator

from wgym_desktop.checkers.locale_parsing import Spelling
from wgym_desktop.checkers.reading import MAX_CELLS, MAX_ROWS, MAX_TEXT_BYTES, parsing, read_text
from wgym_desktop.checkers.spreadsheet import Sheet, folded
from wgym_desktop.sdk import Snapshot

SUFFIXES = (".csv", ".tsv")
_SEPARATORS = "\t;,|"
"""The first wins a tie, since commas also turn up inside numbers."""
_SAMPLE = 2**16


def read_delimited(
    snapshot: Snapshot,
    name: str,
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "UTF-8",
    headings: Collection[str] = (),
) -> Sheet:
    """Its fields as text. With no `delimiter` it is found, for which any known `headings` help."""
    text = read_text(snapshot, name, encoding)
    csv.field_size_limit(MAX_TEXT_BYTES)  # A geometry is one long field.
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's.
        text, delimiter = text[hint.end() :], delimiter or hint[1]
    with parsing(name, "a table"):
        delimiter = delimiter or _separator(text[:_SAMPLE], set(map(folded, headings)))
        if text.count(delimiter) > MAX_CELLS or text.count("\n") > MAX_ROWS:
            raise ValueError(f"more than {MAX_CELLS:,} cells or {MAX_ROWS:,} lines")
        rows = dict(_rows(text, delimiter))
    return Sheet(rows, Spelling(rows.values(), decimal, delimiter))


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str | None]]]:
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for number, line in enumerate(lines, start=1):
        if any(fields := [field.strip() or None for field in line]):
            yield number, fields


def _separator(sample: str, headings: set[str]) -> str:
    def fit(separator: str) -> tuple[int, int]:
        rows = [row for _, row in itertools.islice(_rows(sample, separator), 100)]
        widths = Counter(map(len, rows))
        top = max(rows, key=lambda row: len(headings.intersection(map(folded, row))), default=[])
        if named := len(headings.intersection(map(folded, top))):
            return named, widths[len(top)]
        return 0, max((count for width, count in widths.items() if width > 1), default=0)

    first, _, rest = sample.lstrip().partition("\n")
    if not set(first) & set(_SEPARATORS) and re.fullmatch(r"(?:[-+]?[\d.]*+(?:,\d++)?\n)*+[-\d.,]*", rest):
        return ";"  # One column, whose commas are decimal.
    best = max(_SEPARATORS, key=fit)
    return best if best in sample else ";"
