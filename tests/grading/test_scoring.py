"""Whose failure it is, which runs count, and what a run is charged for in time and money."""

import time
import types

import pytest

import wgym_desktop
from tests.agents.test_judge import WITH_BOTH, ruling
from tests.pages import stored, sums
from tests.scored_runs import scored
from tests.support import EXAMPLE, SAY_HELLO, probe_task, wgym, wgym_json
from wgym_desktop.model import events
from wgym_desktop.runs.run import Run

ALSO_CRASHES = SAY_HELLO.replace(
    '[write("hullo")])]', '[write("hullo")]), Stage("b", "", lambda *_: 1 / 0, [])]'
)


def test_a_certain_failure_is_a_failure_although_another_check_crashes(base_root, tmp_path):
    task = probe_task(tmp_path / "task", ALSO_CRASHES)
    slipped = wgym_desktop.run(task, "oracle:slip=greet")
    assert (slipped.outcome, [each.status for each in slipped.stages]) == ("incorrect", ["wrong", "error"])
    assert [each.stage for each in slipped.findings] == ["greet"]
    assert wgym_desktop.run(task, "oracle").outcome == "error"


def test_time_in_which_wgym_was_suspended_does_not_count(task_folder, monkeypatch):
    hours = []
    clock = {"monotonic": lambda: time.monotonic() + 3600 * len(hours), "process_time": time.process_time}
    monkeypatch.setattr("wgym_desktop.session.gate.time", types.SimpleNamespace(**clock))

    def act(turn):
        hours.append(1)
        return "type hello" if turn.round == 1 else "done"

    result = wgym_desktop.run(task_folder, act, max_minutes=30)
    assert (result.passed, result.ended) == (True, "the agent finished")


def test_every_export_counts_the_runs_that_the_report_counts_each_under_its_own_agent(tmp_path):
    told = sums(1240)
    stopped = [events.Ended(reason="stopped") if each is told.ended else each for each in told.events]
    stored(tmp_path / "runs/0", Run(told.folder, told.header, stopped), id="0", agent="py:a.py:Agent")
    stored(tmp_path / "runs/1", told, id="1", agent="py:a.py:Agent")
    stored(tmp_path / "runs/2", sums(1420), id="2", agent="py:b.py:Agent")
    assert [run["left_out"] for run in wgym_json("report", tmp_path / "runs")["runs"]] == [
        "stopped",
        None,
        None,
    ]
    for name in ("atif", "osworld"):
        assert wgym_json("export", tmp_path / "runs", "--format", name, "--out", tmp_path / name)["runs"] == 2
    assert len({path.parents[2] for path in tmp_path.glob("osworld/**/result.txt")}) == 2
    wgym("export", tmp_path / "runs/0", "--format=osworld", "--out", tmp_path / "named", status=0)
    assert not list(tmp_path.glob("named/**/result.txt"))


def test_a_judge_is_counted_toward_the_limit_on_cost_or_refused(base_root, serve, settings_file, tmp_path):
    service = serve("qwen:judge", [ruling("pass")] * 2)
    settings = f"[qwen]\nendpoint = '{service.endpoint}'\n"
    task = probe_task(tmp_path / "task", WITH_BOTH)
    command = [task, "--agent=oracle", "--judge=qwen:judge", "--max-cost=0.01", "--out", tmp_path / "out"]
    settings_file.write_text(settings)
    for name in ("run", "eval"):
        assert "the price of judge is unknown" in wgym(name, *command, status=2).stderr
    settings_file.write_text(settings + "[prices.judge]\ninput = 1e6\noutput = 1e6")
    report = wgym_json("eval", *command, "--trials=2", status=1)
    assert report["finished"] == 1 and report["spent"] >= 1


@pytest.mark.parametrize("command", ["run", "eval"])
def test_a_limit_on_cost_is_refused_for_an_agent_whose_cost_is_unknown(command, tmp_path):
    (tmp_path / "theirs.py").write_text("class Agent:\n    def predict(self, text, obs): return '', ['DONE']")
    agent = f"--agent=osworld:{tmp_path}/theirs.py:Agent"
    done = wgym(command, EXAMPLE, agent, "--max-cost=1", "--out", tmp_path / "out", status=2)
    assert "limit on cost cannot be kept" in done.stderr


def test_a_seed_that_changes_nothing_is_pointed_out(task_folder, ledger):
    said = [wgym("run", task, "--agent=noop", "--seed=3").stderr for task in (task_folder, ledger)]
    assert ["has no variants" in each for each in said] == [True, False]


def test_a_name_with_hidden_arguments_can_be_given_as_it_was_typed(tmp_path):
    from wgym_desktop.common.agent_names import public_name

    typed = "cmd:prog --mode fast"
    for agent in ("noop", public_name(typed)):
        scored(tmp_path / "runs", agent, "books", "+")
    report = wgym_json("report", tmp_path / "runs", "--baseline", typed, status=0)
    assert report["differences"][0]["baseline"] == public_name(typed)
