"""Tells a column that a query misspells from one that the agent is to create. Neither is there at the start.

Refusing a task that works is worse than missing a typo, so any doubt lets it load.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_OF_COLUMNS = re.compile(r"colum|field|heading|header|schema|renam|spel|typo|mistake|translat|english")


@dataclass(frozen=True)
class Told:
    """All that a task tells an agent."""

    wording: str
    typed: str
    """By its oracles."""
    inputs: Path

    def meant(self, name: str, known: Iterable[str]) -> str | None:
        """The known column that `name` is one typo from, unless something leads the agent to `name`."""
        name, wording = name.casefold(), self.wording.casefold()
        if _has_word(f"{wording}\n{self.typed.casefold()}", name) or _OF_COLUMNS.search(wording):
            return None
        if sum(path.is_file() for path in self.inputs.rglob("*")) > 1:  # Another file may ask for it.
            return None
        return next((each for each in known if _is_typo(name, each.casefold())), None)


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(word)}s?(?![a-z])", text))


def _is_typo(one: str, other: str) -> bool:
    """One letter apart, or two swapped. A plural, a number or the end of `dept_b` is no typo."""
    if min(len(one), len(other)) < 4 or one.removesuffix("s") == other.removesuffix("s"):
        return False
    if re.findall(r"[\W\d_]+(?:\w$)?", one) != re.findall(r"[\W\d_]+(?:\w$)?", other):
        return False
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]
