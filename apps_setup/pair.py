"""Moving between the two apps of one desktop, on a 1440x900 screen."""

from dataclasses import dataclass

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.sdk import Click, Expect, OracleStep, Say, press

_IN_TASKBAR = (Click(x=450, y=885), Click(x=200, y=885))
"""The first app starts last, so that it is in front, and its button is on the right."""

SAVE: list[OracleStep] = [Say("Save the work in the app that is in front."), press("ctrl+s")]
"""Which one that is depends on the stages played. So a stage saves its work in an app that it leaves."""


@dataclass(frozen=True)
class Pairable:
    """An app that a task pairs has one in its gestures."""

    name: str
    window: Expect


@dataclass(frozen=True)
class Member(Pairable):
    button: Click

    def switch_to(self) -> list[OracleStep]:
        """Only from the other app: the button of the one in front would minimise it."""
        return [Say(f"Switch to {self.name}."), self.button, self.window]

    def look_up(self, file: str, finding: str) -> list[OracleStep]:
        """From either app to this one."""
        return Viewer(self.window, by=self.button).look_up(file, finding)


def members(*apps: Pairable) -> list[Member]:
    """In the order of the task's `app`."""
    return [Member(app.name, app.window, button) for app, button in zip(apps, _IN_TASKBAR, strict=True)]
