"""What an agent did within one round: its spans, and what it printed."""

import re

from pydantic import JsonValue

from wgym_desktop.model.data import Record
from wgym_desktop.model.events import Usage
from wgym_desktop.model.oracle import Widget

PICTURE = re.compile(r"blob:([0-9a-f]{64})")
"""A picture stands in a span as such a text, with the name of its blob."""


class Span(Record):
    name: str
    depth: int = 0
    """It is inside the last span before it that is less deep."""
    start: float = 0
    """Seconds into the round."""
    seconds: float = 0
    input: JsonValue = None
    output: JsonValue = None
    error: str | None = None
    model: str | None = None
    usage: Usage | None = None
    attributes: dict[str, JsonValue] = {}  # noqa: RUF012
    pictures: tuple[str, ...] = ()


class Trace(Record):
    spans: tuple[Span, ...] = ()
    printed: str = ""
    widgets: tuple[Widget, ...] | None = None
    """As the agent read them, so that it can be asked again with no desktop."""

    @property
    def usage(self) -> Usage | None:
        """Of the innermost spans that have any, since one around them may give their sum."""
        parts, counted_depth = [], -1
        for span in reversed(self.spans):
            if span.depth < counted_depth:
                counted_depth = span.depth
            elif span.usage:
                parts.append(span.usage)
                counted_depth = span.depth
        return Usage.total(parts) if parts else None
