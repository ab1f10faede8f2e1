"""Faults that validation does not inject, and runs of them. The other benchmarks import this."""

import random
import shutil
import time
from dataclasses import dataclass

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.apps_setup.saga import gestures as saga
from wgym_desktop.apps_setup.sqlitebrowser.gestures import execute_sql
from wgym_desktop.apps_setup.weka import gestures as weka
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.grading.grader import regraded
from wgym_desktop.model.actions import Click, Done
from wgym_desktop.model.oracle import ClickOn, Find, effort, press, write
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import home_folder
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.fingerprints import check_fingerprint, play_fingerprint
from wgym_desktop.session.preparing import prepare

SEED = 1
"""Validation's mistakes are all on seed 0."""

THINKING_SECONDS = (1, 4)

_UNPOST = [ClickOn(Find("Edit", "menu")), ClickOn(Find("Unpost*", "menu item")), button("OK")]
_UNDO = [press("ctrl+z")] * 3
_DELETE_FEATURES = [press("ctrl+a"), Click(x=309, y=97), press("delete"), press("enter"), Click(x=309, y=97), press("enter")]  # fmt: skip # noqa: E501
_TASKBAR = [Click(x=1000 + jitter, y=885) for jitter in (0, 3, -2)]
_LOOPS = [_TASKBAR * 4, [press("escape")] * 11, [_TASKBAR[0], press("escape")] * 6]


@dataclass(frozen=True)
class Fault:
    task: Task
    label: str
    stage: str | None
    """With none, it is the first stage that fails."""
    script: list
    thinks: bool = False
    played: int | None = None
    """How many stages the script completes, when one of those is to fail."""


def faults(names=()):
    for name in names or task_ids():
        task = load_task(name, SEED)
        if task.feasible:
            yield from _faults_of(task)


def _faults_of(task):
    stages, save, chance = task.workflow.stages, list(task.workflow.save), random.Random(task.id)

    def until(count):
        return [step for stage in stages[:count] for step in stage.oracle]

    stuck = chance.randrange(1, 3)
    yield Fault(task, "looping", stages[stuck].name, [*until(stuck), *save, *chance.choice(_LOOPS)])
    left = chance.choice(
        [number for number, stage in enumerate(stages[:4]) if number and effort(stage.oracle) > 1]
    )
    yield Fault(
        task,
        "premature_finish",
        stages[left].name,
        [*until(left), *save, *_first_half(stages[left].oracle)],
        True,
    )
    played, damage = _damage(task)
    yield Fault(task, "regression", None, [*until(played), *damage, *save], played=played)
    # Where the app needs no saving, or the results are all exports, this is a clean run.
    yield Fault(task, "unsaved_work", None, until(len(stages)), True, len(stages))


def _first_half(oracle):
    half = []
    for step in oracle:
        if effort(half) >= effort(oracle) / 2:
            break
        half += [step] * (not isinstance(step, Done))
    return half


def _damage(task):
    """How many stages to play, and what then breaks one of them."""
    slips = [stage.slip for stage in task.workflow.stages]
    return {
        "calc/product-footprint": (5, execute_sql("UPDATE declarations SET kg_co2e = round(kg_co2e)")),
        "gnucash/bank-reconciliation": (2, slips[1]),
        "gnucash/quarter-close": (3, slips[1]),
        "gnucash/supplier-bills": (1, _UNPOST),
        # HomeBank shows only what is saved.
        "homebank/budget-review": (2, [*task.workflow.save, *slips[1]]),
        "homebank/card-import": (2, [*task.workflow.save, *slips[1]]),
        "homebank/payee-cleanup": (3, [*task.workflow.save, *slips[2]]),
        "pymol/binding-site-figure": (3, [write("color red\n")]),
        "pymol/docking-prep": (2, [write("delete ligand\n")]),
        "pymol/resistance-model": (2, [write("delete pocket\n")]),
        "qgis/collision-map": (4, [press("ctrl+d"), press("enter")]),
        "qgis/flood-exposure": (2, _DELETE_FEATURES),
        "qgis/works-notice": (2, _DELETE_FEATURES),
        # SAGA has no undo, so a later grid is saved over an earlier one.
        "saga/burn-severity": (2, saga.save_as(7, "nbr", replacing=True)),
        "saga/cut-and-fill": (2, saga.save_as(4, "formation", replacing=True)),
        "saga/solar-site": (2, saga.save_as(5, "slope", replacing=True)),
        "sqlitebrowser/complaint-keywords": (2, execute_sql("DROP VIEW noun_counts")),
        "sqlitebrowser/customer-cleanup": (2, execute_sql("UPDATE customers SET email = upper(email)")),
        "sqlitebrowser/supplier-prices": (3, execute_sql("UPDATE supplier_prices SET sku = lower(sku)")),
        # A field has the keyboard, so this is the toolbar's Undo.
        "tiled/camp-ambush": (2, [Click(x=135, y=85)] * 3),
        "weka/escalation-terms": (2, [weka.UNDO]),
        "weka/failure-models": (1, [weka.UNDO]),
        "weka/well-survey": (2, [weka.UNDO]),
    }.get(task.id, (2, _UNDO))


def run_of(fault):
    """It is kept until the script, the inputs or the app change. Changed checks regrade it."""
    task, player = fault.task, OracleAgent([("fault", fault.script)])
    folder = home_folder("benchmarks") / task.id.replace("/", "-") / fault.label
    played, checks = play_fingerprint(task, player), check_fingerprint(task)
    stamp = folder / "version"
    if not (stamp.exists() and played in stamp.read_text()):
        shutil.rmtree(folder, ignore_errors=True)
        config = RunConfig(task=task.source, seed=SEED, agent="fault", out=folder / "run")
        prepare(config, task=task, agent=_Thinking(player) if fault.thinks else player).run()
        stamp.write_text(f"{played} {checks}")
    run = Run.open(folder / "run")
    return run if checks in stamp.read_text() else regraded(run, task, None, lambda progress: None)


class _Thinking:
    def __init__(self, agent):
        self._agent = agent
        self._chance = random.Random(0)

    def act(self, turn):
        time.sleep(self._chance.uniform(*THINKING_SECONDS))
        return self._agent.act(turn)
