"""Desktops that are restored ahead of need."""

import contextlib
import errno
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import gymnasium
import psutil
import pytest

from tests.support import descendants, named, survivors, wait_until
from wgym_desktop.model.events import Checked, Note, Progress, Round, Step
from wgym_desktop.runs.run import Run
from wgym_desktop.session import activity, spare
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.preparing import prepare
from wgym_desktop.session.spare import Target
from wgym_desktop.session.spares import Spares

SMALL = (640, 480)


@pytest.fixture
def spares(alone):
    before = descendants(os.getpid())
    with contextlib.closing(Spares()) as kept:
        kept.started = lambda: descendants(os.getpid()) - before
        yield kept
    assert not kept.started()


@pytest.fixture
def config(notepad, tmp_path):
    return RunConfig(task=str(notepad), agent="oracle:slip=tax", screen=SMALL, out=tmp_path / "run")


def parked(spares, *targets):
    spares.want(*targets)
    wait_until(lambda: len(spares.ready) == len(targets))


def played(session, spares=None):
    """The run as it is stored, and whether it had to start the app."""
    phases = []
    session.episode.listeners.append(lambda event: isinstance(event, Progress) and phases.append(event.phase))
    session.run(spares=spares)
    return Run.open(session.episode.run.folder), any(each.startswith("Starting") for each in phases)


def record(run):
    """Less the times, and the frames, in which a caret blinks."""
    assert all(run.frame(step) for step in run.steps)
    assert [step.at for step in run.steps] == sorted(step.at for step in run.steps)
    kept = {"index", "round", "actor", "action", "window", "snapshot", "peek", "text", "step", "results"}
    return [
        [each.model_dump(include=kept) for each in run.all(kind)] for kind in (Step, Round, Note, Checked)
    ]


def test_a_spare_gives_the_record_of_a_cold_start_and_is_used_once(spares, config, tmp_path):
    parked(spares, Target(config))
    original, started = played(prepare(config), spares)
    assert not started and not spares.ready and original.verdict.outcome == "incorrect"

    def fork(name):
        return Fork(original, 2, "noop", options={"out": tmp_path / name})

    parked(spares, fork("warm").target())
    (warm, started), (cold, started_again) = (
        played(fork(name).prepare(), spares) for name in ("warm", "cold")
    )
    assert (started, started_again) == (False, True)
    assert record(warm) == record(cold) and warm.verdict == cold.verdict
    assert "match the record" in warm.all(Note)[-1].text


def test_a_spare_moves_forward_and_never_back(spares, config):
    original, _ = played(prepare(config))
    desktops = []
    for step in (1, 3, 2):
        parked(spares, Fork(original, step, "noop").target())
        desktops.append(wait_until(lambda: named(spares.started(), "Xvfb")))
    assert desktops[0] == desktops[1] != desktops[2]
    fork, started = played(Fork(original, 3, "noop").prepare(), spares)
    assert not started and [step.action for step in fork.steps[:4]] == [
        step.action for step in original.steps[:4]
    ]


def test_the_time_that_a_spare_was_parked_is_in_no_record(spares, config):
    original, _ = played(prepare(config))
    parked(spares, Fork(original, 1, "noop").target())
    spares._wanted[0]._frozen_at -= 1000
    spares._wanted[0].episode._recorder.opened_at -= 1000
    parked(spares, Fork(original, 3, "noop").target())
    assert played(Fork(original, 3, "noop").prepare(), spares)[0].steps[-1].at < 1000


def test_an_edit_to_a_check_that_is_undone_never_reaches_a_spare(spares, config, notepad):
    code = (notepad / "task.py").read_text()
    parked(spares, Target(config))
    (notepad / "task.py").write_text("raise SystemExit")
    assert {each.status for each in spares._wanted[0].episode.checked()} == {"missing", "pass"}
    (notepad / "task.py").write_text(code)
    run, started = played(prepare(config), spares)
    assert not started and run.verdict.outcome == "incorrect"


def test_ending_a_spare_does_not_wait_for_a_check_that_hangs(spares, config, notepad):
    hang = f"open({str(notepad.parent / 'hung')!r}, 'w'); __import__('time').sleep(10**6)"
    code = (notepad / "task.py").read_text()
    (notepad / "task.py").write_text(
        code.replace("def unforged(now, start):", f"def unforged(now, start):\n    {hang}")
    )
    spares.want(Target(config))
    wait_until((notepad.parent / "hung").exists)
    closing = threading.Thread(target=spares.close)
    closing.start()
    wait_until(lambda: not closing.is_alive())


