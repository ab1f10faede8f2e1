"""How often `wgym explain` names the fault that was injected. The method is in docs/performance.md.

Usage: python benchmarks/diagnosis.py [TASK...]
"""

import collections
import sys
from multiprocessing.pool import ThreadPool

from faults import faults, run_of

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.model.actions import Done, Infeasible, Wait
from wgym_desktop.model.events import Round
from wgym_desktop.model.oracle import Expect
from wgym_desktop.runs.run import Run
from wgym_desktop.validation.proofs import Prover, proof_folder
from wgym_desktop.validation.trials import trials

JOBS = 6
"""Many of the runs spend most of their time thinking."""

NEAR_STEPS = 3

scores = collections.defaultdict(list)


def anonymous(run):
    """With no trace of who played, or of what they meant to do."""
    silent = {"reasoning": "", "stage": None}
    events = [each.model_copy(update=silent) if isinstance(each, Round) else each for each in run.events]
    return Run(run.folder, run.header.model_copy(update={"agent": "someone"}), events)


def score(measure, hit, name, wanted, found):
    scores[measure].append(hit)
    if not hit:
        print(f"Missed, {measure}: {name}: wanted {wanted}, found {found}", flush=True)


def judge(name, run, label, stage):
    """With no label, the run is clean."""
    findings = explain(anonymous(run))
    if label is None:
        return score("clean runs with no finding", not findings, name, "none", findings)
    root = (findings[0].label, findings[0].stage) if findings else None
    score(f"root stage and label: {label}", root == (label, stage), name, (label, stage), root)
    return findings[0] if findings else None


def committing_step(task, agent, run):
    """The first step to change the document or a file, once the slip has left the oracle's way."""

    def acting(player):
        return [step for step in player.script if not isinstance(step, Expect | Wait | Done | Infeasible)]

    right, slipped = acting(oracle_agent(task)), acting(oracle_agent(task, agent.partition(":")[2]))
    pairs = enumerate(zip(right, slipped, strict=False))
    first = next((number for number, (one, other) in pairs if one != other), min(len(right), len(slipped)))
    steps = [step for step in run.steps[1:] if not isinstance(step.action, Wait)]
    later = run.steps[steps[first].index :]
    if right == slipped:
        return run.steps[-1].index  # It reports a wrong answer.
    return next(
        (step.index for step in later if step.state != run.steps[step.index - 1].state), later[-1].index
    )


def judge_trial(trial):
    if (finding := Prover().prove(trial)).problem:
        return print(f"Not injected: {trial.task}, {trial.label}: {finding.problem}", flush=True)
    run, name = Run.open(proof_folder(trial) / "run"), f"{trial.task}, {trial.label}"
    kind, _, stage = trial.agent.partition(":")[2].partition("=")
    root = judge(name, run, {"skip": "stage_omission", "slip": "wrong_result"}.get(kind), stage)
    if kind == "slip" and run.header.live:
        wanted, found = committing_step(load_task(trial.task), trial.agent, run), root and root.step
        near = found is not None and abs(found - wanted) <= NEAR_STEPS
        score(f"slips within {NEAR_STEPS} steps", near, name, wanted, found)
    return None


def judge_fault(fault):
    run, name = run_of(fault), f"{fault.task.id}, {fault.label}"
    failed = [each.name for each in run.verdict.stages[: fault.played] if each.status != "pass"]
    if run.verdict.passed and fault.label == "unsaved_work":
        judge(name, run, None, None)
    elif run.ended.reason != "done" or not failed or fault.stage not in (None, failed[0]):
        print(f"Not injected: {name}: {run.ended.summary}; failed: {failed}", flush=True)
    else:
        judge(name, run, fault.label, failed[0])


def main(names):
    tasks = list(map(load_task, names or task_ids()))
    proofs = [
        trial
        for task in tasks
        for trial in trials(task, range(1))
        if trial.agent == "oracle" or (task.feasible and "=" in trial.agent)
    ]
    with ThreadPool(JOBS) as pool:
        pool.map(judge_fault, list(faults(names)), chunksize=1)
    with ThreadPool(JOBS // 2) as pool:
        pool.map(judge_trial, proofs, chunksize=1)
    everything = [hit for measure, hits in scores.items() if measure.startswith("root") for hit in hits]
    for measure, hits in sorted([*scores.items(), ("root stage and label", everything)]):
        print(f"{measure}: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
