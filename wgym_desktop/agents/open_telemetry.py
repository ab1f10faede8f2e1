"""Puts the spans of an agent that uses OpenTelemetry into its trace. They still go wherever they went."""

import contextlib
import json
import re
import weakref
from collections.abc import Mapping
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor, TracerProvider

from wgym_desktop.agents.printing import current_tracer
from wgym_desktop.model.tracer import OpenSpan

# The names of OpenTelemetry's GenAI conventions, then OpenInference's, then OpenLLMetry's.
_MODEL = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")
_INPUT = ("gen_ai.input.messages", "gen_ai.tool.call.arguments", "input.value", "traceloop.entity.input")
_OUTPUT = ("gen_ai.output.messages", "gen_ai.tool.call.result", "output.value", "traceloop.entity.output")
_TOKENS = {
    "input": ("gen_ai.usage.input_tokens", "llm.token_count.prompt", "gen_ai.usage.prompt_tokens"),
    "output": ("gen_ai.usage.output_tokens", "llm.token_count.completion", "gen_ai.usage.completion_tokens"),
    "cache_read": ("gen_ai.usage.cache_read.input_tokens", "llm.token_count.prompt_details.cache_read"),
    "cache_write": (
        "gen_ai.usage.cache_write.input_tokens",
        "gen_ai.usage.cache_creation.input_tokens",
        "llm.token_count.prompt_details.cache_write",
    ),
}

_heard = weakref.WeakSet[Any]()


def listen(*, may_provide: bool) -> None:
    """To the global provider. With `may_provide`, it sets one if the agent has none."""
    if may_provide and isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        trace.set_tracer_provider(TracerProvider())
    provider = trace.get_tracer_provider()
    if hasattr(provider, "add_span_processor") and provider not in _heard:
        _heard.add(provider)
        provider.add_span_processor(_Listener())


class _Listener(SpanProcessor):
    def __init__(self) -> None:
        self._open: dict[object, OpenSpan] = {}

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        parent = self._open.get(span.parent and span.parent.span_id)
        if span.context and (tracer := current_tracer() or (parent and parent.tracer)):
            self._open[span.context.span_id] = tracer.begin(span.name, parent)

    def on_end(self, span: ReadableSpan) -> None:
        if not (ours := self._open.pop(span.context and span.context.span_id, None)):
            return
        rest = dict(span.attributes or {})
        said = _taken(rest, _INPUT) or _numbered(rest, "gen_ai.prompt")
        system = _taken(rest, ("gen_ai.system_instructions",))
        ours.output = _taken(rest, _OUTPUT) or _numbered(rest, "gen_ai.completion")
        ours.model, ours.usage = _taken(rest, _MODEL), _usage(rest)
        # OpenInference gives each message once more, field by field.
        rest = {name: each for name, each in rest.items() if not (said and "put_messages." in name)}
        rest |= {event.name: dict(event.attributes or {}) for event in span.events}
        ours.keep(name=span.name, input={"system": system, "messages": said} if system else said)
        ours.keep(attributes=rest)
        ours.end(None if span.status.is_ok else span.status.description or "it failed")


def _taken(attributes: dict[str, Any], names: tuple[str, ...]) -> Any:
    """The first of them that is there. An attribute cannot be nested, so such values come as JSON."""
    value, *_ = [*(attributes.pop(name) for name in names if name in attributes), None]
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) and value.startswith(("[", "{")) else value
    return value


def _numbered(attributes: dict[str, Any], prefix: str) -> list[dict[str, Any]] | None:
    """Messages that are given as `gen_ai.prompt.0.role`, and so on."""
    messages: dict[str, dict[str, Any]] = {}
    for name in list(attributes):
        if match := re.fullmatch(rf"{prefix}\.(\d+)\.(.+)", name):
            messages.setdefault(match[1], {})[match[2]] = _taken(attributes, (name,))
    return list(messages.values()) or None


def _usage(attributes: dict[str, Any]) -> Mapping[str, float] | None:
    given = {kind: _taken(attributes, names) for kind, names in _TOKENS.items()}
    tokens = {kind: count for kind, count in given.items() if isinstance(count, int)}
    if "input" in tokens:  # Theirs includes the cached ones.
        tokens["input"] = max(0, tokens["input"] - tokens.get("cache_read", 0) - tokens.get("cache_write", 0))
    return tokens or None
