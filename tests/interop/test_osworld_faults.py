"""A fault of an OSWorld checker is an error, and a file that the agent left missing or damaged is not."""

import contextlib
import functools
import json

import pytest

from tests.check_support import DesktopWindow
from tests.osworld_tasks import entry, gestures, workbook, written
from tests.support import wgym, wgym_json
from wgym_desktop.catalog.apps import load_app
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.diagnosis.words import board_lines
from wgym_desktop.grading.checks import Checks
from wgym_desktop.grading.grader import grade
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.install import install

METRICS = """
import json, logging, subprocess
def says_ok(text): return "ok" in (text or "")
def is_there(path): return path is not None
def priced(path): return json.load(open(path))["price"] == 12
def same(path, gold): return json.load(open(path))["price"] + 0 == json.load(open(gold))["price"]
def not_a_number(path): return float("nan")
def raises(path): raise RuntimeError("its own fault")
def imports(path): import no_such_library
def runs(path): subprocess.run(["no-such-program", str(path)])
def hides(path):
    try:
        import no_such_library
    except Exception as error:
        logging.error(error)
        return 0
"""
BOOK = "/home/user/Desktop/book.xlsx"


@pytest.fixture
def examples(tmp_path):
    (folder := tmp_path / "desktop_env/evaluators/metrics").mkdir(parents=True)
    names = [line[4:].partition("(")[0] for line in METRICS.splitlines() if line.startswith("def ")]
    (folder / "__init__.py").write_text(f"from .own import {', '.join(names)}")
    (folder / "own.py").write_text(METRICS)
    return tmp_path / "evaluation_examples/own"


def vm_file(name):
    return {"type": "vm_file", "path": f"/home/user/Desktop/{name}", "dest": name}


def test_whose_fault_it_is_when_a_metric_gives_no_score(examples, tmp_path):
    cases = [
        ("not_a_number", "start", "error", "it returned nan"),
        ("raises", "start", "error", "RuntimeError: its own fault, at own.py"),
        ("imports", "gone", "error", "No module named 'no_such_library'"),
        ("hides", "start", "error", "No module named 'no_such_library'"),
        ("runs", "gone", "error", "no-such-program"),
        ("same gold", "text", "wrong", "could not read the work (TypeError"),
        ("same damaged", "start", "error", "JSONDecodeError"),
        ("priced", "gone", "missing", "with no ~/Desktop/gone.json"),
        ("priced", "damaged", "wrong", "could not read the work (JSONDecodeError"),
        ("priced", "emptied", "wrong", "could not read the work (KeyError"),
    ]
    old = '{"price": 10}'
    desk = DesktopWindow(
        tmp_path / "desk", {"start.json": old, "emptied.json": old, "gold.json": '{"price": 12}'}
    )
    now = desk.state({"damaged.json": "{", "emptied.json": "{}", "text.json": '{"price": "12"}'})
    evaluator = {
        "func": [metric.split()[0] for metric, *_ in cases],
        "result": [vm_file(f"{file}.json") for _, file, *_ in cases],
        "expected": [vm_file(f"{metric.split()[1]}.json") if " " in metric else None for metric, *_ in cases],
    }
    path = str(written({"instruction": "Do it.", "related_apps": ["gimp"], "evaluator": evaluator}, examples))
    with contextlib.closing(Checks(functools.partial(load_task, path))) as checks:
        results = checks.run([stage.name for stage in load_task(path).workflow.stages], now, desk.start)
    for (*_, status, words), result in zip(cases, results, strict=True):
        assert (result.status, words in result.detail) == (status, True), result


def played(examples, run, evaluator, *options):
    install(load_app("calc"))
    workbook(examples / "book.xlsx", 10)
    config = [
        entry("upload_file", files=[{"local_path": "book.xlsx", "path": BOOK}]),
        entry("open", path=BOOK),
    ]
    task = {"instruction": "Write mine.py.", "config": config, "evaluator": evaluator}
    return wgym_json("run", written(task, examples), "--out", run, *options)


def test_broken_commands_a_goal_that_held_and_a_file_that_the_task_saves_elsewhere(examples, tmp_path):
    commands = {
        "python3 -c 'import no_such_library'": "No module named 'no_such_library'",
        "python -c 'import no_such_library' 2>/dev/null || echo failed": "No module named 'no_such_library'",
        "/opt/absent/checker 2>&1 | grep ^ok": "/opt/absent/checker: not found",
        "bash -c 'echo | absent |& grep ok'": "absent: command not found",
        "python3 checker.py 2>&1 | grep ^ok": "can't open file",
        "python3 -c 'print(' | cat": "SyntaxError",
        "cat Desktop/gone.txt 2>&1 | grep ^ok": "wrong",
        "python3 -c 'import zipfile; zipfile.ZipFile(\"/etc/passwd\")'": "wrong",
        "bash -c 'wc < gone'": "wrong",
        "python3 mine.py": "wrong",
        "absent 2>/dev/null || expr ok": "pass",
    }
    getters = [{"type": "vm_command_line", "command": each, "shell": True} for each in commands]
    evaluator = {
        "func": ["is_there", "is_there", *["says_ok"] * len(commands)],
        "result": [vm_file("book.xlsx"), vm_file("copy.txt"), *getters],
        # As GIMP's dialog does, it takes the name that is typed and saves in the home folder.
        "postconfig": [
            entry("execute", command=["touch", "copy.txt"]),
            gestures("pyautogui.write('copy.txt')"),
        ],
    }
    run = tmp_path / "run"
    (script := tmp_path / "script").write_text("key down\n")
    held, saved, *stages = played(examples, run, evaluator, "--agent", f"script:{script}")["stages"]
    for wanted, stage in zip(commands.values(), stages, strict=True):
        assert wanted == stage["status"] or (stage["status"] == "error" and wanted in stage["detail"]), stage
    assert (saved["status"], saved["held_from_start"], held["held_from_start"]) == ("pass", False, True)

    assert wgym("grade", run).stdout.count("passed from the start") == 1
    stored = Run.open(run)
    results = {each.name: each for each in stored.verdict.stages}
    board = board_lines(
        stored.header.stages, (), results, {name: each.status for name, each in results.items()}
    )
    assert "passed from the start" in json.dumps(list(board))  # The page and the window both paint these.

    # With its one key left out, what only postconfig makes is known to have held too.
    idle = [each for each in stored.events if each is not stored.steps[1]]
    verdict = grade(Run(run, stored.header, idle), load_task(stored.header.task_source))
    assert [each.held_from_start for each in verdict.stages[:3]] == [True, True, False]
