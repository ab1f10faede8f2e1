"""Workbooks as an agent might leave them, built without Calc."""

import zipfile
from dataclasses import replace

from wgym_desktop.apps_setup.calc.workbook import Book
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot


def edited(book, sheet, **changes):
    return Book(book.file, [replace(each, **changes) if each.name == sheet else each for each in book.sheets])


def filled(book, sheet, columns):
    """`columns` are by heading and then by key."""
    key = book[sheet].key
    rows = [
        row | {heading: values[row[key]] for heading, values in columns.items() if row[key] in values}
        for row in book[sheet].rows
    ]
    return edited(book, sheet, rows=rows)


def saved(folder, book, answer=None):
    (folder / "input").mkdir(parents=True, exist_ok=True)
    book.write(folder / "input", "#000000")
    return Snapshot(folder, answer=answer)


def rewrite(path, old, new, part="content.xml", count=1):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in files[part]
    files[part] = files[part].replace(old.encode(), new.encode(), count)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def result(check, now, start):
    try:
        return check(now, start)
    except Conclusive as settled:
        return settled.result


def failures(workflow, now, start):
    """The stages and guards that do not pass."""
    found = {
        each.name: result(each.check, now, start).status for each in (*workflow.stages, *workflow.guards)
    }
    return {name: status for name, status in found.items() if status != "pass"}
