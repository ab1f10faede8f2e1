"""A real GTK editor that keeps its text to itself until Ctrl+S, and answers peeks.

F2 turns it a colour that no replay will. F3 types a rent that no replay will. F4 quits. F6 declines peeks.
F7 types a note half a second later. F8 saves how long it took. F9 saves in two parts.
"""

import os
import runpy
import time
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

DOCUMENT = Path.home() / "Desktop/output/text.txt"
peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
text = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR, cursor_visible=False)
buffer = text.get_buffer()
buffer.props.text = DOCUMENT.read_text() if DOCUMENT.exists() else ""
buffer.set_modified(False)
declining = []


def take():
    if declining:
        return None
    if not buffer.get_modified():
        return []
    copy = peeks.place_for(str(DOCUMENT))
    copy.write_text(buffer.props.text)
    return [copy]


def on_key(_widget, event):
    name = Gdk.keyval_name(event.keyval)
    if name == "s" and event.state & Gdk.ModifierType.CONTROL_MASK:
        DOCUMENT.write_text(buffer.props.text)
        buffer.set_modified(False)
    elif name == "F2":
        style = Gtk.CssProvider()
        style.load_from_data(f"text {{ background: #{time.time_ns() // 1000 % 2**24:06x} }}".encode())
        text.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    elif name == "F3":
        buffer.insert_at_cursor(f"rent={time.time_ns()};")
    elif name == "F4":
        Gtk.main_quit()
    elif name == "F6":
        declining.append(True)
    elif name == "F7":
        GLib.timeout_add(500, buffer.insert_at_cursor, "a note that comes late;")
    elif name == "F8":
        DOCUMENT.with_name("times.txt").write_text(f"Took {time.time_ns()} ns")
    elif name == "F9":
        DOCUMENT.write_text(buffer.props.text[:3])
        GLib.timeout_add(450, lambda: DOCUMENT.write_text(buffer.props.text) and False)


print(f"Notepad opened with {buffer.props.text!r}", flush=True)
GLib.io_add_watch(peeks.fileno(), GLib.IO_IN, lambda *_: peeks.answer(take) or True)
window = Gtk.Window(title="Notepad", child=text)
window.connect("key-press-event", on_key)
window.show_all()
Gtk.main()
