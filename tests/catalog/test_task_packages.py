"""A task's folder is a package: its code imports the files beside it."""

import importlib
import re

import pytest

from wgym_desktop.catalog.fingerprint import PACKAGE, task_files
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.snapshot import Snapshot

HEAD = 'title = "Count"\napp = "sqlitebrowser"\n'
TASK = """from wgym_desktop.model.task import Stage, Workflow
{imports}

def build(seed):
    return Workflow(f"Count to {{{goal}}}.", [Stage("count", "", lambda now, start: {check})])
"""


def written(folder, files, imports="from . import scenario", goal="scenario.GOAL", check="None"):
    files = {"task.toml": HEAD, "task.py": TASK.format(imports=imports, goal=goal, check=check)} | files
    for name, text in files.items():
        if text is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
    return str(folder)


@pytest.mark.parametrize(
    ("file", "imports", "goal"),
    [
        ("scenario.py", "from . import scenario", "scenario.GOAL"),
        ("calendar.py", "from .calendar import GOAL", "GOAL"),
        ("parts/goal.py", "from .parts.goal import *", "GOAL"),
        ("parts/__init__.py", "from . import parts", "parts.GOAL"),
        ("__init__.py", "from . import GOAL", "GOAL"),
    ],
)
def test_each_task_has_its_own_files_as_they_are_now(tmp_path, monkeypatch, file, imports, goal):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    one, other = (
        written(tmp_path / "site-packages" / name / "my-task", {file: f"GOAL = {name}"}, imports, goal)
        for name in "12"
    )
    assert [load_task(each).workflow.instruction for each in (one, other)] == ["Count to 1.", "Count to 2."]
    before = task_files(load_task(one))
    (load_task(one).folder / file).write_text("GOAL = 3")
    assert load_task(one).workflow.instruction == "Count to 3."
    assert [name for name, digest in task_files(load_task(one)).items() if before[name] != digest] == [file]
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("imports", "scenario", "message"),
    [
        ("from . import scenario", "\n\nGOAL = 1 / 0", "scenario.py, line 3: ZeroDivisionError"),
        ("from . import scenario", "\nGOAL = (", "scenario.py, line 2: '(' was never closed"),
        ("from .scenery import GOAL", "", "task.py, line 2: No module named '.scenery'"),
        ("from . import scenery", "", "task.py, line 2: cannot import name 'scenery' from '.'"),
        ("import scenario", "", "with `from . import scenario`"),
    ],
)
def test_a_mistake_is_named_by_its_file_and_line(tmp_path, imports, scenario, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_task(written(tmp_path, {"scenario.py": scenario}, imports))


@pytest.mark.parametrize(
    ("check", "repeats"),
    [("scenario.GOAL", True), ("scenario.DRAWN", False), ("scenario.drawn()", False), ("[scenario]", False)],
)
def test_the_build_digest_sees_what_the_checks_use_of_another_file(tmp_path, check, repeats):
    scenario = "import os\nGOAL, DRAWN = 1, os.urandom(8)\ndef drawn():\n    return DRAWN\n"
    task = written(tmp_path, {"scenario.py": scenario}, check=check)
    assert (load_task(task).build == load_task(task).build) == repeats


def test_a_declared_check_imports_a_file_beside_it(tmp_path):
    files = {
        "task.py": None,
        "task.toml": HEAD + 'instruction = "Count."\n[[stage]]\nname = "count"\n'
        'check = { type = "python", function = "check.py:counted" }',
        "check.py": "def counted(now, start):\n    from .scenario import GOAL\n    return GOAL == 1\n",
        "scenario.py": "GOAL = 1",
    }
    task, nothing = written(tmp_path / "task", files), Snapshot(tmp_path / "desktop")
    assert load_task(task).workflow.stages[0].check(nothing, nothing).status == "pass"
    assert "scenario.py" in task_files(load_task(task))
    (tmp_path / "task/scenario.py").write_text("\nGOAL = none")
    with pytest.raises(WgymError, match=r"scenario\.py, line 2: NameError"):
        load_task(task).workflow.stages[0].check(nothing, nothing)


@pytest.mark.parametrize("as_input", [False, True])
def test_the_fingerprint_has_the_reader_of_each_kind_of_file_that_a_task_has(tmp_path, as_input):
    starts = sorted(PACKAGE.glob("checkers/*/__init__.py"))
    assert starts
    for start in starts:
        package = start.parent.name
        file = "a" + importlib.import_module(f"wgym_desktop.checkers.{package}").SUFFIXES[-1].upper()
        files = {f"input/{file}": ""} if as_input else {}
        imports = "from wgym_desktop.sdk import Claim" + f"\nFILE = {file!r}" * (not as_input)
        digests = task_files(load_task(written(tmp_path / package, files, imports, goal="1")))
        assert {f"wgym/checkers/{package}/reader.py", "wgym/sdk/claims.py"} <= digests.keys()
