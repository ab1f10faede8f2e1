"""Other tools' runs, as runs of ours. Nothing in them is executed, and nothing that they lack is made up."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from wgym_desktop.interop.importing import atif, cua, osworld, workflow_gym
from wgym_desktop.interop.importing.writing import write_run
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.run import Run, is_run
from wgym_desktop.runs.writer import default_folder
from wgym_desktop.sandbox.ownership import writing_folder

FORMATS = {"osworld": osworld, "workflow-gym": workflow_gym, "cua": cua, "atif": atif}
"""Each has `matches` and `read`, for the one file that stands for a run."""


class ImportedRun(Record):
    run: Path
    steps: int
    format: str


class Skipped(Record):
    path: Path
    why: str


class Imports(Record):
    runs: tuple[ImportedRun, ...]
    skipped: tuple[Skipped, ...]


def foreign_runs(path: Path) -> Iterator[tuple[str, Path]]:
    """Each with its format, at any depth. Links, hidden folders and runs of ours are passed over."""
    if not path.exists():
        raise InputError(f"there is no {path}")
    for folder, folders, names in os.walk(path) if path.is_dir() else [(str(path.parent), [], [path.name])]:
        folders[:] = sorted(each for each in folders if each[0] != "." and not is_run(Path(folder, each)))
        for file in (Path(folder, name) for name in sorted(names)):
            if name := next(
                (name for name, each in FORMATS.items() if file.is_file() and each.matches(file)), None
            ):
                folders[:] = folders if name == "atif" else []
                yield name, file


def imported_for_the_window(path: Path, report: Callable[[Progress], None]) -> list[Path]:
    """The runs of a folder in another tool's format, which go among wgym's own. Of any other, none."""
    if not path.exists() or is_run(path) or (path / "task.toml").exists() or not any(foreign_runs(path)):
        return []
    found = import_runs([path], None, report)
    if not found.runs:
        raise InputError(f"{found.skipped[0].path}: {found.skipped[0].why}")
    return [each.run for each in found.runs]


def import_runs(paths: Sequence[Path], out: Path | None, report: Callable[[Progress], None]) -> Imports:
    """One at a time. With no `out`, they go among wgym's own. One that is there already is left as it is."""
    found = list(dict.fromkeys((name, file.resolve()) for path in paths for name, file in foreign_runs(path)))
    if not found:
        raise InputError(f"found no run in a format that can be imported: {', '.join(FORMATS)}")
    runs, skipped = [], []
    for number, (name, file) in enumerate(found):
        report(Progress("Importing", number / len(found), str(file)))
        try:
            identity = hashlib.sha256(os.fsencode(file) + file.read_bytes()).hexdigest()[:32]
            stem = re.sub(r"[^\w-]+", "-", file.stem if name == "atif" else file.parent.name, flags=re.ASCII)
            stem, changed = stem.strip("-")[:80] or name, datetime.fromtimestamp(file.stat().st_mtime)
            folder = out / f"{stem}-{identity[:8]}" if out else default_folder(stem, changed, identity)
            if not is_run(folder):
                foreign = FORMATS[name].read(file)
                with writing_folder(folder) as partial:
                    write_run(foreign, name, identity, file, partial)
            runs.append(ImportedRun(run=folder.resolve(), steps=len(Run.open(folder).steps) - 1, format=name))
        except (WgymError, OSError) as error:
            skipped.append(Skipped(path=file, why=str(error)))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            skipped.append(Skipped(path=file, why=f"it is not in the format of {name}: {error!r:.300}"))
    return Imports(runs=tuple(runs), skipped=tuple(skipped))
