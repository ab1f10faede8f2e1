"""The charts and pivot tables of an OpenDocument workbook."""

import math
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from wgym_desktop.checkers.spreadsheet import sheet_in, text_in
from wgym_desktop.checkers.spreadsheet.details import SMALLEST_CHART, Derived, plotted
from wgym_desktop.checkers.spreadsheet.ods_markup import Styles, as_in_excel, attributes, points
from wgym_desktop.checkers.tables import Place
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.sdk import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def chart_in(document: "Element", frame: "Element", covered: Collection[Place]) -> Derived:
    if (chart := document.find(".//{*}chart/{*}chart")) is None:
        return Derived("Objects", "embedded", (), {"type": "not a chart"})
    styles = Styles([document])
    axes = {attributes(each).get("dimension"): each for each in reversed(chart.findall(".//{*}axis"))}
    area, x, y = map(styles.of, (chart.find("{*}plot-area"), axes.get("x"), axes.get("y")))
    titles = {name: text_in(each.find("{*}title")) for name, each in axes.items()}
    series = chart.findall(".//{*}series")
    facts: Facts = {
        "type": attributes(chart).get("class", "").rpartition(":")[2],
        "title": text_in(chart.find("{*}title")),
        "subtitle": text_in(chart.find("{*}subtitle")),
        "value axis title": titles.get("y"),
        "category axis title": titles.get("x"),
        "value axis": {end: float(y[end]) for end in ("minimum", "maximum") if end in y},
        "logarithmic": y.get("logarithmic") == "true",
        "unlabelled": "x" in axes and (x.get("display-label") == "false" or x.get("visible") == "false"),
        "in percent": area.get("percentage") == "true",
        "variant": [
            each for each in ("vertical", "stacked", "three-dimensional") if area.get(each) == "true"
        ],
        "tiny": min(points(attributes(frame).get(side)) for side in ("width", "height")) < SMALLEST_CHART,
        "points": _plotted(chart.find("{*}table")),
        "other settings": [
            f"series {at} {local(each.tag)} {styles.of(each).get('regression-type', '')}".strip()
            for at, owner in enumerate(series, start=1)
            for each in owner.iter("{*}regression-curve", "{*}mean-value", "{*}error-indicator")
        ],
        "series with data labels": [
            at
            for at, each in enumerate(series, start=1)
            if styles.of(each).get("data-label-number", "none") != "none"
        ],
    }
    sources = _ranges(series, "values-cell-range-address")
    others = _ranges(series, "label-cell-address")
    others += _ranges(chart.iter("{*}categories", "{*}domain"), "cell-range-address")
    return Derived("Charts", facts["title"] or "untitled", sources, facts, covered, others)


def _ranges(owners: Iterable["Element"], attribute: str) -> list[str]:
    ranges = (attributes(each).get(attribute, "") for each in owners)
    return [as_in_excel(f"[{each}]") for each in ranges if each and not each.startswith("local-table")]


def _plotted(table: "Element | None") -> Facts:
    rows = {} if table is None else dict(sheet_in(table).rows)
    series = dict(enumerate(rows.pop(1, ())))
    found = [
        ((row[0], series.get(at)), value)
        for row in rows.values()
        for at, value in enumerate(row)
        if at and isinstance(value, float) and not math.isnan(value)  # An empty cell is stored as NaN.
    ]
    return plotted(found)


def pivot_table(table: "Element") -> Derived:
    facts: Facts = {}
    for field in map(attributes, table.iter("{*}data-pilot-field")):
        if name := field.get("source-field-name"):
            how = f"{field.get('function')} of " * (field["orientation"] == "data")
            facts.setdefault(field["orientation"], []).append(how + name)
    source = attributes(table.find("{*}source-cell-range")).get("cell-range-address")
    sources = [as_in_excel(f"[{source}]")] if source else []
    return Derived("Pivot tables", attributes(table)["name"], sources, facts)
