"""The checks of Kdenlive's projects and renders, on small files."""

from dataclasses import replace

import av
import pytest
from lxml import etree
from PIL import Image

from wgym_desktop.apps_setup.kdenlive.footage import SIZE, Shot
from wgym_desktop.apps_setup.kdenlive.interview import Interview
from wgym_desktop.apps_setup.kdenlive.project_file import project
from wgym_desktop.apps_setup.kdenlive.tutorial import Tutorial
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.kdenlive_edits import (
    cut_in,
    extracted,
    faded_out,
    guided,
    media_kept,
    on_timeline,
    sped_up,
    synced,
    timed,
    undisturbed,
)
from wgym_desktop.checkers.kdenlive_project import FADE_IN, FADE_OUT, Clip, Timeline, read_timeline
from wgym_desktop.checkers.kdenlive_render import Scene, rendered
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

FILE = "a.kdenlive"
RED, BLUE = "#a03020", "#2040a0"
A, B, C = Clip("a", 0, 0, 60), Clip("b", 60, 0, 40), Clip("c", 100, 0, 40)
MARKUP = project([Shot(name, 60, "", RED) for name in "abc"], {"V1": [A, B], "V2": [Clip("c", 30, 5, 10)]})


def status(judge, now, before=(A, B, C)):
    """A list of clips stands for a timeline with those on V1."""
    timelines = (each if isinstance(each, Timeline) else Timeline({"V1": each}) for each in (now, before))
    try:
        return judge(*timelines).status
    except Conclusive as conclusion:
        return conclusion.result.status


def folder(path, files):
    path.mkdir(exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    return Snapshot(path)


def properties(parent, values):
    for name, value in values.items():
        etree.SubElement(parent, "property", name=name).text = value


def test_a_written_project_reads_back(tmp_path):
    found = read_timeline(folder(tmp_path, {FILE: MARKUP}), FILE)
    assert found == Timeline({"A1": [], "V1": [A, B], "V2": [Clip("c", 30, 5, 10)]}, {}, [], [])


def test_what_kdenlive_adds_on_saving_is_read(tmp_path):
    root = etree.fromstring(MARKUP)
    entry = root.find("playlist[@id='V2-0']/entry")
    entry.attrib.update({"in": "00:00:00.200", "out": "00:00:01.160"})
    root.find("playlist[@id='V2-0']/blank").set("length", "00:00:01:05")
    properties(root.find("chain[@id='chain6']"), {"warp_resource": "/clips/c", "warp_speed": "2"})
    fade = etree.SubElement(entry, "filter", {"in": "00:00:00.760", "out": "00:00:01.160"})
    properties(fade, {"kdenlive_id": "fade_to_black"})
    properties(etree.SubElement(entry, "filter"), {"kdenlive_id": "sepia", "disable": "1"})
    track = root.find("tractor[@id='V1']")
    properties(etree.SubElement(track, "filter"), {"kdenlive_id": "volume", "internal_added": "237"})
    properties(etree.SubElement(track, "filter"), {"kdenlive_id": "greyscale"})
    track.find("track").set("hide", "both")
    guides = {"kdenlive:sequenceproperties.guides": '[{"comment": "Bake", "pos": 7, "type": 0}]'}
    properties(root.find("tractor/property[@name='kdenlive:uuid']/.."), guides)

    found = read_timeline(folder(tmp_path, {FILE: etree.tostring(root)}), FILE)
    assert found.tracks["V2"] == [Clip("c", 30, 10, 25, 2, {FADE_OUT: 10})]
    assert (found.guides, found.switched_off, found.effects) == ({7: "Bake"}, ["V1"], ["greyscale"])


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (MARKUP[:900], "expected XML"),
        (b"<mlt/>", "no profile or no bin"),
        (MARKUP.replace(b'frame_rate_num="25"', b'frame_rate_num="30"'), "30 frames a second"),
        (MARKUP.replace(b'length="30"', b'length="1:2"'), "the time '1:2'"),
    ],
    ids=["cut short", "empty", "another rate", "bad time"],
)
def test_a_damaged_project_is_wrong_and_the_cause_is_named(tmp_path, markup, cause):
    now, start = folder(tmp_path / "now", {FILE: markup}), folder(tmp_path / "start", {FILE: MARKUP})
    result = settled(on_timeline(FILE, guided({0: "A"})), now, start)
    assert result.status == "wrong"
    assert cause in result.detail


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ([A], "missing"),
        ([Clip("a", 10, 0, 60)], "missing"),
        ([Clip("a", 10, 3, 45)], "pass"),
        ([Clip("a", 10, 0, 20), Clip("a", 30, 20, 25)], "pass"),
        ([Clip("a", 11, 0, 45)], "wrong"),
        ([Clip("a", 10, 0, 46)], "wrong"),
        ([Clip("a", 10, 0, 45), Clip("a", 70, 0, 5)], "wrong"),
        ([], "wrong"),
        (Timeline({"V1": [], "V2": [Clip("a", 10, 0, 45)]}), "wrong"),
    ],
)
def test_a_clip_is_timed_to_the_frame(now, expected):
    assert status(timed("a", "V1", 10, 45), now) == expected


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ([], "missing"),
        ([Clip("x", 70, 5, 10)], "missing"),
        ([Clip("x", 70, 5, 10), Clip("y", 90, 8, 12)], "pass"),
        ([Clip("x", 70, 6, 10)], "wrong"),
        ([Clip("x", 70, 5, 10), Clip("y", 90, 8, 12), Clip("z", 120, 0, 9)], "wrong"),
    ],
)
def test_cutaways_are_the_right_parts_of_the_right_takes(added, expected):
    judge = cut_in([Clip("x", 70, 5, 10), Clip("y", 90, 8, 12)], "V1", among=["x", "y", "z"])
    assert status(judge, [A, *added]) == expected


