"""`wgym do`: an instruction with no task, its follow-ups, and making a task of it."""

import json
import shutil

import pytest

from tests.services import Says
from tests.support import EXAMPLE, REPOSITORY, wgym, wgym_json
from wgym_desktop.model.actions import Done, Type
from wgym_desktop.model.events import Note
from wgym_desktop.runs.run import Run

NOTEPAD = REPOSITORY / "tests/notepad"
PRICER = r"""
import re

def act(turn):
    name, price = re.findall(r"(\w+) to (\d+)", turn.instruction)[-1]
    if turn.round == 1:
        return "click 215 88"
    x, y = 117, next(each for each in turn.widgets() if each.name == name).centre[1]
    return [f"click {x} {y}", rf"type {price}\n", "key ctrl+s", f"done {name} now costs {price}"]
"""


@pytest.fixture(scope="module")
def priced(sqlitebrowser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    shutil.copyfile(EXAMPLE / "input/shop.db", folder / "my shop.db")
    (folder / "my shop.db").chmod(0o444)
    (folder / "pricer.py").write_text(PRICER)
    options = [
        "--open",
        folder / "my shop.db",
        "--agent",
        f"py:{folder}/pricer.py:act",
        "--out",
        folder / "run",
    ]
    words = ["Set Bolt to 12.", "--then", "Set Nut to 5.", "--app", "sqlitebrowser", *options]
    return folder, wgym("do", *words, status=0).stdout


def test_it_ends_ungraded_with_the_answer_the_changes_and_the_files(priced):
    folder, printed = priced
    assert (folder / "my shop.db").read_bytes() == (EXAMPLE / "input/shop.db").read_bytes()
    for part in (
        "10 → 12",
        "4 → 5",
        "Its answer: Nut now costs 5",
        f"File: {folder}/run/files/input/my shop.db",
    ):
        assert part in printed
    graded = wgym_json("grade", folder / "run", status=0)
    assert (graded["outcome"], graded["passed"], len(graded["files"])) == ("ungraded", None, 1)
    assert wgym_json("explain", folder / "run", status=0)["findings"] == []
    assert [each["left_out"] for each in wgym_json("report", folder / "run")["runs"]] == ["ungraded"]
    for name in ("run.html", "run.gif"):
        wgym("export", folder / "run", "--out", folder / name, status=0)


def test_it_forks_from_its_own_record_and_is_not_counted(priced, tmp_path):
    folder, _ = priced
    (moved := tmp_path / "moved").mkdir()
    shutil.copytree(folder / "run", moved, dirs_exist_ok=True)
    (folder / "my shop.db").rename(tmp_path / "gone.db")
    try:
        assert wgym_json("fork", moved, "--at", 6, status=0)["ended"]["answer"] == "Nut now costs 5"
    finally:
        (tmp_path / "gone.db").rename(folder / "my shop.db")
    for words in (["fork", "--at", 1, "--times", 2], ["keep", "--at", 1, "--out", tmp_path / "case"]):
        assert "is not graded" in wgym(words[0], moved, *words[1:], status=2).stderr
    header = json.loads((moved / "run.json").read_text())
    (moved / "run.json").write_text(json.dumps(header | {"task_source": f"do:{NOTEPAD}"}))
    assert "was not made here" in wgym("fork", moved, "--at", 1, "--agent", "noop", status=2).stderr


def test_it_becomes_a_task_with_a_stage_for_each_instruction(priced, tmp_path):
    wgym("record", tmp_path / "prices", "--from", priced[0] / "run", "--yes", status=0)
    result = wgym_json("run", tmp_path / "prices", "--agent", "oracle:skip=set-nut-to-5", status=1)
    assert [(each["name"], each["status"]) for each in result["stages"]] == [
        ("set-bolt-to-12", "pass"),
        ("set-nut-to-5", "missing"),
    ]


@pytest.mark.parametrize("name", ["claude", "openai", "gemini", "qwen:qwen3-vl"])
def test_a_model_is_told_the_follow_up_in_its_own_conversation(base_root, serve, name, tmp_path):
    service = serve(name, [Type(text="one"), Done(), Type(text="two"), Done()])
    options = ["--app", NOTEPAD, "--agent", name, "--endpoint", service.endpoint, "--out", tmp_path / "run"]
    wgym("do", "Write one.", "--then", "Write two.", *options, status=0)
    run = Run.open(tmp_path / "run")
    assert [step.action.type for step in run.steps[1:]] == ["type", "done", "type", "done"]
    assert "Write two." in json.dumps(service.last) and [each.step for each in run.all(Note)] == [2]


def test_a_judge_gives_an_opinion_and_no_grade(base_root, serve, settings_file):
    service = serve("claude", [Says("text", '{"found": "an empty page", "status": "missing"}')])
    settings_file.write_text(f"[claude]\nendpoint = '{service.endpoint}'")
    found = wgym_json("do", "Write one.", "--app", NOTEPAD, "--agent", "noop", "--judge", "claude", status=0)
    assert (found["outcome"], found["opinion"]["status"], found["files"]) == ("ungraded", "missing", [])
    assert "Write one." in json.dumps(service.last)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([" ", "--agent", "noop"], "write what the agent is to do"),
        (["Go.", "--agent", "noop", "--open", "absent.db"], "there is no file absent.db"),
        (["Go.", "--agent", "oracle"], "the oracle plays only the solution that a task comes with"),
        (["Go.", "--agent", "noop", "--app", "clac"], "did you mean 'calc'"),
    ],
)
def test_bad_input_is_named(words, cause):
    assert cause in wgym("do", "--app", "sqlitebrowser", *words, status=2).stderr
