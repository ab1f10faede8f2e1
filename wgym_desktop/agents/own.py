"""What a user's own agent may answer, whether it is Python or another program."""

import json
from collections.abc import Sequence

from pydantic import Field, JsonValue, ValidationError

from wgym_desktop.model.actions import Action, Invalid, parse_action
from wgym_desktop.model.agent import Past, Reply
from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import ActionError, AgentError, field_problems
from wgym_desktop.model.events import Usage
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.model.tracer import OpenSpan, Tracer


class _Span(Spec):
    name: str
    input: object = None
    output: object = None
    seconds: float = Field(default=0, ge=0)
    error: str | None = None
    model: str | None = None
    usage: Usage | None = None
    attributes: dict[str, object] = {}  # noqa: RUF012
    pictures: list[str] = []  # noqa: RUF012
    spans: list["_Span"] = []  # noqa: RUF012


class _Mark(Spec):
    label: str
    box: tuple[float, float, float, float] | None = None
    point: tuple[float, float] | None = None


class _FullReply(Spec):
    actions: list[object] = []  # noqa: RUF012
    reasoning: str = ""
    usage: Usage | None = None
    question: str | None = None
    response: JsonValue = None
    spans: list[_Span] = []  # noqa: RUF012
    marks: list[_Mark] = []  # noqa: RUF012


def to_reply(answer: object, tracer: Tracer) -> Reply:
    """An action, a list of them, or an object with `actions` and more. A bad action is only an error."""
    if answer is None:
        raise AgentError('it answered nothing. Return an action, such as {"type": "done"}')
    if not (
        isinstance(answer, dict) and "type" not in answer and answer.keys() & _FullReply.model_fields.keys()
    ):
        return Reply(to_actions(answer if isinstance(answer, list | tuple) else [answer]))
    try:
        full = _FullReply.model_validate(answer)
    except ValidationError as error:
        raise AgentError(f"its reply cannot be read: {field_problems(error)}") from None
    _add_spans(full.spans, tracer)
    for mark in full.marks:
        if not (place := mark.box or mark.point):
            raise AgentError(f"its reply cannot be read: the mark {mark.label!r} has no box and no point")
        tracer.mark(mark.label, place)
    if full.question:
        return Reply(
            (), full.reasoning, full.usage, stop="question", message=full.question, response=full.response
        )
    return Reply(to_actions(full.actions), full.reasoning, full.usage, response=full.response)


def _add_spans(spans: Sequence[_Span], tracer: Tracer, parent: OpenSpan | None = None) -> None:
    """They are taken to follow one another."""
    start = parent.fields["start"] if parent else 0
    for given in spans:
        span = tracer.begin(given.name, parent)
        span.keep(input=given.input, attributes=given.attributes, start=start)
        span.output, span.model = given.output, given.model
        span.usage = given.usage.model_dump() if given.usage else None
        for picture in given.pictures:
            span.attach(picture)
        _add_spans(given.spans, tracer, span)
        span.end(given.error)
        span.keep(seconds=given.seconds)
        start += given.seconds


def plain_past(past: Past) -> list[dict[str, object]]:
    return [
        {
            "actions": [each.model_dump() for each in reply.actions if not isinstance(each, Invalid)],
            "reasoning": reply.reasoning,
            "response": reply.response,
        }
        for _, reply in past
    ]


def to_actions(entries: Sequence[object]) -> list[Action | Invalid]:
    actions: list[Action | Invalid] = []
    for entry in entries:
        try:
            actions.append(parse_line(entry) if isinstance(entry, str) else parse_action(entry))
        except ActionError as error:
            actions.append(Invalid(json.dumps(entry, default=repr, skipkeys=True)[:2000], str(error)))
    return actions
