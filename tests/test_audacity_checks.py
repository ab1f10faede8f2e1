"""Audacity's checks, on projects and audio that are made here."""

import functools
import runpy
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from wgym_desktop.apps_setup.audacity import project
from wgym_desktop.apps_setup.audacity.project import Clip, write_project
from wgym_desktop.apps_setup.audacity.sounds import MUSIC, SPEECH, Sound, hum, recording, write_wav
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers import aup3
from wgym_desktop.checkers import sound_checks as checks
from wgym_desktop.checkers.aup3 import Element
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.sound import RATE, Delivery, amplitude
from wgym_desktop.checkers.sound_mix import Mix
from wgym_desktop.model.snapshot import Snapshot

FIRST, COUGH, LAST = (Sound(name, 1, SPEECH, -12, 0) for name in ("first", "cough", "last"))
BED, OTHER_BED = (Sound(name, 7, MUSIC, -9, 0) for name in ("bed", "other bed"))
RAW = recording({FIRST: 0.5, COUGH: 2, LAST: 3.5}, 5)
WAV = Delivery("16-bit WAV", RATE, 1)


def status(judge, samples):
    return settled(lambda *_: checks._judged(Mix(samples), [judge]), None, None).status


def without(start, end):
    return np.delete(RAW, slice(round(start * RATE), round(end * RATE)))


def shaped(samples, times, gains):
    return samples * np.interp(np.arange(len(samples)) / RATE, times, gains)


def saved(folder, tracks, edit=lambda root: None):
    """`edit` changes the saved document."""
    write_project(folder / "a.aup3", tracks)
    with closing(sqlite3.connect(folder / "a.aup3")) as connection, connection:
        [root] = aup3._decoded(
            b"".join(connection.execute("select dict, doc from project").fetchone())
        ).children
        edit(root)
        connection.execute("update project set dict = ?, doc = ?", project._encoded(root))
    return Snapshot(folder)


def result(check, snapshot):
    return settled(check, snapshot, snapshot)


@pytest.mark.parametrize(
    ("samples", "cut", "silenced"),
    [
        (RAW, "missing", "missing"),
        (without(1.75, 3.25), "pass", "wrong"),
        (-2 * without(1.6, 3.13), "pass", "wrong"),
        (without(1.7, 3.3), "pass", "wrong"),
        (without(1.75, 3.37), "wrong", "wrong"),
        (without(2.4, 3.9)[: 3 * RATE], "wrong", "wrong"),
        (shaped(RAW, [1.7, 1.8, 3.2, 3.3], [1, 0, 0, 1]), "missing", "pass"),
        (shaped(RAW, [1.7, 1.8, 2.7, 2.8], [1, 0, 0, 1]), "wrong", "wrong"),
    ],
)
def test_a_cut_closes_the_gap_and_a_silence_keeps_it(samples, cut, silenced):
    gone = functools.partial(checks.removed, COUGH, before=FIRST, after=LAST, apart=3)
    assert (status(gone(closing=1.5), samples), status(gone(closing=0), samples)) == (cut, silenced)


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (RAW, "pass"),
        (without(1.75, 3.25) / 2, "pass"),
        (without(1.3, 3.25), "wrong"),
        (recording({LAST: 0.5, FIRST: 2}, 4), "wrong"),
        (np.tile(RAW, 2), "wrong"),
        (np.zeros(0), "wrong"),
    ],
)
def test_speech_must_be_whole_in_order_and_heard_once(samples, expected):
    assert status(checks.intact([FIRST, LAST], among=[COUGH]), samples) == expected


@pytest.mark.parametrize(("boost", "expected"), [(0, "missing"), (6.3, "pass"), (7, "wrong")])
def test_a_boost_is_measured_against_the_rest(boost, expected):
    samples = shaped(RAW, [1.7, 1.8, 3.2, 3.3], [1, amplitude(boost), amplitude(boost), 1])
    assert status(checks.raised(COUGH, 6, over=[FIRST, LAST]), samples / 3) == expected


@pytest.mark.parametrize(("gain", "expected"), [(0, "missing"), (9, "pass"), (11, "wrong")])
def test_the_peak(gain, expected):
    assert status(checks.peaking(-3, untouched_if=[FIRST, LAST]), RAW * amplitude(gain)) == expected


