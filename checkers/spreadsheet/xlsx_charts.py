"""The charts and shapes of an Excel workbook. They are read from its XML, as openpyxl drops much of them."""

import posixpath
from collections.abc import Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from wgym_desktop.checkers.reading import MAX_ROWS, parsed_xml
from wgym_desktop.checkers.spreadsheet.details import SMALLEST_CHART, Derived, SheetDetails, beneath, plotted
from wgym_desktop.checkers.spreadsheet.ods_markup import attributes
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.sdk import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_EMU = 12_700
"""To a point."""
_LOOKS = """spPr txPr layout legend marker varyColors invertIfNegative floor sideWall backWall view3D shape
    gapWidth gapDepth overlap holeSize firstSliceAng explosion smooth scatterStyle radarStyle bubble3D
    bubbleScale showNegBubbles majorGridlines minorGridlines majorTickMark minorTickMark axPos lblAlgn
    lblOffset crossBetween numFmt formatCode noEndCap hiLowLines upDownBars dispBlanksAs plotVisOnly"""
_BOOKKEEPING = "idx axId crossAx auto autoTitleDeleted noMultiLvlLbl baseTimeUnit extLst ptCount errDir"
_READ_APART = "title tx strRef numRef multiLvlStrRef barDir grouping delete tickLblPos dLbls"
_SKIPPED = {*_LOOKS.split(), *_BOOKKEEPING.split(), *_READ_APART.split()}
_USUAL = {"0", "false", "minMax", "autoZero"}
"""Values that one app writes and another leaves out."""


def drawings(archive: ZipFile) -> dict[str, str]:
    """The part that holds each sheet's drawings, by the sheet's name."""
    book = next(each for kind, each in _linked(archive, "").values() if kind == "officeDocument")
    parts = _linked(archive, book)
    return {
        sheet["name"]: part
        for sheet in map(attributes, parsed_xml(archive.read(book)).iterfind("{*}sheets/{*}sheet"))
        for kind, part in _linked(archive, parts[sheet["id"]][1]).values()
        if kind == "drawing"
    }


