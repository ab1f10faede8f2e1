"""`wgym runs` and `wgym clean`."""

import os
import shutil
import time

import pytest

from tests.diagnosis.stories import story
from tests.scored_runs import scored
from tests.support import wgym, wgym_json
from wgym_desktop.runs.writer import RunWriter
from wgym_desktop.sandbox.home import scratch


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WGYM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def run_at(path, task="books", **header):
    [made] = scored(path.parent / ".new", "mine", task, "+", **header)
    return made.rename(path)


def test_runs_are_listed_newest_first_and_chosen_by_task_and_label(home):
    assert wgym_json("runs", status=0) == []
    first = run_at(home / "runs/20260101-000000-books-abcd", label="before")
    second = run_at(home / "runs/20260102-000000-maps-abcd", "maps")
    (run_at(home / "runs/damaged") / "run.json").write_text("{")

    def listed(*options):
        return [each["run"] for each in wgym_json("runs", *options, status=0)]

    assert listed() == [str(second), str(first)]
    assert listed("--task=books") == listed("--label=before") == listed(first) == [str(first)]
    done = wgym("runs", status=0)
    assert "success" in done.stdout and "damaged" in done.stderr


def test_a_label_is_recorded(task_folder, tmp_path):
    wgym("run", task_folder, "--agent=noop", "--label=try 1", "--out", tmp_path / "run")
    assert [each["label"] for each in wgym_json("runs", tmp_path, "--task", task_folder)] == ["try 1"]


def test_clean_frees_only_what_wgym_made_and_nobody_is_using(home, tmp_path):
    old, new = (run_at(home / f"runs/2026010{day}-000000-books-abcd") for day in (1, 2))
    for path in old.rglob("*"):
        os.utime(path, (0, time.time() - 10 * 86400))
    caches = [home / "made" / ("a" * 64), home / "oracles" / ("b" * 16) / "version"]
    theirs = [
        home / name for name in ("made/cake.txt", "runs/notes/a.txt", "downloads/a.pdf", "guides/a.zip")
    ]
    annotated = run_at(home / "runs/20260103-000000-books-abcd")
    for path in (*caches, *theirs, annotated / "notes.md"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("12345")
    outside = run_at(tmp_path / "outside")
    (home / "runs/20260104-000000-books-abcd").symlink_to(outside)
    playing = RunWriter(home / "runs/20260105-000000-books-abcd", story().header)
    kept = [*theirs, annotated, outside / "run.json", run_at(home / "runs/my-best"), playing.run.folder]

    with scratch() as busy:
        planned = wgym_json("clean", "--dry-run", status=0)
        assert old.exists() and planned["freed"] > 10
        freed = wgym_json("clean", "--older-than=7", status=0)["freed"]
        assert [path.exists() for path in (old, new, *caches)] == [False, True, True, True]
        assert freed + wgym_json("clean", status=0)["freed"] == planned["freed"]
        assert busy.exists()
    assert not any(path.exists() for path in (new, *caches))
    assert all(path.exists() for path in kept)
    shutil.rmtree(home)
    assert "Freed 0.0 kB" in wgym("clean", status=0).stdout and not home.exists()
