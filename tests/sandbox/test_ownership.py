"""What wgym may delete and overwrite, and what it must leave."""

import shutil
import signal
import subprocess
import uuid

import pytest

from tests.scored_runs import scored
from tests.support import EXAMPLE, REPOSITORY, STORED, WGYM, wait_until, wgym
from wgym_desktop.catalog.listing import task_listing


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_home_that_holds_other_work_loses_none_of_it(tmp_path, settings_file, monkeypatch):
    theirs = [
        "scratch/thesis/one.tex",
        f"scratch/{uuid.uuid4().hex}/files/a",
        "scratch/a.txt",
        "tasks.json",
    ]
    for name in theirs:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    monkeypatch.setenv("WGYM_HOME", str(tmp_path))
    settings_file.write_text(f"packs = ['{REPOSITORY}/examples/acme']")
    task_listing(pytest.fail)
    wgym("show", EXAMPLE / "input/shop.db", status=0)
    assert before.items() <= contents(tmp_path).items()
    assert contents(tmp_path / "scratch").items() <= before.items()


def test_no_out_overwrites_a_run_an_evaluation_a_task_or_the_settings(tmp_path, settings_file):
    one, other = scored(tmp_path / "runs", "mine", "books", "+w")
    zipped = shutil.make_archive(tmp_path / "b", "zip", other)
    (manifest := tmp_path / "runs/evaluation.json").write_text("{}")
    task = shutil.copytree(STORED / "declared-task", tmp_path / "task")
    (link := tmp_path / "link.csv").symlink_to(other / "events.jsonl")
    settings_file.write_text("agent = 'noop'")
    before = contents(tmp_path)
    report, script = ["report", one, "--format", "csv"], ["export", one, "--format", "script"]
    for command, out in [
        (report, one / "events.jsonl"),
        (report, zipped),
        (report, link),
        (report, task / "input/parts.csv"),
        (report, settings_file),
        (script, other / "events.jsonl"),
        (script, manifest),
        (script, task / "price.jsonl"),
        (script, task / "checks.py"),
        (["compare", one, other], task / "input/new.html"),
        (["export", one, "--format", "atif"], other / "blobs/new"),
        (["run", EXAMPLE, "--agent", "noop"], other / "files/new"),
        (["eval", EXAMPLE, "--agent", "noop"], task / "input/new"),
        (["new", "--app", "calc"], None),
    ]:
        destination = ["--out", out] if out else [other / "blobs/new"]
        assert "Name another" in wgym(*command, *destination, status=2).stderr
    assert contents(tmp_path) == before
    for out in (one / "report.csv", tmp_path / "runs/report.csv", task / "report.csv") * 2:
        wgym(*report, "--out", out, status=0)


def test_an_export_into_the_working_folder_does_not_replace_it(tmp_path):
    before = tmp_path.stat().st_ino
    wgym("export", STORED / "run", "--format", "atif", "--out", tmp_path, status=0)
    assert tmp_path.stat().st_ino == before
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_export_that_is_ended_leaves_nothing(tmp_path, number):
    command = ["export", STORED / "run", "--speed", "0.1", "--out", tmp_path / "run.mp4"]
    with subprocess.Popen([*WGYM, *command], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: list(tmp_path.glob(".wgym-*/**/run.mp4")))
        process.send_signal(number)
    if number == signal.SIGKILL:  # Nothing can run then, so the next export sweeps up.
        wgym("export", STORED / "run", "--out", tmp_path / "run.jsonl", status=0)
        (tmp_path / "run.jsonl").unlink()
    assert list(tmp_path.iterdir()) == []
