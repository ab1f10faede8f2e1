"""Each family's real SDK against a strict loopback service, on drawn frames."""

import gc
import itertools
import json

import numpy as np
import pytest

from tests.services import AGENTS, KEY, Cut, Failure, Says
from wgym_desktop.agents import make_agent
from wgym_desktop.agents.providers import service
from wgym_desktop.agents.providers.pictures import Picture
from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.model.actions import (
    Click,
    Done,
    Drag,
    Infeasible,
    Invalid,
    Key,
    KeyDown,
    KeyUp,
    MouseDown,
    Move,
    Screenshot,
    Scroll,
    Type,
    Wait,
    Zoom,
    points,
)
from wgym_desktop.model.agent import ActionResult, Turn
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.frame import Frame

ONE_EACH = [next(agent for agent in AGENTS if agent.startswith(family)) for family in FAMILIES]
HOSTED = ["claude", "openai", "gemini"]


class Game:
    """An agent, its service, and a desktop on which every action succeeds unless told otherwise."""

    def __init__(self, serve, name, script, screen=(1440, 900), **settings):
        self.service = serve(name, script)
        self.service.screen = screen
        self.agent = make_agent(name, None, ModelSettings(endpoint=self.service.endpoint, **settings))
        self.pixels = np.zeros(screen[::-1], np.uint32)
        self.results, self.notices, self.rounds = [], [], 0

    def round(self, **more):
        self.rounds += 1
        self.pixels[0, 0] = self.rounds
        frame = Frame(self.pixels, (7, 9), None, "App", True)
        reply = self.agent.act(
            Turn("Do the job.", frame, self.rounds, self.results, notify=self.notices.append, **more)
        )
        self.results = []
        for action in reply.actions:
            picture = (
                frame.picture(getattr(action, "region", None))
                if isinstance(action, Screenshot | Zoom)
                else None
            )
            self.results.append(ActionResult(getattr(action, "error", None), (7, 9), picture))
            if isinstance(action, Invalid):
                break
        return reply

    def last_request(self):
        return json.dumps(self.service.last)


@pytest.fixture
def game(serve):
    return lambda *arguments, **options: Game(serve, *arguments, **options)


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("screen", [(1440, 900), (2560, 1440)])
def test_actions_come_back_in_desktop_pixels(game, name, screen):
    far = (screen[0] - 30, screen[1] - 20)
    script = [
        Click(x=far[0], y=far[1]),
        Click(x=300, y=200, count=2),
        Click(x=0, y=0, button="right"),
        Drag(path=((100, 100), far)),
        Scroll(x=500, y=400, dy=5),
        Scroll(x=500, y=400, dy=-5),
        Type(text='it\'s "a<b" \\ 東京\n'),
        Done(answer="42"),
    ]
    playing = game(name, script, screen)
    for wanted in script:
        *lead_in, got = playing.round().actions
        assert all(isinstance(action, Move) for action in lead_in)
        assert np.array(points(got)) == pytest.approx(np.array(points(wanted)), abs=3)
        assert got.model_dump(exclude={"x", "y", "path"}) == wanted.model_dump(exclude={"x", "y", "path"})


def test_a_scaled_picture_maps_back_and_a_point_beyond_it_is_the_agents_error(game):
    clicks = [Says("calls", [("left_click", {"coordinate": point})]) for point in ([640, 360], [1300, 10])]
    playing = game("claude", clicks, (1920, 1080), picture="1280x720")
    assert playing.round().actions == [Click(x=960, y=540)]
    assert playing.service.sent == (1280, 720)
    assert playing.round().actions[0].error == "(1300, 10) is outside the 1280x720 screenshot"
    playing.round()
    assert playing.service.last["messages"][-1]["content"][0]["is_error"]


@pytest.mark.parametrize("name", ONE_EACH)
def test_refusal_truncation_and_a_question_are_told_apart_from_finishing(game, name):
    playing = game(
        name, [Says("truncated"), Says("text", "Which file?\n\n1. Blue\n2. Red"), Says("refusal", "No.")]
    )
    truncated, question = playing.round(), playing.round()
    assert "cut off" in playing.last_request()
    assert "half" not in playing.last_request()
    refusal = playing.round(messages=["The blue one."])
    assert "The blue one." in playing.last_request()
    assert [(reply.stop, reply.actions) for reply in (truncated, question, refusal)] == [
        ("truncated", []),
        ("question", []),
        ("refusal", []),
    ]
    assert question.message == "Which file?\n\n1. Blue\n2. Red"


