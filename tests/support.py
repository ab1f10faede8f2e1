"""What many tests share: the command, the probe app and looking at processes."""

import contextlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.forked import run_forked
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.session.episode import Episode

REPOSITORY = Path(__file__).parent.parent
PROBE = REPOSITORY / "tests/probe"
EXAMPLE = REPOSITORY / "examples/raise-price"
STORED = REPOSITORY / "tests/stored/format-1"
CASE = STORED.parent / "case-format-1"
WGYM = [sys.executable, "-m", "wgym_desktop"]

SAY_HELLO = """
from wgym_desktop.model.oracle import write
from wgym_desktop.model.results import passed, wrong
from wgym_desktop.model.task import Stage, Workflow

def says_hello(now, start):
    text = now.file("output/text.txt").read_text()
    return passed() if text == "hello" else wrong("the text", expected="hello", found=text)

def build(seed):
    return Workflow("Type hello.", [Stage("greet", "", says_hello, [write("hello")], [write("hullo")])])
"""


def probe_task(folder, code=SAY_HELLO):
    (folder / "input").mkdir(parents=True, exist_ok=True)
    (folder / "task.toml").write_text(f"title = 'Probe'\napp = '{PROBE}'\n")
    (folder / "task.py").write_text(code)
    return folder


def notepad_task(folder):
    """The ledger, in an app that has to be saved."""
    code = (REPOSITORY / "tests/ledger.py").read_text()
    code = code.replace("Say, write", "Say, press, write").replace(
        "write_inputs=", "save=[press('ctrl+s')], write_inputs="
    )
    (probe_task(folder, code) / "task.toml").write_text(
        f"title = 'Notes'\napp = '{REPOSITORY}/tests/notepad'\n"
    )
    return folder


def wgym(*arguments, status=None, env=None, cwd=None, typed=""):
    """Given an environment or a folder, it starts Python afresh, as imports may depend on those."""
    arguments = list(map(str, arguments))
    if env or cwd:
        options = {"env": os.environ | (env or {}), "cwd": cwd, "input": typed}
        done = subprocess.run([*WGYM, *arguments], capture_output=True, text=True, **options)
    else:
        done = run_forked(arguments, typed)
    assert not re.search(r'File ".*wgym_desktop', done.stderr), done.stderr
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def wgym_json(*arguments, **options):
    return json.loads(wgym(*arguments, "--json", **options).stdout)


@contextlib.contextmanager
def x_server(size, *options):
    command = ["Xvfb", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset", "-displayfd", "1"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.01)
    return value


def descendants(pid):
    """Pid and start time, which together name a process even after its number is reused."""
    family, everyone = {pid}, processes()
    while more := {child for child, (parent, _) in everyone.items() if parent in family} - family:
        family |= more
    return {(member, everyone[member][1]) for member in family - {pid}}


def survivors(members):
    everyone = processes()
    return {(pid, born) for pid, born in members if pid in everyone and everyone[pid][1] == born}


def processes():
    found = {}
    for path in Path("/proc").glob("[0-9]*"):
        try:
            fields = (path / "stat").read_text().rpartition(") ")[2].split()
        except OSError:
            continue
        if fields and fields[0] != "Z":
            found[int(path.name)] = (int(fields[1]), fields[19])
    return found


def named(members, name):
    [pid] = [pid for pid, _ in survivors(members) if Path(f"/proc/{pid}/comm").read_text().strip() == name]
    return pid


class Probe:
    """An open episode in the probe app."""

    def __init__(self, task, out, **options):
        self.episode = Episode(
            load_task(str(task)), agent="test", provider=SandboxProvider(DEFAULT_SCREEN), out=out, **options
        )

    def __enter__(self):
        self.episode.open()
        self.desktop = Path(f"/proc/self/fd/{self.episode._desktop.program.session.home}/Desktop")
        return self

    def __exit__(self, *_):
        self.episode.finish()

    def do(self, *actions):
        """Each is shorthand or an action. Returns the last step."""
        for action in actions:
            step = self.episode.step(parse_line(action) if isinstance(action, str) else action, "test")
        return step

    def run_inside(self, code):
        (self.desktop / "input/inside.py").write_text(code)
        self.do("key f5")

    def text(self):
        path = self.desktop / "output/text.txt"
        return path.read_text() if path.exists() else ""

    def events(self, *kinds):
        path = self.desktop / "output/events.jsonl"
        events = map(json.loads, path.read_text().splitlines()) if path.exists() else []
        return [event for event in events if not kinds or event["kind"] in kinds]
