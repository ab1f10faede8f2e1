"""Checks of a scanned form that is turned, cropped and redacted. Each first finds the scan in the picture."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.comparing import gravest
from wgym_desktop.checkers.image_file import Box, read_picture
from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xcf import Document, encoded, linear, read_document
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

CROP_PIXELS = 3
SPILL_PIXELS = 4
"""How far a bar may run over its box."""
PRINT_MM = 0.5
_BLACK, _WRITING = 20, 150
_SAME = 24
"""In levels of grey. It admits the usual ways to weigh red, green and blue."""
_SIDE = 768
"""Of the square in which pictures are matched. A scan must fit in it."""
_LIES = ("upright", "on its side", "upside down", "on its side, the other way")
_EDGES = ("left", "top", "right", "bottom")


def _grey(picture: "Image") -> "NDArray[Any]":
    import numpy as np

    light = linear(np.arange(256, dtype=np.float32) / 255)[np.asarray(picture.convert("RGB"))]
    return np.asarray(encoded(light @ np.array([0.2225, 0.7169, 0.0606], np.float32)) * 255)


@dataclass(frozen=True)
class _Found:
    """A picture, laid over the upright scan."""

    turns: int
    """Those that it still needs."""
    box: Box
    levels: "NDArray[Any]"
    """The size of the scan, and NaN where the picture does not reach."""
    scan: "NDArray[Any]"

    @property
    def changed(self) -> "NDArray[Any]":
        changed: NDArray[Any] = abs(self.levels - self.scan) > _SAME
        return changed


def _located(name: str, picture: "Image", scan: "NDArray[Any]") -> _Found:
    """By phase correlation, in each of the four ways that it can lie."""
    import numpy as np

    frame = (_SIDE, _SIDE)

    def spectrum(levels: "NDArray[Any]") -> "NDArray[Any]":
        waves = np.fft.rfft2(np.diff(levels), frame)
        phases: NDArray[Any] = waves / (abs(waves) + 1e-3)
        return phases

    if min(picture.size) > 1:
        grey, known, writing = _grey(picture), spectrum(scan), scan < _WRITING / 1.5
        for turns in range(4):
            turned = np.rot90(grey, -turns)
            match = np.fft.irfft2(known * spectrum(turned).conj(), frame)
            top, left = (
                (int(at) + _SIDE // 2) % _SIDE - _SIDE // 2 for at in np.unravel_index(match.argmax(), frame)
            )
            levels = np.full(scan.shape, np.nan, np.float32)
            part = turned[max(0, -top) : len(scan) - top, max(0, -left) : scan.shape[1] - left]
            levels[max(0, top) :, max(0, left) :][: len(part), : part.shape[1]] = part
            found = _Found(turns, (left, top, left + turned.shape[1], top + len(turned)), levels, scan)
            visible = writing & (levels > _BLACK)
            if visible.sum() > 200 and found.changed[visible].mean() < 0.1:
                return found
    other = "a picture that is scaled, mirrored, slanted or another"
    raise Conclusive(wrong(name, expected="the scan's own pixels", found=other))


def _scan(original: Document, turns: int) -> "NDArray[Any]":
    return _grey(original.flat.rotate(-90 * turns, expand=True))


@functools.lru_cache(maxsize=1)  # Several checks ask in turn.
def _progress(name: str, document: Document, original: Document, turns: int) -> _Found:
    return _located(name, document.flat, _scan(original, turns))


@dataclass(frozen=True)
class Form:
    file: str
    turns: int
    """The quarter turns clockwise that set it upright at the start."""
    sheet: Box
    """In the upright scan."""
    withheld: Mapping[str, Box]
    """Each entry's box on the sheet, by its label."""

    @property
    def size(self) -> tuple[int, int]:
        return self.sheet[2] - self.sheet[0], self.sheet[3] - self.sheet[1]

    def upright(self, now: Snapshot, start: Snapshot) -> Result:
        return self._upright(self._found(now, start))

    def cropped(self, now: Snapshot, start: Snapshot) -> Result:
        return gravest(self._edges(self._found(now, start)))

    def redacted(self, now: Snapshot, start: Snapshot) -> Result:
        return gravest(self._bars(self._found(now, start)))

    def rest_kept(self, now: Snapshot, start: Snapshot) -> Result:
        return self._rest(self._found(now, start))

    def greyscale(self, now: Snapshot, start: Snapshot) -> Result:
        if (mode := read_document(now, self.file).mode) == "greyscale":
            return passed()
        return missing("the image's mode", expected="greyscale", found=mode)

    def printed(self, width_mm: float) -> Check:
        def check(now: Snapshot, start: Snapshot) -> Result:
            document = read_document(now, self.file)
            result = _print_size(document.size, document.resolution, width_mm)
            if document.resolution == read_document(start, self.file).resolution:
                return missing(result.subject, expected=result.expected, found="the scanner's resolution")
            return result

        return check

    def exported(self, file: str, width_mm: float) -> Check:
        def results(now: Snapshot, start: Snapshot) -> Iterator[Result]:
            from PIL import Image

            picture = read_picture(now, file)
            if picture.format != "png":
                yield wrong("its format", expected="png", found=picture.format)
            with parsing(file, "a picture"), Image.open(now.file(file)) as opened:
                mode, resolution = opened.mode, opened.info.get("dpi", (0, 0))
            if mode not in ("L", "LA", "I;16"):
                yield wrong("its mode", expected="greyscale", found=mode)
            # Transparency is dropped, since what it hides could be read.
            found = _located(file, picture.pixels, _scan(read_document(start, self.file), self.turns))
            yield from (self._upright(found), *self._edges(found), *self._bars(found), self._rest(found))
            yield _print_size(picture.pixels.size, resolution, width_mm)

        def check(now: Snapshot, start: Snapshot) -> Result:
            fault = next((each for each in results(now, start) if each.status != "pass"), None)
            if fault is None:
                return passed()
            return wrong(f"in {file}, {fault.subject}", expected=fault.expected, found=fault.found)

        return check

    def _found(self, now: Snapshot, start: Snapshot) -> _Found:
        return _progress(
            self.file, read_document(now, self.file), read_document(start, self.file), self.turns
        )

    def _upright(self, found: _Found) -> Result:
        if not found.turns:
            return passed()
        status = missing if found.turns == self.turns else wrong
        return status("the form", expected=_LIES[0], found=_LIES[found.turns])

    def _edges(self, found: _Found) -> Iterator[Result]:
        for edge, outward, at, goal in zip(_EDGES, (-1, -1, 1, 1), found.box, self.sheet, strict=True):
            expected = f"within {CROP_PIXELS} px of the paper's"
            if (margin := (at - goal) * outward) > CROP_PIXELS:
                yield missing(f"the {edge} edge", expected=expected, found=f"{margin} px outside it")
            elif margin < -CROP_PIXELS:
                yield wrong(f"the {edge} edge", expected=expected, found=f"{-margin} px inside it")

    def _window(self, box: Box, spill: int = 0) -> tuple[slice, slice]:
        (x, y), (left, top, right, bottom) = self.sheet[:2], box
        return slice(y + top - spill, y + bottom + spill), slice(x + left - spill, x + right + spill)

    def _bars(self, found: _Found) -> Iterator[Result]:
        for label, box in self.withheld.items():
            window = self._window(box, -2)
            rows, columns = (found.scan[window] < _WRITING).nonzero()
            entry = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
            if (share := (found.levels[window][entry] <= _BLACK).mean()) == 1:
                continue
            subject, expected = f"the entry under {label}", "all of it under solid black"
            if found.changed[window][entry].any():
                yield wrong(subject, expected=expected, found=f"{int(share * 100)}% of it")
            else:
                yield missing(subject, expected=expected, found="it legible")

    def _rest(self, found: _Found) -> Result:
        changed = found.changed
        for box in self.withheld.values():
            changed[self._window(box, SPILL_PIXELS)] = False
        rows, columns = changed[self._window((0, 0, *self.size))].nonzero()
        if not len(rows):
            return passed()
        where = f"{len(rows):,} pixels changed, from ({columns[0]}, {rows[0]}) on the sheet"
        return wrong("the rest of the form", expected="as it was scanned", found=where)


def _print_size(size: tuple[int, int], resolution: tuple[float, float], width_mm: float) -> Result:
    subject, expected = "the print size", f"{width_mm:g} mm wide, in proportion"
    if not all(each > 0 for each in resolution):
        return wrong(subject, expected=expected, found="no resolution")
    width, height = (pixels / each * 25.4 for pixels, each in zip(size, resolution, strict=True))
    if abs(width - width_mm) <= PRINT_MM and abs(height - width * size[1] / size[0]) <= PRINT_MM:
        return passed()
    return wrong(subject, expected=expected, found=f"{width:.1f} by {height:.1f} mm")
