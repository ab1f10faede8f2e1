"""Kdenlive's reader and workflows, on what it saved and rendered for seed 0 and on edits to that."""

import gzip
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from lxml import etree

from wgym_desktop.apps_setup.kdenlive.footage import SIZE
from wgym_desktop.apps_setup.kdenlive.project_file import project
from wgym_desktop.catalog.tasks import defining_folder
from wgym_desktop.checkers.video.reader import read_pictures
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Conclusive, Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved" / "kdenlive"
CUTAWAYS, WEB = (
    run_module(defining_folder(f"kdenlive/{name}") / "task.py")
    for name in ("interview-cutaways", "web-version")
)
INTERVIEW, TUTORIAL = CUTAWAYS.Interview(0), WEB.Tutorial(0)
STARTS = {
    CUTAWAYS: project(INTERVIEW.media, INTERVIEW.tracks),
    WEB: project(TUTORIAL.shots, {"V1": TUTORIAL.clips}),
}


def saved(name):
    return gzip.decompress((SAVED / f"{Path(name).name}.gz").read_bytes())


@cache
def checks(task):
    workflow = task.build(0)
    return {each.name: each.check for each in (*workflow.stages, *workflow.guards)}


@pytest.fixture
def read(tmp_path):
    def facts(markup):
        (tmp_path / "a.kdenlive").write_bytes(markup)
        return read_facts(Snapshot(tmp_path), "a.kdenlive")

    return facts


@pytest.fixture
def failing(tmp_path, read):
    """Gives the checks of a project that do not pass, once its facts have been edited."""

    def statuses(task, edits, markup=None):
        facts = read(markup or saved(task.PROJECT))
        for name, edit in edits.items():
            table = facts["Guides" if isinstance(edit, int) else "Clips"]
            table[name] = table.get(name, {}) | edit if isinstance(edit, dict) else edit
        facts["Clips"] = {name: clip for name, clip in facts["Clips"].items() if clip}
        now = Snapshot(tmp_path, facts={task.PROJECT: facts})
        start = Snapshot(tmp_path, facts={task.PROJECT: read(STARTS[task])})
        results = {name: result_of(check, now, start) for name, check in checks(task).items()}
        return {
            name: each.status for name, each in results.items() if each.status != "pass" and name != "render"
        }

    return statuses


def test_only_the_edits_are_changes(read):
    """Since them, the interview has been cut in two and a track locked."""
    changed = {
        each.path: each.after for each in changes(read(STARTS[CUTAWAYS]), read(saved("interview.kdenlive")))
    }
    assert changed == {
        ("Clips", "name-card.mp4", "start"): 30,
        ("Clips", "name-card.mp4", "length"): 47,
        ("Clips", "A004.mp4"): {"track": "V2", "start": 102, "from": 21, "length": 34},
        ("Clips", "A002.mp4"): {"track": "V2", "start": 164, "from": 19, "length": 36},
        ("Clips", "music.wav", "from"): 30,
        ("Clips", "music.wav", "length"): 242,
        ("Clips", "music.wav", "fade out"): 47,
        ("Clips", "interview.mp4", "fade out"): 25,
    }


def test_whatever_else_is_in_the_film_is_a_fact(read):
    changed = changes(read(saved("interview.kdenlive")), read(saved("littered.kdenlive")))
    assert {each.path for each in changed} == {
        ("Clips", "A001.mp4"),
        ("Clips", "A002.mp4", "switched off"),
        ("Clips", "name-card.mp4", "Effects", "timeremap"),
        ("Tracks", "V1"),
        ("Master", "Effects", "volume"),
        ("Master", "Effects", "avfilter.subtitles"),
        ("Master", "Compositions", "wipe"),
        ("no track compositing",),
    }


@pytest.mark.parametrize(
    ("level", "turn", "count"), [("0", "0", 0), ("-0", "0", 0), ("-0.5", "0", 1), ("0", "90", 1)]
)
def test_a_setting_that_is_back_at_nothing_is_no_change(read, level, turn, count):
    before = saved("interview.kdenlive")
    root = etree.fromstring(before)
    fader = root.xpath("tractor/filter[property='volume']")[-1]
    fader.find("property[@name='disable']").text = "0"
    etree.SubElement(fader, "property", name="level").text = level
    for source in root.xpath("*[property[@name='resource'][contains(., 'A002.mp4')]]"):
        etree.SubElement(source, "property", name="rotate").text = turn
    assert len(list(changes(read(before), read(etree.tostring(root))))) == count


def test_a_fade_that_is_not_at_the_end_is_another_effect(read):
    early = saved("interview.kdenlive").replace(b'08.960" out="00:00:10.840"', b'08.960" out="00:00:10.000"')
    music = read(early)["Clips"]["music.wav"]
    assert ("fade out" in music, list(music["Effects"])) == (False, ["fadeout"])


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (STARTS[WEB][:900], "expected XML"),
        (b"<mlt/>", "no profile or no bin"),
        (STARTS[WEB].replace(b'in="0"', b'in="1:2"'), "the time '1:2'"),
    ],
    ids=["cut short", "empty", "bad time"],
)
def test_a_damaged_project_is_wrong_and_the_cause_is_named(read, markup, cause):
    with pytest.raises(Conclusive, match=cause) as conclusion:
        read(markup)
    assert conclusion.value.result.status == "wrong"


