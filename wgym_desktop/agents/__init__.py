"""Agents, by the name given to --agent."""

import pkgutil
from collections.abc import Callable
from pathlib import Path

from wgym_desktop.agents.command import CommandAgent
from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.agents.python import PythonAgent
from wgym_desktop.agents.script import ScriptAgent
from wgym_desktop.common.agent_names import remember_secrets_of
from wgym_desktop.common.scripts import read_script
from wgym_desktop.common.settings import FAMILIES, ModelSettings, Settings, load_settings
from wgym_desktop.model.agent import Agent, Judge
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.model.events import ADAPTERS
from wgym_desktop.model.task import Task

KINDS = ("oracle", "noop", "human", "script", "py", "cmd", *ADAPTERS, *FAMILIES)


def make_agent(
    name: str, task: Task | None, overrides: ModelSettings | None = None, *, needs_price: bool = False
) -> Agent:
    """Raises InputError for anything that would stop the agent later, such as a missing key."""
    kind, colon, argument = name.partition(":")
    remember_secrets_of(name)
    overrides = overrides or ModelSettings()
    if kind not in KINDS and kind.endswith(".py"):
        raise InputError(f"write that agent as py:{kind}:NAME, where NAME is its class or its function")
    if kind not in KINDS:
        raise InputError(unknown("agent", kind, KINDS))
    if kind in FAMILIES:
        from wgym_desktop.agents.providers import model_agent

        return model_agent(
            kind, overrides.overridden_by(ModelSettings(model=argument or None)), needs_price=needs_price
        )
    if given := list(overrides.model_dump(exclude_none=True)):
        raise InputError(f"--{given[0].replace('_', '-')} is a setting of a model, and {kind} is not one")
    if kind == "human":
        raise InputError("write that agent as human. It needs the window, so use `wgym run` or `wgym fork`.")
    if kind == "oracle":
        if task is None or task.is_typed:
            raise InputError(
                "the oracle plays only the solution that a task comes with. Choose another agent."
            )
        return oracle_agent(task, argument)
    if kind == "py":
        return PythonAgent(argument)
    if kind in ADAPTERS:
        adapter: Callable[..., Agent] = pkgutil.resolve_name(ADAPTERS[kind])
        return adapter(argument, task, needs_price=needs_price)
    if kind == "cmd":
        return CommandAgent(argument)
    if kind == "script" and argument:
        return ScriptAgent(read_script(Path(argument).expanduser()))
    if kind == "noop" and not colon:
        return ScriptAgent(())
    raise InputError("write that agent as " + ("noop" if kind == "noop" else "script:FILE"))


def make_judge(name: str | None, task: Task, *, needs_price: bool = False) -> Judge | None:
    """With no name, the one in the settings, if any. None unless the task has a rubric, or no stages."""
    rubrics = [stage for stage in task.workflow.stages if stage.rubric]
    if (rubrics or task.is_typed) and (name := name or load_settings().judge):
        from wgym_desktop.agents.providers.judge import ModelJudge

        return ModelJudge(name, needs_price=needs_price)
    if unruled := [stage.name for stage in rubrics if stage.check is None]:
        raise InputError(f"stage {unruled[0]} has only a rubric, so it needs a model, as in --judge claude")
    return None


def models_in(settings: Settings) -> list[str]:
    """The families that need no more than a key."""
    return [each for each in FAMILIES if each in ("claude", "openai", "gemini") or settings.of(each).model]


def suggestions(task: Task, settings: Settings) -> list[str]:
    """Agents that could play this task, for a person to choose from. The first is the default."""
    stages = task.workflow.stages if task.has_oracle else []
    slips = [f"oracle:slip={stage.name}" for stage in stages if stage.slip is not None]
    skips = [f"oracle:skip={stage.name}" for stage in stages]
    names = [
        settings.agent,
        "oracle" if stages else None,
        *models_in(settings),
        "human",
        "noop",
        *slips,
        *skips,
    ]
    return list(dict.fromkeys(filter(None, names)))
