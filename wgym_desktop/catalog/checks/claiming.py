"""What a check is shown, to say which changes it is about."""

from dataclasses import dataclass, field
from typing import Any, Self

from wgym_desktop.model.facts import Facts, plain
from wgym_desktop.model.snapshot import Snapshot


@dataclass(frozen=True)
class Edit:
    """One file, now and at the start."""

    now: Snapshot
    start: Snapshot
    after: Facts
    before: Facts
    shared: dict[str, Any] = field(default_factory=dict)
    """What one check has worked out, for the next."""

    @classmethod
    def of(cls, reader: Any, file: str, now: Snapshot, start: Snapshot) -> Self:
        if hasattr(reader, "read_pair"):
            after, before = reader.read_pair(now, start, file)
        else:
            after, before = reader.read(now, file), reader.read(start, file)
        return cls(now, start, plain(after) or {}, plain(before) or {})
