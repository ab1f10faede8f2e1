"""Lists the visible widgets of a window, and of open menus, as JSON.

Each request on standard input is the window's title, with a pipe for the answer.
"""

import json
import os
import signal
import socket
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

MAX_WIDGETS = 2000
MAX_CHILDREN = 400
"""A spreadsheet claims millions."""

WINDOW_ROLES = {"frame", "dialog", "alert", "file chooser", "filler", "panel"}
LAYOUT_ROLES = {"filler", "panel", "separator", "scroll pane", "viewport", "split pane", "layered pane"}


def walk(node: Any, ancestors: tuple[Any, ...] = ()) -> Iterator[dict[str, object]]:
    try:
        states = node.get_state_set()
        if not states.contains(Atspi.StateType.SHOWING) or node in ancestors:
            return
        role, name, interfaces = node.get_role_name(), node.get_name() or "", node.get_interfaces()
        if "Component" in interfaces and (name or role not in LAYOUT_ROLES):
            box = Atspi.Component.get_extents(node, Atspi.CoordType.SCREEN)
            if box.width > 0 and box.height > 0 and box.x + box.width > 0 and box.y + box.height > 0:
                if (
                    role == "list item"
                    and box.x <= 0
                    and any(a.get_role_name() == "combo box" for a in ancestors)
                ):
                    return  # Qt calls the entries of a closed combo box visible, at the screen's edge.
                text = ""
                if "Text" in interfaces:
                    text = Atspi.Text.get_text(node, 0, min(2000, Atspi.Text.get_character_count(node)))
                yield {
                    "role": role,
                    "name": name,
                    "text": text or "",
                    "box": [box.x, box.y, box.x + box.width, box.y + box.height],
                    "focused": states.contains(Atspi.StateType.FOCUSED),
                }
        # A closed GTK menu still has its items, and asking after each one is slow.
        if role == "menu" and name and not states.contains(Atspi.StateType.SELECTED):
            return
        for child in children(node):
            yield from walk(child, (*ancestors, node))
    except GLib.Error:
        return  # The widget went away while we were reading it.


def children(node: Any) -> list[Any]:
    found = (node.get_child_at_index(index) for index in range(min(MAX_CHILDREN, node.get_child_count())))
    return [child for child in found if child is not None]


def widgets(title: str) -> Iterator[dict[str, object]]:
    for application in children(Atspi.get_desktop(0)):
        for window in children(application):
            active = window.get_state_set().contains(Atspi.StateType.ACTIVE) or window.get_name() == title
            if active or window.get_role_name() not in WINDOW_ROLES:
                yield from walk(window)


def answer(title: str, pipe: int) -> None:
    # A menu shows both under its menu bar and as a window of its own.
    unique = {json.dumps(widget): None for widget in islice(widgets(title), MAX_WIDGETS)}
    with open(pipe, "w") as out:
        out.write(f"[{','.join(unique)}]")


def main() -> None:
    """Loading the libraries costs more than most answers. A child has them loaded, and no stale widgets."""
    requests = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for name in ("Accessible", "Component", "Text", "StateSet", "StateType", "CoordType"):
        getattr(Atspi, name)
    while (request := socket.recv_fds(requests, 2**17, 1))[0]:
        message, [pipe], _, _ = request
        if os.fork() == 0:
            try:
                answer(json.loads(message), pipe)
            except Exception:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(0)
        os.close(pipe)


if __name__ == "__main__":
    main()