def test_a_handover_that_fails_is_our_error_and_leaves_nothing(spares, config, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "full")

    parked(spares, Target(config))
    monkeypatch.setattr("wgym_desktop.runs.blobs.Blobs.move_to", full)
    assert "the disk is full" in played(prepare(config), spares)[0].ended.detail


def test_a_parked_spare_uses_no_cpu(spares, config):
    parked(spares, Target(config))
    sandbox = psutil.Process(named(spares.started(), "Xvfb")).parent()

    def switches():
        return [each.num_ctx_switches() for each in (sandbox, *sandbox.children(recursive=True))]

    wait_until(lambda: {each.status() for each in sandbox.children()} == {psutil.STATUS_STOPPED})
    wait_until(lambda: sandbox.status() == psutil.STATUS_SLEEPING)
    before = switches()
    time.sleep(0.6)  # Longer than any of their timers.
    assert switches() == before


@pytest.mark.parametrize("mishap", ["edited", "killed", "old"])
def test_a_spare_that_would_differ_from_a_cold_start_is_not_used(
    spares, config, notepad, monkeypatch, mishap
):
    parked(spares, Target(config))
    if mishap == "edited":
        (notepad / "input/new.txt").write_text("new")
    elif mishap == "killed":
        (server := psutil.Process(named(spares.started(), "Xvfb"))).kill()
        wait_until(lambda: server.status() == psutil.STATUS_ZOMBIE and server.num_threads() == 1)
    else:
        monkeypatch.setattr(spare, "LIFETIME_SECONDS", 0)
    run, started = played(prepare(config.model_copy(update={"agent": "noop"})), spares)
    assert started and run.ended.reason == "done"


def test_a_spare_is_frozen_while_a_run_works_until_a_session_needs_it(spares, config, alone):
    spares.want(Target(config))
    [server] = wait_until(lambda: [each for each in map(display_server, spares.started()) if each])
    alone.busy = True
    wait_until(lambda: server.status() == psutil.STATUS_STOPPED)
    assert not spares.ready
    session = prepare(config.model_copy(update={"agent": "oracle"}))
    seen = []
    session.episode.listeners.append(
        lambda event: isinstance(event, Step) and seen.append(server.is_running())
    )
    assert session.run(spares=spares).passed and all(seen)


def display_server(started):
    with contextlib.suppress(psutil.Error):
        return process if (process := psutil.Process(started[0])).name() == "Xvfb" else None


def test_a_desktop_at_work_is_seen_by_spares(probe, monkeypatch):
    marks = []
    monkeypatch.setattr(activity, "_marked", 0)
    monkeypatch.setattr(Path, "touch", lambda path: marks.append(path.name))
    probe.do("type a")
    assert "activity" in marks


def test_none_is_kept_beyond_the_budget_or_for_an_app_that_is_not_installed(
    spares, config, notepad, monkeypatch
):
    def given_up():
        spares.want(Target(config))
        wait_until(lambda: spares._thread is None)
        failed = not spares.ready and not spares.started()
        spares.close()
        return failed

    with monkeypatch.context() as patch:
        patch.setattr("wgym_desktop.session.spares.BUDGET_MB", 10)
        assert given_up()
    (notepad / "app").mkdir()
    (notepad / "app/app.toml").write_text("title = 'Cow'\npackages = ['cowsay']\ncommand = ['cowsay']\n")
    (notepad / "task.toml").write_text("title = 'Notes'\napp = './app'\n")
    monkeypatch.setattr("wgym_desktop.desktops.sandboxed.SandboxProvider.provide", pytest.fail)
    assert config.load_task().app.spec.title == "Cow" and given_up()


def test_a_parked_spare_ends_with_an_owner_that_is_killed(config):
    code = f"""
import time
from wgym_desktop.session import activity, spare, spares, config
activity.is_quiet, spare.LEAST_FREE_MB = lambda: True, 0
wanted = config.RunConfig.model_validate_json({config.model_dump_json()!r})
(kept := spares.Spares()).want(spare.Target(wanted))
while not kept.ready:
    time.sleep(0.01)
print(flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as owner:
        owner.stdout.readline()
        started = descendants(owner.pid)
        assert named(started, "Xvfb")
        owner.kill()
    wait_until(lambda: not survivors(started))


@pytest.mark.parametrize(("seeds", "following"), [([5], None), ([1, 3], 5)])
def test_gymnasium_has_a_spare_for_the_seed_that_comes_next(alone, notepad, tmp_path, seeds, following):
    with gymnasium.make("wgym_desktop:wgym/Desktop-v0", task=notepad, screen=SMALL, out=tmp_path) as env:
        for seed in seeds:
            env.reset(seed=seed)
        [target] = wait_until(lambda: env.unwrapped._spares.ready)
        alone.busy = True
        assert env.reset(seed=following)[1]["seed"] == target.config.seed
