"""All the clues to where a failed stage or guard went wrong, as a number for each step."""

import functools
import itertools

import numpy as np

from wgym_desktop.diagnosis import attempts
from wgym_desktop.diagnosis.action_clues import action_clues
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.diagnosis.marks import SLOW_FADING, Marks, Table
from wgym_desktop.diagnosis.sources import MAX_DIFFERENCES, Sources
from wgym_desktop.diagnosis.trail import Trail, Write, differences
from wgym_desktop.diagnosis.word_clues import WordClues
from wgym_desktop.runs.run import Run

_SOON, _LATER = 4, 10
"""In steps."""


class Clues:
    def __init__(self, run: Run, history: History, failures: Failures) -> None:
        self._run, self._history, self._failures = run, history, failures
        self._marks = marks = Marks(len(run.steps))
        self._steps, self._last = marks.steps, marks.last
        self.trail, self.sources = Trail(run, history), Sources(run, history)
        self.words = WordClues(run, self.sources, marks)
        self.vain, self.loops = attempts.vain_attempts(run.steps), loops(run.steps)
        self._edits = [now.index for then, now in itertools.pairwise(run.steps) if now.state != then.state]
        held = {name for name in failures.needs if failures.made[name].status == "pass"}
        self._passes = {name: at for at, name in history.passes[::-1] if name in held and at < self._last}
        """The step at which each stage that holds first passed."""
        self._begins, self._ends = marks.stretches(sorted(self._passes.values()))
        done = [self._passes[name] for name in failures.needs if name in self._passes]
        self.is_in_order = done == sorted(done)
        self.writes = {name: write for name in failures.undone if (write := self._write(name))}
        """For each failure that is more than something missing, that of its first wrong fact."""

    @functools.cached_property
    def of_actions(self) -> dict[str, set[int]]:
        """A run that passed never asks for them."""
        return action_clues(self._run.steps, self.words.given)

    def due(self, name: str) -> int:
        """The step after which a stage's turn came."""
        earlier, _ = self._failures.around(name)
        return self.trail.surely(max((self._passes.get(each, 0) for each in earlier), default=0))

    def table(self, name: str, *, first: bool = True) -> Table:
        """With `first`, for the run's first mistake, which no other trouble came before."""
        write, found = self.writes.get(name), differences(self._failures.made[name])[:MAX_DIFFERENCES]
        own = self._of_wrong(write) if write else self._of_missing(name)
        own |= self._of_vain(self._begun(name)) | self._of_stage(name, write)
        own |= self.words.of_values(found, write.step if write else None)
        own |= self.words.of_others(name, found, self._passes)
        if first:
            harm = min((each.step for each in self.writes.values()), default=self._last)
            own["after the first harm"] = self._steps > harm
        return self._of_run | self._of_trouble | own

    def _begun(self, name: str) -> int:
        """The last step to finish a stage before this one's work. Any trouble until then was got past."""
        write, changes = self.writes.get(name), self._changes(name)
        if not write and not self.is_in_order:
            return 0
        until = write.began if write else min([self.due(name) + 1, *changes])
        return self.trail.surely(max((at for at in self._passes.values() if at < until), default=0))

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
        marks, steps = self._marks, self._run.steps
        table: Table = {name: marks.at(found) for name, found in self.of_actions.items()}
        for name in ("at a widget's edge", "types unseen", "waited for in vain"):
            table[f"before: {name}"] = marks.before(self.of_actions[name])
        begins, ends = marks.stretches(self._edits)
        left = max(step.index for step in steps if attempts.is_in_main_window(step, steps))
        return table | {
            "gains": marks.at(step for step, _ in self.trail.gains),
            "just before a sure gain": marks.up_to(self.trail.sure_gains(), 2),
            "steps between its edits": np.log(np.maximum(1, ends - begins)),
            "opens a dialog that stays": marks.up_to([left + 2] * (left < self._last), 3),
            "in a stall": marks.at(at for each in self.loops for at in range(each.first + 1, each.last + 1)),
        }

    @functools.cached_property
    def _of_trouble(self) -> Table:
        """A mistake sets off odd actions, so it comes where they begin."""
        marks, steps = self._marks, self._steps
        odd = {each.step for each in self.vain} | self.of_actions["odd"]
        return {
            "first odd one since a pass": marks.at(odd) & (marks.count(odd, self._begins + 1, steps) == 0),
            "odd ones just before": marks.count(odd, steps - _SOON, steps),
            "odd ones just after": marks.count(odd, steps + 1, steps + 1 + _SOON),
            "still ones after": marks.count(self.of_actions["still"], steps + 1, steps + 1 + _LATER),
        }

    def _of_vain(self, begun: int) -> Table:
        marks, vain = self._marks, [each.step for each in self.vain if each.step > begun]
        return {
            "before its work": self._steps <= begun,
            "first in vain": marks.at(vain[:1]),
            "before: first in vain": marks.before(vain[:1]),
            "after others in vain": marks.count(vain, 0 * self._steps, self._steps),
        }

    def _of_wrong(self, write: Write) -> Table:
        marks, sources, difference, steps = self._marks, self.sources, write.difference, self._run.steps
        sound, earlier = self.trail.sound_before(write.began), range(1, write.step + 1)
        is_saved = steps[write.began].snapshot != steps[write.began - 1].snapshot
        is_saved &= not attempts.is_in_main_window(steps[write.began - 1], steps)
        return {
            "mistypes": marks.at([sources.mistyping(difference, earlier[sound:])]),
            "types what was found": marks.at([sources.typing(difference, earlier)]),
            "picks what was found": marks.at([sources.choice(difference, earlier)]),
            "between sound and wrong": marks.between(sound, write.began),
            "turns it wrong": marks.at([write.began]),
            "just before it turns wrong": marks.up_to([write.began], 3),
            "saves it, in a dialog": marks.up_to([write.began] * is_saved, 3),
            "edits until it turns wrong": marks.count(self._edits, self._steps, write.began),
            "before its last value": marks.before([write.step + 1], SLOW_FADING),
            "types, and it is wrong": marks.at(self.of_actions["types"]),
            "picks a row, and it is wrong": marks.at(self.of_actions["picks a row"]),
        }

    def _of_missing(self, name: str) -> Table:
        marks, result, changed = self._marks, self._failures.made[name], self._changes(name)[-1:]
        lacking = differences(result)
        return {
            "mistypes": marks.at([self.sources.misnaming(lacking[0], is_file=not result.differences)]),
            "before: types what is missing": marks.before(
                at for at, _ in self.sources.attempts(name, lacking)
            ),
            "just before its last change": marks.up_to(changed, 5),
            "after its last change": marks.after(changed, SLOW_FADING),
            "leads to a sure gain": marks.before((at + 1 for at in self.trail.sure_gains()), SLOW_FADING),
        }

    def _of_stage(self, name: str, write: Write | None) -> Table:
        """Where it comes among the other stages."""
        marks, changes, passes = self._marks, self._changes(name), self._passes
        table: Table = {
            "in a stretch that changes it": np.isin(self._ends, self._ends[changes]),
            "just after it changes": marks.up_to([step + 3 for step in changes], 2),
        }
        if not changes:
            table["unchanged, and since a pass"] = np.log(np.maximum(1, self._steps - self._begins))
        if name not in (stages := list(self._failures.needs)):
            return table
        at = stages.index(name)
        table["far from its place in the order"] = abs(
            self._steps / len(self._steps) - (at + 0.5) / len(stages)
        )
        if write:
            table["leads to the next stage"] = np.isin(
                self._ends, [passes.get(each, 0) for each in stages[at + 1 : at + 2]]
            )
            return table
        due, (earlier, later) = self.due(name), self._failures.around(name)
        passed = min((passes[each] for each in later if passes.get(each, 0) > due), default=self._last)
        needed = max((passes.get(each, 0) for each in self._failures.needs[name]), default=0)
        return table | {
            "in its turn": (turn := marks.between(due, passed)),
            "in its turn, and all were in order": turn & self.is_in_order,
            "follows the stage before it": np.isin(
                self._begins, [passes.get(each, -1) for each in earlier[-1:]]
            ),
            "before what it needs": self._steps <= self.trail.surely(needed),
        }

    def _changes(self, name: str) -> list[int]:
        return [step for step, _ in self._history.changes.get(name, []) if 0 < step < self._last]
