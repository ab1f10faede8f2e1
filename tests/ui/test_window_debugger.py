"""The debugger through the real window, on a real desktop."""

import shutil
import subprocess
import threading

import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QDesktopServices, QWheelEvent
from PyQt6.QtWidgets import QApplication

import wgym_desktop
from tests.diagnosis.stories import clicks, does, found
from tests.support import CASE, WGYM, wait_until, wgym, wgym_json
from tests.told_runs import told_run
from tests.window_driver import place
from wgym_desktop.model.actions import Click, Key, Type
from wgym_desktop.model.breakpoints import Breakpoint
from wgym_desktop.model.events import Checked, Launched, Note, Progress
from wgym_desktop.model.shorthand import to_line
from wgym_desktop.runs.run import Run
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.ui import theme
from wgym_desktop.ui.annotation_dialog import AnnotationDialog
from wgym_desktop.ui.comparison_view import ComparisonView
from wgym_desktop.ui.dialogs import Prompt
from wgym_desktop.ui.failure_demo import FailureDemo
from wgym_desktop.ui.fork_dialog import ForkDialog

LEFT = Qt.MouseButton.LeftButton


def lines(run, actor=None):
    return [to_line(step.action) for step in run.steps[1:] if actor in (None, step.actor)]


def held(driver, why=""):
    """Waits until an action is held, and gives it as the bar shows it."""
    window = driver.window
    driver.until(lambda: window.steering.action.isVisible() and why in window.viewer.banner.text())
    return window.steering.action.text()


def break_on(driver, *breakpoints):
    for each in breakpoints:
        driver.window.controls.breakpoints.choices[each].trigger()


def at(driver, x, y):
    return place(driver.window.viewer.desktop, (x, y)).toPoint()


def has_the_desktop(driver):
    viewer = driver.window.viewer
    driver.until(lambda: viewer.desktop.hasMouseTracking() and not viewer.desktop.image.isNull())
    return viewer.desktop


def test_a_run_is_named_and_then_deleted(driver, tmp_path):
    window = driver.window
    window.show_run(Run.open(shutil.copytree(CASE / "run", tmp_path / "run")))
    driver.click(window.tools.annotate)
    dialog = driver.dialog(AnnotationDialog)
    assert (dialog.label.text(), dialog.note.toPlainText()) == ("mended", "The tax is read rightly.")
    dialog.label.setText("for the demo")
    dialog.accept()
    driver.until(lambda: wgym_desktop.list_runs(tmp_path)[0].label == "for the demo")
    driver.click(window.tools.delete)
    driver.dialog(Prompt).accept()
    driver.until(lambda: window.run is None)
    assert not (tmp_path / "run").exists()


@pytest.fixture
def claude(serve, settings_file):
    def start(*script):
        service = serve("claude", script)
        settings_file.write_text(f"[claude]\nendpoint = '{service.endpoint}'")
        return service

    return start


def test_each_breakpoint_holds_the_run_while_the_board_shows_unsaved_work(notepad, tmp_path, driver):
    window, script = (
        driver.window,
        ["type rent=7;", "type tax=40;", *["click 50 99", "key esc"] * 5, "key home"],
    )
    (tmp_path / "script").write_text("\n".join(script))
    driver.choose(notepad, f"script:{tmp_path}/script")
    break_on(driver, Breakpoint("wrong", "rent"), Breakpoint("loop"), Breakpoint("finish"))
    window.controls.breakpoints.step.setValue(2)
    driver.press("run")
    for why, pending, rent in [
        ("step 2 is next", "type tax=40;", "working"),
        ("rent went wrong", "click 50 99", "wrong"),
        ("looping", "key home", "wrong"),
        ("about to finish", "done", "wrong"),
    ]:
        assert held(driver, why) == pending
        driver.until(lambda rent=rent: window.inspector.board.standings.get("rent") == rent)
        driver.press("run")
    assert "Looping" in driver.finished()
    assert not window.run.assisted


