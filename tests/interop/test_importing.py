"""Other tools' runs. The files here are written to their formats."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import STORED, wgym, wgym_json
from wgym_desktop.model.shorthand import to_line
from wgym_desktop.runs.run import Run


def picture(path, shade, size=(640, 480)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, (shade,) * 3).save(path)
    return path.name


def imported(source, tmp_path):
    [found] = wgym_json("import", source, "--out", tmp_path / "imported", status=0)["runs"]
    return Run.open(Path(found["run"]))


def lines(run):
    return [to_line(step.action) if step.action else step.sent for step in run.steps[1:]]


@pytest.mark.parametrize("name", ["atif", "osworld"])
def test_our_own_exports_come_back_with_every_step(name, tmp_path):
    original = Run.open(STORED / "run")
    wgym("export", original.folder, "--format", name, "--out", tmp_path / "out", status=0)
    run = imported(tmp_path / "out", tmp_path)
    assert [each.split()[0] for each in lines(run)] == [each.split()[0] for each in lines(original)]
    assert str(lines(run)[:-1]).lower() == str(lines(original)[:-1]).lower() and run.verdict.passed is False
    assert all(
        run.frame(one) == original.frame(other)
        for one, other in zip(run.steps[1:], original.steps[1:], strict=True)
    )
    assert run.steps[0].pictured == bool(run.header.instruction) == (name == "atif")


@pytest.fixture
def results(tmp_path):
    folder = tmp_path / "results/pyautogui/screenshot/cmd:touch hacked/gimp/abc"
    actions = [
        "import pyautogui\npyautogui.click(10, 200)\npyautogui.write('hi')",
        f"import os; os.system('touch {tmp_path}/hacked')",
        {"action_type": "CLICK", "x": 300, "y": 300},
    ]
    names = [picture(folder / "1.png", 10), picture(folder / "2.png", 200), "../../../../../../private.png"]
    picture(tmp_path / "private.png", 99)
    rows = [
        {"step_num": number, "action": action, "response": f"Thought {number}", "screenshot_file": name}
        for number, (action, name) in enumerate(zip(actions, names, strict=True))
    ]
    (folder / "traj.jsonl").write_text(
        "\r\n".join(map(json.dumps, [*rows, {"Error": "Time limit exceeded"}]))
    )
    (folder / "result.txt").write_text("0.5\n")
    return tmp_path / "results"


def test_nothing_is_executed_or_made_up(results, tmp_path):
    run = imported(results, tmp_path)
    assert lines(run)[:2] == ["click 10 200", "type hi"] and "os.system" in lines(run)[2]
    assert [step.pictured for step in run.steps] == [False, False, True, True, False]
    assert (run.ended.reason, run.verdict.stages[0].detail) == ("unknown", "The source's score is 0.5.")
    for words in (["fork", "--at", 2, "--agent", "noop"], ["grade"], ["replay"]):
        assert "was imported" in wgym(words[0], run.folder, *words[1:], status=2).stderr
    assert "say who is to go on" in wgym("ask", run.folder, "--at", 2, status=2).stderr
    assert "has no picture" in wgym("ask", run.folder, "--at", 1, "--agent", "noop", status=2).stderr
    assert wgym_json("ask", run.folder, "--at", 2, "--agent", "noop")["groups"][0]["summary"] == "done"
    assert wgym_json("report", run.folder)["scores"][0]["average_pass"]["value"] == 0
    for words in (
        ["explain"],
        ["compare", run.folder],
        ["export", "--out", tmp_path / "a.html"],
        ["changes"],
    ):
        wgym(words[0], run.folder, *words[1:], status=0)
    assert not (tmp_path / "hacked").exists()


def test_a_broken_run_is_skipped_and_named_and_none_is_imported_twice(results, tmp_path):
    for name, text in {"torn": '{"action": "DO', "blind": '{"action": "DONE"}', "odd": "[7]\n3"}.items():
        (results / name).mkdir()
        (results / name / "traj.jsonl").write_text(text)
    for _ in range(2):
        found = wgym_json("import", results, results, "--out", tmp_path / "out", status=0)
    blind, odd, torn = (each["why"] for each in found["skipped"])
    assert "no picture" in blind and "not in the format of osworld" in odd and "not valid JSON" in torn
    assert [each.name for each in (tmp_path / "out").iterdir()] == [Path(found["runs"][0]["run"]).name]
    assert "found no run" in wgym("import", tmp_path / "out", "--out", tmp_path / "more", status=2).stderr


def test_a_stall_is_found_through_noise_a_clock_and_the_pointer(tmp_path):
    (folder := tmp_path / "site/task1-doubao-sample-1").mkdir(parents=True)
    chance, steps = np.random.default_rng(0), []
    for number in range(14):
        pixels = chance.integers(100, 120, (500, 1000, 3), np.uint8)
        pixels[:20, 400 : 420 + 20 * number] = pixels[245:265, 50 * number : 50 * number + 20] = 0
        Image.fromarray(pixels).save(folder / f"{number}.webp")
        value = [50 * (number + 1), 500]
        steps.append({"action_type": "click", "action_value_1": value, "image": f"static/x/{number}.webp"})
    steps[-1] = steps[-1] | {"action_type": "unknown", "action_value_1": {}}
    (folder / "manifest.json").write_text(json.dumps({"id": folder.name, "steps": steps}))
    run = imported(folder, tmp_path)
    assert [run.steps[at].summary for at in (1, -1)] == ["click 50, 250", "unknown action"]
    [stall] = wgym_json("explain", run.folder)["findings"]
    assert (stall["label"], stall["since"], stall["step"], run.verdict.outcome) == (
        "looping",
        2,
        13,
        "ungraded",
    )
    wgym("export", run.folder, "--out", tmp_path / "a.gif", "--speed", 20, "--width", 320, status=0)


def test_a_trajectory_of_cuas_opens_in_the_window(driver, tmp_path):
    def write(name, value):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(value))

    folder, call = tmp_path / "cua", {"type": "computer_call", "action": {"type": "click", "x": 5, "y": 60}}
    write("metadata.json", {"trajectory_id": "t", "kwargs": {"messages": "Open it.", "model": "some/model"}})
    picture(folder / "turn_000/0000_screenshot.png", 10)
    thought, usage = (
        {"type": "reasoning", "summary": [{"text": "There."}]},
        {"prompt_tokens": 7, "response_cost": 0.5},
    )
    write("turn_000/0001_agent_response.json", {"response": {"output": [thought, call], "usage": usage}})
    picture(folder / "turn_001/0002_screenshot_after.png", 200)
    write("turn_001/0003_computer_call_result.json", {"item": call})
    picture(folder / "turn_001/0004_screenshot_action.png", 99)
    write(
        "turn_002/0005_agent_response.json",
        {"response": {"output": [{"type": "message", "content": [{"text": "Open."}]}]}},
    )
    driver.window.library.folder_chosen.emit(folder)
    run = driver.until(lambda: driver.window.run)
    assert [run.frame(step).getpixel((0, 0))[0] for step in run.steps] == [10, 200]
    assert (lines(run), run.header.instruction, run.usage.cost) == (["click 5 60"], "Open it.", 0.5)
    assert "Its answer: Open." in driver.stages_text() and driver.window.viewer.narration == "There."
