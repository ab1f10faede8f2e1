"""Audacity's readers on files that it saved, and its workflows on sound that is edited here."""

import gzip
import re
import runpy
import shutil
import sqlite3
import wave
from contextlib import closing
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest

from wgym_desktop.apps_setup.audacity import project
from wgym_desktop.apps_setup.audacity.project import Clip, write_project
from wgym_desktop.apps_setup.audacity.sounds import EFFECTS, MUSIC, SPEECH, Sound, recording
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.checkers.audio.mix import RATE, amplitude
from wgym_desktop.checkers.audio.reader import read_mix
from wgym_desktop.checkers.aup3.document import Element, decoded
from wgym_desktop.checkers.aup3.reader import read_project
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Conclusive, Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved" / "audacity"
VOICE = [
    Clip("Hook", 0.5, Sound("Hook", 0.5, SPEECH, -7, 0).samples()),
    Clip("Tag", 1.2, Sound("Tag", 0.4, EFFECTS, -7, 0).samples()),
]
TRACKS = {"Voice": VOICE, "Bed": [Clip("Music", 0, Sound("Music", 1, MUSIC, -9, 0).samples())]}
"""What the saved projects began as."""


@cache
def module(name):
    return run_module(defining_folder(f"audacity/{name}") / "task.py")


@cache
def checks(name):
    workflow = module(name).build(0)
    return {each.name: each.check for each in (*workflow.stages, *workflow.guards)}


def edit(path, change):
    with closing(sqlite3.connect(path)) as connection, connection:
        root = decoded(b"".join(connection.execute("select dict, doc from project").fetchone()))
        change(root)
        connection.execute("update project set dict = ?, doc = ?", project._encoded(root))


