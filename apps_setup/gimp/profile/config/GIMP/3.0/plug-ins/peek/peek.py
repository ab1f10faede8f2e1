#!/usr/bin/python3
"""Answers wgym's peeks. GIMP starts a persistent plug-in that takes no arguments by itself."""

import os
import runpy
import sys
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gimp", "3.0")
from gi.repository import Gimp, Gio, GLib  # noqa: E402

DRAFT = Path(GLib.get_user_runtime_dir(), "peek.xcf")


def packed(image: Any) -> bytes:
    """Unlike Gimp.file_save, the format's own procedure neither renames the image nor marks it as saved."""
    save = Gimp.get_pdb().lookup_procedure("gimp-xcf-save")
    options = save.create_config()
    options.set_property("image", image)
    options.set_property("file", Gio.File.new_for_path(str(DRAFT)))
    save.run(options)
    content = DRAFT.read_bytes()
    DRAFT.unlink()
    return content


def take(peeks: Any) -> list[Path]:
    copies = []
    for image in Gimp.get_images():
        file = image.get_xcf_file()
        if file and image.is_dirty() and (place := peeks.place_for(file.get_path())):
            content = packed(image)
            if not place.exists() or place.read_bytes() != content:
                place.write_bytes(content)
            copies.append(place)
    return copies


def serve(procedure: Any, *_: object) -> None:
    peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()

    def answer(*_: object) -> bool:
        peeks.answer(lambda: take(peeks))
        return True

    procedure.persistent_ready()
    plug_in = procedure.get_plug_in()
    plug_in.set_pdb_error_handler(Gimp.PDBErrorHandler.PLUGIN)  # Or a failure would show on the screen.
    plug_in.persistent_enable()
    GLib.io_add_watch(peeks.fileno(), GLib.PRIORITY_DEFAULT, GLib.IOCondition.IN, answer)
    GLib.MainLoop().run()


class Peek(Gimp.PlugIn):  # type: ignore[misc]
    def do_set_i18n(self, _: str) -> bool:
        return False

    def do_query_procedures(self) -> list[str]:
        return ["extension-wgym-peek"] * ("WGYM_PEEK" in os.environ)

    def do_create_procedure(self, name: str) -> Any:
        return Gimp.Procedure.new(self, name, Gimp.PDBProcType.PERSISTENT, serve, None)


Gimp.main(Peek.__gtype__, sys.argv)
