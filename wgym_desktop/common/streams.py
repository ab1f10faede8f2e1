"""Standard output and error, made safe for a run that may outlast whoever is reading them."""

import errno
import io
import os
import sys
from typing import Any, BinaryIO

from wgym_desktop.common.secrets import redacted


def guard_streams() -> None:
    """No print fails for its encoding or its reader. Agents print to standard error, so that is cleaned."""
    for name in ("stdout", "stderr"):
        if stream := getattr(sys, name):
            stream.flush()
            guarded = io.BufferedWriter(_GuardedStream(stream.buffer, cleans=name == "stderr"), 2**20)
            setattr(sys, name, io.TextIOWrapper(guarded, stream.encoding, "replace", line_buffering=True))


def cleaned(printed: bytes) -> bytes:
    return os.fsencode(redacted(os.fsdecode(printed)))


class _GuardedStream(io.FileIO):
    def __init__(self, stream: BinaryIO, *, cleans: bool) -> None:
        super().__init__(stream.fileno(), "w", closefd=False)
        self._stream = stream
        self._cleans = cleans

    def write(self, data: Any) -> int:
        try:
            self._stream.write(cleaned(bytes(data)) if self._cleans else data)
            self._stream.flush()
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO):  # As after `| head`, or a dropped SSH session.
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
        return len(data)