@pytest.fixture
def saved(tmp_path):
    for path in SAVED.glob("*.gz"):
        (tmp_path / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    shutil.copy(SAVED / "edited.wav", tmp_path)
    return Snapshot(tmp_path)


@pytest.fixture
def judge(tmp_path):
    """Gives a check's status, for a project that has the samples and then the change."""

    def status(task, check, samples, change=lambda root: None):
        for state, clips in (("start", VOICE), ("now", [Clip("All", 0, samples)])):
            (path := tmp_path / state / module(task).PROJECT).parent.mkdir(parents=True)
            write_project(path, {"Track": clips})
        edit(path, change)
        return result_of(checks(task)[check], Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")).status

    return status


def times(samples):
    return np.arange(len(samples)) / RATE


def shaped(samples, at, gains):
    return samples * np.interp(times(samples), at, gains)


def scaled(samples, span, gain):
    return samples * np.where((span[0] <= times(samples)) & (times(samples) < span[1]), gain, 1)


def cut(samples, start, end):
    return np.delete(samples, slice(round(start * RATE), round(end * RATE)))


def tone(samples, hertz, level):
    return np.sin(2 * np.pi * hertz * times(samples)) * amplitude(level)


def test_saving_with_no_edit_changes_no_fact(saved):
    write_project(saved.folder / "written.aup3", TRACKS)
    assert read_facts(saved, "unedited.aup3") == read_facts(saved, "written.aup3")


def test_edits_are_facts(saved):
    facts = read_facts(saved, "edited.aup3")
    assert facts["Real-time effects"] == {"Master": ["Reverb"], "Voice": ["Bass and Treble"]}
    assert facts["Labels"] == {"hook": {"span": pytest.approx([0.54, 0.93], abs=0.01)}}
    assert (facts["off centre"], facts["Tracks"]["Bed (2)"]["mute"]) == (True, True)


def test_the_mix_is_what_audacity_exports(saved):
    """It has a pan, a volume, a trim, an envelope, a stereo track, a muted one and one at another rate."""
    facts, export = read_facts(saved, "edited.wav"), read_mix(saved, "edited.wav")
    assert (facts["encoding"], facts["rate"], facts["channels"]) == ("16-bit WAV", 22050, 2)
    assert read_project(saved, "edited.aup3")[1].excerpt(export) == ((0, 1.6), None)
    assert read_project(saved, "unedited.aup3")[1].excerpt(export)[1] is not None


def test_only_a_solo_track_is_heard(saved):
    edit(saved.folder / "unedited.aup3", lambda root: root.all("wavetrack")[1].values.update(solo=True))
    assert read_facts(saved, "unedited.aup3")["Sound"]["seconds"] == 1


@pytest.mark.parametrize(("file", "keep"), [("edited.aup3", 0), ("edited.aup3", 5000), ("edited.wav", 30)])
def test_a_damaged_file_is_wrong(saved, file, keep):
    (saved.folder / file).write_bytes((saved.folder / file).read_bytes()[:keep])
    with pytest.raises(Conclusive) as conclusion:
        read_facts(saved, file)
    assert conclusion.value.result.status == "wrong"


@pytest.mark.parametrize(
    ("average", "encoding"), [("0", "256 kbps MP3"), ("1", r"MP3 at a varying rate, \d+ kbps on average")]
)
def test_an_mp3_says_whether_its_rate_is_constant(tmp_path, average, encoding):
    with av.open(tmp_path / "a.mp3", "w") as file:
        stream = file.add_stream("mp3", 44100, {"b": "256k", "abr": average})
        frame = av.AudioFrame.from_ndarray(
            np.pad(VOICE[0].samples, (0, RATE)).astype(float)[None], "dbl", "mono"
        )
        frame.rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    assert re.fullmatch(encoding, read_facts(Snapshot(tmp_path), "a.mp3")["encoding"])


def test_a_long_recording_still_has_facts(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 1, 4000, 0, "NONE", ""))
        file.writeframes(bytes(4000 * 700))
    assert read_facts(Snapshot(tmp_path), "a.wav")["Sound"]["seconds"] == 700


def test_a_clip_hours_away_is_not_mixed(tmp_path):
    write_project(tmp_path / "a.aup3", {"A": [VOICE[0]._replace(start=1e9)]})
    with pytest.raises(Conclusive, match="more than 600 seconds"):
        read_project(Snapshot(tmp_path), "a.aup3")


def test_a_long_project_still_has_facts(tmp_path):
    def facts(name, track, start, **settings):
        write_project(tmp_path / name, {track: [VOICE[0]._replace(start=start)]})
        edit(tmp_path / name, lambda root: root.all("wavetrack")[0].values.update(settings))
        return read_facts(Snapshot(tmp_path), name)

    short, long = facts("short.aup3", "A", 0)["Sound"], facts("long.aup3", "A", 7200)["Sound"]
    assert long["seconds"] == pytest.approx(7200 + short["seconds"], abs=0.002)
    assert facts("renamed.aup3", "B", 7200)["Sound"] == long
    assert facts("quieter.aup3", "A", 7200, gain=0.5)["Sound"] != long


def test_an_edit_that_is_only_autosaved_counts_in_a_peek_and_not_in_the_file(tmp_path):
    desktop, copies = tmp_path / "Desktop", tmp_path / "copies"
    for folder in (desktop, copies):
        folder.mkdir()
    peek = runpy.run_path(load_task("audacity/radio-spot").app.profile / "peek.py")["Projects"]
    peek.take.__globals__["DESKTOP"] = desktop
    projects = peek(SimpleNamespace(place_for=lambda path: copies / path.name))
    write_project(desktop / "a.aup3", TRACKS)
    with closing(sqlite3.connect(desktop / "a.aup3", isolation_level=None)) as audacity:
        audacity.executescript("pragma journal_mode = wal; delete from autosave")
        assert projects.take() == []
        audacity.execute("insert into autosave values (1, ?, ?)", project._encoded(Element("project")))
        peeked = shutil.copytree(desktop, tmp_path / "peeked")
        for copy in projects.take():
            shutil.copy(copy, peeked)
        lengths = [read_facts(Snapshot(each), "a.aup3")["Sound"]["seconds"] for each in (desktop, peeked)]
        assert lengths == [1.6, 0]


INTERVIEW = module("interview-edit").Interview(0)
RAW = recording(INTERVIEW.starts, INTERVIEW.seconds)
COUGH, FAINT, NAME, ASIDE = (
    INTERVIEW.span(each) for each in (INTERVIEW.cough, INTERVIEW.faint, INTERVIEW.name, INTERVIEW.aside)
)
CUT = cut(cut(RAW, *ASIDE), *COUGH)
EDITED = cut(cut(scaled(scaled(RAW, NAME, 0), FAINT, amplitude(INTERVIEW.boost)), *ASIDE), *COUGH)
EDITED *= amplitude(INTERVIEW.peak) / abs(EDITED).max()


@pytest.mark.parametrize(
    ("check", "samples", "expected"),
    [
        ("name", RAW, "missing"),
        ("name", scaled(RAW, NAME, 0.03), "wrong"),
        ("name", scaled(RAW, (NAME[0], NAME[1] - 0.4), 0), "wrong"),
        ("name", cut(RAW, *NAME), "wrong"),
        ("cuts", scaled(RAW, COUGH, 0), "missing"),
        ("cuts", cut(cut(RAW, *ASIDE), COUGH[0] - 0.05, COUGH[1] + 0.05), "pass"),
        ("cuts", cut(cut(RAW, *ASIDE), COUGH[0], COUGH[1] + 0.12), "wrong"),
        ("question", scaled(RAW, FAINT, amplitude(INTERVIEW.boost + 0.4)) / 2, "pass"),
        ("question", scaled(RAW, FAINT, amplitude(INTERVIEW.boost + 0.7)), "wrong"),
        ("peak", CUT, "missing"),
        ("peak", EDITED * 0.9, "wrong"),
        ("speech-kept", -EDITED, "pass"),
        ("speech-kept", cut(EDITED, 0, 0.5), "pass"),
        ("speech-kept", cut(EDITED, 0, 0.7), "wrong"),
        ("speech-kept", scaled(EDITED, (1, 1.3), 0.8), "wrong"),
        ("speech-kept", cut(RAW, FAINT[0] - 0.2, FAINT[0]), "wrong"),
        ("speech-kept", EDITED + tone(EDITED, 5000, -30), "wrong"),
        ("speech-kept", EDITED + np.roll(EDITED, 800) / 3, "wrong"),
        ("speech-kept", np.concatenate([CUT, CUT[: 3 * RATE]]), "wrong"),
    ],
)
def test_the_interview(judge, check, samples, expected):
    assert judge("interview-edit", check, samples) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda root: root.children[0].values.update(name="Edit", gain=1.1), "pass"),
        (lambda root: root.children[0].values.update(pan=0.1), "wrong"),
        (lambda root: root.children[0].children[0].values.update(centShift=100), "wrong"),
        (lambda root: root.children.append(Element("timetrack")), "wrong"),
    ],
)
def test_what_else_may_change(judge, change, expected):
    assert judge("interview-edit", "nothing-else", EDITED, change) == expected


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (EDITED, "pass"),
        (cut(EDITED, 0, 0.4), "pass"),
        (EDITED * 0.9, "wrong"),
        (scaled(EDITED, (1, 1.05), 0), "wrong"),
        (EDITED[:-RATE], "wrong"),
        (np.pad(EDITED, (0, RATE)), "wrong"),
    ],
)
def test_an_export_is_all_of_the_saved_project(judge, tmp_path, samples, expected):
    (tmp_path / "now/output").mkdir(parents=True)
    with av.open(tmp_path / "now" / module("interview-edit").MASTER, "w") as file:
        stream = file.add_stream("flac", INTERVIEW.delivery.rate, layout="mono", format="s16")
        frame = av.AudioFrame.from_ndarray(samples[None], "dbl", "mono")
        frame.rate = RATE
        file.mux(stream.encode(frame) + stream.encode())
    assert judge("interview-edit", "master", EDITED) == expected


