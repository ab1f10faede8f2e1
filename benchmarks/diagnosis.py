"""How often `wgym explain` finds a mistake that was put in. The method is in docs/performance.md.

Usage: python benchmarks/diagnosis.py held-out|tuning|skips|live-skips
"""

import collections
import itertools
import random
import statistics
import sys
from multiprocessing.pool import ThreadPool

from damage import oracle_route, plays, solutions
from real_play import run_of

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.finding import SURE
from wgym_desktop.model.actions import Done, Infeasible, Wait
from wgym_desktop.model.events import Round
from wgym_desktop.model.oracle import Expect
from wgym_desktop.runs.run import Run
from wgym_desktop.session.probing import probed
from wgym_desktop.validation.proofs import Prover, proof_folder
from wgym_desktop.validation.trials import trials

JOBS = 3
FAILURES = {"held-out": 4, "tuning": 9}
"""Of each solution."""
NEAR_STEPS = 3
RANGE_STEPS = 10
LABELS = {"skip": "stage_omission", "slip": "wrong_result"}

scores = collections.defaultdict(list)
spans = collections.defaultdict(list)


def anonymous(run):
    """With no trace of who played, or of what they meant to do."""
    silent = {"reasoning": "", "stage": None}
    events = [each.model_copy(update=silent) if isinstance(each, Round) else each for each in run.events]
    return Run(run.folder, run.header.model_copy(update={"agent": "someone"}), events)


def cause_of(run):
    return root_cause(run, explain(anonymous(run)))


def score(measure, hit, missed=None):
    scores[measure].append(bool(hit))
    if missed and not hit:
        print(f"Missed, {measure}: {missed}", flush=True)


def judge_solution(solution, failures):
    task = solution.task
    for damage, run in plays(solution, failures):
        if run.verdict.passed:
            score("runs that pass, with no root cause", cause_of(run) is None, run.folder)
        elif run.verdict.passed is False:
            cause = cause_of(probed(run, task, lambda progress: None))
            since, true = cause.since or cause.step, damage.step
            is_near = abs(cause.step - true) <= NEAR_STEPS
            is_found = is_near or (since <= true <= cause.step and cause.step - since < RANGE_STEPS)
            missed = (
                f"{run.folder}: {damage.kind} at {true}, and found {cause.heading}, from {cause.retry_from}"
            )
            score("the step is found", is_found, missed)
            score("the retry is from before it", cause.retry_from < true, missed)
            score("the step is within three, whatever the range", is_near)
            if since < cause.step:
                score("a range has the step in it", since <= true <= cause.step)
            if cause.chance is not None:
                score(f"the step is found: {'weak' if cause.chance < SURE else 'strong'} clues", is_found)
            for group in (damage.kind, task.id, *["after a repaired mistake"] * damage.repaired):
                score(f"the step is found: {group}", is_found)
            spans["steps from the retry to the mistake"].append(true - cause.retry_from)
            spans["steps in the range"].append(cause.step - since + 1)


def leaving_step(task, variant, run):
    """The first step at which a skip or a slip leaves the oracle's way, or else the last."""

    def acting(player):
        return [step for step in player.script if not isinstance(step, Expect | Wait | Done | Infeasible)]

    right, slipped = acting(oracle_agent(task)), acting(oracle_agent(task, variant))
    steps = [step for step in run.steps[1:] if not isinstance(step.action, Wait)]
    same = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(right, slipped, strict=False))
    return steps[min(len(list(same)), len(steps) - 1)].index


def committing_step(task, variant, run):
    """The first step to change the document or a file, from there on."""
    later = run.steps[leaving_step(task, variant, run) :]
    return next(
        (step.index for step in later if step.state != run.steps[step.index - 1].state), later[-1].index
    )


def judge_scripted(task, variant, run):
    kind, _, stage = variant.partition("=")
    cause = cause_of(run)
    missed = f"{task.id}, {variant}: found {cause and cause.heading}"
    score(
        f"the root stage and label of a {kind}",
        cause and (cause.label, cause.stage) == (LABELS[kind], stage),
        missed,
    )
    if kind == "slip" and run.header.live:
        true = committing_step(task, variant, run)
        score(
            "a slip's step is within three",
            cause and abs(cause.step - true) <= NEAR_STEPS,
            f"{missed}, not {true}",
        )


def judge_trial(trial):
    """As validation plays it, which is with no peeks."""
    if (finding := Prover().prove(trial)).problem:
        return print(f"Not put in: {trial.task}, {trial.label}: {finding.problem}", flush=True)
    return judge_scripted(
        load_task(trial.task), trial.agent.partition(":")[2], Run.open(proof_folder(trial) / "run")
    )


def judge_live(task, variant):
    judge_scripted(task, variant, run_of(oracle_route(task, variant)))


def scripted_trials(task, kind):
    return [trial for trial in trials(task, range(1)) if trial.agent.startswith(f"oracle:{kind}=")]


def live_trials():
    """One skip and one slip of each written workflow that has live state."""
    for task in (load_task(name) for name in task_ids() if not name.startswith("redmine/")):
        for kind in LABELS if task.feasible and task.app.spec.live else ():
            yield (
                task,
                random.Random(task.id + kind).choice(scripted_trials(task, kind)).agent.partition(":")[2],
            )


def main(kind):
    with ThreadPool(JOBS) as pool:
        if kind in FAILURES:
            jobs = [(each, FAILURES[kind]) for each in solutions(held_out=kind == "held-out")]
            pool.starmap(judge_solution, jobs, chunksize=1)
        elif kind == "live-skips":
            pool.starmap(judge_live, live_trials(), chunksize=1)
        else:
            tasks = [task for task in map(load_task, task_ids()) if task.feasible]
            found = [each for task in tasks for label in LABELS for each in scripted_trials(task, label)]
            pool.map(judge_trial, found, chunksize=1)
    for measure, hits in sorted(scores.items()):
        print(f"{measure}: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})")
    for measure, counts in spans.items():
        print(f"{measure}: a median of {statistics.median(counts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
