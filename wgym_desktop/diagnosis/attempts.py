"""What the steps themselves show: actions that came to nothing, and where a piece of work begins and ends."""

import difflib
import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.diagnosis.finding import Label
from wgym_desktop.model.actions import Click, Done, Drag, Infeasible, Key, Move, Screenshot, Type, Wait, Zoom
from wgym_desktop.model.events import Step
from wgym_desktop.model.frame import CARET_PIXELS

_MAY_BE_CHOSEN_ALREADY = ("field", "tab", "row", "cell", "radio button", "menu")
_TAKES_NO_TEXT = ("button", "check box", "radio button", "scroll bar", "slider")
"""A tab is not among them, since Qt names one when an editor inside it has the keys."""
_CLOSE_STEPS = 3
"""One idle click may be a habit. A second within so many steps is trouble."""
_RETRY_STEPS = 8
_MUCH = 2000
"""In pixels: more than a highlight."""
_NEAR = 40
_ALIKE = 0.6
"""A title that is this like the first one is taken for the main window's, which varies as work is saved."""


@dataclass(frozen=True)
class Vain:
    step: int
    label: Label
    effect: str
    is_sure: bool = True


@dataclass(frozen=True)
class Acted:
    """An action, with the waits that follow it."""

    step: Step
    before: Step
    after: Step
    changed: int
    """In pixels."""
    dialog: str
    """The title of the one that it began in."""

    @property
    def edits(self) -> bool:
        return self.after.state != self.before.state

    @property
    def kind(self) -> str:
        return self.step.hit.kind if self.step.hit else ""


def acted(steps: Sequence[Step]) -> list[Acted]:
    found = []
    for at, end in itertools.pairwise([*(step.index for step in steps[1:] if not is_idle(step)), len(steps)]):
        before, changed = steps[at - 1], sum(step.changed for step in steps[at:end])
        dialog = "" if is_in_main_window(before, steps) else before.window
        found.append(Acted(steps[at], before, steps[end - 1], changed, dialog))
    return found


def vain_attempts(steps: Sequence[Step]) -> list[Vain]:
    """Less those that the agent soon tried again, to some effect."""
    acting = [step for step in steps[1:] if not is_idle(step)]
    pairs = itertools.zip_longest(acting, acting[1:])
    found = [vain for step, after in pairs if (vain := _vain(steps[step.index - 1], step, after))]
    found = [each for each in found if not is_retried(steps, each.step)]
    return [
        _unnoticed_dialog(steps, each) or each
        for earlier, each in zip([None, *found], found, strict=False)
        if each.is_sure or (earlier and each.step - earlier.step <= _CLOSE_STEPS)
    ]


def idle_dialogs(steps: Sequence[Step]) -> list[Vain]:
    """Those that were typed in, and then closed with the work as it was. It takes live state to tell."""
    found = []
    for is_main, group in itertools.groupby(steps, lambda step: is_in_main_window(step, steps)):
        shown = list(group)
        first, closing = shown[0].index, shown[-1].index + 1
        if is_main or closing == len(steps) or is_reading(shown[-1]):
            continue
        during = steps[first : closing + 1]
        if (
            any(isinstance(step.action, Type) for step in during)
            and len({step.state for step in during}) == 1
        ):
            found.append(
                Vain(closing, "lost_input", f"closed {shown[0].window or 'the dialog'} with nothing changed")
            )
    return found


def _unnoticed_dialog(steps: Sequence[Step], vain: Vain) -> Vain | None:
    """The step that brought up a dialog, if all that followed was meant for the window behind it."""
    window, opened = steps[vain.step - 1].window, vain.step - 1
    while opened and steps[opened - 1].window == window:
        opened -= 1
    used = (step for step in steps[opened + 1 : vain.step] if step.changed > _MUCH and step.hit)
    hit = steps[vain.step].hit
    is_for_another = bool(hit and (hit.window != window or hit.kind == "button"))
    if (
        not is_for_another
        or is_in_main_window(steps[opened], steps)
        or is_reading(steps[opened])
        or any(used)
    ):
        return None
    if any(
        isinstance(step.action, Type) and step.changed > CARET_PIXELS
        for step in steps[opened + 1 : vain.step]
    ):
        return None
    return Vain(opened, vain.label, f"brought up {window or 'a dialog'}, which went unnoticed")


