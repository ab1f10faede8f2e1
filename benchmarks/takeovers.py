"""How the oracle fares when it takes over runs that are not its own.

Usage: python benchmarks/takeovers.py [ROUTE...]

A route is a script that begins with `# seed:`, and with `# task:` unless it is among a task's trials.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from wgym_desktop.model.oracle import effort
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.oracle_takeover import plan_takeover
from wgym_desktop.session.preparing import prepare

HERE = Path(__file__).resolve().parent
TRIALS = (
    "calc/cold-room-audit", "gimp/shop-banner", "homebank/payee-cleanup", "inkscape/evacuation-plan",
    "kicad/enclosure-fit", "pymol/binding-site-figure", "saga/solar-site",
)  # fmt: skip
"""The tasks whose trials were not looked at while the takeover was designed."""

TRIAL_SHARE = 0.6
"""A trial is a whole solution, so only this much of it is played."""


def routes():
    trials = [path for task in TRIALS for path in sorted(HERE.parent.glob(f"tasks/{task}/trials/*.jsonl"))]
    return [*sorted(HERE.glob("takeover_routes/*.jsonl")), *trials]


def played(plan):
    play = plan.prepare() if isinstance(plan, Fork) else prepare(plan)
    play.run()
    return play.episode


def take_over(route, folder):
    text = route.read_text()
    head = dict(re.findall(r"^# (task|seed): (.*)", text, re.MULTILINE))
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    is_trial = "task" not in head
    name = "/".join(route.resolve().parts[-4:-2]) if is_trial else head["task"]
    (folder / "script").write_text("\n".join(lines[: round(len(lines) * TRIAL_SHARE)] if is_trial else lines))
    config = RunConfig(task=name, seed=int(head["seed"]), agent=f"script:{folder}/script", out=folder / "run")
    original = played(config)
    at = len(original.run.steps) - 2
    plan = plan_takeover(original.run, at, original.task, "")
    fork = played(Fork(original.run, at, "oracle", options={"out": folder / "fork"})).run
    result = "passes" if fork.verdict.passed else "neither"
    if fork.ended.detail.startswith("the oracle cannot take over"):
        result = "says that it cannot"
    # Where only a save shows what holds, the stages that it passed over tell what it kept.
    oracles = {fork.stage_of(step) for step in fork.steps[plan.at + 1 :]}
    keeps = bool(plan.kept) or bool(plan.at and result == "passes" and _passed_over(original.task, oracles))
    print(f"{name}, step {at}: {result}. {plan.note}\n  {fork.ended.summary}", flush=True)
    return keeps, result


def _passed_over(task, played_stages):
    return [
        stage for stage in task.workflow.stages if stage.name not in played_stages and effort(stage.oracle)
    ]


def main(paths):
    counts = Counter()
    for route in paths:
        with scratch() as folder:
            counts[take_over(route, folder)] += 1
    for (keeps, result), count in sorted(counts.items(), reverse=True):
        print(f"Keeps {'a' if keeps else 'no'} stage, and {result}: {count} of {len(paths)}")


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or routes())
