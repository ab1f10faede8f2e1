"""Every action, as a real toolkit receives it."""

import threading
from unittest import mock

import pytest
from PIL import ImageChops

from tests.support import EXAMPLE, Probe, wait_until
from wgym_desktop.desktops import mouse
from wgym_desktop.episode.episode import EpisodeOver
from wgym_desktop.model.actions import Drag, Invalid, Type, Zoom
from wgym_desktop.model.frame import to_image
from wgym_desktop.runner.loop import perform

AWKWARD = ['=IF(A1<5,"<b>",">")', "-12.5", "Größe 5µm • 東京 да", "".join(map(chr, range(32, 127)))]
MANY_FOREIGN = "".join(map(chr, range(0x4E00, 0x4E00 + 200)))


def test_text_arrives_exactly(probe):
    text = "\n".join([*AWKWARD, "tab\there", "ÄäÖö İı Ωω é e\u0301 🙂", MANY_FOREIGN])
    assert probe.do(Type(text=text)).error is None
    assert probe.text() == text


def test_text_arrives_exactly_in_qt(sqlitebrowser, tmp_path):
    text = " ".join([*AWKWARD, MANY_FOREIGN])
    with Probe(EXAMPLE, tmp_path / "run") as app:
        app.do("click 215 88", "click 117 196", Type(text=f"{text}\n"), "key ctrl+s")
    assert app.episode.finish().stages[0].found == repr(text)


def test_caps_lock_does_not_alter_text_and_stays_on(probe):
    probe.do("key capslock", "type MiXed a@z/y é", "key a")
    assert probe.text() == "MiXed a@z/y éA"


def test_windows_line_endings_are_one_enter(probe):
    probe.do(Type(text="a\r\nb"))
    assert probe.text() == "a\nb"


@pytest.mark.parametrize(
    ("before", "text", "cause"), [((), "ab\x07", "U+0007"), (("key_down shift",), "ab", "held")]
)
def test_text_that_cannot_be_exact_is_an_error_and_none_of_it_is_typed(probe, before, text, cause):
    assert cause in probe.do(*before, Type(text=text)).error
    assert probe.text() == ""


def test_each_spelling_of_a_key_is_one_event_and_a_bad_one_does_not_end_the_episode(probe):
    probe.do("key Page_Down", "key pagedown", "key PageDown")
    assert "unknown key 'Nope'" in probe.do("key ctrl+Nope").error
    probe.do("key ArrowLeft", "key num7", "key F13")
    pressed = [event["key"] for event in probe.events("key-press")]
    assert pressed == ["Page_Down"] * 3 + ["Left", "KP_7", "F13"]


def test_a_capital_in_a_chord_adds_no_shift_and_a_shifted_symbol_does(probe):
    probe.do("key CTRL+B", "key ctrl++")
    keys = [(event["key"], event["held"]) for event in probe.events("key-press") if "_" not in event["key"]]
    assert keys == [("b", ["ctrl"]), ("plus", ["ctrl", "shift"])]


def test_nothing_stays_held_after_a_stop(probe):
    probe.do("move 100 100", "mouse_down", "key_down ctrl")
    probe.episode.gate.stop()
    with pytest.raises(EpisodeOver):
        probe.do("key a")
    wait_until(lambda: probe.events("button-release"))
    last = probe.events("key-press", "key-release")[-1]
    assert (last["kind"], last["key"], last["held"]) == ("key-release", "Control_L", ["ctrl"])


def test_nothing_arrives_after_a_stop_in_the_middle_of_typing(probe):
    def stop_once_typing():
        wait_until(probe.text)
        probe.episode.gate.stop()

    stopper = threading.Thread(target=stop_once_typing)
    stopper.start()
    step = probe.do(Type(text="abcdefghi " * 300))
    stopper.join()
    typed = probe.text()
    assert step.error == "stopped before the action was complete"
    assert 0 < len(typed) < 3000
    probe.episode._desktop.capture()
    probe.episode.finish()
    assert (probe.episode.run.folder / "files/output/text.txt").read_text() == typed


def test_a_click_arrives_after_the_corner_with_its_button_and_modifiers(probe):
    probe.do("move 0 0", "click 200 200", "click 300 200 right ctrl shift", "click 400 200")
    assert [(event["at"], event["button"], event["held"]) for event in probe.events("button-press")] == [
        ([200, 200], 1, []),
        ([300, 200], 3, ["ctrl", "shift"]),
        ([400, 200], 1, []),
    ]


