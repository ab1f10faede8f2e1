"""The bar under a live desktop: a hint for the agent, its held action, or the person's own ending."""

from PyQt6.QtWidgets import QWidget

from wgym_desktop.model.actions import Action, Click, Done, Infeasible, Move, Scroll
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.events import Pending
from wgym_desktop.model.geometry import Point
from wgym_desktop.model.shorthand import parse_line, to_line
from wgym_desktop.session.protocol import GateState, Hint, PersonInput, Reject, Replace
from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import line_edit
from wgym_desktop.ui.layouts import row
from wgym_desktop.ui.player import Player
from wgym_desktop.ui.viewer import Viewer


class Steering(QWidget):
    def __init__(self, player: Player, viewer: Viewer) -> None:
        super().__init__()
        self._player = player
        self._viewer = viewer
        self._pending: Pending | None = None
        self.action = line_edit()
        self.action.setFont(theme.font(12, mono=True))
        self.action.setAccessibleName("The paused action")
        self.action.setToolTip("Edit it here, or click on the desktop to aim it")
        self.action.setMaxLength(2**20)
        self.words = line_edit(placeholder="A hint for the agent's next turn")
        self.answer = line_edit(placeholder="Your answer, if the task asks for one")
        self.perform = theme.button("Perform", self._perform, "Perform the action as it is written here")
        self.reject = theme.button("Reject", self._reject, "Drop the action. The hint is given as the reason")
        self.send = theme.button("Send hint", self._hint)
        self.finish = theme.button("Finish", lambda: self._end(Done(answer=self.answer.text() or None)))
        self.give_up = theme.button(
            "It is infeasible", lambda: self._end(Infeasible(reason=self.answer.text()))
        )
        self.action.textEdited.connect(self._preview)
        self.action.returnPressed.connect(self._perform)
        self.words.returnPressed.connect(self._hint)
        viewer.desktop.clicked.connect(self._aim)
        self._held = (self.action, self.perform, self.reject)
        self._hinting = (self.words, self.send)
        self._playing = (self.answer, self.finish, self.give_up)
        self.setLayout(row(*self._held, *self._hinting, *self._playing, margins=(12, 6, 12, 6)))

    def show_pending(self, pending: Pending | None) -> None:
        self._pending = pending
        self.action.setText(to_line(pending.action) if pending else "")
        self.action.setCursorPosition(0)
        self._preview()

    def reflect(self, state: GateState) -> None:
        held = state.paused and state.holding and self._pending is not None and not state.taken_over
        groups = {self._held: held, self._hinting: not state.taken_over, self._playing: state.taken_over}
        for group, shown in groups.items():
            for part in group:
                part.setVisible(shown)

    def perform_edit(self) -> bool:
        """Whether the held action had been edited, and is now let through as it is shown."""
        edited = self.action.isModified() and self.perform.isEnabled()
        if edited:
            self._perform()
        return edited

    def _edited(self) -> Action | None:
        try:
            action = parse_line(self.action.text())
        except ActionError as error:
            self._viewer.action.setText(f"That is not an action: {error}" if self._pending else "")
            return None
        return action

    def _preview(self) -> None:
        action = self._edited() if self._pending else None
        self.perform.setEnabled(action is not None)
        if action and self._pending and self.action.isModified():
            self._viewer.show_pending(Pending(action, self._pending.pointer))

    def _aim(self, point: Point) -> None:
        if self.action.isVisible() and self._viewer.following_live:
            action = self._edited()
            if isinstance(action, Click | Move | Scroll):
                self.action.setText(to_line(action.model_copy(update={"x": point[0], "y": point[1]})))
                self.action.setModified(True)
                self._preview()

    def _perform(self) -> None:
        if action := self._edited():
            self._rule(Replace(action))

    def _reject(self) -> None:
        self._rule(Reject(self.words.text().strip()))
        self.words.clear()

    def _rule(self, ruling: Replace | Reject) -> None:
        if self._pending:
            self._player.steer(ruling)
            self.show_pending(None)  # Or a second click would fall on the next action.

    def _hint(self) -> None:
        if text := self.words.text().strip():
            self._player.steer(Hint(text))
            self._viewer.show_reasoning(f"Hint: {text}")
            self.words.clear()

    def _end(self, ending: Done | Infeasible) -> None:
        self._player.steer(PersonInput(ending))
        self.answer.clear()