@pytest.mark.parametrize(
    ("clip", "expected"),
    [
        (A, "missing"),
        (Clip("a", 20, 20, 40), "missing"),
        (Clip("a", 0, 20, 40), "missing"),
        (Clip("a", 0, 20, 90, effects={FADE_OUT: 9}), "pass"),
        (Clip("a", 0, 21, 90), "wrong"),
        (Clip("a", 0, 20, 89), "wrong"),
        (Clip("a", 5, 25, 85), "wrong"),
        (Clip("a", 0, 0, 90, speed=5 / 3), "wrong"),
    ],
)
def test_music_is_synced_by_its_cue(clip, expected):
    assert status(synced(Clip("a", 0, 20, 90), "V1", "the chorus", 50), [clip]) == expected


@pytest.mark.parametrize(
    ("fades", "expected"),
    [
        ([{}], "missing"),
        ([{FADE_IN: 20}], "missing"),
        ([{FADE_OUT: 22}], "pass"),
        ([{}, {FADE_OUT: 18}], "pass"),
        ([{FADE_OUT: 23}], "wrong"),
        ([{FADE_OUT: 20}, {}], "wrong"),
    ],
)
def test_a_fade_is_at_the_end_and_of_about_the_length(fades, expected):
    clips = [Clip("a", 30 * at, 30 * at, 30, effects=effects) for at, effects in enumerate(fades)]
    assert status(faded_out({"a": 20}, within=2), clips) == expected


B_CUT = [Clip("b", 60, 0, 10), Clip("b", 70, 20, 20)]


@pytest.mark.parametrize(
    ("clips", "expected"),
    [
        ([B, C], "missing"),
        ([Clip("b", 60, 0, 10), Clip("b", 70, 10, 30), C], "missing"),
        ([*B_CUT, replace(C, start=90)], "missing"),
        ([*B_CUT, Clip("c", 90, 0, 5), Clip("c", 100, 10, 30)], "missing"),
        ([*B_CUT, Clip("c", 90, 0, 5), Clip("c", 95, 10, 30)], "pass"),
        ([*B_CUT, Clip("c", 90, 0, 5), Clip("c", 95, 9, 31)], "wrong"),
        ([*B_CUT, Clip("c", 90, 0, 4), Clip("c", 94, 10, 30)], "wrong"),
        ([Clip("c", 25, 0, 5), Clip("c", 30, 10, 30), *B_CUT], "wrong"),
        (B_CUT, "wrong"),
    ],
)
def test_just_the_named_frames_are_extracted(clips, expected):
    assert status(extracted({"b": range(10, 20), "c": range(5, 10)}, "V1"), clips) == expected


