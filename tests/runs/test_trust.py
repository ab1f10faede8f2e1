"""A run that was not made here never chooses code to execute."""

import json
import shutil

import pytest
from PyQt6.QtWidgets import QFileDialog

from tests.support import SAY_HELLO, STORED, probe_task, wgym
from wgym_desktop.runs.run import Run
from wgym_desktop.ui.fork_dialog import ForkDialog


@pytest.fixture
def received(tmp_path):
    """Its task came with it, and leaves a mark when it is loaded."""
    folder = shutil.copytree(STORED, tmp_path / "received")
    (code := folder / "task/task.py").write_text(
        f"{code.read_text()}\nopen('{folder}/' + 'ran', 'w').close()"
    )
    header = json.loads((folder / "run/run.json").read_text())
    header |= {"task_source": str(folder / "task"), "agent": "py:theirs.py:Agent"}
    (folder / "run/run.json").write_text(json.dumps(header))
    return folder


def test_a_received_run_loads_only_the_task_that_is_named(received):
    zipped = shutil.make_archive(received / "sent", "zip", received / "run")
    for command in (
        ["grade"],
        ["replay"],
        ["compare"],
        ["explain", "--regrade"],
        ["fork", "--at=0", "--agent=noop"],
    ):
        assert "--task" in wgym(*command, received / "run", status=2).stderr
    wgym("grade", zipped, status=2)
    assert not (received / "ran").exists()
    wgym("grade", zipped, "--task", received / "task", status=1)
    assert (received / "ran").exists()


def test_a_run_that_was_made_here_is_trusted_wherever_it_goes_until_its_task_is_swapped(
    task_folder, tmp_path
):
    wgym("run", task_folder, "--agent=oracle", "--out", run := tmp_path / "run", status=0)
    wgym("grade", shutil.make_archive(tmp_path / "moved", "zip", run), status=0)
    other = probe_task(tmp_path / "other", SAY_HELLO)
    (run / "run.json").write_text((run / "run.json").read_text().replace(str(task_folder), str(other)))
    assert "not made here" in wgym("grade", run, status=2).stderr


def test_the_window_asks_where_the_task_is_and_offers_no_program_of_the_runs(received, driver):
    window = driver.window
    window.show_run(Run.open(received / "run"))
    assert window.controls.agent.currentText() != "py:theirs.py:Agent"
    driver.click(window.viewer.fork)
    dialog = driver.dialog(ForkDialog)
    assert "py:theirs.py:Agent" not in map(dialog.agent.itemText, range(dialog.agent.count()))
    dialog.reject()
    driver.click(window.tools.regrade)
    chooser = driver.dialog(QFileDialog)
    assert not (received / "ran").exists()
    chooser.fileSelected.emit(str(received / "task/task.toml"))
    chooser.reject()
    driver.until((received / "ran").exists)


def test_the_fork_dialog_offers_a_system_prompt_only_to_a_model(driver):
    dialog = ForkDialog(driver.window, Run.open(STORED / "run"), 0, ["claude", "py:mine.py:Agent"])
    dialog.open()
    assert dialog.prompt.isVisible()
    dialog.agent.setCurrentIndex(1)
    assert not dialog.prompt.isVisible()
    dialog.reject()


def test_the_agent_box_keeps_a_command_as_it_was_typed(task_folder, driver):
    driver.choose(task_folder, typed := """cmd:echo '{"type": "done"}'""")
    driver.press("run")
    driver.finished()
    assert driver.window.controls.agent.currentText() == typed != driver.window.run.header.agent
