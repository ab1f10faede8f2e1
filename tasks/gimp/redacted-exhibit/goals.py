"""What the exhibit must show, whatever its layers. Each goal first finds the scan in the picture."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.image_file import Box
from wgym_desktop.checkers.image_file.pixels import Pixels, areas_like
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, Match

from .incident import SCAN, Incident

if TYPE_CHECKING:
    from numpy.typing import NDArray

CROP_PIXELS, PRINT_MM = 3, 0.5
_SPILL_PIXELS = 4
"""How far a bar may run over its box."""
_BLACK, _WRITING = 20, 150
_ROUNDING, _WEIGHING = 4, 30
"""In levels of grey. A colour's depends on how its red, green and blue are weighed, if they differ."""
_SIDE = 768
"""Of the square in which pictures are matched. A scan must fit in it."""
_LIES = ("upright", "on its side", "upside down", "on its side, the other way")
_EDGES = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class Overlay:
    """A picture, laid over the upright scan."""

    turns: int
    """Those that it still needs."""
    box: Box
    levels: "NDArray[Any]"
    """The size of the scan, and NaN where the picture does not reach."""
    scan: "NDArray[Any]"
    leeway: "NDArray[Any]"

    @property
    def changed(self) -> "NDArray[Any]":
        changed: NDArray[Any] = abs(self.levels - self.scan) > self.leeway
        return changed


def picture(form: Incident, faults: Callable[[Incident, Overlay], Iterator[Fault]]) -> Claim:
    def goal(now: Facts, start: Facts) -> Goal:
        if not (found := _located(now["picture"], start["picture"], form.turns)):
            return {"picture": Fault("the scan's own pixels", "some that are scaled, mirrored or slanted")}
        gravest = min(faults(form, found), key=lambda each: each.unfinished(None), default=ANY)
        return {"picture": gravest}

    return Claim(SCAN, goal)


def upright(form: Incident, found: Overlay) -> Iterator[Fault]:
    if found.turns:
        yield Fault("the form upright", f"it {_LIES[found.turns]}", undone=found.turns == form.turns)


def cropped(form: Incident, found: Overlay) -> Iterator[Fault]:
    for edge, outward, at, goal in zip(_EDGES, (-1, -1, 1, 1), found.box, form.sheet, strict=True):
        if abs(margin := (at - goal) * outward) > CROP_PIXELS:
            where = f"it {abs(margin)} px {'outside' if margin > 0 else 'inside'}"
            yield Fault(f"the {edge} edge within {CROP_PIXELS} px of the paper's", where, undone=margin > 0)


def redacted(form: Incident, found: Overlay) -> Iterator[Fault]:
    for label, box in form.withheld.items():
        window = _window(form, box, -2)
        rows, columns = (found.scan[window] < _WRITING).nonzero()
        entry = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
        bar = found.levels[window][entry]  # Writing can be brought out of one that is dark but uneven.
        if (share := (bar <= min(_BLACK, bar.min() + 1)).mean()) < 1:
            is_begun = found.changed[window][entry].any()
            seen = f"{int(share * 100)}% of it" if is_begun else "it legible"
            yield Fault(f"the entry under {label} wholly under solid black", seen, undone=not is_begun)


def rest_kept(form: Incident, found: Overlay) -> Iterator[Fault]:
    changed = found.changed
    for box in form.withheld.values():
        changed[_window(form, box, _SPILL_PIXELS)] = False
    rows, columns = changed[_window(form, (0, 0, *form.size))].nonzero()
    if len(rows):
        where = f"{len(rows):,} pixels changed, from ({columns[0]}, {rows[0]}) on the sheet"
        yield Fault("the rest of the form as it was scanned", where)


def print_setup(form: Incident, now: Facts, start: Facts) -> Goal:
    return {"mode": "gray", "dpi": _resolution(form, now["size"])}


def export(form: Incident, now: Facts, start: Facts, source: Facts) -> Goal:
    printed = _resolution(form, source["size"])
    return {
        "format": "png",
        "greyscale": "greyscale" in now or Fault("a greyscale picture", "one in colour"),
        "size": source["size"],
        "dpi": printed if "dpi" in now else Fault(printed.expected, "no resolution"),
        "Areas": areas_like(source["picture"], SCAN),
    }


def _resolution(form: Incident, size: list[int]) -> Match:
    def printed(dpi: list[float]) -> list[float]:
        return [pixels / each * 25.4 for pixels, each in zip(size, dpi, strict=True)]

    def fits(dpi: list[float]) -> bool:
        width, height = printed(dpi)
        return max(abs(width - form.print_mm), abs(height - width * size[1] / size[0])) <= PRINT_MM

    return Match(
        f"a print {form.print_mm} mm wide, in proportion",
        fits,
        show=lambda dpi: "one of {:.1f} by {:.1f} mm".format(*printed(dpi)),
    )


def _window(form: Incident, box: Box, spill: int = 0) -> tuple[slice, slice]:
    (x, y), (left, top, right, bottom) = form.sheet[:2], box
    return slice(y + top - spill, y + bottom + spill), slice(x + left - spill, x + right + spill)


def _grey(pixels: Pixels) -> "NDArray[Any]":
    """On white paper."""
    import numpy as np
    from PIL import Image

    paper = Image.new("RGBA", pixels.image.size, "white")
    return np.asarray(Image.alpha_composite(paper, pixels.image).convert("L"), np.float32)


@functools.lru_cache(maxsize=1)  # Several goals ask in turn.
def _located(pixels: Pixels, scanned: Pixels, turns_to_upright: int) -> Overlay | None:
    """By phase correlation, in each of the four ways that it can lie."""
    import numpy as np

    grey, scan, frame = _grey(pixels), np.rot90(_grey(scanned), -turns_to_upright), (_SIDE, _SIDE)

    def spectrum(levels: "NDArray[Any]") -> "NDArray[Any]":
        waves = np.fft.rfft2(np.diff(levels), frame)
        phases: NDArray[Any] = waves / (abs(waves) + 1e-3)
        return phases

    colours = np.rot90(np.asarray(scanned.image.convert("RGB"), np.int16), -turns_to_upright)
    leeway = np.minimum(np.ptp(colours, axis=2) + _ROUNDING, _WEIGHING)
    known, writing = spectrum(scan), scan < _WRITING / 1.5
    for turns in range(4 * (min(grey.shape) > 1)):
        turned = np.rot90(grey, -turns)
        match = np.fft.irfft2(known * spectrum(turned).conj(), frame)
        peak = np.unravel_index(match.argmax(), frame)
        top, left = ((int(at) + _SIDE // 2) % _SIDE - _SIDE // 2 for at in peak)
        levels = np.full(scan.shape, np.nan, np.float32)
        part = turned[max(0, -top) : len(scan) - top, max(0, -left) : scan.shape[1] - left]
        levels[max(0, top) :, max(0, left) :][: len(part), : part.shape[1]] = part
        found = Overlay(turns, (left, top, left + turned.shape[1], top + len(turned)), levels, scan, leeway)
        visible = writing & (levels > _BLACK)
        if visible.sum() > 200 and (abs(levels - scan) > _WEIGHING)[visible].mean() < 0.1:
            return found
    return None
