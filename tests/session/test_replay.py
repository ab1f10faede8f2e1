"""What a replay lets pass and what it does not, on a real desktop and on drawn screens."""

import json
import shutil
import time
import types

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.support import notepad_task, wgym, wgym_json
from wgym_desktop.model.events import Note, Step, StoredFrame
from wgym_desktop.model.frame import Frame, to_pixels
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.runs.frames import FrameStore
from wgym_desktop.runs.run import Run
from wgym_desktop.session import replay
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.replay_screens import Look

SCRIPT = [
    "click 300 300",
    "type rent=700;",
    "type room 12;",
    "key f8",
    "key f7",
    "wait 1",
    "key ctrl+s",
    "key f6",
    "type floor 3;",
    "type tax=40;",
]
"""No check looks at the room or the floor. After F6, no fact shows what is typed."""


@pytest.fixture(scope="module")
def recorded(base_root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "script").write_text("\n".join(SCRIPT))
    wgym("run", notepad_task(folder / "task"), "--agent", f"script:{folder}/script", "--out", folder / "run")
    return Run.open(folder / "run")


@pytest.fixture
def edited(recorded, tmp_path):
    """Gives a copy of the record with other fields for some steps. Pixels become a stored frame."""

    def edit(changes):
        run = Run.open(shutil.copytree(recorded.folder, tmp_path / "run"))
        frames, log = FrameStore(run.blobs), run.folder / "events.jsonl"
        records = [json.loads(line) for line in log.read_text().splitlines()]
        for record in (each for each in records if each["event"] == "step"):
            for name, value in changes.get(record["index"], {}).items():
                record[name] = frames.add(value).model_dump() if isinstance(value, np.ndarray) else value
        log.write_text("".join(json.dumps(each) + "\n" for each in records))
        return run.folder

    return edit


def painted(run, index, area):
    pixels = to_pixels(run.frame(run.steps[index]))
    pixels[area] = 0x202020
    return pixels


def typing(text):
    return {"action": {"type": "type", "text": text}}


def fork_note(run):
    return [note.text for note in run.all(Note) if note.kind == "fork"][-1]


def test_a_tooltip_a_closing_dialog_and_a_saved_time_are_no_divergence(recorded, edited):
    closing = {"frame": painted(recorded, 2, np.s_[200:600, 400:900]), "window": "Save"}
    tooltip = {"frame": painted(recorded, 11, np.s_[320:380, 310:700])}
    assert wgym_json("replay", edited({2: closing, 11: tooltip}), status=0)["verified"]


def test_files_that_the_record_shows_only_after_a_wait_are_no_divergence(recorded, edited, tmp_path):
    early = {"peek": recorded.steps[2].peek}
    wait = {
        "action": {"type": "wait"},
        "snapshot": recorded.steps[3].snapshot,
        "peek": recorded.steps[3].peek,
    }
    fork = ["fork", edited({3: early, 4: wait}), "--at", 3, "--agent", "noop", "--out", tmp_path / "fork"]
    assert wgym_json(*fork, status=1)["ended"]["reason"] == "done"


def test_a_digit_that_no_check_looks_at_diverges_at_its_step(edited):
    diverged = wgym_json("replay", edited({3: typing("room 13;")}), status=1)["diverged"]
    assert diverged["step"] == 3


def test_a_fact_that_the_screen_does_not_show_is_named(notepad, tmp_path):
    (tmp_path / "script").write_text("click 9 99\nkey f3\nkey ctrl+s")
    wgym("run", notepad, "--agent", f"script:{tmp_path}/script", "--out", tmp_path / "run")
    diverged = wgym_json("replay", tmp_path / "run", status=1)["diverged"]
    assert (diverged["step"], diverged["picture"]) == (2, None)
    assert "in output/text.txt, Lines › rent=" in diverged["detail"]


def test_a_digit_that_no_fact_shows_stops_a_fork_unless_it_is_forced(edited, tmp_path):
    fork = ["fork", edited({9: typing("floor 8;")}), "--at", 10, "--agent", "noop", "--out"]
    stopped = wgym_json(*fork, tmp_path / "stopped", status=3)
    assert (stopped["outcome"], stopped["ended"]["reason"], stopped["steps"]) == ("error", "diverged", 9)
    assert (tmp_path / "stopped/diverged.png").exists()
    forced = wgym_json(*fork, tmp_path / "forced", "--force", status=1)
    assert (forced["ended"]["reason"], forced["steps"]) == ("done", 11)
    assert "although the replay diverged at step 9, the typing" in fork_note(Run.open(tmp_path / "forced"))


@pytest.mark.parametrize(
    ("live", "at", "ending"),
    [(True, 2, ("diverged", 1)), (True, 3, ("done", None)), (False, 3, ("diverged", 1))],
)
def test_another_screen_for_two_steps_counts_at_the_last_or_with_no_live_state(
    recorded, edited, tmp_path, monkeypatch, live, at, ending
):
    monkeypatch.setattr(replay, "_PATIENCE_SECONDS", 0)
    run = Run.open(
        edited({step: {"frame": painted(recorded, step, np.s_[500:800, 400:900])} for step in (1, 2)})
    )
    run.header = run.header.model_copy(update={"live": live})
    play = Fork(run, at, "noop", run.header.task_source, options={"out": tmp_path / "fork"}).prepare()
    play.run()
    assert (play.episode.run.ended.reason, play.episode.run.ended.step) == ending


