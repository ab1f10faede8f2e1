"""Says which widget is under a point, or has the keyboard.

It makes a few plain D-Bus calls. libatspi would first have the app list all its widgets, which takes
longer than most steps. Each request on standard input comes with a pipe for the answer.
"""

import contextlib
import functools
import json
import os
import socket
import sys
import time
from collections.abc import Iterator
from typing import Any

from gi.repository import Gio, GLib

Node = tuple[str, str]
"""A name on the bus, and an object's path."""
Point = tuple[int, int]
Box = tuple[int, int, int, int]

DESKTOP = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/registry")
SCREEN_COORDINATES = 0
FOCUSED, SHOWING = 12, 25
LABELLED_BY = 2
MAX_DEPTH = 60
SAME_WINDOW = 0.7
"""The share of their area that two boxes of one window have in common, with and without its frame."""


variant = functools.lru_cache(maxsize=32)(GLib.Variant)


class Accessibility:
    def __init__(self) -> None:
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        asking = ("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1)
        [address] = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(*asking).unpack()
        self.bus = Gio.DBusConnection.new_for_address_sync(address, flags)
        self.deadline = time.monotonic() + 10
        self.focus: Node | None = None
        self.windows: dict[tuple[int, str], Node] = {}
        """By the X window's id and title."""
        self.call = functools.cache(self._call)
        """Its answers stand for one request."""
        self.bus.signal_subscribe(
            None, "org.a11y.atspi.Event.Object", "StateChanged", None, "focused", 0, self.hear
        )
        self.call(REGISTRY, "Registry.RegisterEvent", "(sass)", "object:state-changed:focused", (), "")

    def hear(self, _bus: Any, sender: str, path: str, _interface: str, _name: str, event: Any) -> None:
        if event.get_child_value(1).get_int32():
            self.focus = (sender, path)

    def _call(self, node: Node, method: str, signature: str = "()", *arguments: object) -> Any:
        interface, _, member = (method if "freedesktop" in method else f"org.a11y.atspi.{method}").rpartition(
            "."
        )
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        sent = variant(signature, arguments) if arguments else None
        reply = self.bus.call_sync(*node, interface, member, sent, None, 0, int(left * 1000) + 1)
        if reply.get_type_string() == "((so))":  # Most are, and `unpack` takes longer than the call.
            found = reply.get_child_value(0)
            return found.get_child_value(0).get_string(), found.get_child_value(1).get_string()
        return next(iter(reply.unpack()), None)

    def get(self, node: Node, name: str) -> Any:
        return self.call(
            node, "org.freedesktop.DBus.Properties.Get", "(ss)", "org.a11y.atspi.Accessible", name
        )

    def role(self, node: Node) -> str:
        return str(self.call(node, "Accessible.GetRoleName"))

    def has(self, node: Node, state: int) -> bool:
        return bool(self.call(node, "Accessible.GetState")[0] >> state & 1)

    def box(self, node: Node) -> Box:
        x, y, width, height = self.call(node, "Component.GetExtents", "(u)", SCREEN_COORDINATES)
        return x, y, x + width, y + height

    def name(self, node: Node) -> str:
        if name := self.get(node, "Name"):
            return str(name)
        if labels := dict(self.call(node, "Accessible.GetRelationSet")).get(LABELLED_BY):
            return str(self.get(labels[0], "Name"))
        tooltip = str(self.get(node, "Description"))
        return tooltip if len(tooltip) <= 40 or "button" in self.role(node) else ""

    def child_at(self, node: Node, point: Point) -> Node | None:
        with contextlib.suppress(GLib.Error):  # It has no place on the screen.
            child: Node = self.call(
                node, "Component.GetAccessibleAtPoint", "(iiu)", *point, SCREEN_COORDINATES
            )
            return None if child == node or child[1].endswith("/null") else child
        return None

    def deepest(self, node: Node, point: Point) -> Node:
        way = [node]
        while len(way) < MAX_DEPTH and (
            child := self.child_at(way[-1], point) or self.page_of(way[-1], point)
        ):
            way.append(child)
        # GTK's tab names its page as being under any point.
        return next((each for each in way[:0:-1] if holds(self.box(each), point)), node)

    def page_of(self, node: Node, point: Point) -> Node | None:
        """GTK gives a notebook's page the box of its tab."""
        if self.role(node) == "page tab list":
            with contextlib.suppress(GLib.Error):
                return self.child_at(self.call(node, "Selection.GetSelectedChild", "(i)", 0), point)
        return None

    def top_levels(self) -> Iterator[Node]:
        for application in self.call(DESKTOP, "Accessible.GetChildren"):
            with contextlib.suppress(GLib.Error):
                yield from self.call(application, "Accessible.GetChildren")

    def window(self, request: dict[str, Any]) -> Node | None:
        """The one that the X window shows."""
        title = request["title"]
        if known := self.windows.get(key := (request["id"], title)):
            return known
        fitting = [
            each for each in self.top_levels() if overlap(self.box(each), request["box"]) > SAME_WINDOW
        ]
        # Two maximised windows have one box.
        named = [each for each in fitting if self.has(each, SHOWING) and self.get(each, "Name") in title]
        if len(named) == 1 and title:
            self.windows[key] = named[0]
        return next(iter(named or [each for each in fitting if not title and self.has(each, SHOWING)]), None)

    def menu_item_at(self, point: Point) -> Node | None:
        """GTK hangs an open menu under its title, and tells of the item that is highlighted."""
        node = self.focus
        while node and ("menu" in (role := self.role(node)) or role == "combo box"):
            if (item := self.deepest(node, point)) != node:
                return item
            node = self.get(node, "Parent")
        return None

    def find(self, request: dict[str, Any]) -> Node | None:
        if not (point := tuple(request["point"] or ())):
            return self.focus if self.focus and self.has(self.focus, FOCUSED) else None
        if window := self.window(request):
            return self.deepest(window, point)
        return None if request["title"] else self.menu_item_at(point)

    def answer(self, request: dict[str, Any]) -> dict[str, object] | None:
        self.deadline = time.monotonic() + request["seconds"]
        self.call.cache_clear()
        with contextlib.suppress(GLib.Error, TimeoutError):  # The app is busy, or the widget has gone.
            if node := self.find(request):
                return {"role": self.role(node), "name": self.name(node)[:200], "box": self.box(node)}
        return None


def holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] < box[2] and box[1] <= point[1] < box[3]


def overlap(one: Box, other: Box) -> float:
    def area(left: int, top: int, right: int, bottom: int) -> int:
        return max(0, right - left) * max(0, bottom - top)

    shared = area(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    return shared / max(1, area(*one), area(*other))


def main() -> None:
    accessibility, requests = Accessibility(), socket.socket(fileno=0)

    def serve(*_: object) -> bool:
        message, pipes = socket.recv_fds(requests, 2**17, 1)[:2]
        if not pipes:
            sys.exit()
        with contextlib.suppress(BrokenPipeError), os.fdopen(pipes[0], "w") as out:
            json.dump(accessibility.answer(json.loads(message)), out)
        return True

    # After any change of focus that is waiting to be heard.
    GLib.io_add_watch(0, GLib.PRIORITY_LOW, GLib.IO_IN, serve)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
