"""What only the host desktop has: a person, an overlay and the user's own set-up. See also test_input.py.

An X server stands in for the user's screen, and the test plays the person.
"""

import contextlib
import json
import os
import struct
import subprocess
import sys

import mss
import numpy as np
import pytest
import xcffib.randr

from tests.support import PROBE, WGYM, descendants, survivors, wait_until, wgym, wgym_json, x_server
from wgym_desktop.desktops.host.monitor import BAR_EDGE
from wgym_desktop.desktops.keyboard import Keyboard
from wgym_desktop.desktops.x11 import Display
from wgym_desktop.model.events import Round, Step
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox import roots

RING = 0xFF3D71
RESUME_BUTTON = 0x2563EB
STOP = (960, 20)
THINKER = """
import pathlib, time
def act(turn):
    while turn.round == 2 and not pathlib.Path({go!r}).exists():
        time.sleep(0.01)
    return {replies!r}[turn.round - 1]
"""
NOTHING_OF_LINUX = """
import sys
import filelock, psutil  # These choose their own back ends.
for name in ("fcntl", "resource", "termios", "xcffib", "Xlib", "wgym_desktop.sandbox.confine"):
    sys.modules[name] = None
import wgym_desktop.cli, wgym_desktop.cli.serve, wgym_desktop.grading.worker
import wgym_desktop.sandbox.import_checks
import wgym_desktop.desktops.host.native, wgym_desktop.desktops.host.provider
import wgym_desktop.ui.application, wgym_desktop.ui.host_session
"""


class Person:
    """Has a screen, a mouse and a keyboard, and starts wgym."""

    def __init__(self, name, tmp_path):
        self.name, self.tmp_path = name, tmp_path
        self.run = tmp_path / "run"
        self.display = Display()
        self.keyboard = Keyboard(self.display, self.display.sync)

    def start(self, task, script, *flags, env=None):
        (self.tmp_path / "script").write_text(script)
        agent = f"script:{self.tmp_path / 'script'}"
        command = [
            *WGYM,
            "run",
            task,
            "--agent",
            agent,
            "--desktop",
            "host",
            "--yes",
            "--out",
            self.run,
            "--json",
        ]
        self.process = subprocess.Popen(
            [*command, *flags], stdout=subprocess.PIPE, env=os.environ | (env or {})
        )

    def start_thinker(self, task, replies):
        """An agent that thinks about its second reply until `think_no_more` is called."""
        (self.tmp_path / "thinker.py").write_text(
            THINKER.format(go=str(self.tmp_path / "go"), replies=replies)
        )
        self.start(task, "", "--agent", f"py:{self.tmp_path}/thinker.py:act")

    def think_no_more(self):
        (self.tmp_path / "go").touch()

    def resume(self):
        self.click(tuple(map(int, wait_until(lambda: self.sees(RESUME_BUTTON)))))

    def result(self):
        return json.loads(self.process.communicate()[0])

    def play(self, *arguments, **options):
        self.start(*arguments, **options)
        return self.result()

    def steps(self):
        return Run.open(self.run).all(Step) if (self.run / "run.json").exists() else []

    def sees(self, colour):
        """The centre of what has this colour, or None."""
        with mss.MSS() as camera:
            shot = camera.grab(camera.monitors[0])
        pixels = np.frombuffer(shot.raw, np.uint32).reshape(shot.height, shot.width) & 0xFFFFFF
        rows, columns = np.nonzero(pixels == colour)
        return (
            ((columns.min() + columns.max()) / 2, (rows.min() + rows.max()) / 2) if len(rows) > 50 else None
        )

    def move(self, point):
        self.display.move(point)
        self.display.sync()

    def click(self, point):
        self.move(point)
        self.display.tap(1, 1)
        self.display.sync()

    def press(self, chord):
        self.keyboard.chord(chord)
        self.display.sync()

    def events(self, kind):
        lines = (self.run / "files/output/events.jsonl").read_text().splitlines()
        return [event for event in map(json.loads, lines) if event["kind"] == kind]

    def frames_hold_nothing_of_ours(self):
        run = Run.open(self.run)
        return not any(np.isin(to_pixels(run.frame(step)), [RING, BAR_EDGE]).any() for step in run.steps)


@pytest.fixture
def person(request, tmp_path, monkeypatch):
    with x_server(getattr(request, "param", "1440x900")) as name:
        monkeypatch.setenv("DISPLAY", name)
        user = Person(name, tmp_path)
        yield user
        if process := getattr(user, "process", None):
            process.kill()
            process.wait()
            process.stdout.close()
        user.display.close()


