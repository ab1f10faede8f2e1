"""Documents: a read-only viewer for the PDFs, pictures and text under ~/Desktop.

A file manager would show the real clock, and offer ways to run commands.
"""

from pathlib import Path
from typing import Any

import gi

gi.require_version("GdkPixbuf", "2.0")
gi.require_version("Gtk", "3.0")
gi.require_version("Poppler", "0.18")
from gi.repository import GdkPixbuf, Gio, GLib, Gtk, Poppler  # noqa: E402

DESKTOP = Path.home() / "Desktop"
PAGE_SCALE = 1.25
MAX_TEXT = 2_000_000
HOUSEKEEPING = (".~lock.*", "*.lck", "*.LCK", "*-wal", "*-shm", "*-journal")
"""What apps leave beside a document while it is open."""


def page_view(page: Any) -> Any:
    def draw(_area: Any, canvas: Any) -> None:
        canvas.set_source_rgb(1, 1, 1)
        canvas.paint()
        canvas.scale(PAGE_SCALE, PAGE_SCALE)
        page.render(canvas)

    area = Gtk.DrawingArea(halign=Gtk.Align.CENTER)
    area.set_size_request(*(round(side * PAGE_SCALE) for side in page.get_size()))
    area.connect("draw", draw)
    return area


def content_type(path: Path) -> str:
    """It goes mostly by the name, and does not count every format that is text, such as .qif, as text."""
    try:
        return str(
            Gio.File.new_for_path(str(path)).query_info("standard::content-type", 0).get_content_type()
        )
    except GLib.Error:
        return "application/octet-stream"


def is_document(path: Path) -> bool:
    """As opposed to an app's own file, which may happen to be text."""
    kind = content_type(path)
    return kind == "application/pdf" or kind.startswith("image/") or Gio.content_type_is_a(kind, "text/plain")


def document_view(path: Path) -> Any:
    kind = content_type(path)
    if kind == "application/pdf":
        document = Poppler.Document.new_from_file(path.as_uri())
        pages = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12, margin=12, can_focus=True)
        for number in range(document.get_n_pages()):
            pages.add(page_view(document.get_page(number)))
        return pages
    if kind.startswith("image/") and GdkPixbuf.Pixbuf.get_file_info(str(path))[0]:
        return Gtk.Image.new_from_file(str(path))
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_TEXT) + ("\n[too long to show]" if file.read(1) else "")
    if "\0" in text:
        return None
    view = Gtk.TextView(editable=False, cursor_visible=False, monospace=True, left_margin=12, top_margin=12)
    view.set_wrap_mode(Gtk.WrapMode.WORD)
    view.get_buffer().set_text(text)
    return view


class Viewer:
    def __init__(self, application: Any) -> None:
        self.paths: list[Path] = []
        self.files = Gtk.ListBox(width_request=220)
        self.files.connect("row-selected", lambda _list, row: row and self.show(self.paths[row.get_index()]))
        self.body = Gtk.ScrolledWindow(hexpand=True)
        sidebar = Gtk.ScrolledWindow(hscrollbar_policy=Gtk.PolicyType.NEVER, child=self.files)
        columns = Gtk.Box()
        for part in (sidebar, Gtk.Separator(), self.body):
            columns.add(part)
        self.window = Gtk.ApplicationWindow(application=application, title="Documents", child=columns)
        self.window.set_default_icon_name("x-office-document")
        self.window.connect("notify::is-active", lambda *_: self.refresh())
        self.window.maximize()
        self.refresh()

    def refresh(self) -> None:
        files = (path for path in DESKTOP.rglob("*") if path.is_file())
        paths = sorted(path for path in files if not any(map(path.match, HOUSEKEEPING)))[:500]
        if paths == self.paths:
            return
        selected = self.files.get_selected_row()
        shown = self.paths[selected.get_index()] if selected else None
        self.files.unselect_all()
        self.files.foreach(self.files.remove)
        self.paths = paths
        for path in paths:
            self.files.add(Gtk.Label(label=str(path.relative_to(DESKTOP)), xalign=0, margin=6))
        self.window.show_all()
        # A log comes last, as some apps write one beside their document.
        for path in sorted(
            paths, key=lambda path: (path != shown, not is_document(path), path.suffix == ".log")
        ):
            if self.show(path):
                row = self.files.get_row_at_index(paths.index(path))
                self.files.select_row(row)
                row.grab_focus()
                break

    def show(self, path: Path) -> bool:
        try:
            view, reason = document_view(path), "This viewer shows PDFs, pictures and text."
        except (GLib.Error, OSError) as error:
            view, reason = None, f"This file cannot be shown: {error}"
        self.body.foreach(self.body.remove)
        self.body.add(view or Gtk.Label(label=reason))
        self.body.get_vadjustment().set_value(0)
        self.window.set_title(f"{path.name} - Documents")
        self.window.show_all()
        return view is not None


def activate(application: Any) -> None:
    window = application.get_active_window() or Viewer(application).window
    window.show_all()
    window.present()


if __name__ == "__main__":
    viewer = Gtk.Application(application_id="wgym.Documents")
    viewer.connect("activate", activate)
    viewer.run()
