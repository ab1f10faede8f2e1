"""A run stores what changed, checks read true copies, and a killed run leaves no part of a file."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Probe, probe_task, wgym
from wgym_desktop.model.events import Checked
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import snapshot_blobs, unpack_snapshot

KILLED_AT_EACH_MOMENT = """
import itertools, os, signal, sys
from pathlib import Path
from wgym_desktop.runs.blobs import Blobs

for moment in itertools.count():
    (blobs := Blobs(Path(sys.argv[1], str(moment)))).folder.mkdir(parents=True)
    if not os.fork():
        calls = itertools.count()
        sys.setprofile(lambda *_: next(calls) == moment and os.kill(os.getpid(), signal.SIGKILL))
        blobs.add(b"content" * 2000)
        os._exit(0)
    if not os.wait()[1]:
        break
"""

CHECKS_THAT_WRITE = """
import functools, os, shutil, sqlite3
from wgym_desktop.model.results import passed, wrong
from wgym_desktop.model.task import Guard, Stage, Workflow

def keep_time(path):
    before = path.stat()
    path.write_text("X")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

WRITES = [
    lambda top: (top / "input/a/b/0").write_text("X"),
    lambda top: keep_time(top / "input/a/b/0"),
    lambda top: (top / "input/a/b/0").unlink(),
    lambda top: (top / "input/a/b/0").chmod(0),
    lambda top: (top / "input/a/b/1").replace(top / "input/a/b/0"),
    lambda top: ((top / "input/a/b/0").unlink(), (top / "input/a/b/0/c").mkdir(parents=True)),
    lambda top: ((top / "input/a/b/0").unlink(), (top / "input/a/b/0").symlink_to("1")),
    lambda top: sqlite3.connect(top / "input/a/new.db").execute("create table t(c)"),
    lambda top: (top / "new/empty").mkdir(parents=True),
    lambda top: (top.parent / "unzipped").mkdir(exist_ok=True),
    lambda top: shutil.rmtree(top / "input/a"),
]

def intact_and_then(write):
    def check(now, start):
        for top in (now.folder, start.folder):
            names = {*os.listdir(top.parent), *os.listdir(top), *os.listdir(top / "input/a")}
            first = [(top / f"input/a/b/{n}") for n in "01"]
            found = (names - {"output"}, [(each.read_text(), each.stat().st_mode & 0o600) for each in first])
            if found != ({"now", "start", "input", "b"}, [("0", 0o600), ("1", 0o600)]):
                return wrong("the copy", expected="no change", found=found)
        write(now.folder), write(start.folder)
        return passed()
    return check

@functools.cache
def remembered(path):
    return path.read_text()

def says_ab(now, start):
    text = remembered(now.file("output/text.txt"))
    return passed() if text == "ab" else wrong("the text", expected="ab", found=text)

def build(seed):
    guards = [Guard(f"g{number}", "", intact_and_then(write)) for number, write in enumerate(WRITES)]
    return Workflow("Type ab.", [Stage("ab", "", says_ab)], guards=guards)
"""

SAYS_WHEN_IT_WAS_COPIED = """
from wgym_desktop.model.results import wrong
from wgym_desktop.model.task import Stage, Workflow

def copied(now, start):
    times = [each.file("input/a/b/0").stat().st_ctime_ns for each in (now, start)]
    return wrong("it", expected=sorted(path.name for path in now.folder.iterdir()), found=times)

def build(seed):
    return Workflow("Type.", [Stage("copied", "", copied)])
"""


def with_files(task, count):
    (task / "input/a/b").mkdir(parents=True)
    for number in range(count):
        (task / f"input/a/b/{number}").write_text(str(number))
    return task


def test_sigkill_at_any_moment_of_storing_a_blob_leaves_it_whole_or_leaves_nothing(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_MOMENT, tmp_path], check=True)
    left = {
        tuple((len(path.name), path.read_bytes() == b"content" * 2000) for path in folder.iterdir())
        for folder in tmp_path.glob("*/blobs")
    }
    assert left == {(), ((64, True),)}


def test_saves_of_a_large_file_store_what_changed_and_each_opens_again(task_folder, tmp_path):
    chance = random.Random(0)
    versions = [b"".join(b"%d,open,nothing to add\n" % chance.randrange(10**6) for _ in range(100_000))]
    (task_folder / "input/table").write_bytes(versions[0])
    with Probe(task_folder, tmp_path / "run") as probe:
        for number in range(6):
            # Each shifts all the rest. The last is a Save As.
            versions.append(versions[-1][:50] + chance.randbytes(10_000 * number + 1) + versions[-1][50:])
            (probe.desktop / ("input/table" if number < 5 else "input/table2")).write_bytes(versions[-1])
            probe.do("screenshot")
        probe.do("type hello")
    run = Run.open(tmp_path / "run")
    assert sum(path.stat().st_size for path in run.blobs.folder.iterdir()) < len(versions[0]) / 2
    assert (run.folder / "files/input/table2").read_bytes() == versions[-1]

    with (run.folder / "files/input/table").open("r+b") as edited:
        edited.write(b"by hand")
    zipped = Run.open(Path(shutil.make_archive(tmp_path / "sent", "zip", run.folder)))
    for step, version in zip(zipped.steps, versions, strict=False):
        copy = unpack_snapshot(zipped.blobs, step.snapshot, tmp_path / f"step-{step.index}")
        assert max((copy.folder / "input").iterdir()).read_bytes() == version

    # As validation keeps a run.
    needed = {
        *snapshot_blobs(run.blobs, run.steps[0].snapshot),
        *snapshot_blobs(run.blobs, run.ended.snapshot),
    }
    for path in run.blobs.folder.iterdir():
        if path.name not in needed:
            path.unlink()
    wgym("grade", run.folder, "--task", task_folder, status=0)


def test_an_untouched_file_is_neither_opened_nor_copied_again_at_each_step(base_root, tmp_path, monkeypatch):
    task = with_files(probe_task(tmp_path / "task", SAYS_WHEN_IT_WAS_COPIED), 2)
    with Probe(task, tmp_path / "run") as probe, monkeypatch.context() as patch:
        opened, real = [], os.open
        patch.setattr(
            os, "open", lambda path, *rest, **more: opened.append(path) or real(path, *rest, **more)
        )
        probe.do("type a", "type b")
        probe.episode.checked()
        shutil.rmtree(probe.desktop / "output")
        probe.do("screenshot")
    results = [checked.results[0] for checked in probe.episode.run.all(Checked)]
    assert len({result.found for result in results}) == 1
    assert ("text.txt" in opened, "0" in opened) == (True, False)
    assert ["output" in result.expected for result in results[-2:]] == [True, False]


@pytest.mark.parametrize("files", [2, 520], ids=["looked over", "watched"])
def test_no_check_sees_what_another_wrote_or_what_it_remembers_of_an_earlier_step(base_root, tmp_path, files):
    task = with_files(probe_task(tmp_path / "task", CHECKS_THAT_WRITE), files)
    with Probe(task, tmp_path / "run") as probe:
        probe.do("type a", "type b")
    run = probe.episode.run
    assert {result.summary for checked in run.all(Checked) for result in checked.results[1:]} == {"passing"}
    assert run.verdict.passed
