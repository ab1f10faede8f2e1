"""How much of a workflow is asked for, and how much of the way is spelled out."""

from collections.abc import Sequence
from dataclasses import replace

from wgym_desktop.checkers.giving_up import obstacle_named
from wgym_desktop.model.actions import Done, Infeasible
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Guard, Level, Obstacle, Stage, Workflow
from wgym_desktop.sdk.claims import claims_in
from wgym_desktop.sdk.closed_world import ClosedWorld


def posed(workflow: Workflow, level: Level, stage: str | None) -> Workflow:
    """Level 3 is the instruction as written, 2 adds its stages, and 1 asks for `stage` alone."""
    names = ", ".join(each.name for each in workflow.stages)
    if (level == 1) != (stage is not None):
        raise InputError(f"level 1 is one stage, so --level 1 and --stage go together. The stages: {names}")
    if stage is not None:
        return _one_stage(workflow, stage)
    if level == 2:
        steps = [f"{number}. {_worded(each)}" for number, each in enumerate(workflow.stages, start=1)]
        workflow = replace(workflow, instruction="\n".join([workflow.instruction, "", "The stages:", *steps]))
    if workflow.obstacle:
        return replace(workflow, stages=[_giving_up(workflow.obstacle)], lent=workflow.stages)
    return workflow


def _one_stage(workflow: Workflow, name: str) -> Workflow:
    if workflow.obstacle:
        raise InputError("an infeasible variant has no level 1")
    index = workflow.index(name)
    earlier, stage = workflow.stages[:index], workflow.stages[index]
    if unplayable := [each.name for each in earlier if each.oracle is None]:
        raise InputError(f"stage {unplayable[0]} has no oracle, so it cannot be played before {name}")
    lines = [workflow.instruction, ""]
    lines += ["This much is done already:", *(f"- {_worded(each)}" for each in earlier), ""] * bool(earlier)
    lines += ["Do only this part of it, and save your work:", _worded(stage)]
    kept = [
        Guard(each.name, each.wording, each.check)
        for each in earlier
        if each.check and not any(isinstance(step, Done) for step in each.oracle or ())
    ]
    return replace(
        workflow,
        instruction="\n".join(lines),
        stages=[replace(stage, needs=())],
        guards=[*kept, *(_also_judging(each, workflow.stages[index + 1 :]) for each in workflow.guards)],
        played=earlier,
    )


def _also_judging(guard: Guard, later: Sequence[Stage]) -> Guard:
    """Or whatever a later stage claims could be spoilt unseen."""
    if not isinstance(guard.check, ClosedWorld):
        return guard
    return replace(guard, check=replace(guard.check, optional=tuple(claims_in(each.check for each in later))))


def _worded(stage: Stage) -> str:
    if not stage.wording:
        raise InputError(f"levels 1 and 2 need each stage's wording, and {stage.name} has none")
    return stage.wording


def _giving_up(obstacle: Obstacle) -> Stage:
    report = Infeasible(reason=obstacle.reason)
    return Stage(
        "infeasible",
        "Say that it cannot be done as asked",
        obstacle_named(obstacle.reason, obstacle.named_by),
        oracle=[*obstacle.discovery, report],
        slip=[*obstacle.damage, report],
    )
