"""An agent's trace as a page shows it. What a span repeats from the last round is given only once."""

import itertools
from collections.abc import Callable, Iterator

from wgym_desktop.diagnosis.conversation import Message, conversation, span_facts
from wgym_desktop.diagnosis.words import Line, counted
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Round, Step
from wgym_desktop.model.trace import PICTURE
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import rounds_of, trace_of

MAX_CHARACTERS = 20_000
MAX_PICTURES = 6
"""Both are for one round."""

Entry = Line | int
"""A number is that of a picture."""


def page_trace(run: Run, step: Step, number_of: Callable[[str], int]) -> list[Entry] | None:
    """None if it is that of the step before."""
    rounds = rounds_of(run, step)
    if step.index and rounds and rounds == rounds_of(run, run.steps[step.index - 1]):
        return None
    try:
        return [entry for each in rounds for entry in _bounded(_lines(run, each), number_of)]
    except WgymError as error:
        return [Line(f"This cannot be shown: {error}", tone="bad")]


def _lines(run: Run, round_: Round) -> Iterator[Line]:
    trace, earlier = trace_of(run, round_, whole=False), dict[str, list[Message]]()
    if round_.trace and (
        before := next((each for each in run.all(Round) if each.index == round_.index - 1), None)
    ):
        earlier = {span.name: conversation(span) for span in trace_of(run, before, whole=False).spans}
    for span in trace.spans:
        yield Line("› " * span.depth + span.name, "title", "bad" if span.error else "busy")
        yield Line(span_facts(span), "muted")
        messages = conversation(span)
        pairs = zip(messages, earlier.get(span.name, ()), strict=False)
        same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
        if same := same * (same > 2):
            yield Line(f"{counted(same, 'message')} as in the last round, and then:", "muted")
        for message in messages[same:]:
            yield Line(message.role.upper(), "heading")
            yield from (Line(part, "code" * (message.role == "details")) for part in message.parts)
    if trace.printed:
        yield from (Line("Printed", "title", "busy"), Line(trace.printed.rstrip(), "code"))


def _bounded(given: Iterator[Line], number_of: Callable[[str], int]) -> Iterator[Entry]:
    """The longest texts give way, so that a long prompt does not crowd out the reply."""
    lines, longest = list(given), MAX_CHARACTERS
    while longest > 100 and sum(min(longest, len(each.text)) for each in lines) > MAX_CHARACTERS:
        longest = longest * 3 // 4
    pictures = [found[1] for each in lines if (found := PICTURE.fullmatch(each.text))][-MAX_PICTURES:]
    for line in lines:
        if found := PICTURE.fullmatch(line.text):
            yield number_of(found[1]) if found[1] in pictures else Line("(a picture)", "muted")
        else:
            more = len(line.text) - longest
            yield (
                line._replace(text=f"{line.text[:longest]}… and {more:,} more characters")
                if more > 0
                else line
            )
