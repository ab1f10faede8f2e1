"""What differs between operating systems."""

from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from wgym_desktop.desktops.desktop import Keys, Program
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model.app import App
from wgym_desktop.model.frame import Cursor


class System(Protocol):
    """It listens for the stop keys from when it is made until it is closed.

    The defaults are for a system that gives no list of windows.
    """

    keyboard: Keys

    def program(self, app: App, files: Files) -> Program: ...

    def ready_for_app(self) -> bool:
        return True

    def claim_window(self, pattern: str) -> bool:
        """Brings the app's main window to the monitor, if it has opened. Older windows are the user's."""

    def active_window(self) -> object:
        """Something to compare, and to give to `activate`."""
        return self.active_title()

    def activate(self, window: object) -> None:
        """Where it cannot, the action fails and the agent gets a fresh frame."""
        return

    def is_users(self, window: object) -> bool:
        """Whether it was open before the app."""
        return False

    def covering_viewer(self) -> object:
        """The app's window, if the focus is on the viewer of documents, out of sight behind it."""
        return None

    def active_title(self) -> str: ...

    def cursor(self) -> Cursor | None: ...

    def button(self, number: int, down: bool) -> None:
        """Buttons have X11's numbers."""

    def tap(self, number: int, count: int) -> None: ...

    def sync(self) -> None:
        return

    def connected(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None: ...
