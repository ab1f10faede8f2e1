"""What a user's own agent may answer, whether it is Python or another program."""

import json
from collections.abc import Sequence

from pydantic import JsonValue, ValidationError

from wgym_desktop.model.actions import Action, Invalid, parse_action
from wgym_desktop.model.agent import Reply
from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import ActionError, AgentError, field_problems
from wgym_desktop.model.events import Usage
from wgym_desktop.model.shorthand import parse_line


class _FullReply(Spec):
    actions: list[object] = []  # noqa: RUF012
    reasoning: str = ""
    usage: Usage | None = None
    question: str | None = None
    response: JsonValue = None


def to_reply(answer: object) -> Reply:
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
    if full.question:
        return Reply(
            (), full.reasoning, full.usage, stop="question", message=full.question, response=full.response
        )
    return Reply(to_actions(full.actions), full.reasoning, full.usage, response=full.response)


def to_actions(entries: Sequence[object]) -> list[Action | Invalid]:
    actions: list[Action | Invalid] = []
    for entry in entries:
        try:
            actions.append(parse_line(entry) if isinstance(entry, str) else parse_action(entry))
        except ActionError as error:
            actions.append(Invalid(json.dumps(entry, default=repr, skipkeys=True)[:2000], str(error)))
    return actions