@pytest.mark.parametrize(
    ("times", "gains", "expected"),
    [
        ([0, 7], [1, 1], "missing"),
        ([4, 6], [1, 0], "pass"),
        (np.linspace(4, 6), np.cos(np.linspace(0, np.pi / 2)) ** 2, "pass"),
        ([4, 6, 6.001], [1, 0, 1], "missing"),
        ([5, 6], [1, 0], "wrong"),
        ([2, 6], [1, 0], "wrong"),
        ([4, 7], [1, 0], "wrong"),
    ],
)
def test_a_fade_may_have_any_usual_curve_but_must_be_on_time(times, gains, expected):
    assert status(checks.faded_out(BED, (4, 6)), shaped(BED.samples(), times, gains)) == expected


@pytest.mark.parametrize(
    ("beds", "expected"), [([], "missing"), ([BED], "pass"), ([BED, OTHER_BED], "wrong")]
)
def test_a_bed_is_told_from_its_rivals_under_speech(beds, expected):
    samples = recording({FIRST: 1} | dict.fromkeys(beds, 0), 7)
    assert status(checks.chosen(BED, over=[OTHER_BED], all_there_at_first=False), samples) == expected


@pytest.mark.parametrize(("down", "expected"), [(0, "missing"), (20, "wrong"), (31, "pass")])
def test_hum_must_come_down_far_enough(down, expected):
    assert status(checks.without_hum(60, was=-24, down_by=30), RAW + hum(60, -24 - down, 5) + 0.1) == expected


@pytest.mark.parametrize(("offset", "expected"), [(0.1, "missing"), (0.05, "wrong"), (0, "pass")])
def test_an_offset_must_go(offset, expected):
    assert status(checks.centred(was=0.1), RAW + hum(60, -24, 5) + offset) == expected


@pytest.mark.parametrize(
    ("depth", "volume", "expected"), [(9, 1.0, "pass"), (9, 0.8, "wrong"), (6, 1.0, "wrong")]
)
def test_an_envelope_ducks_as_well_as_an_effect(tmp_path, depth, volume, expected):
    def edit(root):
        points = {1.6: 1.0, 2.0: amplitude(-depth), 5.0: amplitude(-depth), 5.4: 1.0}
        envelope = [Element("controlpoint", {"t": at, "val": gain}) for at, gain in points.items()]
        root.children[0].children[0].children.append(Element("envelope", {}, envelope))
        root.children[0].values["gain"] = volume

    snapshot = saved(tmp_path, {"Bed": [Clip("", 0, BED.samples())], "Voice": [Clip("", 1, RAW)]}, edit)
    check = checks.in_project("a.aup3", checks.ducked(BED, 9, (2, 5), full_until=7))
    assert result(check, snapshot).status == expected


@pytest.mark.parametrize(
    ("place", "values", "expected"),
    [
        (1, {}, "missing"),
        (1, {"mute": True}, "pass"),
        (0, {"solo": True}, "pass"),
        (0, {"mute": True}, "wrong"),
    ],
)
def test_what_is_muted_is_not_heard(tmp_path, place, values, expected):
    tracks = {"A": [Clip("", 0, FIRST.samples())], "B": [Clip("", 2, LAST.samples())]}
    snapshot = saved(tmp_path, tracks, lambda root: root.children[place].values.update(values))
    check = checks.in_project("a.aup3", checks.chosen(FIRST, over=[LAST], all_there_at_first=True))
    assert result(check, snapshot).status == expected


