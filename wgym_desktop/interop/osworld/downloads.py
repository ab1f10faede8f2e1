"""A task's files from the web. Each is fetched once, outside the sandbox."""

import hashlib
import http.client
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path

from wgym_desktop.model.errors import Interrupted, WgymError, never
from wgym_desktop.sandbox.home import home_folder, scratch

MAX_BYTES = 512 * 2**20
_SILENT_SECONDS = 60


def fetched(url: str, name: str, stopped: Callable[[], bool] = never) -> Path:
    """`name` is what the task calls the file."""
    kept = home_folder("downloads") / hashlib.sha256(url.encode()).hexdigest()
    if not kept.exists():
        with scratch() as folder:
            try:
                _fetch(url, name, folder / "new", stopped)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise WgymError(
                    f"cannot download {name} from {url}: {error}. If you have the file, copy it to {kept}"
                ) from None
            (folder / "new").replace(kept)
    return kept


def _fetch(url: str, name: str, path: Path, stopped: Callable[[], bool]) -> None:
    address = urllib.parse.quote(url, safe="%/:=&?~#+!$,;'@()*[]")  # Some tasks leave spaces in.
    with urllib.request.urlopen(address, timeout=_SILENT_SECONDS) as response, path.open("wb") as file:
        if response.headers.get_content_type() == "text/html" and not name.endswith((".html", ".htm")):
            raise ValueError("it gives a web page, as when a link has expired or needs a sign-in")
        while chunk := response.read1(2**20):
            if stopped():
                raise Interrupted
            file.write(chunk)
            if file.tell() > MAX_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_BYTES // 2**20} MB")
        if response.length:
            raise ValueError("the connection closed before the end of the file")
