"""The feasible task that an infeasible variant must look like."""

from wgym_desktop.catalog.tasks import defining_folder, load_task, task_ids
from wgym_desktop.model.task import Task


def original_of(task: Task) -> Task:
    """On the same seed and level. A feasible task is its own."""
    if task.feasible:
        return task
    alike = (name for name in task_ids() if name.endswith(f"/{task.folder.name}") and name != task.source)
    listed = (name for name in alike if defining_folder(name).resolve() == task.folder.resolve())
    source = next(listed, str(task.folder))
    return load_task(source, task.seed, task.level)
