"""A person's name and note for a run, which are kept beside its record, and deleting a run."""

import json
from pathlib import Path

from wgym_desktop.common.secrets import redacted
from wgym_desktop.model.errors import InputError
from wgym_desktop.runs.run import ANNOTATION_FILE, Annotation, read_annotation, read_header
from wgym_desktop.sandbox.ownership import remove_unless_in_use, strangers_in_run, writing_file


def annotate(folder: Path, *, label: str | None = None, note: str | None = None) -> Annotation:
    """What is None stays as it was, and an empty text removes it."""
    _check_is_folder(folder)
    given = {name: text for name, text in {"label": label, "note": note}.items() if text is not None}
    annotation = read_annotation(folder).model_copy(update=redacted(given))
    if given:
        with writing_file(folder / ANNOTATION_FILE) as partial:
            partial.write_text(json.dumps(annotation.model_dump(), indent=2) + "\n")
    return annotation


def check_deletable(folder: Path) -> None:
    _check_is_folder(folder)
    if strangers := sorted(strangers_in_run(folder) - {ANNOTATION_FILE}):
        raise InputError(f"{folder} holds {strangers[0]}, which wgym did not put there. Move that first.")


def delete(folder: Path) -> None:
    """Its forks are whole without it."""
    check_deletable(folder)
    if not remove_unless_in_use(folder.resolve()):
        raise InputError(f"{folder} is being played, or cannot be written to")


def _check_is_folder(folder: Path) -> None:
    read_header(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is a .zip, which wgym never changes")
