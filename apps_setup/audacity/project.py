"""Writing the project that a workflow opens with."""

import sqlite3
import struct
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wgym_desktop.apps_setup.audacity.gestures import PIXELS_A_SECOND, TRACK_HEIGHT
from wgym_desktop.apps_setup.audacity.sounds import pcm
from wgym_desktop.checkers.audio.mix import RATE, Samples
from wgym_desktop.checkers.aup3.document import INT16, NUMBERS, Element, Field

_SCHEMA = f"""
pragma application_id = {int.from_bytes(b"AUDY")};
pragma user_version = {int.from_bytes(bytes([3, 7, 0, 0]))};
create table project (id integer primary key, dict blob, doc blob);
create table autosave (id integer primary key, dict blob, doc blob);
create table sampleblocks (
    blockid integer primary key autoincrement, sampleformat integer, summin real, summax real, sumrms real,
    summary256 blob, summary64k blob, samples blob
);
"""
_BLOCK_SAMPLES = 2**19
_FIELDS = {bool: Field.BOOL, int: Field.LONG_LONG, float: Field.DOUBLE}


class Clip(NamedTuple):
    name: str
    start: float
    samples: Samples
    """They must fit in one block, which is 32 seconds."""


def write_project(path: Path, tracks: Mapping[str, Sequence[Clip]]) -> None:
    """Mono tracks by name. The same ones give the same bytes."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(_SCHEMA)
        settings = {"height": TRACK_HEIGHT, "rate": float(RATE), "sampleformat": INT16}
        children = [
            Element("wavetrack", {"name": name, **settings}, [_stored(clip, connection) for clip in clips])
            for name, clips in tracks.items()
        ]
        view = {"sel0": 0.0, "sel1": 0.0, "h": 0.0, "zoom": float(PIXELS_A_SECOND), "rate": float(RATE)}
        versions = {"version": "1.3.0", "audacityversion": "3.7.0"}
        root = Element("project", {**versions, **view}, children)
        connection.execute("insert into project values (1, ?, ?)", _encoded(root))


def _stored(clip: Clip, connection: sqlite3.Connection) -> Element:
    samples = clip.samples
    whole = [float(value) for value in _summary(samples, len(samples))[0]]
    padded = np.pad(samples, (0, -len(samples) % 2**16))
    summaries = [_summary(padded, size).tobytes() for size in (2**8, 2**16)]
    row = [INT16, *whole, *summaries, pcm(samples)]
    key = connection.execute("insert into sampleblocks values (null, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    sizes = {"maxsamples": _BLOCK_SAMPLES, "sampleformat": INT16, "numsamples": len(samples)}
    sequence = Element("sequence", sizes, [Element("waveblock", {"start": 0, "blockid": key})])
    return Element("waveclip", {"offset": float(clip.start), "name": clip.name}, [sequence])


def _summary(samples: Samples, size: int) -> Samples:
    """What Audacity draws from: the least, the greatest and the RMS of each run of samples."""
    runs = samples.reshape(-1, size)
    return np.column_stack([runs.min(axis=1), runs.max(axis=1), np.sqrt((runs**2).mean(axis=1))]).astype(
        "<f4"
    )


def _encoded(root: Element) -> tuple[bytes, bytes]:
    """The dictionary of names, and the document."""
    names: dict[str, int] = {}

    def opening(kind: Field, name: str) -> bytes:
        return struct.pack("<BH", kind, names.setdefault(name, len(names)))

    def text(length_layout: str, value: str) -> bytes:
        return struct.pack(length_layout, len(value.encode())) + value.encode()

    def attribute(name: str, value: str | float) -> bytes:
        if isinstance(value, str):
            return opening(Field.STRING, name) + text("<I", value)
        kind = _FIELDS[type(value)]
        return opening(kind, name) + struct.pack(NUMBERS[kind], value)

    def element(each: Element) -> bytes:
        inside = [*(attribute(*pair) for pair in each.values.items()), *map(element, each.children)]
        return b"".join([opening(Field.START, each.tag), *inside, opening(Field.END, each.tag)])

    document = element(root)
    entries = (opening(Field.NAME, name) + text("<H", name) for name in list(names))
    return b"".join([bytes([Field.CHARACTER_SIZE, 1]), *entries]), document
