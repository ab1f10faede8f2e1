"""Bringing an episode, and its agent, to a step of a stored run."""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.catalog.fingerprint import task_changes
from wgym_desktop.common.secrets import STRUCK
from wgym_desktop.model.actions import Type
from wgym_desktop.model.agent import ActionResult, Agent
from wgym_desktop.runs.run import Run
from wgym_desktop.session.agent_history import resume
from wgym_desktop.session.episode import Episode


@dataclass(frozen=True)
class RestorePoint:
    run: Run
    step: int
    notes: Sequence[str] = ()
    """For the new run to say."""
    force: bool = False


def restore(
    episode: Episode, agent: Agent | None, point: RestorePoint
) -> tuple[list[ActionResult], list[str]]:
    """Gives the results and messages for the agent's next turn."""
    original, at = point.run, point.step
    changed, diverged = changes_since(original, episode), None
    if at == 0 or episode.last_step.index < at:  # Or else a spare has replayed and verified it.
        diverged = episode.replay(original, at, changed, force=point.force)
    results, messages, how = resume(
        agent, episode.run, original.header.agent, episode.instruction, episode.tutorial
    )
    verified = f"Replayed to step {at}" + ("." if changed else ": the work and the screen match the record.")
    if diverged:
        verified = f"Replayed to step {at}, and forced to go on although the replay diverged {diverged}."
    then, now = original.header, episode.run.header
    if then.agent == now.agent and then.agent_hash not in (None, now.agent_hash):
        changed.append("The agent's code, parameters, settings or endpoint have changed since.")
    episode.note("fork", " ".join(filter(None, [verified, *changed, *point.notes, how])))
    return results, messages


def changes_since(original: Run, episode: Episode) -> list[str]:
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
