"""A full disk, an agent that hangs, and a check that outlives wgym."""

import json
import os
import subprocess
import threading

import pytest

import wgym_desktop
from tests.support import SAY_HELLO, WGYM, descendants, probe_task, survivors, wait_until, wgym_json
from wgym_desktop.agents import agent_thread
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import home

MAKES_NOISE = """
from wgym_desktop.model.oracle import press

def build(seed):
    noise = "import os; open('Desktop/output/noise', 'wb').write(os.urandom(300_000))"
    return Workflow(
        "Type hello.",
        [Stage("greet", "", says_hello, [write("hello"), *[press("f5")] * 20])],
        write_inputs=lambda folder: (folder / "inside.py").write_text(noise),
    )
"""


def on_a_small_disk(kilobytes, tmp_path, *arguments):
    """The run and wgym's temporary files share it. What is left on it is copied to `tmp_path`."""
    disk = tmp_path / "disk"
    disk.mkdir()
    script = 'ln -s "$ROOTS" "$WGYM_HOME"; "$@"; status=$?; cp -a "$WGYM_HOME" "$COPY"; exit $status'
    mounts = ["--dev-bind", "/", "/", "--size", str(kilobytes * 1024), "--tmpfs", disk]
    done = subprocess.run(
        ["bwrap", "--unshare-user", *mounts, "sh", "-c", script, "sh", *WGYM, *arguments, "--json"],
        env=os.environ
        | {"WGYM_HOME": str(disk), "ROOTS": str(home() / "roots"), "COPY": str(tmp_path / "left")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (3, False), done.stderr
    assert "the disk is full" in done.stderr
    assert "Fix: " in done.stderr
    assert not list(tmp_path.glob("left/scratch/*"))
    return json.loads(done.stdout)


@pytest.mark.parametrize("kilobytes", [1100, 3000])
def test_a_disk_that_fills_is_our_error_and_the_run_is_whole_up_to_there(base_root, tmp_path, kilobytes):
    task = probe_task(tmp_path / "task", SAY_HELLO + MAKES_NOISE)
    result = on_a_small_disk(kilobytes, tmp_path, "run", task, "--agent", "oracle", "--out", "disk/run")
    assert (result["outcome"], result["ended"]["reason"]) == ("error", "our_error")
    run = Run.open(tmp_path / "left/run")
    assert run.verdict.outcome == "error"
    assert all(run.frame(step).size == (1440, 900) for step in run.steps)
    assert not list(run.folder.glob("**/.*"))
    assert wgym_json("grade", run.folder, "--task", task, status=3)["stages"][0]["status"] == "pass"


def test_a_disk_that_is_full_already_gets_no_run(task_folder, tmp_path):
    result = on_a_small_disk(64, tmp_path, "run", task_folder, "--agent", "noop", "--out", "disk/run")
    assert result["error"].startswith("cannot create the run")
    assert not list((tmp_path / "left/run").iterdir())


def test_an_install_names_a_full_disk(base_root, tmp_path):
    (app := tmp_path / "greeter").mkdir()
    (app / "app.toml").write_text("title = 'Greeter'\npackages = ['hello']\ncommand = ['hello']\n")
    assert on_a_small_disk(4000, tmp_path, "install", app)["error"].startswith("could not install greeter")


def test_an_agent_that_hangs_even_as_it_is_closed_meets_the_time_limit(task_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(agent_thread, "CLOSE_SECONDS", 0.1)
    released = threading.Event()

    class Stuck:
        def act(self, turn):
            released.wait()

        def close(self):
            released.wait()

    try:
        result = wgym_desktop.run(task_folder, Stuck, max_minutes=0.01, out=tmp_path / "run")
    finally:
        released.set()
    assert (result.outcome, result.ended) == ("incomplete", "it reached the limit on time")


def test_a_check_that_hangs_ends_when_wgym_is_killed(base_root, tmp_path):
    hangs = (
        f"\ndef says_hello(now, start):\n    open({str(tmp_path / 'begun')!r}, 'w')\n    while True: pass\n"
    )
    command = [*WGYM, "run", probe_task(tmp_path / "task", SAY_HELLO + hangs), "--agent", "noop"]
    with subprocess.Popen([*command, "--out", tmp_path / "run"], stderr=subprocess.DEVNULL) as owner:
        wait_until((tmp_path / "begun").exists)
        family = descendants(owner.pid)
        owner.kill()
    assert family
    wait_until(lambda: not survivors(family))