def test_an_action_is_edited_aimed_or_rejected_and_the_agent_is_told(notepad, driver, claude):
    window, bar = driver.window, driver.window.steering
    service = claude(Type(text="rent=1;"), Click(x=50, y=99), Type(text="forged"), Key(keys="ctrl+s"))
    driver.choose(notepad, "claude")
    break_on(driver, Breakpoint("pass"))
    driver.press("step")
    assert held(driver) == "type rent=1;"
    bar.action.selectAll()
    driver.qtbot.keyClicks(bar.action, "tyep")
    assert (bar.perform.isEnabled(), "did you mean 'type'" in window.viewer.action.text()) == (False, True)
    bar.action.selectAll()
    driver.qtbot.keyClicks(bar.action, "type rent=700;")
    driver.click(bar.perform)
    assert held(driver, "rent passed") == "click 50 99"
    driver.qtbot.mouseClick(window.viewer.desktop, LEFT, pos=at(driver, 900, 500))
    driver.qtbot.keyClicks(bar.words, "Mind the tax.")
    driver.click(bar.send)
    driver.press("step")
    driver.until(lambda: held(driver) == "type forged")
    driver.qtbot.keyClicks(bar.words, "No forging.")
    driver.click(bar.reject)
    driver.until(lambda: held(driver) == "key ctrl+s")
    driver.press("run")
    assert "assisted" in driver.finished()
    edited, aimed, rejected = window.run.steps[1:4]
    assert (edited.actor, edited.proposed, rejected.withheld) == ("person", Type(text="rent=1;"), True)
    assert (aimed.action.x, aimed.action.y) == pytest.approx((900, 500), abs=3)
    assert (window.run.folder / "files/output/text.txt").read_text() == "rent=700;"
    told = str(service.last["messages"])
    assert all(part in told for part in ("A person changed your action", "Mind the tax.", "No forging."))
    assert wgym_json("replay", window.run.folder)["verified"]


def test_taking_over_while_the_model_thinks_drops_its_stale_action_and_tells_it(notepad, driver, claude):
    window, handed_back = driver.window, threading.Event()
    service = claude(lambda: handed_back.wait(100) and Type(text="stale"), Key(keys="ctrl+s"))
    driver.choose(notepad, "claude")
    driver.press("run")
    driver.until(lambda: len(service.script) == 1)
    driver.press("take_over")
    view = has_the_desktop(driver)
    driver.qtbot.keyClicks(view, "rent=700;")
    driver.until(lambda: window.inspector.board.standings.get("rent") == "pass")
    driver.qtbot.keyClick(view, Qt.Key.Key_Escape, Qt.KeyboardModifier.ShiftModifier)
    driver.until(lambda: not window.player.state.taken_over)
    handed_back.set()
    driver.finished()
    assert (lines(window.run, "person"), window.run.assisted) == (["type rent=700;"], True)
    assert (window.run.folder / "files/output/text.txt").read_text() == "rent=700;"
    assert "A person took over" in str(service.last["messages"])


def test_a_persons_gestures_reach_the_app_and_are_recorded_as_actions(task_folder, driver):
    window, qtbot = driver.window, driver.qtbot
    driver.choose(task_folder, "human")
    driver.press("run")
    view = has_the_desktop(driver)
    qtbot.mousePress(view, LEFT, Qt.KeyboardModifier.ControlModifier, at(driver, 200, 100))
    qtbot.mouseRelease(view, LEFT, pos=at(driver, 600, 300))
    spot = QPointF(at(driver, 600, 300))
    for _ in range(2):
        turn = QWheelEvent(spot, spot, QPoint(), QPoint(0, -60), Qt.MouseButton.NoButton, Qt.KeyboardModifier(0), Qt.ScrollPhase.NoScrollPhase, False)  # fmt: skip # noqa: E501
        QApplication.sendEvent(view, turn)
    for _ in range(2):
        qtbot.mouseClick(view, LEFT, pos=at(driver, 700, 600))
    qtbot.keyClicks(view, "hellox")
    qtbot.keyClick(view, Qt.Key.Key_Backspace)
    qtbot.keyClick(view, Qt.Key.Key_F10, Qt.KeyboardModifier.ControlModifier)
    driver.until(lambda: len(window.run.all(Checked)) > 1)
    assert not window.inspector.board.standings
    driver.click(window.steering.finish)
    assert "Passed" in driver.finished()
    verbs = [line.split()[0] for line in lines(window.run)]
    assert verbs == ["drag", "scroll", "double_click", "type", "key", "key", "done"]
    assert (window.run.steps[1].action.modifiers, window.run.assisted) == (("ctrl",), False)
    seen = (window.run.folder / "files/output/events.jsonl").read_text()
    assert all(part in seen for part in ('"held": ["ctrl"], "button": 1', '"direction": "down"', '"F10"'))
    assert wgym_json("replay", window.run.folder)["verified"]


