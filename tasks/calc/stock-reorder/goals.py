"""What the list of usage, and the highlighting of urgent items, must be."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from string import ascii_uppercase, digits
from typing import Any

from wgym_desktop.apps_setup.calc.claims import misleads
from wgym_desktop.checkers.spreadsheet import folded
from wgym_desktop.checkers.spreadsheet.highlights import conditional_fills
from wgym_desktop.checkers.table_layout import get, put
from wgym_desktop.sdk import Claim, FactPath, Facts, Fault, Goal, Snapshot, leaves

from .scenario import Stockroom

Cell = tuple[FactPath, Any]


def usage_listed(stock: Stockroom) -> Claim:
    """Anywhere on the sheet, as a pivot table may be, each SKU shows with its usage to its right.

    It is in its column once. Other columns may repeat it, for working.
    """

    def goal(now: Facts, start: Facts) -> Goal:
        sheets = now.get("Sheets", {})
        name = next((each for each in sheets if folded(each) == "usage"), "Usage")
        cells = list(_neighbours(sheets.get(name, {})))
        wanted: Facts = {"hidden": False, "Hidden rows": None}
        for sku, usage in stock.usage.items():
            listings = {at: right for (at, left), right in cells if folded(left) == folded(sku)}
            beside = {right[1]: (at, right[0]) for at, right in listings.items() if right}
            own, path = beside.get(usage) or next(iter(beside.values()), ((), ("Rows", sku, "usage")))
            put(wanted, path, usage)
            for at in listings:
                if own and at != own and _column(at) == _column(own):
                    put(wanted, at, Fault(f"{sku} once", "it again"))
            put(wanted, ("Looks", *path, "unreadable"), None)
            if misleads(get(sheets, (name, "Looks", *path, "number")) or "", None, usage):
                put(wanted, ("Looks", *path, "number"), None)
            put(wanted, ("Hidden columns", path[-1]), None)
        return {"Sheets": {name: wanted}}

    return Claim(stock.book.file, goal)


def _column(path: FactPath) -> str:
    return path[2] if path[0] == "Rows" else path[1].rstrip(digits) if path[0] == "Cells" else path[1]


def _neighbours(sheet: Mapping[str, Any]) -> Iterator[tuple[Cell, Cell | None]]:
    """Each cell, with the next one in its row."""

    def row(cell: Cell) -> FactPath:
        part, name, *_ = cell[0]
        return part, {"Cells": name.lstrip(ascii_uppercase), "Rows": name}.get(part, "")

    for _, cells in groupby(
        leaves({part: sheet.get(part, {}) for part in ("Cells", "Columns", "Rows")}), row
    ):
        filled = list(cells)
        yield from zip(filled, [*filled[1:], None], strict=True)


def urgent_highlighted(stock: Stockroom) -> Claim:
    file, urgent = stock.book.file, set(stock.urgent)

    def highlighted(now: Snapshot) -> set[str]:
        grid = conditional_fills(now.file(file).read_bytes(), "Items")
        for headings in ([cell.text for cell in row] for row in grid):
            if "SKU" in headings and "On hand" in headings:
                sku, on_hand = headings.index("SKU"), headings.index("On hand")
                return {row[sku].text for row in grid if max(sku, on_hand) < len(row) and row[on_hand].filled}
        return set()

    def goal(now: Facts, start: Facts, shown: set[str]) -> Goal:
        found, painted = {sku or "empty rows" for sku in shown - {"SKU"}}, {}
        for sku in sorted(stock.on_hand.keys() - urgent):
            if get(now, ("Sheets", "Items", "Looks", "Rows", sku, "On hand", "fill")) != "#ffffff":
                painted[sku] = {"On hand": {"fill": None}}
        wanted: Facts = {"Looks": {"Rows": painted}}
        if found != urgent:
            expected = f"a background for On hand of {', '.join(sorted(urgent))}"
            seen = f"one for {', '.join(sorted(found)) or 'none'}"
            wanted["Conditional formats"] = Fault(expected, seen, undone=found < urgent)
        return {"Sheets": {"Items": wanted}}

    return Claim(file, goal, using=[highlighted])
