"""Where a value came from: the step that typed it, or chose it from a list."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.trail import differences
from wgym_desktop.model.actions import Click, Type
from wgym_desktop.model.numbers import mentions, numbers_in
from wgym_desktop.model.results import Difference
from wgym_desktop.runs.run import Run

MAX_DIFFERENCES = 30
"""Of one check. More are the same mistake again."""
_MAX_STRAYS = 3
"""A value with more new words than this is other text in the wrong place, and no slip."""


@functools.lru_cache(4096)
def words_in(text: str) -> frozenset[str]:
    """Numbers are by value. A spreadsheet keeps 7.5% as 0.075."""
    shares = (float(each) / 100 for each in re.findall(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})?(?= ?%)", text))
    numbers = [*shares, *(number for part in re.split(r"[\t\n]", text) for number in numbers_in(part))]
    words = re.findall(r"[^\W_]*[^\W\d_][^\W_]*|(?<=[^\W\d]-)\d+", text.casefold())
    return frozenset([*words, *(f"{abs(each):.9g}" for each in numbers)])


class Sources:
    def __init__(self, run: Run, history: History) -> None:
        self.typed = {step.index: step.action.text for step in run.steps if isinstance(step.action, Type)}
        self._unseen = {step.index for step in run.steps if not step.changed}
        self._chosen = {
            step.index: step.hit.name
            for step in run.steps
            if isinstance(step.action, Click) and step.hit and step.hit.kind in ("row", "cell")
        }
        self.due_of = {
            stage.name: " ".join(
                {
                    _asked(each)
                    for _, result in history.changes.get(stage.name, [])
                    for each in differences(result)[:MAX_DIFFERENCES]
                    if each.expected != "nothing"
                }
            )
            for stage in run.header.stages
        }
        self.due = " ".join(self.due_of.values())
        """All that any stage asked for."""

    def mistyping(self, difference: Difference, steps: range) -> int | None:
        """The first of the steps to type something else in place of what was due."""
        due = words_in(_asked(difference)) - words_in(difference.found)
        lacking = due.difference(*(words_in(self.typed.get(at, "")) for at in steps))
        anywhere = frozenset().union(*map(words_in, self.due_of.values()))
        strays = self._strays(difference)
        is_a_value = (
            difference.status == "wrong" and difference.expected != "nothing" and len(strays) <= _MAX_STRAYS
        )
        seen = [each for each in steps if each not in self._unseen]
        # Another text may be as near to what was due, so any that has just what was found comes first.
        for at in sorted(seen, key=lambda at: not (words_in(self.typed.get(at, "")) & strays) - anywhere):
            typed = words_in(self.typed.get(at, "")) - words_in(_asked(difference))
            if any(_is_a_typo(word, other) for word in typed - (anywhere - strays) for other in lacking):
                return at
            new = (typed & strays) - anywhere
            if (is_a_value and new) or any(
                _is_a_typo(word, other) for word in new for other in anywhere if len(word) > 4
            ):
                return at
        return None

    def misnaming(self, lacking: Difference, *, is_file: bool) -> int | None:
        """The first step to type nearly the name of a file or a thing that is not there."""
        if lacking.found != "nothing":
            return None
        names = PurePosixPath(lacking.subject).parts if is_file else lacking.path[1:]
        for at, text in self.typed.items():
            for word, name in itertools.product(re.findall(r"[\w.-]+", text), names):
                is_near = (
                    len(word) == len(name) > 3 and word.lower() != name.lower() and _is_a_typo(word, name)
                )
                is_mended = is_file and any(
                    mentions(each, name)
                    for step, each in self.typed.items()
                    if step > at or name == names[-1]
                )
                if is_near and not (is_mended or word[0].isdigit() or mentions(self.due, word)):
                    return at
        return None

    def typing(self, difference: Difference, steps: range) -> int | None:
        """The last of them to type a number or a word that was found, and was not due."""
        strays = self._strays(difference)
        return next((at for at in reversed(steps) if strays & words_in(self.typed.get(at, ""))), None)

    def choice(self, difference: Difference, steps: range) -> int | None:
        """The last of them to click a row that was found, and was not due."""
        strays = self._strays(difference)
        found = words_in(f"{difference.found} {difference.subject}")
        named = ((at, words_in(self._chosen.get(at, ""))) for at in reversed(steps))
        return next((at for at, words in named if words & strays and words <= found), None)

    def attempts(self, stage: str, lacking: Iterable[Difference]) -> list[tuple[int, Difference]]:
        """The steps that typed a value which the stage still lacks, and which no other stage asks for."""
        others = " ".join(due for name, due in self.due_of.items() if name != stage)
        values = {
            value: each
            for each in list(lacking)[:MAX_DIFFERENCES]
            for value in _values(each)
            if not mentions(f"{each.found} {others}", value)
        }
        found = (
            (at, next((each for value, each in values.items() if mentions(text, value)), None))
            for at, text in self.typed.items()
        )
        return [(at, each) for at, each in found if each]

    def _strays(self, difference: Difference) -> frozenset[str]:
        named = " ".join(difference.path[-2:]) * (difference.expected == "nothing")
        found = words_in(f"{difference.found} {named}") - words_in(difference.expected)
        return found - {"nothing"} if len(found) == 1 else frozenset(each for each in found if len(each) > 1)


def _asked(difference: Difference) -> str:
    """A thing that is not there is asked for by its name."""
    return f"{difference.expected} {' '.join(difference.path[-1:]) * (difference.found == 'nothing')}"


def _values(difference: Difference) -> list[str]:
    """Those that could hardly be typed by chance."""
    expected = re.sub(r"± *[\d.]+", "", difference.expected)
    values = re.findall(r'"([^"]{3,60})"', expected) + re.findall(r"(?<![\w.-])\d[\d.]+\d(?![\w-])", expected)
    if difference.found == "nothing" and "." in (name := PurePosixPath(difference.subject).name[:60]):
        values.append(name)
    return values


def _is_a_typo(typed: str, due: str) -> bool:
    """One character differs, or is added or left out. Short words are too often so by chance."""
    if abs(len(typed) - len(due)) > 1 or len(due) < (2 if due[0].isdigit() else 4):
        return False
    same = sum(block.size for block in difflib.SequenceMatcher(None, typed, due).get_matching_blocks())
    return same >= max(len(typed), len(due)) - 1 and typed[0].isdigit() == due[0].isdigit()
