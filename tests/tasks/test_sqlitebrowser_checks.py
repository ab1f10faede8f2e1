"""Verdicts on the oracle's SQL, with one piece of it changed."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from wgym_desktop.apps_setup.sqlitebrowser.database import write_database
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of

REGISTER = "sqlitebrowser/course-register"
TASK = run_module(defining_folder(REGISTER) / "task.py")
WORKFLOW = load_task(REGISTER).workflow
NUMBERED = ("(email, name) SELECT address", "SELECT row_number() OVER (), address")
SQL = ";".join([*TASK.LEARNERS, *TASK.COURSES, *TASK.COURSE_TOPICS, *TASK.BOOKINGS, *TASK.VIEW])
UNBOOKED = TASK.Register(0).unbooked


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    (folder / "input").mkdir()
    WORKFLOW.write_inputs(folder / "input")
    return Snapshot(folder)


@pytest.mark.parametrize(
    ("stage", "old", "new", "status"),
    [
        ("learners", "id INTEGER PRIMARY", "id INT PRIMARY", "wrong"),
        ("learners", "id INTEGER PRIMARY", "id INT NOT NULL PRIMARY", "pass"),
        ("learners", "id INTEGER PRIMARY KEY", "id INTEGER PRIMARY KEY ON CONFLICT REPLACE", "wrong"),
        ("courses", "NULL PRIMARY KEY", "NULL PRIMARY KEY ON CONFLICT IGNORE", "wrong"),
        ("topics", "topic_id))", "topic_id) ON CONFLICT IGNORE)", "pass"),
        ("bookings", "held_on))", "held_on) ON CONFLICT REPLACE)", "wrong"),
        ("courses", "NULL PRIMARY KEY", "NULL PRIMARY KEY ON CONFLICT ROLLBACK", "pass"),
        ("topics", "topic_id INTEGER", "topic_id TEXT", "wrong"),
        ("topics", "topic_id INTEGER", "topic_id REAL", "wrong"),
        ("bookings", "learner_id INTEGER", "learner_id TEXT", "wrong"),
        ("bookings", "learner_id INTEGER", "learner_id REAL", "wrong"),
        ("bookings", "held_on))", "held_on), UNIQUE (learner_id, held_on))", "wrong"),
        ("bookings", "held_on))", "held_on)) STRICT, WITHOUT ROWID", "pass"),
        (
            "income",
            "FROM courses",
            "FROM (SELECT code FROM courses UNION SELECT course FROM register)",
            "wrong",
        ),
        (
            "income",
            "LEFT JOIN bookings ON course_code = code GROUP BY code",
            f"JOIN bookings ON course_code = code GROUP BY code UNION SELECT '{UNBOOKED}', 0, 0",
            "wrong",
        ),
        ("income", "coalesce(sum(fee_cents), 0)", "total(fee_cents)", "pass"),
    ],
)
def test_a_design_is_judged_by_what_it_allows(start, tmp_path, stage, old, new, status):
    assert old in SQL
    folder = shutil.copytree(start.folder, tmp_path / "now")
    with closing(sqlite3.connect(folder / TASK.DATABASE)) as connection:
        connection.executescript(f"pragma synchronous = off; {SQL.replace(*NUMBERED).replace(old, new)}")
    check = next(each.check for each in WORKFLOW.stages if each.name == stage)
    assert result_of(check, Snapshot(folder), start).status == status


@pytest.mark.parametrize(("slip", "status"), [("", "pass"), (" AND copy_of IS NULL", "wrong")])
def test_a_frequency_list_is_judged_by_its_rows(tmp_path, slip, status):
    name = "sqlitebrowser/complaint-keywords"
    task, workflow = run_module(defining_folder(name) / "task.py"), load_task(name).workflow
    (tmp_path / "start/input").mkdir(parents=True)
    workflow.write_inputs(tmp_path / "start/input")
    start, now = Snapshot(tmp_path / "start"), Snapshot(shutil.copytree(tmp_path / "start", tmp_path / "now"))
    assert workflow.stages[0].check(now, start).status == "missing"
    with closing(sqlite3.connect(now.file(task.DATABASE))) as connection:
        connection.execute(task.COUNTED.format(task.Corpus(0).threshold).replace(slip, ""))
    assert workflow.stages[0].check(now, start).status == status


@pytest.mark.parametrize(
    ("event", "row", "status"),
    [
        ("ON customers FOR EACH ROW", "(source, row_id, was) VALUES (", "pass"),
        ("ON customers", "(id, source, row_id, was) VALUES (NULL,", "pass"),
        ("ON customers", "VALUES (", "wrong"),
        ("OF name, email, phone ON customers", "VALUES (NULL,", "wrong"),
    ],
)
def test_a_trigger_may_be_put_back_in_other_words(tmp_path, event, row, status):
    name = "sqlitebrowser/erasure-requests"
    task, workflow = run_module(defining_folder(name) / "task.py"), load_task(name).workflow
    reworded = task.SCHEMA.replace("ON customers", event).replace("VALUES (NULL,", row)
    for folder, schema in {"start": task.SCHEMA, "now": reworded}.items():
        (tmp_path / folder / "input").mkdir(parents=True)
        write_database(tmp_path / folder / task.DATABASE, schema, task.Shop(0).rows)
    now, start = Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")
    assert result_of(workflow.guards[0].check, now, start).status == status
