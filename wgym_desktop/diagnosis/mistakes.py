"""Where a failed stage or guard went wrong, as narrowly as the evidence allows.

A mistake lies between the last step that got something right, and the first sign of trouble.
"""

import dataclasses
import itertools
from typing import Any

from wgym_desktop.diagnosis import attempts, sentences
from wgym_desktop.diagnosis.attempts import Vain
from wgym_desktop.diagnosis.finding import Cause, Finding, Label
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.sources import MAX_DIFFERENCES, Sources
from wgym_desktop.diagnosis.trail import Trail, Write, differences
from wgym_desktop.model.actions import Drag, Type
from wgym_desktop.model.results import Difference, NamedResult
from wgym_desktop.runs.run import Run

LONG_RANGE = 10
"""In steps. A longer one is cut at a weaker sign of trouble."""


class Mistakes:
    def __init__(self, run: Run, history: History) -> None:
        self._steps, self._last, self._history = run.steps, len(run.steps) - 1, history
        self.trail, self._sources = Trail(run, history), Sources(run, history)
        self.vain = attempts.vain_attempts(run.steps)
        self._dialogs = attempts.idle_dialogs(run.steps) if run.header.live else []

    def written(self, result: NamedResult, label: Label, lost_at: int | None) -> Cause:
        """For what is wrong. `lost_at` is the step that undid it, if it had been finished."""
        found, trail, sources = differences(result)[:MAX_DIFFERENCES], self.trail, self._sources
        writes = [trail.write_of(each, self._last) for each in found if each.status == "wrong"]
        write = min(writes, key=lambda each: (each.began, each.step), default=None)
        if write is None or (lost_at and write.began != lost_at):
            write = Write(found[0], found[0], at := lost_at or self._failing_since(result.name), at)
        difference, sound = write.difference, trail.sound_before(write.began)
        if typed := sources.mistyping(difference, range(sound + 1, write.step + 1)):
            return Cause(write.began, self._typo(label, result.name, difference, typed))
        end = write.step if write.step - sound <= LONG_RANGE else write.began
        if end != write.step and attempts.was_typed_in(self._steps, write.step):
            # The first write was a draft, which a dialog then set wrongly.
            end, sound = write.step, max(sound, trail.sound_before(write.step))
        difference, steps = difference if end == write.step else write.first, range(sound + 1, end + 1)
        typed, chosen = sources.typing(difference, steps), sources.choice(difference, steps)
        is_seen = trail.seen_before(end) == end - 1
        step = chosen or (typed if typed and (not is_seen or end - typed > 1) else end)
        vain = [each for each in self.vain if sound < each.step < step and is_seen]
        if vain and step - attempts.work_begins(self._steps, sound, step) >= LONG_RANGE:
            return self._in_vain(dataclasses.replace(vain[0], label=label), result.name, difference)
        lead = f"{sentences.did(self._steps[vain[-1].step])} {vain[-1].effect}. " if vain else ""
        who = sentences.did(self._steps[step]) if is_seen or step != end else f"By step {end}, the agent had"
        said = f"{lead}{who} {sentences.left(difference)}."
        finding = self._finding(label, result.name, difference, said, sound, step, typed_at=typed)
        return Cause(write.began, finding)

    def typed_for_nothing(self, result: NamedResult) -> Cause | None:
        """For what is missing, although the agent typed it."""
        name, trail, lacking = result.name, self.trail, differences(result)
        gained = {step for step, _ in trail.gains}
        for typed, difference in self._sources.attempts(name, lacking):
            end = attempts.entry_ends(self._steps, typed)
            seen = trail.seen_from(end or self._last - 1)
            if (seen is None and result.differences) or (
                end and seen and gained & set(range(typed, seen + 1))
            ):
                continue  # It may have arrived unseen, or been typed for something else.
            sound = trail.sound_before(typed)
            if vain := self.first_vain(max(sound, typed - LONG_RANGE), end or self._last):
                return self._in_vain(vain, name, difference)
            if end:
                said = (
                    f"{sentences.did(self._steps[typed])} came to nothing, and {sentences.left(difference)}."
                )
                return Cause(end, self._finding("lost_input", name, difference, said, sound, end))
        if lacking[0].found == "nothing" and (
            at := self._sources.misnaming(lacking[0], is_file=not result.differences)
        ):
            return Cause(at, self._typo("wrong_result", name, lacking[0], at))
        return None

    def made_amiss(self, result: NamedResult) -> Cause | None:
        """For what was made, and left so unlike its goal that the check takes it for unfinished."""
        trail, lacking = self.trail, differences(result)[0]
        write, own = trail.write_of(lacking, self._last), trail.own_gains(result.name)
        at_first = differences(self._history.changes[result.name][0][1])
        is_new = lacking.found != "nothing" and all(lacking.path != each.path for each in at_first)
        if not is_new or own[-1:] != [write.step]:
            return None
        said = f"{sentences.did(self._steps[write.step])} {sentences.left(lacking)}."
        sound = trail.sound_before(write.step)
        return Cause(write.step, self._finding("wrong_result", result.name, lacking, said, sound, write.step))

    def left_half_done(self, result: NamedResult) -> Cause | None:
        """For what is missing, where the agent did other parts of the stage."""
        trail, lacking = self.trail, differences(result)[0]
        if not (own := trail.own_gains(result.name)):
            return None
        begun, later = trail.sound_before(own[0]), (step for step, _ in trail.gains if step > own[-1])
        until = self._passed_over(result.name, lacking, own) or min(later, default=self._last)
        sound = begun if until - 1 - begun <= LONG_RANGE else trail.sound_before(until)
        if cause := self.came_to_nothing(result, sound, until):
            return Cause(cause.shown_at, cause.finding.model_copy(update={"retry_from": begun}))
        working = (step.index for step in self._steps[sound + 1 : until] if not attempts.is_idle(step))
        said = f"The agent worked on it, and {sentences.left(lacking)}."
        end = max(working, default=until)
        return Cause(
            None, self._finding("wrong_result", result.name, lacking, said, sound, end, retry_from=begun)
        )

    def worked_in_vain(self, result: NamedResult) -> Cause | None:
        """For what is missing, where the agent changed the documents and saved them, and no check noticed."""
        noticed = {step for changes in self._history.changes.values() for step, _ in changes}
        edits: list[int] = []
        has_worked = False  # A click that only closes a tab may change a document too.
        for before, step in itertools.pairwise(self._steps):
            has_worked |= isinstance(step.action, Type | Drag)
            if step.index in noticed:
                edits, has_worked = [], False
            elif step.snapshot != before.snapshot and edits:
                lacking, sound = differences(result)[0], self.trail.sound_before(edits[0])
                said = f"The agent saved work that counts for no stage, and {sentences.left(lacking)}."
                return Cause(
                    None, self._finding("wrong_result", result.name, lacking, said, sound, edits[-1])
                )
            elif has_worked and step.peek and step.state != before.state:
                edits.append(step.index)
        return None

    def came_to_nothing(self, result: NamedResult, after: int, until: int) -> Cause | None:
        """The first such action between two steps, or else the first such dialog."""
        vain = next((each for each in [*self.vain, *self._dialogs] if after < each.step <= until), None)
        return self._in_vain(vain, result.name, differences(result)[0]) if vain else None

    def first_vain(self, after: int, until: int) -> Vain | None:
        return next((each for each in self.vain if after < each.step <= until), None)

    def _failing_since(self, name: str) -> int:
        changes = reversed(self._history.changes[name])
        failing = itertools.takewhile(lambda change: change[1].status != "pass", changes)
        return min((step for step, _ in failing), default=0) or self._last

    def _passed_over(self, name: str, lacking: Difference, own: list[int]) -> int | None:
        """The first step to do a later part of the stage, and leave this one as it was."""
        for (_, before), (step, after) in itertools.pairwise(self._history.changes[name]):
            if step in own and lacking in before.differences and lacking in after.differences:
                later = before.differences[before.differences.index(lacking) :]
                if set(later) - set(after.differences):
                    return step
        return None

    def _typo(self, label: Label, name: str, difference: Difference, typed: int) -> Finding:
        said = f"{sentences.did(self._steps[typed])} {sentences.left(difference)}."
        return self._finding(
            label, name, difference, said, typed - 1, typed, typed_at=typed, retry_from=typed - 1
        )

    def _in_vain(self, vain: Vain, name: str, difference: Difference) -> Cause:
        tried = f"{sentences.did(self._steps[vain.step])} {vain.effect}"
        said = f"{tried}, and the agent {sentences.left(difference)}."
        sound = self.trail.sound_before(vain.step)
        end = self.trail.first_damage(sound, vain.step) if vain.step - sound > LONG_RANGE else None
        return Cause(vain.step, self._finding(vain.label, name, difference, said, sound, end or vain.step))

    def _finding(
        self, label: Label, name: str, difference: Difference, said: str, sound: int, step: int, **more: Any
    ) -> Finding:
        # A wrong value may be written long after it was chosen, but an action fails soon after its cause.
        after = max(sound, step - LONG_RANGE) if label in ("missed_target", "lost_input") else sound
        since = attempts.work_begins(self._steps, after, step)
        retry = self.trail.retry_point(name, sound) if label == "wrong_result" else self.trail.surely(sound)
        fields = {
            "since": since if since < step else None,
            "retry_from": max(0, min(retry, step - 1)),
        } | more
        values = difference.model_dump(include={"expected", "found"})
        return Finding(label=label, stage=name, step=step, evidence=said, **values, **fields)
