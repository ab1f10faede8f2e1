"""The tasks that a window offers: those of every pack, and those of the user's that it has been shown."""

import functools
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wgym_desktop.catalog.apps import app_ids, load_app
from wgym_desktop.catalog.indexing import listed
from wgym_desktop.catalog.listing import task_listing
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.app import PAIR_SIGN, App
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.task import Task


@dataclass(frozen=True)
class Offer:
    """A task that is listed, and is built only once it is chosen."""

    source: str
    row: dict[str, Any]
    """As `wgym tasks --json` has it. A task that is in no pack has no `pack`."""
    app: App
    installed: bool


@dataclass(frozen=True)
class Offers:
    tasks: list[Offer]
    problems: list[str]
    """One for each pack or task that is left out."""


class TaskCache:
    def __init__(self) -> None:
        self._shown: dict[str, Task] = {}
        self.remembered: Sequence[str] = ()
        """From an earlier start."""

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.remembered, *self._shown]))

    def add(self, task: Task) -> None:
        if not (task.builtin or task.is_typed or task.case):
            self._shown[task.source] = task

    def read(self) -> Offers:
        problems: list[str] = []
        self.remembered = [each for each in self.remembered if Path(each.partition("::")[0]).exists()]
        for source in (each for each in self.remembered if each not in self._shown):
            try:
                self.add(load_task(source))
            except WgymError as error:
                problems.append(f"Your task {Path(source).name} is left out: {error}")
        known = set(app_ids())

        @functools.cache
        def named(name: str) -> tuple[App, bool]:
            app = load_app(name)
            return app, _is_ready(app)

        offers = {
            source: Offer(source, listed(task), task.app, needs_no_install(task))
            for source, task in list(self._shown.items())
        }
        for row in task_listing(problems.append):
            try:
                if known.issuperset(row["app"].split(PAIR_SIGN)):
                    app, ready = named(row["app"])
                else:  # The task names its app by a path.
                    ready = _is_ready(app := load_task(row["id"]).app)
            except InputError as error:
                problems.append(f"A task of the pack {row['pack']} is left out: {error}")
                continue
            offers[row["id"]] = Offer(row["id"], row, app, ready)
        return Offers(list(offers.values()), problems)


def needs_no_install(task: Task) -> bool:
    return _is_ready(task.app)


def _is_ready(app: App) -> bool:
    if sys.platform != "linux":
        return True  # Only the user's own executables run here.
    from wgym_desktop.sandbox.install import installed

    return installed(app) is not None
