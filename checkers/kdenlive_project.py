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


@dataclass(frozen=True)
class Clip:
    source: str
    """The name of its file."""
    start: int
    source_in: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length