@pytest.mark.parametrize("task", [CUTAWAYS, WEB])
def test_an_untouched_project_is_missing_every_stage(failing, task):
    assert failing(task, {}, STARTS[task]) == dict.fromkeys(
        set(checks(task)) - {"render", "nothing-else"}, "missing"
    )


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"name-card.mp4": {"from": 3}, "music.wav": {"fade out": 45}}, {}),
        ({"name-card.mp4": {"start": 32}}, {"name-card": "wrong"}),
        ({"name-card.mp4": {"length": 25}}, {"name-card": "missing"}),
        ({"A002.mp4": None}, {"cutaways": "missing"}),
        ({"A002.mp4": None, "A003.mp4": {"track": "V2", "start": 164, "length": 36}}, {"cutaways": "wrong"}),
        ({"A002.mp4": {"speed": 2}}, {"nothing-else": "wrong"}),
        ({"music.wav": {"start": 30, "length": 145}}, {"music": "missing"}),
        ({"music.wav": {"from": 35}}, {"music": "wrong"}),
        ({"music.wav": {"fade out": 25}}, {"fades": "wrong"}),
        ({"interview.mp4": {"fade in": 5}}, {"nothing-else": "wrong"}),
    ],
)
def test_the_interview(failing, edits, expected):
    assert failing(CUTAWAYS, edits) == expected


def later(by, *names):
    starts = {"wicks.mp4": 63, "wicks.mp4 (2)": 83, "pouring.mp4": 114, "pouring.mp4 (2)": 131}
    return {name: {"start": starts[name] + by} for name in names or starts}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"melting.mp4": {"speed": 2.46}}, {}),
        (later(54), {"time-lapse": "missing"}),
        (later(9) | {"melting.mp4": {"speed": 2, "length": 45}}, {"time-lapse": "wrong"}),
        ({"melting.mp4": {"speed": -2.5}}, {"time-lapse": "wrong"}),
        (later(14, "pouring.mp4 (2)"), {"clearance": "missing"}),
        (later(-114, "pouring.mp4", "pouring.mp4 (2)"), {"clearance": "wrong"}),
        ({"pouring.mp4 (2)": {"from": 30, "length": 28}}, {"clearance": "wrong"}),
        ({"Set the wick": 64}, {"chapters": "wrong"}),
        ({"Marker": 9}, {"chapters": "wrong"}),
        ({"wax.mp4": {"from": 1}}, {"nothing-else": "wrong"}),
    ],
)
def test_the_web_version(failing, edits, expected):
    assert failing(WEB, edits) == expected


@cache
def pictures():
    return read_pictures(Snapshot(SAVED), "how-to.mp4", SIZE, 999)


def with_frame(number, picture):
    return [*pictures()[:number], picture, *pictures()[number + 1 :]]


def marked(picture):
    picture = picture.copy()
    picture[20:32, 290:296] = 235
    return picture


@pytest.mark.parametrize(
    ("edit", "codec", "loudness", "expected"),
    [
        (pictures, "h264", 0, "pass"),
        (pictures, "mpeg4", 0, "wrong"),
        (pictures, "h264", 0.1, "wrong"),
        (lambda: pictures()[:-1], "h264", 0, "wrong"),
        (lambda: with_frame(100, pictures()[99]), "h264", 0, "wrong"),
        (lambda: with_frame(62, pictures()[58]), "h264", 0, "wrong"),
        (lambda: with_frame(140, marked(pictures()[140])), "h264", 0, "wrong"),
        (lambda: with_frame(5, pictures()[5] - pictures()[5] // 6), "h264", 0, "wrong"),
    ],
)
def test_all_of_every_frame_of_the_render_counts(tmp_path, edit, codec, loudness, expected):
    (tmp_path / "output").mkdir()
    with av.open(tmp_path / WEB.FILM, "w") as film:
        stream, sound = film.add_stream(codec, 25, {"preset": "ultrafast"}), film.add_stream("aac", 8000)
        stream.width, stream.height = SIZE
        for picture in edit():
            film.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "yuv420p")))
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(4000))[None] * loudness, "dbl", "mono")
        tone.rate = 8000
        film.mux(stream.encode() + sound.encode(tone) + sound.encode())
    assert result_of(checks(WEB)["render"], Snapshot(tmp_path), Snapshot(SAVED)).status == expected


@pytest.mark.parametrize(("keep", "expected"), [(None, "pass"), (9000, "wrong"), (7, "wrong")])
def test_what_kdenlive_rendered_whole_and_cut_short(tmp_path, keep, expected):
    (tmp_path / "output").mkdir()
    (tmp_path / WEB.FILM).write_bytes((SAVED / "how-to.mp4").read_bytes()[:keep])
    assert result_of(checks(WEB)["render"], Snapshot(tmp_path), Snapshot(SAVED)).status == expected


def test_the_footage_is_long_enough_for_what_the_notes_ask():
    for film in map(CUTAWAYS.Interview, range(300)):
        assert film.lead + film.picture.length <= film.tune.length
        assert film.card_goal.end < film.slots[0][0] < sum(film.slots[0]) < film.slots[1][0]
        for subject, (_, length) in zip(film.subjects, film.slots, strict=True):
            assert film.take(subject).action + length <= film.take(subject).shot.length
    for film in map(WEB.Tutorial, range(300)):
        assert film.lapse * film.percent == 100 * film.shots[1].length
        assert all(shot.blemish.stop < shot.length for shot in film.shots)
