"""Pixels, read from the file that Xvfb draws into. It costs the server nothing and cannot block."""

import os

import numpy as np

from wgym_desktop.model.frame import Pixels
from wgym_desktop.model.geometry import Screen


class Framebuffer:
    def __init__(self, descriptor: int, screen: Screen, server: int) -> None:
        """`server` is the X server's folder in /proc."""
        self._server = server
        self._latest: tuple[bytes, Pixels] | None = None
        self._descriptor = descriptor
        self._shape = (screen.height, screen.width)
        # An XWD file: a header and a colour map, then the pixels.
        self._offset = os.fstat(descriptor).st_size - screen.width * screen.height * 4

    def read(self, into: Pixels | None = None) -> Pixels:
        pixels = np.empty(self._shape, np.uint32) if into is None else into
        # Read and not mapped: the sandbox could shorten the file, and a mapping would then kill us.
        copied = os.preadv(self._descriptor, [pixels.data], self._offset)
        pixels.reshape(-1)[copied // 4 :] = 0
        pixels &= np.uint32(0xFFFFFF)
        return pixels

    def latest(self) -> Pixels:
        """Read again only if the server has run since, so that watching a still screen costs nothing."""
        ran = self._server_time()
        if self._latest is None or not ran or ran != self._latest[0]:
            self._latest = (ran, self.read())
        return self._latest[1]

    def _server_time(self) -> bytes:
        """Empty if the kernel does not count it."""
        try:
            descriptor = os.open("schedstat", os.O_RDONLY, dir_fd=self._server)
            with os.fdopen(descriptor, "rb", buffering=0) as file:
                return file.read(128).strip(b"0 \n")
        except OSError:
            return b""