@pytest.mark.parametrize(
    ("clips", "expected"),
    [
        ([A, B], "missing"),
        ([Clip("a", 0, 0, 20, 3), B], "missing"),
        ([Clip("a", 0, 0, 20, 3), replace(B, start=20)], "pass"),
        ([Clip("a", 0, 0, 20, 2.97), replace(B, start=20)], "pass"),
        ([Clip("a", 0, 0, 20), replace(B, start=20)], "wrong"),
        ([Clip("a", 0, 0, 20, 2), replace(B, start=20)], "wrong"),
        ([Clip("a", 0, 0, 20, -3), replace(B, start=20)], "wrong"),
        ([Clip("a", 40, 0, 20, 3), B], "wrong"),
    ],
)
def test_a_time_lapse_plays_the_whole_shot(clips, expected):
    assert status(sped_up("a", "V1", 20), clips) == expected


@pytest.mark.parametrize(
    ("guides", "expected"),
    [
        ({0: "Mix"}, "missing"),
        ({0: "mix ", 30: "Bake"}, "pass"),
        ({0: "Mix", 31: "Bake"}, "wrong"),
        ({0: "Bake", 30: "Mix"}, "wrong"),
        ({0: "Mix", 30: "Bake", 50: "Marker"}, "wrong"),
    ],
)
def test_guides_are_those_asked_for(guides, expected):
    assert status(guided({0: "Mix", 30: "Bake"}), Timeline({}, guides)) == expected


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ([A, replace(B, start=70)], "pass"),
        ([Clip("a", 0, 0, 20), Clip("a", 20, 20, 40, effects={FADE_OUT: 9})], "pass"),
        (Timeline({"V1": [A], "V2": []}, switched_off=["V2"]), "pass"),
        ([replace(A, start=1)], "wrong"),
        ([A, Clip("x", 70, 0, 5)], "wrong"),
        ([replace(A, effects={"sepia": 0})], "wrong"),
        ([A, replace(B, effects={FADE_OUT: 9})], "wrong"),
        (Timeline({"V1": [A]}, switched_off=["V1"]), "wrong"),
        (Timeline({"V1": [A]}, effects=["sepia"]), "wrong"),
    ],
)
def test_the_guard_notices_other_edits(now, expected):
    assert status(undisturbed(but=["b", "c"], fading=["a"]), now) == expected


@pytest.mark.parametrize(
    ("files", "expected"), [({"a": b"1"}, "pass"), ({"a": b"2"}, "wrong"), ({}, "wrong")]
)
def test_the_guard_notices_changed_media(tmp_path, files, expected):
    now, start = folder(tmp_path / "now", files), folder(tmp_path / "start", {"a": b"1"})
    assert media_kept(["a"])(now, start).status == expected


@pytest.mark.parametrize(
    ("colours", "codec", "rate", "expected"),
    [
        ([RED, RED, BLUE], "h264", 25, "pass"),
        ([RED, BLUE, BLUE], "h264", 25, "wrong"),
        ([RED, "white", BLUE], "h264", 25, "wrong"),
        ([RED, RED, BLUE, BLUE], "h264", 25, "wrong"),
        ([RED, RED, BLUE], "mpeg4", 25, "wrong"),
        ([RED, RED, BLUE], "h264", 30, "wrong"),
    ],
)
def test_a_render_is_judged_frame_by_frame(tmp_path, colours, codec, rate, expected):
    with av.open(tmp_path / "a.mp4", "w") as film:
        stream = film.add_stream(codec, rate)
        stream.width, stream.height = SIZE
        for colour in colours:
            film.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", SIZE, colour))))
        film.mux(stream.encode())
    check = rendered("a.mp4", SIZE, [Scene("a", RED, 2), Scene("b", BLUE, 1)])
    assert settled(check, Snapshot(tmp_path), Snapshot(tmp_path)).status == expected


@pytest.mark.parametrize(("files", "expected"), [({}, "missing"), ({"a.mp4": b"no film"}, "wrong")])
def test_a_render_that_is_absent_or_unreadable(tmp_path, files, expected):
    now = folder(tmp_path, files)
    assert settled(rendered("a.mp4", SIZE, [Scene("a", RED, 2)]), now, now).status == expected


def test_the_footage_is_long_enough_for_what_the_notes_ask():
    for film in map(Interview, range(300)):
        assert film.lead + film.picture.length <= film.tune.length
        assert film.card_goal.end < film.slots[0][0] < sum(film.slots[0]) < film.slots[1][0]
        for subject, (_, length) in zip(film.subjects, film.slots, strict=True):
            assert film.take(subject).action + length <= film.take(subject).shot.length
    for film in map(Tutorial, range(300)):
        assert film.lapse * film.percent == 100 * film.shots[1].length
        assert all(shot.blemish.stop < shot.length for shot in film.shots)
