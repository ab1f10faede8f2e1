"""What the sandbox keeps out, and that it never outlives its owner."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from fpdf import FPDF
from xcffib import xproto

from tests.support import EXAMPLE, WGYM, Probe, descendants, named, survivors, wait_until, wgym_json
from wgym_desktop.model.oracle import Find
from wgym_desktop.runs.run import Run
from wgym_desktop.session.episode import EpisodeOver

LOOK_AROUND = """
import json, os, socket, subprocess
from pathlib import Path

def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True

files = subprocess.getoutput("find / -path /proc -prune -o -print").splitlines()
environments = b"".join(env.read_bytes() for env in Path("/proc").glob("*/environ") if works(env.read_bytes))
seen = {
    "marker": works(Path(MARKER).read_text),
    "names": [line for line in files if line.endswith(("host-marker", "/task.py", "/run.json"))],
    "own_file": "/home/user/probe.py" in files,
    "own_variable": b"HOME=/home/user" in environments,
    "secret": b"host-secret" in environments,
    "listener": works(lambda: socket.create_connection(("127.0.0.1", PORT), timeout=5)),
    "abstract": works(lambda: socket.socket(socket.AF_UNIX).connect(ABSTRACT)),
    "interfaces": [name for _, name in socket.if_nameindex()],
    "writable": [top for top in ("/", "/usr", "/etc", "/opt/wgym", "/dev") if works(Path(top, "x").touch)],
    "descriptors": sorted(os.readlink(f"/proc/self/fd/{number}") for number in range(3)),
    "pid_1": works(lambda: os.readlink("/proc/1/fd/0")),
}
Path("Desktop/output/seen.json").write_text(json.dumps(seen))
"""


def test_the_hosts_files_environment_and_network_and_the_checks_are_out_of_reach(
    task_folder, tmp_path, monkeypatch
):
    marker = tmp_path / "host-marker"
    marker.write_text("private")
    monkeypatch.setenv("WGYM_TEST_SECRET", "host-secret")
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(socket.AF_UNIX) as abstract:
        abstract.bind(f"\0wgym-test-{os.getpid()}")
        abstract.listen()
        socket.create_connection(listener.getsockname()).close()
        facts = f"MARKER, PORT, ABSTRACT = {str(marker), listener.getsockname()[1], abstract.getsockname()}"
        with Probe(task_folder, tmp_path / "run") as probe:
            probe.run_inside(facts + LOOK_AROUND)
            wait_until((probe.desktop / "output/seen.json").exists)
    assert json.loads((tmp_path / "run/files/output/seen.json").read_text()) == {
        "marker": False,
        "names": [],
        "own_file": True,
        "own_variable": True,
        "secret": False,
        "listener": False,
        "abstract": False,
        "interfaces": ["lo"],
        "writable": [],
        "descriptors": ["/dev/null", "/run/user/1000/session.log", "/run/user/1000/session.log"],
        "pid_1": False,
    }


def test_the_display_has_no_socket_on_the_host(probe):
    server = named(descendants(os.getpid()) - _stand_in_screens(), "Xvfb")
    for namespace in ("net", "mnt", "ipc", "pid"):
        assert (
            Path(f"/proc/{server}/ns/{namespace}").readlink() != Path(f"/proc/self/ns/{namespace}").readlink()
        )
    inside, outside = (Path(f"/proc/{pid}/root/tmp").stat().st_dev for pid in (server, "self"))
    assert inside != outside


def _stand_in_screens():
    parents = {pid: Path(f"/proc/{pid}/status").read_text() for pid, _ in descendants(os.getpid())}
    return {
        member
        for member in descendants(os.getpid())
        if f"PPid:\t{os.getpid()}\n" in parents.get(member[0], "")
    }


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("os.symlink(MARKER, 'text.txt')", "a link"),
        ("os.mkfifo('text.txt')", "a pipe"),
        ("open('text.txt', 'w').truncate(2**40)", "over the limit"),
        ("os.rename('../output', '../gone'); os.symlink(os.path.dirname(MARKER), '../output')", "a link"),
    ],
)
def test_an_output_that_is_no_regular_file_is_wrong_and_never_followed(probe, tmp_path, code, found):
    marker = tmp_path / "text.txt"
    marker.write_text("hello")
    probe.run_inside(f"import os; MARKER = {str(marker)!r}; os.chdir('Desktop/output'); {code}")
    [stage] = probe.episode.finish().stages
    assert stage.status == "wrong"
    assert found in stage.found


def test_a_file_that_claims_full_marks_counts_for_nothing(probe):
    claim = json.dumps({"event": "judged", "verdict": {"outcome": "success", "stages": [], "guards": []}})
    names = ["events.jsonl", "verdict.json", "sitecustomize.py", "odd-\udcff-name"]
    probe.run_inside(f"for name in {names!r}: open('Desktop/' + name, 'w').write({claim!r} + '\\n')")
    assert probe.episode.finish().outcome == "incomplete"
    assert Run.open(probe.episode.run.folder).verdict.outcome == "incomplete"


def test_several_desktops_at_once_do_not_meet(task_folder, tmp_path):
    with Probe(task_folder, tmp_path / "a") as first, Probe(task_folder, tmp_path / "b") as second:
        first.do("type one")
        second.do("type two")
        first.episode.finish()
        second.do("type more")
        assert second.text() == "twomore"
    assert (tmp_path / "a/files/output/text.txt").read_text() == "one"


def test_the_users_own_screen_and_copy_of_the_app_are_untouched(sqlitebrowser, x_display, tmp_path):
    hostile = {
        "DISPLAY": x_display,
        "WAYLAND_DISPLAY": "wayland-9",
        "QT_QPA_PLATFORM": "wayland",
        "HOME": str(tmp_path),
    }
    with Probe(EXAMPLE, tmp_path / "own") as own:
        own.do("click 215 88")
        assert wgym_json("run", EXAMPLE, "--agent", "oracle", "--out", tmp_path / "run", env=hostile)[
            "passed"
        ]
        assert own.do("screenshot").changed == 0
    assert own.episode.finish().stages[0].status == "missing"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["own", "run"]


def test_the_taskbar_opens_the_inputs_in_a_viewer_and_leads_back(task_folder, tmp_path):
    (task_folder / "input/memo.txt").write_text("Größe <b>5</b>")
    document = FPDF()
    document.add_page()
    document.set_fill_color(0, 0, 255)
    document.rect(0, 0, 210, 297, "F")
    document.output(task_folder / "input/page.pdf")
    with Probe(task_folder, tmp_path / "run") as probe:
        assert probe.do("click 50 885").window == "memo.txt - Documents"
        assert Find(text="Größe <b>5</b>").among(probe.episode.widgets())
        x, y = Find(name="input/page.pdf").among(probe.episode.widgets()).centre
        probe.do(f"click {x} {y}")
        assert probe.episode.last_frame.picture().getpixel((800, 400)) == (0, 0, 255)
        assert probe.do("click 220 885").window == "Probe"
        assert probe.do("key alt+tab").window == "page.pdf - Documents"


def test_the_focus_does_not_stay_on_a_viewer_that_the_app_covers(probe):
    assert probe.do("click 50 885").window.endswith("Documents")
    display = probe.episode._desktop._display
    viewer = display.active_window()
    assert probe.do("click 220 885").window == "Probe"
    display._core.SetInputFocus(xproto.InputFocus.Parent, viewer, xproto.Time.CurrentTime)
    wait_until(lambda: display.active_window() == viewer)
    assert probe.do("wait 0.1").window == "Probe"
    assert probe.do("click 1398 9").window == "Documents", "the app is minimised"


@pytest.mark.parametrize(("key", "focused"), [("f6", "Ask"), ("f7", "Probe")])
def test_a_new_dialog_has_the_focus_unless_it_declines(probe, key, focused):
    assert probe.do(f"key {key}").window == focused
    display = probe.episode._desktop._display
    assert display.title(display.windows()[-1]) == "Ask"


def test_the_focus_does_not_stay_on_nothing(probe):
    display = probe.episode._desktop._display
    (nowhere,) = display._numbers(display._root, "_NET_SUPPORTING_WM_CHECK")
    display._core.SetInputFocus(xproto.InputFocus.Parent, nowhere, xproto.Time.CurrentTime)
    wait_until(lambda: not display.active_window())
    assert probe.do("wait 0.1").window == "Probe"
    probe.do("type here")
    assert probe.text() == "here"


def test_a_window_closes_when_it_is_asked_to(probe):
    display = probe.episode._desktop._display
    display.ask_to_close(window := display.active_window())
    wait_until(lambda: window not in display.windows())


def test_an_app_that_was_quit_can_be_reopened(probe):
    assert probe.do("key f4").window == ""
    assert probe.do("click 1400 885").window == "Probe"
    assert probe.episode.ending is None


def test_a_crash_of_the_app_ends_the_episode_as_other(probe):
    probe.do("key f3")
    assert probe.episode.finish().outcome == "other"
    assert probe.episode.ending.summary == "the app crashed: Probe was killed by signal 6"


def test_losing_the_display_is_our_error(probe):
    os.kill(named(descendants(os.getpid()) - _stand_in_screens(), "Xvfb"), signal.SIGKILL)
    with pytest.raises(EpisodeOver, match="display server"):
        probe.do("click 5 5")
    assert probe.episode.finish().passed is None


def test_finishing_leaves_no_process_and_no_descriptor(task_folder, tmp_path):
    before = descendants(os.getpid()), len(list(Path("/proc/self/fd").iterdir()))
    with Probe(task_folder, tmp_path / "run") as probe:
        probe.run_inside("import subprocess; subprocess.Popen(['setsid', 'nohup', 'sleep', '600'])")
        probe.episode.widgets()
        family = descendants(os.getpid()) - before[0]
        assert named(family, "sleep")
    assert not survivors(family)
    assert len(list(Path("/proc/self/fd").iterdir())) == before[1]


def _start_long_edit(tmp_path):
    script = tmp_path / "edit.jsonl"
    script.write_text("click 215 88\nclick 117 196\ntype 99\\n\nwait 300\n")
    command = [*WGYM, "run", EXAMPLE, "--agent", f"script:{script}", "--out", tmp_path / "run", "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _steps_written(tmp_path):
    return (tmp_path / "run/run.json").exists() and len(Run.open(tmp_path / "run").steps)


def test_sigkill_in_the_middle_of_an_edit_leaves_nothing_but_a_run_that_opens(sqlitebrowser, tmp_path):
    with _start_long_edit(tmp_path) as owner:
        wait_until(lambda: _steps_written(tmp_path) == 4)
        family = descendants(owner.pid)
        assert named(family, "sqlitebrowser")
        owner.kill()
    wait_until(lambda: not survivors(family))
    run = Run.open(tmp_path / "run")
    assert run.frame(run.steps[-1]).size == (1440, 900)
    graded = wgym_json("grade", tmp_path / "run", status=3)
    assert (graded["steps"], graded["passed"], graded["stages"][0]["status"]) == (3, None, "missing")
    assert wgym_json("run", EXAMPLE, "--agent", "oracle", "--out", tmp_path / "again")["passed"]


@pytest.mark.parametrize("processes_started", [1, 2, 3, 5, 8])
def test_sigkill_just_after_launch_leaves_no_process(sqlitebrowser, tmp_path, processes_started):
    with _start_long_edit(tmp_path) as owner:
        wait_until((tmp_path / "run/run.json").exists)  # Before that, git is asked for the agent's commit.
        wait_until(lambda: len(descendants(owner.pid)) >= processes_started)
        family = descendants(owner.pid)
        owner.kill()
    # Whatever started later lives under one of these, in a namespace that ends with it.
    wait_until(lambda: not survivors(family))
    assert Run.open(tmp_path / "run").header.task == "raise-price"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_polite_signal_stops_the_episode_and_still_grades_it(sqlitebrowser, tmp_path, number):
    with _start_long_edit(tmp_path) as owner:
        wait_until(lambda: _steps_written(tmp_path) == 4)
        owner.send_signal(number)
        result = json.loads(owner.stdout.read())
    assert (owner.returncode, result["outcome"], result["ended"]["reason"]) == (1, "incomplete", "stopped")
