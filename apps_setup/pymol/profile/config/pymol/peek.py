"""Answers wgym's peeks. With no modified flag to ask, it compares the session with its last load or save."""

import io
import os
import pickle
import runpy
from pathlib import Path
from typing import Any

import pymol  # type: ignore[import-not-found]
from pymol import _cmd, cmd
from pymol.Qt import QtCore  # type: ignore[import-not-found]

NOT_WORK = ("main", "session", "cache", "wizard", "view_dict")
"""The window's size, and what `cmd.get_session` adds to the session proper."""


def pickled(session: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, 4)
    pickler.fast = True  # With no memo, equal sessions give equal bytes.
    pickler.dump({key: value for key, value in session.items() if key not in NOT_WORK})
    return buffer.getvalue()


def present() -> bytes:
    """`cmd.get_session` may print warnings, recall scenes and fill the cache."""
    session: dict[str, Any] = {}
    with cmd.lockcm:
        _cmd.get_session(cmd._COb, session, "", 0, 1, 0, 0.0)  # Whole, quiet, not binary, this version.
    return pickled(session)


class Copier:
    def __init__(self, peeks: Any) -> None:
        self._peeks = peeks
        self._file: tuple[Path, int] | None = None
        self._in_file = self._last_loaded_or_saved = b""
        pymol._session_save_tasks.append(self._note)
        pymol._session_restore_tasks.append(self._note)

    def _note(self, session: dict[str, Any], **_: object) -> bool:
        self._last_loaded_or_saved = present()
        return True

    def take(self) -> list[Path] | None:
        # A ray trace holds the lock, and a movie is exported by modal drawing.
        if not cmd.lock_api.acquire(blocking=False):
            return None
        try:
            return None if cmd.get_modal_draw() else self._copies()
        finally:
            cmd.lock_api.release()

    def _copies(self) -> list[Path]:
        document = Path(cmd.get("session_file")).resolve()
        if not document.is_file():
            return []
        if (file := (document, document.stat().st_mtime_ns)) != self._file:
            self._file, self._in_file = file, self._last_loaded_or_saved
        place: Path | None = self._peeks.place_for(str(document))
        if not place or (content := present()) == self._in_file:
            return []
        if not place.exists() or place.read_bytes() != content:
            place.write_bytes(content)
        return [place]


def serve(peeks: Any) -> None:
    copier, app = Copier(peeks), QtCore.QCoreApplication.instance()
    notifier = QtCore.QSocketNotifier(peeks.fileno(), QtCore.QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda *_: peeks.answer(copier.take))


if "WGYM_PEEK" in os.environ:
    serve(runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]())
