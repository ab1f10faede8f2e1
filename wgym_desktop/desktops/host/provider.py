"""Choosing the user's screen, and what they must agree to first."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping

import mss

from wgym_desktop.desktops.desktop import Controls, Desktop
from wgym_desktop.desktops.host.desktop import HostDesktop
from wgym_desktop.desktops.host.monitor import Curtain, Monitor, NoCurtain
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model.app import App
from wgym_desktop.model.company import Company
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import DesktopKind, Progress
from wgym_desktop.model.geometry import Screen

CONSENT = (
    "The agent will control your whole screen, with your mouse and keyboard. It can see and operate every"
    " window and whatever you are signed in to, not only the task's app. Screenshots of the whole monitor"
    " go to the model's provider, and are stored in the run.\n"
    "Shift+Esc stops it at once. Moving the mouse pauses it."
)

_USE_SANDBOX = "The sandbox desktop works here: leave out --desktop host, and add --watch to see it live."


def require_usable_screen() -> None:
    if sys.platform != "linux":
        return
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise InputError(
            "this is a Wayland session, where one program may not read the screen, move the pointer or draw"
            f" over others. {_USE_SANDBOX}"
        )
    if not os.environ.get("DISPLAY", "").startswith((":", "unix:")):
        raise InputError(f"the host desktop needs an X11 display on this machine. {_USE_SANDBOX}")


class HostProvider:
    kind: DesktopKind = "host"
    theme: Company | None = None

    def __init__(self, app: App, monitor: int | None) -> None:
        """Monitors count from 1. With none, the primary one."""
        require_usable_screen()
        if app.native_command is None and sys.platform != "linux":
            raise InputError(f"{app.folder / 'app.toml'}: native: names no executable for this system")
        self.monitor = _measure(monitor)
        self.screen = self.monitor.screen
        self.curtain: Curtain = NoCurtain()

    def provide(
        self, app: App, report: Callable[[Progress], None], stopped: Callable[[], bool]
    ) -> Mapping[str, str]:
        if app.native_command is None:
            from wgym_desktop.desktops import rooted

            return rooted.provide(app, report, stopped)
        if shutil.which(app.native_command[0]) is None:
            raise WgymError(f"{app.spec.title} is not installed: there is no {app.native_command[0]}")
        return {}

    def open(self, app: App, files: Files, controls: Controls) -> Desktop:
        return HostDesktop(app, self.monitor, files, controls, self.curtain)


def _measure(number: int | None) -> Monitor:
    try:
        with mss.MSS() as capturer:
            monitors = capturer.monitors[1:] or capturer.monitors
            if number is not None and not 1 <= number <= len(monitors):
                choices = ", ".join(
                    f"{n} ({each['width']}x{each['height']})" for n, each in enumerate(monitors, 1)
                )
                raise InputError(f"there is no monitor {number}; choose from {choices}")
            primary = next((n for n, each in enumerate(monitors, 1) if each.get("is_primary")), 1)
            area = monitors[(number or primary) - 1]
            origin, size = (area["left"], area["top"]), (area["width"], area["height"])
            return Monitor(number or primary, origin, size, Screen(*capturer.grab(area).size))
    except mss.ScreenShotError as error:
        raise InputError(f"the screen cannot be read: {error}") from None