def _linked(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the name of each part that it refers to, by id."""
    folder, name = posixpath.split(part)
    if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return {}
    return {
        each["Id"]: (
            posixpath.basename(each["Type"]),
            posixpath.normpath(posixpath.join("/", folder, each["Target"]))[1:],
        )
        for each in map(attributes, parsed_xml(archive.read(listing)))
    }


def read_drawings(details: SheetDetails, sheet: Any, archive: ZipFile, part: str) -> None:
    parts = _linked(archive, part)
    for anchor in parsed_xml(archive.read(part)):
        if (link := anchor.find(".//{*}graphicData/{*}chart")) is None:
            is_shape = anchor.find(".//{*}pic") is None and local(anchor.tag).endswith("Anchor")
            details.settings["shapes"] = details.settings.get("shapes", 0) + is_shape
            continue
        [chart] = parsed_xml(archive.read(parts[attributes(link)["id"]][1])).findall("{*}chart")
        facts, (rows, high), (columns, wide) = (
            _chart(chart),
            *(_extent(anchor, each, sheet, details) for each in ("row", "col")),
        )
        facts["tiny"] = min(high, wide) < SMALLEST_CHART
        places = product((row + 1 for row in rows), columns)
        covered = [place for place in places if details.value(place) is not None]
        values = chart.findall(".//{*}val/*/{*}f") + chart.findall(".//{*}yVal/*/{*}f")
        sources = [each.text or "" for each in values]
        others = [f'"{each.text}"' for each in chart.iterfind(".//{*}ser/{*}tx/{*}v")]
        others += [each.text or "" for each in chart.iterfind(".//{*}ser//{*}f") if each not in values]
        others.sort(key=lambda each: not each.startswith('"'))  # Calc writes a typed name as a formula.
        details.derived.append(
            Derived("Charts", facts["title"] or "untitled", sources, facts, covered, others)
        )


def _extent(anchor: "Element", kind: str, sheet: Any, details: SheetDetails) -> tuple[list[int], float]:
    """The rows or the columns beneath it, from 0, and its length in points."""
    corners = [
        (int(each.findtext(f"{{*}}{kind}", "0")), int(each.findtext(f"{{*}}{kind}Off", "0")) / _EMU)
        for each in anchor.iterchildren("{*}from", "{*}to")
    ]
    last = (
        max(details.cells, default=0) if kind == "row" else max(map(len, details.cells.values()), default=0)
    )
    sizes = _sizes(sheet, kind, min(max([last, *(at for at, _ in corners)]), MAX_ROWS))
    edges = [sum(size for at, size in sizes.items() if at < end) + offset for end, offset in corners]
    axis = "y" if kind == "row" else "x"
    start = edges[0] if edges else int(attributes(anchor.find("{*}pos")).get(axis, 0)) / _EMU
    if len(edges) == 2:
        length = edges[1] - start
    else:  # On a sheet of its own, a chart needs no size.
        length = int(attributes(anchor.find("{*}ext")).get(f"c{axis}", 0)) / _EMU or SMALLEST_CHART
    return beneath(sizes, start, length), length


def _sizes(sheet: Any, kind: str, count: int) -> Mapping[int, float]:
    """In points. A column's width is in digits, each of about 5.25."""
    sizes = dict.fromkeys(range(count), 15.0 if kind == "row" else 48.0)
    if kind == "row":
        for number, each in getattr(sheet, "row_dimensions", {}).items():
            sizes[number - 1] = 0 if each.hidden else each.height or 15
    else:
        for each in getattr(sheet, "column_dimensions", {}).values():
            sizes |= dict.fromkeys(range(each.min - 1, each.max), 0 if each.hidden else each.width * 5.25)
    return {at: sizes[at] for at in range(count)}


def _chart(chart: "Element") -> Facts:
    plots = [each for each in chart.iterfind("{*}plotArea/*") if each.find(".//{*}ser") is not None]
    axes = {_value(each, "axId"): each for each in chart.iterfind("{*}plotArea/*[{*}scaling]")}
    own = [axes.get(each.get("val")) for plot in plots for each in plot.iterfind("{*}axId")]
    x, y, *more = *dict.fromkeys(each for each in own if each is not None), None, None
    kinds, groupings = [local(each.tag) for each in plots], [_value(each, "grouping") for each in plots]
    variants = {
        "vertical": any(_value(each, "barDir") == "bar" for each in plots),
        "stacked": "stacked" in groupings,
        "three-dimensional": any("3D" in each for each in kinds),
    }
    series = list(chart.iter("{*}ser"))
    ends = {"minimum": _value(y, "scaling/{*}min"), "maximum": _value(y, "scaling/{*}max")}
    return {
        "type": " and ".join(dict.fromkeys(each.removesuffix("Chart").removesuffix("3D") for each in kinds)),
        "title": _title(chart),
        "value axis title": _title(y),
        "category axis title": _title(x),
        "other axis titles": list(filter(None, map(_title, more))),
        "value axis": {end: float(each) for end, each in ends.items() if each},
        "logarithmic": bool(_value(y, "scaling/{*}logBase")),
        "unlabelled": _is_unlabelled(x),
        "values unlabelled": _is_unlabelled(y),
        "in percent": "percentStacked" in groupings,
        "variant": [name for name, is_so in variants.items() if is_so],
        "points": plotted([point for each in series for point in _points(each)]),
        "other settings": sorted(_settings(chart, y)),
        "series with data labels": [at for at, each in enumerate(series, start=1) if _has_labels(each)],
        "typed labels": [each.text for each in chart.iterfind(".//{*}dLbl//{*}r/{*}t")],
        "drawn on": chart.find("../{*}userShapes") is not None,
    }


def _value(owner: "Element | None", path: str) -> str | None:
    return None if owner is None else attributes(owner.find(f"{{*}}{path}")).get("val")


def _is_unlabelled(axis: "Element | None") -> bool:
    return _value(axis, "delete") in ("1", "true") or _value(axis, "tickLblPos") == "none"


def _has_labels(series: "Element") -> bool:
    labels = series.findall("{*}dLbls") or series.findall("../{*}dLbls")
    shown = ("{*}showVal", "{*}showPercent", "{*}showCatName", "{*}showSerName", "{*}showBubbleSize")
    return any(each.get("val", "1") in ("1", "true") for own in labels for each in own.iter(*shown))


def _title(owner: "Element | None") -> str:
    """It is typed, or is what a cell holds."""
    lines = () if owner is None else owner.iterfind("{*}title/{*}tx/*/*")
    return " ".join(" ".join("".join(each.itertext("{*}t", "{*}v")) for each in lines).split())


def _points(series: "Element") -> Iterator[tuple[tuple[str | None, str | None], float]]:
    def stored(*parts: str) -> dict[str | None, str]:
        points = (each for part in parts for each in series.iterfind(f"{{*}}{part}//{{*}}pt"))
        return {each.get("idx"): each.findtext("{*}v", "") for each in points}

    categories, name = stored("cat", "xVal"), series.findtext("{*}tx//{*}v")
    for at, text in stored("val", "yVal").items():
        if text and not text.startswith("#"):
            yield (categories.get(at), name), float(text)


def _settings(owner: "Element", value_axis: "Element | None", *path: str) -> Iterator[str]:
    """All that is neither looks nor a fact of its own, such as trend lines and error bars."""
    series = owner.findall("{*}ser")
    for each in owner:
        name, value = local(each.tag), each.get("val", (each.text or "").strip())
        is_read = name in ("min", "max", "logBase") and owner.getparent() is value_axis
        is_usual = value in _USUAL and name not in ("min", "max", "crossesAt", "intercept", "v")
        is_turn = name == "orientation" and owner.find("../../{*}radarChart") is not None
        is_place = name == "order" and local(owner.tag) == "ser"
        if is_read or is_usual or is_turn or is_place or name in _SKIPPED:
            continue
        if value:
            yield f"{' '.join([*path, name])} = {'1' if value == 'true' else value}"
        inner = f"series {series.index(each) + 1}" if name == "ser" else name
        yield from _settings(each, value_axis, *path, *[inner] * (name != "plotArea"))
