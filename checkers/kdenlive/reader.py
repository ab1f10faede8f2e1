"""A Kdenlive project as facts: the sequence that it was made with, and its bin. Times are in frames."""

import json
import re
from collections.abc import Iterator

from lxml.etree import _Element

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.sdk import Facts, Snapshot, numbered

NOISE = {
    "what Kdenlive keeps for itself under `kdenlive:`": (
        "Views, zones, markers, groups, locks, names, notes, proxies and render settings are in no film."
    ),
    "what MLT notes about a source": "It follows from the file.",
    "a cut with nothing taken out": "The two parts play as one clip.",
    "effects that are switched off, and tracks with no clips": "They are in no film.",
    "a fader at 0 dB, and a rotation of 0": "They stay behind when a change is taken back by hand.",
    "a fade's settings": "Each goes evenly to nothing. The only choice is of black or transparent.",
    "effects in the bin, and other sequences' contents": "They count once the clip is on the timeline.",
    "the compositions that Kdenlive adds to each track": "Whether they are switched off is a fact.",
}

_NOTED = re.compile(
    r"(kdenlive[:_]|meta\.|set\.test_|warp_|mlt_).*|(audio|video)_index|[av]stream|internal_added|disable"
    r"|length|eof|resource|seekable|format|mute_on_pause|aspect_ratio|creation_time|xml"
)
_FADES = {
    "fadein": "fade in",
    "fade_from_black": "fade in",
    "fadeout": "fade out",
    "fade_to_black": "fade out",
}


def read(snapshot: Snapshot, file: str) -> Facts:
    root = read_xml(snapshot, file)
    with parsing(file, "a Kdenlive project"):
        return _Project(root).facts()


class _Project:
    def __init__(self, root: _Element) -> None:
        self._parts = {part.get("id"): part for part in root}
        self._folder = root.get("root", "")
        if (profile := root.find("profile")) is None or "main_bin" not in self._parts:
            raise ValueError("no profile or no bin")
        self._profile = {name: int(text) for name, text in profile.items() if name != "description"}
        self._rate = self._profile["frame_rate_num"] / self._profile["frame_rate_den"]

    def facts(self) -> Facts:
        bin_ = self._parts["main_bin"]
        listed, uuid = self._members(bin_, "entry"), _property(bin_, "kdenlive:docproperties.uuid")
        sequence = next((each for each in listed if _property(each, "kdenlive:uuid") == uuid), None)
        if sequence is None:
            raise ValueError("no first sequence")
        rows = [row for row in self._members(sequence, "track") if row.tag == "tractor"]
        audio = [row for row in rows if _property(row, "kdenlive:audio_track")]
        # Both kinds are counted from where they meet.
        tracks = {f"A{number}": row for number, row in enumerate(reversed(audio), 1)}
        tracks |= {f"V{number}": row for number, row in enumerate((r for r in rows if r not in audio), 1)}
        clips = [clip for label, row in tracks.items() for clip in self._clips(label, row)]
        used = {clip["track"] for _, clip in clips}
        guides = json.loads(_property(sequence, "kdenlive:sequenceproperties.guides") or "[]")
        return {
            "Profile": self._profile,
            "Bin": numbered((self._name(each), True) for each in listed if each is not sequence),
            "Clips": numbered(_joined(sorted(clips, key=lambda each: (each[0], each[1]["start"])))),
            "Tracks": {label: self._track(row) for label, row in tracks.items() if label in used},
            "Master": self._track(sequence),
            "Guides": numbered((guide["comment"].strip(), int(guide["pos"])) for guide in guides),
            "no track compositing": _property(sequence, "kdenlive:sequenceproperties.compositing") == "0"
            or None,
        }

    def _members(self, parent: _Element, tag: str) -> list[_Element]:
        return [self._parts[each.get("producer")] for each in parent.findall(tag)]

    def _name(self, producer: _Element) -> str:
        """Its file. A title or a sequence has only a name."""
        names = ("kdenlive:originalurl", "warp_resource", "resource", "kdenlive:clipname")
        name = next(filter(None, (_property(producer, each) for each in names)), "no name")
        return name.removeprefix(f"{self._folder}/")

    def _track(self, track: _Element) -> Facts:
        """The mixer and subtitles are among its effects."""
        added = [each for each in track.findall("transition") if not _property(each, "internal_added")]
        return {
            "switched off": track.find("track[@hide='both']") is not None or None,
            "Effects": numbered(map(self._effect, _filters(track))),
            "Compositions": numbered(map(self._effect, added)),
        }

    def _clips(self, label: str, row: _Element) -> Iterator[tuple[str, Facts]]:
        for playlist in self._members(row, "track"):
            start = 0
            for item in playlist.iterchildren("blank", "entry"):
                if item.tag == "blank":
                    start += self._frames(item, "length")
                else:
                    producer = self._parts[item.get("producer")]
                    clip = self._clip(item, producer, label[0] == "A")
                    yield self._name(producer), {"track": label, "start": start} | clip
                    start += clip["length"]

    def _clip(self, entry: _Element, producer: _Element, is_sound: bool) -> Facts:
        first, last = self._frames(entry, "in"), self._frames(entry, "out")
        speed = float(_property(producer, "warp_speed") or 1)
        blank, stream = ("audio", "audio") if is_sound else ("image", "video")
        off = (
            _property(producer, f"set.test_{blank}") == "1" or _property(producer, f"{stream}_index") == "-1"
        )
        clip: Facts = {"from": round(first * abs(speed)), "length": last + 1 - first}
        effects = _filters(producer)
        for each in _filters(entry):
            fade, begins, ends = _FADES.get(_kind(each)), self._frames(each, "in"), self._frames(each, "out")
            if fade and abs(ends - last if fade == "fade out" else begins - first) <= 1:
                clip[fade] = ends - begins
            else:
                effects.append(each)
        return clip | {
            "speed": None if speed == 1 else speed,
            "switched off": off or None,
            "Settings": _settings(producer),
            "Effects": numbered(map(self._effect, effects)),
        }

    def _effect(self, part: _Element) -> tuple[str, Facts]:
        return _kind(part), {"span": [self._frames(part, "in"), self._frames(part, "out")]} | _settings(part)

    def _frames(self, part: _Element, attribute: str) -> int:
        """MLT writes a number of frames, a clock's time or a timecode."""
        match (time := part.get(attribute, "0")).split(":"):
            case [frames]:
                return int(frames)
            case [hours, minutes, seconds, *frames] if len(frames) < 2:
                whole = 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
                return round(whole * self._rate) + sum(map(int, frames))
        raise ValueError(f"the time {time!r}")


