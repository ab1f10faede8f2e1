"""Mistakes that are played in real apps, and then explained."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import EXAMPLE, wgym, wgym_json
from wgym_desktop.runs.run import Run

CASES = Path(__file__).parent / "cases"
TABS = ["click 60 90", "click 280 90", "click 380 90", "click 215 88"]
WRONG_ROW = [*TABS, "click 117 226", "key delete", *TABS, "click 117 196", "type 12\\n", "key ctrl+s"]


@pytest.mark.parametrize(
    ("name", "label", "named"),
    [
        ("click-on-the-wrong-row.jsonl", "side_damage", "Copperline Books"),
        ("wrong-account-then-a-right-entry.jsonl", "wrong_result", "debit Expenses:Office Supplies"),
        ("dead-spot.txt", "looping", "click 692, 600"),
        ("varied-waits.txt", "looping", "wait 0.1 s"),
    ],
)
def test_the_mistake_is_found_and_retried_from_before(sqlitebrowser, tmp_path, name, label, named):
    heading = dict(re.findall(r"(?m)^# ([\w ]+): (\S+)", (CASES / name).read_text()))
    options = ["--seed", heading["seed"], "--agent", f"script:{CASES / name}", "--out", tmp_path / "run"]
    wgym("run", heading["task"].replace("examples/raise-price", str(EXAMPLE)), *options, status=1)
    root, true = wgym_json("explain", tmp_path / "run")["findings"][0], int(heading["true step"])
    assert (root["label"], named in root["evidence"]) == (label, True)
    assert root["retry_from"] < (root["since"] or root["step"]) <= true <= root["step"]


@pytest.fixture(scope="module")
def unseen(sqlitebrowser, tmp_path_factory):
    """Step 6 empties another item's price, and nothing is saved until step 13."""
    folder = tmp_path_factory.mktemp("it's unseen")
    (folder / "script").write_text("\n".join(WRONG_ROW))
    wgym("run", EXAMPLE, "--agent", f"script:{folder}/script", "--out", folder / "run", status=1)
    return folder / "run"


def test_a_probe_narrows_the_range_of_an_app_with_no_live_state_and_changes_nothing(unseen):
    events = (unseen / "events.jsonl").read_bytes()
    wide, narrow = (wgym_json("explain", unseen, *probe)["findings"][0] for probe in ([], ["--probe"]))
    assert (wide["label"], wide["step"]) == ("side_damage", 13)
    assert (narrow["label"], narrow["step"]) == ("side_damage", 6)
    assert (unseen / "events.jsonl").read_bytes() == events


def test_the_window_probes_by_itself(unseen, driver):
    driver.window.show_run(Run.open(unseen))
    inspector = driver.window.inspector
    assert inspector.timeline.current == 13
    driver.until(lambda: inspector.timeline.current == inspector.cause.step == 6)
    assert "Step 6, press delete" in driver.stages_text()
    assert inspector.run.events == Run.open(unseen).events  # A retry is verified against these.


def test_the_printed_command_can_be_pasted(unseen):
    printed = wgym("explain", unseen).stdout
    assert "the guard other items is broken" in printed
    command = shlex.split(printed.partition("Try again: ")[2])
    assert command == ["wgym", "fork", str(unseen), "--at", "0", "--agent", f"script:{unseen.parent}/script"]


def test_steps_name_what_they_hit_in_a_qt_app(unseen):
    steps = Run.open(unseen).steps
    assert steps[4].summary == "click Browse Data, a tab in shop.db"
    assert (steps[11].summary, steps[11].as_sent) == ("click 10, a cell in shop.db", "click 117, 196")
