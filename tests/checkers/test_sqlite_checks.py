import shutil
import sqlite3
from contextlib import closing

import pytest

from wgym_desktop.checkers.sqlite import rows_are, rows_unchanged
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

SHOP = "create table item(name, price); insert into item values ('Bolt', 10), ('Nut', 4), ('Pin', 1);"
RAISED = rows_are("shop.db", "select * from item", [["Bolt", 12], ["Nut", 0.3], ["Pin", 1]])


@pytest.fixture
def snapshots(tmp_path):
    def make(change=""):
        for name, script in (("now", SHOP + change), ("start", SHOP)):
            (tmp_path / name).mkdir()
            with closing(sqlite3.connect(tmp_path / name / "shop.db")) as connection:
                connection.executescript(script)
        return Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")

    return make


def judge(check, now, start):
    try:
        return check(now, start)
    except Conclusive as conclusion:
        return conclusion.result


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("", "missing"),
        ("update item set price = 12 where name = 'Bolt'", "missing"),
        ("delete from item; insert into item values ('Pin', 1), ('Nut', 0.1 + 0.2), ('Bolt', 12.0)", "pass"),
        ("update item set price = 21 where name = 'Bolt'", "wrong"),
        ("delete from item where name = 'Pin'", "wrong"),
        ("insert into item values ('Pin', 1)", "wrong"),
        ("drop table item", "wrong"),
        (
            "drop table item; create view item as "
            "with n(i) as (select 1 union all select i from n) select i, i from n",
            "wrong",
        ),
    ],
)
def test_missing_is_on_the_way_and_wrong_contradicts_the_goal(snapshots, change, status):
    assert judge(RAISED, *snapshots(change)).status == status


def test_the_mistake_is_set_against_the_row_that_it_should_be(snapshots):
    result = judge(RAISED, *snapshots("update item set price = 3 where name = 'Nut'"))
    assert (result.expected, result.found) == ("('Nut', 0.3), ('Bolt', 12)", "('Nut', 3)")


def test_order_counts_only_when_the_query_asks_for_one(snapshots):
    both = snapshots()
    rows = [["Bolt"], ["Pin"], ["Nut"]]
    assert judge(rows_are("shop.db", "select name from item", rows), *both).status == "pass"
    assert (
        judge(rows_are("shop.db", "select trim(name) from item order by abs(price)", rows), *both).status
        == "missing"
    )


def test_a_query_that_the_agents_changes_broke_is_wrong(snapshots):
    check = rows_are("shop.db", "select a.name from item a, (select 1 as cost) where cost = 1", [["Axle"]])
    assert "ambiguous" in judge(check, *snapshots("alter table item add cost")).found


def test_a_table_that_is_yet_to_be_made_is_missing(snapshots):
    assert judge(rows_are("shop.db", "select * from shelf", [[1]]), *snapshots()).status == "missing"


def test_a_guard_names_the_damage(snapshots):
    result = judge(
        rows_unchanged("shop.db", "select * from item"), *snapshots("delete from item where price = 4")
    )
    assert (result.status, result.expected) == ("wrong", "('Nut', 4)")


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_text("not a database " * 99), lambda path: path.unlink()]
)
def test_a_ruined_file_is_wrong(snapshots, damage):
    now, start = snapshots()
    damage(now.folder / "shop.db")
    assert judge(RAISED, now, start).status == "wrong"


@pytest.mark.parametrize(("mode", "commit", "status"), [("wal", True, "pass"), ("delete", False, "missing")])
def test_a_copy_taken_while_the_app_has_it_open_holds_what_was_committed(
    snapshots, tmp_path, mode, commit, status
):
    live, start = snapshots()
    with closing(sqlite3.connect(live.folder / "shop.db")) as app:
        app.executescript(f"pragma journal_mode = {mode}; pragma cache_size = 1")
        app.execute("update item set price = 12")
        app.execute("create table filler as select zeroblob(1000000)")
        if commit:
            app.commit()
        shutil.copytree(live.folder, tmp_path / "copy")
    check = rows_are("shop.db", "select distinct price from item", [[12]])
    assert judge(check, Snapshot(tmp_path / "copy"), start).status == status
