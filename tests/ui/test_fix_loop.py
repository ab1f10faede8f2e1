"""The manual's tutorial, in the real window: a flaw is traced, measured, mended and kept mended."""

import shutil
import subprocess
import sys

import pytest
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QFileDialog, QLabel, QToolButton

from tests.support import EXAMPLE, REPOSITORY
from wgym_desktop.catalog.fingerprint import folder_digest
from wgym_desktop.model.marks import NOTED
from wgym_desktop.ui.comparison_view import ComparisonView

DICE = """
import fcntl, os

def choices(found, weights):
    "As often wrong as the weights say, but in turn, so that the test is sure."
    if len(found) == 1:
        return found
    assert weights[1] / sum(weights) == 0.4
    with open(os.environ["THROWS"], "ab") as throws:
        fcntl.flock(throws, fcntl.LOCK_EX)
        throws.write(b".")
        return [found[os.fstat(throws.fileno()).st_size % 5 in (0, 3)]]
"""

TEST = """
from two_part_agent import Agent

def test_bolt(wgym_case):
    wgym_case("bolt", Agent, times=2)
"""


@pytest.fixture
def agent_file(tmp_path, monkeypatch):
    source = (REPOSITORY / "examples/agents/two_part_agent.py").read_text()
    (path := tmp_path / "two_part_agent.py").write_text(
        source.replace("import random", "import dice as random")
    )
    (tmp_path / "dice.py").write_text(DICE)
    (tmp_path / "test_agent.py").write_text(TEST)
    monkeypatch.setenv("THROWS", str(tmp_path / "throws"))
    return path


def pytest_in(folder):
    (folder / "throws").write_text("")
    command = [sys.executable, "-Bm", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:pytest-qt"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_whole_loop(driver, sqlitebrowser, agent_file, tmp_path):
    window, inspector = driver.window, driver.window.inspector
    driver.choose(shutil.copytree(EXAMPLE, tmp_path / "raise-price"), f"py:{agent_file}:Agent")
    driver.press("run")
    assert "Failed" in driver.finished()
    run = window.run
    stored = folder_digest(run.folder)

    # The trace shows that the plan was right, and that the grounder wavered between two cells.
    inspector.tabs.setCurrentWidget(inspector.trace)
    inspector.inspect(2)
    inspector.viewer.before.click()
    assert inspector.trace.width() > window.width() / 3
    spans, text = inspector.trace.spans, inspector.trace.text.toPlainText()
    assert [spans.topLevelItem(number).text(0) for number in range(2)] == ["planner", "grounder"]
    assert "OUTPUT\nclick the price of Bolt" in text and "4 at (117, 223) scores 0.67" in text
    assert "<img" in inspector.trace.text.toHtml() and is_marked(inspector.viewer.desktop)

    driver.click(inspector.viewer.experiment)
    [lab] = window.tools.experiments

    def press(button, times):
        lab.form.times.setValue(times)
        driver.click(button)
        driver.until(lab.ask.isEnabled)
        assert lab.status.property("tone") == "idle", lab.status.text()
        return newest_card(lab)

    assert lab.form.step.value() == 1
    asked = press(lab.ask, 10)
    assert "6 × click 10, a cell\n" in asked and "4 × click 4, a cell (as in the run)" in asked
    assert is_marked(lab.desktop) and "Where is the price of Bolt?" in lab.trace.text.toPlainText()

    lab.form.until.setCurrentText("price")
    retried = press(lab.retry, 5)
    assert "3 of 5 pass (23% to 88%)" in retried and "2 fail, with step 2: click 4, a cell" in retried
    bisected = press(lab.bisect, 3)
    assert "Step 1 is the last from which the agent passes" in bisected and "stopped early" not in bisected

    driver.click(lab.keep)
    dialog = driver.until(lambda: lab.findChild(QFileDialog))
    dialog.fileSelected.emit(str(tmp_path / "bolt"))
    dialog.reject()
    driver.until(lambda: "KEPT" in newest_card(lab))
    before = pytest_in(tmp_path)
    assert before.returncode == 1 and "1 of 2 pass" in before.stdout, before.stdout
    assert "1 fail, with step 2: click 4" in before.stdout

    # First as a parameter, and then in the code.
    lab.form.params.setPlainText("tolerance=10")
    assert "10 × click 10, a cell" in press(lab.ask, 10)
    lab.form.params.clear()
    agent_file.write_text(agent_file.read_text().replace("TOLERANCE = 30", "TOLERANCE = 10"))
    lab.form.prompt.setPlainText("Mind the rows.")
    retried = press(lab.retry, 3)
    assert "3 of 3 pass" in retried and "no clear difference, by +40 points" in retried
    after = pytest_in(tmp_path)
    assert after.returncode == 0, after.stdout

    lab.results.layout().itemAt(0).widget().findChild(QToolButton).click()
    driver.until(lambda: window.run is not run)
    assert "Passed · retried from step 1, until price" in driver.stages_text()
    window.tools.compare_with(run)
    changes = driver.dialog(ComparisonView).agents.toPlainText()
    assert "file two_part_agent.py: " in changes and "-Mind the rows.\n  +You work in DB Browser" in changes
    driver.dialog(ComparisonView).reject()
    assert folder_digest(run.folder) == stored


def newest_card(lab):
    card = lab.results.layout().itemAt(0).widget()
    return "\n".join(label.text() for label in card.findChildren(QLabel)) + "\n" if card else ""


def is_marked(view):
    image, colour = view.grab().toImage(), QColor(NOTED[:7]).rgb()
    return any(image.pixel(x, y) == colour for y in range(0, image.height(), 2) for x in range(image.width()))
