"""Checks proposed from a demonstration."""

import json

import pytest
import tomli
import tomlkit

from tests.check_support import DesktopWindow, database, picture, workbook
from wgym_desktop.authoring.draft import Draft, DraftCheck, DraftStage
from wgym_desktop.authoring.proposals import propose, propose_guards
from wgym_desktop.model.geometry import Screen
from wgym_desktop.sdk import press

SHOP = """create table item (id integer primary key, name text, price real, "order" text, updated_at text);
insert into item values (1, 'Bolt', 10, null, '0'), (2, 'Nut', 3, null, '0'), (3, 'O''Ring', 1, null, '0');
create table tax (rate real); insert into tax values (0.2);"""
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg"><rect id="door" {}/><circle id="sun" r="{}"/></svg>'


def shop(price, other=3, stamp=1):
    edit = f"update item set price = {price}, updated_at = '{stamp}' where id = 1;"
    return database(SHOP + edit + f"update item set price = {other} where id = 2")


def parts(price, other=3):
    return [["Part", "Price"], ["Bolt", price], ["Nut", other], ["Washer", 1]]


def listing(price, other=3):
    return {"items": [{"name": name, "price": value} for name, value in parts(price, other)[1:]], "tax": 0.2}


FILES = {
    "input/shop.db": shop,
    "input/parts.csv": lambda *prices: "\n".join(f"{a};{b}" for a, b in parts(*prices)),
    "input/parts.xlsx": lambda *prices: workbook(Parts=parts(*prices), Notes=[["hello"]]),
    "input/parts.json": lambda *prices: json.dumps(listing(*prices)),
    "input/notes.txt": lambda price, other=3: f"Bolt costs {price}\nNut costs {other}\n",
    "input/house.svg": lambda price, other=3: DRAWING.format(
        f'width="9" height="9" fill="#0000{price}"', other
    ),
    "input/house.xml": lambda price, other=3: DRAWING.format(f'width="{price}"', other),
}


def as_saved(proposals):
    return tomli.loads(tomlkit.dumps({"all": [each.check for each in proposals if each.keep]}))["all"]


@pytest.mark.parametrize("file", FILES)
def test_proposals_pass_the_job_and_catch_a_slip_and_side_damage(tmp_path, file):
    make = FILES[file]
    desk = DesktopWindow(tmp_path, {file: make(10)})
    done = desk.state({file: make(12), "input/.~lock.parts#": "me", "input/a.log": "x"})
    proposals = propose(desk.start, done, done, desk.start)
    assert [each.summary.startswith(file) and "12" in each.summary for each in proposals if each.keep] == [
        True
    ]
    statuses = [desk.judge(as_saved(proposals), {file: make(price)}).status for price in (10, 12, 13)]
    assert statuses == ["missing", "pass", "wrong"]
    guards = as_saved(propose_guards(desk.start, done, proposals))
    built = [desk.check(each, guard=True, stages=as_saved(proposals)) for each in guards]
    states = [desk.state({file: make(12, nut)}) for nut in (3, 4)]
    assert [all(each(now, desk.start).status == "pass" for each in built) for now in states] == [True, False]


def test_a_new_thing_is_claimed_whole_and_a_deleted_one_as_gone(tmp_path):
    def items(*members):
        return {"input/a.json": json.dumps({"items": list(members)})}

    bolt, pin = {"name": "Bolt", "price": 1}, {"name": "Pin > 2", "price": 1 / 3, "created_at": "noon"}
    desk = DesktopWindow(tmp_path, items(bolt, {"name": "Nut", "price": 2, "stock": 5}))
    done = desk.state(items(bolt, pin))
    checks = as_saved(propose(desk.start, done, done, desk.start))
    assert checks[0]["gone"] == ["items > Nut"]
    others = [pin | {"price": 0.3333, "created_at": "night"}, pin | {"price": 0.4}]
    assert [desk.judge(checks, items(bolt, each)).status for each in others] == ["pass", "wrong"]
    any_name = {"type": "facts", "file": "input/a.json", "equals": {"items > *": {"price": 7}}}
    assert desk.judge(any_name, items(bolt, {"name": "Cog", "price": 7})).status == "pass"


def test_the_time_of_an_edit_and_a_row_s_number_are_not_judged(tmp_path):
    desk = DesktopWindow(tmp_path, {"input/shop.db": database(SHOP)})

    def added(number, stamp):
        return {
            "input/shop.db": database(f"{SHOP} insert into item values ({number}, 'Pin', 2, 'A', '{stamp}')")
        }

    done = desk.state(added(4, "noon"))
    assert (
        desk.judge(as_saved(propose(desk.start, done, done, desk.start)), added(9, "night")).status == "pass"
    )


def test_what_a_later_stage_undoes_is_not_proposed(tmp_path):
    desk = DesktopWindow(tmp_path, {"input/shop.db": shop(10)})
    after, final = (desk.state({"input/shop.db": shop(price)}) for price in (12, 14))
    assert propose(desk.start, after, final, desk.start) == []


def test_new_files_and_an_answer(tmp_path):
    desk = DesktopWindow(
        tmp_path, {"input/old.bin": b"\0", "input/brief.txt": "Draw.", "input/model.bin": b"\0"}
    )
    files = {"output/a.png": picture(("red", (0, 0, 40, 20))), "output/b.bin": b"\0", "input/old.bin": None}
    done = desk.state(files, answer="1,240.50 EUR")
    assert [each.summary for each in propose(desk.start, done, done, desk.start)] == [
        "output/a.png: is a png of 40x20",
        "output/a.png: its mean colour is #ff0000",
        "output/b.bin: exists",
        "input/old.bin: is gone",
        "the answer is 1240.5",
    ]
    assert as_saved(propose_guards(desk.start, done, propose(desk.start, done, done, desk.start))) == [
        {"type": "nothing-else"},
        {"type": "file", "file": "input/model.bin"},
    ]


def test_what_no_kept_check_reads_is_written_as_free(tmp_path):
    header = {"task.toml": "title = 'T'\napp = 'sqlitebrowser'\n", "input/shop.db": shop(10, stamp=0)}
    desk = DesktopWindow(tmp_path, header)
    pin = "update item set price = 12, updated_at = '1' where id = 1; insert into item (name) values ('Pin')"
    done = desk.state({"input/shop.db": database(SHOP + pin)})
    proposals = propose(desk.start, done, done, desk.start)
    price, added = map(DraftCheck.proposed, proposals)
    added.keep = False
    guards = list(map(DraftCheck.proposed, propose_guards(desk.start, done, proposals)))
    stage = DraftStage("a", "", [press("enter")], [price, added])
    Draft("T", "Do it.", Screen.parse("1440x900"), [stage], guards, [], unsaved=False).write(
        desk.start.folder
    )
    [guard] = tomli.loads((desk.start.folder / "task.toml").read_text())["guard"]
    rows = "input/shop.db > Tables > item > Rows"
    assert guard["check"]["free"] == [f"{rows} > 1 > updated_at", f"{rows} > 4"]
