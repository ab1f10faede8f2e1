"""Keeps spares where the person is likely to start next: the retry point, a chosen step, the chosen task."""

import contextlib
from collections.abc import Callable, Sequence

from PyQt6.QtCore import QObject, QTimer

from wgym_desktop.model.errors import WgymError
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.spare import Target
from wgym_desktop.session.spares import Spares
from wgym_desktop.ui.background import Background

_SETTLE_MS = 400
"""So that dragging along the timeline moves a spare once."""


class SpareKeeper(QObject):
    def __init__(self, spares: Spares, likely: Callable[[], Sequence[Fork | RunConfig] | None]) -> None:
        """`likely` gives None while something is being played, and the spares are then left as they are."""
        super().__init__()
        self._spares = spares
        self._likely = likely
        self._asked = 0
        self._background = Background()
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._want)

    def refresh(self) -> None:
        self._asked += 1
        self._soon.start(_SETTLE_MS)

    def shut_down(self) -> None:
        self._asked += 1
        self._soon.stop()
        self._background.join()

    def _want(self) -> None:
        def want(targets: list[Target]) -> None:
            if asked == self._asked and self._likely() is not None:
                self._spares.want(*targets)

        if (plans := self._likely()) is not None:
            asked = self._asked
            self._background.run(lambda: _targets(plans), want)


def _targets(plans: Sequence[Fork | RunConfig]) -> list[Target]:
    targets = []
    for plan in plans:
        with contextlib.suppress(WgymError):  # Starting it will say what is wrong.
            targets.append(plan.target() if isinstance(plan, Fork) else Target(plan))
    return targets
