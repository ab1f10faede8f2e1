"""Keys and numbers as models and other agents write them, from the reply to the app."""

import json
import time

import pytest

from tests.agents.test_model_protocols import Game
from tests.services import AGENTS, KEY, Says
from tests.services.key_by_key import KeyByKeyKimi
from tests.support import wgym, wgym_json
from wgym_desktop.agents.own import to_actions
from wgym_desktop.agents.providers.action_builder import ActionBuilder
from wgym_desktop.agents.providers.viewport import Viewport
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.interop.osworld.actions import from_osworld
from wgym_desktop.model.actions import Click, Drag, Invalid, Key, Scroll, Type, Zoom
from wgym_desktop.model.events import Note, Round
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.runs.run import Run
from wgym_desktop.session.driver import perform

MIDDLE = Click(x=720, y=450)


def fenced(code):
    return Says("text", f"```python\n{code}\n```")


def qwen_call(**arguments):
    return Says("text", f"<tool_call>{json.dumps({'arguments': arguments})}</tool_call>")


def test_kimis_downs_and_ups_are_single_presses_and_a_fork_repeats_them_and_a_hold(
    task_folder, tmp_path, monkeypatch
):
    def play(service, *command):
        with service:
            wgym_json(*command, "--agent", "kimi:k", "--endpoint", service.endpoint)
        assert service.rejections == []
        return (command[-1] / "files/output/text.txt").read_text()

    monkeypatch.setenv(KeyByKeyKimi.key_variable, KEY)
    hold = fenced("pyautogui.keyDown('o'); time.sleep(0.72); pyautogui.keyUp('o')")
    first = KeyByKeyKimi([hold, [Type(text="Hi!\n"), Key(keys="ctrl+end")]])
    assert play(first, "run", task_folder, "--out", tmp_path / "run") == "oooHi!\n"
    steps = [step.as_sent for step in Run.open(tmp_path / "run").steps[4:-1]]
    assert steps == ["press shift+H", "press i", "press !", "press return", "press ctrl+end"]

    second = KeyByKeyKimi([])
    second.recall(first, rounds=2)
    assert play(second, "fork", tmp_path / "run", "--at", 8, "--out", tmp_path / "fork") == "oooHi!\n"
    original, fork = Run.open(tmp_path / "run"), Run.open(tmp_path / "fork")
    assert "its own history back" in fork.all(Note)[-1].text
    assert len(fork.all(Round)[2].heard.results) == len(original.all(Round)[2].heard.results) == 14
    assert "failed" not in json.dumps(second.last)


def test_a_down_and_an_up_in_separate_commands_are_one_press(task_folder, tmp_path):
    wgym("start", task_folder, "--out", tmp_path / "run", status=0)
    wgym("act", tmp_path / "run", "key_down return", status=0)
    time.sleep(0.9)  # Longer than the X server would wait to repeat the key.
    wgym("act", tmp_path / "run", "key_up return", status=0)
    wgym("finish", tmp_path / "run")
    assert (tmp_path / "run/files/output/text.txt").read_text() == "\n"


def test_every_familys_cmd_a_selects_all(serve, probe):
    for family in FAMILIES:
        agent = next(each for each in AGENTS if each.startswith(family))
        reply = Game(serve, agent, [[Key(keys="CMD+A"), Type(text=family)]]).round()
        perform(probe.episode, reply.actions, "test")
        assert probe.text() == family


@pytest.mark.parametrize(
    ("agent", "reply", "expected"),
    [
        ("claude", Says("calls", [("left_click", {"coordinate": ["720", "450"]})]), MIDDLE),
        ("claude", Says("calls", [("left_click", {"coordinate": "[720, 450]"})]), MIDDLE),
        ("openai", Says("calls", [{"type": "click", "x": "720", "y": "450.0"}]), MIDDLE),
        (
            "openai",
            Says("calls", [{"type": "scroll", "x": "5", "y": "6", "scroll_y": "-200"}]),
            Scroll(x=5, y=6, dy=-2),
        ),
        ("gemini", Says("calls", [("click_at", {"x": "500", "y": "500"})]), MIDDLE),
        ("kimi:k", fenced("pyautogui.click('0.5', '0.5')"), MIDDLE),
        ("kimi:k", fenced("pyautogui.click(['720', '450'])"), MIDDLE),
        ("qwen:q", qwen_call(action="left_click", coordinate=["500", "500"]), MIDDLE),
        ("qwen:q", qwen_call(action="scroll", pixels="-3"), Scroll(x=7, y=9, dy=3)),
        ("uitars:u", Says("text", "Action: click(point=['500', '500'])"), MIDDLE),
        ("claude", Says("calls", [("zoom", {"region": ["0", "0", "9", "9"]})]), Zoom(region=(0, 0, 9, 9))),
    ],
)
def test_a_models_numbers_may_be_quoted(serve, agent, reply, expected):
    assert Game(serve, agent, [reply]).round().actions == [expected]


def test_other_agents_numbers_may_be_quoted_and_other_text_is_no_number():
    hands = ActionBuilder(Viewport(DEFAULT_SCREEN, DEFAULT_SCREEN), (0, 0))
    assert from_osworld({"action_type": "CLICK", "x": "720", "y": "450"}, hands) == [MIDDLE]
    assert from_osworld("pyautogui.write('400')", hands) == [Type(text="400")]
    for bad in ("nan", "1e999", "1+1", "", "1, 2"):
        assert isinstance(from_osworld({"action_type": "CLICK", "x": bad, "y": "4"}, hands)[0], Invalid)
    own = [{"type": "click", "x": "720", "y": "450"}, {"type": "drag", "path": [["1", "2"], ["3", "4"]]}]
    assert to_actions(own) == [MIDDLE, Drag(path=((1, 2), (3, 4)))]
