"""What is odd or usual about each action, whichever check failed. `weighing.py` says what that is worth."""

import collections
import itertools
import math
import re
from collections.abc import Sequence

from wgym_desktop.diagnosis import attempts
from wgym_desktop.diagnosis.attempts import Acted, keys_of
from wgym_desktop.diagnosis.likeness import is_one_target
from wgym_desktop.diagnosis.routines import Found, routines
from wgym_desktop.diagnosis.spelling import spelling
from wgym_desktop.model.actions import Click, Drag, Key, Type, Wait
from wgym_desktop.model.events import Step
from wgym_desktop.model.frame import CARET_PIXELS

_EDGE = 4
"""In pixels."""
_LITTLE = 4000
"""Pixels: less than a dialog or a redrawn document changes."""
_ROWS = ("row", "cell", "menu item")
_INERT = ("tool bar", "label", "status bar", "menu bar", "separator", "scroll bar", "grip", "tree", "table")
_MAY_SHOW_NOTHING = ("ctrl+a", "ctrl+c", "ctrl+s", "escape", "esc")
_UNDONE_STEPS = 3


def action_clues(steps: Sequence[Step], given: set[str]) -> dict[str, set[int]]:
    """The steps that have each clue. `given` are the words of the brief and of the checks."""
    acted = attempts.acted(steps)
    found = collections.defaultdict(set)
    for index, clues in (*_effects(steps, acted), *_pairs(acted), *routines(acted), *spelling(steps, given)):
        for name in (name for name, holds in clues.items() if holds):
            found[name].add(index)
    found["idle"] = set(range(len(steps))) - {each.step.index for each in acted}
    return found


def _effects(steps: Sequence[Step], acted: list[Acted]) -> Found:
    for each, later in zip(acted, [*acted[1:], None], strict=False):
        step, before, after, kind = each.step, each.before, each.after, each.kind
        action, is_click = step.action, isinstance(step.action, Click)
        is_new_window = after.window != before.window
        is_quiet = not (is_new_window or each.edits)
        is_still = is_quiet and each.changed <= CARET_PIXELS and keys_of(step) not in _MAY_SHOW_NOTHING
        is_still = is_still and not attempts.is_retried(steps, step.index)
        is_dead = is_still and isinstance(action, Click | Drag)
        is_dead &= not (later and isinstance(later.step.action, Type | Key))
        is_behind = is_click and step.hit and step.hit.window not in ("", before.window, step.window)
        across, down, is_at_the_edge = _aim(step)
        clues = {
            "types": isinstance(action, Type),
            "types unseen": isinstance(action, Type) and each.changed <= CARET_PIXELS,
            "picks a row": is_click and kind in _ROWS,
            "clicks a button": is_click and kind == "button",
            "clicks what takes no click": is_click and kind in _INERT,
            "clicks what the app does not name": is_click and not step.hit,
            "clicks, and no pixel changes": is_click and not each.changed,
            "reads": attempts.is_reading(before) or attempts.is_reading(step),
            "opens a dialog": is_new_window and not attempts.is_in_main_window(after, steps),
            "undone": "ctrl+z" in map(keys_of, steps[step.index + 1 : step.index + 1 + _UNDONE_STEPS]),
            "still": is_still,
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
        if is_quiet and each.changed < _LITTLE and isinstance(after.action, Wait):
            yield step.index, {"waited for in vain": True}
            yield after.index, {"waits in vain": True}


def _pairs(acted: list[Acted]) -> Found:
    """Some actions only make ready for another."""
    for earlier, each in itertools.pairwise(acted):
        first, action = earlier.step.action, each.step.action
        clicked = earlier.kind if isinstance(first, Click) else ""
        selects_all = keys_of(earlier.step) == "ctrl+a" or (isinstance(first, Click) and first.count == 3)
        goes_on = each.kind.startswith("menu") or isinstance(action, Key)
        is_dropped = clicked.startswith("menu") and not goes_on and not earlier.edits
        yield (
            earlier.step.index,
            {"leaves a menu with nothing done": is_dropped and earlier.dialog == each.dialog},
        )
        clues = {
            "selected, and typed nothing": selects_all and not isinstance(action, Type),
            "left a field untouched": isinstance(action, Click) and (selects_all or "field" in clicked),
        }
        yield each.step.index, clues


def _aim(step: Step) -> tuple[float, float, bool]:
    """How far a click is from its widget's centre, in pixels across and in half heights down."""
    if not (isinstance(step.action, Click) and step.hit and is_one_target(step.hit)):
        return math.inf, math.inf, False
    (left, top, right, bottom), x, y = step.hit.box, step.action.x, step.action.y
    down = abs(2 * y - top - bottom) / max(1, bottom - top)
    return abs(x - (left + right) / 2), down, down > 0.5 or min(x - left, right - x) < _EDGE
