"""Packs of tasks and apps, and the indexes that list them."""

import json
import shutil
import sys

import pytest

from tests.support import REPOSITORY, STORED, wgym, wgym_json
from wgym_desktop.catalog.fingerprint import task_hash
from wgym_desktop.catalog.index import INDEX_FILE, IndexReader
from wgym_desktop.catalog.indexing import built_index
from wgym_desktop.catalog.listing import task_listing
from wgym_desktop.catalog.packs import BUILTIN
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.cli.evaluating import _names
from wgym_desktop.model.errors import InputError
from wgym_desktop.runs.run import Run
from wgym_desktop.sdk.readers import reader_for
from wgym_desktop.session.stored_task import task_folder

TASK, FOLDER = "acme/editor/raise-limit", "tasks/editor/raise-limit"
GESTURES = "apps_setup/editor/gestures.py"


def copied(folder):
    return shutil.copytree(REPOSITORY / "examples/acme", folder)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def rows_of_packs(on_problem=pytest.fail):
    return {row["id"]: row for row in task_listing(on_problem) if row["pack"] != "builtin"}


@pytest.fixture
def name_packs(settings_file, tmp_path, monkeypatch):
    monkeypatch.setattr("wgym_desktop.catalog.listing.home", lambda: tmp_path / "no-home")
    return lambda *folders: settings_file.write_text(f"packs = {json.dumps(list(map(str, folders)))}")


@pytest.fixture
def acme(name_packs, tmp_path):
    name_packs(tmp_path / "acme")
    return copied(tmp_path / "acme")


def test_every_built_in_task_has_the_index_that_a_build_gives():
    stale = [
        name for name, at in BUILTIN.task_folders().items() if IndexReader().read(at) != built_index(name)
    ]
    assert stale == [], "run `wgym index builtin`"


