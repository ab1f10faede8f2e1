"""Fits the weights of `explain`'s clues to runs whose mistake is known, and writes diagnosis/weights.json.

Usage: python benchmarks/fit_weights.py
It never opens a held-out solution. Run it whenever a clue changes.
"""

import json
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

import numpy as np
from damage import oracle_route, plays, solutions
from diagnosis import FAILURES, JOBS, anonymous, leaving_step, live_trials
from real_play import run_of

from wgym_desktop.diagnosis.clues import Clues
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.weighing import WEIGHTS
from wgym_desktop.runs.run import Run
from wgym_desktop.session.probing import probed

SCRIPTED_SHARE = 0.3
"""How much an oracle's own skip or slip counts. They are tidier than an agent's mistakes."""
SHRINKING = 2.0
"""Pulls each weight towards nothing, so that a rare clue cannot decide alone."""
ROUNDS = 30


@dataclass(frozen=True)
class Case:
    run: Run
    step: int
    share: float = 1


def cases():
    def damaged(route):
        runs = [(run, damage.step) for damage, run in plays(route, FAILURES["tuning"]) if damage]
        return [Case(probed(run, route.task, lambda progress: None), step) for run, step in runs]

    def scripted(task, variant):
        run = run_of(oracle_route(task, variant))
        return [Case(run, leaving_step(task, variant, run), SCRIPTED_SHARE)]

    with ThreadPool(JOBS) as pool:
        found = pool.map(damaged, solutions(held_out=False))
        found += pool.starmap(scripted, live_trials())
    return [case for each in found for case in each if case.run.verdict.passed is False]


def tables(run):
    history = History(run, every_fact=True)
    clues = Clues(run, history, failures := Failures(run, history))
    return [clues.table(name) for name in failures.unspoiled if name in history.changes]


def fitted(cases):
    """The weights that make the true steps likeliest, by Newton's method."""
    found = [(case, each) for case in cases if (each := tables(anonymous(case.run)))]
    names = sorted({name for _, each in found for table in each for name in table})
    samples = []
    for case, each in found:
        steps = np.arange(len(case.run.steps))
        rows = [np.column_stack([table.get(name, 0 * steps) for name in names])[1:] for table in each]
        is_true = np.tile(steps[1:] == min(case.step, steps[-1]), len(each))
        samples.append((np.concatenate(rows).astype(float), is_true, case.share))
    weights = np.zeros(len(names))
    for _ in range(ROUNDS):
        slope, curve = -SHRINKING * weights, SHRINKING * np.eye(len(names))
        for rows, is_true, share in samples:
            odds = np.exp(rows @ weights)
            chances, true = odds / odds.sum(), odds * is_true / odds[is_true].sum()
            centred = rows - chances @ rows
            slope += share * true @ centred
            curve += share * (centred.T * chances) @ centred
        weights += np.linalg.solve(curve, slope) / 2
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def write(weights):
    WEIGHTS.write_text(json.dumps(dict(sorted(weights.items(), key=lambda each: -each[1])), indent=2) + "\n")


if __name__ == "__main__":
    write(fitted(cases()))
