"""The guard `nothing-else`: what each type of check claims, and that all the rest is damage."""

import json

import pytest

from tests.check_support import DesktopWindow, database, picture, workbook
from wgym_desktop.checkers.sqlite import reader
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.facts import path_text


def damage(tmp_path, name, before, after, check, free=()):
    """The stage must pass."""
    file = f"input/{name}"
    desk, stage = DesktopWindow(tmp_path, {file: before}), f"{{ file = '{file}', {check} }}"
    now = desk.state({file: after})
    assert desk.check(stage)(now, desk.start).status == "pass"
    world = desk.check({"type": "nothing-else", "free": list(free)}, guard=True, stages=[stage])
    return [path_text(each.path) for each in world(now, desk.start).differences]


SHOP = """create table item (id integer primary key, name text unique, price real check (price > 0), stock);
insert into item values (1, 'Bolt', 10, 5), (2, 'Nut', 3, 5), (3, 'Pin', 3, 5);
create index by_price on item (price); create view dear as select name from item where price > 11;
create table log (note); insert into log values ('a'), ('a'), ('b');"""
RAISE = "update item set price = 12 where id = 1;"
BOLT = "select price from item where name = 'Bolt'", [[12]]
REWORDED = """create table "new" ("id" INTEGER, "name" TEXT UNIQUE, "price" REAL CHECK("price" > 0), "stock",
PRIMARY KEY("id")); insert into new select * from item; pragma legacy_alter_table = on; drop table item;
alter table new rename to item; CREATE INDEX "by_price" ON "item" ("price");"""
ITEM = "Tables › item"
SQL = {
    "the work": (BOLT, RAISE, []),
    "the table rebuilt": (BOLT, RAISE + REWORDED, []),
    "its own row": (BOLT, RAISE + "update item set stock = 0 where id = 1", [f"{ITEM} › Rows › 1 › stock"]),
    "its column": (BOLT, RAISE + "update item set price = 4 where id = 2", [f"{ITEM} › Rows › 2 › price"]),
    "an empty row": (BOLT, RAISE + "insert into item (id) values (4)", [f"{ITEM} › Rows › 4"]),
    "an index": (BOLT, RAISE + "drop index by_price", [f"{ITEM} › Indexes"]),
    "through a view": (("select * from dear", [["Bolt"]]), RAISE, []),
    "a mean": (("select round(avg(price)) from item", [[6]]), "update item set price = price + 0.6", []),
    "either": (("select id from item where price > 40 or stock > 40", [[1]]),
               "update item set price = 50, stock = 50 where id = 1", []),
    "a new row": (
        ("select price from item where name = 'Cog'", [[1]]),
        "insert into item values (9, 'Cog', 1, 7); delete from item where id = 3",
        [f"{ITEM} › Rows › 3"],
    ),
    "duplicates": (
        ("select note from log group by note having count(*) > 1", []),
        "delete from log where rowid = 1; vacuum",
        [],
    ),
    "a new column": (
        ("select tax from item where id = 1", [[2]]),
        "alter table item add tax default 2; alter table item add junk",
        [f"{ITEM} › Columns › junk"],
    ),
    "a renamed column": (("select max(cost) from item", [[10]]), "alter table item rename stock to cost;"
                         " update item set cost = 10", []),
    "a renamed table": (("select count(*) from notes", [[3]]), "alter table log rename to notes", []),
    "a new index": (
        ("select name from pragma_index_info('by_stock')", [["stock"]]),
        "create index by_stock on item (stock); drop table log",
        ["Tables › log"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", SQL)
def test_a_query_claims_what_it_depends_on(tmp_path, case):
    (query, rows), work, changed = SQL[case]
    check = f"type = 'sqlite', query = {json.dumps(query)}, rows = {json.dumps(rows)}"
    assert damage(tmp_path, "shop.data", database(SHOP), database(SHOP + work), check) == changed


def test_a_large_table_is_judged_by_the_rows_that_differ(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MOST_ROWS", 2)
    check = f"type = 'sqlite', query = {json.dumps(BOLT[0])}, rows = [[12]]"
    for number, (work, changed) in enumerate([("where id = 2", "Rows › 2 › stock"), ("", "Digests › stock")]):
        after = database(f"{SHOP}{RAISE} update item set stock = 1 {work}")
        assert damage(tmp_path / str(number), "shop.db", database(SHOP), after, check) == [
            f"{ITEM} › {changed}"
        ]


PARTS = "Part,Price,Stock\nBolt,10,5\nNut,3,5\n"
ROW = "type = 'table', rows = [{ Part = 'Bolt', Price = 12 }]"
RAISED = PARTS.replace("10", "12")
JSON = '{"items": [{"name": "Bolt", "price": 10, "stock": 5}, {"name": "Nut", "price": 3}], "tax": 1}'
PRICE = """type = 'json', query = "items[?name=='Bolt'].price", equals = 12"""
XML = "<stock><item name='Bolt' price='10' n='5'/><item name='Nut' price='3'><note>a</note></item></stock>"
XPATH = """type = 'xml', query = "//item[@name='Bolt']/@price", equals = 12"""
TEXT = "Bill\nTotal: 10\nTax: 2\n"
TOTAL = "type = 'text', contains = 'Total: 12'"


def sums(*rows):
    body = [[*row, f"=B{at}*2"] for at, row in enumerate(rows, start=2)]
    return workbook(Parts=[["Part", "Price", "Two"], *body, ["Total", f"=SUM(B2:B{len(rows) + 1})"]])


FILES = {
    "a row's cell": ("a.csv", PARTS, RAISED, ROW, []),
    "the rest of the row": ("a.csv", PARTS, PARTS.replace("10,5", "12,6"), ROW, ["Rows › Bolt › Stock"]),
    "a row twice": ("a.csv", PARTS, RAISED + "Nut,3,6\n", ROW, ["Rows › Nut (2)"]),
    "a key": ("a.csv", PARTS, PARTS.replace("Bolt", "Cog"), "type = 'table', cells = { A2 = 'Cog' }", []),
    "a heading": ("a.csv", PARTS.replace("Price", "Prise"), RAISED, ROW, []),
    "a new column": ("a.csv", "Part\nBolt\nNut\n", "Part,Price\nBolt,12\nNut,3\n", ROW, []),
    "a deleted row": ("a.csv", PARTS, RAISED[:-8], ROW + ", only = true", []),
    "sorted": ("a.csv", "A\nx\nb\n", "A\nb\nx\n", "type = 'table', cells = { A2 = 'b' }", []),
    "a like row": ("a.csv", "A,B,C,D\nx,1,1,2\n", "A,B,C,D\nz,1,1,9\n",
                   "type = 'table', only = true, rows = [{ A = 'z' }]", []),
    "the telling date": ("a.csv", "A,B\nx,13/02/2026\ny,01/02/2026\n", "A,B\ny,01/02/2026\n",
                         "type = 'table', only = true, rows = [{ A = 'y' }]", []),
    "typed over a line": ("a.txt", "Eggs\n", "Total: 12\n", TOTAL, ["Lines › Eggs"]),
    "json": ("a.json", JSON, JSON.replace("10", "12").replace("5", "6"), PRICE, ["items › Bolt › stock"]),
    "a new member": ("a.json", JSON.replace("Bolt", "Cog"), JSON.replace("Bolt", "Cog").replace(
        "[", '[{"name": "Bolt", "price": 12, "n": 1}, '), PRICE, []),
    "xml": ("a.xml", XML, XML.replace("10", "12").replace(">a<", ">b<"), XPATH,
            ["stock › item Nut › note › (text)"]),
    "its tag": ("a.xml", XML, XML.replace("10", "12").replace("5", "6"), XPATH, ["stock › item Bolt › @n"]),
    "a line": ("a.txt", TEXT, TEXT.replace("10", "12"), TOTAL, []),
    "the next line": ("a.txt", TEXT, "Bill\nTotal: 12\n", TOTAL, ["Lines › Tax: 2"]),
    "a picture's size": ("a.png", picture(), picture(("red", (0, 0, 9, 9)), size=(50, 20)),
                         "type = 'image', colour = 'red', at = [1, 1]", ["size"]),
    "no reader": ("a.scene", TEXT, "Saved at noon\nTotal: 12\n", TOTAL, []),
}  # fmt: skip


@pytest.mark.parametrize("case", FILES)
def test_a_check_claims_what_it_is_about(tmp_path, case):
    *arguments, changed = FILES[case]
    assert damage(tmp_path, *arguments) == changed


def test_formulas_stay_the_same_when_rows_move(tmp_path):
    desk = DesktopWindow(tmp_path, {"input/a.xlsx": sums(["Bolt", 10], ["Nut", 3])})
    now = desk.state({"input/a.xlsx": sums(["Cog", 1], ["Nut", 3], ["Bolt", 10])})
    found = desk.check({"type": "nothing-else"}, guard=True)(now, desk.start).differences
    assert {path_text(each.path[2:]) for each in found} == {
        "Rows › Cog",
        "Formulas › Rows › Cog",
        "order of rows",
    }


def test_what_is_listed_is_free_and_a_lost_input_is_not(tmp_path):
    after = PARTS.replace("10,5", "12,6")
    assert damage(tmp_path / "a", "a.csv", PARTS, after, ROW, ["input/a.csv > Rows > * > Stock"]) == []
    desk = DesktopWindow(tmp_path / "b", {"input/a.bin": b"\0", "input/a.csv": PARTS})
    for files in ({"input/a.bin": None}, {"input/a.csv": b"\xff"}):
        assert desk.judge({"type": "nothing-else"}, files, guard=True).status == "wrong"


@pytest.mark.parametrize(
    ("written", "guard", "message"),
    [
        ("{ type = 'nothing-else' }", False, "can only be a guard"),
        ("{ type = 'nothing-else', free = 'Rows > Bolt' }", True, "begins with an input"),
        ("[{ type = 'nothing-else' }, { type = 'file', file = 'input/a.csv' }]", True, "a guard of its own"),
    ],
)
def test_a_mistaken_guard_is_refused(tmp_path, written, guard, message):
    with pytest.raises(InputError, match=message):
        DesktopWindow(tmp_path, {"input/a.csv": PARTS}).check(written, guard=guard)
