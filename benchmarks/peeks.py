"""Whether peeks leave the screen, the undo history and the result alone, and what they cost.

Each task's oracle is played twice, with peeks and without. It then undoes its last edits one at a time, and
saves again. Frames are compared step by step, and so are the two verdicts on what the undoing left.
Frames that differ are left under $WGYM_HOME/benchmarks, to be looked at.

Usage: python benchmarks/peeks.py [TASK...]
"""

import dataclasses
import shutil
import statistics
import sys
import time

from wgym_desktop.agents.oracle import OracleAgent, oracle_agent
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.desktops.rooted import RootedProgram
from wgym_desktop.model.actions import Wait
from wgym_desktop.model.difference import side_by_side
from wgym_desktop.model.frame import changed_pixels, to_image, to_pixels
from wgym_desktop.model.oracle import press
from wgym_desktop.sandbox.home import home_folder, scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare

UNDOS = 6
CARET_PIXELS = 100

seconds = []


def timed(peek):
    def timing(program):
        began = time.monotonic()
        copies = peek(program)
        seconds.append(time.monotonic() - began)
        return copies

    return timing


def played(task, out):
    config = RunConfig(task=task.source, agent="oracle", out=out)
    script = [*oracle_agent(task).script, *[press("ctrl+z")] * UNDOS, *task.workflow.save]
    session = prepare(config, task=task, agent=OracleAgent([("all", script)]))
    episode, verdict = session.episode, session.run()
    assert episode.ending.reason == "done", episode.ending.summary
    run = episode.run
    acting = [step for step in run.steps if not isinstance(step.action, Wait)]
    # What each action led to is the frame before the next, which comes after any waiting and any peek.
    frames = [to_pixels(run.frame_before(step)) for step in acting[1:]]
    return run, frames, [(each.status, each.found) for each in (*verdict.stages, *verdict.guards)]


def measure(task):
    blind = dataclasses.replace(task.app, spec=task.app.spec.model_copy(update={"live": None}))
    with scratch() as folder:
        _, plain_frames, plain_results = played(dataclasses.replace(task, app=blind), folder / "without")
        seconds.clear()
        run, frames, results = played(task, folder / "with")
    changes = [changed_pixels(*pair) for pair in zip(plain_frames, frames, strict=True)]
    notable = {number: pixels for number, pixels in enumerate(changes) if pixels > CARET_PIXELS}
    folder = home_folder("benchmarks") / task.id.replace("/", "-") / "peeks"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number in notable:
        pair = map(to_image, (plain_frames[number], frames[number]))
        side_by_side(*pair, ("Without peeks", "With peeks")).save(folder / f"{number}.png")
    print(
        f"{task.id}: {len({step.peek for step in run.steps} - {None})} copies in {len(seconds)} peeks,"
        f" median {statistics.median(seconds):.3f} s, longest {max(seconds):.3f} s."
        f" Results after undoing: {'the same' if results == plain_results else 'DIFFERENT'},"
        f" {sum(status != 'pass' for status, _ in results)} undone."
        f" Of {len(changes)} frames, more than a caret differs in: {notable or 'none'}",
        flush=True,
    )


if __name__ == "__main__":
    RootedProgram.peek = timed(RootedProgram.peek)
    for task in map(load_task, sys.argv[1:] or task_ids()):
        if task.feasible and task.app.spec.live == "peek":
            measure(task)
