"""Serves the live page, on loopback alone and only to whoever has its token."""

import contextlib
import getpass
import re
import secrets
import socket
import socketserver
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from wgym_desktop.export.live_commands import CONTROLS, HELP, Command
from wgym_desktop.export.live_feed import Feed
from wgym_desktop.export.page import document
from wgym_desktop.model.errors import ActionError, InputError, WgymError
from wgym_desktop.session.episode import Episode

_MAX_BODY = 2**20
_QUIET_SECONDS = 4
"""A page that has asked for nothing for this long is closed."""
_LINGER_SECONDS = 30
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class LiveServer(socketserver.ThreadingTCPServer):
    """It takes its port as it is made, so that a busy one is refused before a run's folder exists."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would share the port with another program.
    request_queue_size = 32
    feed: Feed

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"--web cannot listen on port {port}: {error.strerror}") from None
        self.token = secrets.token_urlsafe(24)
        self.pages: dict[str, float] = {}
        """When each that still lacks something last asked."""
        self._serving = threading.Thread(target=self.serve_forever, args=[0.05], name="web", daemon=True)

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}/?token={self.token}"

    @property
    def invitation(self) -> str:
        port, machine = self.server_address[1], socket.gethostname()
        with contextlib.suppress(KeyError, OSError):  # A container's user may have no name.
            machine = f"{getpass.getuser()}@{machine}"
        tunnel = f"ssh -L {port}:127.0.0.1:{port} {machine}"
        return f"Watch it at {self.address}\nFrom another machine, first run: {tunnel}"

    def show(self, episode: Episode) -> None:
        self.feed = Feed(episode)
        self._serving.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Open pages are given time to take the rest of the run. With none, it ends at once."""
        if self._serving.is_alive():
            deadline = time.monotonic() + _LINGER_SECONDS * bool(self.feed.episode.run.verdict)
            while time.monotonic() < min(
                deadline, max(self.pages.copy().values(), default=0) + _QUIET_SECONDS
            ):
                time.sleep(0.05)
            self.shutdown()
        self.server_close()

    def handle_error(
        self, request: socket.socket | tuple[bytes, socket.socket], client_address: object
    ) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab was closed.
            super().handle_error(request, str(client_address))


class _Handler(BaseHTTPRequestHandler):
    server: LiveServer
    timeout = 30

    def do_GET(self) -> None:
        if (query := self._admitted()) is None:
            return
        feed, path = self.server.feed, urlsplit(self.path).path
        if "page" in query and path != "/screen":
            self.server.pages[query["page"]] = time.monotonic()
        try:
            match path:
                case "/":
                    self._send(document("Live", None), "text/html; charset=utf-8")
                case "/news":
                    counts = {name: int(query.get(name, -1)) for name in ("events", "steps")}
                    self._send(feed.news(seen=query.get("seen", ""), **counts).encode(), "application/json")
                case "/screen":
                    version, picture = feed.screen(query.get("seen", ""))
                    self._send(picture, "image/jpeg", ETag=version if picture else "")
                case "/picture":
                    picture = feed.index.pictures[int(query["number"])].as_stored()
                    self._send(picture, "image/png" if picture.startswith(b"\x89PNG") else "image/webp")
                case _:
                    self._refuse(
                        HTTPStatus.METHOD_NOT_ALLOWED if path in CONTROLS | HELP else HTTPStatus.NOT_FOUND
                    )
        except (ValueError, LookupError):
            self._refuse(HTTPStatus.BAD_REQUEST)
        except WgymError:
            self._refuse(HTTPStatus.GONE)  # The run's folder was deleted, or the desktop has just stopped.

    def do_POST(self) -> None:
        if (query := self._admitted()) is None:
            return
        path = urlsplit(self.path).path
        if command := (CONTROLS | (HELP if self.server.feed.takes_help else {})).get(path):
            self._obey(command)
        elif path == "/leave":
            self._send(b"")
            self.server.pages.pop(query.get("page", ""), None)
        else:
            self._refuse(HTTPStatus.NOT_FOUND)

    def _obey(self, command: Command) -> None:
        try:
            if not 0 <= (length := int(self.headers.get("Content-Length", 0))) <= _MAX_BODY:
                raise InputError("that is over a megabyte")
            messages = command(self.rfile.read(length).decode())
        except (InputError, ActionError, ValueError, TypeError, RecursionError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        else:
            for message in messages:
                self.server.feed.episode.gate.obey(message)
            self._send(b"")

    def log_message(self, format: str, *args: object) -> None:
        """Every address holds the token, so none is logged."""

    def _admitted(self) -> dict[str, str] | None:
        """The query. The port is not checked, as a tunnel may have another at its near end."""
        host, query = self.headers.get("Host", ""), dict(parse_qsl(self.path.partition("?")[2]))
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", host)
        is_own = self.headers.get("Origin") in (None, f"http://{host}")
        has_token = secrets.compare_digest(query.get("token", "").encode(), self.server.token.encode())
        if is_local and is_own and has_token:
            return query
        self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that wgym printed, with its token.")
        return None

    def _refuse(self, status: HTTPStatus, why: str = "") -> None:
        self._send(f"{why or status.phrase}\n".encode(errors="replace"), status=status)

    def _send(
        self, body: bytes, kind: str = "text/plain", status: HTTPStatus = HTTPStatus.OK, **more: str
    ) -> None:
        self.send_response(status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            **_HEADERS,
            **more,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
