"""Answers wgym's peeks from beside Audacity, which writes each edit to its project's autosave table.

In a copy of the project, that document takes the saved one's place. Only copies are opened as databases.
"""

import os
import runpy
import select
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

DESKTOP = Path("/home/user/Desktop")


class Projects:
    def __init__(self, peeks: Any) -> None:
        self._peeks = peeks
        self._copies: dict[Path, tuple[object, list[Path]]] = {}

    def take(self) -> list[Path] | None:
        places = []
        for log in DESKTOP.rglob("*.aup3-wal"):  # Only an open project has one.
            project = log.with_suffix(".aup3")
            version = version_of(project, log)
            if project not in self._copies or self._copies[project][0] != version:
                self._copies[project] = version, self._copy(project, log)
                if version_of(project, log) != version:
                    return None
            places += self._copies[project][1]
        return places

    def _copy(self, project: Path, log: Path) -> list[Path]:
        """Nothing, if all is saved."""
        copy, copied_log = (shutil.copyfile(path, self._peeks.place_for(path)) for path in (project, log))
        with closing(sqlite3.connect(copy)) as connection, connection:
            unsaved = connection.execute("replace into project select * from autosave").rowcount
        copied_log.write_bytes(b"")  # It hides the real log, which does not belong with this copy.
        return [copy, copied_log] if unsaved else []


def version_of(*paths: Path) -> object:
    return [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, paths)]


def serve(peeks: Any) -> None:
    projects = Projects(peeks)
    while select.select([peeks], [], []):
        peeks.answer(projects.take)


if "WGYM_PEEK" in os.environ:
    serve(runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]())