def test_the_demos_story_and_then_the_timeline_by_keyboard_and_a_comparison(notepad, driver):
    window, inspector = driver.window, driver.window.inspector
    demo = FailureDemo(window, prepare(RunConfig(task=str(notepad), agent="oracle:slip=tax")), reading_ms=0)
    driver.until(lambda: len(demo.runs) == 2)
    assert all(
        part in driver.finished() for part in ("Passed · retried from step 1", "last clean stage boundary")
    )

    window.show_run(Run.open(demo.runs[0].folder))
    assert (inspector.timeline.current, "Wrong result in tax, step 2" in driver.stages_text()) == (2, True)
    assert inspector.timeline.lanes["tax"] == [(0, "untouched"), (2, "wrong")]
    assert window.viewer.caption.text() == "The tax is 41."
    pictures = set()
    for button in (window.viewer.before, window.viewer.after, window.viewer.difference):
        driver.click(button)
        pictures.add(window.viewer.desktop.image.constBits().asstring(1440 * 4 * 60))
    assert len(pictures) == 3
    keys = Qt.Key
    for key, step, tax in [
        (keys.Key_Left, 1, "untouched"),
        (keys.Key_End, 4, "wrong"),
        (keys.Key_Home, 0, "untouched"),
        (keys.Key_PageDown, 1, "untouched"),
        (keys.Key_R, 2, "wrong"),
    ]:
        driver.qtbot.keyClick(inspector.timeline, key)
        assert (inspector.timeline.current, inspector.board.standings["tax"]) == (step, tax)
    driver.qtbot.mouseClick(inspector.timeline, LEFT, pos=QPoint(int(inspector.timeline.x_of(3.5)), 40))
    assert window.viewer.action.text() == "Step 3: press ctrl+s"

    driver.click(window.tools.with_oracle)
    view = driver.dialog(ComparisonView)
    assert "They part in tax" in view.summary.text()
    assert [each.action.text() for each in view.viewers] == [f'Step 2: type "tax={n};"' for n in (41, 40)]
    view.stages.setCurrentItem(view.stages.topLevelItem(0))
    assert [each.current for each in view.timelines] == [1, 1]
    view.close()


def test_forking_a_live_run_stops_it_and_the_person_goes_on(notepad, driver):
    window = driver.window
    driver.choose(notepad, "oracle:slip=tax")
    break_on(driver, Breakpoint("finish"))
    driver.press("run")
    held(driver)
    original = window.run
    window.inspector.timeline.chosen.emit(2)
    driver.click(window.viewer.before)
    driver.click(window.viewer.fork)
    dialog = driver.dialog(ForkDialog)
    dialog.agent.setCurrentText("human")
    driver.click(dialog.yes)
    view = has_the_desktop(driver)
    driver.qtbot.keyClicks(view, "tax=40;")
    driver.qtbot.keyClick(view, "s", Qt.KeyboardModifier.ControlModifier)
    driver.qtbot.keyClicks(window.steering.answer, "740")
    driver.click(window.steering.finish)
    assert "Passed" in driver.finished()
    assert lines(window.run) == ["type rent=700;", "type tax=40;", "key ctrl+s", "done 740"]
    assert (original.ended.reason, window.run.header.origin.id) == ("stopped", original.header.id)


def test_a_steps_files_open_in_the_app_and_an_edited_check_regrades(notepad, tmp_path, driver, monkeypatch):
    window, inspector, opened = driver.window, driver.window.inspector, []
    wgym("run", notepad, "--agent", "oracle:slip=tax", "--out", tmp_path / "run")
    window.show_run(Run.open(tmp_path / "run"))
    inspector.tabs.setCurrentWidget(inspector.log)
    assert "Notepad opened with ''" in inspector.log.toPlainText()
    driver.click(window.tools.open_files)
    has_the_desktop(driver)
    driver.until(lambda: "Notepad opened with 'rent=700;tax=41;'" in inspector.log.toPlainText())
    driver.press("stop")
    driver.finished()

    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    driver.click(window.tools.edit)
    assert driver.until(lambda: opened) == [str(notepad / "task.py")]
    (notepad / "task.py").write_text((notepad / "task.py").read_text().replace("40 + seed % 5", "41"))
    driver.click(window.tools.regrade)
    driver.until(lambda: inspector.timeline.lanes["tax"][-1] == (2, "pass"))
    assert Run.open(tmp_path / "run").verdict.stages[1].status == "wrong"


def test_the_window_attaches_to_another_process_steers_it_and_leaves_it_running(notepad, tmp_path, driver):
    window, run = driver.window, tmp_path / "run"
    command = [*WGYM, "run", notepad, "--agent", "oracle", "--break", "pass=rent", "--out", run]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as player:
        try:
            wait_until(lambda: (run / "run.json").exists() and Run.open(run).steps)
            window.show_run(Run.open(run))
            assert held(driver, "rent passed") == "type tax=40;"
            driver.until(lambda: window.inspector.board.standings.get("rent") == "pass")
            break_on(driver, Breakpoint("finish"))
            driver.press("take_over")
            driver.qtbot.keyClicks(has_the_desktop(driver), "seen;")
            driver.press("take_over")
            assert held(driver, "about to finish") == "done total: 740"
            window.player.shut_down()
            assert player.poll() is None
            window.show_run(Run.open(run))
            driver.press("run")
            assert "Passed · assisted" in driver.finished()
            assert player.wait(60) == 0
        finally:
            player.kill()
    assert (run / "files/output/text.txt").read_text() == "rent=700;seen;tax=40;"


