"""Whether a whole desktop is asleep, with no timer about to wake it. Then its screen cannot change."""

import math
import platform
import struct
import time

from wgym_desktop.desktops.threads import Threads, is_init

# System calls by their x86-64 numbers. The values say which argument holds the timeout.
_KNOWN_MACHINE = platform.machine() == "x86_64"
_UNTIMED = {0, 34, 43, 45, 47, 61, 130, 247, 288}
"""read, pause, accept, recvfrom, recvmsg, wait4, rt_sigsuspend, waitid and accept4."""
_IN_MILLISECONDS = {7: 2, 232: 3, 281: 3}
"""poll, epoll_wait and epoll_pwait."""
_IN_A_TIMESPEC = {202: 3, 270: 4, 271: 2, 441: 3}
"""futex, pselect6, ppoll and epoll_pwait2."""
_FUTEX, _FUTEX_UNTIL, _FUTEX_REAL_CLOCK = 202, 9, 256


class Timers:
    """The answer is no wherever it cannot tell, and the caller then waits as if it had not asked."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._suspect: str | None = None
        """The thread that last stood in the way. It usually still does, and is one read instead of many."""

    def none_within(self, seconds: float) -> bool:
        """Whether every thread is asleep, and none of them for `seconds` or less."""
        try:
            return _KNOWN_MACHINE and self._all_asleep(seconds)
        except (OSError, ValueError, OverflowError, struct.error):
            self._suspect = None
            return False

    def _all_asleep(self, seconds: float) -> bool:
        if self._suspect and self._timeout(self._suspect) <= seconds:
            return False
        before = self._times_run()
        self._suspect = next((thread for thread in before if self._timeout(thread) <= seconds), None)
        # They are read one by one, so a thread that ran meanwhile may have woken one already passed.
        return not self._suspect and not self._has_timer_files() and self._times_run() == before

    def _times_run(self) -> dict[str, bytes]:
        return {thread: self._threads.read(f"{thread}/schedstat") for thread in self._threads.all()}

    def _has_timer_files(self) -> bool:
        """A thread that waits on one shows no timeout."""
        others = (pid for pid in self._threads.processes() if not is_init(pid))
        return any("anon_inode:[timerfd]" in self._threads.open_files(pid) for pid in others)

    def _ticks_idly(self, thread: str) -> bool:
        """Our taskbar looks for a compositor twice a second, and has no timer that draws."""
        return is_init(thread) or self._threads.read(f"{thread}/comm") == b"tint2\n"

    def _timeout(self, thread: str) -> float:
        """In seconds. It is 0 for a thread that is awake, or in a call that is not known here."""
        state = self._threads.state(thread)
        if state == b"Z" or (state == b"S" and self._ticks_idly(thread)):
            return math.inf
        words = self._threads.read(f"{thread}/syscall").split() if state == b"S" else []
        if len(words) < 7:
            return 0
        call, *arguments = (int(word, 0) for word in words)
        if call in _IN_MILLISECONDS:
            # As a C int, in which any negative number means no timeout.
            milliseconds = arguments[_IN_MILLISECONDS[call]] % 2**32
            return milliseconds / 1000 if milliseconds < 2**31 else math.inf
        if call not in _IN_A_TIMESPEC:
            return math.inf if call in _UNTIMED else 0
        if not (address := arguments[_IN_A_TIMESPEC[call]]):
            return math.inf
        seconds, nanoseconds = struct.unpack("=qq", self._threads.read(f"{thread}/mem", 16, address))
        timeout: float = seconds + nanoseconds / 1e9
        if call == _FUTEX and arguments[1] & 0x7F == _FUTEX_UNTIL:
            return timeout - (time.time() if arguments[1] & _FUTEX_REAL_CLOCK else time.monotonic())
        return timeout
