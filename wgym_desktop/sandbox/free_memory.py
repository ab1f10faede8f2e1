"""How much more memory this process may use. In a container, that is less than the machine has."""

import contextlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}
"""By controller, for cgroups 2 and 1: the limit, what is used, and the cache in that which can be dropped."""


def free_megabytes(root: Path = Path("/")) -> int:
    return min([psutil.virtual_memory().available, *_room_in_cgroups(root)]) // 2**20


def _room_in_cgroups(root: Path) -> Iterator[int]:
    for line in (root / "proc/self/cgroup").read_text().splitlines():
        _, controller, name = line.split(":", 2)
        group = PurePosixPath(name.lstrip("/"))
        for each in (group, *group.parents) if controller in _FILES else ():
            folder, (limit, used, cache) = root / "sys/fs/cgroup" / controller / each, _FILES[controller]
            with contextlib.suppress(OSError, ValueError):  # It is hidden, or its limit is "max".
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                taken = int((folder / used).read_text()) - int(counts.get(cache, 0))
                yield int((folder / limit).read_text()) - taken
