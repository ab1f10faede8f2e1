"""A task in OSWorld's format, as one of ours."""

import os

from wgym_desktop.catalog.apps import load_app
from wgym_desktop.catalog.levels import posed
from wgym_desktop.catalog.osworld.chores import Chores
from wgym_desktop.catalog.osworld.evaluator import Evaluation
from wgym_desktop.catalog.osworld.metrics import Metrics, checkout_around
from wgym_desktop.catalog.osworld.task_file import read_task_file
from wgym_desktop.model import osworld
from wgym_desktop.model.task import Level, Task, Workflow


def load_osworld_task(source: str, seed: int, level: Level, stage: str | None) -> Task:
    """What cannot be honoured is listed in its staging, and does not keep a stored run from being graded."""
    path, *named = (place.expanduser().resolve() for place in osworld.places_in(source))
    file = read_task_file(path)
    checkout = named[0] if named else checkout_around(path)
    chores = Chores([path.parent, *filter(None, [checkout])])
    before, after = chores.opening(file.config, file.related_apps)
    closing = chores.closing(file.evaluator.postconfig)
    evaluation = Evaluation(file.evaluator, Metrics(checkout), chores.kept)
    refusals = chores.refusals + evaluation.refusals
    if chores.app is None:
        raise osworld.refusal(path, refusals)

    document = os.path.relpath(chores.document, "Desktop") if chores.document else None
    app = load_app(chores.app).opening([document])
    return Task(
        id=f"{path.parent.name}/{file.id or path.stem}",
        source=osworld.source_of(path, checkout),
        folder=path.parent,
        builtin=False,
        seed=seed,
        level=level,
        stage=stage,
        stage_choices=(),
        title=_title(file.instruction),
        app=app,
        workflow=posed(Workflow(file.instruction, evaluation.stages), level, stage),
        documents=(document,),
        screen=osworld.SCREEN,
        domain=app.spec.domain,
        subdomain=None,
        difficulty=None,
        skills=(),
        staging=osworld.Staging(
            checkout=checkout,
            instruction=file.instruction,
            references=evaluation.references,
            before_launch=before,
            after_launch=after,
            closing=[*closing, *evaluation.commands],
            read=evaluation.read,
            refusals=refusals,
        ),
    )


def _title(instruction: str) -> str:
    line = " ".join(instruction.split())
    return line if len(line) <= 70 else line[:69].rstrip() + "…"
