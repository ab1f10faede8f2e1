"""Bringing your own app and task: installing, the shell, recording, and two apps on one desktop."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import tomli
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QCheckBox, QLineEdit

from tests.diagnosis.stories import PASS, clicks, does, story
from tests.support import EXAMPLE, PROBE, REPOSITORY, Probe, wait_until, wgym, wgym_json
from tests.window_driver import texts
from wgym_desktop.authoring.app_shell import AppShell
from wgym_desktop.authoring.draft import Draft, DraftCheck, DraftStage
from wgym_desktop.authoring.starter import new_task
from wgym_desktop.authoring.variables import DraftVariable
from wgym_desktop.catalog.apps import load_app
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.scripts import read_oracle, read_script, script_text
from wgym_desktop.desktops import desktop
from wgym_desktop.export.script import as_script
from wgym_desktop.model.actions import Key, Type
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.model.oracle import Expect
from wgym_desktop.runs.snapshots import unpack_snapshot
from wgym_desktop.sandbox.install import installed, uninstall
from wgym_desktop.ui.new_task_dialog import NewTaskDialog
from wgym_desktop.ui.record_window import RecordWindow
from wgym_desktop.ui.shell_window import ShellWindow

NOTEPAD = REPOSITORY / "tests/notepad"
CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def jotter(base_root, tmp_path):
    """Its program comes in a .deb and its launcher in a zip."""
    app, package = tmp_path / "jotter", tmp_path / "package"
    for folder in (app, package / "DEBIAN", package / "usr/share"):
        folder.mkdir(parents=True)
    shutil.copy(REPOSITORY / "tests/jotter/jotter.py", package / "usr/share")
    control = "Package: jotter\nVersion: 1\nArchitecture: all\nMaintainer: x\nDepends: ed\nDescription: x\n"
    (package / "DEBIAN/control").write_text(control)
    subprocess.run(["dpkg-deb", "--build", package, app / "jotter 1.deb"], check=True, capture_output=True)
    launcher = zipfile.ZipInfo("bin/jot")
    launcher.external_attr = 0o100755 << 16
    with zipfile.ZipFile(app / "launcher.zip", "w") as archive:
        archive.writestr(launcher, '#!/bin/sh\ned --version && exec python3 /usr/share/jotter.py "$@"\n')
    (app / "app.toml").write_text(
        'title = "Jotter"\ndeb = "jotter 1.deb"\narchive = "launcher.zip"\n'
        'prepare = ["mv", "/opt/jotter/bin/jot", "/opt/jotter/jot"]\n'
        'command = ["/opt/jotter/jot"]\nwindow = "Jotter*"\nquiet_ms = 50\n'
    )
    yield app
    uninstall("jotter")


def has_the_desktop(driver, desk):
    driver.qtbot.waitUntil(
        lambda: desk.view.hasMouseTracking() and not desk.view.image.isNull(), timeout=600_000
    )
    return desk.view


def test_an_app_of_ones_own_is_set_up_and_a_task_is_recorded_validated_played_and_exported(
    jotter, tmp_path, driver
):
    qtbot, folder = driver.qtbot, tmp_path / "minutes"
    (notes := tmp_path / "notes.txt").write_text("Minutes\n")
    opened = AppShell(load_app(str(jotter)), DEFAULT_SCREEN, [notes])
    qtbot.addWidget(shell := ShellWindow(opened))
    shell.show()
    view = has_the_desktop(driver, shell)
    driver.until(lambda: opened._desktop._display._claimed)
    qtbot.keyClick(view, Qt.Key.Key_F3)
    home = Path(f"/proc/self/fd/{opened._desktop.program.session.home}")
    driver.until(lambda: [file for file in home.glob(".config/jotter/greeting") if file.read_text()])
    driver.click(shell.save_profile)
    driver.until(lambda: shell.view.notice.title.text() == "Saved")
    shell.close()
    assert [path.name for path in (jotter / "profile").rglob("*") if path.is_file()] == ["greeting"]

    driver.click(driver.window.library.record)
    dialog = driver.dialog(NewTaskDialog)
    dialog.folder.setText(str(folder))
    dialog.app.setCurrentText(str(jotter))
    dialog.file.setText(str(notes))
    driver.click(dialog.yes)
    desk = driver.dialog(RecordWindow)
    view = has_the_desktop(driver, desk)
    qtbot.keyClicks(view, "Rent is")
    driver.until(lambda: "1 action" in desk.status.text())
    qtbot.keyClicks(view, " 700")
    qtbot.keyClick(view, Qt.Key.Key_Return)
    qtbot.keyClicks(desk.wording, "Note that rent is 700")
    driver.click(desk.mark)
    qtbot.keyClick(view, Qt.Key.Key_F2)
    driver.until(lambda: desk.run.steps[-1].window.startswith("Add a line"))
    qtbot.keyClicks(view, "Tax is 40")
    qtbot.keyClick(view, Qt.Key.Key_Return)
    qtbot.keyClicks(desk.wording, "Add that tax is 40")
    driver.click(desk.mark)
    driver.until(lambda: "stage 3" in desk.status.text())
    qtbot.keyClick(view, Qt.Key.Key_S, CTRL)
    qtbot.keyClicks(desk.answer, "740")
    driver.click(desk.finish)

    review = driver.until(lambda: desk.review)
    [rent] = [each for each in review.findChildren(QLineEdit) if "Rent is 700" in each.text()]
    proposed = rent.text()
    assert "Tax" not in proposed
    assert any(tick.isChecked() for tick in review.findChildren(QCheckBox))
    rent.setText('{type = "txet"}')
    driver.click(review.save)
    assert "note-that-rent-is" in texts(review.results)[0]
    assert load_task(str(folder)).workflow.stages[0].name == "name-the-app"
    rent.setText(proposed)
    driver.click(review.save)
    qtbot.waitUntil(review.save.isEnabled, timeout=600_000)
    assert review.valid, texts(review.results)
    driver.click(review.done)
    driver.until(lambda: driver.window.task and driver.window.task.folder == folder)

    workflow = load_task(str(folder)).workflow
    assert [stage.name for stage in workflow.stages] == ["note-that-rent-is", "add-that-tax-is", "answer"]
    assert workflow.stages[1].oracle == (
        Key(keys="f2"),
        Expect("Add a line [[][*]]"),
        Type(text="Tax is 40\n"),
    )
    assert (workflow.stages[0].oracle, workflow.save) == (
        (Type(text="Rent is 700\n"),),
        (Key(keys="ctrl+s"),),
    )

    (agent := tmp_path / "agent.py").write_text(
        "class Agent:\n    def act(self, turn):\n"
        "        return ['type Rent is 700\\\\nTax is 45\\\\n', 'key ctrl+s', 'done 740']\n"
    )
    run = tmp_path / "run"
    verdict = wgym_json("run", folder, "--agent", f"py:{agent}:Agent", "--out", run, status=1)
    assert [stage["status"] == "pass" for stage in verdict["stages"]] == [True, False, True]
    assert (run / "files/input/notes.txt").read_text().startswith("Dear all\nMinutes\n")
    wgym("export", run, "--format", "html", "--out", tmp_path / "run.html", status=0)
    assert "add-that-tax-is" in (tmp_path / "run.html").read_text()

    (jotter / "launcher.zip").touch()
    assert installed(load_app(str(jotter))) is None


def test_a_new_task_runs_as_it_is_and_after_being_moved_with_its_app(base_root, tmp_path):
    shutil.copytree(NOTEPAD, tmp_path / "a/notepad")
    wgym("new", tmp_path / "a/my task", "--app", tmp_path / "a/notepad", status=0)
    assert "not empty" in wgym("new", tmp_path / "a/my task", "--app", "gnucash", status=2).stderr
    (tmp_path / "a").rename(tmp_path / "b")
    assert wgym_json("run", tmp_path / "b/my task", "--agent", "oracle", "--out", tmp_path / "run")["passed"]


def test_a_wrong_window_pattern_is_told_which_title_there_is(base_root, tmp_path, monkeypatch):
    app = shutil.copytree(PROBE, tmp_path / "probe")
    (app / "app.toml").write_text(
        (PROBE / "app.toml").read_text().replace('window = "Probe"', 'window = "X"')
    )
    new_task(tmp_path / "task", str(app))
    patiently = desktop.Desktop._await

    def until_a_window_is_up(opened, condition, complaint):
        if "'X'" in complaint:
            wait_until(opened._display.active_title)
            monkeypatch.setattr(desktop, "_READY_SECONDS", 0)
        patiently(opened, condition, complaint)

    monkeypatch.setattr(desktop.Desktop, "_await", until_a_window_is_up)
    with pytest.raises(WgymError, match=r"matches 'X'\. The window in front is 'Probe'"):
        Probe(tmp_path / "task", tmp_path / "run").__enter__()


def test_two_apps_share_a_desktop_and_each_opens_its_own_file(sqlitebrowser, tmp_path):
    new_task(tmp_path / "task", f"sqlitebrowser+{NOTEPAD}", files=[EXAMPLE / "input/shop.db"])
    with Probe(tmp_path / "task", tmp_path / "run") as opened:
        assert opened.episode.last_step.window.endswith("shop.db")
        step = opened.do("key alt+tab", "type Bolt")
        unsaved = unpack_snapshot(opened.episode.run.blobs, step.peek, tmp_path / "peek")
        assert unsaved.file("output/text.txt").read_text() == "Bolt"
        assert opened.do("key f4").window.endswith("shop.db")
        opened.do(f"click {DEFAULT_SCREEN.width - 40} {DEFAULT_SCREEN.height - 16}")
        while opened.do("wait 0.1").window != "Notepad":
            assert len(opened.episode.run.steps) < 100


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ("app = ['gnucash', 'gnucash']", "two different ones"),
        ("app = ['gnucash', 'calc', 'qgis']", "at most 2"),
        ("app = 'gnucash'\nopen = ['input/a', 'input/b']", "each app opens one file"),
        ("app = ['gnucash', 'calc']\nopen = ['', 'input/b']", "there is no input/b"),
        ("app = 'own'", "deb: there is no file"),
    ],
)
def test_a_mistake_in_a_tasks_apps_is_named(tmp_path, fields, complaint):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/app.toml").write_text("title = 'x'\ndeb = 'x.deb'\ncommand = ['x']")
    rest = "title = 'x'\ninstruction = 'x'\n[[stage]]\nname = 'x'\nrubric = 'x'"
    (tmp_path / "task.toml").write_text(f"{fields}\n{rest}")
    with pytest.raises(InputError, match=complaint):
        load_task(str(tmp_path))


def draft(*kept):
    check = '{type = "text", file = "output/a.txt", contains = "x"}'
    stages = [
        DraftStage(f"s{number}", f"Do {number}.", [Type(text=str(number))], [DraftCheck("", check, keep)])
        for number, keep in enumerate(kept)
    ]
    return Draft(
        'A "title"', "Line one\nline \\ two", DEFAULT_SCREEN, stages, [], [Key(keys="ctrl+s")], False
    )


def test_a_stage_with_no_check_joins_the_next_and_what_is_replaced_is_kept(tmp_path):
    new_task(tmp_path, str(PROBE))
    assert draft(False, True, False).write(tmp_path) is None
    workflow, first = load_task(str(tmp_path)).workflow, (tmp_path / "task.toml").read_text()
    [stage] = workflow.stages
    assert (stage.wording, stage.oracle) == ("Do 0. Do 1.", (Type(text="0"), Type(text="1")))
    assert workflow.save == (Type(text="2"), Key(keys="ctrl+s"))
    assert workflow.instruction == "Line one\nline \\ two"
    assert (draft(True, True).write(tmp_path) / "task.toml").read_text() == first
    assert tomli.loads((tmp_path / "task.toml").read_text())["stage"][1]["needs"] == ["s0"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("task.toml", "Name the application.", "Mine."), ("oracle.jsonl", "\n", "\nwait 1\n")],
)
def test_an_edited_starter_is_kept_although_its_stage_has_the_same_name(tmp_path, name, old, new):
    new_task(tmp_path, str(PROBE))
    (tmp_path / name).write_text(edited := (tmp_path / name).read_text().replace(old, new))
    draft(True).write(tmp_path)
    assert [path.read_text() for path in tmp_path.glob(f"before-*/{name}")] == [edited]


def test_a_draft_that_would_not_load_changes_nothing(tmp_path):
    new_task(tmp_path, str(PROBE))
    before, twins = {path: path.read_bytes() for path in tmp_path.glob("*.*")}, draft(True, True)
    twins.stages[1].name = "s0"
    for bad, complaint in ((twins, "more than one stage"), (draft(False), "no stage has a check")):
        with pytest.raises(InputError, match=complaint):
            bad.write(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.name != "input"} == before


def test_an_agents_run_becomes_a_script_marked_by_when_each_stage_passed(tmp_path):
    run = story(*clicks(1), does("a"), "screenshot", ("key enter", {"b": PASS, "c": PASS}), *clicks(1))
    (script := tmp_path / "run.jsonl").write_text(as_script(run))
    assert [action.type for action in read_script(script)] == ["click", "type", "key", "click"]
    assert [len(read_oracle(script, stage)) for stage in "abc"] == [2, 1, 0]
    with pytest.raises(InputError, match="unknown stage 'e'"):
        read_oracle(script, "e")


def test_text_in_a_script_can_neither_end_its_line_nor_add_an_action(tmp_path):
    typed = Type(text="a\u2028b\n東京")
    (script := tmp_path / "s.jsonl").write_text(
        script_text([("a\nkey f5", Expect("b\nkey f5")), ("a\nkey f5", typed)])
    )
    assert read_script(script) == (typed,)


def test_a_stray_action_is_left_out_and_a_variable_must_have_been_typed(tmp_path):
    new_task(tmp_path / "task", "sqlitebrowser")
    check = DraftCheck(
        "", '{type = "text", file = "output/a12.txt", contains = "12 of 120 at 1.12"}', keep=True
    )
    steps = [Key(keys="f1"), Type(text="12 of 120\n")]
    stage = DraftStage("count", "Write 12.", steps, [check], strays={0})
    draft = Draft(
        "Count", "Write 12.", DEFAULT_SCREEN, [stage], [], [], False, [DraftVariable("n", "7", "8")]
    )
    with pytest.raises(InputError, match="7 was never typed"):
        draft.write(tmp_path / "task")
    draft.variables[0].recorded = "12"
    draft.write(tmp_path / "task")
    assert '"output/a12.txt", contains = "{{n}} of 120 at 1.12"' in (tmp_path / "task/task.toml").read_text()
    workflow = load_task(str(tmp_path / "task"), 3).workflow
    assert (workflow.instruction, workflow.stages[0].oracle) == ("Write 8.", (Type(text="8 of 120\n"),))
