"""Long runs, many runs, and runs side by side. The method is in docs/performance.md.

Usage: python benchmarks/endurance.py steps|episodes|resets|crowd [COUNT]
"""

import resource
import statistics
import sys
import threading
import time
from multiprocessing.pool import ThreadPool

import gymnasium
import psutil

from wgym_desktop.model.actions import Click, Done, Type
from wgym_desktop.model.agent import Reply
from wgym_desktop.model.events import Limits, Step
from wgym_desktop.sandbox.home import home_folder, scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare

EXAMPLE = "examples/raise-price"
WORKFLOW = "gnucash/supplier-bills"
TABS = [Click(x=x + aside, y=90) for aside in (-27, -9, 9, 27) for x in (60, 180, 280, 380)]
"""DB Browser's four, each at four spots, since a click on a recent spot waits out a double click."""
IDLE_TABS = [Click(x=x + 9 * spot, y=(81, 99)[spot % 2]) for spot in range(8) for x in (40, 365)]
"""The two that run no SQL, so that the app's log of it does not grow."""


def megabytes():
    return psutil.Process().memory_info().rss / 2**20


class Browser:
    def __init__(self, clicks, steps):
        self.clicks, self.steps = clicks, steps

    def act(self, turn):
        return Reply([self.clicks[turn.round % len(self.clicks)] if turn.round <= self.steps else Done()])


def steps(count=4000):
    for name, clicks in (("Two idle tabs", IDLE_TABS), ("All four tabs", TABS)):
        print(name)
        time_steps(clicks, count)


def time_steps(clicks, count):
    """From one step's event to the next, so that the loop and the record count too."""
    stamps, work, memory = [], [], []

    def listen(event):
        if isinstance(event, Step):
            stamps.append(time.monotonic())
            work.append(time.process_time())
            memory.append(megabytes() + sum(each.memory_info().rss for each in graders()) / 2**20)

    def graders():
        return [each for each in psutil.Process().children() if each.name().startswith("python")]

    with scratch() as folder:
        config = RunConfig(task=EXAMPLE, agent="noop", out=folder / "run", limits=Limits(rounds=count + 1))
        session = prepare(config, agent=Browser(clicks, count))
        episode = session.episode
        episode.listeners.append(listen)
        session.run()
    assert episode.ending.reason == "done" and all(step.changed for step in episode.run.steps[2:-1])
    tenth = count // 10
    for first, last in ((0, tenth), (0, count), (count - tenth, count)):
        each, ours = ((times[last] - times[first]) / (last - first) * 1000 for times in (stamps, work))
        size = f"{max(memory[:last]):.0f} MB with the checks"
        print(f"Steps {first + 1:,} to {last:,}: {each:.1f} ms each, {ours:.1f} of them wgym's CPU, {size}")


def holdings():
    me = psutil.Process()
    return {
        "most MB so far": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "descriptors": me.num_fds(),
        "threads": threading.active_count(),
        "processes": len(me.children(recursive=True)),
        "temporary folders": len(list(home_folder("scratch").iterdir())),
    }


def episodes(count=300):
    """The example's oracle, again and again."""
    for number in range(1, count + 1):
        with scratch() as folder:
            assert prepare(RunConfig(task=EXAMPLE, agent="oracle", out=folder / "run")).run().passed
        if number in (count // 10, count // 2, count):
            print(f"After {number}: {holdings()}", flush=True)


def resets(count=100):
    """In turn, a reset finds its spare parked, finds it starting, and wants another seed."""
    with scratch() as folder:
        with gymnasium.make("wgym_desktop:wgym/Desktop-v0", task=EXAMPLE, out=folder) as env:
            for number in range(1, count + 1):
                env.reset(seed=None if number % 3 else number)
                assert not env.step(f"click {TABS[1].x} {TABS[1].y}")[4]["error"]
                assert env.step("done")[4]["result"].outcome == "incomplete"
                while number % 3 != 1 and not env.unwrapped._spares.ready:
                    time.sleep(0.02)
                if number % 3 != 1 and number // 3 in (count // 30, count // 3 - 1):
                    print(f"After {number}, with a spare parked: {holdings()}", flush=True)
        assert len(list(folder.iterdir())) >= count
    print(f"Closed: {holdings()}")


def crowd(count=8):
    """Each has its own seed, so that one's input on another's desktop would fail both."""

    def one(seed):
        with scratch() as folder:
            playing = prepare(RunConfig(task=WORKFLOW, agent="oracle", seed=seed, out=folder / "run"))
            return playing.run().passed, playing.episode.run.steps

    began = time.monotonic()
    with ThreadPool(count) as pool:
        verdicts, runs = zip(*pool.map(one, range(count)), strict=True)
    typed = {tuple(step.action.text for step in run if isinstance(step.action, Type)) for run in runs}
    median = statistics.median(step.seconds for run in runs for step in run[1:])
    print(f"{sum(verdicts)} of {count} passed, with {len(typed)} inputs, in {time.monotonic() - began:.0f} s")
    print(f"The median step took {median:.2f} s")


if __name__ == "__main__":
    {"steps": steps, "episodes": episodes, "resets": resets, "crowd": crowd}[sys.argv[1]](
        *map(int, sys.argv[2:])
    )
