"""The tasks that a window offers: the built-in ones, and those of the user's that it has been shown."""

import sys

from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.model.task import Task


class Shelf:
    def __init__(self) -> None:
        self._builtin: list[Task] = []
        self._own: dict[str, Task] = {}

    def add(self, task: Task) -> None:
        if not task.builtin:
            self._own[task.source] = task

    def read(self) -> list[tuple[Task, bool]]:
        """With whether each needs no install. The first call takes seconds."""
        self._builtin = self._builtin or list(map(load_task, task_ids()))
        return [(task, needs_no_install(task)) for task in (*self._builtin, *self._own.values())]


def needs_no_install(task: Task) -> bool:
    if sys.platform != "linux":
        return True  # Only the user's own executables run here.
    from wgym_desktop.sandbox.install import installed

    return installed(task.app) is not None
