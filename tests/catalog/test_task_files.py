"""Tasks and scripts as people write them, and as they get them wrong."""

import shutil

import pytest

from tests.support import EXAMPLE, wgym, wgym_json
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.scripts import read_script
from wgym_desktop.model.actions import Click, Done, Drag, Key, Scroll, Type, Wait, Zoom
from wgym_desktop.model.errors import ActionError, InputError
from wgym_desktop.model.shorthand import parse_arguments

SMALLEST = """title = "Raise the price of bolts"
app = "sqlitebrowser"
open = "input/shop.db"
instruction = "Set the price of Bolt to 12 and write the changes."

[[stage]]
name = "price"
oracle = "price.jsonl"
check = { type = "sqlite", file = "input/shop.db", query = "select price from item limit 1", rows = [[12]] }
"""
GUARD = """[[guard]]
name = "rest"
check = { type = "sqlite", file = "input/shop.db", query = "select * from itme" }
"""


@pytest.fixture
def task(tmp_path):
    folder = tmp_path / "my tâsk 1"
    shutil.copytree(EXAMPLE / "input", folder / "input")
    (folder / "price.jsonl").write_text(
        (EXAMPLE / "price.jsonl").read_text() + (EXAMPLE / "save.jsonl").read_text()
    )
    (folder / "task.toml").write_text(SMALLEST)
    return folder


def test_the_smallest_task_works_from_any_folder_as_windows_saves_it_and_is_never_changed(
    sqlitebrowser, task
):
    for name in ("task.toml", "price.jsonl"):
        (task / name).write_text((task / name).read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    (task / "input/shop.db").chmod(0o444)
    before = {path: path.read_bytes() for path in task.rglob("*") if path.is_file()}
    result = wgym_json("run", ".", "--agent", "oracle", "--out", "../run", cwd=task, status=0)
    assert (result["task"], result["passed"], result["run"]) == (task.name, True, str(task.parent / "run"))
    assert wgym_json("grade", task.parent / "run", cwd="/", status=0) == result
    assert (
        wgym_json("run", task, "--agent", "noop", "--out", task.parent / "again", status=1)["outcome"]
        == "incomplete"
    )
    assert {path: path.read_bytes() for path in task.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('app = "sqlitebrowser"', "app = sqlitebrowser", "line 2"),
        (
            '"sqlitebrowser"',
            '"sqlitebrowsr"',
            "app: unknown app 'sqlitebrowsr'; did you mean 'sqlitebrowser'?",
        ),
        ("title =", "titel =", "title: is required; titel: is not a known field"),
        ('"sqlitebrowser"', "“sqlitebrowser”", "line 2, column 7): use straight quotes"),
        ("app = ", "app =\u00a0", "no-break"),
        ('open = "input/', 'open = "input\\', "'single quotes'"),
        ("instruction =", "#", "instruction: is required"),
        ('open = "input/shop.db"', 'open = "input/shpo.db"', "open: there is no input/shpo.db"),
        ('file = "input/shop.db"', 'file = "../shop.db"', "stage[1].check.file"),
        ('file = "input/shop.db"', 'file = "shop.db"', "did you mean 'input/shop.db'?"),
        (
            "[[stage]]",
            GUARD + "[[stage]]",
            "guard[1].check.query: on input/shop.db as it starts: no such table",
        ),
        ("[[12]]", "[12]", "stage[1].check.rows[1]: each row is a list"),
        ('type = "sqlite"', 'type = "sql"', "stage[1].check.type"),
        ("price from", "price, from", 'stage[1].check.query: near "from": syntax error'),
        ("select price from", "delete from", "stage[1].check.query: must be a query"),
        ("price.jsonl", "prize.jsonl", "stage[1].oracle: there is no prize.jsonl"),
        ('name = "price"', 'name = "price"\nneeds = ["cost"]', "stage[1].needs"),
        ("[[stage]]", "[stage]", "stage: "),
        (SMALLEST[SMALLEST.index("[[") :], "", "stage: a task needs at least one"),
        ("[[stage]]", SMALLEST[SMALLEST.index("[[") :] + "[[stage]]", "more than one stage"),
        ("title =", 'screen = "big"\ntitle =', "screen: 'big' is not a size"),
    ],
)
def test_a_malformed_task_names_the_file_and_the_field_or_line(task, old, new, message):
    (task / "task.toml").write_text(SMALLEST.replace(old, new))
    with pytest.raises(InputError) as refusal:
        load_task(str(task))
    assert str(refusal.value).startswith(str(task / "task.toml"))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def build(:", "line 1"),
        ("def build(seed):\n    1 / 0", "line 2: ZeroDivisionError"),
        ("", "build(seed)"),
    ],
)
def test_a_broken_task_py_names_its_line(task, code, message):
    (task / "task.toml").write_text("title = 'T'\napp = 'sqlitebrowser'")
    (task / "task.py").write_text(code)
    with pytest.raises(InputError, match=r"task\.py") as refusal:
        load_task(str(task))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"type":"click","x":10}', "click: y: is required"),
        (b'{"type":"click","x":"(1+1,2)","y":2}', "click: x: "),
        (b'{"type":"clik"}', "did you mean 'click'?"),
        (b'{"type":"CLICK"}', "did you mean 'click'?"),
        (b'{"type":"click",', "not valid JSON"),
        (b"[1, 2]", "an action is a JSON object"),
        (b'{"type":"wait","seconds":NaN}', "seconds"),
        (b'{"type":"type","text":"Gr\xf6\xdfe"}', "not UTF-8"),
        (b"[", "one JSON object on one line"),
        (b"// Save.", "comment with #"),
        (b"click 10", "click X Y"),
    ],
)
def test_a_malformed_script_names_the_file_and_the_line(tmp_path, line, message):
    (tmp_path / "s.jsonl").write_bytes(b'{"type":"screenshot"}\n\n' + line)
    with pytest.raises(InputError, match=r"s\.jsonl, line 3: ") as refusal:
        read_script(tmp_path / "s.jsonl")
    assert message in str(refusal.value)


