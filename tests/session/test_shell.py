"""`wgym start`, `act`, `look` and `finish`."""

import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from tests.support import EXAMPLE, WGYM, wait_until, wgym, wgym_json
from wgym_desktop.model.events import Round
from wgym_desktop.runs.run import Run


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / ("a long name " * 10) / "run"
    yield folder
    wgym("finish", folder)


def test_a_task_played_by_hand(sqlitebrowser, run, tmp_path):
    opening = wgym_json("start", EXAMPLE, "--out", run, status=0)
    assert opening.items() >= {"step": 0, "settled": True, "changed": 0, "error": None}.items()
    assert opening["window"].endswith("shop.db")
    assert Image.open(opening["screenshot"]).size == (1440, 900)

    view = wgym_json("act", run, "click", "215", "88", "--widgets", status=0)
    assert (view["step"], view["changed"] > 10_000) == (1, True)
    [(left, top, right, bottom)] = [each["box"] for each in view["widgets"] if each["name"] == "10"]
    assert {each["focused"] for each in view["widgets"]} >= {False} and "during" not in view
    assert "table cell" in wgym("look", run, "--widgets", status=0).stdout

    assert "Nothing was performed" in wgym("act", run, "key", "a", "click", "1", status=2).stderr
    failed = wgym_json("act", run, "key", "Nope", "type", "7", status=2)
    assert (failed["step"], failed["error"], failed["skipped"]) == (2, "unknown key 'Nope'", 1)
    assert wgym_json("look", run)["step"] == 2

    copy = shutil.copytree(run, tmp_path / "copy")
    assert "no `wgym start` is playing" in wgym("act", copy, "key", "a", status=2).stderr

    cell = f"click {(left + right) // 2} {(top + bottom) // 2}"
    shown = wgym(
        "act", "run", cell, "type", r"12\n", '{"type":"key","keys":"ctrl+s"}', cwd=run.parent, status=0
    )
    assert Path(shown.stdout.splitlines()[-1]).name == "0005.png"
    assert Run.open(run).verdict is None
    result = wgym_json("finish", run, status=0)
    assert (result["steps"], result["passed"]) == (5, True)
    assert wgym_json("finish", run, status=0) == result
    assert "the episode is over" in wgym("look", run, status=2).stderr


def test_done_ends_the_episode(task_folder, run):
    wgym("start", task_folder, "--out", run, status=0)
    assert wgym_json("act", run, "type hello", "done 42", status=0)["ended"] == "the agent finished"
    assert wgym_json("finish", run, status=0)["ended"]["answer"] == "42"


@pytest.mark.parametrize(("flags", "step", "status"), [(["--until", "1"], 1, 1), ([], 2, 0)])
def test_a_script_plays_first_and_leaves_the_episode_open(task_folder, run, tmp_path, flags, step, status):
    (tmp_path / "script").write_text("type he\ntype llo\ndone")
    opening = wgym_json("start", task_folder, "--out", run, "--play", f"script:{tmp_path}/script", *flags)
    assert opening["step"] == step and opening["changed"] > 0
    assert wgym_json("act", run, "screenshot", status=0)["step"] == step + 1
    wgym("finish", run, status=status)


def test_the_oracle_plays_up_to_a_stage(sqlitebrowser, run):
    task = "sqlitebrowser/customer-cleanup"
    assert "did you mean 'merge'" in wgym("start", task, "--out", run, "--until", "merj", status=2).stderr
    wgym("start", task, "--out", run, "--until", "test-accounts", status=0)
    wgym("act", run, "key", "ctrl+s", status=0)
    assert [stage["status"] for stage in wgym_json("finish", run)["stages"][:2]] == ["pass", "missing"]


def test_an_abandoned_episode_ends_by_itself(task_folder, run):
    wgym("start", task_folder, "--out", run, "--idle-minutes", "0.01", status=0)
    wait_until(lambda: Run.open(run).verdict)
    assert wgym_json("finish", run, status=1)["ended"]["reason"] == "abandoned"


def test_interrupting_act_drops_the_rest_of_it_and_leaves_the_episode_open(task_folder, run):
    wgym("start", task_folder, "--out", run, status=0)
    with subprocess.Popen([*WGYM, "act", run, "wait", "300", "type", "late"]) as command:
        wait_until(lambda: Run.open(run).all(Round))
        command.kill()
    assert wgym_json("act", run, "type", "hello", status=0)["step"] == 2
    wgym("finish", run, status=0)


def test_a_stage_added_while_playing_cannot_stand_in_for_another(task_folder, run):
    wgym("start", task_folder, "--out", run, status=0)
    code = (task_folder / "task.py").read_text()
    (task_folder / "task.py").write_text(
        code.replace("[Stage(", "[Stage('free', '', lambda *_: passed()), Stage(")
    )
    [stage] = wgym_json("finish", run, status=3)["stages"]
    assert (stage["name"], stage["status"]) == ("greet", "error")
    assert "task.py was edited during the run" in stage["detail"]
