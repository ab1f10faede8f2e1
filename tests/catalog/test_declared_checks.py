"""Every other type of check in task.toml, and the mistakes that authors make in them."""

import json
import shutil

import pytest
from click.testing import CliRunner

from tests.check_support import DesktopWindow, database, picture, workbook
from wgym_desktop.catalog.fingerprint import task_hash
from wgym_desktop.catalog.inputs import prepared_inputs
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.cli import wgym
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.snapshot import Snapshot

RED, BLUE = ("red", (0, 0, 10, 10)), ("blue", (20, 0, 30, 10))
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="urn:inkscape" version="1.1" i:version="1.4">
<g i:label="House"><rect id="door" {}/><text>Open <tspan>now</tspan></text></g></svg>"""
CHECKS = """
def total(now, start):
    return {"expected": 12, "found": int((now / "input/total.txt").read_text().split()[0])}

def unit(now, start):
    return {"found": (now / "input/total.txt").read_text().split()[1]}

def even(now, start):
    assert int((now / "input/total.txt").read_text().split()[0]) % 2 == 0, "it is odd"
    return True

def polite(now, start, answer):
    return "please" in answer

def forgetful(now, start):
    pass

def faulty(now, start):
    return nowhere
"""


def stock(bolt=10, tags=("a",), **more):
    return json.dumps(
        {"items": [{"name": "Bolt", "price": bolt, "tags": tags}, {"name": "Nut", "price": 3}]} | more
    )


def prices(*values):
    return database("create table t (p);" + "".join(f"insert into t values ({each});" for each in values))


FILES = {
    "json": ("input/a.json", stock()),
    "xml": ("input/a.svg", SVG.format('fill="red" width="10"')),
    "text": ("input/a.txt", "host = old\nport = 80\ndebug = on\n"),
    "image": ("input/a.png", picture()),
    "file": ("input/a.bin", b"\0"),
    "sqlite": ("input/a.db", prices(5, 6)),
}
PRICE = "query = \"items[?name=='Bolt'].price\", equals = 12"
TAGS = 'query = "items[0].tags", equals = ["a", "b", "c"]'
FILL = "query = \"//svg:g[@inkscape:label='House']/rect/@fill\", equals = 'blue'"
ROWS = 'query = "select p from t", rows = [[1.0], [1.1]], within = 0.1'


@pytest.fixture
def desk(tmp_path):
    own = {"checks.py": CHECKS, "goal.png": picture(RED, BLUE), "input/total.txt": "9 kg"}
    return DesktopWindow(tmp_path, dict(FILES.values()) | own)


def judged(desk, kind, fields, content, **options):
    file, original = FILES[kind]
    check = f'{{ type = "{kind}", file = "{file}"{", " * bool(fields)}{fields} }}'
    return desk.judge(check, {file: original if content is ... else content}, **options)


@pytest.mark.parametrize(
    ("kind", "fields", "content", "status", "detail"),
    [
        ("json", PRICE, "\ufeff" + stock(12.0), "pass", ""),
        ("json", PRICE, ..., "missing", "expected 12, found 10"),
        ("json", PRICE, stock("12"), "wrong", 'expected 12, found "12"'),
        ("json", PRICE, stock("\ud800"), "wrong", "expected 12"),
        ("json", PRICE, stock(10**400), "wrong", "expected 12"),
        ("json", PRICE, "{}", "wrong", "found nothing"),
        ("json", PRICE + ', within = "5%"', stock(12.5), "pass", ""),
        ("json", PRICE + ", within = 0.1", stock(12.5), "wrong", "expected 12 ± 0.1, found 12.5"),
        ("json", TAGS, stock(tags=["a", "b"]), "missing", ""),
        ("json", TAGS, stock(tags=["b", "c"]), "wrong", ""),
        ("json", TAGS, stock(tags=["a", "c", "b"]), "wrong", "in order"),
        ("json", 'query = "due", equals = 2026-03-01', stock(due="2026-03-01"), "pass", ""),
        ("json", 'query = "paid", equals = true', stock(paid=1), "wrong", ""),
        ("json", 'query = "length(notes)", equals = 2', ..., "missing", ""),
        ("json", 'query = "box", equals = { w = 1, h = 2 }', stock(box={"w": 1}), "missing", "box.h"),
        ("xml", FILL, SVG.format('style="stroke:none; fill: blue"'), "pass", ""),
        ("xml", FILL, ..., "missing", 'expected "blue", found "red"'),
        ("xml", FILL, SVG.format('fill="green"'), "wrong", ""),
        (
            "xml",
            'query = "//rect/@width", equals = 12, within = 0.5',
            SVG.format('width="12.3px"'),
            "pass",
            "",
        ),
        ("xml", 'query = "//text", equals = "Open now"', ..., "pass", ""),
        (
            "xml",
            'query = "concat(/svg/@version, /svg/@inkscape:version)", equals = "1.11.4"',
            ...,
            "pass",
            "",
        ),
        ("xml", 'query = "count(//rect)", equals = 2', ..., "missing", "found 1"),
        ("text", 'equals = "a\\nb"', "\ufeffa \r\nb\r\n\r\n", "pass", ""),
        ("text", 'equals = "a\\nb"', "a\nc", "wrong", 'line 2: expected "b", found "c"'),
        ("text", 'equals = "a\\nb"', ..., "missing", ""),
        ("text", 'lines = "port = 8080"', "port = 8090", "wrong", 'found "port = 8090"'),
        ("text", 'lines = "port = 8080"', "host = new\nport = 80", "missing", ""),
        ("text", 'lines = "mass 3.1 kg", within = 0.1, ignore_case = true', "Mass 3.14 kg", "pass", ""),
        ("text", 'contains = ["host", "new"], lacks = "debug"', "host = new", "pass", ""),
        ("text", 'lacks = "debug"', ..., "missing", 'found "debug = on"'),
        ("text", 'lacks = "TODO"', "TODO", "wrong", ""),
        ("text", "regex = '^port = \\d{4}$'", "a\r\nport = 8080\r\nb", "pass", ""),
        ("text", "regex = '^port = \\d{4}$'", ..., "missing", ""),
        ("text", 'contains = "ö", encoding = "cp1252"', b"\xf6", "pass", ""),
        ("image", 'like = "goal.png", within = 40', picture(RED, BLUE, kind="JPEG"), "pass", ""),
        ("image", 'like = "goal.png"', picture(RED), "missing", "found 87.5%"),
        ("image", 'like = "goal.png"', picture(RED, ("green", BLUE[1])), "wrong", ""),
        ("image", 'like = "goal.png", at = [0, 0, 15, 20]', picture(RED), "pass", ""),
        ("image", 'size = "20x10"', ..., "missing", "expected 20x10, found 40x20"),
        ("image", 'format = "png"', picture(kind="JPEG"), "wrong", "found jpeg"),
        ("image", 'colour = "#fa0000", at = [5, 5]', picture(RED), "pass", ""),
        ("image", 'colour = "red", at = [25, 5]', picture(BLUE), "wrong", "found #0000ff"),
        ("image", 'colour = "red", at = [25, 5]', picture(size=(9, 9)), "wrong", "outside the picture"),
        ("file", "exists = false", None, "pass", ""),
        ("file", "exists = false", ..., "missing", ""),
        ("sqlite", ROWS, prices(1.0, 0.95), "pass", ""),
        ("sqlite", ROWS, prices(1.05, 6), "missing", "± 0.1"),
        ("sqlite", ROWS, prices(1.05, 1.3), "wrong", "found 1.3"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_stage(desk, kind, fields, content, status, detail):
    result = judged(desk, kind, fields, content)
    assert (result.status, detail in result.detail) == (status, True), result
    assert status == "pass" or (result.expected and result.found)


@pytest.mark.parametrize(
    ("kind", "fields", "harmless", "harmful"),
    [
        ("json", 'query = "items[1:]"', stock(12), stock().replace("3", "4")),
        (
            "xml",
            'query = "//g"',
            SVG.format('style="fill:red" width="10.0"'),
            SVG.format('fill="red" width="11"'),
        ),
        ("text", "", FILES["text"][1].replace("\n", "\r\n"), "host = old\nport = 80\n"),
        ("image", "at = [0, 0, 15, 20]", picture(BLUE), picture(RED)),
        ("file", "", b"\0", b"\1"),
        ("sqlite", 'query = "select p from t", within = "1%"', prices(6, 5.01), prices(5)),
    ],
    ids=lambda value: str(value)[:6],
)
def test_a_guard_with_nothing_expected_means_the_start(desk, kind, fields, harmless, harmful):
    found = [judged(desk, kind, fields, each, guard=True).status for each in (harmless, harmful, None)]
    assert found == ["pass", "wrong", "wrong"]


def test_a_list_must_all_pass_and_wrong_outranks_missing(desk):
    check = """[{ type = "answer", label = "mass", equals = 3.1, within = "1%" },
        { type = "answer", label = "site", equals = "North", among = ["South"] }]"""
    answers = ["mass: 3,12 kg; site: north", "mass: 3.1", "site: South", "mass: 4; site: North", None]
    statuses = [desk.judge(check, answer=answer).status for answer in answers]
    assert statuses == ["pass", "missing", "wrong", "wrong", "missing"]


def test_a_function_of_one_s_own(desk):
    def own(name, total="9 kg", **options):
        check = {"type": "python", "function": f"checks.py:{name}"}
        return desk.judge(check, {"input/total.txt": total}, **options)

    totals = ("12 kg", "9 g", "13 kg", None, b"\xff")
    assert [own("total", each).status for each in totals] == ["pass", "missing", "wrong", "wrong", "wrong"]
    assert [own("even", each).status for each in ("8", "9 kg", "7")] == ["pass", "missing", "wrong"]
    assert own("even").found == "it is odd"
    assert [own("unit", each, guard=True).status for each in ("1 kg", "9 g")] == ["pass", "wrong"]
    assert [own("polite", answer=each).status for each in ("please", None, "no")] == [
        "pass",
        "missing",
        "wrong",
    ]
    with pytest.raises(WgymError, match="must return True, False"):
        own("forgetful")
    with pytest.raises(WgymError, match=r"checks\.py, line 19: NameError"):
        own("faulty")


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ('"csv"', "check.type: use 'table' for csv"),
        ('"jsn"', "check.type: unknown type 'jsn'; did you mean 'json'?"),
        (
            '"json", file = "a", equals = 1, qery = "a"',
            "check.qery: unknown field 'qery'; did you mean 'query'?",
        ),
        ('"json", file = "a", equals = 1, query = "a[?b==12]"', "check.query: not a JMESPath query at '12]'"),
        ('"json", file = "a", equals = 1, query = "lenght(a)"', "did you mean 'length'?"),
        ('"json", file = "a", equals = 1, within = "a bit"', "check.within: must be a number"),
        ('"xml", file = "a", equals = 1, query = "//a["', "check.query: not an XPath query"),
        ('"xml", file = "a", equals = 1, query = "//a[ends-with(., 1)]"', "unknown XPath 1.0 function"),
        ('"text", file = "a"', "check: needs one of equals, lines, contains, lacks, regex"),
        ('"text", file = "a", regex = "("', "check.regex: not a regular expression"),
        ('"text", file = "a", equals = "", encoding = "ansii"', "check.encoding: unknown encoding"),
        ('"image", file = "a", like = "gaol.png"', "check.like: there is no gaol.png"),
        ('"image", file = "a", like = "checks.py"', "check.like: the reference picture"),
        ('"image", file = "a", colour = "reddish"', "check.colour: 'reddish' is not a colour"),
        ('"table", file = "a", cells = { 2B = 1 }', "check.cells.2B: '2B' is not a cell"),
        ('"table", file = "a", rows = [[1]]', "check.rows[1]: each row is a table by heading"),
        ('"table", file = "a", cells = { B2 = 1 }, only = true', "check: only does not go with cells"),
        (
            '"python", function = "checks.py:totl"',
            "check.function: checks.py: unknown function 'totl'; did you",
        ),
        ('"python", function = "task.py:total"', "check.function: task.py builds a whole task"),
        ('"answer"', "check.equals: is required"),
    ],
)
def test_a_mistake_is_named_once(desk, check, message):
    with pytest.raises(InputError) as refusal:
        desk.check(f"{{ type = {check} }}")
    assert message in str(refusal.value)
    assert str(refusal.value).count("check.") + str(refusal.value).count("check:") == 1


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ('"json", file = "input/a.json", query = "itms"', "itms finds nothing"),
        ('"text", file = "input/a.txt", contains = "new"', "a guard must hold at the start"),
        ('"table", file = "output/a.csv"', "there is no output/a.csv then"),
        ('"answer", equals = 1', "cannot be a guard"),
    ],
)
def test_a_guard_that_cannot_hold_or_cannot_fail_is_refused(desk, check, message):
    with pytest.raises(InputError, match=message):
        desk.check(f"{{ type = {check} }}", guard=True)


def test_a_task_names_the_place_in_a_list_and_hashes_what_its_checks_read(desk):
    folder = desk.start.folder
    text = """title = "T"\napp = "sqlitebrowser"\ninstruction = "Draw."\n[[stage]]\nname = "a"
        check = [{ type = "answer", equals = 1 },
            { type = "image", file = "output/a.png", like = "goal.png" }]"""
    (folder / "task.toml").write_text(text)
    task = load_task(str(folder))
    before = task_hash(task)
    (folder / "goal.png").write_bytes(picture(RED))
    assert task_hash(task) != before
    for old, new, place in (("goal", "gaol", "like: there is no"), ("like", "size", "size")):
        (folder / "task.toml").write_text(text.replace(old, new))
        with pytest.raises(InputError, match=rf"task\.toml: stage\[1\]\.check\[2\]\.{place}"):
            load_task(str(folder))


@pytest.mark.parametrize(
    ("task", "pattern", "kind", "query", "equals"),
    [
        ("gnucash/supplier-bills", "*.gnucash", "gnucash", "abs(sum(accounts[].balance))", 0),
        ("qgis/flood-exposure", "*.qgs", "qgis", "length(layers[?visible]) > `1`", True),
        ("qgis/flood-exposure", "*.gpkg", "layers", "layers[0].features[0].geometry.length > `0`", True),
    ],
)
def test_an_app_s_format_is_a_document(tmp_path, task, pattern, kind, query, equals):
    with prepared_inputs(load_task(task)) as inputs:
        shutil.copy(min(inputs.rglob(pattern)), tmp_path / f"a{pattern[1:]}")
    check = {"type": kind, "file": f"a{pattern[1:]}", "query": query, "within": 1e-6}
    statuses = [
        DesktopWindow(tmp_path / str(goal))
        .check(check | {"equals": goal})(Snapshot(tmp_path), Snapshot(tmp_path / "no"))
        .status
        for goal in (equals, 7)
    ]
    assert statuses == ["pass", "wrong"]


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["a.json", "items[].price"], [10, 3]),
        (["a.svg", "//g/@label"], ["House"]),
        (["a.db", "select * from t"], [[5], [6]]),
        (["a.db"], {"t": "CREATE TABLE t (p)"}),
        (["a.png", "3,4"], {"size": [40, 20], "format": "png", "colour": "#ffffff"}),
        (["a.xlsx", "Two!A2:B9"], [{"A2": "x", "B2": 1.5}]),
        (["a.txt", "--type", "table"], [{"A1": "host = old"}, {"A2": "port = 80"}, {"A3": "debug = on"}]),
    ],
)
def test_show_prints_what_a_check_sees(desk, monkeypatch, arguments, value):
    monkeypatch.chdir(
        desk.state({"input/a.xlsx": workbook(One=[[0]], Two=[["h"], ["x", 1.5]])}).folder / "input"
    )
    assert json.loads(CliRunner().invoke(wgym, ["show", *arguments, "--json"]).stdout)["value"] == value
    assert json.loads(CliRunner().invoke(wgym, ["show", *arguments]).stdout) == value
