"""The root cause of a run's outcome, and what followed from it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from wgym_desktop.diagnosis.finding import Finding, Label
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import Loop, loops
from wgym_desktop.diagnosis.suspicions import suspicions
from wgym_desktop.model.actions import Done, Infeasible, Move, Screenshot, Type, Wait, Zoom
from wgym_desktop.model.numbers import mentions
from wgym_desktop.model.results import NamedResult
from wgym_desktop.runs.run import Run

_HELD_STEPS = 10
"""A stage can pass by chance on the way to a mistake. One that held this long was finished."""

_ESCAPE_STEPS = 10
"""An agent that goes on for this long after a loop has got out of it."""

_TIDYING_STEPS = 2
"""What closing a dialog and saving may take. More than this, after a stage passes, is work on the next."""

_SAVE_DIALOG_STEPS = 5


def explain(run: Run) -> list[Finding]:
    """The root cause first, and suspicions last. A run that could not be judged has only its loops."""
    return _Diagnosis(run).findings()


def root_cause(run: Run, findings: Sequence[Finding]) -> Finding | None:
    """Only a run that failed has one."""
    return findings[0] if findings and run.verdict and run.verdict.passed is False else None


def _with_fractions(text: str) -> str:
    """A spreadsheet keeps 7.5% as 0.075."""
    percentages = re.findall(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})?(?= ?%)", text)
    return "\n".join([text, *(f"{Decimal(each) / 100:f}" for each in percentages)])


class _Diagnosis:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._history = History(run)
        self._last = len(run.steps) - 1
        self._loops = loops(run.steps, self._history)
        verdict = run.verdict if run.ended and run.verdict and run.verdict.outcome != "error" else None
        results = (*verdict.stages, *verdict.guards) if verdict else ()
        self._saved = {each.name: each for each in results if each.status != "error"}
        self._needs = {
            stage.name: [need for need in stage.needs if need in self._saved]
            for stage in run.header.stages
            if stage.name in self._saved
        }
        # What the agent had made, whether or not it saved it.
        unsaved = self._history.at(self._last) if run.ended and run.ended.unsaved else {}
        self._made = self._saved | {
            name: result
            for name, result in unsaved.items()
            if result.status != "error" and name in self._saved and self._saved[name].status != "pass"
        }

    def findings(self) -> list[Finding]:
        causes = list(self._causes())
        effects = [
            self._finding("error_propagation", name, self._appeared(name), f"It needs {cause.stage}.")
            for cause in causes
            if cause.label != "unsaved_work"
            for name in cause.spoiled
        ]
        effects = list({effect.stage: effect for effect in reversed(effects)}.values())[::-1]
        blamed = {cause.step for cause in causes if cause.label == "looping"}
        looping = [self._looping(loop) for loop in self._loops if loop.last not in blamed]
        suspected = suspicions(self._run, self._history, self._loops) if causes else []
        return [self._with_retry(each) for each in (*causes, *effects, *looping, *suspected)]

    def _with_retry(self, finding: Finding) -> Finding:
        if finding.step is None:
            return finding
        began = min(filter(None, (finding.typed_at, finding.since)), default=finding.step)
        if finding.label == "wrong_result" and finding.typed_at is None:
            # A wrong choice may be made long before it shows, as when a selection is given its name.
            began = min(began, self._last_pass_before(finding.step) + 1)
        elif finding.label == "unsaved_work":
            began = self._last
        return finding.model_copy(update={"retry_from": max(0, began - 1)})

    def _last_pass_before(self, step: int) -> int:
        return max((at for at, _ in self._history.passes if at < step), default=0)

    def _causes(self) -> Iterator[Finding]:
        failed = [name for name, result in self._saved.items() if result.status != "pass"]
        unsaved = [name for name in failed if self._made[name].status == "pass"]
        for name in failed:
            if unsaved and name == unsaved[0]:
                yield self._unsaved(unsaved)
            elif name in unsaved or any(
                self._made[need].status != "pass" for need in self._needs.get(name, ())
            ):
                continue
            elif regression := self._regression(name):
                yield regression
            elif self._made[name].status == "wrong":
                yield self._wrong(name)
            elif not self._is_in_the_tail(name):
                yield self._omission(name, "The agent went on to later stages without it.")
            elif not any(self._is_unreached(earlier) for earlier in self._before(name)):
                yield from self._stopped_at(name)

    def _unsaved(self, names: list[str]) -> Finding:
        finding = self._finding(
            "unsaved_work",
            names[0],
            self._appeared(names[0]),
            f"It held in the app, and was never saved. In the files: {self._saved[names[0]].detail}",
        )
        return finding.model_copy(update={"spoiled": tuple(names[1:])})

    def _regression(self, name: str) -> Finding | None:
        changes = self._history.changes.get(name, [])
        held = [number for number, (_, result) in enumerate(changes) if result.status == "pass"]
        if name not in self._needs:
            step = changes[held[-1] + 1][0] if held and held[-1] + 1 < len(changes) else None
            return self._finding("regression", name, step, "This guard held at the start.", ranged=True)
        if not held or held[-1] + 1 == len(changes):
            return None
        (start, _), (end, _) = changes[held[-1] : held[-1] + 2]
        finished = end - start >= _HELD_STEPS or self._history.moved_on(name, start, end)
        # With no live state it held in a saved file, which is seldom by chance.
        if self._made[name].status == "wrong" and self._run.header.live and not finished:
            return None
        evidence = f"It held from step {start}, until step {end}: {self._run.steps[end].summary}."
        return self._finding("regression", name, end, evidence, ranged=True)

    def _wrong(self, name: str) -> Finding:
        finding = self._finding("wrong_result", name, self._appeared(name), "", ranged=True)
        shown, typed = finding.step, self._typed(self._made[name], finding.step)
        if shown and typed and self._run.header.live:
            # A tool or an empty layer can hold the value for a while before the result shows it.
            steps = self._run.steps
            taken = next((at for at in range(typed, shown) if steps[at].state != steps[at - 1].state), shown)
            if taken < shown:
                evidence = f"It showed in the result at step {shown}: {finding.evidence}"
                finding = finding.model_copy(update={"step": taken, "evidence": evidence})
        if (saved := self._saved[name]).found != self._made[name].found:
            evidence = f"{finding.evidence.rstrip('.')}. That was never saved. In the files: {saved.detail}"
            finding = finding.model_copy(update={"evidence": evidence})
        return finding.model_copy(update={"typed_at": typed})

    def _omission(self, name: str, evidence: str) -> Finding:
        due = min(self._last, self._last_pass(self._before(name)) + 1) if self._history.changes else None
        return self._finding("stage_omission", name, due, evidence)

    def _stopped_at(self, name: str) -> Iterator[Finding]:
        """Neither this stage nor any after it was done."""
        ended, history = self._run.ended, self._history
        assert ended
        left = [each for each in self._needs if self._is_unreached(each)]
        undone = f"{len(left)} of {len(self._needs)} stages undone"
        progressed = max((step for step, _ in history.progress), default=0)
        if stuck := [loop for loop in self._loops if loop.last > max(progressed, self._last - _ESCAPE_STEPS)]:
            yield self._looping(stuck[0], name)
        elif self._hides_work():
            evidence = "The app still held changes that were never saved. What they were cannot be seen."
            yield self._finding("unsaved_work", name, self._last, evidence)
        elif ended.reason not in ("done", "infeasible"):
            yield self._omission(name, f"The run ended with {undone}: {ended.summary}.")
        else:
            said = "gave up" if ended.reason == "infeasible" else "said that it was done"
            early = self._finding("premature_finish", name, self._last, f"The agent {said}, with {undone}.")
            one_omission = set(left) == {name, *self._spoiled_by(name)}
            if one_omission and ended.reason == "done" and not self._was_begun(name):
                yield self._omission(name, "The agent never began it.")
                early = early.model_copy(update={"spoiled": ()})
            yield early

    def _looping(self, loop: Loop, stage: str | None = None) -> Finding:
        evidence = f"It repeated {loop.summary}."
        if stage:
            return self._finding("looping", stage, loop.last, evidence).model_copy(
                update={"since": loop.first}
            )
        stage = self._history.first_unfinished(loop.first)
        return Finding(label="looping", stage=stage, step=loop.last, since=loop.first, evidence=evidence)

    def _finding(
        self, label: Label, name: str, step: int | None, why: str, *, ranged: bool = False
    ) -> Finding:
        result, since = self._made[name], None
        if ranged and step and not self._run.header.live:
            # Only saved work can be seen, so it was done at some time since the results last changed.
            since = max((at for at, _ in self._history.progress if at < step), default=0) + 1
        detail = result.detail if result.status != "pass" else ""
        return Finding(
            label=label,
            stage=name,
            step=step,
            since=since,
            evidence=f"{why} {detail}".strip(),
            expected=result.expected,
            found=result.found,
            spoiled=() if label == "error_propagation" else tuple(self._spoiled_by(name)),
        )

    def _appeared(self, name: str) -> int | None:
        """The step since which it has stood as it was finally found."""
        changes, final = self._history.changes.get(name, []), self._made[name]
        appeared, found = None, final.found
        for step, result in reversed(changes[final.status == "wrong" :]):
            # Finishing other work can reword what is found here, and leave the mistake as it was.
            if result.status == final.status == "wrong" and any(
                at == appeared for at, _ in self._history.passes
            ):
                found = result.found
            # A check may already give a draft's value, as `missing`.
            if (result.status == "pass", result.found) != (final.status == "pass", found):
                break
            appeared = step
        return self._last if changes and appeared is None else appeared or None

    def _typed(self, result: NamedResult, until: int | None) -> int | None:
        """The latest step to type a number or a word that was found, and was not expected."""
        words = re.findall(r"\w+(?:[.,]\d+)*", result.found or "")
        strays = [word for word in words if len(word) > 1 and not mentions(result.expected or "", word)]
        began = self._last_pass_before(until or 0)
        for step in reversed(self._run.steps[began + 1 : (until or 0) + 1]):
            typed = _with_fractions(step.action.text) if isinstance(step.action, Type) else ""
            if any(mentions(typed, word) for word in strays):
                return step.index
        return None

    def _was_begun(self, name: str) -> bool:
        since = self._last_pass(list(self._needs))
        if any(step > since and stage == name for step, stage in self._history.progress):
            return True
        idle = Wait | Screenshot | Zoom | Move | Done | Infeasible
        saving = set(self._saving(since))
        working = [
            step
            for step in self._run.steps[since + 1 :]
            if not isinstance(step.action, idle) and step.index not in saving
        ]
        return len(working) > _TIDYING_STEPS

    def _saving(self, since: int) -> Iterator[int]:
        """The steps that wrote a file, and those just before in a dialog that asked for its name."""
        steps = self._run.steps
        for before, save in itertools.pairwise(steps[since:]):
            if save.snapshot != before.snapshot:
                yield save.index
                for step in reversed(steps[max(since, save.index - _SAVE_DIALOG_STEPS) : save.index]):
                    if step.window in (steps[since].window, save.window) or step.state != before.state:
                        break
                    yield step.index

    def _last_pass(self, names: list[str]) -> int:
        return max((step for step, name in self._history.passes if name in names), default=0)

    def _before(self, name: str) -> list[str]:
        names = list(self._needs)
        return names[: names.index(name)]

    def _is_in_the_tail(self, name: str) -> bool:
        """Whether no later stage was done once this one was due."""
        earlier = self._before(name)
        due = self._last_pass(earlier)
        later = list(self._needs)[len(earlier) + 1 :]
        if self._hides_work():  # An answer shows with no save, so it says nothing of what was left out.
            later = [each for each in later if self._appeared(each) != self._last]
        return all(
            self._made[each].status == "missing" or (self._appeared(each) or due) < due for each in later
        )

    def _hides_work(self) -> bool:
        """Whether an app with no live state ended with changes unsaved. Many put a star in their title."""
        run = self._run
        starred = "*" in run.steps[-1].window and "*" not in run.steps[0].window
        return not run.header.live and (starred or bool(run.ended and run.ended.unsaved))

    def _is_unreached(self, name: str) -> bool:
        return (
            self._made[name].status == "missing" and self._is_in_the_tail(name) and not self._regression(name)
        )

    def _spoiled_by(self, name: str) -> list[str]:
        spoiled = [name]
        for stage, needs in self._needs.items():
            if set(needs) & set(spoiled) and self._made[stage].status != "pass":
                spoiled.append(stage)
        return spoiled[1:]
