"""How soon a run, a retry and a reset begin from a spare. The method is in docs/performance.md.

Usage: QT_QPA_PLATFORM=offscreen python benchmarks/spares.py starts|beside [APP...]
"""

import contextlib
import shutil
import statistics
import sys
import time

import gymnasium
from endurance import EXAMPLE, TABS

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.model.actions import Done
from wgym_desktop.model.agent import Reply
from wgym_desktop.model.events import Note, Step
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.session.spare import Target
from wgym_desktop.session.spares import Spares
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.qt import start_qt

THINKING_SECONDS = 1


def first_workflows(apps):
    found = {}
    for name in task_ids():
        app = name.partition("/")[0]
        if app not in found and (app in apps or not apps):
            task = load_task(name)
            found |= {app: task} if task.feasible and not task.app.pair else {}
    return list(found.values())


def until(application, condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "it never came"
        application.processEvents()
        time.sleep(0.002)


def slipped_run(task, out):
    """The oracle slips halfway through, saves and ends."""
    stages = task.workflow.stages
    at = next(at for at in range(len(stages) // 2, -1, -1) if stages[at].slip)
    parts = [*((each.name, each.oracle) for each in stages[:at]), (stages[at].name, stages[at].slip)]
    config = RunConfig(task=task.source, agent=f"oracle:slip={stages[at].name}", out=out)
    prepare(config, agent=OracleAgent([*parts, ("", task.workflow.save)])).run()
    return Run.open(out)


def seconds_from(application, window, press, reached):
    """From the press until the window has heard of the event and painted. The run is then stopped."""
    heard = []
    window.player.happened.connect(listen := lambda event: reached(event) and heard.append(event))
    spares = window.player.spares
    until(application, lambda: spares.ready or any(each.has_failed for each in spares._wanted))
    megabytes = spares.parked_mb
    began = time.monotonic()
    press()
    until(application, lambda: heard or window.player.state is None)
    assert heard, window.run.ended.summary
    window.grab()
    seconds = time.monotonic() - began
    window.player.happened.disconnect(listen)
    folder = window.run.folder
    window.close()
    shutil.rmtree(folder)
    return seconds, megabytes, heard[0]


def shown_window():
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    return window


def time_reset(task, out):
    """The second reset, after an episode that has ended."""
    with gymnasium.make("wgym_desktop:wgym/Desktop-v0", task=task.source, out=out) as env:
        began = time.monotonic()
        env.reset(seed=0)
        cold = time.monotonic() - began
        env.step("done")
        while not env.unwrapped._spares.ready:
            time.sleep(0.05)
        began = time.monotonic()
        env.reset()
        return cold, time.monotonic() - began


def starts(apps):
    application = start_qt()
    print("App | Cold reset | Reset | Run | Retry | Its step | MB parked")
    for task in first_workflows(apps):
        with scratch() as folder:
            cold, reset = time_reset(task, folder / "gym")
            (window := shown_window()).show_task(task)
            run, _, _ = seconds_from(
                application, window, window.controls.run.trigger, lambda event: isinstance(event, Step)
            )
            (window := shown_window()).show_run(slipped_run(task, folder / "run"))
            retry, megabytes, note = seconds_from(
                application,
                window,
                window.inspector.diagnosis.retry.click,
                lambda event: isinstance(event, Note) and event.kind == "fork",
            )
        times = " | ".join(f"{each:.2f}" for each in (cold, reset, run, retry))
        print(f"{task.app.spec.title} | {times} | {note.step} | {megabytes}", flush=True)


class Thinker:
    """Clicks through DB Browser's tabs, for as long as `goes_on`."""

    def __init__(self, goes_on):
        self.goes_on = goes_on

    def act(self, turn):
        time.sleep(THINKING_SECONDS)
        return Reply([TABS[turn.round % len(TABS)] if self.goes_on(turn.round) else Done()])


def beside(apps):
    """The steps of a run while a spare starts beside it, and as many steps with none."""

    def step_times(goes_on):
        with scratch() as folder:
            session = prepare(
                RunConfig(task=EXAMPLE, agent="noop", out=folder / "run"), agent=Thinker(goes_on)
            )
            session.run()
        return [step.seconds for step in session.episode.run.steps[1:-1]]

    shared, alone = [], []
    for task in first_workflows(apps or ["blender", "calc", "gimp", "qgis"]):
        with contextlib.closing(Spares()) as spares:

            def is_starting(_round, task=task, spares=spares):
                spares.want(Target(RunConfig(task=task.source, agent="noop")))
                return not spares.ready

            shared += (steps := step_times(is_starting))
        alone += step_times(lambda round_, steps=steps: round_ <= len(steps))
    for name, times in (("Beside a spare", shared), ("Alone", alone)):
        print(f"{name}: {len(times)} steps, median {statistics.median(times):.3f} s, most {max(times):.3f} s")


if __name__ == "__main__":
    {"starts": starts, "beside": beside}[sys.argv[1]](sys.argv[2:])
