"""The scene of a live episode, from what the window would be showing."""

import time

from PyQt6.QtCore import QObject

from wgym_desktop.diagnosis.history import History
from wgym_desktop.export.storyboard import narration
from wgym_desktop.export.storyboard.narration import Line, Standings
from wgym_desktop.export.storyboard.playback import Scene
from wgym_desktop.model.events import Checked, Event, Note, Step
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.player import Player

_NEWS_SECONDS = 4


class LiveStoryboard(QObject):
    def __init__(self, inspector: Inspector, player: Player) -> None:
        super().__init__()
        self._inspector = inspector
        self._standings: Standings | None = None
        self._stale = True
        self._news = Line(""), 0.0
        """What takes the caption's place, and until when."""
        player.happened.connect(self._hear)
        player.began.connect(self._forget)
        player.finished.connect(self._forget)

    def scene(self) -> Scene:
        run, viewer = self._inspector.run, self._inspector.viewer
        card: list[Line] = []
        if not (notice := viewer.desktop.notice).isHidden():
            share = f" {notice.bar.value() / 1000:.0%}" if notice.bar.value() > 0 else ""
            title, detail = notice.title.text() + share, notice.detail.text()
            if run and not run.steps:
                card = [*narration.opening(run), Line(title, size=20, gap=12)]
            else:
                card = [Line(title, size=30, bold=True), Line(detail, "muted", 20, rows=4)]
        if not run:
            return Scene(None, (), "", Line(""), tuple(card))
        last = len(run.steps) - 1
        if self._stale or self._standings is None:
            history = History(run)
            standings = narration.standings(run, history, last)
            if self._standings and (alarm := narration.alarm(history, last, self._standings, standings)):
                self._announce(alarm)
            self._standings, self._stale = standings, False
        news, until = self._news
        caption = news if time.monotonic() < until else Line(viewer.narration)
        return Scene(None, self._standings, f"step {last}" * (last >= 0), caption, tuple(card))

    def _hear(self, event: Event) -> None:
        self._stale |= isinstance(event, Step | Checked)
        if isinstance(event, Note) and (remark := narration.remark(event)):
            self._announce(remark)

    def _announce(self, news: Line) -> None:
        self._news = news, time.monotonic() + _NEWS_SECONDS

    def _forget(self) -> None:
        self._standings, self._news = None, (Line(""), 0.0)
