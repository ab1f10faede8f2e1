"""Reading the labels in a picture, given what they should say.

A label's text is fitted to the picture in size and place. Then each letter is compared with the rest of its
font. A letter counts as misread only if another fits clearly better, so what cannot be made out passes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .pixels import dimmed, spread

_SIZES = np.geomspace(0.15, 1.7, 60)
"""Of the picture's labels, as a share of their size in the trace."""
_SLACK = 12
"""In pixels, by which drawing and tracing disagree about a place."""
_MOST_DOUBT, _MOST_PLAIN_DOUBT = 0.25, 0.12
"""Of all labels together, and of those that are plain to see."""
_BEST_MISFIT, _WORST_MISFIT = 0.2, 0.4
"""The most for the label that fits best, and for any."""


@dataclass(frozen=True)
class Label:
    name: str
    text: str
    font: Mapping[str, Any]
    """The ink of each letter, from 0 to 1, all written from the same point."""
    beginnings: Sequence[Any]
    """The ink of the text's first letter, of its first two, and so on."""
    box: tuple[int, int, int, int]
    """Where the trace has it."""
    uncovered: Any
    """The pixels in which nothing would lie in front of it."""
    colour: Any
    is_outlined: bool


class Reading(NamedTuple):
    doubt: float
    """How much better another letter fits than the right one, at worst. 1 is a usual letter's ink."""
    misfit: float | None
    """The share of the ink in and beside it that its text does not explain, if it is plain to see."""


def misread(picture: Any, bare: Any, labels: Sequence[Label]) -> str:
    """The fault, if there is one. Both pictures are RGB, and `bare` has no labels."""
    found = readings(picture, bare, labels)
    misfits = [each.misfit for each in found if each.misfit is not None]
    plain_doubt = sum(each.doubt for each in found if each.misfit is not None)
    if sum(each.doubt for each in found) > _MOST_DOUBT or plain_doubt > _MOST_PLAIN_DOUBT:
        _, worst = max(zip(found, labels, strict=True), key=lambda pair: pair[0].doubt)
        return f"other text than {worst.text!r} in {worst.name}"
    if len(misfits) > 1 and (min(misfits) > _BEST_MISFIT or max(misfits) > _WORST_MISFIT):
        return "other text in the labels"
    return ""


def readings(picture: Any, bare: Any, labels: Sequence[Label]) -> list[Reading]:
    patches = [_Patch(picture, bare, label) for label in labels]
    # All labels were enlarged alike, so the plain ones settle the size of those that are mostly covered.
    size = max(_SIZES, key=lambda size: sum(patch.search(size)[0] for patch in patches))
    return [patch.read(*patch.fitted(size)) for patch in patches]