def test_two_packs_with_the_same_files_never_mix(acme, name_packs, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    other = copied(tmp_path / "other-pack")
    edit(other / FOLDER / "task.py", "from acme.", "from other_pack.")
    edit(other / GESTURES, 'press("ctrl+home")', '*[press("ctrl+home")] * 2')
    name_packs(acme, other, acme)
    one, two = rows_of_packs().values()
    assert (one["id"], one["app"], one["pack"]) == (TASK, "acme.editor", "acme")
    assert (two["id"], two["app"]) == ("other-pack/editor/raise-limit", "other-pack.editor")
    assert two["oracle_steps"] == one["oracle_steps"] + 1
    assert load_task(str(acme / FOLDER)).source == TASK
    assert not list(tmp_path.rglob("__pycache__"))


def test_an_installed_pack_is_the_same_as_its_folder(acme, name_packs, tmp_path, monkeypatch):
    edit(acme / GESTURES, "SAVE: ", "HERE = __file__\nSAVE: ")
    edit(acme / FOLDER / "task.py", "Claim(scenario.FILE,", "Claim(gestures.HERE,")
    as_folder = load_task(TASK)
    expected = task_hash(as_folder), as_folder.build
    (info := tmp_path / "site-packages/acme_pack-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: acme-pack\nVersion: 1")
    (info / "entry_points.txt").write_text("[wgym.packs]\nacme = acme\nlost = no_such_package")
    acme.rename(info.parent / "acme")
    name_packs()
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.setattr("wgym_desktop.common.folder_imports._FOLDERS", {})
    monkeypatch.delitem(sys.modules, "acme")
    assert list(rows_of_packs((problems := []).append)) == [TASK]
    assert "'no_such_package' is left out" in problems[0] and "package acme-pack" in problems[0]
    assert (task_hash(load_task(TASK)), load_task(TASK).build) == expected


def test_a_packs_reader_serves_its_own_tasks_alone_and_is_in_their_fingerprint(acme):
    before = task_hash(load_task(TASK))
    assert reader_for("a.ini").__name__ == "acme.checkers.ini.reader"
    edit(acme / "checkers/ini/reader.py", "an INI file", "settings")
    assert task_hash(load_task(TASK)) != before
    load_task("sqlitebrowser/customer-cleanup")
    assert "acme" not in str(reader_for("a.ini"))


def test_a_listing_builds_nothing_once_the_pack_is_indexed_and_has_moved(
    acme, name_packs, tmp_path, monkeypatch
):
    built = rows_of_packs()
    assert not list(acme.rglob(INDEX_FILE))
    assert wgym_json("index", "acme", status=0)["changed"] == [TASK]
    (tmp_path / "elsewhere").mkdir()
    name_packs(acme.rename(tmp_path / "elsewhere/acme"))
    monkeypatch.setattr("wgym_desktop.catalog.indexing.load_task", pytest.fail)
    assert rows_of_packs() == built


@pytest.mark.parametrize(
    ("file", "old", "new", "field"),
    [
        (f"{FOLDER}/task.toml", "Give", "Grant", "title"),
        (f"{FOLDER}/task.py", '"limit"', '"LIMIT"', "stages"),
        (f"{FOLDER}/scenario.py", '["# Read', '["", "# Read', "oracle_steps"),
        (GESTURES, '[press("ctrl+s")]', "[]", "oracle_steps"),
        ("apps_setup/editor/app.toml", "IT", "it", "domain"),
    ],
)
def test_a_listing_is_right_after_any_edit(acme, file, old, new, field):
    (acme / FOLDER / INDEX_FILE).write_text(json.dumps(built_index(TASK)))
    before = rows_of_packs()[TASK]
    edit(acme / file, old, new)
    assert [name for name, value in rows_of_packs()[TASK].items() if before[name] != value] == [field]


@pytest.mark.parametrize("text", ["", "[]", '{"task": 3}', '{"task": {"id": "acme/editor/raise-limit"}}'])
def test_a_damaged_index_is_passed_over(acme, text):
    before = rows_of_packs()
    (acme / FOLDER / INDEX_FILE).write_text(text)
    assert rows_of_packs() == before


def test_each_broken_pack_is_named_and_hides_no_other(acme, name_packs, tmp_path):
    twin, taken, odd, faulty = (copied(tmp_path / name) for name in ("b/acme", "json", "my pack", "faulty"))
    (faulty / "apps_setup/editor/app.toml").write_text("title = ")
    shutil.copytree(acme / FOLDER, tmp_path / "flat/tasks/mine")
    more = (tmp_path / "flat", copied(tmp_path / "google"))
    name_packs(tmp_path / "gone", tmp_path, faulty, acme, twin, taken, odd, *more)
    for command, listed in (("tasks", TASK), ("apps", "acme.editor")):
        done = wgym(command, "--json", status=0)
        assert [row["id"] for row in json.loads(done.stdout) if row["pack"] != "builtin"] == [listed]
        for words in (
            f"there is no folder {tmp_path / 'gone'}",
            f"{tmp_path} has no tasks/",
            f"its name is taken by the pack in {acme}",
            "another module called json",
            "another module called google",
            "one folder down, to tasks/APP/mine",
            "A pack's name is a letter",
            "of the pack faulty is left out",
        ):
            assert words in done.stderr
    assert _names([], []) == [*BUILTIN.task_folders(), TASK]
    assert _names([], ["acme"]) == [TASK]
    with pytest.raises(InputError, match="there is no folder"):
        load_task("gone/editor/raise-limit")


@pytest.mark.parametrize(
    ("old", "new"), [("\ndef build", "raise SystemExit\ndef build"), ("\n        [stage],", "[1],")]
)
def test_a_task_that_does_not_load_hides_no_other_of_its_pack(acme, old, new):
    faulty = shutil.copytree(acme / FOLDER, acme / "tasks/editor/faulty")
    edit(faulty / "task.py", old, new)
    assert list(rows_of_packs((problems := []).append)) == [TASK]
    assert f"of the pack acme is left out: {faulty}" in problems[0]


def test_broken_settings_hide_no_built_in_task(settings_file):
    settings_file.write_text("packs = 'acme'")
    assert len(task_listing((problems := []).append)) == len(BUILTIN.task_folders())
    assert f"{settings_file}: packs" in problems[0]


def test_a_received_run_loads_a_packs_task_only_if_the_pack_is_named(acme, name_packs, tmp_path, monkeypatch):
    def naming(source):
        run = Run.open(next(STORED.rglob("run.json")).parent)
        run.header = run.header.model_copy(update={"task_source": source})
        return run

    assert task_folder(naming(TASK)) == acme / FOLDER
    for source in ("acme/../..", f"acme/editor/../../../{FOLDER}", "../checkers", str(acme / FOLDER)):
        with pytest.raises(InputError, match="--task"):
            task_folder(naming(source))
    name_packs()
    monkeypatch.chdir(tmp_path)
    shutil.copytree(acme / FOLDER, tmp_path / TASK)
    with pytest.raises(InputError, match="is in no pack that is installed or named"):
        task_folder(naming(TASK))


def test_a_packs_task_is_graded_with_its_reader(acme, base_root, tmp_path):
    (acme / "apps_setup/editor/app.toml").write_text((REPOSITORY / "tests/notepad/app.toml").read_text())
    shutil.copytree(REPOSITORY / "tests/notepad/profile", acme / "apps_setup/editor/profile")
    edit(
        acme / FOLDER / "task.py", "str(2 * limit)", "str(*{limit})"
    )  # With a set, inputs are written apart.
    assert wgym_json("run", TASK, "--agent", "noop", "--out", tmp_path / "run")["passed"]


def test_the_window_lists_a_pack_and_names_a_broken_one(acme, name_packs, tmp_path, driver):
    name_packs(acme, tmp_path / "gone")
    driver.window.refresh_library()
    rows = driver.window.library.tasks
    driver.until(rows.count)
    problems = driver.window.library.problems
    assert problems.isVisible() and "gone' is left out" in problems.text()
    assert "there is no folder" in problems.toolTip()
    driver.qtbot.keyClicks(driver.window.library.search, "from acme\r")
    driver.until(lambda: driver.window.task and driver.window.task.id == TASK)
