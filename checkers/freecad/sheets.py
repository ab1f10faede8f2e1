"""A spreadsheet as rows named by their first cell, with columns named by the first row."""

from string import digits

from lxml import etree

from wgym_desktop.checkers.freecad.document import cells
from wgym_desktop.sdk import Facts, numbered

_MODELLED = ("address", "content", "foregroundColor", "backgroundColor")
_LEAST = 8
"""The pixels that a row or a column needs, to show anything."""


def rows(sheet: etree._Element, values: Facts) -> Facts:
    """`values` are by address. Each row says which it follows, so that their order is a fact."""
    sizes = (*sheet.iterfind("*/*/ColumnInfo/Column"), *sheet.iterfind("*/*/RowInfo/Row"))
    closed = {each.get("name") for each in sizes if int(each.get("width", each.get("height", 0))) < _LEAST}
    lines: dict[int, Facts] = {}
    for address, cell in cells(sheet).items():
        if content := cell.get("content", "").removeprefix("'").strip():
            column = address.rstrip(digits)
            number, heading = address.removeprefix(column), values.get(f"{column}1") or column
            ink, paper = cell.get("foregroundColor", "#000000"), cell.get("backgroundColor", "#ffffff")
            lines.setdefault(int(number), {}).update(
                {f"{heading} {key}": each for key, each in cell.items() if key not in _MODELLED}
                | {
                    str(heading): values[address] if column != "A" else None,
                    f"{heading} formula": content if content.startswith("=") else None,
                    f"{heading} hidden": ink[:7] == paper[:7] or bool({column, number} & closed) or None,
                }
            )
    table = numbered((str(values.get(f"A{each}") or f"row {each}"), lines[each]) for each in sorted(lines))
    return {name: table[name] | {"follows": last} for name, last in zip(table, [None, *table], strict=False)}
