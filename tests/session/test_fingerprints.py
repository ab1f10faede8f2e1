"""A score is never given to another agent, task or version of the app than the one that earned it."""

import json
import os
import shutil
import sys

import pytest

import wgym_desktop
from tests.evaluation.test_eval import planned
from tests.scored_runs import scored
from tests.services import Says
from tests.support import EXAMPLE, SAY_HELLO, STORED, probe_task, wgym, wgym_json
from wgym_desktop.common.settings import ModelSettings
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.evaluation.folder import claimed
from wgym_desktop.evaluation.report import report_on
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork

READS_FILES = """
import pathlib, sys
HERE = pathlib.Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "common"))
def unused(seed):
    import shared_rules
    print(HERE / "check.log", pathlib.Path(__file__).with_suffix(".json"))
    return HERE / "expected.json", HERE / "scripts" / "read.py", HERE / f"answers-{seed}.csv"
"""
FILES = {
    "task/expected.json": "1",
    "task/scripts/read.py": "import helper",
    "task/scripts/helper.py": "",
    "task/answers-0.csv": "1",
    "task/log.txt": "",
    "common/shared_rules.py": "",
    "mine/agent.py": "import planner\nact = print\n"
    "FILES = 'log.txt', 'prompts.log', 'memory.yaml', 'prompt.txt'",
    "mine/planner.py": "",
    "mine/prompt.txt": "",
    "mine/log.txt": "",
    "mine/steps.jsonl": "key a",
    "mine/agent.sh": 'exec python "$DIR/main.py"',
    "mine/main.py": "",
    "mine/qwen.json": "{}",
    "mine/.env": "MODEL=a",
    "mine/prompts.log": "",
    "mine/memory.yaml": "",
    "task/check.log": "",
    "task/task.json": "1",
}


