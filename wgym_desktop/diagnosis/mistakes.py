"""Where a failed stage or guard went wrong, and the sentence that says how."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgym_desktop.diagnosis import attempts, sentences
from wgym_desktop.diagnosis.attempts import Vain
from wgym_desktop.diagnosis.clues import Clues
from wgym_desktop.diagnosis.endings import TIDYING_STEPS
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.finding import Finding, Label
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.trail import Write, differences
from wgym_desktop.diagnosis.weighing import LONGEST_RANGE, Place, odds, place
from wgym_desktop.model.actions import Done, Drag, Type
from wgym_desktop.model.results import Difference
from wgym_desktop.runs.run import Run

_SHOWN_WITHIN = 3
"""In steps. Trouble may show just after the range that holds its cause."""
_TELLING: dict[str, tuple[Label, str]] = {
    "its one strange word is nearly known": ("wrong_result", "has a word that looks mistyped"),
    "selected, and typed nothing": (
        "lost_input",
        "came straight after selecting all, where typing usually does",
    ),
}


class Mistakes:
    def __init__(self, run: Run, history: History, failures: Failures) -> None:
        self._steps, self._history, self._failures = run.steps, history, failures
        self.clues, self._prepared = Clues(run, history, failures), run.prepared_until
        self._vain = [*self.clues.vain, *(attempts.idle_dialogs(run.steps) if run.header.live else [])]

    def first(self, names: Sequence[str]) -> tuple[str, Place]:
        """Of several failures, the one that best tells of the first mistake, and where that is."""
        writes = {name: write for name, write in self.clues.writes.items() if name in names}
        harm = min((write.step for write in writes.values()), default=len(self._steps))
        each = {name: self._odds(name, harm, first=True) for name in names}
        found = place(np.sum(list(each.values()), axis=0))
        name = max(names, key=lambda name: each[name][found.steps].sum())
        if name in writes:  # Of what goes wrong together, the stage comes before the guard.
            name = min(writes, key=lambda name: writes[name].began)
        return name, found

    def place_of(self, name: str) -> Place:
        """Whatever else went wrong before."""
        write = self.clues.writes.get(name)
        return place(self._odds(name, write.step if write else len(self._steps), first=False))

    def written(self, name: str, write: Write, at: Place) -> Finding:
        """For what is wrong."""
        sources, difference, failures = self.clues.sources, write.difference, self._failures
        label: Label = "regression" if failures.lost_at(name) else "wrong_result"
        label = label if name in failures.needs else "side_damage"
        sound = self.clues.trail.sound_before(write.began)
        typo = sources.mistyping(difference, range(sound + 1, write.step + 1))
        if isinstance(self._steps[write.step].action, Done):
            # Reading and reckoning leave no clues, and may have begun when the last work was done.
            at = Place(write.step, write.step, write.step, None, self.clues.trail.surely(sound))
        elif typo and typo not in at.steps:  # The value itself outweighs any number of lesser clues.
            at = Place(typo, typo, typo, None, typo - 1)
        steps = range(at.since, min(at.step, write.step) + 1)
        typed = typo or sources.typing(difference, steps)
        source = typo or sources.choice(difference, steps) or typed
        is_seen = source or self.clues.trail.seen_before(write.step) == write.step - 1
        who = self._did(source or write.step) if is_seen else f"By step {write.step}, the agent had"
        sign = None if source else next(self._signs(at), None)
        lead = f"{self._did(sign.step)} {sign.effect}. " if sign and sign.step < write.step else ""
        unsaved = " That was never saved." * (failures.saved[name].found != failures.made[name].found)
        said = f"{lead}{who} {sentences.left(difference)}.{unsaved}"
        if typo == at.likeliest:
            at = at.only(typo)
        elif at.since < at.step and write.step - at.since < LONGEST_RANGE:
            at = at.until(write.step)  # The screen on which it shows belongs with the steps that led to it.
        named = source or (sign.step if lead and sign else write.step)
        return located(label, name, difference, said, at.fields(named) | {"typed_at": typed})

    def attempted(self, name: str, at: Place, due: int) -> Finding | None:
        """For what is missing, if an attempt at it shows there. Its turn came after step `due`."""
        sources, result = self.clues.sources, self._failures.made[name]
        lacking = differences(result)
        if (typo := sources.misnaming(lacking[0], is_file=not result.differences)) == at.likeliest:
            said = f"{self._did(typo)} {sentences.left(lacking[0])}."
            return located(
                "wrong_result", name, lacking[0], said, at.only(typo).fields() | {"typed_at": typo}
            )
        gained = [step for step, _ in self.clues.trail.gains]
        tried = [(step, each) for step, each in sources.attempts(name, lacking) if step not in gained]
        for (step, _), vain in itertools.product(tried, self._vain):
            # The value itself was seen to be lost, which outweighs later clues and weak ones.
            if 0 <= vain.step - step <= 1 and step < (at.since if at.is_sure else at.step):
                at, due = Place(step, vain.step, vain.step, None, self.clues.trail.sound_before(step)), 0
        typed = (
            (Vain(step, "lost_input", "came to nothing"), each) for step, each in tried if step in at.steps
        )
        for sign, each in itertools.chain(((sign, lacking[0]) for sign in self._signs(at, due)), typed):
            said = f"{self._did(sign.step)} {sign.effect}, and the agent {sentences.left(each)}."
            at = at.until(sign.step) if at.likeliest == sign.step and at.is_sure else at
            return located(sign.label, name, each, said, at.fields(sign.step))
        return None

    def was_worked_on(self, name: str, at: Place) -> bool:
        """A part is done, the likeliest step names it, or changes were saved that no check noticed."""
        noticed = {step for changes in self._history.changes.values() for step, _ in changes}
        has_edited = has_worked = False  # A click that only closes a tab may change a document too.
        for before, step in itertools.pairwise(self._steps):
            has_worked |= isinstance(step.action, Type | Drag)
            if step.index in noticed:
                has_edited = has_worked = False
            elif step.snapshot != before.snapshot and has_edited:
                return True
            elif has_worked and step.peek and step.state != before.state:
                has_edited = True
        is_for_another = any(0 <= step - at.likeliest <= _SHOWN_WITHIN for step, _ in self._history.progress)
        is_named = at.likeliest in self.clues.of_actions["types"].intersection(
            self.clues.words.naming(differences(self._failures.made[name]))
        )
        return (is_named and not is_for_another) or bool(self.clues.trail.own_gains(name))

    def _odds(self, name: str, latest: int, *, first: bool) -> NDArray[np.float64]:
        found = odds(self.clues.table(name, first=first))
        found[latest + 1 :] = 0
        found[: min(self._prepared + 1, latest, len(found) - 1)] = 0  # Those steps are not the agent's.
        return found

    def _signs(self, at: Place, due: int = 0) -> Iterator[Vain]:
        """Those before a stage's turn were for other work, unless the whole range is there too."""
        after = due * (at.step > due)
        for each in self._vain:
            if max(at.since, after + 1) <= each.step <= at.step + _SHOWN_WITHIN:
                yield each
        for clue, (label, effect) in _TELLING.items():
            if at.likeliest > after + TIDYING_STEPS and at.likeliest in self.clues.of_actions[clue]:
                yield Vain(at.likeliest, label, effect)

    def _did(self, step: int) -> str:
        return sentences.did(self._steps[step])


def located(label: Label, name: str, difference: Difference, said: str, place: Mapping[str, Any]) -> Finding:
    values = difference.model_dump(include={"expected", "found"})
    return Finding(label=label, stage=name, evidence=said, **values, **place)
