"""Going back to a step of a stored run, and on from there."""

import contextlib
import dataclasses
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PIL import Image
from pydantic import ValidationError

from wgym_desktop.agents.identity import RECORDED_SETTINGS
from wgym_desktop.catalog.fingerprint import task_changes
from wgym_desktop.common.secrets import STRUCK
from wgym_desktop.common.settings import ModelSettings
from wgym_desktop.model import events
from wgym_desktop.model.actions import Done, Infeasible, Type
from wgym_desktop.model.agent import Agent, Person
from wgym_desktop.model.errors import InputError, field_problems
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.agent_history import resume
from wgym_desktop.session.config import Play, RunConfig
from wgym_desktop.session.episode import CUT_SHORT, Episode, EpisodeOver, Guide
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.loop import Loop, leave_to_the_person
from wgym_desktop.session.oracle_cache import Report
from wgym_desktop.session.oracle_takeover import plan_takeover
from wgym_desktop.session.stored_task import task_of

_NOBODY = "replay"


@dataclass(frozen=True)
class Fork:
    original: Run
    at: int
    agent: str | None = None
    """With none, the original's."""
    task: str | None = None
    hint: str | None = None
    options: dict[str, Any] | None = None
    """Fields of the Setup that are to differ from the original's."""
    force: bool = False
    """Whether to go on although the replay diverges."""

    def reaching(self, settings: ModelSettings) -> "Fork":
        """With that endpoint."""
        options = dict(self.options or {})
        model = ModelSettings(endpoint=settings.endpoint).overridden_by(options.get("model", ModelSettings()))
        return dataclasses.replace(self, options=options | {"model": model})

    def ready(self, report: Report, gate: Gate | None = None) -> Play:
        def stopped() -> bool:
            return gate is not None and gate.stop_reason is not None

        original, name = self.original, self.agent or same_agent(self.original)
        at, notes = _last_open_step(original, self.at)
        task = task_of(original, self.task)
        config = self._config(task, name)
        provider = config.provider(task)
        agent = config.make_agent(name, task, provider)
        if name.startswith("oracle"):
            takeover = plan_takeover(original, at, task, name.partition(":")[2], report, stopped)
            at, agent, notes = takeover.at, takeover.oracle, [takeover.note]
        episode = _episode(config, task, original, at, gate)
        if self.hint:
            episode.gate.hint(self.hint)
        return Play(
            config, episode, lambda person: _go_on(episode, agent, original, at, notes, person, self.force)
        )

    def _config(self, task: Task, name: str) -> RunConfig:
        header, options = self.original.header, dict(self.options or {})
        kept: dict[str, Any] = (
            header.model if name.partition(":")[0] == header.agent.partition(":")[0] else {}
        )
        kept = kept | {"model": self.original.model if name == header.agent else None}
        try:
            # A run from someone else must not say where a key is sent.
            model = ModelSettings.model_validate({key: kept[key] for key in kept.keys() & RECORDED_SETTINGS})
        except ValidationError as error:
            raise InputError(f"{self.original.folder}: model: {field_problems(error)}") from None
        model = model.overridden_by(options.pop("model", ModelSettings()))
        return RunConfig.like(header, task, name).model_copy(update=options | {"model": model})


def same_agent(run: Run) -> str:
    """A run from someone else must not name what is executed."""
    name = run.header.agent
    if name in (*events.CALLERS, _NOBODY) or name.partition(":")[0] in events.PROGRAMS:
        raise InputError(f"say who is to go on, with --agent. This run was played by {name}.")
    return name


