"""Work on a stage shows in what is typed and clicked: the words of what it asks for, and of what is wrong."""

import collections
import functools
from collections.abc import Iterable, Sequence

import numpy as np

from wgym_desktop.diagnosis import attempts
from wgym_desktop.diagnosis.marks import Marks, Table
from wgym_desktop.diagnosis.sources import Sources, words_in
from wgym_desktop.diagnosis.spelling import brief, outlines, plain_words
from wgym_desktop.model.results import Difference
from wgym_desktop.runs.run import Run

_RARE = 3
"""A word of more steps than this points to none."""
_FIRST = 3
"""Of a check's differences."""
_SHORT_TEXT = 12
_LEAD, _LAG = 4, 2
"""The steps that work takes before a value is typed, and after."""


class WordClues:
    def __init__(self, run: Run, sources: Sources, marks: Marks) -> None:
        self._run, self._sources, self._marks = run, sources, marks

    @functools.cached_property
    def given(self) -> set[str]:
        """All that the agent was told, and that the checks call for."""
        wordings = (each.wording for each in self._run.header.stages)
        return plain_words(" ".join([brief(self._run), *wordings, self._sources.due]))

    def naming(self, found: Sequence[Difference]) -> list[int]:
        """The steps that have a rare word of the first things that differ."""
        return self._saying(
            plain_words(" ".join(" ".join(each.path[-3:]) or each.file for each in found[:2]))
        )

    def of_values(self, found: Sequence[Difference], written: int | None) -> Table:
        """`written` is the step that wrote them, unless they are only missing."""
        marks, found = self._marks, found[:_FIRST]
        typed = {at: text for at, text in self._sources.typed.items() if at <= (written or marks.last)}
        expected = " ".join(each.expected for each in found if each.expected != "nothing")
        seen = " ".join(each.found for each in found if each.found != "nothing")
        named = " ".join(part for each in found for part in each.path[-2:])
        due = _typing(typed, words_in(expected) - words_in(seen))
        names = _typing(typed, words_in(named) - words_in(f"{expected} {seen}"))
        asked = plain_words(f"{expected} {named}")
        long = set(outlines(word for word in asked if len(word) > 3))
        table: Table = {
            "nearly what is due": marks.at(
                at
                for at, text in typed.items()
                if long.intersection(outlines(plain_words(text) - self.given))
            ),
            "among its names": marks.between(names[0] - _LEAD, names[-1] + _LAG) if names else marks.at([]),
        }
        if not written:
            return table | {
                "near what is missing": marks.near(due),
                "last to type what is missing": marks.at(due[-1:]),
                "last to type its name": marks.at(names[-1:]),
            }
        strays = {
            word for word in plain_words(f"{seen} {named}") - plain_words(expected) if word[0].isdigit()
        }
        return table | {
            "before: types what was due": marks.before(due),
            "types just a number that was found": marks.at(
                at for at, text in typed.items() if len(text) < _SHORT_TEXT and plain_words(text) & strays
            ),
        }

    def of_others(self, name: str, found: Sequence[Difference], passed: Iterable[str]) -> Table:
        """Work that holds was not for this stage."""
        words = {
            each.name: plain_words(f"{each.wording} {self._sources.due_of[each.name]}")
            for each in self._run.header.stages
        }
        own = words.get(name, set()) | plain_words(" ".join(f"{e.expected} {e.subject}" for e in found))
        said = self._marks.at(self._saying(set[str]().union(*(words[each] for each in passed)) - own))
        return {"among the words of work that holds": np.log1p(self._marks.spread(said))}

    @functools.cached_property
    def _said(self) -> dict[str, list[int]]:
        """The steps whose text, widget or dialog has each word."""
        steps, said = self._run.steps, collections.defaultdict(list)
        for step in steps:
            is_behind = attempts.is_in_main_window(step, steps) or attempts.is_idle(step)
            widget, dialog = step.hit.name[:40] if step.hit else "", "" if is_behind else step.window
            for word in plain_words(f"{self._sources.typed.get(step.index, '')} {widget} {dialog}"):
                said[word].append(step.index)
        return said

    def _saying(self, words: set[str]) -> list[int]:
        found = (self._said.get(word, []) for word in words if len(word) > 2)
        return sorted({step for steps in found if len(steps) <= _RARE for step in steps})


def _typing(typed: dict[int, str], words: frozenset[str]) -> list[int]:
    """The steps that type one of them which is seldom typed."""
    found = ([at for at, text in typed.items() if word in words_in(text)] for word in words if len(word) > 1)
    return sorted({at for steps in found if len(steps) < _RARE for at in steps})
