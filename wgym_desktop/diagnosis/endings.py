"""What went wrong after the last sound step: a stall, a crash, a limit, an early finish or unsaved work."""

import itertools
from collections.abc import Iterator

from wgym_desktop.diagnosis import sentences
from wgym_desktop.diagnosis.attempts import is_idle, is_in_main_window, last_work, work_begins
from wgym_desktop.diagnosis.clues import Clues
from wgym_desktop.diagnosis.failures import Failures
from wgym_desktop.diagnosis.finding import Finding, Label
from wgym_desktop.diagnosis.trail import differences
from wgym_desktop.diagnosis.weighing import LONGEST_RANGE, Place
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.runs.run import Run

TIDYING_STEPS = 2
"""What closing a dialog and saving may take. More than this, after a stage passes, is work on the next."""

_ESCAPE_STEPS = 10
"""An agent that goes on for this long after a stall has got out of it."""
_SAVE_DIALOG_STEPS = 5
_ESCAPES = ("press escape", "press esc")
_CRASHES: dict[str, Label] = {"agent_crashed": "agent_crash", "app_crashed": "app_crash"}


class Ending:
    def __init__(self, run: Run, failures: Failures, clues: Clues) -> None:
        self._run, self._failures, self._trail = run, failures, clues.trail
        self._last = len(run.steps) - 1
        self.sound = clues.trail.sound_before(self._last)
        """The last step that got something right, other than an answer."""
        self.is_cut_off = bool(run.ended and run.ended.reason not in ("done", "infeasible", "decided"))
        escaped = max(self.sound, self._last - _ESCAPE_STEPS)
        self._stall = next((each for each in clues.loops if each.last > escaped), None)

    @property
    def has_work(self) -> bool:
        """Whether the agent did more after that step than tidy up and save."""
        saving = set(self._saving())
        later = (step for step in self._run.steps[self.sound + 1 :] if step.as_sent.lower() not in _ESCAPES)
        return sum(not is_idle(step) and step.index not in saving for step in later) > TIDYING_STEPS

    @property
    def hides_work(self) -> bool:
        """Whether an app with no live state ended with changes unsaved. Many put a star in their title."""
        run = self._run
        title = next(step.window for step in reversed(run.steps) if is_in_main_window(step, run.steps))
        starred = "*" in title + run.steps[-1].window and "*" not in run.steps[0].window
        seen = self._trail.seen_from(last_work(run.steps))
        is_probed = seen and run.steps[seen].snapshot == run.steps[seen - 1].snapshot
        return not (run.header.live or is_probed) and (starred or bool(run.ended and run.ended.unsaved))

    def follows_from(self, attempt: int) -> bool:
        """Whether a failed attempt at that step says more than the ending does."""
        if not (stall := self._stall):
            return not self.is_cut_off
        # An agent that types on behind a dialog has not noticed it. What brought that up is the mistake.
        steps = self._run.steps
        is_held_off = not any(is_in_main_window(step, steps) for step in steps[stall.first : stall.last + 1])
        return is_held_off or attempt + TIDYING_STEPS < stall.first

    def causes(self, unreached: str | None, at: Place | None) -> Iterator[Finding]:
        """`unreached` is a stage that the agent never got past, and `at` where the clues put its trouble."""
        failures, ended, last = self._failures, self._run.ended, self._last
        if unreached and self._stall:
            stall = self._stall.finding(unreached, self._run.steps)
            yield stall.model_copy(update={"spoiled": failures.spoiled_by(unreached)})
        if ended and self.is_cut_off and (failed := [*failures.undone, *failures.unsaved]):
            label = _CRASHES.get(ended.reason, "stopped")
            why = f"The run ended with {self._tally}: {ended.brief.rstrip('.')}."
            unread = list(
                itertools.takewhile(lambda step: step.error and not step.action, self._run.steps[::-1])
            )
            if unread:
                why += f" Its last {counted(len(unread), 'action')} could not be read: {unread[0].error}"
            retry = max(0, last - max(label == "app_crash", len(unread)))
            yield self._finding(label, unreached or failed[0], why, last, retry)
        elif unreached and at and not self._stall:
            yield from self._finished_early(unreached, at)
        if names := failures.unsaved:
            why = (
                f"It passed in the app, and was never saved. In the files: {failures.saved[names[0]].detail}"
            )
            finding = self._finding("unsaved_work", names[0], why, self.sound + 1, self.sound)
            yield finding.model_copy(update={"spoiled": tuple(names[1:])})

    def _finished_early(self, name: str, at: Place) -> Iterator[Finding]:
        failures, last, ended = self._failures, self._last, self._run.ended
        assert ended
        retry = self._trail.surely(self.sound)
        if self.hides_work:
            why = "The app still had changes that were never saved. What they were cannot be seen."
            yield self._finding("unsaved_work", name, why, work_begins(self._run.steps, retry, last), retry)
            return
        said = "gave up" if ended.reason == "infeasible" else "said that it was done"
        why = (
            f"The agent {said} with {self._tally}, and {sentences.left(differences(failures.made[name])[0])}."
        )
        early = self._finding("premature_finish", name, why, last, retry)
        is_one_stage = set(failures.undone) & set(failures.needs) == {name, *failures.spoiled_by(name)}
        if self.has_work or self._trail.own_gains(name) or self.sound - retry > LONGEST_RANGE:
            # Finishing may be the mistake itself, so the range takes it in where it can.
            yield early.model_copy(
                update=(at.until(last) if last - at.since < LONGEST_RANGE else at).fields()
            )
        elif is_one_stage and ended.reason == "done" and not self._trail.first_damage(self.sound, last):
            # Leaving out the last stages and finishing before them are the same actions.
            due = min(last, self.sound + 1)
            omission = self._finding("stage_omission", name, "The agent never began it.", retry + 1, retry)
            yield omission.model_copy(update={"step": due, "since": retry + 1 if retry + 1 < due else None})
            yield early.model_copy(update={"spoiled": ()})
        else:
            yield self._finding("premature_finish", name, why, retry + 1, retry)

    @property
    def _tally(self) -> str:
        stages = self._failures.needs
        left = sum(name in stages for name in self._failures.undone)
        return f"{left} of {len(stages)} stages undone" if left else "its work unfinished"

    def _finding(self, label: Label, name: str, why: str, since: int, retry: int) -> Finding:
        result = self._failures.made[name]
        return Finding(
            label=label,
            stage=name,
            step=self._last,
            since=since if since < self._last else None,
            retry_from=retry,
            evidence=why,
            expected=result.expected,
            found=result.found,
            spoiled=self._failures.spoiled_by(name),
        )

    def _saving(self) -> Iterator[int]:
        """The steps that wrote a file, and those just before in a dialog that asked for its name."""
        steps, since = self._run.steps, self.sound
        for before, save in itertools.pairwise(steps[since:]):
            if save.snapshot != before.snapshot:
                yield save.index
                for step in reversed(steps[max(since, save.index - _SAVE_DIALOG_STEPS) : save.index]):
                    if step.window in (steps[since].window, save.window) or step.state != before.state:
                        break
                    yield step.index