def test_two_click_steps_never_merge_and_a_double_click_does(probe):
    probe.do("click 200 200", "click 200 200")
    assert [event["kind"] for event in probe.events()] == ["button-press", "button-release"] * 2
    probe.do("double_click 200 200")
    assert len(probe.events("2button-press")) == 1
    assert not probe.events("3button-press")


@pytest.mark.parametrize(("last", "waited"), [((203, 200), [0.25]), ((240, 200), [])])
def test_a_click_elsewhere_between_two_does_not_let_them_merge(monkeypatch, last, waited):
    device, clock, sleeps = mock.Mock(), mock.Mock(), []
    monkeypatch.setattr(mouse, "time", clock)
    hand = mouse.Mouse(device, sleeps.append, catch_up=None)
    for number, point in enumerate([(200, 200), (600, 200), last]):
        device.pointer.return_value, clock.monotonic.return_value = point, number / 8
        hand.click(point, "left", 1)
    assert sleeps == waited


@pytest.mark.parametrize(
    "actions", [["drag 100 100 400 300"], ["move 100 100", "mouse_down", "move 400 300", "mouse_up"]]
)
def test_a_drag_is_a_press_several_motions_and_a_release(probe, actions):
    probe.do(*actions)
    press, *motions, release = probe.events()
    assert (press["kind"], press["at"]) == ("button-press", [100, 100])
    assert len(motions) >= 3
    assert {motion["kind"] for motion in motions} == {"motion-notify"}
    assert (release["kind"], release["at"]) == ("button-release", [400, 300])


def test_scrolling_is_in_notches_positive_down_and_right(probe):
    probe.do("scroll 200 200 3", "scroll 200 200 2 -1")
    assert [event["direction"] for event in probe.events("scroll")] == ["down"] * 3 + ["up"] + ["right"] * 2


def test_a_point_off_the_screen_is_an_error_and_sends_nothing(probe):
    assert probe.do("click 1440 10").error == "(1440, 10) is outside the 1440x900 screen"
    assert "outside" in probe.do("drag 100 100 100 -5").error
    assert "within 1440x900" in probe.do("zoom 400 300 100 100").error
    assert probe.events() == []


def test_a_batch_stops_at_an_invalid_action_which_is_recorded(probe):
    batch = [Type(text="a"), Invalid('{"x": "1+1"}', "x is not a number"), Type(text="b")]
    results = perform(probe.episode, batch, "test")
    assert [result.error for result in results] == [None, "x is not a number"]
    assert probe.episode.last_step.sent == '{"x": "1+1"}'
    assert probe.text() == "a"


def test_the_picture_shows_the_pointer_which_counts_as_no_change(probe):
    assert probe.do("move 300 200").changed == 0
    frame = probe.episode.last_frame
    left, top, right, bottom = ImageChops.difference(frame.picture(), to_image(frame.pixels)).getbbox()
    assert left - 2 <= 300 < right < 340
    assert top - 2 <= 200 < bottom < 240


def test_zoom_enlarges_the_region(probe):
    probe.do("key f1")
    [result] = perform(probe.episode, [Zoom(region=(100, 100, 400, 250))], "test")
    picture = result.picture
    assert picture.size == (1440, 720)
    assert picture.getcolors() == [(1440 * 720, (0, 255, 0))]


def test_a_step_waits_for_an_app_that_computes_with_a_still_screen(probe):
    assert probe.do("key f1").settled
    assert probe.episode.last_frame.picture().getpixel((200, 200)) == (0, 255, 0)


def test_an_endless_spinner_gives_a_frame_marked_unsettled(probe):
    step = probe.do("key f2")
    assert (step.settled, step.error) == (False, None)


def test_frames_during_a_drag_are_opt_in(task_folder, tmp_path, probe):
    [plain] = perform(probe.episode, [Drag(path=((100, 100), (400, 300)))], "test")
    assert plain.during == []
    with Probe(task_folder, tmp_path / "watched", drag_frames=True) as watched:
        [result] = perform(watched.episode, [Drag(path=((100, 100), (400, 100)))], "test")
        still = to_image(watched.episode.last_frame.pixels)
        assert [event["kind"] for event in watched.events("button-press", "button-release")] == [
            "button-press",
            "button-release",
        ]
    pointers = [ImageChops.difference(picture, still).getbbox()[0] for picture in result.during]
    assert pointers == pytest.approx([190, 295, 400], abs=6)
    assert len(watched.episode.last_step.during) == 3


def test_a_doubled_letter_cannot_be_taken_for_auto_repeat(probe):
    probe.do("type 1000")
    stamps = [event["ms"] for event in probe.events("key-press", "key-release") if event["key"] == "0"]
    assert len(stamps) == 6
    assert all(press > release for release, press in zip(stamps[1::2], stamps[2::2], strict=False))
