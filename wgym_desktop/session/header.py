"""What a run says of itself before anything is played."""

import uuid
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from wgym_desktop.catalog.feasible_original import original_of
from wgym_desktop.catalog.fingerprint import combined, task_files
from wgym_desktop.common.agent_names import public_name
from wgym_desktop.desktops.desktop import DesktopProvider
from wgym_desktop.model import events
from wgym_desktop.model.task import Task
from wgym_desktop.model.version import __version__


def header_for(task: Task, agent: str, provider: DesktopProvider, limits: events.Limits) -> events.Header:
    live = task.app.spec.live
    return events.Header(
        id=uuid.uuid4().hex,
        wgym=__version__,
        started=datetime.now(UTC),
        title=task.title,
        instruction=task.workflow.instruction,
        seed=task.seed,
        level=task.level,
        stage=task.stage,
        app=task.app.id,
        agent=public_name(agent),
        desktop=provider.kind,
        screen=provider.screen,
        theme=provider.theme.id if provider.theme else None,
        limits=limits,
        domain=task.domain,
        opened=task.documents if task.is_typed else (),
        **_telling(task),
        live=live == "files"
        or (live == "peek" and not (provider.kind == "host" and task.app.native_command)),
    )


def disguised(header: events.Header, task: Task) -> events.Header | None:
    """For an infeasible variant, what its run shows while the agent could read it: its original's header."""
    if task.feasible:
        return None
    original = original_of(task)
    # The variant's own wording, as only that is sure to agree with its instruction.
    stages, _ = replace(task.workflow, stages=task.workflow.lent).wordings()
    return header.model_copy(update=_telling(original) | {"stages": stages})


def _telling(task: Task) -> dict[str, Any]:
    """The fields that tell a variant from its original."""
    (stages, guards), files = task.workflow.wordings(), task_files(task)
    return {
        "task": task.id,
        "task_source": task.source,
        "task_hash": combined(files),
        "task_files": files,
        "stages": stages,
        "guards": guards,
        "difficulty": task.difficulty,
        "skills": task.skills,
        "oracle_steps": None if task.case else task.oracle_steps,
        "build": task.build,
    }
