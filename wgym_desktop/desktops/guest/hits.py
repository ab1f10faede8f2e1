"""Says which widget is under a point, or has the keyboard.

It only asks, in a few plain D-Bus calls. libatspi would first have the app list all its widgets, which takes
longer than most steps. Listening for changes of focus would change the apps: GnuCash then crashes in its
register, and FreeCAD's lists lose keys. Each request on standard input comes with a pipe for the answer.
"""

import contextlib
import functools
import json
import os
import socket
import time
from collections.abc import Iterator
from typing import Any

from gi.repository import Gio, GLib

Node = tuple[str, str]
"""A name on the bus, and an object's path."""
Point = tuple[int, int]
Box = tuple[int, int, int, int]

DESKTOP = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
SCREEN_COORDINATES = 0
FOCUSED, SHOWING = 12, 25
LABELLED_BY = 2
MAX_DEPTH = 60
MAX_SEARCHED = 60
"""Widgets of a dialog, in the search for the one with the keyboard."""
MAX_CHILDREN = 30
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
        self.last: Node | None = None
        """The widget of the last answer. It may still have the keyboard, or have opened a menu."""
        self.windows: dict[tuple[int, str], Node] = {}
        """By the X window's id and title."""
        self.call = functools.cache(self._call)
        """Its answers stand for one request."""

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

    def has_keyboard(self, node: Node) -> bool:
        """Qt calls a list's current row focused, even when the list is not."""
        is_row = self.role(node).endswith(("cell", "list item", "tree item"))
        return self.has(node, FOCUSED) and not (is_row and not self.has(self.get(node, "Parent"), FOCUSED))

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

    def menu_item_at(self, point: Point, popup: Box) -> Node | None:
        """GTK hangs an open menu under the title or the item that opened it."""
        menus, node = [], self.last
        while node and ("menu" in (role := self.role(node)) or role == "combo box"):
            menus.append(node)
            node = self.get(node, "Parent")
        with contextlib.suppress(GLib.Error):  # A submenu may have been opened with no click.
            while menus and len(menus) < MAX_DEPTH and self.role(menus[0]) == "menu":
                menus.insert(0, self.call(menus[0], "Selection.GetSelectedChild", "(i)", 0))
        items = (self.deepest(menu, point) for menu in menus if not menu[1].endswith("/null"))
        return next(
            (each for each in items if holds(box := self.box(each), point) and holds(popup, box[:2])), None
        )

    def focused_in(self, window: Node) -> Node | None:
        """Long lists are not opened, since a spreadsheet has millions of cells."""
        waiting = [window]
        for _ in range(MAX_SEARCHED):
            if not waiting:
                break
            if self.has(node := waiting.pop(), FOCUSED) and node != window and self.has_keyboard(node):
                return node
            if self.has(node, SHOWING) and 0 < self.get(node, "ChildCount") <= MAX_CHILDREN:
                waiting += reversed(self.call(node, "Accessible.GetChildren"))
        return None

    def find(self, request: dict[str, Any]) -> Node | None:
        point = tuple(request["point"] or ())
        with contextlib.suppress(GLib.Error):  # It has gone.
            if not point and self.last and self.has_keyboard(self.last):
                return self.last
        if not (point or request["search"]):
            return None
        if window := self.window(request):
            return self.deepest(window, point) if point else self.focused_in(window)
        return self.menu_item_at(point, request["box"]) if point and not request["title"] else None

    def answer(self, request: dict[str, Any]) -> dict[str, object] | None:
        self.deadline = time.monotonic() + request["seconds"]
        self.call.cache_clear()
        with contextlib.suppress(GLib.Error, TimeoutError):  # The app is busy, or the widget has gone.
            if node := self.find(request):
                self.last = node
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
    while (request := socket.recv_fds(requests, 2**17, 1))[1]:
        with contextlib.suppress(BrokenPipeError), os.fdopen(request[1][0], "w") as out:
            json.dump(accessibility.answer(json.loads(request[0])), out)


if __name__ == "__main__":
    main()
