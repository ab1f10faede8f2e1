"""The root cause of a failure, which is the earliest mistake that was never repaired, and what followed."""

from collections.abc import Sequence

from wgym_desktop.diagnosis import sentences
from wgym_desktop.diagnosis.endings import TIDYING_STEPS, Ending
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.finding import Finding, Label
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.mistakes import Mistakes, located
from wgym_desktop.diagnosis.screens import from_screens
from wgym_desktop.diagnosis.trail import differences
from wgym_desktop.diagnosis.weighing import Place
from wgym_desktop.runs.run import Run

_FAILED_ATTEMPTS = ("missed_target", "lost_input")


def explain(run: Run) -> list[Finding]:
    """The root cause first. A run that passed, or could not be judged, has only its stalls."""
    if run.header.imported_from:
        return from_screens(run)
    return _Diagnosis(run).findings() if run.steps else []


def root_cause(run: Run, findings: Sequence[Finding]) -> Finding | None:
    """Only a run that failed has one."""
    return findings[0] if findings and run.verdict and run.verdict.passed is False else None


class _Diagnosis:
    def __init__(self, run: Run) -> None:
        self._run, self._last = run, len(run.steps) - 1
        self._history = history = History(run, every_fact=True)
        self._failures = failures = Failures(run, history)
        self._mistakes = Mistakes(run, history, failures)
        self._clues, self._ending = self._mistakes.clues, Ending(run, failures, self._mistakes.clues)

    def findings(self) -> list[Finding]:
        causes = self._causes()
        needed = {
            name: cause.stage
            for cause in reversed(causes)
            if cause.label != "unsaved_work"
            for name in cause.spoiled
        }
        effects = [
            self._plain("error_propagation", name, f"It needs {needed[name]}.", self._last_change(name))
            for name in self._failures.needs
            if name in needed
        ]
        blamed = {cause.step for cause in causes if cause.label == "looping"}
        stalls = [
            loop.finding(self._history.first_unfinished(loop.first), self._run.steps)
            for loop in self._clues.loops
            if loop.last not in blamed
        ]
        return [*causes, *effects, *stalls]

    def _causes(self) -> list[Finding]:
        failures = self._failures
        places = {name: self._mistakes.place_of(name) for name in failures.unspoiled}
        root = self._root(places)
        places |= root
        names = sorted(places, key=lambda name: (name not in root, places[name].step))
        found = {name: self._cause(name, places[name]) for name in names}
        causes = [
            each.model_copy(update={"spoiled": failures.spoiled_by(name)})
            for name, each in found.items()
            if each
        ]
        undone = (name for name in (*root, *failures.needs) if name in places and name in failures.needs)
        unreached = next((name for name in undone if not found[name]), None)
        endings = list(self._ending.causes(unreached, places.get(unreached or "")))
        leads = unreached in root
        ordered = [*endings[:leads], *causes, *endings[leads:]]
        # Work may be done in any order, so putting some off is a mistake only once it is needed.
        if ordered and ordered[0].label == "stage_omission" and not ordered[0].spoiled:
            ordered.sort(key=lambda each: each.label not in ("looping", "unsaved_work"))
        return ordered

    def _root(self, places: dict[str, Place]) -> dict[str, Place]:
        """The failure that tells of the first mistake, with its place. Empty if only the ending does."""
        causes = {name: self._cause(name, at) for name, at in places.items() if name in self._history.changes}
        # Work that was cut off is no mistake for being unfinished.
        if not (suspects := [name for name, cause in causes.items() if cause or not self._ending.is_cut_off]):
            return {}
        (root, at), writes = self._mistakes.first(suspects), self._clues.writes
        for name, cause in causes.items():
            if name != root and cause and cause.label in _FAILED_ATTEMPTS:
                # The clearest mistake need not be the first.
                if (cause.step or 0) < at.since and not cause.is_weak:
                    root, at = name, places[name]
                elif cause.key_step in at.steps and (write := writes.get(root)) and write.began > at.step:
                    root = name
        return {root: at}

    def _cause(self, name: str, at: Place) -> Finding | None:
        """None if the agent never got past it."""
        mistakes, result = self._mistakes, self._failures.made[name]
        is_passed_over = self._is_passed_over(name)
        left = sentences.left(lacking := differences(result)[0])
        omitted = f"The agent went on to later stages, and {left}."
        if name not in self._history.changes:
            if name in self._clues.writes:
                label: Label = "wrong_result" if name in self._failures.needs else "side_damage"
                return self._plain(label, name, result.detail, None)
            return self._plain("stage_omission", name, omitted, None) if is_passed_over else None
        if write := self._clues.writes.get(name):
            found = mistakes.written(name, write, at)
            # Half-done work may read as wrong, and a run that is cut off leaves it so.
            is_under_way = self._ending.is_cut_off and self._last - write.step <= TIDYING_STEPS
            return None if is_under_way and found.typed_at is None and found.label != "regression" else found
        attempt = mistakes.attempted(name, at, due := self._clues.due(name))
        if attempt and (is_passed_over or attempt.typed_at or self._ending.follows_from(at.likeliest)):
            return attempt
        if not is_passed_over:
            return None
        if mistakes.was_worked_on(name, at):
            return located("wrong_result", name, lacking, f"The agent worked on it, and {left}.", at.fields())
        # An agent with an order of its own may have meant to do it at any time.
        is_in_its_turn = self._clues.is_in_order and due < at.likeliest <= due + TIDYING_STEPS
        at = at.only(due + 1) if is_in_its_turn else at
        return located("stage_omission", name, lacking, omitted, at.fields())

    def _is_passed_over(self, name: str) -> bool:
        """Whether the agent went on from it to other stages."""
        if name not in self._failures.needs:
            return False
        ending, (_, later) = self._ending, self._failures.around(name)
        if name not in self._history.changes:
            return bool(later)
        if own := self._clues.trail.own_gains(name):
            return own[-1] != ending.sound
        due = self._clues.due(name)
        done = min((at for at, each in self._history.progress if at >= due and each in later), default=None)
        # An answer shows with no work, so it says nothing of what was left out before it.
        return done is not None and not (done == self._last and (ending.has_work or ending.hides_work))

    def _last_change(self, name: str) -> int | None:
        return next((step or None for step, _ in reversed(self._history.changes.get(name, []))), None)

    def _plain(self, label: Label, name: str, why: str, step: int | None) -> Finding:
        values = self._failures.made[name].model_dump(include={"expected", "found"})
        return Finding(
            label=label, stage=name, step=step, retry_from=step and step - 1, evidence=why, **values
        )