@pytest.mark.parametrize("name", HOSTED)
@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Was it hard? No.\n\n**ANSWER:** 1,240.50", Done(answer="1,240.50")),
        ("It looked infeasible, but it is done.\nDONE", Done()),
        ("I added them up. ANSWER: 42", Done(answer="42")),
        ("I looked. INFEASIBLE: there is no such vendor", Infeasible(reason="there is no such vendor")),
    ],
)
def test_closing_words(game, name, text, action):
    assert game(name, [Says("text", text)]).round().actions == [action]


@pytest.mark.parametrize("name", HOSTED)
def test_a_turn_that_ends_with_no_closing_mark_gets_one_reminder(game, name):
    unfinished, offer = Says("text", "I'll now save the workbook."), "Saved. Is there anything else?"
    playing = game(name, [unfinished, Type(text="a"), unfinished, Says("text", offer)], (640, 480))
    assert Done(answer=unfinished.content) not in playing.round().actions
    assert playing.round().actions == [Type(text="a")]
    assert "no closing mark" in playing.last_request()
    assert "no closing mark" in playing.round().actions[0].error
    assert playing.round().actions == [Done(answer=offer)]
    playing = game(name, [Says("text", "The total is 42."), Done()], (640, 480))
    playing.round()
    assert playing.round().actions == [Done(answer="The total is 42.")]


@pytest.mark.parametrize("name", ONE_EACH)
def test_a_failed_action_reaches_the_model_and_every_call_is_answered(game, name):
    playing = game(name, [[Key(keys="a"), Key(keys="Nope"), Key(keys="c")]])
    assert len(playing.round().actions) == 3
    playing.results = [ActionResult(None, (0, 0)), ActionResult("unknown key", (0, 0))]
    playing.round()
    assert "unknown key" in playing.last_request()
    if name == "claude":
        skipped = playing.service.last["messages"][-1]["content"][2]
        assert (
            skipped["content"][0]["text"] == "Not executed: an earlier computer action in this turn failed."
        )


@pytest.mark.parametrize("name", ONE_EACH)
def test_rate_limits_and_outages_are_retried_visibly(game, name):
    playing = game(name, [Failure(429), Failure(503), Failure(None), Type(text="a")])
    assert playing.round().actions == [Type(text="a")]
    assert [notice[:12] for notice in playing.notices] == [f"Retry {n} of 8" for n in (1, 2, 3)]
    assert "429" in playing.notices[0]


@pytest.mark.parametrize("name", ONE_EACH)
def test_an_answer_that_breaks_off_is_asked_for_again(game, name):
    playing = game(name, [Cut(), Type(text="a")])
    assert playing.round().actions == [Type(text="a")]
    assert ["did not answer" in notice for notice in playing.notices] == [True]


@pytest.mark.parametrize("name", [*HOSTED, "qwen:Qwen3.5-27B"])
def test_an_answer_that_stalls_is_given_up_as_our_error(game, name, monkeypatch):
    monkeypatch.setattr(service, "TIMEOUT_SECONDS", 1)
    with pytest.raises(WgymError, match=r"the model service did not answer: .*timed out"):
        game(name, [Cut(stalls=True)], retries=0).round()


@pytest.mark.parametrize("name", ONE_EACH)
def test_a_service_that_stays_down_or_rejects_us_is_our_error_and_names_no_key(game, name):
    playing = game(
        name,
        [Failure(500), Failure(500), Failure(403, f"bad key {KEY}"), Says("raw", "Welcome!")],
        retries=1,
    )
    with pytest.raises(WgymError, match=r"answered 500.*tried 2 times"):
        playing.round()
    with pytest.raises(WgymError, match=r"answered 403.*bad key \[key\]"):
        playing.round()
    with pytest.raises(WgymError, match="not in its protocol"):
        playing.round()
    assert len(playing.notices) == 1


