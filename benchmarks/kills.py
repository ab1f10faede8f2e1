"""Signals at random moments, and what they leave behind. The method is in docs/performance.md.

Usage: python benchmarks/kills.py runs|spares|installs [COUNT]
"""

import collections
import contextlib
import ctypes
import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time

import psutil
from endurance import EXAMPLE

from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox import roots
from wgym_desktop.sandbox.home import home, scratch

WGYM = [sys.executable, "-m", "wgym_desktop"]
PR_SET_CHILD_SUBREAPER = 36
THINKER = """
import time

def act(turn):
    time.sleep(1)
    return "click 200 90" if turn.round < 9 else "done"
"""
ENDINGS = {"wgym": "stopped", "sqlitebrowser": "app_crashed", "Xvfb": "our_error"}
"""By who is signalled, if the episode is under way."""


def left_behind():
    """Every orphan becomes our child, so none can hide."""
    deadline = time.monotonic() + 5
    while (family := psutil.Process().children(recursive=True)) and time.monotonic() < deadline:
        psutil.wait_procs(family, timeout=0.1)
    return family


@contextlib.contextmanager
def own_home():
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with scratch() as folder:
        yield folder, os.environ | {"WGYM_HOME": str(folder)}


def start(arguments, env):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*WGYM, *map(str, arguments), "--json"], env=env, stdout=pipe, stderr=pipe, text=True
    )


def find(owner, name):
    """Waits for it to start. None if the owner ends first."""
    while owner.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = (
                [psutil.Process(owner.pid)] if name == "wgym" else psutil.Process(owner.pid).children(True)
            )
            if found := [each for each in family if name in ("wgym", each.name())]:
                return found[0]
        time.sleep(0.01)
    return None


def check_run(folder, victim, number, owner, printed):
    """What came of it, in words. It raises if that is not right."""
    if not (folder / "run.json").exists():
        # Once the command is up, SIGTERM interrupts it as Ctrl+C does.
        assert owner.returncode in (-number, *[130, -signal.SIGINT] * (number == signal.SIGTERM))
        return "no run yet"
    run = Run.open(folder)
    assert all(run.frame(step) for step in run.steps)
    if owner.returncode < 0:
        assert victim == "wgym" and (number == signal.SIGKILL or not run.steps or run.verdict)
        return "cut off, and readable"
    result = json.loads(printed)
    reason = result["ended"]["reason"]
    assert owner.returncode == {True: 0, False: 1, None: 3}[result["passed"]]
    assert run.verdict.outcome == result["outcome"]
    assert reason in ((ENDINGS[victim], "done") if run.steps else ("stopped", "our_error")), result["ended"]
    assert reason != "done" or result["passed"]
    assert reason in ("done", "stopped") or result["ended"]["detail"]
    return f"{reason}{'' if run.steps else ', while starting'}"


def has_opened(folder):
    return (folder / "run.json").exists() and Run.open(folder).steps


def one_run(trial):
    """A third are signalled while starting, and the rest while playing or grading."""
    seed, starting, playing = trial
    chance = random.Random(seed)
    victim, number = chance.choice(list(ENDINGS)), chance.choice([signal.SIGKILL, signal.SIGTERM])
    with own_home() as (folder, env):
        (folder / "roots").symlink_to(home() / "roots")
        owner = start(["run", EXAMPLE, "--agent", "oracle", "--out", folder / "run"], env)
        with contextlib.suppress(psutil.Error):
            if target := find(owner, victim):
                while seed % 3 and owner.poll() is None and not has_opened(folder / "run"):
                    time.sleep(0.05)
                time.sleep(chance.uniform(0, playing if seed % 3 else starting))
                target.send_signal(number)
        printed, complaints = owner.communicate(timeout=120)
        try:
            assert not left_behind() and "Traceback" not in complaints, complaints
            outcome = check_run(folder / "run", victim, number, owner, printed)
            assert_swept(folder, env)
        except (AssertionError, ValueError) as error:
            outcome = f"WRONG on seed {seed}, status {owner.returncode}: {error!r}"
    return f"{number.name} to {victim}: {outcome}"


