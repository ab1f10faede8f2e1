"""What a run says of itself before anything is played."""

import uuid
from datetime import UTC, datetime

from wgym_desktop import __version__
from wgym_desktop.catalog.fingerprint import combined, task_files
from wgym_desktop.desktops.desktop import Place
from wgym_desktop.model import events
from wgym_desktop.model.agent_names import public_name
from wgym_desktop.model.task import Task


def header_for(task: Task, agent: str, place: Place, limits: events.Limits) -> events.Header:
    stages, guards = task.workflow.wordings()
    live, files = task.app.spec.live, task_files(task)
    return events.Header(
        id=uuid.uuid4().hex,
        wgym=__version__,
        started=datetime.now(UTC),
        task=task.id,
        task_source=task.source,
        task_hash=combined(files),
        task_files=files,
        title=task.title,
        instruction=task.workflow.instruction,
        stages=stages,
        guards=guards,
        seed=task.seed,
        level=task.level,
        stage=task.stage,
        app=task.app.id,
        agent=public_name(agent),
        desktop=place.kind,
        screen=place.screen,
        theme=place.theme.id if place.theme else None,
        limits=limits,
        domain=task.domain,
        difficulty=task.difficulty,
        skills=task.skills,
        oracle_steps=task.oracle_steps,
        build=task.build,
        live=live == "files" or (live == "peek" and not (place.kind == "host" and task.app.native_command)),
    )
