"""Learning from Linux that nothing in some folders was written, without looking at each file."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class WriteWatch:
    """Where it cannot watch, as on another system or past inotify's limits, it vouches for nothing."""

    def __init__(self) -> None:
        self._inotify: Any = None
        self._usable = sys.platform == "linux"

    @property
    def is_on(self) -> bool:
        return self._inotify is not None

    def add(self, folders: Iterable[Path]) -> None:
        """Not their subfolders. What happened until now is forgotten."""
        if not self._usable:
            return
        from inotify_simple import INotify, flags, masks

        writes = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE | masks.MOVE
        try:
            self._inotify = self._inotify or INotify()
            for folder in folders:
                self._inotify.add_watch(folder, writes | flags.MOVE_SELF)
            self._inotify.read(timeout=0)
        except OSError:
            self.close()

    def saw_nothing(self) -> bool:
        """Since it was last asked."""
        return self.is_on and not self._inotify.read(timeout=0)

    def close(self) -> None:
        if self.is_on:
            self._inotify.close()
        self._inotify, self._usable = None, False
