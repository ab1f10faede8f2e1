"""Checks of an SVG drawing: where things are, how they are painted, what they say and what was exported."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.comparing import Tolerance, as_status, gravest
from wgym_desktop.checkers.image_file import Picture, read_picture
from wgym_desktop.checkers.svg_drawing import (
    Bounds,
    Drawing,
    Mark,
    Spot,
    bounds,
    centre,
    read_drawing,
    spelled,
)
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Judge = Callable[[Drawing, Drawing], Iterable[Result]]
"""Given the drawing now and at the start, it lists what is not as it should be."""

HAIR = 0.1
"""Millimetres by which two places may differ and be the same."""
_TEXT_REACH = 10
"""Millimetres within which a new text takes the place of an old one."""


def in_drawing(file: str, *judges: Judge, made_from: str | None = None) -> Check:
    """A file that is not there at the start is compared with the one that it is `made_from`."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        before = read_drawing(start, made_from or file)
        try:
            drawing = read_drawing(now, file)
        except Conclusive as conclusion:
            if made_from or conclusion.result.status != "missing":
                raise
            return wrong(file, expected="a file", found="nothing")
        results = (result for judge in judges for result in judge(drawing, before))
        # A copy is made all at once, so nothing in it is still to come.
        return gravest(as_status(each, "wrong") if made_from else each for each in results)

    return check


def is_copy(mark: Mark, original: Mark, moved: Spot = (0, 0)) -> bool:
    def facts(each: Mark, dx: float, dy: float) -> list[object]:
        left, top, right, bottom = bounds(each)
        length = sum(math.dist(*pair) for line in each.lines for pair in itertools.pairwise(line))
        return [left + dx, top + dy, right + dx, bottom + dy, length / 4, each.width]

    alike = (mark.text, mark.fill, mark.stroke) == (original.text, original.fill, original.stroke)
    return alike and Tolerance(HAIR).same(facts(mark, 0, 0), facts(original, *moved))


def added(now: Drawing, start: Drawing) -> list[Mark]:
    """What shows, and is not as anything was at the start."""
    return [mark for mark in now.visible if not any(is_copy(mark, old) for old in start.marks)]


def unchanged(name: str, *, but: Collection[str] = (), may_hide: bool = False) -> Judge:
    """The page keeps its size, and all that `name` holds stays as it is."""

    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        if not Tolerance(HAIR).same(now.size, start.size):
            yield wrong("the page's size in mm", expected=spelled(start.size), found=spelled(now.size))
        candidates = now.marks if may_hide else now.visible
        for old in start.within(name):
            if set(but).isdisjoint(old.names) and not any(is_copy(mark, old) for mark in candidates):
                subject = f"{old.title} at {spelled(centre(old))}"
                yield wrong(subject, expected="it as it was", found="it changed, hidden or gone")

    return judge


def nothing_added(*, but: Collection[str]) -> Judge:
    """New marks only stand in for those named: by label, by a shape's fill or bounds, or by a text's spot."""

    def replaces(mark: Mark, old: Mark) -> bool:
        if mark.text or old.text:
            return bool(mark.text and old.text) and math.dist(centre(mark), centre(old)) <= _TEXT_REACH
        return mark.fill == old.fill or Tolerance(HAIR).same(bounds(mark), bounds(old))

    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        edited = [old for name in but for old in start.within(name)]
        for mark in added(now, start):
            left, top, right, bottom = bounds(mark)
            on_page = right >= 0 and bottom >= 0 and left <= start.size[0] and top <= start.size[1]
            known = not set(but).isdisjoint(mark.names) or any(replaces(mark, old) for old in edited)
            if on_page and not known and (mark.fill, mark.stroke) != ("none", "none"):
                yield wrong(f"the page at {spelled(centre(mark))}", expected="nothing new", found=mark.title)

    return judge


def placed(name: str, goal: Spot | None, *, within: float) -> Judge:
    """On the page, the group or a copy of it is whole and centred on `goal`. With no goal it is not there.

    The group's first shape has the group's label too, and gives the centre.
    """

    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        parts, (width, height) = start.within(name), start.size
        home = centre(parts[0])
        spots = [centre(mark) for mark in now.visible if mark.names[0] == name]
        on_page = [(x, y) for x, y in spots if 0 <= x <= width and 0 <= y <= height]
        subject = f"the centre of {name!r}"
        wanted = f"{spelled(goal)} ± {within:g} mm" if goal else "it off the page"
        if all(math.dist(spot, home) <= HAIR for spot in on_page):
            if goal:
                kind = missing if spots else wrong
                yield kind(subject, expected=wanted, found=spelled(*spots) or "nothing")
        elif not all(Tolerance(within).same(spot, goal) for spot in on_page):
            yield wrong(subject, expected=wanted, found=spelled(*on_page))
        for x, y in on_page:
            shift = (x - home[0], y - home[1])
            if not all(any(is_copy(mark, part, shift) for mark in now.visible) for part in parts):
                yield wrong(repr(name), expected="it whole and at its size", found="it altered")

    return judge


