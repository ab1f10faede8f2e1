"""Tells a name that a check misspells from one that the agent is to create. Neither is there at the start.

An agent can create only what it is told of, so a name that the task never mentions is a mistake.
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from wgym_desktop.catalog.checks.outlines import searchable

_MAKES = re.compile(r"\b(add|creat|new\b|mak|cop[yi]|duplicat|import|export|split|insert|build|normali)")
_RENAMES = re.compile(r"renam|spel|typo")
_SEARCHED_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Told:
    """All that a task tells an agent."""

    wording: str
    typed: str
    """By its oracles."""
    inputs: Path

    @functools.cached_property
    def files(self) -> list[str]:
        """As paths under ~/Desktop."""
        paths = (path for path in self.inputs.rglob("*") if path.is_file())
        return sorted(path.relative_to(self.inputs.parent).as_posix() for path in paths)

    def meant(self, name: str, known: Iterable[str]) -> str | None:
        """The known name that this one misspells. It must not itself be known."""
        near = next((each for each in known if _is_near(name.casefold(), each.casefold())), None)
        if near is None or _RENAMES.search(self.wording.casefold()):
            return None
        # "The prices" and "the unit price" are how anyone speaks of `price` and `unitprice`.
        in_passing = _stem(name) == _stem(near) and not self._makes()
        return None if self._mentions(name, "" if in_passing else self.wording) else near

    def meant_file(self, name: str) -> str | None:
        written = re.findall(r"\b(?:in|out)put/[\w./-]*\w", self.wording)
        if name in written or _RENAMES.search(self.wording.casefold()):
            return None
        path, text = PurePosixPath(name), f"{self.wording} {self.typed}"
        for each in map(PurePosixPath, (*written, *self.files)):
            # Another suffix is another format, which the agent may be asked for in any words.
            same_format = sorted(each.suffix.lower()) == sorted(path.suffix.lower())
            if not (same_format and _is_near(name.lower(), str(each).lower())):
                continue
            if each.name == path.name:
                return None if self._mentions(str(path.parent), self.wording) else str(each)
            named = path.name in text or (self._makes() and _has_words(text, path.stem))
            return None if named or self._is_in_inputs(path.name) else str(each)
        return None

    def rules_out(self, name: str) -> bool:
        """Whether nothing could lead an agent to create this name in the one file that the task has."""
        asks = self._makes() or _RENAMES.search(self.wording.casefold()) or not self.wording.isascii()
        return not (
            asks or re.search(r"\d", name) or len(self.files) > 1 or self._mentions(name, self.wording)
        )

    def _makes(self) -> bool:
        return bool(_MAKES.search(self.wording.casefold()))

    def _mentions(self, name: str, wording: str) -> bool:
        return _has_words("\n".join([wording, self.typed, *self.files]), name) or self._is_in_inputs(name)

    def _is_in_inputs(self, name: str) -> bool:
        word, room = name.encode().lower(), _SEARCHED_BYTES
        alone = re.compile(rb"(?<![a-z])%s(?![a-z])" % re.escape(word))
        for file in self.files:
            content = searchable(self.inputs.parent / file)
            room -= len(content)
            if room < 0 or (word in content and alone.search(content, content.find(word))):
                return True  # Or it may be in the rest.
        return False


def _has_words(text: str, name: str) -> bool:
    text, spaced = text.casefold(), re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)

    def has(word: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){re.escape(word.casefold())}(?![a-z])", text))

    return has(name) or all(map(has, re.findall(r"[^\W_]+", spaced)))


def _stem(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()).removesuffix("s")


def _is_near(one: str, other: str) -> bool:
    """One slip of the keys apart. `Sheet2` is not a slip for `Sheet1`, and short names are all alike."""
    if abs(len(one) - len(other)) > 3 or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    if _stem(one) == _stem(other):
        return True
    if max(len(one), len(other)) < 4:
        return sorted(one) == sorted(other)
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]
