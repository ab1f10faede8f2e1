"""How many replays verify, and how soon a fork reaches its step beside the oracle.

Usage: python benchmarks/replays.py verify|fork [TASK...]
"""

import sys
import time
from multiprocessing.pool import ThreadPool

from faults import faults, run_of

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.model.events import Note, Step
from wgym_desktop.model.oracle import Expect, Say
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork, replay
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.preparing import prepare

JOBS = 3
FORK_STEP = 50


def verifies(fault):
    original = run_of(fault)
    ended = (run := replay(original, None, lambda event: None, Gate())).ended
    if ended.reason != "done":
        print(f"{fault.task.id}, {fault.label}: {ended.summary}\n  {run.folder}", flush=True)
    return fault.thinks, ended.reason == "done"


def verify(names):
    with ThreadPool(JOBS) as pool:
        results = pool.map(verifies, list(faults(names)), chunksize=1)
    for thinks, kind in ((False, "at full speed"), (True, "with thinking")):
        held = [verified for thought, verified in results if thought == thinks]
        print(f"Recorded {kind}: {sum(held)} of {len(held)} verify")


def seconds_to(plan, reached):
    """From the plan to the event, with the app's start. The episode is then stopped."""
    began, times = time.monotonic(), []
    play = plan.prepare() if isinstance(plan, Fork) else prepare(plan)

    def listen(event):
        if reached(event):
            times.append(time.monotonic() - began)
            play.episode.stop()

    play.episode.listeners.append(listen)
    play.run()
    assert times, play.episode.ending.summary
    return times[0], play.episode.run


def step_count(task):
    """`oracle_steps` counts each field of a typed line, which a run records as one step."""
    return sum(not isinstance(step, Expect | Say) for step in oracle_agent(task).script)


def time_forks(names):
    """With no names, each app's first workflow that is long enough."""
    tasks = [task for task in map(load_task, names or task_ids()) if task.feasible and not task.app.pair]
    tasks = [task for task in tasks if step_count(task) >= FORK_STEP]
    for task in tasks if names else {task.app.id: task for task in reversed(tasks)}.values():
        with scratch() as folder:
            config = RunConfig(task=task.source, agent="oracle", out=folder / "oracle")
            oracle, run = seconds_to(
                config, lambda event: isinstance(event, Step) and event.index == FORK_STEP
            )
            fork = Fork(run, FORK_STEP, "noop", options={"out": folder / "fork"})
            forked, _ = seconds_to(fork, lambda event: isinstance(event, Note) and event.kind == "fork")
        print(f"{task.id}, step {FORK_STEP}: the oracle {oracle:.1f} s, a fork {forked:.1f} s", flush=True)


if __name__ == "__main__":
    {"verify": verify, "fork": time_forks}[sys.argv[1]](sys.argv[2:])
