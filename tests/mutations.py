"""Hypothesis strategies that damage good examples. Purely random input never gets past a parser's door."""

import copy
import re

from hypothesis import strategies as st

_TEXT = st.text(st.characters(), max_size=8)
_AWKWARD = [
    "", " ", "\n", "\r", "\0", "\ud800", "\ufeff", "'", '"', "\\", "(", ")", "[", "]", "{", "}", ",", "=",
    "#", "+", "-1", "0", "1e999", "nan", "NaN", "None", "null", "true", "9" * 30, "9" * 5000, "²", "٣", "1j",
    "b''", "...", "[" * 2000, "-" * 5000, "../..", "/", "~nobody-at-all", "a" * 300, "*",
]  # fmt: skip


def _values(toml):
    words = st.sampled_from([word for word in _AWKWARD if not (toml and word == "\ud800")])
    text = st.text(max_size=8) if toml else _TEXT
    leaves = st.booleans() | st.integers() | st.integers(-2, 40) | st.floats() | text | words
    return st.recursive(
        leaves if toml else leaves | st.none(),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(text, inner, max_size=2),
        max_leaves=5,
    )


_VALUES = {toml: _values(toml) for toml in (False, True)}


@st.composite
def mangled(draw, examples):
    """One of the texts, with a few of its words or signs replaced, dropped or repeated."""
    tokens = re.findall(r"(?s)\w+|.", draw(st.sampled_from(examples)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(tokens) - 1))
        new = draw(st.sampled_from(_AWKWARD) | st.sampled_from(tokens) | _TEXT)
        tokens[at] = new + tokens[at] * draw(st.booleans())
    return "".join(tokens)


@st.composite
def mutated(draw, examples, toml=False):
    """One of the tables, with one value at any depth replaced or removed."""
    table = copy.deepcopy(draw(st.sampled_from(examples)))
    holder, key = draw(st.sampled_from(list(_places(table))))
    if draw(st.integers(0, 5)):
        holder[key] = draw(_VALUES[toml])
    else:
        del holder[key]
    return table


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
