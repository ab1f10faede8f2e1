"""Calls written as `<function=NAME><parameter=KEY>VALUE</parameter></function>`, as Seed and Qwen3.5 do."""

import re

from wgym_desktop.agents.providers.calls import MAX_SOURCE
from wgym_desktop.model.errors import ActionError


def parse_tagged(text: str, suffix: str = "") -> list[tuple[str, dict[str, str]]]:
    """`suffix` follows each tag's name. A server that strips special tokens may have dropped it."""
    if len(text) > MAX_SOURCE:
        raise ActionError(f"the call is longer than {MAX_SOURCE:,} characters")
    calls = [
        # A value may stand on lines of its own. Any further line break is part of it.
        (name, {key: value.removeprefix("\n").removesuffix("\n") if value.startswith("\n") else value
                for key, value in _elements("parameter", body)})
        for name, body in _elements("function", text.replace(suffix, ""))
    ]  # fmt: skip
    if not calls:
        raise ActionError("the call has no <function=NAME>...</function>")
    return calls


def _elements(tag: str, text: str) -> list[tuple[str, str]]:
    _, *pieces = re.split(rf"<{tag}=([\w.-]{{1,100}})>", text)
    elements = []
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        body, closed, _ = rest.partition(f"</{tag}>")
        if not closed:
            raise ActionError(f"<{tag}={name}> is never closed")
        elements.append((name, body))
    return elements
