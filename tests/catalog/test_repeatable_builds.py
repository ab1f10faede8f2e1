"""A task.py is built once for the inputs and again for the checks, and the two must agree."""

import pytest

import wgym_desktop
from tests.support import probe_task, wgym, wgym_json
from wgym_desktop.catalog.inputs import prepared_inputs
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.events import Checked
from wgym_desktop.runs.run import Run

HEAD = """
import dataclasses, datetime, decimal, functools, os, random, re, threading, time
from pathlib import Path
from wgym_desktop.model.results import passed, wrong
from wgym_desktop.model.task import Stage, Workflow

def has(now, text):
    found = now.file("input/names.txt").read_text()
    return passed() if found.startswith(text) else wrong("the names", expected=text, found=found)

def task(check, text):
    write = lambda folder: (folder / "names.txt").write_text(f"{text()} {time.time()}")
    return Workflow("Leave it.", [Stage("kept", "", check)], write_inputs=write)
"""
NAMES = 'NAMES = {f"name {number}" for number in range(30)}'
DRAWN = """
def build(seed):
    text = str({})
    return task(lambda now, start: has(now, text), lambda: text)
"""
STAMPED = """
@dataclasses.dataclass
class Job:
    names: list
    made: float

    def check(self, now, start):
        return has(now, str(self.names))

def build(seed):
    job = Job(sorted(NAMES), time.time())
    data = {"made": time.time(), "kinds": [NAMES, decimal.Decimal(1), re.compile("a"), threading.Lock()]}
    check = lambda now, start: data["kinds"] and Path(__file__) and job.check(now, start)
    return task(check, lambda: f"{job.names} {job.made} {data['made']}")
"""
LATE = """
def build(seed):
    return task(lambda now, start: has(now, str(list(NAMES))), lambda: list(NAMES))
"""


def test_a_build_in_the_order_of_a_set_is_an_error_and_never_the_agents_failure(tmp_path):
    task = probe_task(tmp_path / "task", HEAD + NAMES + DRAWN.format("list(NAMES)"))
    result = wgym_json(
        "run", task, "--agent", "noop", "--out", tmp_path / "run", env={"PYTHONHASHSEED": "random"}
    )
    assert result["outcome"] == "error"
    assert "does not give the same task each time" in result["stages"][0]["detail"]


def test_a_check_goes_through_a_set_in_the_order_that_the_inputs_did(tmp_path):
    task = probe_task(tmp_path / "task", HEAD + NAMES + LATE)
    wgym("run", task, "--agent", "noop", "--out", tmp_path / "run", status=0)
    wgym("grade", tmp_path / "run", status=0)


def test_a_build_that_differs_later_is_an_error_in_grading_and_forking_unless_it_was_edited(
    tmp_path, monkeypatch
):
    code = HEAD + DRAWN.format("os.environ['DAY']")
    task, run = probe_task(tmp_path / "task", code), tmp_path / "run"
    monkeypatch.setenv("DAY", "Monday")
    wgym("run", task, "--agent", "noop", "--out", run, status=0)
    monkeypatch.setenv("DAY", "Tuesday")
    [stage] = wgym_json("grade", run, status=3)["stages"]
    assert "does not give the same task each time" in stage["detail"]
    forked = wgym("fork", run, "--at", 0, "--agent", "noop", "--out", tmp_path / "fork", status=3)
    assert "does not give the same task each time" in forked.stdout
    (task / "task.py").write_text(code.replace("os.environ['DAY']", "'Mon'"))
    wgym("grade", run, status=0)


def test_an_unseeded_number_is_an_error_in_live_checks_and_the_verdict_from_python(tmp_path):
    task = probe_task(tmp_path / "task", HEAD + DRAWN.format("random.random()"))
    result = wgym_desktop.run(task, "noop", out=tmp_path / "run")
    live = {each.status for checked in Run.open(result.run).all(Checked) for each in checked.results}
    assert (result.outcome, live) == ("error", {"error"})


@pytest.mark.parametrize("drawn", ["time.time_ns()", "datetime.datetime.now()"])
def test_the_clock_makes_another_build(tmp_path, drawn):
    task = str(probe_task(tmp_path, HEAD + DRAWN.format(drawn)))
    assert load_task(task).build != load_task(task).build


def test_checks_may_differ_between_builds_that_show_the_agent_the_same(tmp_path):
    code = """
STARTED = time.time()
def build(seed):
    write = lambda folder: (folder / "names.txt").write_text("Ada")
    stage = Stage("kept", "", lambda now, start: STARTED and has(now, "Ada"))
    return Workflow("Leave it.", [stage], write_inputs=write)
"""
    wgym(
        "run", probe_task(tmp_path / "task", HEAD + code), "--agent=noop", "--out", tmp_path / "run", status=0
    )
    wgym("fork", tmp_path / "run", "--at=0", status=0)


def test_a_timestamp_in_the_inputs_does_not_and_nor_does_moving_the_task(tmp_path):
    one, other = (
        load_task(str(probe_task(tmp_path / name, HEAD + NAMES + STAMPED))) for name in ("one", "other")
    )
    assert one.build == other.build
    with prepared_inputs(one) as inputs:
        assert (inputs / "names.txt").read_text().startswith("['name 0'")