def test_a_whole_workflow_with_ctrl_clicks_passes_with_the_overlay_on(person):
    options = ["--agent", "oracle", "--desktop", "host", "--yes", "--out", person.run, "--json"]
    person.process = subprocess.Popen(
        [*WGYM, "run", "gnucash/bank-reconciliation", *options], stdout=subprocess.PIPE
    )
    wait_until(lambda: person.sees(RING), 600)
    assert person.result()["passed"]
    assert person.frames_hold_nothing_of_ours()


@pytest.mark.parametrize("compositor", [None, ["xcompmgr", "-f", "-D", "4"]])
def test_clicks_pass_through_the_overlay_and_the_agent_cannot_work_the_bar(person, task_folder, compositor):
    with contextlib.ExitStack() as running:
        if compositor:
            running.callback(running.enter_context(subprocess.Popen(compositor)).terminate)
        # The drag starts on its own arrow.
        person.start(
            task_folder, f"move 0 0\ndrag 200 200 600 200\nclick {STOP[0]} 30\nkey shift+esc\ntype hello"
        )
        wait_until(lambda: person.sees(RING) and person.sees(BAR_EDGE))
        assert person.result()["passed"]
    assert [event["at"] for event in person.events("button-press")] == [[200, 200], [STOP[0], 30]]
    assert "reserved" in person.steps()[4].error
    assert person.frames_hold_nothing_of_ours()