def test_an_agent_in_a_shell_is_told_of_a_takeover_and_its_blind_action_is_withheld(
    notepad, tmp_path, driver
):
    window, run = driver.window, tmp_path / "run"
    wgym("start", notepad, "--out", run, status=0)
    try:
        window.show_run(Run.open(run))
        driver.press("take_over")
        driver.qtbot.keyClicks(has_the_desktop(driver), "rent=700;")
        driver.press("take_over")
        driver.until(lambda: window.run.all(Note))
        view = wgym_json("act", run, "type blind", status=2)
        assert ("took over" in view["error"], "rent=700;" in view["messages"][0]) == (True, True)
        wgym("act", run, "key ctrl+s", status=0)
    finally:
        result = wgym_json("finish", run)
    assert (result["assisted"], (run / "files/output/text.txt").read_text()) == (True, "rent=700;")
    assert "1 of 3 stages pass" in driver.finished()


def test_a_mistake_is_joined_to_where_its_lane_turns_red(driver, tmp_path):
    driver.window.show_run(told_run(tmp_path, "type 1420", *clicks(2), does("a", found(1420), "click 9 9")))
    timeline = driver.window.inspector.timeline
    picture = timeline.grab().toImage()

    def has_red(step):
        across, down = range(int(timeline.x_of(step)), int(timeline.x_of(step + 1))), range(picture.height())
        return any(picture.pixelColor(x, y).name() == theme.current().bad for x in across for y in down)

    assert timeline.lanes["a"] == [(0, "untouched"), (4, "wrong")]
    assert (has_red(0), has_red(3)) == (False, True)


def test_a_click_that_the_app_does_not_name_is_shown_by_a_crop(driver, tmp_path):
    run = told_run(tmp_path, "click 400 300", does("a", found(1420)))
    driver.window.show_run(run)
    inspector = driver.window.inspector
    assert inspector.steps.spot.isHidden()
    inspector.inspect(1)
    shown = inspector.steps.spot.pixmap().toImage()
    assert shown.pixelColor(5, 80).getRgb()[:3] == run.frame_before(run.steps[1]).getpixel((265, 335))


def test_a_failed_run_on_another_version_of_its_app_says_so(driver, tmp_path):
    run = told_run(tmp_path, does("a", found(1420)))
    run.add(Launched(versions={}, unvalidated="Calc is version 1, and its tasks were validated on 2"))
    driver.window.show_run(run)
    assert "Calc is version 1" in driver.stages_text()


def test_a_comparison_says_when_a_stage_was_not_checked(driver, tmp_path):
    run = told_run(tmp_path, does("a"))
    view = ComparisonView(driver.window, run, Run(run.folder, run.header, run.steps))
    assert [view.stages.topLevelItem(0).text(column) for column in (1, 2)] == ["✓ step 1", "○ not checked"]
    view.reject()


def test_a_window_that_has_fallen_behind_never_offers_an_old_action_as_the_held_one(
    notepad, tmp_path, driver
):
    window, offered = driver.window, set()
    (tmp_path / "script").write_text("type a\ntype b\ntype c")
    driver.choose(notepad, f"script:{tmp_path}/script")
    window.controls.breakpoints.step.setValue(3)
    driver.press("run")
    gate = driver.until(lambda: window.player.live).gate
    window.player.happened.connect(
        lambda event: window.steering.action.isVisible() and offered.add(window.steering.action.text())
    )
    wait_until(lambda: gate.state.paused and gate.state.holding)  # Meanwhile the window hears nothing.
    assert held(driver) == "type c"
    assert offered <= {"type c"}


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_failed_run_has_spares_at_its_retry_point_and_at_the_step_that_is_chosen(
    driver, alone, notepad, tmp_path, is_ours
):
    window, spares = driver.window, driver.window.player.spares
    prepare(RunConfig(task=str(notepad), agent="oracle:slip=tax", out=tmp_path / "run")).run()
    run = Run.open(tmp_path / "run")
    if not is_ours:
        window.show_run(Run(run.folder, run.header.model_copy(update={"signature": None}), run.events))
        assert window.inspector.cause and window._likely_starts() == []
        return
    window.show_run(run)
    [retry] = driver.until(lambda: spares.ready)
    window.inspector.inspect(last := len(run.steps) - 2)
    driver.until(lambda: [each.step for each in spares.ready] == [retry.step, last])
    heard = []
    window.player.happened.connect(heard.append)
    driver.click(window.inspector.diagnosis.retry)
    driver.until(lambda: window.run.header.origin and window.run.verdict)
    assert window.run.verdict.passed and window.run.header.origin.step == retry.step
    assert {each.phase for each in heard if isinstance(each, Progress)} == {"Grading"}
