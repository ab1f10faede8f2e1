"""Telling an app that has hung from an agent whose actions do nothing."""

from collections.abc import Callable

from wgym_desktop.model.errors import never
from wgym_desktop.model.events import Step

_STILL_STEPS = 3


class HangWatch:
    """It gives only a notice, since an app that is rendering or waiting for a job looks the same."""

    def __init__(self) -> None:
        self.is_unresponsive: Callable[[], bool] = never
        self._still = self._busy = 0
        self._noticed = False

    def notice_after(self, step: Step) -> str | None:
        """Once for each spell in which the screen stands still."""
        if step.changed or not step.index:
            self._still, self._busy, self._noticed = 0, 0, False
            return None
        self._still += 1
        self._busy = 0 if step.settled else self._busy + 1
        if self._noticed or self._still < _STILL_STEPS:
            return None
        if self._busy == _STILL_STEPS:
            symptom = f"has been busy, with a still screen, since step {step.index - self._busy + 1}"
        elif step.settled and self.is_unresponsive():
            symptom = f"does not respond, with a still screen since step {step.index - self._still + 1}"
        else:
            return None
        self._noticed = True
        return f"The app {symptom}. It may have hung."
