"""What differs between operating systems."""

from contextlib import AbstractContextManager
from typing import Protocol

from wgym_desktop.desktops.desktop import Keys, Program
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model.app import App
from wgym_desktop.model.frame import Cursor


class System(Protocol):
    """It listens for the stop keys from when it is made until it is closed."""

    keyboard: Keys

    def program(self, app: App, files: Files) -> Program: ...

    def ready_for_app(self) -> bool: ...

    def claim_window(self, pattern: str) -> bool:
        """Brings the app's main window to the monitor, if it has opened. Older windows are the user's."""

    def active_window(self) -> object:
        """Something to compare, and to give to `activate`."""

    def activate(self, window: object) -> None: ...

    def is_users(self, window: object) -> bool:
        """Whether it was open before the app."""

    def covering_viewer(self) -> object:
        """The app's window, if the focus is on the viewer of documents, out of sight behind it."""

    def active_title(self) -> str: ...

    def cursor(self) -> Cursor | None: ...

    def button(self, number: int, down: bool) -> None:
        """Buttons have X11's numbers."""

    def tap(self, number: int, count: int) -> None: ...

    def sync(self) -> None: ...

    def connected(self) -> AbstractContextManager[None]: ...

    def close(self) -> None: ...
