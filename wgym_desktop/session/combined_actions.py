"""What an agent means by the actions of one reply, where performing each as written would do otherwise."""

import itertools
import sys
from collections.abc import Sequence

from pydantic import ValidationError

from wgym_desktop.model import keys
from wgym_desktop.model.actions import (
    Action,
    Click,
    Invalid,
    Key,
    KeyDown,
    KeyUp,
    MouseAction,
    MouseDown,
    MouseUp,
    Move,
    key_names,
)
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.shorthand import to_line
from wgym_desktop.session.episode import Episode

_LONGEST_CHORD = 8
_NO_SUPER = "this desktop has no Super or Windows key; its shortcuts use Ctrl, Alt and Shift"


def next_step(episode: Episode, sent: Sequence[Action | Invalid]) -> tuple[Action | Invalid, list[Action]]:
    """The action to perform next, and those at the start of `sent` that it stands for."""
    first = sent[0]
    if isinstance(first, Invalid):
        return first, []
    try:
        action, used = _chord(episode, sent) or _click(episode, sent) or (first, 1)
        action = _with_local_keys(action)
        if episode.provider.kind == "sandbox" and _holds_super(action):
            return Invalid(to_line(first), _NO_SUPER), []
    except (ActionError, ValidationError):
        return first, []  # The desktop says what is wrong with it.
    return action, [] if action == first else [each for each in sent[:used] if not isinstance(each, Invalid)]


def _chord(episode: Episode, sent: Sequence[Action | Invalid]) -> tuple[Action, int] | None:
    """Keys that go down, and at once up again in any order, are one press."""
    leading = itertools.takewhile(lambda each: isinstance(each, KeyDown), sent[:_LONGEST_CHORD])
    downs = [each.key for each in leading if isinstance(each, KeyDown)]
    ups = [each.key for each in sent[len(downs) : 2 * len(downs)] if isinstance(each, KeyUp)]
    if not downs or sorted(map(_keysym, downs)) != sorted(map(_keysym, ups)):
        return None
    # A chord would leave down a key that was down before it.
    if not _held_keys(episode).isdisjoint(map(_keysym, downs)):
        return None
    return Key(keys="+".join(downs)), 2 * len(downs)


def _click(episode: Episode, sent: Sequence[Action | Invalid]) -> tuple[Action, int] | None:
    """As two steps, the button would be down until the app rests, and a spin box's arrow never lets it."""
    down, (x, y) = sent[0], episode.last_frame.pointer
    used = 3 if Move(x=x, y=y) in sent[1:2] else 2  # Some families give each half the point.
    match sent[used - 1 : used]:
        case [MouseUp() as up] if isinstance(down, MouseDown) and down.button == up.button:
            return Click(x=x, y=y, button=down.button, modifiers=down.modifiers), used
    return None


def _held_keys(episode: Episode) -> set[int]:
    last = {
        keys.keysym(step.action.key): step.action
        for step in episode.run.steps
        if isinstance(step.action, KeyDown | KeyUp) and not step.error
    }
    return {keysym for keysym, action in last.items() if isinstance(action, KeyDown)}


def _with_local_keys(action: Action) -> Action:
    names = tuple(map(_local, key_names(action)))
    if names == key_names(action):
        return action
    if isinstance(action, MouseAction):
        return action.model_copy(update={"modifiers": names})
    return action.model_copy(update={"keys" if isinstance(action, Key) else "key": "+".join(names)})


def _local(name: str) -> str:
    """Models that learnt on a Mac write Cmd for what is Ctrl everywhere else."""
    return "ctrl" if keys.is_command(name) and sys.platform != "darwin" else name


def _keysym(name: str) -> int:
    return keys.keysym(_local(name))


def _holds_super(action: Action) -> bool:
    """Nothing in the sandbox listens for it, so the app would take Super+A for a plain A."""
    names = key_names(action)
    harmless = isinstance(action, KeyUp) or (isinstance(action, Key) and len(names) == 1)
    return not harmless and not keys.SUPERS.isdisjoint(map(keys.keysym, names))
