"""Work repeats itself, so the agent's other turns at it show what one turn lacks."""

import collections
import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wgym_desktop.diagnosis.attempts import Acted, keys_of
from wgym_desktop.model.actions import Click, Type
from wgym_desktop.model.events import Step

_SAME_SPOT = 12
"""In pixels."""
_BESIDE = 40
_LONG_TURN = 5
"""In actions."""
_BEATS = 3
"""The edits on either side that set the beat."""

Found = Iterator[tuple[int, Mapping[str, object]]]


def routines(acted: Sequence[Acted]) -> Found:
    shapes = [_shape(each.step) for each in acted]
    for clues in (_skips(acted, shapes), _strays(acted, shapes), _unlike_its_kind(acted), _off_beat(acted)):
        yield from clues


def _skips(acted: Sequence[Acted], shapes: list[object]) -> Found:
    counts, pairs = collections.Counter(shapes), collections.Counter(itertools.pairwise(shapes))
    apart = collections.Counter(zip(shapes, shapes[2:], strict=False))
    gapped = {
        (cut, *turn[:cut], *turn[cut + 1 :])
        for at in range(len(shapes) - _LONG_TURN)
        for turn in [shapes[at : at + _LONG_TURN + 1]]
        for cut in range(1, _LONG_TURN)
        if turn[cut] not in (turn[cut - 1], turn[cut + 1])
    }
    for at, pair in enumerate(itertools.pairwise(shapes), start=1):
        step, is_new = acted[at].step, pairs[pair] == 1
        turns = ((cut, *shapes[at - cut : at - cut + _LONG_TURN]) for cut in range(1, _LONG_TURN))
        clues = {
            "done elsewhere too": counts[pair[1]] > 1 and not isinstance(step.action, Type),
            "a usual pair": not is_new,
            "skips a step of another turn": is_new and apart[pair] and pair[0] != "type",
            "skips a step of its routine": is_new and apart[pair] > 1,
        }
        yield step.index, clues
        if gapped.intersection(turns):
            for index in range(acted[at - 1].step.index + 1, step.index + 1):
                yield index, {"skips a step of a long turn": True}


def _strays(acted: Sequence[Acted], shapes: list[object]) -> Found:
    """A click on a spot of its own, beside one that is clicked at another time."""
    counts, around = collections.Counter(shapes), [None, *shapes, None]
    clicks = [(at, click) for at, each in enumerate(acted) if isinstance(click := each.step.action, Click)]
    spots = np.array([(click.x, click.y) for _, click in clicks])
    for at, click in ((at, click) for at, click in clicks if counts[shapes[at]] == 1):
        is_beside = np.hypot(*(spots - (click.x, click.y)).T) <= _BESIDE
        for other, twin in (clicks[each] for each in np.flatnonzero(is_beside)):
            alike = [around[at + side] == around[other + side] for side in (0, 2)]
            mine, theirs = acted[at].step.hit, acted[other].step.hit
            clues = {
                "beside a usual spot": (is_usual := counts[shapes[other]] > 1),
                "strays from its routine": is_usual and all(alike),
                "strays to another widget": any(alike) and mine and theirs and mine.box != theirs.box,
            }
            yield acted[at].step.index, clues if twin.count == click.count else {}


def _unlike_its_kind(acted: Sequence[Acted]) -> Found:
    def kind(each: Acted) -> object:
        action = each.step.action
        enters = isinstance(action, Type) and action.text.endswith("\n")
        how = (action.button, action.count) if isinstance(action, Click) else _shape(each.step)
        return how, enters, each.dialog

    every = collections.Counter(map(kind, acted))
    edits = collections.Counter(kind(each) for each in acted if each.edits)
    for each in (each for each in acted if not each.edits):
        yield each.step.index, {"edits nothing, unlike its kind": 2 * edits[kind(each)] >= every[kind(each)]}


def _off_beat(acted: Sequence[Acted]) -> Found:
    """Where edits come every so many actions, the actions of one that came a little early or late."""
    spans = list(itertools.pairwise([-1, *(at for at, each in enumerate(acted) if each.edits)]))
    gaps = [end - start for start, end in spans]
    for at, (start, end) in enumerate(spans):
        others = gaps[max(0, at - _BEATS) : at] + gaps[at + 1 : at + 1 + _BEATS]
        beat = statistics.median_low(others or [0])
        if others.count(beat) > 1 and gaps[at] != beat and gaps[at] <= 2 * beat:
            yield from ((each.step.index, {"off the beat": True}) for each in acted[start + 1 : end + 1])


def _shape(step: Step) -> object:
    match step.action:
        case Click(x=x, y=y, count=count, button=button):
            return button, count, x // _SAME_SPOT, y // _SAME_SPOT
        case action:
            return keys_of(step) or (action and action.type)
