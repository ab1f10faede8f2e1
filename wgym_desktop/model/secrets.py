"""The one place where text is cleaned of secrets before it is stored or shown.

A secret is the value of a variable that is named like one, or a credential in an address, in an agent's
command or in its arguments.
"""

import functools
import json
import os
import re
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import quote, unquote

STRUCK = "[key]"

_PASSWORD = r"password|passwd|passphrase|secret|(?<![a-z])(?:pass|(?<=_)pwd)"
_SECRET = (
    rf"{_PASSWORD}|(?:api|access|auth|master|private|secret)[_-]?key|(?<!max[_-])token|credentials?|cookie"
)
_VARIABLE = re.compile(rf"(?i)({_SECRET}|(?<![a-z])(keys?|auth|pat))(?![a-z])")
_ABOUT_A_SECRET = re.compile(r"(?i)_(file|path|dir|url|uri|sock|name|type|limit|budget|header)$")
_VALUE = r"""(?:"(?P<double>[^"]+)"|'(?P<single>[^']+)'|(?P<bare>[^\s"',)}&]+))"""
_CREDENTIALS = (
    re.compile(r"://[^\s/:@]*:(?P<bare>[^\s/]+)@"),
    re.compile(r"""(?i)\b(?:bearer|authorization\W+(?:basic|token)) +(?P<bare>[^\s"',)}]+)"""),
    re.compile(r"(?<![\w/.-])(?P<bare>sk-[\w-]+)"),
    re.compile(rf"""(?i)(?:{_SECRET}|\bkey|(?-i:_KEY))["']?\s*[=:]\s*{_VALUE}"""),
    re.compile(rf"(?i)(?<!\S)--?[\w-]*(?:{_SECRET}) +{_VALUE}"),
)
_RANDOM = re.compile(r"(?<![\w/.-])(?=[a-zA-Z_]*\d)(?=[\d_]*[a-zA-Z])\w{16,}(?![\w/.-])")

_SHORTEST = 6
"""A placeholder such as "x" or "EMPTY", as local servers take, is no secret and would match everywhere."""
_DISTINCT = 12
"""From this length, a value does not turn up by chance inside a word."""
_WELL_KNOWN = {"password", "postgres", "example", "changeme", "secret", "default", "unused", "ollama"}

_remembered: set[str] = set()

T = TypeVar("T")


def redacted(value: T) -> T:
    """Text, or JSON data with each text in it cleaned."""
    pattern = _pattern(frozenset(os.environ.items()), frozenset(_remembered))

    def clean(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: clean(each) for name, each in part.items()}
        if isinstance(part, list | tuple):
            return (tuple if isinstance(part, tuple) else list)(map(clean, part))
        # One plain word alone is a status or a name of ours, which must stay readable.
        return pattern.sub(STRUCK, part) if pattern and isinstance(part, str) and not _is_word(part) else part

    return clean(value) if pattern else value


def remember_secrets_in(command: str) -> None:
    """From now on, this process strikes what an agent's command or an address holds of credentials."""
    _remembered.update(_credentials(command), _RANDOM.findall(command))


def without_credentials(command: str) -> str:
    for pattern in _CREDENTIALS:
        command = pattern.sub(
            lambda match: STRUCK.join(match[0].rsplit(match[match.lastgroup or 0], 1)), command
        )
    return command


def _credentials(text: str, patterns: tuple[re.Pattern[str], ...] = _CREDENTIALS) -> Iterator[str]:
    for pattern in patterns:
        for match in pattern.finditer(text):
            yield from (found := match[match.lastgroup or 0], unquote(found))


def _is_word(text: str) -> bool:
    return len(text) < _DISTINCT and text.islower() and text.replace("_", "").isalpha()


@functools.lru_cache(1)
def _pattern(variables: frozenset[tuple[str, str]], remembered: frozenset[str]) -> re.Pattern[str] | None:
    secrets = set(remembered)
    for name, value in variables:
        value = value.strip()
        secrets.update(_credentials(value, _CREDENTIALS[:3]))
        if _VARIABLE.search(name) and not _ABOUT_A_SECRET.search(name) and not os.path.exists(value):  # noqa: PTH110
            # SORT_KEY=surname and MAX_TOKEN=128000 are settings, but a password may be anything.
            plain = _is_word(value) or (value.isdecimal() and len(value) < _DISTINCT)
            if not plain or re.search(_PASSWORD, name, re.IGNORECASE):
                secrets.update(
                    [value, *(part.strip() for part in value.split(",") if len(part) >= _DISTINCT)]
                )
    secrets = {each for each in secrets if len(each) >= _SHORTEST and each.lower() not in _WELL_KNOWN}
    # As a traceback, a JSON body or an address would spell it.
    spellings = {
        spelling
        for each in secrets
        for spelling in (each, repr(each)[1:-1], json.dumps(each)[1:-1], quote(each, "", errors="replace"))
    }
    alone = r"(?:(?<![^\W_])|(?<=\\[nt])){}(?![^\W_])"
    choices = [
        re.escape(each) if len(each) >= _DISTINCT else alone.format(re.escape(each))
        for each in sorted(spellings, key=len, reverse=True)
    ]
    return re.compile("|".join(choices)) if choices else None
