"""Tracing a run, and asking its agent again."""

import json
import shutil
import sys
import textwrap

import numpy as np
import pytest

import wgym_desktop
from tests.services import KEY
from tests.support import notepad_task, wgym, wgym_json
from wgym_desktop.agents import make_agent
from wgym_desktop.catalog.fingerprint import folder_digest
from wgym_desktop.model.actions import Click, Done, Type
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.frame import Frame

AGENT = """
import os

class Agent:
    past = ()

    def restore(self, past):
        self.past = past

    def act(self, turn):
        with turn.span("planner", input=f"Use {turn.params.get('api_key')}.") as span:
            span.attach(turn.screenshot)
            print("thinking in round", turn.round)
            if turn.round == 3:
                raise ValueError("lost")
        return {"actions": [f"type {turn.params['word']}{len(self.past)};"], "response": {"n": turn.round}}
"""


@pytest.fixture(scope="module")
def crashed(base_root, tmp_path_factory):
    """It types twice, and then fails in its planner."""
    folder = tmp_path_factory.mktemp("crashed")
    (folder / "asked_agent.py").write_text(AGENT)
    params = ["--param", "word=rent", "--param", f"api_key={KEY}"]
    agent = f"py:{folder}/asked_agent.py:Agent"
    wgym("run", notepad_task(folder / "task"), "--agent", agent, *params, "--out", folder / "run", status=1)
    shutil.rmtree(folder / "task")  # Asking needs no task.
    return folder / "run"


def test_the_round_that_crashed_is_traced_and_no_secret_is_kept(crashed):
    [first] = wgym_json("trace", crashed, "--at", 1)
    assert (first["spans"][0]["input"], first["printed"]) == ("Use [key].", "thinking in round 1\n")
    assert [span.error for span in wgym_desktop.trace(crashed, 2)] == [None, "ValueError: lost"]
    assert not [path for path in crashed.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    assert (
        "there is no step 9: this run has steps 0 to 2" in wgym("trace", crashed, "--at", 9, status=2).stderr
    )


def test_the_agent_gets_its_history_and_parameters_and_the_run_is_not_changed(crashed):
    stored = folder_digest(crashed)
    answers = wgym_json("ask", crashed, "--at", 1, "--times", 3, status=0)
    assert (answers["step"], len(answers["samples"])) == (1, 3)
    assert answers["samples"][0]["actions"] == [{"type": "type", "text": "rent1;"}]
    assert [(each["count"], each["summary"]) for each in answers["groups"]] == [(3, 'type "rent1;"')]
    assert answers["notes"] == [
        "The run's parameter api_key is left out, as it keeps no secret.",
        "The agent has its own history back.",
    ]
    changed = wgym_desktop.ask(crashed, 0, times=1, params={"word": "tax"})
    assert changed.samples[0].actions == (Type(text="tax0;"),)
    assert folder_digest(crashed) == stored


def test_an_agent_that_fails_every_time_is_reported_with_its_traceback(crashed):
    done = wgym("ask", crashed, "--at", 2, "--times", 2, status=1)
    assert "2 × ValueError: lost" in done.stdout and "asked_agent.py" in done.stdout


def test_someone_elses_run_names_no_program_and_no_parameter(crashed, tmp_path):
    copy = shutil.copytree(crashed, tmp_path / "run")
    header = json.loads((copy / "run.json").read_text())
    (copy / "run.json").write_text(json.dumps(header | {"params": {"word": "theirs"}}))
    assert "say who is to go on, with --agent" in wgym("ask", copy, "--at", 1, status=2).stderr
    answers = wgym_desktop.ask(copy, 1, lambda turn: f"type {dict(turn.params)}", times=1)
    assert answers.samples[0].actions == (Type(text="{}"),)
    assert "word is left out, as it was not made here" in answers.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--at", 7], "there is no step 7"),
        (["--at", 1, "--agent", "oracle"], "oracle cannot be asked without a desktop"),
        (["--at", 1, "--param", "word"], "write a parameter as NAME=VALUE"),
        (["--at", 1, "--param", "a=1", "--param", "a=2"], "the parameter a has two values"),
        (["--at", 1, "--param", "a=@absent.txt"], "absent.txt: No such file"),
    ],
)
def test_bad_input_is_named(crashed, options, cause):
    assert cause in wgym("ask", crashed, *options, status=2).stderr


def test_what_an_agent_lacks_is_named(crashed, tmp_path):
    with pytest.raises(
        wgym_desktop.InputError, match="asks for the widgets, and the run has none after step 1"
    ):
        wgym_desktop.ask(crashed, 1, lambda turn: turn.widgets(), times=1)
    (tmp_path / "bare.py").write_text(
        textwrap.dedent("""
        class Agent:
            def act(self, turn):
                return {"actions": ["done"], "reasoning": turn.messages[0]}
    """)
    )
    answers = wgym_desktop.ask(crashed, 1, f"py:{tmp_path}/bare.py:Agent", times=1)
    assert "has no `restore` method, so it starts afresh from a recap" in answers.notes[-1]
    assert '1. type "rent0;"' in answers.samples[0].reasoning


def test_clicks_that_are_near_each_other_are_one_answer_and_the_limit_on_cost_holds(crashed):
    spots = iter([(100, 100), (300, 200), (103, 98), (100, 105), (0, 0)])

    def act(turn):
        return {"actions": ["click {} {}".format(*next(spots))], "usage": {"cost": 0.25}}

    answers = wgym_desktop.ask(crashed, 1, act, times=9, max_cost=1)
    assert ([group.count for group in answers.groups], answers.cost) == ([3, 1], 1)
    assert "The limit on cost was reached." in answers.notes
    assert [mark.label for mark in answers.drawn()] == ["3 × click 100, 100", "", "", "1 × click 300, 200"]


def test_a_model_is_sent_the_history_that_it_had(serve, notepad, tmp_path):
    first = serve("claude", [Type(text="rent=700;"), Click(x=50, y=60)])
    wgym("run", notepad, "--agent", "claude", "--endpoint", first.endpoint, "--out", tmp_path / "run")
    again = serve("claude", [Click(x=52, y=61)])
    again.recall(first, rounds=1)
    answers = wgym_json("ask", tmp_path / "run", "--at", 1, "--times", 1, "--endpoint", again.endpoint)
    assert again.rejections == [] and again.histories[1][:-1] == first.histories[1][:-1]
    assert answers["groups"][0]["as_recorded"] and answers["cost"] > 0


def test_a_program_is_given_its_past_once(tmp_path):
    (tmp_path / "count.py").write_text(
        "import json, sys\nfor line in sys.stdin:\n"
        "    done = [each['actions'][0]['type'] for each in json.loads(line)['past']]\n"
        "    print(json.dumps([f'done {done}']), flush=True)"
    )
    agent, past = make_agent(f"cmd:{sys.executable} {tmp_path}/count.py", None), Reply([Done()])
    turn = Turn("", Frame(np.zeros((480, 640), np.uint32), (0, 0), None, "", True))
    agent.restore([(turn, past)])
    assert [agent.act(turn).actions[0].answer for _ in range(2)] == ["['done']", "[]"]
    agent.close()
