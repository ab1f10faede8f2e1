"""Reading an artifact with the app that made it, for formats that have no library of their own."""

import atexit
import hashlib
import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wgym_desktop.sdk import Conclusive, Snapshot, WgymError, wrong

if TYPE_CHECKING:
    from wgym_desktop.sdk.headless import Resident

_KEPT = 8

_residents: dict[Path, "Resident"] = {}
_read: dict[tuple[object, ...], bytes] = {}
"""Each of a task's checks reads the same few files. The latest to be used is last."""
_in_use = threading.Lock()
"""Validation reads from several threads, and an app reads one file at a time."""


def read_with(
    app: str, command: Sequence[str], script: Path, snapshot: Snapshot, name: str, *, also: Sequence[str] = ()
) -> Any:
    """What `read(name)` in the script returns, run by the app. `command` runs a Python file named after it.

    It runs in a stand-in for ~/Desktop that holds the file `name`, and whichever of `also` exist. A script
    that finds the file corrupt gives `{"unreadable": WHY}`.
    """
    from wgym_desktop.sdk.headless import Resident

    files = {name: snapshot.file(name)}
    files |= {each: snapshot.folder / each for each in also if (snapshot.folder / each).is_file()}
    key = (script, *((each, hashlib.sha256(path.read_bytes()).digest()) for each, path in files.items()))
    with _in_use:
        if key not in _read:
            if script not in _residents:
                _residents[script] = Resident(app, command, script)
            try:
                _read[key] = _residents[script].read(name, files)
            except WgymError:
                _residents.pop(script).close()
                raise
        _read[key] = _read.pop(key)
        if len(_read) > _KEPT:
            del _read[next(iter(_read))]
        content = json.loads(_read[key])
    if isinstance(content, dict) and "unreadable" in content:
        raise Conclusive(wrong(name, expected="a file that opens", found=content["unreadable"]))
    return content


@atexit.register
def close_readers() -> None:
    while _residents:
        _residents.popitem()[1].close()
