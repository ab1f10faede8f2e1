"""Limits, grading and the run on disk."""

import json
import shutil
import threading

import pytest

from tests.support import Probe, probe_task, wait_until, wgym, wgym_json
from wgym_desktop.grading import checks
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Limits, Pending
from wgym_desktop.model.frame import to_image
from wgym_desktop.runs.run import Run
from wgym_desktop.session.gate import Gate

FOUR_CHECKS = """
import os
from wgym_desktop.model.results import passed
from wgym_desktop.model.task import Guard, Stage, Workflow

def fine(now, start):
    print("a check may print")
    return passed()

def broken(now, start):
    {body}

def build(seed):
    stages = [Stage("a", "", fine), Stage("b", "", broken), Stage("c", "", fine)]
    return Workflow("", stages, [Guard("d", "", fine)])
"""


@pytest.fixture
def script(task_folder, tmp_path):
    def play(text, *flags, status=None):
        (tmp_path / "script").write_text(text)
        options = ["--agent", f"script:{tmp_path / 'script'}", "--out", tmp_path / "run", *flags]
        return wgym_json("run", task_folder, *options, status=status)

    return play


def test_the_result_has_the_contracts_shape_and_an_invalid_action_does_not_end_it(script, tmp_path):
    result = script("key Nope\ntype hello\ndone 42\ntype never", "--seed", "7", status=0)
    assert result.items() >= {"run": str(tmp_path / "run"), "task": "task", "seed": 7, "steps": 3}.items()
    assert (result["passed"], result["outcome"], result["guards"]) == (True, "success", [])
    assert result["stages"][0].items() >= {"name": "greet", "status": "pass", "detail": ""}.items()
    assert result["ended"]["answer"] == "42"
    assert Run.open(tmp_path / "run").steps[1].error == "unknown key 'Nope'"


@pytest.mark.parametrize(
    ("text", "flags", "reason", "outcome"),
    [
        ("infeasible it cannot be done", [], "infeasible", "incomplete"),
        ("type hullo", [], "done", "incorrect"),
        ("type h\ntype e\ntype llo", ["--max-rounds", "2"], "round_limit", "incorrect"),
        ("wait 300\ntype hello", ["--max-minutes", "0.01"], "time_limit", "incomplete"),
    ],
)
def test_ways_to_fail(script, text, flags, reason, outcome):
    result = script(text, *flags, status=1)
    assert (result["ended"]["reason"], result["outcome"], result["passed"]) == (reason, outcome, False)


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("return True", "returned bool"),
        ("os._exit(9)", "status 9"),
        ("bytearray(2**33)", "MemoryError"),
        ("while True: pass", "took more than 3 s"),
    ],
)
def test_a_failing_check_is_an_error_and_the_others_are_still_judged(
    base_root, tmp_path, monkeypatch, body, detail
):
    monkeypatch.setattr(checks, "CHECK_SECONDS", 3)
    with Probe(probe_task(tmp_path / "task", FOUR_CHECKS.format(body=body)), tmp_path / "run") as probe:
        verdict = probe.episode.finish()
    assert [result.status for result in (*verdict.stages, *verdict.guards)] == [
        "pass",
        "error",
        "pass",
        "pass",
    ]
    assert (verdict.outcome, verdict.passed) == ("error", None)
    assert detail in verdict.stages[1].detail


def test_an_oracle_stops_at_its_first_mismatch_with_a_picture(task_folder, tmp_path):
    code = (
        (task_folder / "task.py")
        .read_text()
        .replace('[write("hello")]', '[Expect("Save As"), write("hello")]')
    )
    (task_folder / "task.py").write_text(code.replace("import write", "import Expect, write"))
    result = wgym_json("run", task_folder, "--agent", "oracle", "--out", tmp_path / "run", status=1)
    assert (result["outcome"], result["stages"][0]["status"]) == ("other", "missing")
    assert "expected a window titled 'Save As' and found 'Probe'" in result["ended"]["detail"]
    assert (tmp_path / "run/agent-failed.png").exists()


def test_the_gate_holds_each_action_and_paused_time_is_not_counted(task_folder, tmp_path):
    gate, announced = Gate(paused=True), []
    with Probe(task_folder, tmp_path / "run", gate=gate, limits=Limits(seconds=600)) as probe:
        probe.episode.listeners.append(
            lambda event: announced.append(event) if isinstance(event, Pending) else None
        )
        player = threading.Thread(target=probe.do, args=("type a", "type b", "type c"))
        player.start()
        gate.step()
        wait_until(lambda: len(announced) == 2 and gate.clock() == gate.clock())
        assert probe.text() == "a"
        gate.resume()
        player.join()
        assert probe.text() == "abc"


def test_every_frame_comes_back_exactly_and_small_changes_are_stored_as_patches(probe):
    seen = [probe.episode.last_frame]
    for action in ("type a", "screenshot", "key f1", "type b"):
        probe.do(action)
        seen.append(probe.episode.last_frame)
    run = Run.open(probe.episode.run.folder)
    assert (run.ended, run.verdict) == (None, None)
    assert [run.frame(step).tobytes() for step in run.steps] == [
        to_image(frame.pixels).tobytes() for frame in seen
    ]
    assert len({step.frame.base for step in run.steps}) == 2


def test_a_run_survives_moving_and_a_torn_line_and_says_when_it_is_damaged(script, task_folder, tmp_path):
    script("type hello")
    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    with (moved / "events.jsonl").open("a") as events:
        events.write('{"event": "st')
    (moved / "files/output/text.txt").write_text("edited later")
    assert wgym_json("grade", moved, status=0)["steps"] == 2
    assert not [path for path in moved.rglob("*") if path.is_file() and b"says_hello" in path.read_bytes()]

    elsewhere = shutil.move(task_folder, tmp_path / "elsewhere")
    assert "--task" in wgym("grade", moved, status=2).stderr
    (elsewhere / "task.py").write_text((elsewhere / "task.py").read_text().replace('== "hello"', '== "bye"'))
    assert "has changed" in wgym("grade", moved, "--task", elsewhere, status=1).stderr

    (moved / "blobs" / Run.open(moved).ended.snapshot).write_text("{}")
    assert "damaged" in wgym("grade", moved, "--task", elsewhere, status=3).stdout
    header = json.loads((moved / "run.json").read_text())
    (moved / "run.json").write_text(json.dumps(header | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade wgym"):
        Run.open(moved)


def test_a_folder_in_use_is_never_overwritten(task_folder, tmp_path):
    assert "not empty" in wgym("run", task_folder, "--agent", "noop", "--out", tmp_path, status=2).stderr
    assert "not a run" in wgym("grade", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["task"]


def test_text_from_an_agent_cannot_drive_the_terminal(task_folder, tmp_path):
    (tmp_path / "script").write_text('{"type":"infeasible","reason":"\\u001b[2J[red]x"}')
    done = wgym("run", task_folder, "--agent", f"script:{tmp_path / 'script'}", "--out", tmp_path / "run")
    assert "[2J[red]x" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_a_save_that_is_under_way_when_the_agent_finishes_is_kept_whole(notepad, tmp_path):
    (tmp_path / "script").write_text("type rent=1240;\nkey f9\ndone")
    wgym("run", notepad, "--agent", f"script:{tmp_path / 'script'}", "--out", tmp_path / "run")
    assert (tmp_path / "run/files/output/text.txt").read_text().endswith("rent=1240;")
