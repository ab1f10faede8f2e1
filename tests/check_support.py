"""A task's folder, and desktops that began as it, for trying checks as task.toml words them."""

import io
import itertools
import sqlite3
from contextlib import closing

import openpyxl
import tomli
from PIL import Image

from wgym_desktop.catalog.checks import parse_check
from wgym_desktop.model.snapshot import Snapshot


class DesktopWindow:
    def __init__(self, folder, files=None):
        self._folder, self._count, self._files = folder, itertools.count(), files or {}
        self.start = self.state()

    def state(self, files=None, answer=None):
        """The start, with these files written. None deletes one."""
        folder = self._folder / str(next(self._count))
        folder.mkdir(parents=True)
        for name, content in (self._files | (files or {})).items():
            if content is not None:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Snapshot(folder, answer=answer)

    def check(self, written, *, guard=False, stages=()):
        data, *others = (
            tomli.loads(f"check = {each}")["check"] if isinstance(each, str) else each
            for each in (written, *stages)
        )
        return parse_check(data, self.start.folder, guard=guard, stages=others)

    def judge(self, written, files=None, *, guard=False, answer=None):
        return self.check(written, guard=guard)(self.state(files, answer), self.start)


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def picture(*patches, size=(40, 20), kind="PNG"):
    image = Image.new("RGB", size, "white")
    for colour, box in patches:
        image.paste(colour, box)
    image.save(saved := io.BytesIO(), kind, quality=95, subsampling=0)
    return saved.getvalue()