def replay(original: Run, task: str | None, listener: Callable[[events.Event], None], gate: Gate) -> Run:
    """The new run ends as `diverged`, as our error or as stopped, or else is deleted: it verified.

    The detail of its ending then says what has changed since the original, if anything has.
    """
    _check_repeatable(original)
    last = original.steps[-1].index - (original.steps[-1].error == CUT_SHORT)
    loaded = task_of(original, task)
    episode = _episode(RunConfig.like(original.header, loaded, _NOBODY), loaded, original, last, gate)
    episode.listeners.append(listener)
    with episode, contextlib.suppress(EpisodeOver):
        episode.open()
        episode.restore(original, last, changed := _changes(original, episode))
        episode.end("done", " ".join(changed))
    if episode.ending and episode.ending.reason == "done":
        shutil.rmtree(episode.run.folder)
    return episode.run


def _changes(original: Run, episode: Episode) -> list[str]:
    """A sentence for each thing that could make a replay differ from the record."""
    then, now = original.launched.versions, episode.run.launched.versions
    changes = [
        f"This run was played on {package} {then[package]}, and {now[package]} is installed."
        for package in then
        if now.get(package, then[package]) != then[package]
    ]
    if any(isinstance(step.action, Type) and STRUCK in step.action.text for step in original.steps):
        changes.append("The agent typed a secret, which the record does not keep.")
    return [*filter(None, [task_changes(original.header, episode.task)]), *changes]


def _check_repeatable(run: Run) -> None:
    if run.header.desktop == "host":
        raise InputError(
            "a run on the host desktop cannot be replayed, as nothing fixes what that screen held"
        )
    if not run.steps:
        raise InputError("this run has no steps: its app never opened")


def _last_open_step(run: Run, at: int) -> tuple[int, list[str]]:
    """The step to go on from, and a note if that is not the one that was asked for."""
    _check_repeatable(run)
    if not 0 <= at < len(run.steps):
        raise InputError(f"there is no step {at}: this run has steps 0 to {len(run.steps) - 1}")
    if at < (prepared := run.prepared_until):
        return prepared, [f"The agent's part of this run begins after step {prepared}, so the fork is there."]
    step = run.steps[at]
    if step.error == CUT_SHORT or (isinstance(step.action, Done | Infeasible) and not step.withheld):
        return at - 1, [f"Step {at} ended the run, so the fork is just before it."]
    return at, []


def _episode(config: RunConfig, task: Task, original: Run, at: int, gate: Gate | None) -> Episode:
    if config.out and config.out.resolve().is_relative_to(original.folder.resolve()):
        raise InputError("--out is inside the original run, which is never changed")
    origin = events.Origin(id=original.header.id, folder=str(original.folder.resolve()), step=at)
    guide = next((_recorded_guide(original, guided) for guided in original.all(events.Guided)), None)
    return config.episode(
        task, config.provider(task), gate, origin=origin, guide=guide, judged=config.agent != _NOBODY
    )


def _recorded_guide(run: Run, guided: events.Guided) -> Guide:
    parts = [
        Image.open(io.BytesIO(run.blobs.read(part.frame)), formats=["PNG"]) if part.frame else part.text or ""
        for part in guided.parts
    ]
    return Guide(guided.kind, guided.seed, lambda episode: parts)


def _go_on(
    episode: Episode,
    agent: Agent | None,
    original: Run,
    at: int,
    notes: list[str],
    person: Person | None,
    force: bool,
) -> None:
    episode.open()
    changed = _changes(original, episode)
    diverged = episode.restore(original, at, changed, force=force)
    results, messages, how = resume(agent, episode, original) if agent else ([], [], "")
    verified = f"Replayed to step {at}" + ("." if changed else ": the work and the screen match the record.")
    if diverged:
        verified = f"Replayed to step {at}, and forced to go on although the replay diverged {diverged}."
    then, now = original.header, episode.run.header
    if then.agent == now.agent and then.agent_hash not in (None, now.agent_hash):
        changed.append("The agent's code, settings or endpoint have changed since.")
    episode.note("fork", " ".join(filter(None, [verified, *changed, *notes, how])))
    if agent:
        Loop(episode, agent, person=person, results=results, messages=messages).run()
    else:
        leave_to_the_person(episode)
