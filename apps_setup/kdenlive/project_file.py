"""Writes the project that a task starts from, in version 1.1 of Kdenlive's format."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from lxml import etree
from lxml.etree import _Element

from wgym_desktop.apps_setup.kdenlive.footage import RATE, SIZE, Clip, Media
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import Company, Free

TRACKS = ("A1", "V1", "V2")
"""From the bottom up."""

FREE_BIN = Free(("Bin", "*"), "A further clip in the bin is in no film.", new=True)

_SEQUENCE = "{5d1c7a52-3b0e-4f67-9a41-c8e2f06b7d13}"
_FIRST_ID = 4
_ZOOM = 4
_PROFILE = {
    "description": "Offline 180p 25 fps", "width": SIZE[0], "height": SIZE[1], "progressive": 1,
    "frame_rate_num": RATE, "frame_rate_den": 1, "sample_aspect_num": 1, "sample_aspect_den": 1,
    "display_aspect_num": 16, "display_aspect_den": 9, "colorspace": 709,
}  # fmt: skip


def inputs(
    file: str, bin_: Sequence[Media], tracks: Mapping[str, Sequence[Clip]], memo: Memo, company: Company
) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        for media in bin_:
            media.write(folder)
        (folder / Path(file).name).write_bytes(project(bin_, tracks))
        memo.write(folder, company)

    return write


def project(bin_: Sequence[Media], tracks: Mapping[str, Sequence[Clip]]) -> bytes:
    root = etree.Element("mlt", LC_NUMERIC="C", producer="main_bin", version="7.30.0")
    _add(root, "profile", **_PROFILE)
    ids = {media.file: number for number, media in enumerate(bin_, _FIRST_ID)}
    for media in bin_:
        properties = {
            "length": media.length,
            "resource": media.file,
            "mlt_service": "avformat",
            "kdenlive:id": ids[media.file],
            # Without this, Kdenlive repairs the project and says so in a dialog.
            "kdenlive:control_uuid": f"{{{uuid5(NAMESPACE_URL, media.file)}}}",
            "kdenlive:folderid": -1,
        }
        _add(root, "chain", properties, id=f"chain{ids[media.file]}", out=media.length - 1)
    black = {"resource": "black", "mlt_service": "color", "kdenlive:playlistid": "black_track"}
    _add(root, "producer", black | {"length": 2**31 - 1}, id="black")
    for name in TRACKS:
        _add_track(root, name, tracks.get(name, ()), ids)
    last = max((clip.end for clips in tracks.values() for clip in clips), default=1) - 1
    _add_sequence(root, last)
    settings = {"version": "1.1", "documentid": 1743501600000, "audioChannels": 2, "enableproxy": 0}
    settings["kdenliveversion"] = "24.12.3"
    settings |= dict.fromkeys(("uuid", "activetimeline", "opensequences"), _SEQUENCE)
    listing = _add(root, "playlist", _prefixed("docproperties", settings) | {"xml_retain": 1}, id="main_bin")
    for producer in (_SEQUENCE, *(f"chain{number}" for number in ids.values())):
        _add(listing, "entry", producer=producer)
    whole = _add(root, "tractor", {"kdenlive:projectTractor": 1}, id="project", out=last)
    _add(whole, "track", producer=_SEQUENCE, out=last)
    return etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True)


def _add_track(root: _Element, name: str, clips: Sequence[Clip], ids: Mapping[str, int]) -> None:
    """Each has two playlists, so that its clips can overlap in a mix."""
    audio = {"kdenlive:audio_track": 1} if name.startswith("A") else {}
    playlists = [_add(root, "playlist", audio, id=f"{name}-{number}") for number in range(2)]
    reached = 0
    for clip in clips:
        if clip.start > reached:
            _add(playlists[0], "blank", length=clip.start - reached)
        span = {"in": 0, "out": clip.length - 1}
        number, reached = ids[clip.source], clip.end
        _add(playlists[0], "entry", {"kdenlive:id": number}, producer=f"chain{number}", **span)
    properties = {"kdenlive:trackheight": 64, "kdenlive:timeline_active": 1}
    track = _add(root, "tractor", audio | properties, id=name)
    for playlist in playlists:
        _add(track, "track", hide="video" if audio else "audio", producer=playlist.get("id"))


def _add_sequence(root: _Element, last: int) -> None:
    settings = {"hasAudio": 1, "hasVideo": 1, "tracksCount": len(TRACKS), "documentuuid": _SEQUENCE}
    settings |= {"activeTrack": 1, "audioTarget": 0, "videoTarget": 1, "zoom": _ZOOM, "position": 0}
    properties = _prefixed("sequenceproperties", settings) | {
        "kdenlive:uuid": _SEQUENCE,
        "kdenlive:control_uuid": _SEQUENCE,
        "kdenlive:clipname": "Timeline",
        "kdenlive:producer_type": 17,
        "kdenlive:id": _FIRST_ID - 1,
        "kdenlive:folderid": -1,
    }
    sequence = _add(root, "tractor", properties, id=_SEQUENCE, out=last)
    for name in ("black", *TRACKS):
        _add(sequence, "track", producer=name)


def _prefixed(group: str, settings: Mapping[str, object]) -> dict[str, object]:
    return {f"kdenlive:{group}.{name}": value for name, value in settings.items()}


def _add(
    parent: _Element, tag: str, properties: Mapping[str, object] = {}, /, **attributes: object
) -> _Element:
    element = parent.makeelement(tag, {name: str(value) for name, value in attributes.items()})
    parent.append(element)
    for name, value in properties.items():
        _add(element, "property", name=name).text = str(value)
    return element
