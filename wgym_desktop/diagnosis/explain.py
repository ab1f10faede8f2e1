"""The root cause of a failure, which is the earliest mistake that was never repaired, and what followed."""

from collections.abc import Iterator, Sequence

from wgym_desktop.diagnosis import sentences
from wgym_desktop.diagnosis.endings import TIDYING_STEPS, Ending
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.finding import Cause, Finding, Label
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.diagnosis.mistakes import Mistakes
from wgym_desktop.diagnosis.screens import from_screens
from wgym_desktop.diagnosis.trail import differences
from wgym_desktop.runs.run import Run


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
        self._failures, self._mistakes = Failures(run, history), Mistakes(run, history)
        self._ending = Ending(run, self._failures, self._mistakes)
        self._loops = loops(run.steps)

    def findings(self) -> list[Finding]:
        causes = [each.finding for each in sorted(self._causes(), key=self._order)]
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
            for loop in self._loops
            if loop.last not in blamed
        ]
        return [*causes, *effects, *stalls]

    def _order(self, cause: Cause) -> tuple[int, int, bool, bool]:
        """Work may be done in any order, so putting some off is a mistake only once it is needed."""
        finding, at = cause.finding, cause.shown_at
        rank = 0 if finding.label in ("premature_finish", "unsaved_work") else 1 if at is None else 2
        rank -= 2 * (at is None and finding.label == "wrong_result")  # It was tried, and left.
        if at is None:
            needed = (step for step, name in self._history.progress if name in finding.spoiled)
            at = min((step for step in needed if step >= (finding.step or 0)), default=self._last)
        # Of what shows at one step, a stage says more than a guard, and a typo most.
        return at, rank, finding.stage not in self._failures.needs, finding.since is not None

    def _causes(self) -> Iterator[Cause]:
        unreached = None
        for name in self._failures.unspoiled:
            if (cause := self._broken(name) or self._left_undone(name)) and not self._was_under_way(cause):
                spoiled = self._failures.spoiled_by(name)
                yield Cause(cause.shown_at, cause.finding.model_copy(update={"spoiled": spoiled}))
            elif name in self._failures.needs:
                unreached = unreached or name
        yield from self._ending.causes(unreached, self._loops)

    def _broken(self, name: str) -> Cause | None:
        """Something was written that should not have been."""
        failures = self._failures
        result, lost = failures.made[name], failures.lost_at(name)
        if result.status != "wrong" and name in failures.needs and lost is None:
            return None
        label: Label = (
            "side_damage" if name not in failures.needs else "regression" if lost else "wrong_result"
        )
        if name not in self._history.changes:
            return Cause(self._last, self._plain(label, name, result.detail, None))
        shown_at, finding = self._mistakes.written(result, label, lost)
        unsaved = " That was never saved." * (failures.saved[name].found != result.found)
        return Cause(shown_at, finding.model_copy(update={"evidence": finding.evidence + unsaved}))

    def _left_undone(self, name: str) -> Cause | None:
        """None if the agent never got past it."""
        mistakes, ending, result = self._mistakes, self._ending, self._failures.made[name]
        earlier, later = self._failures.around(name)
        why = f"The agent went on to later stages, and {sentences.left(differences(result)[0])}."
        if name not in self._history.changes:
            return Cause(None, self._plain("stage_omission", name, why, None)) if later else None
        if cause := mistakes.typed_for_nothing(result):
            return cause
        own = mistakes.trail.own_gains(name)
        if (own[-1:] != [ending.sound] or ending.has_work) and (cause := mistakes.made_amiss(result)):
            return cause
        if own[-1:] == [ending.sound] or mistakes.first_vain(ending.sound, self._last):
            return None
        if cause := mistakes.left_half_done(result):
            return cause
        due = max((step for step, each in self._history.passes if each in earlier), default=0)
        next_done = min(
            (at for at, each in self._history.progress if at >= due and each in later), default=None
        )
        # An answer shows with no work, so it says nothing of what was left out before it.
        if next_done is None or (next_done == self._last and (ending.has_work or ending.hides_work)):
            return None
        if is_seen := mistakes.trail.seen_before(next_done) == next_done - 1:
            near = mistakes.came_to_nothing(result, mistakes.trail.sound_before(due), next_done)
            # Elsewhere, one lone attempt is as likely to have been for another stage.
            if cause := near or (
                mistakes.came_to_nothing(result, 0, self._last) if mistakes.vain[1:] else None
            ):
                return cause
        if cause := mistakes.worked_in_vain(result):
            return cause
        step = min(self._last, due + 1) if is_seen else next_done
        # An agent with an order of its own may have meant to do it at any time.
        done = list(dict.fromkeys(each for _, each in self._history.passes if each in earlier))
        is_in_order = not is_seen or done == sorted(done, key=earlier.index)
        retry = min(self._last - 1, mistakes.trail.surely(due)) if is_in_order else 0
        omission = self._plain("stage_omission", name, why, step)
        since = retry + 1 if retry + 1 < step else None
        return Cause(None, omission.model_copy(update={"since": since, "retry_from": max(0, retry)}))

    def _was_under_way(self, cause: Cause) -> bool:
        """Half-done work may read as wrong, and a run that is cut off leaves it so."""
        finding = cause.finding
        is_a_typo = finding.typed_at is not None and finding.since is None
        is_late = finding.step is not None and self._last - finding.step <= TIDYING_STEPS
        return self._ending.is_cut_off and is_late and not is_a_typo and finding.label != "regression"

    def _last_change(self, name: str) -> int | None:
        return next((step or None for step, _ in reversed(self._history.changes.get(name, []))), None)

    def _plain(self, label: Label, name: str, why: str, step: int | None) -> Finding:
        values = self._failures.made[name].model_dump(include={"expected", "found"})
        return Finding(
            label=label, stage=name, step=step, retry_from=step and step - 1, evidence=why, **values
        )
