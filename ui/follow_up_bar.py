"""Asks for the next instruction, once the agent has finished one that was typed."""

import concurrent.futures

from PyQt6.QtWidgets import QWidget

from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import line_edit
from wgym_desktop.ui.layouts import column, row


class FollowUpBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._reply: concurrent.futures.Future[str | None] | None = None
        self.said = theme.label()
        self.words = line_edit(placeholder="What should it do next, on the same desktop?")
        self.go = theme.button("Go on", self._go_on, primary=True)
        self.finish = theme.button(
            "Finish", lambda: self.answer(None), "Close the app, and show what changed"
        )
        self.words.returnPressed.connect(self._go_on)
        self.setLayout(column(self.said, row(self.words, self.go, self.finish), margins=(12, 6, 12, 6)))
        self.hide()

    def ask(self, said: str | None, reply: concurrent.futures.Future[str | None]) -> None:
        self._reply = reply
        self.said.setText(
            f"The agent has finished, and says: {said[:600]}" if said else "The agent has finished."
        )
        self.show()
        self.words.setFocus()

    def answer(self, text: str | None) -> None:
        if self._reply:
            self._reply.set_result(text)
        self._reply = None
        self.hide()

    def _go_on(self) -> None:
        if text := self.words.text().strip():
            self.words.clear()
            self.answer(text)