def assert_swept(folder, env):
    """By the first thing that the next start does."""
    code = "from wgym_desktop.sandbox.home import scratch\nwith scratch(): pass"
    if list(folder.glob("scratch/*")):
        subprocess.run([sys.executable, "-c", code], env=env, check=True)
    assert not list(folder.glob("scratch/*"))


def runs(count=200):
    began = time.monotonic()
    with scratch() as folder:
        owner = start(["run", EXAMPLE, "--agent", "oracle", "--out", folder], os.environ)
        while owner.poll() is None and not has_opened(folder):
            time.sleep(0.05)
        opened = time.monotonic()
        owner.communicate()
    spans = opened - began, time.monotonic() - opened
    with multiprocessing.Pool(2) as pool:
        return pool.map(one_run, [(seed, *spans) for seed in range(count)], chunksize=1)


def one_evaluation(seed):
    """Its agent thinks, so the next trial's spare is starting, frozen or parked when the signal comes."""
    chance = random.Random(seed)
    number = chance.choice([signal.SIGKILL, signal.SIGTERM])
    with own_home() as (folder, env):
        (folder / "roots").symlink_to(home() / "roots")
        (folder / "slow.py").write_text(THINKER)
        agent = f"py:{folder}/slow.py:act"
        owner = start(["eval", EXAMPLE, "--agent", agent, "--trials", 3, "--out", folder / "out"], env)
        while len(displays_of(owner)) < 2 and owner.poll() is None:
            time.sleep(0.02)
        time.sleep(chance.uniform(0, 5))
        states = [each.status() for each in displays_of(owner)]
        owner.send_signal(number)
        _, complaints = owner.communicate(timeout=120)
        try:
            assert not left_behind() and "Traceback" not in complaints, complaints
            for header in folder.glob("out/**/run.json"):
                assert all(map((run := Run.open(header.parent)).frame, run.steps))
            assert_swept(folder, env)
        except AssertionError as error:
            return f"WRONG on seed {seed}: {error!r}"
    spare = (
        "a frozen spare"
        if psutil.STATUS_STOPPED in states
        else "a running spare"
        if states[1:]
        else "no spare"
    )
    return f"{number.name} to an evaluation with {spare}: nothing left"


def displays_of(owner):
    with contextlib.suppress(psutil.Error):
        return [each for each in psutil.Process(owner.pid).children(True) if each.name() == "Xvfb"]
    return []


def spares(count=30):
    with multiprocessing.Pool(2) as pool:
        return pool.map(one_evaluation, range(count), chunksize=1)


def installs(count=6):
    """Each is signalled later than the last, and the last is left to finish."""
    outcomes = []
    with own_home() as (folder, env):
        (folder / "roots").mkdir()
        subprocess.run(["cp", "-al", roots.root_folder(roots.BASE), folder / "roots"], check=True)
        for seed in range(count):
            owner, number = (
                start(["install", "sqlitebrowser"], env),
                (signal.SIGKILL, signal.SIGTERM)[seed % 2],
            )
            time.sleep((seed + random.Random(seed).random()) * 1.5)
            owner.send_signal(number)
            owner.communicate()
            assert not left_behind()
            whole = (folder / "roots/sqlitebrowser").exists()
            outcomes.append(f"{number.name} to an install: {'installed' if whole else 'not installed'}")
        played = start(["run", EXAMPLE, "--agent", "oracle"], env).communicate()[0]
        assert json.loads(played)["passed"] and not list(folder.glob("scratch/*"))
    return outcomes


if __name__ == "__main__":
    found = {"runs": runs, "spares": spares, "installs": installs}[sys.argv[1]](*map(int, sys.argv[2:]))
    for outcome, times in sorted(collections.Counter(found).items()):
        print(f"{times:4}  {outcome}")
    sys.exit(any("WRONG" in outcome for outcome in found))