def _joined(clips: list[tuple[str, Facts]]) -> list[tuple[str, Facts]]:
    whole = clips[:1]
    for name, clip in clips[1:]:
        last_name, last = whole[-1]
        played = round(last["length"] * (last["speed"] or 1))
        rest = last | {"start": last["start"] + last["length"], "from": last["from"] + played}
        ending = {key: clip[key] for key in ("length", "fade out") if key in clip}
        if name == last_name and "fade out" not in last and _unfaded(rest) | ending == clip:
            last |= ending | {"length": last["length"] + clip["length"]}
        else:
            whole.append((name, clip))
    return whole


def _unfaded(clip: Facts) -> Facts:
    return {key: value for key, value in clip.items() if key != "fade in"}


def _filters(part: _Element) -> list[_Element]:
    """Those that do something. A link, such as a time remap, is one too."""
    return [each for each in part.iterchildren("filter", "link") if not _is_idle(each)]


def _is_idle(effect: _Element) -> bool:
    is_fader = _kind(effect) == "volume" and bool(_property(effect, "internal_added"))
    if is_fader and re.fullmatch(r"-?0(\.00\d*)?", _property(effect, "level")):
        return True
    return _property(effect, "disable") == "1" or _kind(effect) == "audiolevel"


def _kind(effect: _Element) -> str:
    return _property(effect, "kdenlive_id") or _property(effect, "mlt_service")


def _settings(part: _Element) -> Facts:
    texts = {each.get("name", ""): each.text for each in part.findall("property")}
    return {
        name: text
        for name, text in texts.items()
        if not _NOTED.fullmatch(name) and (name, text) != ("rotate", "0")
    }


def _property(part: _Element, name: str) -> str:
    return part.findtext(f"property[@name='{name}']") or ""
