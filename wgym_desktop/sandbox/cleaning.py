"""What wgym's home folder holds, other than installed apps, and how much of it can go."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.sandbox.home import home
from wgym_desktop.sandbox.ownership import KINDS, own_entries, remove_unless_in_use, unless_in_use


@dataclass(frozen=True)
class DiskUsage:
    kind: str
    count: int
    size: int
    old: dict[Path, int]
    """What may go, with its size."""

    @property
    def freeable(self) -> int:
        return sum(self.old.values())

    def free(self) -> int:
        return sum(size for entry, size in self.old.items() if remove_unless_in_use(entry))


def disk_usage(days: float) -> list[DiskUsage]:
    usage, cutoff = [], time.time() - days * 86400
    for kind in KINDS:
        sizes, old = [], {}
        for entry in own_entries(home() / kind, kind):
            with contextlib.suppress(FileNotFoundError):  # Its owner has just removed some of it.
                found = [
                    path.lstat()
                    for path in (entry, *entry.rglob("*"))
                    if path.name != "lock" and not path.is_dir()
                ]
                sizes.append(sum(each.st_size for each in found))
                with contextlib.suppress(OSError), unless_in_use(entry):
                    if max((each.st_mtime for each in found), default=0) <= cutoff:
                        old[entry] = sizes[-1]
        usage.append(DiskUsage(kind, len(sizes), sum(sizes), old))
    return usage
