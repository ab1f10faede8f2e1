"""All the clues to where a failed stage or guard went wrong, as a number for each step."""

import functools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wgym_desktop.diagnosis import attempts
from wgym_desktop.diagnosis.action_clues import action_clues, plain_words
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.diagnosis.sources import MAX_DIFFERENCES, Sources
from wgym_desktop.diagnosis.trail import Trail, Write, differences
from wgym_desktop.model.actions import Type
from wgym_desktop.runs.run import Run

Table = dict[str, NDArray[np.float64] | NDArray[np.bool_]]

_FADING = 0.75
"""How much of a clue is left one step further away."""
_RARE = 3
"""A word of more steps than this points to none."""


class Clues:
    def __init__(self, run: Run, history: History, failures: Failures) -> None:
        self._run, self._history, self._failures = run, history, failures
        self._steps, self._last = np.arange(len(run.steps)), len(run.steps) - 1
        self.trail, self.sources = Trail(run, history), Sources(run, history)
        self.vain, self.loops = attempts.vain_attempts(run.steps), loops(run.steps)
        held = {name for name in failures.needs if failures.made[name].status == "pass"}
        self._passes = {name: at for at, name in history.passes[::-1] if name in held and at < self._last}
        """The step at which each stage that holds first passed."""
        done = [self._passes[name] for name in failures.needs if name in self._passes]
        self.is_in_order = done == sorted(done)
        self.writes = {name: write for name in failures.undone if (write := self._write(name))}
        """For each failure that is more than something missing, that of its first wrong fact."""

    @functools.cached_property
    def of_actions(self) -> dict[str, set[int]]:
        """A run that passed never asks for them."""
        header = self._run.header
        asked = [header.instruction, *(each.wording for each in header.stages), self.sources.due]
        return action_clues(self._run.steps, " ".join(asked))

    def due(self, name: str) -> int:
        """The step after which a stage's turn came."""
        earlier, _ = self._failures.around(name)
        return self.trail.surely(max((self._passes.get(each, 0) for each in earlier), default=0))

    def naming(self, name: str) -> list[int]:
        """The steps that have a rare word of the first things in which it fails."""
        found = differences(self._failures.made[name])[:2]
        words = plain_words(" ".join(" ".join(each.path[-3:]) or each.file for each in found))
        return self._saying({word for word in words if len(word) > 2 and len(self._saying({word})) <= _RARE})

    def table(self, name: str, *, first: bool = True) -> Table:
        """With `first`, for the run's first mistake, which no other trouble came before."""
        write = self.writes.get(name)
        own = self._of_wrong(write) if write else self._of_missing(name)
        own |= self._of_trouble(self._begun(name)) | self._of_stage(name, write) | self._of_words(name)
        return self._of_run | (self._of_first if first else {}) | own

    def _begun(self, name: str) -> int:
        """The last step to finish a stage before this one's work. Any trouble until then was got past."""
        write, changes = self.writes.get(name), self._changes(name)
        if not write and not self.is_in_order:
            return 0
        until = write.began if write else min([self.due(name) + 1, *changes])
        return self.trail.surely(max((at for at in self._passes.values() if at < until), default=0))

    def _of_trouble(self, begun: int) -> Table:
        vain = [each.step for each in self.vain if each.step > begun]
        odd = self._at([*vain, *self.of_actions["odd"]]) & (self._steps > begun)
        return {
            "before its work": self._steps <= begun,
            "first in vain": self._at(vain[:1]),
            "before: first in vain": self._before(vain[:1]),
            "after others in vain": np.log1p(np.searchsorted(vain, self._steps)),
            "after odd actions": np.log1p(np.cumsum(odd) - odd),
        }

    def _write(self, name: str) -> Write | None:
        failures = self._failures
        found, lost = differences(failures.made[name])[:MAX_DIFFERENCES], failures.lost_at(name)
        writes = [self.trail.write_of(each, self._last) for each in found if each.status == "wrong"]
        write = min(writes, key=lambda each: (each.began, each.step), default=None)
        if lost and (write is None or write.began != lost):
            return Write(found[0], found[0], lost, lost)
        if write is None and name not in failures.needs:
            return Write(found[0], found[0], at := self.trail.failing_since(name), at)
        return write

    @functools.cached_property
    def _of_run(self) -> Table:
        table: Table = {name: self._at(steps) for name, steps in self.of_actions.items()}
        for name in ("odd", "at a widget's edge", "at a widget's centre"):
            table[f"before: {name}"] = self._before(self.of_actions[name])
        gains = sorted({step for step, _ in self.trail.gains})
        begins, ends = self._stretches(gains)
        steps = self._run.steps
        left = max(step.index for step in steps if attempts.is_in_main_window(step, steps))
        return table | {
            "gains": self._at(gains),
            "just before a sure gain": self._up_to(self.trail.sure_gains(), 2),
            "length of its stretch": np.log(np.maximum(1, ends - begins)),
            "opens a dialog that stays": self._up_to([left + 2] * (left < self._last), 3),
            "begins a stall": self._at(each.first for each in self.loops),
            "in a stall": self._at(
                step for each in self.loops for step in range(each.first + 1, each.last + 1)
            ),
        }

    @functools.cached_property
    def _of_first(self) -> Table:
        harm = min((each.step for each in self.writes.values()), default=self._last)
        return {
            "after the first harm": self._steps > harm,
            "lateness": self._steps / len(self._steps),
        }

    def _of_wrong(self, write: Write) -> Table:
        sources, difference, sound = self.sources, write.difference, self.trail.sound_before(write.began)
        earlier = range(1, write.step + 1)
        return {
            "mistypes": self._at([sources.mistyping(difference, earlier[sound:])]),
            "types what was found": self._at([sources.typing(difference, earlier)]),
            "picks what was found": self._at([sources.choice(difference, earlier)]),
            "between sound and wrong": self._between(sound, write.began),
            "turns it wrong": self._at([write.began]),
            "just before it turns wrong": self._up_to([write.began], 3),
            "just before it is written again": self._up_to([write.step] * (write.step > write.began), 4),
            "types, and it is wrong": self._at(self.of_actions["types"]),
            "picks a row, and it is wrong": self._at(self.of_actions["picks a row"]),
        }

    def _of_missing(self, name: str) -> Table:
        result = self._failures.made[name]
        lacking = differences(result)
        typed = [step for step, _ in self.sources.attempts(name, lacking)]
        return {
            "mistypes": self._at([self.sources.misnaming(lacking[0], is_file=not result.differences)]),
            "types what is missing": self._at(typed),
            "before: types what is missing": self._before(typed),
            "just before its last change": self._up_to(self._changes(name)[-1:], 5),
        }

    def _of_stage(self, name: str, write: Write | None) -> Table:
        """Where it comes among the other stages."""
        changes, passes = self._changes(name), self._passes
        begins, ends = self._stretches(sorted(passes.values()))
        table: Table = {
            "in a stretch that changes it": np.isin(ends, ends[changes]),
            "just after it changes": self._up_to([step + 3 for step in changes], 2),
        }
        if not changes:
            table["unchanged, and since a pass"] = np.log(np.maximum(1, self._steps - begins))
        if name in self._failures.needs and not write:
            due, (_, later) = self.due(name), self._failures.around(name)
            passed = min((passes[each] for each in later if passes.get(each, 0) > due), default=self._last)
            needed = max((passes.get(each, 0) for each in self._failures.needs[name]), default=0)
            table["in its turn"] = turn = self._between(due, passed)
            table["in its turn, and all were in order"] = turn & self.is_in_order
            table["before what it needs"] = self._steps <= self.trail.surely(needed)
        return table

    def _of_words(self, name: str) -> Table:
        """Work on a stage shows in what is typed and clicked."""
        wordings = {each.name: plain_words(each.wording) for each in self._run.header.stages}
        own = wordings.pop(name, set()).difference(*wordings.values())
        return {
            "near a word of what differs": self._near(self.naming(name)),
            "near a word of its stage": self._near(self._saying({word for word in own if len(word) > 3})),
        }

    @functools.cached_property
    def _said(self) -> list[set[str]]:
        """The words of each step's text, widget and dialog."""
        steps = self._run.steps
        return [
            plain_words(step.action.text if isinstance(step.action, Type) else "")
            | plain_words(step.hit.name[:40] if step.hit else "")
            | plain_words(
                "" if attempts.is_in_main_window(step, steps) or attempts.is_idle(step) else step.window
            )
            for step in steps
        ]

    def _saying(self, words: set[str]) -> list[int]:
        return [step for step, said in enumerate(self._said) if said & words]

    def _near(self, steps: list[int]) -> NDArray[np.float64]:
        marks = np.array([-np.inf, *steps, np.inf])
        after = np.searchsorted(marks, self._steps)
        return _faded(np.minimum(marks[after] - self._steps, self._steps - marks[after - 1]))

    def _changes(self, name: str) -> list[int]:
        return [step for step, _ in self._history.changes.get(name, []) if 0 < step < self._last]

    def _stretches(self, marks: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each step, the last mark before it, and the first from it on."""
        edges, at = np.array([0, *marks, self._last]), np.searchsorted(marks, self._steps)
        return edges[at], edges[at + 1]

    def _at(self, steps: Iterable[int | None]) -> NDArray[np.bool_]:
        return np.isin(self._steps, [step for step in steps if step])

    def _between(self, after: int, until: int) -> NDArray[np.bool_]:
        return (after < self._steps) & (self._steps <= until)

    def _up_to(self, steps: Iterable[int], back: int) -> NDArray[np.bool_]:
        return self._at(step - each for step in steps for each in range(back + 1))

    def _before(self, steps: Iterable[int]) -> NDArray[np.float64]:
        """Trouble shows soon after its cause."""
        marks = np.array([*sorted(steps), np.inf])
        return _faded(marks[np.searchsorted(marks, self._steps, "right")] - self._steps - 1)


def _faded(steps_away: NDArray[np.float64]) -> NDArray[np.float64]:
    return _FADING**steps_away
