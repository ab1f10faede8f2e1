"""A Kdenlive project's timeline. Times are in frames, and an end is the first frame left out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

RATE = 25

FADE_IN, FADE_OUT = "fade in", "fade out"
_FADES = {"fadein": FADE_IN, "fade_from_black": FADE_IN, "fadeout": FADE_OUT, "fade_to_black": FADE_OUT}


@dataclass(frozen=True)
class Clip:
    source: str
    """The name of its file."""
    start: int
    source_in: int
    length: int
    speed: float = 1
    effects: Mapping[str, int] = field(default_factory=dict)
    """Those that are switched on. A fade has its length, and any other 0."""

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True)
class Timeline:
    tracks: Mapping[str, Sequence[Clip]]
    """By their labels, such as V1."""
    guides: Mapping[int, str] = field(default_factory=dict)
    switched_off: Sequence[str] = ()
    """The tracks that are hidden or muted."""
    effects: Sequence[str] = ()
    """Of whole tracks, of the master and of clips in the bin."""


def timecode(frames: int) -> str:
    seconds, frame = divmod(frames, RATE)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}"


def read_timeline(snapshot: Snapshot, file: str) -> Timeline:
    """The sequence that the project was made with."""
    root = read_xml(snapshot, file)
    with parsing(file, "a Kdenlive project"):
        return _Project(root).timeline()


class _Project:
    def __init__(self, root: "_Element") -> None:
        self._parts = {part.get("id"): part for part in root}
        profile = root.find("profile")
        if profile is None or "main_bin" not in self._parts:
            raise ValueError("no profile or no bin")
        rate = int(profile.attrib["frame_rate_num"]) / int(profile.attrib["frame_rate_den"])
        if rate != RATE:
            raise ValueError(f"{rate:g} frames a second, where it had {RATE}")

    def timeline(self) -> Timeline:
        bin_ = self._parts["main_bin"]
        uuid = _property(bin_, "kdenlive:docproperties.uuid")
        listed = self._members(bin_, "entry")
        sequence = next((each for each in listed if _property(each, "kdenlive:uuid") == uuid), None)
        if sequence is None:
            raise ValueError("no first sequence")
        rows = [row for row in self._members(sequence, "track") if row.tag == "tractor"]
        audio = [row for row in rows if _property(row, "kdenlive:audio_track")]
        # Both kinds are counted from where they meet.
        labelled = {f"A{number}": row for number, row in enumerate(reversed(audio), 1)}
        labelled |= {f"V{number}": row for number, row in enumerate((r for r in rows if r not in audio), 1)}
        guides = json.loads(_property(sequence, "kdenlive:sequenceproperties.guides") or "[]")
        return Timeline(
            {label: sorted(self._clips(row), key=lambda clip: clip.start) for label, row in labelled.items()},
            {int(guide["pos"]): str(guide["comment"]) for guide in guides},
            [label for label, row in labelled.items() if row.find("track[@hide='both']") is not None],
            [name for part in (*rows, *listed) for name in _effects(part)],
        )

    def _members(self, parent: "_Element", tag: str) -> list["_Element"]:
        return [self._parts[each.get("producer")] for each in parent.findall(tag)]

    def _clips(self, row: "_Element") -> Iterator[Clip]:
        for playlist in self._members(row, "track"):
            start = 0
            for item in playlist:
                if item.tag == "blank":
                    start += _frames(item.get("length"))
                elif item.tag == "entry":
                    yield (clip := self._clip(item, start))
                    start = clip.end

    def _clip(self, entry: "_Element", start: int) -> Clip:
        producer = self._parts[entry.get("producer")]
        path = _property(producer, "warp_resource") or _property(producer, "resource")
        first, last = _frames(entry.get("in")), _frames(entry.get("out"))
        speed = float(_property(producer, "warp_speed") or 1)
        effects = _effects(entry)
        if _property(producer, "set.test_image") == _property(producer, "set.test_audio") == "1":
            effects["disabled"] = 0
        return Clip(
            PurePosixPath(path).name, start, round(first * abs(speed)), last + 1 - first, speed, effects
        )


def _effects(part: "_Element") -> dict[str, int]:
    effects = {}
    for each in part.findall("filter"):
        name = _property(each, "kdenlive_id")
        if not name or _property(each, "internal_added") or _property(each, "disable") == "1":
            continue
        length = _frames(each.get("out")) - _frames(each.get("in"))
        effects[_FADES.get(name, name)] = length if name in _FADES else 0
    return effects


def _property(part: "_Element", name: str) -> str:
    return part.findtext(f"property[@name='{name}']") or ""


def _frames(time: str | None) -> int:
    """MLT writes a number of frames, a clock's time or a timecode."""
    match (time or "0").split(":"):
        case [frames]:
            return int(frames)
        case [hours, minutes, seconds, *frames] if len(frames) < 2:
            whole = 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
            return round(whole * RATE) + sum(map(int, frames))
    raise ValueError(f"the time {time!r}")
