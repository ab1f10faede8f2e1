"""A person's input as actions, and actions as editable lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wgym_desktop.model.actions import Done, Type
from wgym_desktop.model.gestures import Gestures
from wgym_desktop.model.shorthand import parse_line, to_line

CLICK = ["mouse_down", "mouse_up"]


def gathered(inputs):
    """A number is a pause of so many seconds."""
    gestures, actions, now = Gestures((10, 10)), [], 0
    for entry in inputs:
        if isinstance(entry, str) and gestures.accepts(event := parse_line(entry)):
            actions += [gestures.take()] if gestures.is_ended_by(event, now) else []
            gestures.add(event, now)
        now += 0.01 if isinstance(entry, str) else entry
    return [to_line(action) for action in filter(None, [*actions, gestures.take()])]


@pytest.mark.parametrize(
    ("inputs", "actions"),
    [
        (["move 50 60", "mouse_down", "move 52 61", "mouse_up", "move 300 300"], ["click 50 60"]),
        (CLICK * 2, ["double_click 10 10"]),
        (CLICK * 4, ["triple_click 10 10", "click 10 10"]),
        ([*CLICK, 0.5, *CLICK], ["click 10 10"] * 2),
        ([*CLICK, "move 90 10", *CLICK], ["click 10 10", "click 90 10"]),
        ([*CLICK, "mouse_down right", "mouse_up right"], ["click 10 10", "right_click 10 10"]),
        ([*CLICK, "mouse_down", "move 90 10", "mouse_up"], ["click 10 10", "drag 10 10 90 10"]),
        (["mouse_down ctrl", "mouse_up"], ["click 10 10 ctrl"]),
        (
            ["mouse_down", "move 50 11", "type x", "move 90 10", "move 90 70", "mouse_up"],
            ["drag 10 10 90 10 90 70"],
        ),
        (["type a", "type ö", "type \\t", "type b", "type \\n", "type c"], ["type aö\\tb\\n", "type c"]),
        (
            ["type a", 2, "type \\n", "key ctrl+s", "key ctrl+s"],
            ["type a", "key enter", "key ctrl+s", "key ctrl+s"],
        ),
        (["scroll 10 10 1"] * 3 + ["scroll 10 10 -1"], ["scroll 10 10 0 3", "scroll 10 10 0 -1"]),
        (["mouse_up", "move 5 5"], []),
    ],
)
def test_input_is_gathered_into_tidy_actions(inputs, actions):
    assert gathered(inputs) == actions


@given(st.text(max_size=30))
def test_any_text_survives_being_edited_as_one_line(text):
    for action in (Type(text=text), Done(answer=text)):
        assert parse_line(to_line(action)) == action
        assert to_line(action).isprintable()
