"""A person's hand in an episode: held actions, hints and takeovers, and what the agent is told of them."""

import contextlib
from collections.abc import Callable

from wgym_desktop.desktops.desktop import Desktop
from wgym_desktop.model import events
from wgym_desktop.model.actions import Action, Done, Infeasible, Invalid, describe
from wgym_desktop.session import breakpoints
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.protocol import Reject
from wgym_desktop.session.recorder import Recorder
from wgym_desktop.session.takeover import Takeover


class Steering:
    def __init__(
        self,
        gate: Gate,
        recorder: Recorder,
        announce: Callable[[events.Event], None],
        stopped: Callable[[], bool],
    ) -> None:
        self._gate, self._recorder, self._announce, self._stopped = gate, recorder, announce, stopped
        self.pending: events.Pending | None = None
        """The action that is at the gate."""
        self.reasoning = self._reasoning_shown = ""
        self._messages: list[str] = []
        self._overtaken = False
        """Whether a person has changed the desktop since the agent last looked."""

    def take_hints(self) -> None:
        while self._gate.hints:
            self._messages.append(hint := self._gate.hints.popleft())
            self._recorder.note("hint", hint)

    def take_messages(self) -> list[str]:
        self.take_hints()
        messages, self._messages, self._overtaken = self._messages, [], False
        return messages

    def ruling_on(
        self, action: Action | Invalid, scripted: bool, lend: Callable[[], None]
    ) -> Action | Reject | None:
        """Holds the action at the gate. None lets it through as it is."""
        gate, pending = self._gate, None if isinstance(action, Invalid) else action
        if breakpoints.needs_checks(gate.state.breakpoints):
            self._recorder.checks.catch_up(self._stopped)
        if why := breakpoints.reached(gate.state.breakpoints, self._recorder.run, pending):
            gate.pause(why)
        while scripted or not self._overtaken:
            if pending and (last := self._recorder.last):
                self.pending = events.Pending(pending, last[1].pointer)
                self._announce(self.pending)
            ruling = gate.wait(to_read=self.reasoning != self._reasoning_shown)
            self._reasoning_shown = self.reasoning
            self.take_hints()
            if isinstance(ruling, Reject):
                return Reject(f"a person rejected this action{ruling.reason and ': '}{ruling.reason}")
            if ruling and pending and ruling != pending:
                change = f"You sent: {describe(pending)}. Performed: {describe(ruling)}."
                self._messages.append(f"A person changed your action. {change}")
                return ruling
            if ruling or not gate.wants_desktop:
                return None
            lend()
        return Reject("not performed, as a person took over the desktop first")

    def lend(self, desktop: Desktop) -> Done | Infeasible | None:
        """Until the person hands back, or ends the task in the way that is returned."""
        helping = self._recorder.run.header.agent != events.HUMAN
        takeover = Takeover(desktop, self._recorder, self._gate)
        with self._gate.clock_stopped() if helping else contextlib.nullcontext():
            ending = takeover.run(lambda: self._stopped() or desktop.app_crash() is not None)
        if takeover.steps and helping:
            done = "; ".join(step.as_sent for step in takeover.steps)
            self._messages.append(f"A person took over, and has handed the desktop back. They did: {done}.")
            self._recorder.note("takeover", self._messages[-1])
            self._overtaken = True
        return ending
