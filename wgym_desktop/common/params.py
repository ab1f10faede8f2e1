"""An agent's parameters, as a person writes them."""

import re
from collections.abc import Iterable, Mapping

from wgym_desktop.common.files import read_text, resolved
from wgym_desktop.common.secrets import remember
from wgym_desktop.model.errors import InputError


def text_or_file(text: str) -> str:
    return read_text(resolved(text[1:])) if text.startswith("@") else text


def parsed_params(entries: Iterable[str]) -> dict[str, str]:
    """Each is NAME=VALUE or NAME=@FILE. From now on, this process strikes those that look like secrets."""
    params: dict[str, str] = {}
    for entry in entries:
        if not (parts := re.fullmatch(r"(?s)\s*([\w.-]+)\s*=(.*)", entry)):
            # It is not quoted, as it may be a key.
            raise InputError("write a parameter as NAME=VALUE, with letters, digits, _, . or - in NAME")
        name, value = parts[1], text_or_file(parts[2])
        remember(name, value)
        if params.setdefault(name, value) != value:
            raise InputError(f"the parameter {name} has two values. Only `wgym fork --times` compares them.")
    return params


def params_in(text: str) -> dict[str, str]:
    """One to a line."""
    return parsed_params(filter(str.strip, text.split("\n")))


def params_text(params: Mapping[str, str]) -> str:
    return "\n".join(f"{name}={text}" for name, text in params.items() if name not in long_params(params))


def long_params(params: Mapping[str, str]) -> dict[str, str]:
    """Those that cannot be written as a line."""
    return {name: text for name, text in params.items() if "\n" in text or text.startswith("@")}
