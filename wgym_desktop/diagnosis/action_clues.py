"""What is odd or usual about each action, whichever check failed. `weighing.py` says what that is worth."""

import collections
import itertools
import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence

from wgym_desktop.diagnosis import attempts
from wgym_desktop.diagnosis.likeness import is_one_target
from wgym_desktop.model.actions import Click, Drag, Key, Type
from wgym_desktop.model.events import Step
from wgym_desktop.model.frame import CARET_PIXELS

_SAME_SPOT = 12
"""In pixels."""
_EDGE = 4
_LONGEST_WORD = 30
_ROWS = ("row", "cell", "menu item")
_INERT = ("tool bar", "label", "status bar", "menu bar", "separator", "scroll bar", "grip", "tree", "table")
_MAY_SHOW_NOTHING = ("ctrl+a", "ctrl+c", "ctrl+s", "escape", "esc")
_RETYPED_STEPS = 4


def action_clues(steps: Sequence[Step], asked: str) -> dict[str, set[int]]:
    """The steps that have each clue. `asked` is all that the ticket and the checks call for."""
    acting = [step for step in steps[1:] if not attempts.is_idle(step)]
    found = collections.defaultdict(set)
    for index, clues in (*_effects(steps, acting), *_habits(acting), *_spelling(steps, asked)):
        for name in (name for name, holds in clues.items() if holds):
            found[name].add(index)
    found["idle"] = set(range(len(steps))) - {step.index for step in acting}
    return found


def _effects(steps: Sequence[Step], acting: list[Step]) -> Iterator[tuple[int, Mapping[str, object]]]:
    for earlier, step, later in zip([None, *acting], acting, [*acting[1:], None], strict=False):
        action, before, kind = step.action, steps[step.index - 1], step.hit.kind if step.hit else ""
        shown = steps[step.index : later.index if later else None]  # With the waits that follow it.
        after, is_click = shown[-1], isinstance(action, Click)
        is_new_window = after.window != before.window
        is_still = sum(each.changed for each in shown) <= CARET_PIXELS and not is_new_window
        is_still &= after.state == before.state and _keys(step) not in _MAY_SHOW_NOTHING
        is_dead = is_still and isinstance(action, Click | Drag) and not attempts.is_retried(steps, step.index)
        is_dead &= not (later and isinstance(later.action, Type | Key))
        is_in_a_field = (
            earlier and isinstance(earlier.action, Click) and earlier.hit and "field" in earlier.hit.kind
        )
        is_behind = is_click and step.hit and step.hit.window not in ("", before.window, step.window)
        across, down, is_at_the_edge = _aim(step)
        clues = {
            "types": isinstance(action, Type),
            "picks a row": is_click and kind in _ROWS,
            "reads": attempts.is_reading(before) or attempts.is_reading(step),
            "opens a dialog": is_new_window and not attempts.is_in_main_window(after, steps),
            "selected, and typed nothing": earlier and _selects_all(earlier) and not isinstance(action, Type),
            "left a field untouched": is_click and (is_in_a_field or (earlier and _selects_all(earlier))),
            "dead click": is_dead,
            "at a widget's edge": is_at_the_edge,
            "at a widget's centre": across <= _EDGE and down < 0.25,
            "odd": is_dead
            or is_at_the_edge
            or is_behind
            or (is_click and kind in _INERT)
            or (is_still and isinstance(action, Type | Key))
            or (isinstance(action, Type) and kind not in ("", "cell") and "field" not in kind)
            or (is_new_window and re.search("(?i)error|warning|invalid|fail", after.window)),
        }
        yield step.index, clues


def _aim(step: Step) -> tuple[float, float, bool]:
    """How far a click is from its widget's centre, in pixels across and in half heights down."""
    if not (isinstance(step.action, Click) and step.hit and is_one_target(step.hit)):
        return math.inf, math.inf, False
    (left, top, right, bottom), x, y = step.hit.box, step.action.x, step.action.y
    down = abs(2 * y - top - bottom) / max(1, bottom - top)
    return abs(x - (left + right) / 2), down, down > 0.5 or min(x - left, right - x) < _EDGE


def _habits(acting: list[Step]) -> Iterator[tuple[int, Mapping[str, object]]]:
    """Work repeats itself, so the agent's other turns at it show what this one lacks."""
    shapes = [_shape(step) for step in acting]
    counts, pairs = collections.Counter(shapes), collections.Counter(itertools.pairwise(shapes))
    apart = collections.Counter(zip(shapes, shapes[2:], strict=False))
    for step, pair in zip(acting[1:], itertools.pairwise(shapes), strict=True):
        is_new = pairs[pair] == 1
        clues = {
            "done elsewhere too": counts[pair[1]] > 1 and not isinstance(step.action, Type),
            "a usual pair": not is_new,
            "skips a step of another turn": is_new and apart[pair] and pair[0] != "type",
            "skips a step of its routine": is_new and apart[pair] > 1,
        }
        yield step.index, clues


def _spelling(steps: Sequence[Step], asked: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    typed = {step.index: step.action.text for step in steps if isinstance(step.action, Type)}
    counts = collections.Counter(word for text in typed.values() for word in plain_words(text))
    known = plain_words(asked) | {word for word, count in counts.items() if count > 1}
    outlines = collections.Counter(each for word in known | set(counts) for each in _outlines(word))
    for step in steps:
        if text := typed.get(step.index):
            strange = plain_words(text) - known
            near = [word for word in strange if any(outlines[each] > 1 for each in _outlines(word))]
            soon = (typed.get(step.index + ahead + 1, "") for ahead in range(_RETYPED_STEPS))
            clues = {
                "known words": not strange,
                "nearly a known word": any(len(word) > 3 and not word.isdigit() for word in near),
                "nearly a known number": any(len(word) > 1 and word.isdigit() for word in near),
                "typed again": any(len(each) == len(text) > 2 and _apart(each, text) <= 1 for each in soon),
            }
            yield step.index, clues
        # What the app shows later may only repeat a typo.
        shown = plain_words(f"{step.window} {step.hit.name if step.hit else ''}") - known
        outlines.update(each for word in shown - set(counts) for each in _outlines(word))
        known |= shown


def plain_words(text: str) -> set[str]:
    return {word for word in re.findall(r"[^\W_]+", text.casefold()) if len(word) <= _LONGEST_WORD}


def _outlines(word: str) -> list[str]:
    """Two words share one if they differ in one character."""
    return [f"{word[:at]} {word[at + 1 :]}" for at in range(len(word))]


def _apart(one: str, other: str) -> int:
    return sum(map(operator.ne, one, other))


def _shape(step: Step) -> object:
    match step.action:
        case Click(x=x, y=y, count=count, button=button):
            return button, count, x // _SAME_SPOT, y // _SAME_SPOT
        case action:
            return _keys(step) or (action and action.type)


def _keys(step: Step) -> str:
    return step.action.keys.lower() if isinstance(step.action, Key) else ""


def _selects_all(step: Step) -> bool:
    return _keys(step) == "ctrl+a" or (isinstance(step.action, Click) and step.action.count == 3)
