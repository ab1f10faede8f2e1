"""Answers wgym's peeks. It runs beside Inkscape, and has it export a copy through its D-Bus actions.

Those act on the drawing that was last in front, and do not tell its name or whether it is saved. The title of
its window tells both.
"""

import os
import re
import runpy
import select
from pathlib import Path
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

INKSCAPE = ("org.inkscape.Inkscape", "/org/inkscape/Inkscape", "org.gtk.Actions")
DESKTOP = Path("/home/user/Desktop")
TITLE = re.compile(r"(?P<unsaved>\*?)(?P<name>.+?)( \([^()]*\))? - Inkscape")
"""A display mode, such as outline, is in brackets."""


def activate(action: str, *texts: str) -> None:
    arguments = GLib.Variant("(sava{sv})", (action, [GLib.Variant("s", text) for text in texts], {}))
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    bus.call_sync(*INKSCAPE, "Activate", arguments, None, Gio.DBusCallFlags.NO_AUTO_START, -1)


def children(node: Any) -> list[Any]:
    return [child for child in map(node.get_child_at_index, range(node.get_child_count())) if child]


def titles() -> list[re.Match[str]]:
    windows = (window for app in children(Atspi.get_desktop(0)) for window in children(app))
    return [title for window in windows if (title := TITLE.fullmatch(window.get_name() or ""))]


def take(peeks: Any) -> list[Path] | None:
    drawings = titles()
    if not any(title["unsaved"] for title in drawings):
        return []
    files = [file for file in DESKTOP.rglob("*.svg") if file.name == drawings[0]["name"]]
    if len(drawings) > 1 or len(files) != 1:
        return None  # There is no telling which file a copy would be of.
    place = peeks.place_for(str(files[0]))
    activate("export-filename", str(place))
    activate("export-do")
    activate("export-filename", "")
    return [place]


if "WGYM_PEEK" in os.environ:
    peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
    while select.select([peeks], [], []):
        peeks.answer(lambda: take(peeks))
