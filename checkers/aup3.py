"""Audacity projects: SQLite, holding blocks of samples and an XML document in a binary form."""

import functools
import sqlite3
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.sound import MAX_SECONDS, RATE, Samples
from wgym_desktop.checkers.sound_mix import Mix
from wgym_desktop.checkers.sqlite import database
from wgym_desktop.model.snapshot import Snapshot

INT16 = 0x20001
_SAMPLES = {INT16: ("<i2", 2**15), 0x40001: ("<i4", 2**23), 0x4000F: ("<f4", 1)}
"""The type and the full scale of each sample format."""
_HIGHEST_RATE = 384_000


class Field(IntEnum):
    """The byte that opens each part of the document, as in Audacity's ProjectSerializer.cpp."""

    CHARACTER_SIZE, START, END, STRING, INT, BOOL, LONG, LONG_LONG, SIZE, FLOAT, DOUBLE = range(11)
    DATA, RAW, NAME = 11, 12, 15


NUMBERS = {
    Field.INT: "<i",
    Field.BOOL: "<?",
    Field.LONG: "<i",
    Field.LONG_LONG: "<q",
    Field.SIZE: "<I",
    Field.FLOAT: "<f4x",
    Field.DOUBLE: "<d4x",
}


@dataclass(frozen=True)
class Element:
    tag: str
    values: dict[str, Any] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]


class Label(NamedTuple):
    title: str
    start: float
    end: float


@dataclass(frozen=True)
class Project:
    mix: Mix
    """With trims, envelopes, volume, pan, mute and solo, and without real-time effects."""
    labels: list[Label]


def read_project(snapshot: Snapshot, file: str) -> Project:
    """As it was last saved. The autosave table, which holds later edits, is not read."""
    with database(snapshot, file) as connection, parsing(file, "an Audacity project"):
        saved = connection.execute("select dict, doc from project").fetchone()
        if not saved:
            raise ValueError("one that was never saved")
        [root] = _decoded(b"".join(saved)).all("project")
        labels = [label.values for track in root.all("labeltrack") for label in track.all("label")]
        return Project(
            _mix_of(_mixed(root, connection).astype(np.float32).tobytes()),
            [Label(str(each["title"]), float(each["t"]), float(each["t1"])) for each in labels],
        )


@functools.lru_cache(4)
def _mix_of(samples: bytes) -> Mix:
    """Every stage reads the same project, and a mix remembers what has been found in it."""
    return Mix(np.frombuffer(samples, np.float32))


def _decoded(document: bytes) -> Element:
    stream, open_elements, encoding = BytesIO(document), [Element("")], "utf-8"
    names: dict[int, str] = {}

    def number(layout: str) -> Any:
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))[0]

    def text(length_layout: str) -> str:
        return stream.read(number(length_layout)).decode(encoding)

    while byte := stream.read(1):
        match kind := Field(byte[0]):
            case Field.CHARACTER_SIZE:
                encoding = {1: "utf-8", 2: "utf-16-le", 4: "utf-32-le"}[number("B")]
            case Field.NAME:
                key = number("<H")
                names[key] = text("<H")
            case Field.DATA | Field.RAW:
                text("<I")
            case Field.START:
                open_elements[-1].children.append(element := Element(names[number("<H")]))
                open_elements.append(element)
            case Field.END:
                number("<H")
                open_elements.pop()
            case _:
                name = names[number("<H")]
                open_elements[-1].values[name] = text("<I") if kind == Field.STRING else number(NUMBERS[kind])
    return open_elements[0]


def _mixed(root: Element, connection: sqlite3.Connection) -> Samples:
    mix = np.zeros(0)
    for track, volume in _audible(root.all("wavetrack")):
        for clip in track.all("waveclip"):
            first, samples = _played(clip, track.values["rate"], connection)
            mix = np.pad(mix, (0, max(0, first + len(samples) - len(mix))))
            mix[first : first + len(samples)] += samples * volume
    return mix


def _audible(tracks: list[Element]) -> Iterator[tuple[Element, float]]:
    """Each with its share of the mean of both speakers. A stereo track is stored as two, the first linked."""
    soloing, is_right = any(track.values.get("solo") for track in tracks), False
    for track in tracks:
        values = track.values
        is_left, pan = bool(values.get("linked")) and not is_right, values.get("pan", 0)
        left, right = min(1, 1 - pan) * (not is_right), min(1, 1 + pan) * (not is_left)
        if values.get("solo") if soloing else not values.get("mute"):
            yield track, values.get("gain", 1) * (left + right) / 2
        is_right = is_left


def _played(clip: Element, rate: float, connection: sqlite3.Connection) -> tuple[int, Samples]:
    """Where in the mix the clip starts, and its samples. A stretched one changes pitch here."""
    [sequence] = clip.all("sequence")
    offset, count = clip.values["offset"], sequence.values["numsamples"]
    step = clip.values.get("clipStretchRatio", 1) / rate
    start = max(0, offset + clip.values.get("trimLeft", 0))
    end = offset + count * step - clip.values.get("trimRight", 0)
    if end > MAX_SECONDS or count > MAX_SECONDS * _HIGHEST_RATE:
        raise ValueError(f"one of more than {MAX_SECONDS} seconds")
    stored = np.zeros(count + 1, np.float32)
    for block in sequence.all("waveblock"):
        if (key := block.values["blockid"]) > 0:  # The others are silence.
            query = "select sampleformat, samples from sampleblocks where blockid = ?"
            [(form, data)] = connection.execute(query, [key])
            samples = np.frombuffer(data, _SAMPLES[form][0]) / _SAMPLES[form][1]
            stored[block.values["start"] :][: len(samples)] = samples
    times = np.arange(first := round(start * RATE), round(end * RATE)) / RATE - offset
    played = np.interp(times / step, np.arange(len(stored)), stored)
    if points := [point.values for each in clip.all("envelope") for point in each.all("controlpoint")]:
        played *= np.exp(np.interp(times, [p["t"] for p in points], np.log([p["val"] for p in points])))
    return first, played
