"""Answers wgym's peeks with a copy of the open file, while that has unsaved changes."""

import ctypes
import os
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]

POLL_SECONDS = 0.02


def undo_steps() -> bytes:
    """Blender has no way to read its history but to print it."""
    flush, stdout = ctypes.CDLL(None).fflush, os.dup(1)
    with os.fdopen(os.memfd_create("undo"), "rb") as printed:
        try:
            flush(None)
            os.dup2(printed.fileno(), 1)
            bpy.context.window_manager.print_undo_steps()
            flush(None)
        finally:
            os.dup2(stdout, 1)
            os.close(stdout)
        printed.seek(0)
        return printed.read()


def frame_rates() -> list[float]:
    return [scene.render.fps / scene.render.fps_base for scene in bpy.data.scenes]


class Copier:
    def __init__(self, peeks: Any) -> None:
        self._peeks = peeks
        self._copied: tuple[Path, bytes] | None = None
        # Neither undoing past a save nor the Frame Rate menu marks the file as modified.
        self._undone = False
        self._saved_rates: list[float] = []

    def updated(self) -> None:
        """Some edits replace the last undo step, and so leave the history looking the same."""
        self._copied = None

    def undone(self) -> None:
        self._copied, self._undone = None, True

    def synced(self, path: str) -> None:
        if path == bpy.data.filepath:
            self._copied, self._undone, self._saved_rates = None, False, frame_rates()

    def poll(self) -> float:
        self._peeks.answer(self._take)
        return POLL_SECONDS

    def _take(self) -> list[Path] | None:
        windows = bpy.context.window_manager.windows
        if any(window.modal_operators for window in windows) or bpy.app.is_job_running("RENDER"):
            return None
        unsaved = bpy.data.is_dirty or self._undone or frame_rates() != self._saved_rates
        place = self._peeks.place_for(bpy.data.filepath) if unsaved else None
        if place is None:
            self._copied = None
            return []
        if bpy.data.use_autopack:
            return None  # Saving would pack images into the open file too.
        if (state := (place, undo_steps())) != self._copied:
            # Called from a script, this leaves no report, no recent file and no remembered options.
            bpy.ops.wm.save_as_mainfile(filepath=str(place), copy=True, relative_remap=False, compress=True)
            self._copied = state
        return [place]


def register() -> None:
    if "WGYM_PEEK" not in os.environ or bpy.app.background:
        return
    copier, handlers = Copier(runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()), bpy.app.handlers
    hooks: list[tuple[Any, Callable[..., None]]] = [
        (handlers.depsgraph_update_post, lambda *_: copier.updated()),
        (handlers.undo_post, lambda *_: copier.undone()),
        (handlers.redo_post, lambda *_: copier.undone()),
        (handlers.save_post, lambda path, *_: copier.synced(path)),
        (handlers.load_post, lambda path, *_: copier.synced(path)),
    ]
    for event, hook in hooks:
        event.append(handlers.persistent(hook))
    bpy.app.timers.register(copier.poll, persistent=True)


def unregister() -> None:
    """Blender expects one."""
