"""Writing a run as it happens. Blobs land before the event that names them."""

import contextlib
import errno
import json
import os
import re
import tempfile
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from wgym_desktop.common.secrets import redacted
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Ended, Header, Judged, StoredEvent
from wgym_desktop.runs.frames import FrameStore
from wgym_desktop.runs.run import EVENTS_FILE, FORMAT, Run, withheld_header
from wgym_desktop.runs.store import HEADER_FILE
from wgym_desktop.runs.trust import signed
from wgym_desktop.sandbox.home import home_folder, in_words
from wgym_desktop.sandbox.ownership import make_new_folder, mark_in_use

RESERVE_BYTES = 2**20
"""Held until the run ends, so that even on a full disk it gets its ending and its verdict."""
_HEADER_TEXTS = {"title", "instruction", "stages", "guards", "agent", "model", "label", "params"}
"""Its other fields name things that must be found again."""

RecordT = TypeVar("RecordT", bound=Record)


def default_folder(task: str, started: datetime, run_id: str) -> Path:
    task = re.sub(r"[^\w-]+", "-", task)
    return home_folder("runs") / f"{started.astimezone():%Y%m%d-%H%M%S}-{task}-{run_id[:4]}"


class RunWriter:
    def __init__(self, folder: Path, header: Header, disguise: Header | None = None) -> None:
        """Until the run ends, its folder holds `disguise`, and `header` waits in wgym's home."""
        header = signed(_without_secrets(header, _HEADER_TEXTS))
        self.run = Run(folder.resolve(), header)
        self._is_disguised = disguise is not None
        self._withheld: list[StoredEvent] = []
        make_new_folder(folder)
        try:
            self.run.blobs.folder.mkdir()  # Of two runs that were given one folder, only the first gets by.
        except OSError as error:
            raise InputError(f"cannot create the run in {folder}: {error.strerror}") from None
        self._reserve = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        partial = folder / f".{HEADER_FILE}"
        try:
            self._reserve.write(os.urandom(RESERVE_BYTES))  # Zeros take no room on a disk that compresses.
            if disguise:
                home_folder(withheld_header(header.id).parent.name)
                withheld_header(header.id).write_text(_as_json(header))
            partial.write_text(
                _as_json(signed(_without_secrets(disguise, _HEADER_TEXTS)) if disguise else header)
            )
        except OSError as error:
            self._reserve.close()
            partial.unlink(missing_ok=True)
            self.run.blobs.folder.rmdir()
            raise WgymError(f"cannot create the run in {folder}: {in_words(error)}") from None
        self._playing = (folder / EVENTS_FILE).open("ab")
        mark_in_use(self._playing)
        partial.replace(folder / HEADER_FILE)
        self.frames = FrameStore(self.run.blobs)

    def append(self, event: StoredEvent) -> StoredEvent:
        """Gives the event as it is stored, which is also what may be shown."""
        if isinstance(event, Ended):
            self._reserve.close()
            self._unmask()
        self._write(event := _without_secrets(event))
        self.run.add(event)
        if isinstance(event, Judged):
            self._playing.close()
        return event

    def withhold(self, event: StoredEvent) -> StoredEvent:
        """For what an agent must not find in the folder. It reaches the disk on `release`."""
        self._withheld.append(event := _without_secrets(event))
        self.run.add(event)
        return event

    def release(self) -> None:
        while self._withheld:
            self._write(self._withheld.pop(0))

    def close(self) -> None:
        """For a run that gets no ending and no verdict."""
        self._reserve.close()
        self._playing.close()

    def _unmask(self) -> None:
        if self._is_disguised:
            # If this fails, the header stays in the home folder, where it is still found.
            with contextlib.suppress(OSError):
                (partial := self.run.folder / f".{HEADER_FILE}").write_text(_as_json(self.run.header))
                partial.replace(self.run.folder / HEADER_FILE)
                withheld_header(self.run.header.id).unlink()

    def _write(self, event: StoredEvent) -> None:
        # ASCII, so that half a surrogate pair from a model is stored like any other text.
        line = json.dumps(event.model_dump(), separators=(",", ":")).encode() + b"\n"
        with (self.run.folder / EVENTS_FILE).open("ab", buffering=0) as file:
            size = file.tell()
            if file.write(line) < len(line):
                file.truncate(size)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), file.name)


def _without_secrets(record: RecordT, only: set[str] | None = None) -> RecordT:
    fields = record.model_dump(include=only)
    if (clean := redacted(fields)) == fields:
        return record
    return type(record).model_validate(record.model_dump() | clean)


def _as_json(header: Header) -> str:
    return json.dumps({"format": FORMAT, **header.model_dump(mode="json")}, indent=2) + "\n"
