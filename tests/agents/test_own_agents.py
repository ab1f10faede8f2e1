"""`py:` and `cmd:` agents."""

import json
import os
import sys

import numpy as np
import pytest

from tests.services import KEY
from tests.support import EXAMPLE, REPOSITORY, descendants, survivors, wait_until, wgym, wgym_json
from wgym_desktop.agents import make_agent
from wgym_desktop.model.actions import Invalid, Type
from wgym_desktop.model.agent import Turn
from wgym_desktop.model.errors import AgentError, InputError
from wgym_desktop.model.frame import Frame

AGENTS = REPOSITORY / "examples/agents"
TURN = Turn("Do it.", Frame(np.zeros((480, 640), np.uint32), (0, 0), None, "App", True))


@pytest.fixture
def play(task_folder, tmp_path):
    def with_code(code, agent="py:mine:act", **options):
        (tmp_path / "mine.py").write_text(code)
        return wgym("run", task_folder, "--agent", agent, "--out", "run", "--json", cwd=tmp_path, **options)

    return with_code


@pytest.mark.parametrize("agent", [f"py:{AGENTS}/my_agent.py:Agent", f"cmd:'{AGENTS}/my_agent.sh'"])
def test_the_examples_pass(sqlitebrowser, tmp_path, agent):
    assert wgym_json("run", EXAMPLE, "--agent", agent, "--out", tmp_path / "run")["passed"]


def test_the_docs_show_the_example_whole_and_it_is_short():
    code = (AGENTS / "my_agent.py").read_text()
    assert code in (REPOSITORY / "docs/agents.md").read_text()
    assert len(code.splitlines()) <= 15


def test_a_breakpoint_works_and_printing_does_not_spoil_the_json(play):
    code = "def act(turn):\n    word = 'hullo'\n    breakpoint()\n    return ['type ' + word, 'done']"
    done = play(code, typed="p turn.instruction\n!word = 'hello'\ncontinue\n", status=0)
    assert "'Type hello.'" in done.stderr
    assert json.loads(done.stdout)["passed"]


def test_a_crash_is_the_agents_and_shows_its_traceback(play):
    result = json.loads(play("def act(turn):\n    return {}['oops']", status=1).stdout)
    assert (result["outcome"], result["ended"]["reason"]) == ("other", "agent_crashed")
    assert 'mine.py", line 2, in act' in result["ended"]["detail"]
    assert "KeyError: 'oops'" in result["ended"]["detail"]


def test_a_key_in_a_traceback_or_a_command_is_struck_out(play, tmp_path):
    code = "import os\nraise RuntimeError('https://service.example/?key=' + os.environ['MY_API_KEY'])"
    done = play(f"def act(turn):\n    exec({code!r})", env={"MY_API_KEY": KEY}, status=1)
    assert "?key=[key]" in done.stdout
    assert KEY not in done.stdout + done.stderr + (tmp_path / "run/events.jsonl").read_text()


def test_a_bad_action_comes_back_as_an_error_and_one_thread_makes_every_call(play):
    code = """
import sqlite3
class Mine:
    def __init__(self):
        self.memory = sqlite3.connect(":memory:")
    def act(self, turn):
        self.memory.execute("select 1")
        if not turn.results:
            return {"actions": [{"type": "click", "x": "left"}], "reasoning": "half a pair: \\ud83d"}
        return ["type hello", {"type": "done", "answer": turn.results[0].error}]
"""
    assert "x: " in json.loads(play(code, "py:mine.py:Mine", status=0).stdout)["ended"]["answer"]


def test_an_agent_and_its_own_modules_are_loaded_afresh_for_each_run(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "fresh_agent.py").write_text(
        "def act(turn):\n    import fresh_words\n    return 'type ' + fresh_words.WORD"
    )
    for word in ("one", "two"):
        (tmp_path / "fresh_words.py").write_text(f"WORD = {word!r}")
        assert make_agent(f"py:{tmp_path}/fresh_agent.py:act", None).act(TURN).actions == [Type(text=word)]


@pytest.mark.parametrize(
    ("agent", "code", "message"),
    [
        ("py:absent_module:act", "", "there is no module absent_module"),
        ("py:unsound.py:act", "import absent_library", r"unsound.py\", line 1(?s:.*)absent_library"),
        ("py:unsound.py:Agnt", "class Agent: ...", "did you mean 'Agent'"),
        ("py:unsound.py:Agent", "class Agent: ...", "a class with act"),
        ("py:unsound.py", "", "py:MODULE:NAME"),
        ("cmd:absent-program --flag", "", "there is no program 'absent-program'"),
    ],
)
def test_an_agent_that_cannot_load_is_bad_input(tmp_path, monkeypatch, agent, code, message):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "unsound.py").write_text(code)
    with pytest.raises(InputError, match=message):
        make_agent(agent, None)


def test_a_program_gets_the_turn_and_may_report_its_usage(play):
    code = """
import base64, json, sys
print("warming up")
turn = json.loads(sys.stdin.readline())
assert base64.b64decode(turn["screenshot"]).startswith(b"\\x89PNG") and turn["screen"] == [1440, 900]
reply = {"actions": ["type hello", "zoom 0 0 9 9"], "usage": {"input": 5, "cost": 0.25}}
print(json.dumps(reply), flush=True)
results = json.loads(sys.stdin.readline())["results"]
print(json.dumps({"type": "done", "answer": str([bool(each["picture"]) for each in results])}))
"""
    done = play(code, f"cmd:'{sys.executable}' mine.py", status=0)
    result = json.loads(done.stdout)
    assert (result["ended"]["answer"], result["usage"]["cost"]) == ("[False, True]", 0.25)
    assert "warming up" in done.stderr


@pytest.mark.parametrize(("shell", "message"), [("exit 7", "status 7"), ("echo {oops", "not valid JSON")])
def test_a_program_that_fails_is_the_agents_crash(shell, message):
    agent = make_agent(f"cmd:sh -c '{shell}'", None)
    with pytest.raises(AgentError, match=message):
        agent.act(TURN)
    agent.close()


def test_a_program_that_will_not_exit_is_ended_with_its_children():
    before = descendants(os.getpid())
    agent = make_agent("""cmd:sh -c 'read -r turn; sleep 600 & echo [1]; wait'""", None)
    assert isinstance(agent.act(TURN).actions[0], Invalid)
    family = descendants(os.getpid()) - before
    agent.close()
    assert len(family) == 2
    wait_until(lambda: not survivors(family))
