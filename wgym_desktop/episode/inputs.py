"""A task's input files for one seed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.task import Task
from wgym_desktop.sandbox.home import scratch


@contextmanager
def prepared_inputs(task: Task) -> Iterator[Path]:
    """The task's `input` folder, and whatever its Python adds to that."""
    fixed = task.folder / "input"
    with scratch() as folder:
        if task.workflow.write_inputs is None:
            yield fixed if fixed.is_dir() else folder
            return
        if fixed.is_dir():
            shutil.copytree(fixed, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
            folder.chmod(0o700)
        try:
            task.workflow.write_inputs(folder)
        except Exception as error:
            raise WgymError(f"{task.folder / 'task.py'} could not write its inputs: {error!r}") from error
        for document in filter(None, task.documents):
            if not folder.joinpath(*Path(document).parts[1:]).exists():
                raise WgymError(f"{task.folder / 'task.py'} wrote no {document}, which task.toml opens")
        yield folder
