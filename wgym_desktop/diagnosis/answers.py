"""What an agent answered when it was asked again, grouped by what it would do."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import Field

from wgym_desktop.common.secrets import redacted
from wgym_desktop.diagnosis.likeness import Aimed, alike, grouped, is_one_target
from wgym_desktop.model.actions import Action, Invalid, points
from wgym_desktop.model.agent import Reply
from wgym_desktop.model.data import Record
from wgym_desktop.model.events import Mark, Usage
from wgym_desktop.model.geometry import Box, Point
from wgym_desktop.model.hit import Hit, described
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.trace import Span, Trace
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import news_in, with_call


class Sample(Record):
    actions: tuple[Action, ...]
    reasoning: str
    error: str | None
    """Why it has no actions, or no more: the agent failed, asked or refused, or sent what is no action."""
    seconds: float
    usage: Usage | None
    marks: tuple[Mark, ...]
    spans: tuple[Span, ...]
    printed: str
    pictures: Mapping[str, bytes] = Field(exclude=True, repr=False)
    """Those that the spans name."""


class AnswerGroup(Record):
    count: int
    summary: str
    samples: tuple[int, ...]
    """Their places in `samples`, from 0."""
    as_recorded: bool
    """Whether it begins as the run went on."""


class Answers(Record):
    step: int
    agent: str
    samples: tuple[Sample, ...]
    groups: tuple[AnswerGroup, ...]
    """The largest first."""
    cost: float | None
    notes: tuple[str, ...]

    def drawn(self) -> Iterator[Mark]:
        """A point for each answer that has one. The first of each group has the label."""
        for group in self.groups:
            aims = (spot for at in group.samples for spot in _first_point(self.samples[at].actions))
            for number, spot in enumerate(dict.fromkeys(aims)):
                yield Mark(label="" if number else f"{group.count} × {group.summary}", box=(*spot, *spot))


def sample_of(reply: Reply, model: str | None, seconds: float, error: str | None) -> Sample:
    trace = reply.trace or Trace()
    if reply.request:
        trace = with_call(trace, model, news_in(reply.request), reply.response, seconds, reply.usage)
    # Nothing after an action that cannot be read is performed.
    bad = next((each for each in reply.actions if isinstance(each, Invalid)), None)
    actions = reply.actions[: reply.actions.index(bad)] if bad else reply.actions
    stop = reply.stop and f"{reply.stop}: {reply.message}".removesuffix(": ")
    texts: dict[str, Any] = {
        "actions": [each.model_dump() for each in actions if not isinstance(each, Invalid)],
        "reasoning": reply.reasoning,
        "error": error or stop or (bad and f"invalid action: {bad.error}"),
        **trace.model_dump(include={"spans", "printed"}),
    }
    pictures = {hashlib.sha256(each).hexdigest(): each for each in reply.images} | {**reply.trace_pictures}
    return Sample(
        **redacted(texts),
        seconds=round(seconds, 3),
        usage=reply.usage,
        marks=tuple(reply.marks),
        pictures=pictures,
    )


def answers_from(
    run: Run, at: int, agent: str, samples: Sequence[Sample], widgets: Sequence[Widget], notes: Sequence[str]
) -> Answers:
    aimed = [_aimed(each, run, at, widgets) for each in samples]
    endings = [(each.error or "").strip().rpartition("\n")[2][:200] for each in samples]

    def is_alike(one: int, other: int) -> bool:
        same = len(aimed[one]) == len(aimed[other]) and endings[one] == endings[other]
        return same and all(map(alike, aimed[one], aimed[other]))

    recorded = [Aimed(step.action, step.hit) for step in run.steps[at + 1 : at + 2] if step.action]
    groups = [
        AnswerGroup(
            count=len(group),
            summary="; ".join(
                filter(None, [*(described(*each) for each in aimed[group[0]]), endings[group[0]]])
            )
            or "no action",
            samples=tuple(group),
            as_recorded=any(map(alike, aimed[group[0]], recorded)),
        )
        for group in grouped(range(len(samples)), is_alike)
    ]
    paid = [each.usage for each in samples if each.usage]
    return Answers(
        step=at,
        agent=agent,
        samples=tuple(samples),
        groups=tuple(groups),
        cost=Usage.total(paid).cost if paid else None,
        notes=tuple(filter(None, notes)),
    )


def _aimed(sample: Sample, run: Run, at: int, widgets: Sequence[Widget]) -> list[Aimed]:
    """Only the first action meets the screen that is known."""
    first = [
        Aimed(each, _hit_at(spot, run, at, widgets))
        for each in sample.actions[:1]
        for spot in points(each)[:1]
    ]
    return [*first, *map(Aimed, sample.actions[len(first) :])]


def _hit_at(spot: Point, run: Run, at: int, widgets: Sequence[Widget]) -> Hit | None:
    """From the widgets that the agent read there, or from a step of the run that hit what looks the same."""
    read = (Hit(role=each.role, name=each.name, box=each.box) for each in widgets)
    if named := [hit for hit in read if _holds(hit.box, spot) and is_one_target(hit) and hit.name.strip()]:
        return min(named, key=lambda hit: (hit.box[2] - hit.box[0]) * (hit.box[3] - hit.box[1]))
    for step in sorted(run.steps[1:], key=lambda step: abs(step.index - at - 1)):
        if step.action and points(step.action) and (hit := step.hit) and _holds(hit.box, spot):
            then, now = run.frame_before(step).crop(hit.box), run.frame(run.steps[at]).crop(hit.box)
            if is_one_target(hit) and (step.index == at + 1 or then == now):
                return hit.model_copy(update={"window": ""})
    return None


def _holds(box: Box, spot: Point) -> bool:
    return box[0] <= spot[0] < box[2] and box[1] <= spot[1] < box[3]


def _first_point(actions: Sequence[Action]) -> list[Point]:
    return [spot for action in actions for spot in points(action)][:1]
