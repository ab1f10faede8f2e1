"""Exporting, and opening a run that came from someone else."""

import json
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image
from PyQt6.QtWidgets import QFileDialog

from tests.pages import stored, sums
from wgym_desktop.cli import wgym
from wgym_desktop.export import formats
from wgym_desktop.export.page import page_of
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.runs import store
from wgym_desktop.runs.run import Run


@pytest.fixture
def run(tmp_path):
    return stored(tmp_path / "run", sums(1420))


def command(*arguments):
    return CliRunner().invoke(wgym, list(map(str, arguments)), catch_exceptions=False)


def page(folder):
    return page_of([Run.open(folder)], lambda progress: None)


def zipped(run, name="{}", more=(), compression=zipfile.ZIP_DEFLATED):
    path = run.folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", compression) as archive:
        for file in filter(Path.is_file, run.folder.rglob("*")):
            archive.writestr(name.format(file.relative_to(run.folder)), file.read_bytes())
        for member, content in more:
            archive.writestr(member, content)
    return path


def test_the_format_is_given_or_follows_from_the_suffix(run, tmp_path):
    said = json.loads(command("export", run.folder, "--out", tmp_path / "new/Run.HTML", "--json").stdout)
    assert said["format"] == "html" and Path(said["out"]).read_bytes().startswith(b"<!doctype html>")
    command("export", run.folder, "--format", "script", "--out", tmp_path / "steps")
    assert "# stage: a" in (tmp_path / "steps").read_text()
    command("export", run.folder, "--out", tmp_path / "run.gif", "--width", "480", "--speed", "8")
    assert Image.open(tmp_path / "run.gif").width == 480
    assert "Give --format" in command("export", run.folder, "--out", tmp_path / "steps").stderr
    assert "for films" in command("export", run.folder, "--out", tmp_path / "a.html", "--speed", "2").stderr


def test_a_failed_export_harms_nothing(run, tmp_path):
    for target in (run.folder, run.folder / "events.jsonl"):
        with pytest.raises(InputError, match="Name a"):
            command("export", run.folder, "--format", "script", "--out", target)
    (out := tmp_path / "kept.html").write_text("mine")
    (run.blobs.folder / run.steps[2].frame.patch).unlink()
    with pytest.raises(WgymError, match="damaged"):
        command("export", run.folder, "--out", out)
    assert out.read_text() == "mine" and sorted(tmp_path.iterdir()) == [out, run.folder]


def test_a_page_names_no_folder_of_the_machine_but_keeps_the_sandboxes(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "not-for-sharing-123")
    told = sums(1420)
    crash = events.Ended(reason="agent_crashed", detail='File "/srv/ada/tools/helper.py", line 3')
    told = Run(Path(), told.header, [crash if each is told.ended else each for each in told.events])
    words = {"agent": r"py:C:\Users\ada\bot.py:Bot", "task": "/opt/ada/sums", "task_source": "/opt/ada/sums"}
    run = stored(tmp_path / "run", told, instruction="Open /home/user/Desktop/input/a.db", **words)
    log = f"file://{run.folder}/files/x {Path.home()}/.cache/y /opt/ada/sums/input not-for-sharing-123"
    (run.folder / "app.log").write_text(log)
    text = json.dumps(json.loads(page(run.folder).split(b'id="data">')[1].split(b"<")[0]), ensure_ascii=False)
    assert not [each for each in ("ada", str(tmp_path), f"{Path.home()}/.", "not-for") if each in text]
    assert all(each in text for each in ("py:…/bot.py:Bot", "…/helper.py", "/home/user/Desktop/input/a.db"))


@pytest.mark.parametrize("name", ["{}", "run/{}", "home/ada/my runs/é/{}", "run\\{}", "../{}"])
def test_a_zip_reads_as_its_folder_and_is_never_unpacked(run, tmp_path, name):
    (run.folder / "app.log").write_text("A warning")
    junk = [("__MACOSX/run/._run.json", b"\0\5"), (".DS_Store", b"\0"), (name.format("files/run.json"), b"")]
    path, expected = (
        zipped(run, name, junk),
        (page(run.folder), command("explain", run.folder, "--json").stdout),
    )
    shutil.rmtree(run.folder)
    assert (page(path), command("explain", path, "--json").stdout) == expected
    assert f"wgym fork {path} --at 2" in command("explain", path).stdout
    assert list(tmp_path.iterdir()) == [path]


def test_a_zip_that_cannot_be_used_is_told_why(run, monkeypatch):
    def refused(path, why):
        with pytest.raises(InputError, match=why):
            Run.open(path.rename(path.with_name(f"{why}.zip")))

    refused(zipped(run, "one/{}", [("two/run.json", b"{}")]), "more than one run")
    refused(zipped(run, "{}.txt"), "has no run.json")
    refused(zipped(run, compression=zipfile.ZIP_BZIP2), "other than deflate")
    (cut := zipped(run)).write_bytes(cut.read_bytes()[:-100])
    refused(cut, "or a whole .zip of one")
    monkeypatch.setattr(store, "MAX_ZIP_BYTES", 2**20)
    refused(zipped(run, more=[("zeros", bytes(2**20))]), "unpacks to more than")
    monkeypatch.setattr(store, "MAX_FILE_BYTES", 2000)
    refused(zipped(run), "events.jsonl is larger than")