@pytest.mark.parametrize(
    "layout",
    [["de"], ["fr"], ["ru,us", "-option", "grp:menu_toggle"], ["us,ru", "-option", "grp:menu_toggle"]],
)
def test_text_is_exact_on_any_layout_with_caps_lock_on_and_the_keyboard_is_put_back(
    person, task_folder, layout
):
    subprocess.run(["setxkbmap", *layout], check=True)
    for keycode in (66, 135)[: len(layout) // 2 + 1]:  # Caps Lock, then the key that switches layouts.
        person.display.key(keycode, True)
        person.display.key(keycode, False)
    before = person.display.keymap(), person.display._core.QueryPointer(person.display._root).reply().mask
    text = "MiXed a@z/y ^`~ <1> Größe да 東京"
    person.play(task_folder, f"type gone\nkey ctrl+a\ntype {text}")
    assert (person.run / "files/output/text.txt").read_text() == text
    assert (
        person.display.keymap(),
        person.display._core.QueryPointer(person.display._root).reply().mask,
    ) == before


@pytest.mark.parametrize("person", ["2400x1000"], indirect=True)
def test_a_second_monitor_at_double_scale(person, task_folder):
    randr = person.display._connection(xcffib.randr.key)
    outputs = list(randr.GetScreenResources(person.display._root).reply().outputs)
    for name, left, width, own in (("first", 0, 800, outputs), ("second", 800, 1600, [])):
        info = xcffib.randr.MonitorInfo.synthetic(
            person.display._atom(name), left == 0, False, len(own), left, 0, width, 1000, 300, 200, own
        )
        randr.SetMonitorChecked(person.display._root, info).check()
    person.start(
        task_folder, "move 500 300\nclick 500 300\ntype hello", "--monitor", "2", env={"QT_SCALE_FACTOR": "2"}
    )
    wait_until(lambda: len(person.steps()) == 2)
    assert wait_until(lambda: person.sees(RING)) == pytest.approx((1300, 300), abs=3)
    assert person.result()["passed"]
    assert person.events("button-press")[0]["at"] == [1300, 300]
    assert Run.open(person.run).header.screen == (1600, 1000)
    assert person.frames_hold_nothing_of_ours()
    assert (
        "no monitor 3"
        in wgym(
            "run", task_folder, "--agent", "noop", "--desktop", "host", "--yes", "--monitor", "3", status=2
        ).stderr
    )


def test_the_stop_keys_end_it_even_while_it_types_and_the_screen_can_be_used_again(person, task_folder):
    person.start(task_folder, "type " + "abc " * 20_000)
    wait_until(lambda: person.sees(RING))
    person.press("shift+esc")
    assert person.result()["ended"]["reason"] == "stopped"
    assert person.sees(BAR_EDGE) is None
    person.run = person.run.with_name("again")
    assert person.play(task_folder, "type hello")["passed"]


def test_the_mouse_pauses_it_and_frees_held_keys_and_the_bar_resumes_and_stops(person, task_folder):
    def down():
        return any(person.display._core.QueryKeymap().reply().keys)

    person.start_thinker(task_folder, ["key_down ctrl", "key a", "type hello", "wait 300"])
    wait_until(lambda: len(person.steps()) == 2 and down())
    person.move((300, 300))
    wait_until(lambda: not down())
    person.think_no_more()
    wait_until(lambda: person.sees(RESUME_BUTTON) and len(Run.open(person.run).all(Round)) == 2)
    assert len(person.steps()) == 2
    person.resume()
    wait_until(lambda: len(person.steps()) == 4 and person.sees(BAR_EDGE))
    person.click(STOP)
    result = person.result()
    assert (result["ended"]["reason"], result["passed"]) == ("stopped", True)
    assert "were released" in person.steps()[2].error


def test_keys_go_to_the_app_after_the_person_has_been_in_another_window(person, task_folder):
    person.start_thinker(task_folder, [["click 50 885", "click 220 885"], "type hello", "done"])
    wait_until(lambda: len(person.steps()) == 3)
    person.click((450, 885))
    wait_until(lambda: "Documents" in person.display.active_title())
    person.think_no_more()
    person.resume()
    assert person.result()["passed"]


def test_a_native_executable_runs_with_a_scratch_home_and_no_keys_and_dies_with_wgym(
    person, task_folder, tmp_path
):
    (tmp_path / "mine").mkdir()
    # The host may have no GTK, so this executable borrows the base root's.
    borrowed = (
        f"bwrap --ro-bind '{roots.root_folder(roots.BASE)}' / --dev /dev --bind /tmp /tmp --bind . /home/user"
    )
    command = [
        "sh",
        "-c",
        "env > Desktop/output/env; printf hello > Desktop/output/text.txt; "
        f"{borrowed} --chdir /home/user --clearenv --setenv DISPLAY $DISPLAY --setenv HOME /home/user "
        "/usr/bin/openbox --startup '/usr/bin/python3 probe.py'",
    ]
    (tmp_path / "mine/app.toml").write_text(
        f"title = 'Mine'\ncommand = ['x']\nnative.linux = {json.dumps(command)}"
    )
    (tmp_path / "mine/profile").symlink_to(PROBE / "profile")
    (task_folder / "task.toml").write_text("title = 'T'\napp = '../mine'")
    person.start(task_folder, "click 200 200\nwait 300", env={"MY_API_KEY": "secret-value"})
    wait_until(lambda: len(person.steps()) == 2)
    family = descendants(person.process.pid)
    person.process.kill()
    wait_until(lambda: not survivors(family))
    run = Run.open(person.run)
    assert (run.steps[1].window, wgym_json("grade", person.run)["stages"][0]["status"]) == ("Probe", "pass")
    assert not any(b"secret-value" in path.read_bytes() for path in run.blobs.folder.iterdir())


def test_a_display_that_wants_a_wildcard_cookie(task_folder, tmp_path):
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", os.urandom(16))
    (tmp_path / "cookie").write_bytes(
        b"\xff\xff" + b"".join(struct.pack(">H", len(each)) + each for each in fields)
    )
    with x_server("1024x768", "-auth", tmp_path / "cookie") as name:
        env = {"DISPLAY": name, "XAUTHORITY": str(tmp_path / "cookie")}
        wgym("start", task_folder, "--desktop", "host", "--yes", "--out", tmp_path / "run", env=env, status=0)
        wgym("act", tmp_path / "run", "click 200 600", "type hello", status=0)
        assert wgym_json("finish", tmp_path / "run")["passed"]


@pytest.mark.parametrize(
    ("env", "flags", "messages"),
    [
        ({}, [], ["whole screen", "model's provider", "--yes"]),
        ({"WAYLAND_DISPLAY": "wayland-0"}, ["--yes"], ["Wayland", "sandbox"]),
        ({"DISPLAY": ""}, ["--yes"], ["needs an X11 display"]),
    ],
)
def test_nothing_starts_without_consent_or_on_wayland(person, task_folder, env, flags, messages):
    done = wgym(
        "run",
        task_folder,
        "--agent",
        "noop",
        "--desktop",
        "host",
        "--out",
        person.run,
        *flags,
        env=env,
        status=2,
    )
    assert all(message in done.stderr for message in messages)
    assert not person.run.exists()


def test_this_path_imports_nothing_that_only_linux_has():
    done = subprocess.run([sys.executable, "-c", NOTHING_OF_LINUX], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
