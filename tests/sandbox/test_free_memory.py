"""A container's limit on memory, in both layouts of cgroups."""

import pytest

from wgym_desktop.sandbox.free_memory import free_megabytes

MB = 2**20
SECOND = ("0::/box/job", "box", "memory.max", "memory.current", "inactive_file")
FIRST = ("4:memory:/box", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")


@pytest.mark.parametrize(("line", "group", "limit", "used", "cache"), [SECOND, FIRST])
def test_the_limit_of_an_enclosing_group_counts(tmp_path, line, group, limit, used, cache):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"1:cpu:/\n{line}\n")
    (folder := tmp_path / "sys/fs/cgroup" / group).mkdir(parents=True)
    (folder / "memory.stat").write_text(f"{cache} {5 * MB}\n")
    (folder / used).write_text(f"{30 * MB}\n")
    (folder / limit).write_text(f"{40 * MB}\n")
    assert free_megabytes(tmp_path) == 15
    (folder / limit).write_text("max\n")
    assert free_megabytes(tmp_path) > 40
