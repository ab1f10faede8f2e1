"""Which build of a user's task.py a run's checks must come from."""

from wgym_desktop.catalog.building import PYTHON
from wgym_desktop.catalog.fingerprint import task_hash
from wgym_desktop.model.events import Header
from wgym_desktop.model.task import Task
from wgym_desktop.model.version import __version__


def recorded_build(header: Header, task: Task) -> str | None:
    """That which wrote the run's inputs. If the code has changed since, the task must at least repeat now."""
    if not (header.build and task.build) or header.build == task.build:
        return task.build
    same_wgym = header.build.startswith(PYTHON) and header.wgym == __version__
    return header.build if same_wgym and header.task_hash == task_hash(task) else task.build
