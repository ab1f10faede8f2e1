"""Checks of vector layers. They judge what a file holds, whichever tools made it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.geo_layers import WGS84, Record, Table, read_layer
from wgym_desktop.checkers.geo_shapes import Feature, Shape, Value
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

SHARE = 0.01
"""How far a decimal value may be off. It covers areas taken on the ellipsoid as well as on the grid."""
OUTLINE_METRES = 1.0
"""How far a buffer may be off, as its arcs are drawn with chords."""
_SAME_PLACE_METRES = 0.1
_METRES_PER_DEGREE = 111_000


@dataclass(frozen=True)
class Deliverable:
    """A file, and the features that it must hold. It may have more fields than they do."""

    file: str
    key: str
    """The field that tells the features apart."""
    features: Sequence[Feature]
    epsg: int | None = None


def layer_holds(wanted: Deliverable) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        file, key = wanted.file, wanted.key
        records = _read_in(now, file, wanted.epsg).records
        expected = {str(feature.values[key]): feature for feature in wanted.features}
        if records and key not in records[0].values:
            return wrong(file, expected=f"the field {key}", found=", ".join(records[0].values))
        names = Counter(str(record.values.get(key)) for record in records)
        if surplus := names - Counter(list(expected)):
            found = f"{len(records)}, with these unwanted or repeated: {', '.join(surplus)}"
            return wrong(f"the features of {file}", expected=len(expected), found=found)
        problems = [
            problem
            for record in records
            for name in [str(record.values[key])]
            for problem in _differences(f"{name} in {file}", expected[name], record, wanted.epsg)
        ]
        if absent := [name for name in expected if name not in names]:
            found = f"{len(records)}, without {', '.join(absent)}"
            problems.append(missing(f"the features of {file}", expected=len(expected), found=found))
        return min(problems, key=lambda problem: problem.status != "wrong", default=passed())

    return check


def buffer_drawn(file: str, lines: Sequence[Shape], metres: float, epsg: int) -> Check:
    """One feature that covers the land within `metres` of the lines."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        from shapely import from_wkt, union_all

        records = _read_in(now, file, epsg).records
        if len(records) != 1:
            return (wrong if records else missing)(file, expected="one feature", found=len(records))
        route, drawn = union_all([from_wkt(line.wkt) for line in lines]), records[0].geometry
        least, exact, most = (route.buffer(metres + side * OUTLINE_METRES) for side in (-1, 0, 1))
        if drawn is None or not drawn.is_valid:
            return wrong(file, expected="a valid polygon", found="none")
        if drawn.covers(least) and most.covers(drawn):
            return passed()
        return wrong(
            file,
            expected=f"the {exact.area:,.0f} m² within {metres:g} m of the route",
            found=f"{drawn.area:,.0f} m², of which {drawn.intersection(exact).area:,.0f} m² lie there",
        )

    return check


def layers_unchanged(file: str, layers: Sequence[str | None] = (None,)) -> Check:
    """The same features, fields and coordinate system as at the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        for layer in layers:
            before, after = read_layer(start, file, layer), read_layer(now, file, layer)
            subject = f"{layer} in {file}" if layer else file
            if before.epsg != after.epsg:
                return wrong(subject, expected=f"EPSG:{before.epsg}", found=f"EPSG:{after.epsg}")
            if len(before.records) != len(after.records):
                return wrong(subject, expected=f"{len(before.records)} features", found=len(after.records))
            for old, new in zip(before.records, after.records, strict=True):
                if old != new:
                    found = "another geometry" if old.values == new.values else new.values
                    return wrong(subject, expected=f"{old.values} unchanged", found=found)
        return passed()

    return check


def nothing_delivered(files: Sequence[str]) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        for file in files:
            if (now.folder / file).exists() and (records := read_layer(now, file).records):
                return wrong(file, expected="no features", found=len(records))
        return passed()

    return check


def _read_in(snapshot: Snapshot, file: str, epsg: int | None) -> Table:
    table = read_layer(snapshot, file)
    if epsg and table.epsg != epsg:
        found = f"EPSG:{table.epsg}" if table.epsg else "none"
        raise Conclusive(wrong(f"the coordinate system of {file}", expected=f"EPSG:{epsg}", found=found))
    return table


def _differences(subject: str, feature: Feature, record: Record, epsg: int | None) -> list[Result]:
    problems = []
    for field, value in feature.values.items():
        found, shown = record.values.get(field), round(value, 3) if isinstance(value, float) else value
        if found in (None, ""):
            problems.append(missing(f"{field} of {subject}", expected=shown))
        elif not (_agrees(value, found) or _agrees(value, record.numbers.get(field) or found)):
            problems.append(wrong(f"{field} of {subject}", expected=shown, found=found))
    if feature.shape and (found := _misplacement(feature.shape, record, epsg)):
        problems.append(wrong(subject, expected=f"its {feature.shape.kind.lower()} in place", found=found))
    return problems


def _agrees(expected: Value, found: object) -> bool:
    if isinstance(expected, str):
        return expected == str(found)
    try:
        return abs(float(str(found)) - expected) <= SHARE * abs(expected) * isinstance(expected, float)
    except ValueError:
        return False


def _misplacement(shape: Shape, record: Record, epsg: int | None) -> str | None:
    from shapely import from_wkt, get_dimensions

    expected, found = from_wkt(shape.wkt), record.geometry
    if found is None or found.is_empty:
        return "no geometry"
    if get_dimensions(found) != get_dimensions(expected):
        return f"a {found.geom_type}"
    metres = expected.hausdorff_distance(found) * (_METRES_PER_DEGREE if epsg == WGS84 else 1)
    return None if metres <= _SAME_PLACE_METRES else f"one that is up to {metres:,.1f} m off"
