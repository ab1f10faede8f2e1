"""`wgym eval` on real desktops: killed, interrupted, out of money and out of luck."""

import contextlib
import json
import os
import signal
import subprocess

import pytest
from click.testing import CliRunner

from tests.support import EXAMPLE, WGYM, descendants, survivors, wait_until, wgym, wgym_json
from wgym_desktop import cli
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.common.settings import ModelSettings
from wgym_desktop.evaluation.folder import claimed
from wgym_desktop.evaluation.plan import chosen_tasks, plan
from wgym_desktop.evaluation.report import report_on
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Limits
from wgym_desktop.session.config import RunConfig

AGENTS = """
import os, pathlib
from wgym_desktop.model.errors import WgymError

def spender(turn):
    return {"actions": [{"type": "screenshot"}], "usage": {"cost": 1}}

def unlucky(turn):
    tally = pathlib.Path(__file__).with_name("tally")
    tally.write_text(tries := (tally.read_text() if tally.exists() else "") + "|")
    if tries == "|":
        os._exit(9)
    if tries == "||":
        raise WgymError("the service is down")
    return [{"type": "done"}]
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own_agents.py").write_text(AGENTS)
    return f"py:{tmp_path}/own_agents.py"


@contextlib.contextmanager
def started(*arguments):
    command = [*WGYM, "eval", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            yield process
        finally:
            process.kill()


def records(out, holding=b""):
    found = {path: path.read_bytes() for path in out.glob("*/*/*/events.jsonl")}
    return {path: content for path, content in found.items() if holding in content}


def planned(task, agents=("oracle",), trials=1, levels=(3,), guides=(None,), **config):
    common = RunConfig(task="", agent="", **config)
    tasks = [load_task(str(task))]
    return plan(tasks, agents, common, seeds=range(trials), levels=levels, guides=guides, needs_price=False)


def test_an_evaluation_that_is_killed_halfway_resumes_to_the_right_report(notepad, tmp_path):
    out, agents = tmp_path / "out", ["oracle", "noop", "oracle:slip=tax"]
    command = [notepad, *(f"--agent={agent}" for agent in agents), "--trials=2", "--jobs=2", "--out", out]
    with started(*command) as first:
        wait_until(lambda: 3 <= len(records(out, b'"judged"')) < len(records(out, b'"step"')), 240)
        family = descendants(first.pid)
    assert len(family) > 3
    wait_until(lambda: not survivors(family))
    finished = records(out, b'"judged"')
    assert 3 <= len(finished) < 6

    report = wgym_json("eval", *command, status=0)

    assert finished.items() <= records(out).items()
    assert len(records(out, b'"judged"')) == report["finished"] == 6
    assert [(run["agent"], run["seed"], run["outcome"]) for run in report["runs"] if not run["left_out"]] == [
        (agent, seed, outcome)
        for agent, outcome in zip(agents, ["success", "incomplete", "incorrect"], strict=True)
        for seed in (0, 1)
    ]
    oracle, noop, slipping = report["scores"][:3]
    assert [each["average_pass"]["value"] for each in (oracle, noop, slipping)] == [1, 0, 0]
    assert (oracle["pass_at_k"]["value"], oracle["steps_over_oracle"]) == (1, 1)
    assert [(each["pairs"], each["change"]["value"]) for each in report["differences"]] == [(2, -1)] * 2
    assert [len(alive) for alive in report["funnels"][2]["survivors"].values()] == [2, 0, 0, 0]
    [lead] = report["debug_next"]
    assert [report["runs"][each]["cause_stage"] for each in lead["alike"]] == ["tax", "tax"]


def test_ctrl_c_scores_nothing_and_a_second_evaluation_is_refused_meanwhile(
    task_folder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)  # Or all of this repository would be read as the agent's source.
    out, thinking = tmp_path / "out", tmp_path / "thinking"
    agent = f"cmd:sh -c 'touch {thinking}; sleep 600'"
    with started(task_folder, "--agent", agent, "--out", out) as process:
        wait_until(thinking.exists, 240)
        with pytest.raises(InputError, match="another `wgym eval`"), claimed(out, planned(task_folder)):
            pass
        family = descendants(process.pid)
        os.killpg(process.pid, signal.SIGINT)
        assert "The same command resumes" in process.communicate()[1]
    assert process.returncode == 130
    wait_until(lambda: not survivors(family))
    assert [run.left_out for run in report_on([out]).runs] == ["unfinished"]


def test_our_errors_are_retried_and_never_scored(task_folder, own, tmp_path):
    command = ["eval", task_folder, "--agent", f"{own}:unlucky", "--trials=1", "--out", tmp_path / "out"]
    done = wgym(*command, "--retries=1", status=3)
    assert "to be played again: the trial's process ended with status 9" in done.stderr
    assert "not scored: wgym could not go on: the service is down" in done.stderr
    report = wgym_json(*command, status=0)
    assert [run["left_out"] for run in report["runs"]] == ["unfinished", "error", None]
    assert report["scores"][0]["runs"] == [2]


def test_the_cost_limit_is_passed_by_at_most_a_round_for_each_job(task_folder, own, tmp_path):
    command = ["eval", task_folder, "--agent", f"{own}:spender", "--jobs=2", "--out", tmp_path / "out"]
    report = wgym_json(*command, "--max-cost=2.5", status=1)
    assert 2.5 <= report["spent"] < 2.5 + 2
    assert ([run["left_out"] for run in report["runs"]], report["scores"]) == (["stopped"] * 2, [])
    assert "3 trials left" in wgym(*command, "--max-cost=2.5", status=1).stderr
    assert len(records(tmp_path / "out")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent=oracel"], "did you mean 'oracle'"),
        (["--agent=oracle:slip=cost"], "unknown stage 'cost'"),
        (["--agent=claude"], "ANTHROPIC_API_KEY"),
        (["--agent=cmd:env API_KEY=1", "--agent=cmd:env API_KEY=2"], "looks like a key"),
        (["--agent=human"], "baseline row"),
        (["--agent=noop", "--effort=high"], "noop is not one"),
        (["--agent=noop", "--app=blender"], "unknown app 'blender'"),
        (["--agent=noop", "--theme=nobody"], "nobody"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        command = ["eval", str(EXAMPLE), *arguments, "--out", str(tmp_path / "out")]
        CliRunner().invoke(cli.wgym, command, catch_exceptions=False)
    assert not (tmp_path / "out").exists()


def test_filters_choose_tasks():
    names = [name for name in task_ids() if name.startswith(("gnucash/", "sqlitebrowser/"))]
    chosen = chosen_tasks(names, {"app": ["GnuCash"], "difficulty": ["easy", "medium"], "skill": []})
    assert {(task.app.id, task.difficulty) for task in chosen} == {
        ("gnucash", "easy"),
        ("gnucash", "medium"),
        ("gnucash+calc", "medium"),
    }


def test_each_level_guide_and_stage_has_a_folder_of_its_own(notepad, tmp_path):
    trials = planned(notepad, trials=2, levels=[1, 3, 3], guides=[None, "text"])
    assert [(each.config.seed, each.config.stage) for each in trials[::2]] == [
        (seed, stage) for seed in (0, 1) for stage in ("rent", "tax", "total", None)
    ]
    with claimed(tmp_path / "out", trials) as folder:
        assert len(set(map(folder.next_attempt, trials))) == 16


def test_a_resume_may_add_trials_and_agents_and_change_nothing_else(task_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    out = tmp_path / "out"

    def claim(*arguments, **options):
        with claimed(out, planned(task_folder, *arguments, **options)):
            return list(json.loads((out / "evaluation.json").read_text())["agents"])

    claim(["claude"])
    assert claim(["noop", "claude"], trials=2) == ["claude", "noop"]
    with pytest.raises(InputError, match="--max-rounds was 400"):
        claim(limits=Limits(rounds=5))
    with pytest.raises(InputError, match="settings of claude were the defaults"):
        claim(["claude", "noop"], model=ModelSettings(effort="high"))
    (task_folder / "input/new.txt").write_text("new")
    with pytest.raises(InputError, match="task has been edited"):
        claim()
    with pytest.raises(InputError, match="is not an evaluation"), claimed(tmp_path, planned(task_folder)):
        pass