def test_a_replay_goes_on_from_where_it_stands_however_long_it_was_held(recorded, tmp_path, monkeypatch):
    held, run = [], replay.Replay.run
    clock = types.SimpleNamespace(monotonic=lambda: time.monotonic() + sum(held), sleep=time.sleep)
    monkeypatch.setattr(replay, "time", clock)

    def in_parts(self, last):
        self._stopped = lambda: held.append(3600)
        for step in (0, 2, 2, last):
            run(self, step)

    monkeypatch.setattr(replay.Replay, "run", in_parts)
    play = Fork(recorded, 7, "noop", options={"out": tmp_path / "fork"}).prepare()
    play.run()
    fork = play.episode.run
    assert [step.action for step in fork.steps[:8]] == [step.action for step in recorded.steps[:8]]
    assert "match the record" in fork_note(fork)
    assert (fork.folder / "files/output/text.txt").read_text() == "rent=700;room 12;a note that comes late;"


POINTER = (400, 300)
BESIDE, FAR = np.s_[295:305, 200:208], np.s_[800:810, 1200:1208]
LIST, FIELD = np.s_[250:320, 350:500], np.s_[230:248, 350:500]


def screen(*marks):
    pixels = np.full((900, 1440), 0xFFFFFF, np.uint32)
    for area, colour in marks:
        pixels[area] = colour
    return pixels


def look(line, recorded, replayed):
    """At one step that began on a blank screen."""
    before, after = (StoredFrame(base=digit * 64) for digit in "01")
    steps = [
        Step.model_construct(
            index=index,
            action=parse_line(line),
            frame=frame,
            pointer=POINTER,
            window="App",
            snapshot="",
            changed=np.count_nonzero(recorded != screen()),
        )
        for index, frame in enumerate((before, after))
    ]
    run = types.SimpleNamespace(steps=steps, header=types.SimpleNamespace(live=False))
    load = {before: screen(), after: recorded}.__getitem__
    return Look(run, load, steps[1], screen(), Frame(replayed, POINTER, None, "App", True))


@pytest.mark.parametrize(
    ("area", "is_apart"),
    [
        pytest.param(np.s_[868:], False, id="the taskbar"),
        pytest.param(np.s_[836:868], True, id="as much above it"),
        pytest.param(np.s_[320:380, 380:800], False, id="a tooltip"),
        pytest.param(np.s_[270:330, 380:800], True, id="a chosen row"),
        pytest.param(np.s_[220:280, 380:800], True, id="a field above the pointer"),
        pytest.param(np.s_[320:700, 380:600], True, id="a menu"),
    ],
)
def test_what_makes_another_screen(area, is_apart):
    assert bool(look("key f1", screen((area, 0)), screen()).apart()) == is_apart


@pytest.mark.parametrize(
    ("line", "recorded", "replayed", "is_astray"),
    [
        pytest.param("click 400 300", [(BESIDE, 0)], [], True, id="a box that was not ticked"),
        pytest.param("click 400 300", [(BESIDE, 0xF0F0F0)], [], False, id="a fading highlight"),
        pytest.param("click 400 300", [(np.s_[292:308, 400:401], 0)], [], False, id="a caret"),
        pytest.param("click 400 300", [(np.s_[270:300, 400:401], 0)], [], True, id="a thin line"),
        pytest.param("click 400 300", [(FAR, 0)], [(FAR, 0xFF)], False, id="a time after a click"),
        pytest.param("click 400 300", [(LIST, 1), (FIELD, 0)], [(LIST, 1)], True, id="another choice"),
        pytest.param("type 1", [(FAR, 0)], [(FAR, 0xFF)], True, id="another digit"),
        pytest.param("type 1", [(FAR, 0)], [], True, id="typing that was lost"),
        pytest.param("type 1", [(BESIDE, 0), (FAR, 0)], [(BESIDE, 0)], False, id="a message while typing"),
    ],
)
def test_a_small_difference_counts_only_where_the_input_shows(line, recorded, replayed, is_astray):
    assert bool(look(line, screen(*recorded), screen(*replayed)).astray()) == is_astray


@pytest.mark.parametrize(
    ("text", "by", "is_astray"), [("2023", 3, False), ("2028", 3, True), ("2028", 0, True)]
)
def test_a_long_text_that_has_scrolled_a_little_further_is_the_same(text, by, is_astray):
    def field(year, left):
        picture = Image.new("RGB", (1440, 900), "white")
        ImageDraw.Draw(picture).text(
            (left, 294), f"year <= {year} and severity in (1, 2)", "black", font_size=14
        )
        return to_pixels(picture)

    assert bool(look("type x", field("2023", 300), field(text, 300 + by)).astray()) == is_astray


def test_an_outline_that_moves_stops_differing_once_each_pixel_has_matched():
    seen = look("click 400 300", screen((BESIDE, 0)), screen())
    for pixels in (screen((BESIDE, 0)), screen()):
        seen.see(Frame(pixels, POINTER, None, "App", True))
    assert not seen.astray()
