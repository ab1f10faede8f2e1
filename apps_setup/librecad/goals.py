"""Goals for what a layer holds. They judge shapes, and not how those were drawn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from wgym_desktop.checkers.dxf.strokes import Line, Stroke, stroke_of, written
from wgym_desktop.sdk import Facts, Match, paired

if TYPE_CHECKING:
    from shapely import MultiLineString


def shape(what: str, wanted: Sequence[Stroke], within: float, *, before: Sequence[Stroke] = ()) -> Match:
    """A layer's geometry is these strokes, each once. `before` is what it may hold until the work is done."""

    def excess(found: Facts, allowed: Sequence[Stroke]) -> Iterator[str]:
        if "drawn twice" in found:
            yield f"a length of {found['drawn twice']} that is drawn twice"
            return
        strokes = list(map(stroke_of, found.values()))
        yield from (f"a stray or misplaced {each}" for each in _outside(strokes, allowed, within))
        if sum(each.length for each in strokes) > sum(each.length + 2 * within for each in allowed):
            yield "lines that nearly cover each other"

    def faults(found: Facts) -> Iterator[str]:
        yield from excess(found, wanted)
        strokes = list(map(stroke_of, found.values()))
        yield from (f"a gap in the {each}" for each in _outside(wanted, strokes, within))
        if _loops(strokes, within) < _loops(wanted, within):
            yield "an outline that is not closed"

    return Match(
        f"{what}, to within {within:g}",
        lambda found: not any(faults(found)),
        unfinished=lambda found: not any(excess(found, [*wanted, *before])),
        show=lambda found: next(faults(found)),
    )


def _outside(strokes: Iterable[Stroke], others: Sequence[Stroke], within: float) -> Iterator[Stroke]:
    band = _traced(others, within).buffer(within * 1.05)
    return (each for each in strokes if not band.covers(_traced([each], within)))


def _loops(strokes: Iterable[Stroke], within: float) -> int:
    """Two ends may each be near enough to their corner, and yet too far from each other."""
    from shapely import get_parts

    return sum(len(each.interiors) for each in get_parts(_traced(strokes, within).buffer(within * 0.55)))


def _traced(strokes: Iterable[Stroke], within: float) -> "MultiLineString":
    from shapely import MultiLineString

    return MultiLineString([[(at.real, at.imag) for at in each.points(within / 20)] for each in strokes])


def nearest_on(line: Line, point: complex) -> complex:
    share = ((point - line.start) / (line.end - line.start)).real if line.length else 0
    return line.at(min(1, max(0, share)))


class Span(NamedTuple):
    """What a dimension measures. Its ends may be anywhere on the two lines."""

    first: Line
    second: Line
    length: float

    def is_shown_by(self, dimension: Facts, within: float) -> bool:
        ends = [complex(*each) for each in dimension.get("ends", ())]
        return (
            dimension.keys() <= {"ends", "measures", "placed at", "crowded"}
            and abs(dimension.get("measures", 0) - self.length) <= within
            and any(
                all(abs(nearest_on(line, end) - end) <= within for line, end in zip(lines, ends, strict=True))
                for lines in ((self.first, self.second), (self.second, self.first))
            )
        )


def dimensions(
    what: str,
    wanted: Sequence[Span],
    within: float,
    sheet: Line,
    *,
    before: Sequence[Span] = (),
    clear_of: Sequence[tuple[str, Line]] = (),
) -> Match:
    """A layer has one legible dimension for each of these, and no other. An area is given by its diagonal."""

    def misplaced(found: Facts) -> Iterator[str]:
        for name, dimension in found.items():
            line = _traced([stroke_of(dimension["placed at"])], within)
            if not _traced([sheet], within).envelope.covers(line):
                yield f"one of {name} that is off the sheet"
            for area, diagonal in clear_of:
                if _traced([diagonal], within).envelope.intersects(line):
                    yield f"one of {name} that lies on {area}"
            if "crowded" in dimension:
                yield f"one of {name} that lies over another"

    def unpaired(found: Facts, spans: Sequence[Span]) -> tuple[list[str], list[Span]]:
        pairs = paired(spans, list(found), lambda span, name: span.is_shown_by(found[name], within) or None)
        return [name for name in found if name not in pairs.values()], [it for it in spans if it not in pairs]

    def faults(found: Facts) -> Iterator[str]:
        strays, lacking = unpaired(found, wanted)
        for name in strays:
            yield f"one of {name}" + f" that reads {found[name].get('text')!r}" * ("text" in found[name])
        yield from (f"none that ends near {written(each.second.start)}" for each in lacking)
        yield from misplaced(found)

    return Match(
        what,
        lambda found: not any(faults(found)),
        unfinished=lambda found: not (unpaired(found, [*wanted, *before])[0] or any(misplaced(found))),
        show=lambda found: next(faults(found)),
    )
