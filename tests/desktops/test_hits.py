"""The widget that each action goes to, in GTK. Qt's are in tests/diagnosis."""

from tests.support import Probe, wait_until
from wgym_desktop.model.hit import spot
from wgym_desktop.model.oracle import Find

SLEEPS_UNTIL_TOLD = """
import pathlib, time
while not (pathlib.Path.home() / "Desktop/go").exists():
    time.sleep(0.5)
"""


def test_a_click_and_typing_name_their_widget_and_a_canvas_gets_a_crop(probe):
    assert probe.do("click 300 700").summary == "click Notes, a field in Probe"
    assert probe.do("type hello").summary == 'type "hello" into Notes, a field in Probe'
    assert probe.text() == "hello"
    drawn = probe.do("click 300 200")
    assert drawn.summary == "click 300, 200"
    assert spot(drawn.action, drawn.hit, probe.episode.run.header.screen) == (160, 155, 440, 245)
    assert probe.do("click 54 885").hit is None  # The taskbar, which opens the viewer over the app.
    assert probe.do("click 830 500").hit.window.endswith("Documents")


def test_an_app_that_does_not_answer_still_gets_its_input(probe):
    probe.do("click 300 700")
    probe.run_inside(SLEEPS_UNTIL_TOLD)
    assert probe.do("type late").hit is None
    (probe.desktop / "go").touch()
    wait_until(lambda: probe.text() == "late")


def test_an_item_of_an_open_menu_is_named_and_not_what_lies_under_it(sqlitebrowser, tmp_path):
    with Probe("gnucash/supplier-bills", tmp_path / "run") as app:
        for name, role in (("Edit", "menu"), ("Find*", "menu item")):
            widget = Find(name, role).among(app.episode.widgets())
            hit = app.do("click {} {}".format(*widget.centre)).hit
            assert (hit.name, hit.role) == (widget.name, role)
