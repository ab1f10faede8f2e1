import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wgym_desktop.agents.providers.action_builder import ActionBuilder, translated
from wgym_desktop.agents.providers.calls import parse_calls
from wgym_desktop.agents.providers.pyautogui_text import translate
from wgym_desktop.agents.providers.viewport import Viewport
from wgym_desktop.model.actions import Action, Click, Drag, Invalid, Key, Move, Scroll, Type, Wait
from wgym_desktop.model.geometry import DEFAULT_SCREEN


def actions(source):
    hands = ActionBuilder(Viewport(DEFAULT_SCREEN, DEFAULT_SCREEN), (10, 10))
    return translated(
        source, lambda: [each for call in parse_calls(source) for each in translate(call, hands)]
    )


def test_code_as_models_write_it():
    source = '''import pyautogui, time
# Fill in the form
pyautogui.tripleClick((100, 200)); time.sleep(0.5)
pyautogui.typewrite("""a "b"
c""", interval=0.01)
pyautogui.press(["tab", "A"], presses=2)
pyautogui.hotkey(["ctrl", "s"])
pyautogui.moveTo(x=5, y=6, duration=0.2)
pyautogui.dragTo(50, 60, button="right")
pyautogui.dragRel(-10, 0)
pyautogui.scroll(-3)
pyautogui.hscroll(2, 1, 1)
pyautogui.click(clicks=2)
'''
    assert actions(source) == [
        Click(x=100, y=200, count=3),
        Wait(seconds=0.5),
        Type(text='a "b"\nc'),
        *[Key(keys="tab"), Key(keys="shift+A")] * 2,
        Key(keys="ctrl+s"),
        Move(x=5, y=6),
        Drag(path=((5, 6), (50, 60)), button="right"),
        Drag(path=((50, 60), (40, 60))),
        Scroll(x=40, y=60, dy=3),
        Scroll(x=1, y=1, dx=2),
        Click(x=1, y=1, count=2),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "import os; os.mkdir(PATH)",
        "__import__('os').mkdir(PATH)",
        "pyautogui.write(open(PATH, 'w').name)",
        "pyautogui.write(f'{open(PATH, \"w\")}')",
        "open(PATH, 'w')",
        "for _ in range(2): pyautogui.click()",
        "pyautogui.click(**{'x': 1})",
        "pyautogui.click('button.png')",
        "pyautogui.press('a', presses=10**9)",
        "pyautogui.press('a', presses=1000000000)",
        pytest.param("(" * 5000, id="nested"),
        pytest.param("pyautogui.click()\n" * 20_000, id="long"),
    ],
)
def test_anything_else_is_refused_and_never_run(source, tmp_path):
    [refusal] = actions(source.replace("PATH", repr(str(tmp_path / "made"))))
    assert isinstance(refusal, Invalid)
    assert list(tmp_path.iterdir()) == []


LITERALS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5), st.lists, max_leaves=4
)
FUNCTIONS = st.sampled_from(["click", "dragTo", "moveRel", "scroll", "write", "press", "hotkey", "sleep"])


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(FUNCTIONS, st.lists(LITERALS, max_size=4))
def test_any_literal_arguments_give_actions_or_an_error(function, arguments):
    found = actions(f"pyautogui.{function}({', '.join(map(repr, arguments))})")
    assert all(isinstance(action, Action | Invalid) for action in found)
