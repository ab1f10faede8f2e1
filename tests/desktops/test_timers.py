"""A wait is left out only when no thread could wake during it."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest

from tests.support import wait_until
from wgym_desktop.desktops.threads import Threads
from wgym_desktop.desktops.timers import Timers

PRELUDE = """
import ctypes, os, select, threading, time
libc = ctypes.CDLL(None)
def beside(work): threading.Thread(target=work).start()
print(flush=True)
"""


@contextlib.contextmanager
def watched(code):
    """The timers of one process, which ends up waiting for input that never comes."""
    command = [sys.executable, "-S", "-c", f"{PRELUDE}{code}\nos.read(0, 1)"]
    proc = os.open("/proc", os.O_RDONLY)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        threads = Threads(proc)
        threads.processes = lambda: [str(child.pid)]
        child.stdout.readline()
        try:
            yield Timers(threads), threads, child
        finally:
            child.kill()
            os.close(proc)


@pytest.mark.parametrize(
    "wait",
    [
        "select.poll().poll(1000_000)",
        "select.epoll().poll(1000)",
        "select.select([], [], [], 1000)",
        "libc.ppoll(None, 0, (ctypes.c_long * 2)(1000, 0), None)",
        "threading.Event().wait(1000)",
        "beside(lambda: threading.Event().wait(1000))",
    ],
)
def test_a_timeout_is_read_from_each_kind_of_wait(wait):
    with watched(wait) as (timers, _, _):
        wait_until(lambda: timers.none_within(800))
        assert not timers.none_within(1001)


@pytest.mark.parametrize(
    "wait", ["", "select.poll().poll()", "select.select([], [], [])", "threading.Event().wait()"]
)
def test_a_wait_with_no_timeout_is_no_timer(wait):
    with watched(wait) as (timers, _, _):
        assert wait_until(lambda: timers.none_within(10**6))


@pytest.mark.parametrize("unreadable", ["time.sleep(1000)", "libc.timerfd_create(1, 0)"])
def test_a_timer_that_cannot_be_read_counts_as_due(unreadable):
    with watched(unreadable) as (timers, threads, _):
        wait_until(lambda: all(threads.state(thread) == b"S" for thread in threads.all()))
        assert not timers.none_within(0.1)


def test_a_thread_that_computes_or_is_frozen_is_not_asleep():
    with watched("while True: pass") as (timers, threads, child):
        assert not timers.none_within(0.1)
        child.send_signal(signal.SIGSTOP)
        wait_until(lambda: threads.state(str(child.pid)) == b"T")
        assert not timers.none_within(0.1)


def test_a_real_desktop_falls_asleep_and_a_step_still_waits_for_its_short_timers(probe):
    assert wait_until(lambda: probe.episode._desktop._asleep(0.1))
    probe.run_inside("import __main__ as app\napp.GLib.timeout_add(70, lambda: app.paint(0, 0, 1) and False)")
    assert probe.episode.last_frame.picture().getpixel((200, 200)) == (0, 0, 255)
