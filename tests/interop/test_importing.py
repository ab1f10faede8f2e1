"""Other tools' runs. The files here have the shapes that those tools' own writers give."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import STORED, notepad_task, wgym, wgym_json
from wgym_desktop.model.events import Note
from wgym_desktop.model.shorthand import to_line
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import traces_at


def picture(path, shade, size=(640, 480)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, (shade,) * 3).save(path)
    return path.name


def write(path, *values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(map(json.dumps, values)))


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
    assert run.ended.detail == "Time limit exceeded" and run.steps[3].summary.startswith("unread: import os")
    assert "Thought 1" in wgym("trace", run.folder, "--at", 3, status=0).stdout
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
    for name, text in {"torn": '{}\n{"action": "DO', "blind": '{"action": "DONE"}', "odd": "[7]\n3"}.items():
        (results / name).mkdir()
        (results / name / "traj.jsonl").write_text(text)
    for _ in range(2):
        found = wgym_json("import", results, results, "--out", tmp_path / "out", status=0)
    blind, odd, torn = (each["why"] for each in found["skipped"])
    assert (
        "no picture" in blind and "not in the format of osworld" in odd and "line 2: not valid JSON" in torn
    )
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


def test_osworlds_last_attempt_is_read_and_again_once_it_has_a_score(tmp_path):
    folder = tmp_path / "results/pyautogui/screenshot/org/model/gimp/abc"
    shared = {"screenshot_file": picture(folder / "1.png", 10), "action_timestamp": "20250226@163156"}
    rows = [
        {"step_num": n, "action": f"pyautogui.press('{key}')"}
        for n, key in zip((1, 2, 1, 1), "abcd", strict=True)
    ]
    write(folder / "traj.jsonl", *(row | shared for row in rows))
    run = imported(folder, tmp_path)
    assert (lines(run), run.steps[-1].round, run.header.agent) == (
        ["key c", "key d"],
        1,
        "imported:org/model",
    )
    assert (run.header.started.year, run.verdict.passed) == (2025, None)
    (folder / "result.txt").write_text("1")
    assert imported(folder, tmp_path).verdict.passed


def test_cuas_calls_are_read_with_their_failures_and_without_its_key(tmp_path):
    def call(name, **action):
        return {"type": "computer_call", "call_id": name, "action": action}

    def reply(history, *output, **more):
        return {"model": model, "kwargs": {"messages": history}, "response": {"output": output, **more}}

    folder, model, asked = tmp_path / "cua", "anthropic/claude-x", [{"role": "user", "content": "Open it."}]
    write(folder / "metadata.json", {"trajectory_id": "t", "new_items": "A" * 2**24})
    sent = {"kwargs": {"model": model, "messages": asked, "api_key": "hunter", "headers": {"x": "hunter"}}}
    scroll = call("a", type="scroll", x=5, y=60, scroll_x=0, scroll_y=-5)
    thought = {"type": "reasoning", "summary": [{"text": "There."}]}
    usage = {"input_tokens": 70, "input_tokens_details": {"cached_tokens": 60}, "response_cost": 0.5}
    failure = {"type": "function_call_output", "call_id": "b", "output": '{"error": "No wings"}'}
    last = {"type": "message", "role": "assistant", "content": [{"text": "Open."}]}
    for name, value in {
        "0/0001_api_start": sent | {"created_at": "140181696450000000"},
        "0/0002_api_result": sent | {"created_at": "140181696475000000", "result": "Raw"},
        "0/0003_agent_response": reply(asked, thought, scroll, call("b", type="fly"), usage=usage),
        "1/0005_computer_call_result": {"item": scroll},
        "2/0007_agent_response": reply([*asked, failure], thought, last),
    }.items():
        write(folder / f"turn_00{name}.json", value)
    for name, shade in {
        "0/0000_screenshot": 10,
        "1/0004_screenshot_after": 200,
        "1/0006_screenshot_action": 9,
    }.items():
        picture(folder / f"turn_00{name}.png", shade)
    run = imported(folder, tmp_path)
    assert [run.frame(step).getpixel((0, 0))[0] for step in run.steps] == [10, 200, 200]
    assert (run.steps[1].summary, run.steps[2].error) == ("scroll down 5 at 5, 60", "No wings")
    assert (run.header.instruction, run.ended.answer) == ("Open it.", "Open.")
    assert (run.usage.input, run.usage.cache_read, run.usage.cost) == (10, 60, 0.5)
    [span] = traces_at(run, 1)[0].spans
    assert (span.input, span.output, span.seconds, span.model) == ({"messages": asked}, "Raw", 2.5, model)
    assert not any(b"hunter" in each.read_bytes() for each in run.folder.rglob("*") if each.is_file())


def test_harbors_agent_is_read_with_its_reward(tmp_path):
    def step(name, status="success", **arguments):
        shown = [{"type": "text", "text": "Seen"}, {"type": "image", "source": {"path": "after.webp"}}]
        result = {"source_call_id": "1", "content": shown, "extra": {"execution_status": status}}
        call = {"tool_call_id": "1", "function_name": name, "arguments": arguments}
        usage = {"prompt_tokens": 1, "cached_tokens": 9}
        return {
            "source": "agent",
            "message": "Go.",
            "tool_calls": [call],
            "observation": {"results": [result]},
            "metrics": usage,
        }

    folder = tmp_path / "job/save__Ab3/agent"
    for name, shade in {"screenshot_init": 0, "after": 255}.items():
        picture(folder / f"{name}.webp", shade, (1920, 1080))
    steps = [
        {"source": "user", "message": "Save it."},
        step("mark_task_complete"),
        step("computer", action="left_click", coordinate=[100, 200]),
        step("computer", "not_executed", action="key", text="ctrl+s"),
        step("computer_action", type="keypress", keys=["Tab", "Enter"], x=None),
        step("computer_action", type="right_click", x=5, y=6, modifier=None),
        step("bash", command="ls"),
    ]
    agent, extra = {"name": "computer-1"}, {"early_termination_reason": "max_turns_reached"}
    write(
        folder / "trajectory.json",
        {"schema_version": "ATIF-v1.8", "agent": agent, "steps": steps, "extra": extra},
    )
    write(folder.parent / "result.json", {"task_name": "save", "verifier_result": {"rewards": {"reward": 1}}})
    run = imported(tmp_path / "job", tmp_path)
    assert [each.summary for each in run.steps[1:]] == [
        "click 134, 268", "press ctrl+s", "press Tab", "press Enter", "right-click 5, 6",
        'unread: {"bash": {"command": "ls"}}',
    ]  # fmt: skip
    assert (run.header.task, run.verdict.passed, run.ended.reason) == ("save", True, "round_limit")
    assert (run.steps[0].pictured, run.steps[2].error, run.usage.all_input) == (True, "Seen", 60)
    printed = wgym("trace", run.folder, "--at", 1, status=0).stdout
    assert (
        all(each in printed for each in ("Save it.", "(picture ", "left_click")) and "0.00 s" not in printed
    )
    wgym("export", run.folder, "--out", tmp_path / "a.html", status=0)


def test_the_window_lists_every_run_of_a_folder_and_names_the_broken(driver, results):
    for name in ("second", "torn"):
        row = {"action": "DONE", "screenshot_file": picture(results / name / "1.png", 10)}
        write(results / name / "traj.jsonl", row | {"action_timestamp": "20200101@000000"})
    (results / "torn/traj.jsonl").write_text("{")
    library, notice = driver.window.library, driver.window.viewer.desktop.notice
    library.folder_chosen.emit(results)
    driver.until(lambda: notice.title.text() == "Opened 2 runs, and skipped 1")
    assert "torn" in notice.detail.text() and library.tabs.currentWidget() is library.runs
    driver.until(lambda: library.runs.count() > 1 and "results/second" in library.runs.item(1).text())
    library.runs.setCurrentRow(0)
    assert driver.until(lambda: driver.window.run).header.task == "gimp/abc"


def test_the_window_opens_a_folder_of_one_run_or_of_a_task(driver, results, tmp_path):
    driver.window.folders.open(results)
    assert driver.until(lambda: driver.window.run).header.task == "gimp/abc"
    driver.window.folders.open(task := notepad_task(tmp_path / "task"))
    assert driver.until(lambda: driver.window.task).folder == task


def test_an_imported_run_is_played_on_its_task_and_then_forked(base_root, tmp_path):
    task, script = notepad_task(tmp_path / "task"), tmp_path / "script"
    script.write_text("type room 12;\nkey ctrl+s")
    wgym("run", task, "--agent", f"script:{script}", "--screen", "800x600", "--out", tmp_path / "run")
    wgym("export", tmp_path / "run", "--format", "osworld", "--out", tmp_path / "results", status=0)
    [traj] = (tmp_path / "results").rglob("traj.jsonl")
    rows = list(map(json.loads, traj.read_text().splitlines()))
    for row in rows:  # As a tool that keeps lossy pictures would.
        Image.open(path := traj.parent / row["screenshot_file"]).convert("RGB").save(path, "JPEG")
    source = imported(traj, tmp_path).folder
    same = wgym_json("replay", source, "--task", task, "--out", tmp_path / "same", status=0)
    assert (same["verified"], same["compared"], same["steps"]) == (True, 2, 3)

    other = {
        "action": "pyautogui.press('f12')",
        "screenshot_file": picture(traj.parent / "x.png", 0, (800, 600)),
    }
    write(traj, rows[0], rows[0] | {"action": "BASH ls"}, other, rows[1])
    source = imported(traj, tmp_path).folder
    found = wgym_json("replay", source, "--task", task, "--out", tmp_path / "other", status=1)
    assert [(each["step"], each["missed"]) for each in found["differences"]] == [(3, True)]
    assert found["not_played"] == [2] and Path(found["diverged"]["picture"]).exists()
    run = Run.open(tmp_path / "other")
    assert (run.ended.reason, run.verdict.stages) == ("unknown", Run.open(tmp_path / "run").verdict.stages)
    assert [note.step for note in run.all(Note) if "changed nothing here" in note.text] == [3]
    assert wgym_json("fork", run.folder, "--at", 4, "--agent", "noop", status=1)["origin"]["step"] == 4


def test_a_screen_that_cannot_be_had_here_has_its_coordinates_scaled(base_root, tmp_path):
    shown = picture(tmp_path / "small/1.png", 0, (360, 225))
    write(tmp_path / "small/traj.jsonl", {"action": "pyautogui.click(100, 50)", "screenshot_file": shown})
    source, task = imported(tmp_path / "small", tmp_path).folder, notepad_task(tmp_path / "task")
    done = wgym("replay", source, "--task", task, "--out", tmp_path / "run", status=1)
    assert "scaled to 1440x900" in done.stderr and "DIVERGED at 1 of 1 screen" in done.stdout
    assert lines(Run.open(tmp_path / "run")) == ["click 400 200"]