class _Text:
    """What a label should say, as a whole and letter by letter, in the pixels of its font."""

    def __init__(self, label: Label) -> None:
        font = np.array(list(label.font.values()))
        rows, columns = _inked(font.any(axis=0).T), _inked(label.beginnings[-1])
        self.whole, self.width = label.beginnings[-1][rows, : columns.stop], columns.stop - columns.start

        spans = {letter: _inked(each) for letter, each in label.font.items()}
        middles = {letter: (at.start + at.stop) // 2 for letter, at in spans.items()}
        self.half = half = max(at.stop - middles[letter] for letter, at in spans.items()) + 1
        padded = zip(np.pad(font[:, rows], ((0, 0), (0, 0), (half, half))), middles.values(), strict=True)
        self.cells = np.array([each[:, at : at + 2 * half] for each, at in padded])
        """Each letter of the font in the middle of a cell, so that one can stand in for another."""

        places = [
            _inked(beginning).stop - spans[letter].stop + middles[letter]
            for letter, beginning in zip(label.text, label.beginnings, strict=True)
        ]
        pitch = self.width / len(label.text)
        # A blank at each end finds a text that goes on.
        self.letters = [list(label.font).index(letter) for letter in f" {label.text} "]
        self.middles = np.array([places[0] - pitch, *places, places[-1] + pitch])


class _Patch:
    """The part of the picture that is around one label."""

    def __init__(self, picture: Any, bare: Any, label: Label) -> None:
        left, top, right, bottom = label.box
        high, wide = bottom - top + 4, (right - left) // 2 + 4
        around = np.s_[max(0, top - high) : bottom + high, max(0, left - wide) : right + wide]
        origin = [each.start for each in around]
        self.start, self.end = np.subtract((top, left), origin), np.subtract((bottom, right), origin)
        reach = max(2, round((bottom - top) / 6))
        ink, paper = _ink(picture[around], label.colour, reach)
        is_edge = spread(_ink(bare[around], label.colour, reach)[0], np.maximum, 1) > 0.2
        is_clear = spread(label.uncovered[around], np.minimum, 2) & (paper > label.colour.min() + 60)
        self.seen = (is_clear & ~is_edge).astype(np.float32)
        self.ink = ink * self.seen
        self.spectra = np.fft.rfft2([self.ink, self.seen])
        self.label, self.text = label, _Text(label)
        self.traced_scale = (right - left) / self.text.width

    def search(self, size: float) -> tuple[float, int, int]:
        """How well the text fits at that size, and the row and the column at which it does."""
        shape, whole, scale = self.ink.shape, self.text.whole, size * self.traced_scale
        text = _placed(whole, shape, scale, 0, 0)
        # A least-squares fit of ink that is 0.6 dark, at every place at once.
        own = np.fft.rfft2([text, -0.3 * text**2]).conj()
        fits = np.fft.irfft2((self.spectra * own).sum(axis=0), shape)
        # However it is aligned, the smaller of it and the traced one lies about within the larger.
        rows, columns = (
            slice(max(0, min(start, end) - _SLACK), max(1, max(start, end) + _SLACK))
            for start, end in zip(
                self.start, self.end - (np.array(whole.shape) * scale).astype(int), strict=True
            )
        )
        near = fits[rows, columns]
        top, left = divmod(int(near.argmax()), near.shape[1])
        return near.max(), rows.start + top, columns.start + left

    def fitted(self, size: float) -> tuple[float, ...]:
        """Its scale, its top and its left, to a fraction of a pixel, and how dark it is."""
        high, wide = self.text.whole.shape

        def fit(left: float, right: float, middle: float) -> tuple[float, ...]:
            scale = max(right - left, 1) / wide
            text = _placed(self.text.whole, self.ink.shape, scale, top := middle - high * scale / 2, left)
            darkness = (shared := (text * self.ink).sum()) / ((text**2 * self.seen).sum() + 0.01)
            return darkness * shared, scale, top, left, darkness

        (_, top, left), scale = self.search(size), size * self.traced_scale
        best = np.array([left, left + wide * scale, top + high * scale / 2])
        moves = np.array(list(product((0, -1, 1), repeat=3)))
        for step in (1, 1, 0.5, 0.25, 0.125):
            best = max(best + step * moves, key=lambda each: fit(*each)[0])
        return fit(*best)[1:]

    def read(self, scale: float, top: float, left: float, darkness: float) -> Reading:
        text, half, middles = self.text, self.text.half * scale, left + self.text.middles * scale
        cells = _shares(len(self.ink), text.cells.shape[1], scale, top) @ text.cells
        rows = _inked(cells.any(axis=0).T)
        cells, ink, seen = cells[:, rows], self.ink[rows], self.seen[rows]
        columns, shifts = np.arange(ink.shape[1]) + 0.5, np.linspace(-1, 1, 9) * max(0.6, half / 6)

        def tried_at(middle: float, letters: Any) -> Any:
            across = [_shares(len(columns), 2 * text.half, scale, x).T for x in middle - half + shifts]
            return letters[..., None, :, :] @ np.array(across)

        def explained(letters: Any, ink: Any) -> Any:
            return (darkness * letters * (2 * ink - darkness * letters * seen)).sum(axis=(-2, -1))

        tries = map(tried_at, middles, cells[text.letters])
        own = np.array([each[explained(each, ink).argmax()] for each in tries])
        whole = own.sum(axis=0)
        left_over, doubt = ink - darkness * whole * seen, 0.0
        for middle, at, letter in zip(middles, text.letters, own, strict=True):
            rest = left_over + darkness * letter * seen
            fits = explained(tried_at(middle, cells), rest).max(axis=1)
            # PyMOL drops rows of small letters, and an edge can pass for ink. Then no letter fits well.
            unexplained = (rest[:, abs(columns - middle) <= half * 0.8 + 0.5] ** 2).sum() - fits.max()
            doubt = max(doubt, fits.max() - fits[at] - 0.75 * max(0, unexplained))
        usual = np.median((own[1:-1] ** 2).sum(axis=(1, 2))) * max(darkness, 0.5) ** 2 + 0.01
        is_near = (middles[0] - 3 * half < columns) & (columns < middles[-1] + 3 * half)
        amiss, present = ((_softened(each[:, is_near]) ** 2).sum() for each in (left_over, ink))
        # An outline is a pixel wide at any size, so the font in the trace is not quite that of the picture.
        is_crisp = darkness > 0.6 and text.cells.shape[1] * scale > 5.5 and not self.label.is_outlined
        is_plain = is_crisp and (whole * seen).sum() > 0.6 * whole.sum()
        return Reading(float(doubt / usual), float(amiss / (present + 0.01)) if is_plain else None)


def _ink(image: Any, colour: Any, reach: int) -> tuple[Any, Any]:
    """How much darker each pixel is than the paper beneath thin strokes, and that paper."""
    plane = dimmed(image, colour).astype(np.float32)
    paper = spread(spread(plane, np.maximum, reach), np.minimum, reach)
    return 1 - (plane + 1) / (paper + 1), paper


def _softened(ink: Any) -> Any:
    """So that a stroke which is half a pixel off still fits."""
    ink = np.pad(ink, 1)
    return ink[1:, 1:] + ink[1:, :-1] + ink[:-1, 1:] + ink[:-1, :-1]


def _inked(ink: Any) -> slice:
    """The columns from the first with ink to the last."""
    (columns,) = np.nonzero(ink.any(axis=0))
    return slice(int(columns[0]), int(columns[-1]) + 1) if len(columns) else slice(0, 0)


def _placed(ink: Any, shape: tuple[int, int], scale: float, top: float, left: float) -> Any:
    return _shares(shape[0], ink.shape[0], scale, top) @ ink @ _shares(shape[1], ink.shape[1], scale, left).T


def _shares(pixels: int, count: int, scale: float, start: float) -> Any:
    """How much of each pixel is covered by each of `count` pixels that are scaled and moved."""
    edges = np.float32(start) + np.float32(scale) * np.arange(count + 1, dtype=np.float32)
    return np.diff(np.clip(edges - np.arange(pixels, dtype=np.float32)[:, None], 0, 1))