def paint_differences(
    subject: str, mark: Mark, goal: Mapping[str, str | float], before: Sequence[Mapping[str, str | float]]
) -> Iterator[Result]:
    """Of `fill`, `stroke` and `width`. One that is as in any of `before` is still to do."""
    same = Tolerance(percent=5).same
    for part, wanted in goal.items():
        if not same(found := getattr(mark, part), wanted):
            kind = missing if any(same(found, old[part]) for old in before) else wrong
            if part == "width":
                yield kind(f"the stroke width of {subject}", expected=f"{wanted} mm", found=f"{found:.3g} mm")
            else:
                yield kind(f"the {part} of {subject}", expected=wanted, found=found)


def filled(name: str, colour: str) -> Judge:
    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        [old] = start.within(name)
        marks = [mark for mark in now.visible if Tolerance(HAIR).same(bounds(mark), bounds(old))]
        if not marks:
            yield wrong(repr(name), expected=f"a shape at {spelled(centre(old))}", found="it moved or gone")
        for topmost in marks[-1:]:
            yield from paint_differences(repr(name), topmost, {"fill": colour}, [{"fill": old.fill}])

    return judge


def reads(name: str, words: str) -> Judge:
    """The text, or one that takes its place. Case and spacing do not count."""

    def plain(text: str) -> str:
        return "".join(text.casefold().split())

    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        [old] = start.within(name)
        others = [mark for mark in start.marks if mark is not old]
        texts = [
            mark.text
            for mark in now.visible
            if mark.text and math.dist(centre(mark), centre(old)) <= _TEXT_REACH
            if not any(is_copy(mark, other) for other in others)
        ]
        if [plain(text) for text in texts] != [plain(words)]:
            kind = missing if texts == [old.text] else wrong
            found = " and ".join(map(repr, texts)) or f"no text at {spelled(centre(old))}"
            yield kind(repr(name), expected=repr(words), found=found)

    return judge


def bleeds(name: str, bleed: float) -> Judge:
    """Shapes in the background's colour cover the page and at least `bleed` around it."""

    def judge(now: Drawing, start: Drawing) -> Iterator[Result]:
        import shapely

        [old] = start.within(name)
        marks = [mark for mark in now.visible if mark.fill == old.fill and mark.text is None]
        shapes = [shapely.Polygon(line) for mark in marks for line in mark.lines if len(line) > 3]
        covered = shapely.union_all(shapely.make_valid(shapes)).buffer(HAIR, join_style="mitre")
        goal = (-bleed, -bleed, start.size[0] + bleed, start.size[1] + bleed)
        if not covered.covers(shapely.box(*goal)):
            kind = missing if marks and all(is_copy(mark, old) for mark in marks) else wrong
            found = _span(bounds(*marks)) if marks else "nothing in its colour"
            yield kind(repr(name), expected=f"it to cover {_span(goal)}", found=found)

    return judge


def _span(box: Bounds) -> str:
    return f"{spelled(box[:2])} to {spelled(box[2:])}"


@dataclass(frozen=True)
class Sample:
    """A colour that an export must show, at most `within` mm from a spot on the page."""

    of: str
    colour: str | None
    """With none, it is lettering: anything but one flat colour."""
    at: Spot
    within: float = 0.3


def exported(file: str, area: Bounds, dpi: int, samples: Sequence[Sample]) -> Check:
    scale = dpi / 25.4
    width, height = (round((area[axis + 2] - area[axis]) * scale) for axis in (0, 1))

    def shows(picture: Picture, sample: Sample) -> bool:
        import numpy as np

        x, y = (round((sample.at[axis] - area[axis]) * scale) for axis in (0, 1))
        reach = math.ceil(sample.within * scale)
        pixels = np.asarray(picture.pixels.crop((x - reach, y - reach, x + reach, y + reach)), dtype=int)
        if sample.colour is None:
            return bool((pixels != pixels[0, 0]).any())
        return bool((abs(pixels - [*bytes.fromhex(sample.colour[1:]), 255]).max(axis=2) <= 4).any())

    def results(picture: Picture) -> Iterator[Result]:
        if picture.format != "png":
            yield wrong(f"the format of {file}", expected="png", found=picture.format)
        if not Tolerance(2).same(picture.pixels.size, (width, height)):
            yield wrong(f"the size of {file}", expected=f"{width}x{height} ± 2", found=picture.size)
        for sample in samples:
            if not shows(picture, sample):
                wanted = f"{sample.of} in {sample.colour}" if sample.colour else sample.of
                found = "other colours" if sample.colour else "a blank"
                yield wrong(f"{file} at {spelled(sample.at)} mm", expected=wanted, found=found)

    return lambda now, start: gravest(results(read_picture(now, file)))
