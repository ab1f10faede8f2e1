"""An Audacity project as facts: how it sounds, and its tracks, labels, effects and tags."""

import functools
import hashlib
from collections.abc import Mapping

import numpy as np

from wgym_desktop.checkers.audio.mix import Mix, heard_whole
from wgym_desktop.checkers.aup3.document import Element, decoded
from wgym_desktop.checkers.aup3.mixing import Blocks, audible, mixed, playing, stored
from wgym_desktop.checkers.reading import digest, parsing
from wgym_desktop.checkers.sqlite import database
from wgym_desktop.sdk import Facts, Snapshot, numbered

NOISE = {
    "the autosave table": "It holds edits that were not saved.",
    "the project's own settings": "They are its view and selection, and defaults for later work.",
    "the height, colour, selection and display of a track": "They are the view.",
    "sample formats and blocks": "They are how the same sound is stored.",
    "cut lines": "They hold deleted audio, as the undo history does.",
    "which label track a label is on": "It marks the same time on any.",
    "real-time effects that are switched off, or on a track that is not heard": "They change no sound.",
    "sound above 8 kHz": "It is not in the mix. It is in each clip's digest.",
    "the peak and balance of a project of over ten minutes": "Its digest stands for them.",
}

_VIEW = ("isSelected", "colorindex", "height", "height1", "minimized")
_UNSAID = (*_VIEW, "name", "sampleformat", "rawAudioTempo")
_PARTS = ("wavetrack", "labeltrack", "tags", "effects")
_ONE_BY_DEFAULT = ("gain", "clipStretchRatio")
_CACHED_BYTES = 64 * 2**20


def read(snapshot: Snapshot, file: str) -> Facts:
    return _read(snapshot, file)[0]


def read_project(snapshot: Snapshot, file: str) -> tuple[Facts, Mix]:
    facts, mix = _read(snapshot, file)
    return facts, heard_whole(mix, file)


def _read(snapshot: Snapshot, file: str) -> tuple[Facts, Mix | None]:
    with database(snapshot, file) as connection, parsing(file, "an Audacity project"):
        if not (saved := connection.execute("select dict, doc from project").fetchone()):
            raise ValueError("one that was never saved")
        rows = tuple(connection.execute("select blockid, sampleformat, samples from sampleblocks"))
        is_large = sum(len(data) for *_, data in rows) > _CACHED_BYTES
        return (_project.__wrapped__ if is_large else _project)(b"".join(saved), rows)


@functools.lru_cache(4)
def _project(document: bytes, rows: tuple[tuple[int, int, bytes], ...]) -> tuple[Facts, Mix | None]:
    project, blocks = decoded(document), {key: (form, data) for key, form, data in rows}
    digests = {id(clip): _samples_digest(clip, blocks) for clip in project.all("wavetrack", "waveclip")}
    heard = [project, *(track for track, _ in audible(project))]
    facts = {
        "Tracks": numbered(_track(track, digests) for track in project.all("wavetrack")),
        "Labels": numbered(map(_label, project.all("labeltrack", "label"))),
        "Real-time effects": numbered((each.values.get("name", "Master"), _effects(each)) for each in heard),
        "Tags": {tag.values["name"].lower(): tag.values["value"] for tag in project.all("tags", "tag")},
        "Other": {each.tag: digest(each) for each in project.children if each.tag not in _PARTS},
    }
    clips = list(playing(project))
    if all(each.is_short for each in clips):
        mix = mixed(clips, blocks)
        return facts | mix.facts(), mix
    played = sorted(repr((_clip(each.clip, digests)[1], each.rate, *each.volumes)) for each in clips)
    seconds = round(max(each.end for each in clips), 3)
    return facts | {"Sound": {"seconds": seconds, "digest": digest(played)}}, None


def _label(label: Element) -> tuple[str, Facts]:
    return label.values["title"].strip() or "no title", {"span": [label.values["t"], label.values["t1"]]}


def _track(track: Element, digests: Mapping[int, str]) -> tuple[str, Facts]:
    clips = sorted(track.all("waveclip"), key=lambda clip: clip.values["offset"])
    return track.values["name"], _settings(track) | {
        "Clips": numbered(_clip(clip, digests) for clip in clips)
    }


def _clip(clip: Element, digests: Mapping[int, str]) -> tuple[str, Facts]:
    points = [[point.values["t"], point.values["val"]] for point in clip.all("envelope", "controlpoint")]
    sound = {"envelope": points or None, "digest": digests[id(clip)]}
    return clip.values["name"], _settings(clip) | sound


def _samples_digest(clip: Element, blocks: Blocks) -> str:
    """Of those that are not silent, and their places, since hours of silence may be stored as nothing."""
    [sequence] = clip.all("sequence")
    values, places = hashlib.sha256(), hashlib.sha256(b"%d" % sequence.values["numsamples"])
    for start, part in stored(clip, blocks):
        sounds = part != 0
        values.update(part[sounds].tobytes())
        places.update((np.flatnonzero(sounds) + start).astype("<u4").tobytes())
    return digest(values.digest() + places.digest())


def _settings(element: Element) -> Facts:
    return {
        name: value
        for name, value in element.values.items()
        if name not in _UNSAID and value != (1 if name in _ONE_BY_DEFAULT else 0)
    }


def _effects(owner: Element) -> list[str] | None:
    """What Audacity works out as it plays, and so is not in the mix."""
    stack = [effect for each in owner.all("effects") if each.values["active"] for effect in each.children]
    names = [each.values["id"].rpartition(": ")[2] for each in stack if each.values["active"]]
    shifts = [clip.values.get("centShift") for clip in owner.all("waveclip")]
    return names + [f"a pitch shift of {cents} cents" for cents in shifts if cents] or None