@pytest.mark.parametrize("name", ONE_EACH)
def test_usage_is_split_the_same_way_for_every_family(game, name, settings_file):
    model = name.partition(":")[2] or {"claude": "claude-opus-5-6"}.get(name, "own-model")
    settings_file.write_text(f'[prices."{model}"]\ninput = 10\noutput = 100\ncache_read = 1\n')
    playing = game(name, [], model=model)
    usage = playing.round().usage
    assert (usage.input + usage.cache_write, usage.all_input, usage.output) == (
        500,
        playing.service.tokens,
        50,
    )
    assert usage.cost == pytest.approx((500 * 10 + usage.cache_read + 50 * 100) / 1e6)


@pytest.mark.parametrize(("name", "known"), [*((name, True) for name in HOSTED), ("qwen:my-own", False)])
def test_the_default_models_have_list_prices_and_an_unknown_price_is_not_zero(game, name, known):
    usage = game(name, []).round().usage
    assert usage.cost > 0 if known else usage.summary.endswith("cost unknown")


@pytest.mark.parametrize("name", ONE_EACH)
def test_effort_and_the_system_prompt_reach_the_service(game, name):
    playing = game(name, [], effort="medium", system_prompt="Prefer the keyboard.")
    playing.round()
    assert '"medium"' in playing.last_request().lower()
    assert "Prefer the keyboard." in playing.last_request()


@pytest.mark.parametrize("name", ONE_EACH)
def test_a_long_run_holds_the_limits_the_cache_and_the_memory(game, name, request):
    # A hosted model is sent its whole history, so its later rounds are slow.
    rounds = 160 if name in HOSTED and not request.config.getoption("--whole-tasks") else 400
    script = [Type(text=f"word{number} " * 12) for number in range(rounds)]
    playing = game(name, [*script[:100], Failure(429), *script[100:]], (640, 480))
    assert [playing.round().actions[0] for _ in script] == script
    assert playing.service.rejections == []
    # An open model's last few screenshots slide by design. All that comes before them must hold still.
    is_chat = name.startswith("chat")
    window = 0 if name in HOSTED or is_chat else 10
    rewrites = [
        number
        for number, (old, new) in enumerate(itertools.pairwise(playing.service.histories))
        if new[: max(0, len(old) - window)] != old[: max(0, len(old) - window)]
    ]
    assert len(rewrites) <= rounds / (6 if is_chat else 44)
    assert sum(number < 60 for number in rewrites) <= (9 if is_chat else 1)
    assert "Do the job." in playing.last_request()
    assert (
        f"Thought {rounds - 1}." if name.startswith("kimi") else f"word{rounds - 2}"
    ) in playing.last_request()
    assert ("word0" in playing.last_request()) == (name in HOSTED or is_chat)
    gc.collect()
    assert sum(type(thing) is Picture for thing in gc.get_objects()) <= 52


@pytest.mark.parametrize("name", [name for name in ONE_EACH if name != "openai"])
def test_a_video_guide_stays_in_view_and_within_the_limits(game, name):
    playing = game(name, [Type(text="word " * 300)] * 45)
    playing.service.max_images = getattr(playing.service, "max_images", 0) + 4
    frames = [Frame(playing.pixels + np.uint32(n), (0, 0), None, "", True).picture() for n in range(100, 130)]
    guide = [part for n, frame in enumerate(frames) for part in (f"Passage {n}. " + "text " * 50, frame)]
    first, *later = (playing.round(guide=guide) for _ in range(45))
    assert playing.service.rejections == []
    assert (len(first.images), len(later[-1].images)) == (13 if name in HOSTED else 5, 1)
    assert playing.last_request().count("Passage 29.") == 1


@pytest.mark.parametrize("name", HOSTED)
def test_heavy_screenshots_stay_within_the_size_of_a_request(game, name):
    playing = game(name, [Type(text="a")] * 14)
    playing.pixels = np.random.default_rng(0).integers(0, 2**24, (900, 1440), np.uint32)
    assert all(playing.round().actions == [Type(text="a")] for _ in range(14))