def test_a_clip_is_heard_where_it_lies_and_without_what_is_trimmed_off(tmp_path):
    def trim(root):
        root.children[0].children[0].values.update(trimLeft=1.75, trimRight=1.75)

    snapshot = saved(tmp_path, {"A": [Clip("", 1, RAW)]}, trim)
    assert result(checks.in_project("a.aup3", checks.intact([COUGH])), snapshot).status == "pass"
    assert result(checks.in_project("a.aup3", checks.placed(COUGH, 3.04)), snapshot).status == "pass"
    late = result(checks.in_project("a.aup3", checks.placed(COUGH, 2.9, was=2)), snapshot)
    assert (late.status, late.found) == ("wrong", "3.00 s")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([], "missing"),
        ([("", 1.8, 3.2)], "missing"),
        ([("bark", 2.0, 3.5)], "pass"),
        ([("bark", 2.2, 3.2)], "wrong"),
        ([("bark", 1.3, 3.2)], "wrong"),
        ([("bark", 1.8, 3.2), ("spare", 0.0, 0.0)], "wrong"),
    ],
)
def test_a_label_must_fit_its_sound(tmp_path, labels, expected):
    track = [Element("label", {"title": title, "t": start, "t1": end}) for title, start, end in labels]
    snapshot = saved(
        tmp_path,
        {"A": [Clip("", 0, RAW)]},
        lambda root: root.children.append(Element("labeltrack", {}, track)),
    )
    assert result(checks.labelled("a.aup3", {"bark": COUGH}, handle=0.5), snapshot).status == expected


def test_an_edit_that_is_only_autosaved_counts_in_a_peek_and_not_in_the_file(tmp_path):
    desktop, copies = tmp_path / "Desktop", tmp_path / "copies"
    for folder in (desktop, copies):
        folder.mkdir()
    peek = runpy.run_path(load_task("audacity/radio-spot").app.profile / "peek.py")["Projects"]
    peek.take.__globals__["DESKTOP"] = desktop
    projects = peek(SimpleNamespace(place_for=lambda path: copies / path.name))
    snapshot, check = (
        saved(desktop, {"A": [Clip("", 0, RAW)]}),
        checks.in_project("a.aup3", checks.intact([LAST], among=[FIRST, COUGH])),
    )
    with closing(sqlite3.connect(desktop / "a.aup3", isolation_level=None)) as audacity:
        audacity.executescript("pragma journal_mode = wal; delete from autosave")
        assert projects.take() == []
        audacity.execute("insert into autosave values (1, ?, ?)", project._encoded(Element("project")))
        peeked = shutil.copytree(desktop, tmp_path / "peeked")
        for copy in projects.take():
            shutil.copy(copy, peeked)
        assert (result(check, snapshot).status, result(check, Snapshot(peeked)).status) == ("pass", "wrong")


def test_an_export_must_have_the_format_and_the_finished_sound(tmp_path):
    def judged(delivery, judge):
        found = result(checks.exported("a.wav", delivery, judge), Snapshot(tmp_path))
        return found.status, found.found

    cut = checks.removed(COUGH, before=FIRST, after=LAST, apart=3, closing=1.5)
    assert judged(WAV, cut) == ("missing", "nothing")
    write_wav(tmp_path / "a.wav", without(1.75, 3.25))
    assert judged(WAV, cut) == ("pass", None)
    assert judged(WAV.at(48000), cut) == ("wrong", "16000")
    assert judged(Delivery("16-bit FLAC", RATE, 1), cut) == ("wrong", "16-bit WAV")
    assert judged(Delivery("16-bit WAV", RATE, 1, {"title": "X"}), cut) == ("wrong", "nothing")
    assert judged(WAV, checks.lasting(5)) == ("wrong", "3.50 s")
    write_wav(tmp_path / "a.wav", RAW)
    assert judged(WAV, cut) == ("wrong", "0.00 s")


@pytest.mark.parametrize("keep", [0, 30, 5000])
def test_damaged_files_are_wrong(tmp_path, keep):
    snapshot = saved(tmp_path, {"A": [Clip("", 0, RAW)]})
    write_wav(tmp_path / "a.wav", RAW)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:keep])
    judge = checks.intact([FIRST, COUGH, LAST])
    for check in (checks.in_project("a.aup3", judge), checks.exported("a.wav", WAV, judge)):
        assert result(check, snapshot).status == "wrong"


def test_a_clip_hours_away_is_wrong_and_is_not_mixed(tmp_path):
    found = result(checks.in_project("a.aup3"), saved(tmp_path, {"A": [Clip("", 1e9, RAW)]}))
    assert (found.status, found.found) == ("wrong", "one of more than 600 seconds")
