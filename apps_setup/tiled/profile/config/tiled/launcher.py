"""Starts Tiled, and passes wgym's peeks on to extensions/peek.js, over the sandbox's own loopback."""

import os
import runpy
import select
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

DESKTOP, DRAFTS = Path.home() / "Desktop", Path.home() / ".drafts"
ADDRESS = ("127.0.0.1", 47811)
PATIENCE_SECONDS = 10


def serve(peeks: Any, server: socket.socket, ended: int) -> None:
    def is_waiting() -> bool:
        return server.fileno() in select.select([server.fileno(), ended], [], [], PATIENCE_SECONDS)[0]

    def take() -> list[Path] | None:
        if not is_waiting():
            return None
        with server.accept()[0] as request:
            request.recv(2**12)
            request.sendall(b"HTTP/1.0 204 No Content\r\n\r\n")
        if not is_waiting():
            return None
        drafts = [path for path in DRAFTS.rglob("*") if path.is_file()]
        return [draft.replace(peeks.place_for(DESKTOP / draft.relative_to(DRAFTS))) for draft in drafts]

    while ended not in select.select([peeks, ended], [], [])[0]:
        peeks.answer(take)


with socket.create_server(ADDRESS) as listener, subprocess.Popen(["tiled", *sys.argv[1:]]) as tiled:
    serve(runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"](), listener, os.pidfd_open(tiled.pid))
sys.exit(tiled.returncode)