@pytest.mark.parametrize("name", [name for name in ONE_EACH if name != "openai"])
def test_frames_from_a_drag_are_sent(game, name):
    playing = game(name, [Drag(path=((10, 10), (90, 90)))])
    playing.round()
    during = [
        Frame(playing.pixels + np.uint32(shade), (0, 0), None, "", True).picture() for shade in (50, 100)
    ]
    playing.results[-1] = ActionResult(None, (90, 90), during=during)
    assert len(playing.round().images) == 3


def test_claudes_whole_vocabulary(game):
    calls = [
        ("mouse_move", {"coordinate": [50, 60]}),
        ("left_click", {"text": "ctrl+shift"}),
        ("left_mouse_down", {}),
        ("key", {"text": "Page_Down", "repeat": 2}),
        ("hold_key", {"text": "ctrl+a", "duration": 1.5}),
        ("scroll", {"scroll_direction": "left", "scroll_amount": 2}),
        ("zoom", {"region": [0, 0, 720, 225]}),
        ("cursor_position", {}),
    ]
    playing = game("claude", [Says("calls", calls)])
    assert playing.round().actions == [
        Move(x=50, y=60),
        Click(x=50, y=60, modifiers=("ctrl", "shift")),
        MouseDown(),
        *[Key(keys="Page_Down")] * 2,
        *(KeyDown(key="ctrl"), KeyDown(key="a"), Wait(seconds=1.5), KeyUp(key="a"), KeyUp(key="ctrl")),
        Scroll(x=50, y=60, dx=-2),
        Zoom(region=(0, 0, 720, 225)),
        Screenshot(),
    ]
    playing.round()
    *_, zoom, position = playing.service.last["messages"][-1]["content"]
    assert zoom["content"][0]["type"] == "image"
    assert position["content"][0]["text"] == "X=7,Y=9"


def test_claude_is_resumed_after_a_pause_and_begins_again_after_an_overflow(game):
    playing = game("claude", [Says("pause_turn", "Working."), Says("model_context_window_exceeded", "I")])
    assert playing.round().actions == []
    assert playing.round().stop == "truncated"
    assert playing.service.last["messages"][-1]["role"] == "assistant"
    playing.round()
    assert len(playing.service.last["messages"]) == 1
    assert "Round 1. Thought 1. Working." in playing.last_request()


def test_openais_commentary_is_not_final_and_its_wheel_is_a_button(game):
    batch = [
        {"type": "click", "button": "wheel", "x": 5, "y": 6},
        {"type": "scroll", "x": 5, "y": 6, "scroll_x": 0, "scroll_y": -20},
        {"type": "drag", "path": [{"x": 1, "y": 1}, {"x": 9, "y": 1}, {"x": 9, "y": 9}], "keys": ["SHIFT"]},
    ]
    playing = game("openai", [Says("commentary", "Let me look."), Says("calls", batch)])
    assert playing.round().actions == []
    assert playing.round().actions == [
        Click(x=5, y=6, button="middle"),
        Scroll(x=5, y=6, dy=-1),
        Drag(path=((1, 1), (9, 1), (9, 9)), modifiers=("SHIFT",)),
    ]


def test_geminis_other_spellings_and_a_malformed_call(game):
    calls = [
        ("drag_and_drop", {"x": 0, "y": 0, "destination_x": 999, "destination_y": 500}),
        ("scroll_at", {"x": 500, "y": 500, "direction": "up", "magnitude": 800}),
        ("key_combination", {"keys": "Control+A"}),
    ]
    playing = game("gemini", [Says("MALFORMED_FUNCTION_CALL", "click("), Says("calls", calls)])
    assert isinstance(playing.round().actions[0], Invalid)
    assert playing.round().actions == [
        Drag(path=((0, 0), (1438, 450))),
        Scroll(x=720, y=450, dy=-7),
        Key(keys="Control+A"),
    ]


