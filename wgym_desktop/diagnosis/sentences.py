"""One plain sentence for a mistake: what the agent did, and what was due."""

import itertools
import re

from wgym_desktop.model.events import Step
from wgym_desktop.model.hit import described
from wgym_desktop.model.results import Difference

_SHORT = 48
"""Values of up to so many characters are given whole."""
_LONGEST = 120
_CONTEXT_WORDS = 2


def differing_parts(expected: str, found: str) -> tuple[str, str]:
    """Two long values, without the words that begin and end them both."""
    if max(len(expected), len(found)) <= _SHORT:
        return expected, found
    one, other = (re.findall(r"\S+\s*", each) for each in (expected, found))
    head = _shared(one, other)
    tail = _shared(one[head:][::-1], other[head:][::-1])
    head, tail = (count - _CONTEXT_WORDS if count > _CONTEXT_WORDS + 1 else 0 for count in (head, tail))

    def part(words: list[str]) -> str:
        text = "…" * bool(head) + "".join(words[head : len(words) - tail]).strip() + "…" * bool(tail)
        return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"

    return part(one), part(other)


def differing_spans(expected: str, found: str) -> list[tuple[int, int]]:
    """In each, from the first word or number that differs to the last."""
    one, other = (re.findall(r"\d[\d.,]*\d|\w+|\W", each) for each in (expected, found))
    head = _shared(one, other)
    tail = _shared(one[head:][::-1], other[head:][::-1])
    return [(len("".join(each[:head])), len("".join(each[: len(each) - tail]))) for each in (one, other)]


def _shared(one: list[str], other: list[str]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def did(step: Step) -> str:
    """With all of its text."""
    return (
        f"Step {step.index}, {described(step.action, step.hit, whole=True) if step.action else step.summary},"
    )


def left(difference: Difference) -> str:
    expected, found = differing_parts(difference.expected, difference.found)
    if found == "nothing":
        return f"left out {difference.subject}, where {expected} was due"
    if expected == "nothing":
        return f"left {difference.subject} as {found}, where there should be nothing"
    return f"left {difference.subject} as {found}, where {expected} was due"