SPOT = module("radio-spot").Spot(0)
BED, LOW, (DOWN, UP) = SPOT.bed.samples(), amplitude(-SPOT.duck), SPOT.under_voice
SPOKEN = recording(SPOT.cues, SPOT.bed.seconds) - recording({}, SPOT.bed.seconds)
FADE, PART = np.linspace(18, 20), np.linspace(0, 1)


@pytest.mark.parametrize(
    ("check", "bed", "expected"),
    [
        ("bed", BED * 0, "missing"),
        ("bed", BED + SPOT.unlicensed[0].samples() / 2, "wrong"),
        ("duck", BED, "missing"),
        ("duck", shaped(BED, [DOWN - 0.5, DOWN, UP - 0.5, UP + 0.5], [1, LOW, LOW, 1]), "pass"),
        ("duck", shaped(BED, [DOWN - 0.4, DOWN, DOWN + 0.4, UP, UP + 0.1], [1, 0, LOW, LOW, 1]), "wrong"),
        ("duck", BED * LOW, "wrong"),
        ("ending", BED[: 20 * RATE], "missing"),
        ("ending", shaped(BED, [18, 20, 20.001], [1, 0, 1]), "missing"),
        ("ending", shaped(BED, FADE, np.cos(PART * np.pi / 2) ** 2), "pass"),
        ("ending", shaped(BED, FADE, np.sqrt(1 - PART)), "pass"),
        ("ending", shaped(BED, FADE, amplitude(-60 * PART)), "pass"),
        ("ending", shaped(BED, [18.05, 19.95], [1, 0]), "pass"),
        ("ending", shaped(BED, [17.95, 20.05], [1, 0]), "pass"),
        ("ending", shaped(BED, [17.7, 20], [1, 0]), "wrong"),
        ("ending", shaped(BED, [18.5, 20], [1, 0]), "wrong"),
        ("ending", shaped(BED, [18, 19.7], [1, 0]), "wrong"),
        ("ending", shaped(BED, [18, 20.3], [1, 0])[: 20 * RATE], "wrong"),
        ("ending", shaped(BED, [18, 20.05], [1, 0])[: 20 * RATE], "pass"),
        ("ending", shaped(BED, [18, 18.7, 19, 20], [1, 0.2, 0.6, 0]), "wrong"),
        ("voice-kept", scaled(BED, SPOT.under_voice, LOW), "pass"),
        ("voice-kept", BED + np.roll(BED, RATE) / 2, "wrong"),
    ],
)
def test_the_music_under_the_voice(judge, check, bed, expected):
    assert judge("radio-spot", check, SPOKEN[: len(bed)] + bed) == expected


