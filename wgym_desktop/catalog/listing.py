"""What `wgym tasks` shows. Building every workflow takes seconds, so it is kept until the code changes."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any

import wgym_desktop
from wgym_desktop.model.errors import WgymError
from wgym_desktop.sandbox.home import home, scratch

_PACKAGE = Path(wgym_desktop.__file__).parent
_SOURCES = ("tasks", "apps_setup", "checkers", "catalog", "model")


def task_listing() -> list[dict[str, Any]]:
    path, version = home() / "wgym-tasks.json", _version()
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        return list(json.loads(path.read_bytes())[version])
    rows = _rows()
    if home().exists():  # A mere look leaves nothing on a machine where nothing is installed.
        with contextlib.suppress(OSError, WgymError), scratch() as folder:
            (folder / "new").write_text(json.dumps({version: rows}))
            (folder / "new").replace(path)
    return rows


def _version() -> str:
    stamps = []
    for source in _SOURCES:
        for parent, folders, names in os.walk(_PACKAGE / source):
            folders[:] = sorted(set(folders) - {"__pycache__", "profile"})
            for path in (Path(parent, name) for name in sorted(names)):
                status = path.stat()
                stamps.append((str(path), status.st_mtime_ns, status.st_size))
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


def _rows() -> list[dict[str, Any]]:
    from wgym_desktop.catalog.tasks import load_task, task_ids

    return [
        {
            "id": task.id,
            "title": task.title,
            "app": task.app.id,
            "domain": task.domain,
            "summary": task.summary,
            "subdomain": task.subdomain,
            "difficulty": task.difficulty,
            "feasible": task.feasible,
            "oracle_steps": task.oracle_steps,
            "stages": [stage.name for stage in task.workflow.stages],
            "skills": list(task.skills),
        }
        for task in map(load_task, task_ids())
    ]
