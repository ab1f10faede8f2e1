"""An agent that plays a list of actions, whatever it sees."""

from collections.abc import Iterable

from wgym_desktop.model.actions import Action, Done
from wgym_desktop.model.agent import Past, Reply, Turn


class ScriptAgent:
    scripted = True

    def __init__(self, actions: Iterable[Action]) -> None:
        self._actions = iter(actions)

    def act(self, turn: Turn) -> Reply:
        return Reply([next(self._actions, Done())])

    def restore(self, past: Past) -> bool:
        for _ in past:
            next(self._actions, None)
        return True
