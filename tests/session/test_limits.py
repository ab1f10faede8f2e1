"""An app that runs away or hangs. Each one here stops by itself a little beyond a small limit."""

import os
import shutil
import signal
import threading
from pathlib import Path

import pytest

from tests.support import EXAMPLE, PROBE, Probe, descendants, named, survivors, wait_until
from wgym_desktop.desktops import desktop
from wgym_desktop.model.events import Note
from wgym_desktop.runs.run import Run

LIMITS = "memory_mb = 400\nmax_threads = 100\nworkspace_mb = 32\n"

RUNAWAYS = {
    "one process": ("kept = b'x' * 500 * 2**20", "more than 400 MB of memory (memory_mb"),
    "several processes": (
        "for _ in range(5):\n if not os.fork(): kept = b'x' * 100 * 2**20; break",
        "more than 400 MB of memory",
    ),
    "shared memory": (
        "kept = mmap.mmap(-1, 500 * 2**20)\nfor _ in range(500): kept.write(b'x' * 2**20)",
        "more than 400 MB of memory",
    ),
    "forks": (
        "subprocess.Popen(['sh', '-c', 'for n in $(seq 150); do setsid sleep 60 & done'])",
        "more than 100 processes and threads (max_threads",
    ),
    "threads": (
        "for _ in range(150): threading.Thread(target=time.sleep, args=[60]).start()",
        "more than 100 processes and threads",
    ),
    "the home folder": ("os.system('head -c 40M /dev/zero > big')", "the 32 MB of /home/user (workspace_mb"),
    "a temporary folder": ("os.system('head -c 300M /dev/zero > /var/tmp/big')", "the 256 MB of /var/tmp"),
    "empty files": (
        "for number in range(201_000): os.mknod(f'/tmp/{number}')",
        "more than 200,000 files in /tmp",
    ),
}


@pytest.fixture
def limited(task_folder, tmp_path):
    app = shutil.copytree(PROBE, tmp_path / "limited")
    (app / "app.toml").write_text((PROBE / "app.toml").read_text() + LIMITS)
    (task_folder / "task.toml").write_text(f"title = 'Probe'\napp = '{app}'\n")
    before = descendants(os.getpid())
    with Probe(task_folder, tmp_path / "run") as probe:
        probe.processes = lambda: descendants(os.getpid()) - before
        yield probe


@pytest.mark.parametrize("kind", RUNAWAYS)
def test_an_app_is_stopped_at_a_limit_which_is_named_and_its_work_is_kept(limited, kind):
    code, message = RUNAWAYS[kind]
    limited.do("type hullo")
    limited.run_inside(f"import mmap, os, subprocess, threading, time\n{code}\ntime.sleep(60)")
    wait_until(lambda: limited.episode.ending or not limited.do("wait 0.1"))
    started = limited.processes()
    assert limited.episode.finish().outcome == "other"
    run = Run.open(limited.episode.run.folder)
    assert run.ended.reason == "app_crashed"
    assert run.ended.detail.startswith("Probe had to be stopped: ")
    assert message in run.ended.detail
    assert run.verdict.stages[0].found == "hullo"
    assert not survivors(started)


def test_an_app_within_its_limits_is_left_alone(limited):
    limited.run_inside("import os, time; kept = b'x' * 100 * 2**20; os.system('head -c 9M /dev/zero > big')")
    limited.do("wait 0.6", "type hello", "done")
    assert limited.episode.finish().passed


def test_the_kernel_is_told_to_cap_threads_and_to_end_the_app_before_anything_else(limited):
    server = Path(f"/proc/{named(limited.processes(), 'Xvfb')}")
    assert (server / "oom_score_adj").read_text() == "1000\n"
    assert ["Max", "processes", "200", "200", "processes"] in map(
        str.split, (server / "limits").read_text().splitlines()
    )


def test_a_frozen_display_is_woken(limited):
    os.kill(named(limited.processes(), "Xvfb"), signal.SIGSTOP)
    limited.do("type hello", "done")
    assert limited.episode.finish().passed


def test_an_app_that_spins_is_pointed_out(probe, monkeypatch):
    probe.do("type hullo")
    monkeypatch.setattr(desktop, "SETTLE_SECONDS", 0.3)
    probe.run_inside("while True: pass")
    probe.do("key a", "key b", "key c", "key d", "done")
    [notice] = probe.episode.run.all(Note)
    assert notice.text.endswith("It may have hung.")
    assert probe.episode.finish().outcome == "incorrect"


def test_an_app_that_is_deadlocked_is_pointed_out_and_holds_up_neither_a_step_nor_the_verdict(probe):
    probe.do("type hullo")
    assert not any(probe.do("key shift").changed for _ in range(4))
    assert not probe.episode.run.all(Note)
    probe.run_inside("import time; time.sleep(600)")
    assert not any(probe.do("type more").changed for _ in range(4))
    [notice] = probe.episode.run.all(Note)
    assert notice.text.startswith("The app does not respond, with a still screen since step")
    threading.Timer(0.2, probe.episode.stop).start()
    assert probe.do("wait 300").error == "stopped before the action was complete"
    assert probe.episode.finish().outcome == "incorrect"


def test_a_qt_app_is_pointed_out_when_it_is_frozen_and_not_before(sqlitebrowser, tmp_path):
    with Probe(EXAMPLE, tmp_path / "run") as browser:
        assert not any(browser.do("wait 0.01").changed for _ in range(4))
        assert not browser.episode.run.all(Note)
        os.kill(named(descendants(os.getpid()), "sqlitebrowser"), signal.SIGSTOP)
        browser.do("click 180 90")
        [notice] = browser.episode.run.all(Note)
        assert notice.text == "The app does not respond, with a still screen since step 1. It may have hung."