def test_qwens_call_is_found_when_the_server_moved_it(game):
    playing = game(
        "qwen:Qwen3-VL-8B", [Says("tool_calls", {"action": "left_click", "coordinate": [999, 999]})]
    )
    assert playing.round().actions == [Click(x=1439, y=899)]
    playing.round()
    assert "left_click" in playing.service.last["messages"][-2]["content"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("kimi:k", "This may be infeasible.\n```python\npyautogui.click(0.5, 0.5)\n```", Click(x=720, y=450)),
        ("kimi:k", "```python\ncomputer.terminate(status='failure')\n```", Infeasible()),
        ("kimi:k", "```python\npyautogui.click(1+1, 2)\n```", "nothing is computed"),
        ("kimi:k", "```python\npyautogui.click(5, 5)\nimport os\n```", "line 2 is not a plain call"),
        ("kimi:k", "```\npyautogui.dragRel(0.1, 0)\n```", Drag(path=((7, 9), (151, 9)))),
        ("kimi:k", "I will click it.", "no action"),
        ("uitars:u", "Thought: It is infeasible, I fear.\nAction: wait()", Wait(seconds=5)),
        ("uitars:u", "Thought: x\nAction: click(start_box='(1+1,2)')", "is not a point"),
        ("uitars:u", "Thought: x\nAction: click(start_box='[100, 100, 300, 300]')", Click(x=288, y=180)),
        ("uitars:u", "Thought: x\nAction: type(content='it's\nfine\\n')", Type(text="it's\nfine\n")),
        ("uitars:u", "Thought: x\nAction: hotkey(key='ctrl page down')", Key(keys="ctrl+pagedown")),
        (
            "qwen:q",
            '<tool_call>{"arguments": {"action": "left_click", "coordinate": "(1+1,2)"}}</tool_call>',
            "2 numbers",
        ),
        (
            "qwen:q",
            '<think>infeasible?</think><tool_call>{"arguments": {"action": "wait"}}</tool_call>',
            Wait(),
        ),
        ("seed:s", "<seed:tool_call><function=infeasible></function></seed:tool_call>", Infeasible()),
        ("seed:s", "<seed:tool_call><function=type><parameter=content>a", "never closed"),
    ],
)
def test_text_from_open_models(game, name, text, expected):
    [action] = game(name, [Says("text", text)]).round().actions
    assert expected in action.error if isinstance(expected, str) else action == expected


@pytest.mark.parametrize(
    ("name", "entry", "action"),
    [
        (
            "claude",
            Says("calls", [("zoom", {"region": ["0", "0", "72", "22"]})]),
            Zoom(region=(0, 0, 72, 22)),
        ),
        (
            "gemini",
            Says("calls", [("scroll_at", {"x": "500", "y": "500", "direction": "up", "magnitude": "800"})]),
            Scroll(x=720, y=450, dy=-7),
        ),
        ("qwen:q", Says("tool_calls", {"action": "scroll", "pixels": "-5"}), Scroll(x=7, y=9, dy=5)),
        ("uitars:u", Says("text", "Thought: x\nAction: click(point=['500', '500'])"), Click(x=720, y=450)),
    ],
)
def test_numbers_that_a_model_writes_as_text_are_read(game, name, entry, action):
    assert game(name, [entry]).round().actions == [action]


def test_several_ui_tars_calls_are_not_typed_as_text(game):
    text = "Thought: a\nAction: type(content='a') \n\nThought: b\nAction: hotkey(key='enter')\n\nwait()"
    assert game("uitars:u", [Says("text", text)]).round().actions == [
        Type(text="a"),
        Key(keys="enter"),
        Wait(seconds=5),
    ]


@pytest.mark.parametrize("name", ["claude", "openai"])
def test_a_reply_of_reasoning_alone_is_an_error_that_the_model_can_recover_from(game, name):
    playing = game(name, [Says("only thinking"), Type(text="a")])
    assert "empty" in playing.round().actions[0].error
    assert playing.round().actions == [Type(text="a")]


def test_openais_failed_responses_are_retried_or_are_refusals(game):
    playing = game("openai", [Says("failed", "server_error"), Says("failed", "bio_policy")])
    assert (playing.round().stop, len(playing.notices)) == ("refusal", 1)


def test_call_user_is_a_question(game):
    reply = game("uitars:u", [Says("text", "Thought: I need the password.\nAction: call_user()")]).round()
    assert (reply.stop, reply.message) == ("question", "I need the password.")


def test_openais_key_is_not_offered_to_another_host(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(InputError, match="set CHAT_API_KEY"):
        make_agent("kimi:k", None, ModelSettings(endpoint="https://models.example/v1"))
