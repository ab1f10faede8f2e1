"""A terminal that closes, stops reading or has an old encoding costs no verdict."""

import os
import pty
import signal
import subprocess

import pytest

from tests.support import STORED, WGYM, wait_until
from wgym_desktop.runs.run import Run

WAITS = """
import pathlib, time
def act(turn):
    if turn.round == 1:
        return "type hello"
    (here := pathlib.Path(__file__)).with_name("waiting").touch()
    while not here.with_name("go").exists():
        print("thinking")
        time.sleep(0.05)
    print("done thinking")
    return "done"
"""


@pytest.fixture
def command(task_folder, tmp_path):
    (tmp_path / "waits.py").write_text(WAITS)
    return [*WGYM, "run", task_folder, f"--agent=py:{tmp_path}/waits.py:act", "--out", tmp_path / "run"]


def test_a_dropped_ssh_session_stops_the_run_and_grades_it(command, tmp_path):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        wait_until(lambda: os.read(ours, 9999) and (tmp_path / "waiting").exists())
        os.close(ours)
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
    run = Run.open(tmp_path / "run")
    assert (process.returncode, run.ended.reason, run.verdict.passed) == (0, "stopped", True)


def test_a_reader_that_goes_away_changes_nothing(command, tmp_path):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.readline()
        process.stdout.close()
        (tmp_path / "go").touch()
    assert (process.returncode, Run.open(tmp_path / "run").ended.reason) == (0, "done")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["doctor", "--offline"], 0),
        (["grade", STORED / "run", "--task", STORED / "task"], 1),
        (["report", STORED, "--full"], 0),
    ],
    ids=["doctor", "grade", "report"],
)
def test_a_terminal_in_latin_1_gets_its_answer(arguments, status):
    # The encoding that LANG=en_US.ISO-8859-1 gives, on a machine that may lack that locale.
    done = subprocess.run(
        [*WGYM, *arguments], env=os.environ | {"PYTHONIOENCODING": "latin-1"}, capture_output=True
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (status, False)
    assert done.stdout
