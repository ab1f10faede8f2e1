"""Verdicts on the oracle's SQL, with one piece of it changed."""

import shutil
import sqlite3
from contextlib import closing

import pytest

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