@pytest.fixture
def claim(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    task = probe_task(tmp_path / "task", SAY_HELLO + READS_FILES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")

    def claim(agent, **options):
        with claimed(tmp_path / "out", planned(task, [agent], **options)):
            return list(json.loads((tmp_path / "out/evaluation.json").read_text())["agents"])

    return claim


@pytest.mark.parametrize(
    ("agent", "edited", "complaint"),
    [
        ("noop", "task/expected.json", "task has been edited"),
        ("noop", "task/scripts/read.py", "task has been edited"),
        ("noop", "task/scripts/helper.py", "scripts/helper.py"),
        ("noop", "task/answers-0.csv", "answers-0.csv"),
        ("noop", "common/shared_rules.py", "shared_rules.py"),
        ("py:mine/agent.py:act", "mine/agent.py", "the code of py:"),
        ("py:mine/agent.py:act", "mine/planner.py", "the code of py:"),
        ("py:mine/agent.py:act", "mine/prompt.txt", "the code of py:"),
        ("script:mine/steps.jsonl", "mine/steps.jsonl", "the code of script:"),
        ("cmd:sh mine/agent.sh", "mine/agent.sh", "the code of cmd:"),
        ("cmd:sh mine/agent.sh", "mine/main.py", "the code of cmd:"),
        ("cmd:sh -c 'cd mine && python main.py'", "mine/main.py", "the code of cmd:"),
        (
            "cmd:python mine/main.py --config mine/qwen.json --log mine/log.txt",
            "mine/qwen.json",
            "the code of",
        ),
        ("py:mine/agent.py:act", "mine/.env", "the code of py:"),
        ("noop", "task/task.json", "task.json"),
    ],
)
def test_a_resume_after_an_edit_is_refused_and_a_log_is_no_edit(claim, tmp_path, agent, edited, complaint):
    claim(agent)
    for log in ("task/log.txt", "task/check.log", "mine/log.txt", "mine/prompts.log", "mine/memory.yaml"):
        (tmp_path / log).write_text("more")
    claim(agent)
    (tmp_path / edited).write_text(FILES[edited] + ("\nEDITED=1" if ".env" in edited else "\n# edited\n"))
    with pytest.raises(InputError, match=complaint):
        claim(agent)


def test_one_agents_variables_reach_no_other_agent(claim, tmp_path):
    (tmp_path / "mine/loads.py").write_text("import os\nos.environ.setdefault('ITS_MODEL', 'a')\nact = print")
    claim("py:mine/loads.py:act")
    assert "ITS_MODEL" not in os.environ


def test_a_resume_at_another_endpoint_is_refused(claim, monkeypatch):
    claim("claude", model=ModelSettings(endpoint="http://127.0.0.1:1"))
    with pytest.raises(InputError, match="the endpoint of claude"):
        claim("claude", model=ModelSettings(endpoint="http://127.0.0.1:2"))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1/")
    assert claim("claude") == ["claude"]


def test_an_argument_after_a_key_makes_another_agent(claim, tmp_path):
    (tmp_path / "mine/theirs.py").write_text(
        "class Agent:\n    def __init__(self, **given): ...\n    def predict(self, text, obs): ..."
    )
    for mode in "ab":
        agents = claim(f'osworld:mine/theirs.py:Agent(api_key="k",mode="{mode}")')
    assert len(agents) == 2


def test_an_evaluation_of_format_1_resumes_into_one_row_unless_its_task_was_edited(base_root, tmp_path):
    stored = shutil.copytree(STORED, tmp_path / "stored")
    out = shutil.copytree(STORED.parent / "evaluation-format-1", tmp_path / "out")
    command = ["eval", stored / "task", "--agent=noop", "--screen=640x480", "--trials=2", "--out", out]
    (code := stored / "task/task.py").write_text(code.read_text() + "#")
    assert "task has been edited" in wgym(*command, status=2).stderr
    shutil.copy(STORED / "task/task.py", code)
    report = wgym_json(*command, status=0)
    assert (report["agents"], [run["seed"] for run in report["runs"]]) == (["noop"], [0, 1])
    assert report["notes"] == []


def test_a_model_from_the_settings_is_recorded_kept_by_a_fork_and_told_apart(
    task_folder, serve, settings_file, tmp_path
):
    service = serve("claude", [Says("text", "ANSWER: no")] * 3)
    for model in ("claude-opus-5-5", "claude-haiku-4-5"):
        settings_file.write_text(f"[claude]\nmodel = '{model}'\nendpoint = '{service.endpoint}'")
        wgym("run", task_folder, "--agent=claude", "--out", tmp_path / "runs" / model, status=1)
    first = tmp_path / "runs/claude-opus-5-5"
    assert json.loads((first / "run.json").read_text())["model"] == {"model": "claude-opus-5-5"}
    assert report_on([tmp_path / "runs"]).agents == ("claude · claude-haiku-4-5", "claude · claude-opus-5-5")
    wgym("fork", first, "--at=0", status=1)
    assert service.last["model"] == "claude-opus-5-5"


def test_two_objects_of_one_class_are_two_agents(task_folder, tmp_path):
    class Agent:
        def __init__(self, word):
            self.word, self.rounds = word, 0

        def act(self, turn):
            self.rounds += 1
            return [f"type {self.word}", "done"]

    right = Agent("hello")
    for number, agent in enumerate([right, right, Agent("hullo")]):
        wgym_desktop.run(task_folder, agent, out=tmp_path / f"runs/{number}")
    scores = [each for each in report_on([tmp_path / "runs"]).scores if each.by == "all"]
    assert [(len(each.runs), each.average_pass.value) for each in scores] == [(2, 1), (1, 0)]


def test_no_report_or_export_pools_versions_of_an_agent_a_task_or_an_app(tmp_path):
    def played(agent, letter, version="26.8.1-1", **header):
        more = [events.Launched(versions={"calc": version})]
        scored(tmp_path / "runs", agent, "books", letter, more=more, **header)

    played("py:a.py:Agent", "+")
    played("py:a.py:Agent", "w", version="4:25.2.3-2")
    played("py:a.py:Agent", "q", task_hash="f" * 64)
    played("py:b.py:Agent", "w")
    report = report_on([tmp_path / "runs"])
    assert [each.average_pass.value for each in report.scores if each.by == "all"] == [1, 0, 0, 0]
    assert "py:a.py:Agent · on calc 25.2.3" in report.agents
    assert any("calc 25.2.3 and calc 26.8.1" in note for note in report.notes)


def test_a_fork_and_a_replay_say_what_has_changed(base_root, tmp_path):
    task = probe_task(tmp_path / "task")
    (task / "input/note.txt").write_text("one")
    wgym("run", task, "--agent=oracle", "--out", run := tmp_path / "run", status=0)
    (task / "input/note.txt").write_text("two")
    (task / "task.py").write_text(SAY_HELLO.replace("Type hello.", "Greet."))
    for done in (wgym("fork", run, "--at=1", status=0), wgym("replay", run, status=0)):
        said = done.stdout + done.stderr
        assert "its wording, input/, task.py" in said and "match" not in said


def test_another_version_of_the_app_is_named_by_a_failing_oracle_and_a_fork(
    sqlitebrowser, tmp_path, monkeypatch
):
    task, run = shutil.copytree(EXAMPLE, tmp_path / "task"), tmp_path / "run"
    (task / "price.jsonl").write_text("click 9999 1")
    with monkeypatch.context() as older:
        older.setattr(SandboxProvider, "provide", lambda *_: {"sqlitebrowser": "3.0-1"})
        assert (
            "is version 3.0, and its tasks were validated on"
            in wgym_desktop.run(task, "oracle", out=run).ended
        )
    assert "is version 3.0" in wgym("explain", run).stdout
    installed = wgym_json("install", "sqlitebrowser")[0]["version"]
    events_file = run / "events.jsonl"
    events_file.write_text(events_file.read_text().replace('"window":"', '"window":"Older '))
    monkeypatch.setattr("wgym_desktop.session.replay._PATIENCE_SECONDS", 0)
    fork = Fork(Run.open(run), 0, "noop").prepare()
    fork.run()
    assert fork.episode.ending.reason == "diverged"
    assert f"played on sqlitebrowser 3.0-1, and {installed} is installed" in fork.episode.ending.detail
