"""Hearing an agent's round, and adding what was heard to its reply."""

import contextlib
import dataclasses
import re
import sys
from collections.abc import Iterator

from wgym_desktop.agents.printing import printing_into
from wgym_desktop.common.settings import load_settings
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.trace import Span, Trace

_FAMILIES = {"claude": "claude", "gemini": "gemini", "openai": r"gpt|o\d|computer-use"}
"""By how their models' names begin."""


@contextlib.contextmanager
def tracing(turn: Turn) -> Iterator[None]:
    """For an agent in this process: what it prints and logs, and its OpenTelemetry spans."""
    if "opentelemetry.trace" in sys.modules:
        # Only the first provider that is set counts, so an agent that has the SDK must get to set its own.
        has_sdk = "opentelemetry.sdk.trace" in sys.modules
        with contextlib.suppress(ImportError):  # The SDK is an extra.
            from wgym_desktop.agents.open_telemetry import listen

            listen(may_provide=not has_sdk)
    with printing_into(turn.tracer):
        yield


def with_trace(reply: Reply, turn: Turn) -> Reply:
    """A reply with no usage of its own has that of its spans."""
    tracer = turn.tracer
    trace = tracer.trace()
    trace = trace.model_copy(update={"spans": tuple(map(_priced, trace.spans))})
    return dataclasses.replace(
        reply,
        usage=reply.usage or trace.usage,
        trace=None if trace == Trace() else trace,
        trace_pictures=dict(tracer.pictures),
        marks=tuple(tracer.marks),
    )


def _priced(span: Span) -> Span:
    if not (span.model and span.usage) or span.usage.cost is not None:
        return span
    from wgym_desktop.agents.providers.prices import pricer

    family = next((name for name, start in _FAMILIES.items() if re.match(start, span.model)), "")
    price = pricer(family, span.model, load_settings().prices)
    usage = span.usage.model_copy(update={"cost": price and price(span.usage)})
    return span.model_copy(update={"usage": usage})