def is_retried(steps: Sequence[Step], index: int) -> bool:
    """The same text at any time, the same action soon, or at once a click close by."""
    action, later = steps[index].action, steps[index + 1 : index + _RETRY_STEPS]
    if isinstance(action, Type) and len(text := action.text.strip()) > 2:
        typing = (
            step
            for step in steps[index + 1 :]
            if step.changed > CARET_PIXELS and step.window != steps[index].window
        )
        if any(isinstance(step.action, Type) and step.action.text.strip() == text for step in typing):
            return True
    for step in (each for each in later if each.changed > _MUCH):
        if step.action == action:
            return True
        if step is later[0] and isinstance(action, Click) and isinstance(step.action, Click):
            return math.dist((action.x, action.y), (step.action.x, step.action.y)) <= _NEAR
    return False


def _vain(before: Step, step: Step, after: Step | None) -> Vain | None:
    if step.withheld or step.state != before.state:
        return None
    if step.error:
        return Vain(step.index, "lost_input", f"failed: {step.error.rstrip('.')}")
    is_still = step.changed <= CARET_PIXELS and step.window == before.window
    kind = step.hit.kind if step.hit else ""
    is_behind = bool(step.hit and step.hit.window and step.hit.window != step.window)
    then_types = after is not None and isinstance(after.action, Type | Key)
    match step.action:
        case Click() | Drag() if is_still and is_behind:
            return Vain(step.index, "missed_target", "was blocked by the window in front")
        case Click(count=2) if is_still and kind in ("row", "cell"):
            return Vain(step.index, "missed_target", "opened nothing", not then_types)
        case Click() | Drag() if is_still and not kind.endswith(_MAY_BE_CHOSEN_ALREADY):
            return Vain(step.index, "missed_target", "changed nothing", bool(step.hit) and not then_types)
        case Click(count=3) if "field" in kind and after and isinstance(after.action, Click):
            return Vain(step.index, "lost_input", "selected its text, and nothing was typed")
        case Type(text=text) if text.strip() and (is_still or (kind in _TAKES_NO_TEXT and text[0] != "\t")):
            return Vain(step.index, "lost_input", "went into no field", not (is_still and "field" in kind))
    return None


def is_idle(step: Step) -> bool:
    return not step.error and isinstance(step.action, Wait | Screenshot | Zoom | Move | Done | Infeasible)


def keys_of(step: Step) -> str:
    return step.action.keys.lower() if isinstance(step.action, Key) else ""


def last_work(steps: Sequence[Step]) -> int:
    return max((step.index for step in steps if not is_idle(step)), default=0)


def is_reading(step: Step) -> bool:
    return step.window.endswith("Documents")


def is_in_main_window(step: Step, steps: Sequence[Step]) -> bool:
    return _is_alike(step.window, steps[0].window)


@functools.lru_cache(1024)
def _is_alike(title: str, other: str) -> bool:
    return difflib.SequenceMatcher(None, title[:200], other[:200]).ratio() >= _ALIKE


def work_begins(steps: Sequence[Step], after: int, latest: int) -> int:
    """The first step that is not waiting, reading the documents or closing what was open."""
    first, is_closing = after + 1, not is_in_main_window(steps[after], steps)
    while first < latest:
        step, before = steps[first], steps[first - 1]
        is_main = is_in_main_window(step, steps)
        reads = is_reading(before) or is_reading(step)
        if reads and not is_main:  # Unless it never found its way back.
            back = next((each.index for each in steps[first:latest] if is_in_main_window(each, steps)), None)
            if back is None:
                break
        elif not (is_idle(step) or reads or (is_closing and is_main)):
            break
        first, is_closing = first + 1, is_closing and not is_main
    return first