def test_an_oracle_with_an_unknown_key_is_refused(task):
    (task / "price.jsonl").write_text("key ctlr+s")
    with pytest.raises(InputError, match=r"price\.jsonl, line 1: unknown key 'ctlr'"):
        load_task(str(task))


def test_bad_input_is_exit_2_and_starts_no_run(task, tmp_path):
    (tmp_path / "s.jsonl").write_text("screenshot\n{}\n")
    arguments = ("run", task, "--agent", f"script:{tmp_path}/s.jsonl", "--out", tmp_path / "run")
    assert "s.jsonl, line 2" in wgym(*arguments, status=2).stderr
    (task / "task.toml").write_text(SMALLEST.replace("rows", "rose"))
    assert "task.toml: stage[1].check.rows" in wgym_json(*arguments, status=2)["error"]
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "actions"),
    [
        (["wait", "1,5"], [Wait(seconds=1.5)]),
        (["click", "766", "684"], [Click(x=766, y=684)]),
        (["right-click 1,2 ctrl+shift"], [Click(x=1, y=2, button="right", modifiers=("ctrl", "shift"))]),
        (["scroll", "1", "2", "-3", "wait", "done"], [Scroll(x=1, y=2, dy=-3), Wait(), Done()]),
        (["type", "click here\\n", "key", "ctrl++"], [Type(text="click here\n"), Key(keys="ctrl++")]),
        (["type", '{"a": 1}', "type  two "], [Type(text='{"a": 1}'), Type(text=" two ")]),
        (['{"type":"done","answer":42}', "zoom 0 0 4 3"], [Done(answer="42"), Zoom(region=(0, 0, 4, 3))]),
        (["drag", "1", "2", "3", "4", "5", "6"], [Drag(path=((1, 2), (3, 4), (5, 6)))]),
    ],
)
def test_shorthand(arguments, actions):
    assert parse_arguments(arguments) == actions


@pytest.mark.parametrize(
    "arguments",
    [["clik", "1", "2"], ["click", "1.5", "2"], ["drag", "1", "2", "3"], ["type"], ["type", "a", "--widget"]],
)
def test_bad_shorthand_is_refused(arguments):
    with pytest.raises(ActionError):
        parse_arguments(arguments)
