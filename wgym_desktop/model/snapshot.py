"""The state that a check reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from wgym_desktop.model.facts import Facts
from wgym_desktop.model.results import Conclusive, missing, wrong


@dataclass(frozen=True)
class Snapshot:
    """Copies of the regular files under ~/Desktop at one moment."""

    folder: Path
    refused: Mapping[str, str] = field(default_factory=dict)
    """What was there but was not copied, such as a link or a pipe, by path."""
    answer: str | None = None
    gave_up: bool = False
    """Whether the agent called the task infeasible."""
    changed: frozenset[str] | None = None
    """The files that were added, changed or removed since the start, where the record has told."""
    facts: Mapping[str, Facts] = field(default_factory=dict)
    """For some files, what to take in place of reading them."""
    digest: str | None = None
    """The record's name for exactly these files."""
    read: dict[object, Any] | None = field(default=None, compare=False, repr=False)
    """What has been read so far, if the files are known to stay as they are."""

    def file(self, name: str) -> Path:
        """The copy of `name`. If there is none, that settles the calling check."""
        path = PurePosixPath(name)
        for part in map(str, (path, *path.parents)):
            if part in self.refused:
                raise Conclusive(wrong(name, expected="a regular file", found=self.refused[part]))
        if not (self.folder / name).is_file():
            raise Conclusive(missing(name, expected="a file"))
        return self.folder / name
