"""Whether a seed changes anything in a task."""

import ast

from wgym_desktop.common.files import read_table, read_text
from wgym_desktop.common.python_syntax import parse_python
from wgym_desktop.model.task import Task


def varies_with_seed(task: Task) -> bool:
    """A task.toml may have no variables, and a task.py's `build` may never use its seed."""
    path = task.folder / "task.py"
    if task.builtin or task.hooks or task.is_typed:
        return task.builtin
    if not path.exists():
        return bool(read_table(task.folder / "task.toml").get("variables"))
    for node in parse_python(read_text(path)).body:
        if isinstance(node, ast.FunctionDef) and node.name == "build" and node.args.args:
            seed = node.args.args[0].arg
            return any(isinstance(each, ast.Name) and each.id == seed for each in ast.walk(node))
    return True