def test_no_link_brings_the_viewers_own_files_into_a_page(run, tmp_path):
    (secret := tmp_path / "secret").write_text("my own diary")
    link = zipfile.ZipInfo("app.log")
    link.external_attr = stat.S_IFLNK << 16
    archive = zipped(run, more=[(link, str(secret))])
    (run.folder / "app.log").symlink_to(secret)
    for place in (run.folder, archive):
        assert b"my own diary" not in page(place) and b"reached by a link" in page(place)
    for name in (f"blobs/{run.steps[0].frame.base}", "blobs", "events.jsonl"):
        own = (run.folder / name).rename(tmp_path / "own")
        (run.folder / name).symlink_to(own)
        with pytest.raises(InputError, match="reached by a link"):
            page(run.folder)
        (run.folder / name).unlink()
        own.rename(run.folder / name)


def test_reading_a_run_needs_nothing_of_linux_and_runs_nothing_that_it_names(tmp_path):
    (task := tmp_path / "task").mkdir()
    (task / "task.py").write_text("raise SystemExit('the task was loaded')")
    path = zipped(stored(tmp_path / "run", sums(1420), task_source=str(task), agent=f"py:{task}/task.py:A"))
    program = f"""
import sys
from wgym_desktop.cli import wgym
for words in (["explain"], ["compare", "{path}", "--out", "a.html"], ["export", "--out", "b.html"]):
    wgym.main([words[0], "{path}", *words[1:]], standalone_mode=False)
layers = ("xcffib", "wgym_desktop.desktops", "wgym_desktop.catalog", "wgym_desktop.sandbox.confine")
assert not [name for name in sys.modules if name.startswith(layers)]
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and (tmp_path / "b.html").exists(), done.stderr


def test_the_window_shows_the_log_of_a_zipped_run_and_follows_no_link_to_one(driver, run, tmp_path):
    inspector, log = driver.window.inspector, run.folder / "app.log"
    inspector.tabs.setCurrentWidget(inspector.log)
    log.write_text("It opened.")
    driver.window.show_run(Run.open(zipped(run)))
    assert inspector.log.toPlainText() == "It opened."
    log.symlink_to(log.rename(tmp_path / "elsewhere"))
    driver.window.show_run(Run.open(run.folder))
    assert "follows none" in inspector.log.toPlainText()


def test_the_window_exports_a_zipped_run(driver, run, tmp_path):
    window = driver.window
    window.show_run(Run.open(zipped(run)))
    assert "Wrong result in b, step 3" in driver.stages_text()
    window.tools.export.menu().actions()[0].trigger()
    dialog = driver.dialog(QFileDialog)
    dialog.focusWidget().setText(str(tmp_path / "shared"))
    dialog.accept()
    driver.until(lambda: window.statusBar().currentMessage().startswith("Wrote "))
    assert (tmp_path / "shared.html").read_bytes() == page(run.folder)


def test_a_folder_format_takes_many_runs_and_appears_whole_or_not_at_all(tmp_path, monkeypatch):
    def write(job, folder):
        (folder / job.run.header.id).write_bytes(job.run.blobs.read(job.run.steps[0].frame.base))

    monkeypatch.setitem(formats.FORMATS, "script", formats.Format("Frames", "", write))
    runs = [stored(tmp_path / "eval" / name / "1", sums(1420), id=name) for name in "ab"]
    stored(tmp_path / "eval/killed", Run(Path(), runs[0].header), id="killed")
    arguments = ("export", tmp_path / "eval", runs[0].folder, "--format", "script", "--json", "--out")
    said = command(*arguments, out := tmp_path / "out")
    assert sorted(each.name for each in out.iterdir()) == ["a", "b"]
    assert json.loads(said.stdout)["runs"] == 2 and "no score" in said.stderr
    with pytest.raises(InputError, match="new or empty"):
        command(*arguments, out)
    shutil.rmtree(runs[1].blobs.folder)
    with pytest.raises(WgymError, match="damaged"):
        command(*arguments, tmp_path / "other")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["eval", "out"]
    assert "takes one run" in command("export", *arguments[1:3], "--out", tmp_path / "a.html").stderr


@pytest.mark.parametrize(
    ("agent", "option"),
    [
        ("claude:claude-opus-5-5", ""),
        ("oracle:slip=b", " --agent oracle"),
        ("cmd:./mine --fast", " --agent 'cmd:./mine --fast'"),
        ("shell", " --agent human"),
    ],
)
def test_explain_offers_a_fork_that_can_succeed(tmp_path, agent, option):
    folder = stored(tmp_path / "run", sums(1420), agent=agent).folder
    assert command("explain", folder).stdout.endswith(f"wgym fork {folder} --at 2{option}\n")


def test_explain_does_not_offer_a_program_that_someone_elses_run_names(tmp_path):
    header = stored(tmp_path / "run", sums(1420), agent="cmd:./mine").folder / "run.json"
    header.write_text(header.read_text().replace("./mine", "./theirs"))
    assert command("explain", header.parent).stdout.endswith(" --at 2 --agent human\n")


def test_explain_offers_no_fork_of_a_run_on_the_host(tmp_path):
    folder = stored(tmp_path / "run", sums(1420), desktop="host").folder
    assert "wgym fork" not in command("explain", folder).stdout
