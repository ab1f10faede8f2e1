"""The presentation, worked by its keys, and the demo's rehearsal."""

import json
import shutil

import pytest
from PyQt6.QtCore import Qt

from tests.told_runs import SLIP, shade, told_run
from wgym_desktop.cli.rehearsal import check_demo
from wgym_desktop.sandbox.home import home_folder
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.ui.failure_demo import FailureDemo

KEY = Qt.Key


def present(driver):
    window = driver.window
    window.activateWindow()
    driver.until(window.isActiveWindow)
    driver.press("present")
    screen = window.presentation.screen
    driver.until(lambda: screen.isVisible() and screen.size() == window.size())
    return screen, lambda key: driver.qtbot.keyClick(screen, key)


def card(screen):
    return [line.text for line in screen.shot.scene.card]


def test_a_stored_run_plays_pauses_steps_and_ends_on_its_root_cause(driver, tmp_path):
    window = driver.window
    window.show_run(told_run(tmp_path, *SLIP, header={"title": "Sums"}))
    screen, press = present(driver)
    assert (window.isFullScreen(), window.controls.isVisible(), card(screen)[0]) == (True, False, "Sums")
    assert "Esc" in screen.hint
    for key in (KEY.Key_Space, KEY.Key_Home, KEY.Key_Right, KEY.Key_Right, KEY.Key_Right, KEY.Key_Left):
        press(key)
    driver.until(lambda: screen.shot.scene.caption.text == 'type "1420"' and "Paused" in screen.hint)
    picture = screen.grab().toImage()
    assert picture.pixelColor(picture.rect().center()).getRgb()[:3] == shade(1)
    assert window.presentation.held
    press(KEY.Key_Space)
    press(KEY.Key_Down)
    driver.until(lambda: screen.hint == "Pace: Brisk")
    driver.until(lambda: "Found: 1420" in card(screen))
    assert not window.presentation.held
    press(KEY.Key_R)
    driver.until(lambda: screen.shot.scene.counter == "step 2/4" and not card(screen))
    press(KEY.Key_Escape)
    assert (window.isFullScreen(), window.controls.isVisible(), screen.isVisible()) == (False, True, False)


def test_the_failure_demo_is_told_live_and_space_holds_its_agent(driver, notepad):
    window = driver.window
    driver.choose(notepad, "oracle")
    screen, press = present(driver)
    demo = FailureDemo(window, prepare(RunConfig(task=str(notepad), agent="oracle:slip=tax")), reading_ms=500)
    press(KEY.Key_Space)
    driver.until(lambda: window.player.state.holding and screen.shot.scene.counter == "step 0")
    assert "Paused" in screen.hint
    press(KEY.Key_Space)
    driver.until(lambda: "Wrong result in tax, step 2" in card(screen))
    assert "tries again" in card(screen)[-1]
    driver.until(lambda: screen.shot.scene.caption.text.startswith("Replayed to step"))
    driver.until(lambda: "Passed · retried from step 1" in card(screen))
    assert {standing for _, standing in screen.shot.scene.standings} == {"pass"}
    assert "tries again" not in card(screen)[-1]
    for run in demo.runs:
        shutil.rmtree(run.folder)


@pytest.mark.parametrize(("agent", "status"), [("oracle:slip=tax", 0), ("oracle:skip=tax", 3)])
def test_a_rehearsal_keeps_its_run_only_if_it_failed(notepad, capsys, monkeypatch, agent, status):
    monkeypatch.setattr("wgym_desktop.cli.playing.stop_gracefully", lambda gate: None)
    config = RunConfig(task=str(notepad), agent=agent)
    assert check_demo(config, display=False, present=False, as_json=True) == status
    report = json.loads(capsys.readouterr().out)
    kept = list(home_folder("runs").glob(f"*{notepad.name}*"))
    assert (report["ok"], len(kept)) == (status == 0, int(status != 0))
    assert (str(kept[0]) if kept else "its fork passed") in report["checks"][-1]["detail"]
    for folder in kept:
        shutil.rmtree(folder)