SESSION = module("effects-library").FieldRecording(0)
TAKES = recording(SESSION.starts, SESSION.seconds)
HUM = tone(TAKES, SESSION.hertz, -24)


@pytest.mark.parametrize(
    ("check", "samples", "expected"),
    [
        ("offset", TAKES + HUM + SESSION.offset, "missing"),
        ("offset", TAKES + HUM + 0.02, "wrong"),
        ("offset", TAKES + HUM, "pass"),
        ("hum", TAKES + HUM + SESSION.offset, "missing"),
        ("hum", TAKES + HUM * amplitude(-30) + SESSION.offset, "pass"),
        ("hum", TAKES + HUM * amplitude(-28), "wrong"),
        ("hum", TAKES + scaled(HUM, (0, 15), 0), "missing"),
        ("hum", TAKES + scaled(HUM, (0.36, 600), 0), "wrong"),
        ("hum", TAKES + HUM * amplitude(-70) ** (np.arange(len(HUM)) / RATE), "pass"),
    ],
)
def test_the_field_recording(judge, check, samples, expected):
    assert judge("effects-library", check, samples) == expected


@pytest.mark.parametrize(
    ("early", "more", "expected"),
    [(0.3, [], "pass"), (0.4, [], "wrong"), (-0.3, [], "wrong"), (0, [("spare", 0.0, 0.0)], "wrong")],
)
def test_labels_fit_their_takes(judge, early, more, expected):
    spans = {name: SESSION.span(take) for name, take in SESSION.keepers.items()}
    labels = [(name, start - early, end) for name, (start, end) in spans.items()] + more
    track = Element("labeltrack", {}, [Element("label", {"title": a, "t": b, "t1": c}) for a, b, c in labels])
    assert judge("effects-library", "labels", TAKES, lambda root: root.children.append(track)) == expected
