"""A sandbox's threads, from its own /proc."""

import os


class Threads:
    """Each is named by its folder, as `pid/task/tid`. Reading one that has ended raises OSError."""

    def __init__(self, proc: int) -> None:
        self._proc = proc

    def processes(self) -> list[str]:
        return [pid for pid in self._entries("") if pid.isdigit()]

    def all(self) -> list[str]:
        return [f"{pid}/task/{tid}" for pid in self.processes() for tid in self._entries(f"{pid}/task")]

    def state(self, thread: str) -> bytes:
        return self.read(f"{thread}/stat").rpartition(b") ")[2][:1]

    def open_files(self, pid: str) -> list[str]:
        return [os.readlink(f"{pid}/fd/{number}", dir_fd=self._proc) for number in self._entries(f"{pid}/fd")]

    def read(self, path: str, size: int = 512, offset: int = 0) -> bytes:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
        try:
            return os.pread(descriptor, size, offset)
        finally:
            os.close(descriptor)

    def _entries(self, folder: str) -> list[str]:
        try:
            return os.listdir(f"/proc/self/fd/{self._proc}/{folder}")  # noqa: PTH208  (pathlib is too slow)
        except OSError:
            return []


def is_init(pid_or_thread: str) -> bool:
    """Pid 1 is ours, and wakes only to watch the limits or to do as it is asked."""
    return pid_or_thread.partition("/")[0] == "1"
