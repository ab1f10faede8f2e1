"""An app's side of a peek. Its start-up script loads this file, which $WGYM_PEEK names.

Between two actions wgym asks, and the app leaves a copy of each document with unsaved changes in a folder
of its own, at the path that the document has under ~/Desktop.
"""

import contextlib
import os
import signal
import socket
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

MEMBER = os.environ["WGYM_MEMBER"]
"""Which of the desktop's apps this is."""
ADDRESS = f"/run/user/1000/peek{MEMBER}"
DESKTOP, COPIES = Path("/home/user/Desktop"), Path(f"/home/user/.peek{MEMBER}")


class Peeks:
    def __init__(self) -> None:
        Path(ADDRESS).unlink(missing_ok=True)  # The app may have been reopened.
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(ADDRESS)
        self._socket.setblocking(False)

    def fileno(self) -> int:
        """Readable when a peek is wanted."""
        return self._socket.fileno()

    def place_for(self, document: str) -> Path | None:
        """Where its copy goes. None if it is not under ~/Desktop."""
        if not Path(document).is_relative_to(DESKTOP):
            return None
        place = COPIES / Path(document).relative_to(DESKTOP)
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def answer(self, take: Callable[[], Iterable[Path] | None]) -> None:
        """Returns at once if nothing is asked.

        `take` gives the copies that now stand, rewriting only those that are out of date, or None if the app
        must not be touched at this moment.
        """
        # A pipe that is already closed belongs to a request that wgym gave up on. It may be acting again.
        with contextlib.suppress(BlockingIOError, BrokenPipeError):
            _, [pipe], _, _ = socket.recv_fds(self._socket, 16, 1)
            # The Python inside Blender or FreeCAD does not ignore this, so a closed pipe would kill the app.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
            with os.fdopen(pipe, "wb", buffering=0) as reply:
                reply.write(b".")
                if self._took(take):
                    reply.write(b"taken")

    def _took(self, take: Callable[[], Iterable[Path] | None]) -> bool:
        try:
            if (copies := take()) is None:
                return False
            for stale in {path for path in COPIES.rglob("*") if path.is_file()} - set(copies):
                stale.unlink()
        except Exception:
            os.write(2, traceback.format_exc().encode())  # An app may show sys.stderr on its screen.
            return False
        return True
