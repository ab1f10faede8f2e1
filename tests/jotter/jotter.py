"""An editor that knows nothing of wgym. Ctrl+S saves, F2 asks for a line to add, and F3 is a setting."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

DOCUMENT, SETTING = Path(sys.argv[1]), Path.home() / ".config/jotter/greeting"
text = Gtk.TextView(cursor_visible=False)
buffer = text.get_buffer()
buffer.props.text = "".join(path.read_text() for path in (SETTING, DOCUMENT) if path.exists())


def ask():
    entry = Gtk.Entry()
    dialog = Gtk.Window(title="Add a line [*]", child=entry, transient_for=window, modal=True)
    entry.connect("activate", lambda _: (buffer.insert_at_cursor(f"{entry.props.text}\n"), dialog.destroy()))
    dialog.show_all()


def on_key(_widget, event):
    name = Gdk.keyval_name(event.keyval)
    if name == "s" and event.state & Gdk.ModifierType.CONTROL_MASK:
        DOCUMENT.write_text(buffer.props.text)
    elif name == "F2":
        ask()
    elif name == "F3":
        SETTING.parent.mkdir(parents=True)
        SETTING.write_text("Dear all\n")


window = Gtk.Window(title="Jotter", child=text)
window.connect("key-press-event", on_key)
window.show_all()
Gtk.main()
