"""Grading a run from its stored snapshots, whether it is being played or was recorded long ago."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Sequence

from wgym_desktop.catalog.inputs import is_same_build
from wgym_desktop.catalog.recorded_build import recorded_build
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.giving_up import OFFER, despite_giving_up
from wgym_desktop.grading.checks import Checks
from wgym_desktop.grading.outcome import outcome
from wgym_desktop.model.actions import Done, Infeasible
from wgym_desktop.model.agent import Judge
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Checked, Judged, Progress, Round, Step
from wgym_desktop.model.results import NamedResult, Verdict
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Stage, Task
from wgym_desktop.runs.copies import Copies
from wgym_desktop.runs.run import Run


class Grader:
    """One thread at a time may use it."""

    def __init__(self, run: Run, task: Task) -> None:
        self.run = run
        self._workflow = workflow = task.workflow
        self._names = [stage.name for stage in workflow.stages if stage.check]
        offered = task.feasible and OFFER in workflow.instruction
        self._fails_by_giving_up = self._names[-1] if offered and self._names else None
        self._names += [guard.name for guard in workflow.guards]
        self._hooks = task.hooks
        load = functools.partial(load_task, task.source, task.seed, task.level, task.stage)
        self._checks = Checks(load, functools.partial(is_same_build, recorded_build(run.header, task)))
        self._last: tuple[object, tuple[NamedResult, ...]] | None = None
        self._copies = Copies(run.blobs)

    def close(self) -> None:
        with contextlib.closing(self._copies):
            self._checks.close()

    def abort(self) -> None:
        """From any thread. The check under way, and any later one, gives `error` at once."""
        self._checks.abort()

    def results_at(self, step: Step) -> tuple[NamedResult, ...]:
        """On the work as it stood, saved or not. A check that has hung is not tried on every step."""
        action = None if step.error else step.action
        state = (step.state, *self._last_words(action))
        if self._last is None or self._last[0] != state:
            fatal = dict(self._checks.fatal)
            try:
                found = self._by_rule([name for name in self._names if name not in fatal], *state) | fatal
            except (WgymError, OSError) as error:
                found = {name: _unjudged(name, error) for name in self._names}
            self._last = (state, tuple(found[name] for name in self._names))
        return self._last[1]

    def against(self, expected: Snapshot, step: Step) -> NamedResult:
        """How the facts of the step's documents differ from those of another play."""
        now, start = self._copies.of(step.state, self.run.steps[0].snapshot)
        return self._checks.run(["the same documents"], now, start, expected)[0]

    def verdict(self, judge: Judge | None) -> Verdict:
        """From saved files alone. A run that was cut off is read at its last step."""
        run, workflow, ended = self.run, self._workflow, self.run.ended
        try:
            if not run.steps:
                raise WgymError("the app never opened")
            last: Done | Infeasible = Done(answer=ended.answer if ended else None)
            if ended and ended.reason == "infeasible":
                last = Infeasible(reason=ended.detail)
            snapshot = (ended and ended.snapshot) or run.steps[-1].snapshot
            ruled = self._by_rule(self._names, snapshot, *self._last_words(last))
            stages = tuple(
                _with_judge(stage, ruled.get(stage.name), run, judge if run.judges(stage.name) else None)
                for stage in workflow.stages
            )
            stages = self._hooks.review(stages, run.steps) if self._hooks else stages
            guards = tuple(ruled[guard.name] for guard in workflow.guards)
        except (WgymError, OSError) as error:
            stages = tuple(_unjudged(stage.name, error) for stage in workflow.stages)
            guards = tuple(_unjudged(guard.name, error) for guard in workflow.guards)
        stages = tuple(each for each in stages if run.judges(each.name)) or stages
        word, opinion = outcome(stages, guards, ended.reason if ended else None), None
        if judge and word == "ungraded" and run.steps:
            asked = run.with_follow_ups(run.header.instruction)
            opinion = judge(f"This has been done: {asked}", run.frame(run.steps[-1]))
        return Verdict(outcome=word, stages=stages, guards=guards, opinion=opinion)

    def _last_words(self, action: object) -> tuple[str | None, bool]:
        """The answer, and whether the agent gave up. Where there is an obstacle, its reason is its answer."""
        if not isinstance(action, Infeasible):
            return (action.answer if isinstance(action, Done) else None), False
        if not self._workflow.obstacle:
            return None, True
        # Some models' actions have no place for a reason, so they give it in the words beside the action.
        spoken = (each.reasoning for each in reversed(self.run.all(Round)[-2:]))
        return action.reason.strip() or next(filter(None, spoken), ""), True

    def _by_rule(
        self, names: Sequence[str], snapshot: str, answer: str | None, gave_up: bool
    ) -> dict[str, NamedResult]:
        results = {}
        for name in names:  # One at a time, so that none sees what another wrote.
            now, start = self._copies.of(snapshot, self.run.steps[0].snapshot)
            now = dataclasses.replace(now, answer=answer, gave_up=gave_up)
            [results[name]] = self._checks.run([name], now, start)
            if name == self._fails_by_giving_up:
                results[name] = despite_giving_up(results[name], now)
        return results


def grade(run: Run, task: Task, judge: Judge | None = None) -> Verdict:
    with contextlib.closing(Grader(run, task)) as grader:
        return grader.verdict(judge)


def regraded(run: Run, task: Task, judge: Judge | None, report: Callable[[Progress], None]) -> Run:
    """The run under the task's present checks, at every step. Its folder is not changed."""
    stages, guards = task.workflow.wordings()
    kept = [event for event in run.events if not isinstance(event, Checked | Judged)]
    fresh = Run(run.folder, run.header.model_copy(update={"stages": stages, "guards": guards}), kept)
    with contextlib.closing(Grader(run, task)) as grader:
        last = None
        for step in run.steps:
            report(Progress("Grading each step", step.index / len(run.steps)))
            if (results := grader.results_at(step)) != last:
                fresh.add(Checked(step=step.index, results=(last := results)))
        fresh.add(Judged(verdict=grader.verdict(judge)))
    return fresh


def _with_judge(stage: Stage, rule: NamedResult | None, run: Run, judge: Judge | None) -> NamedResult:
    """Rules come first: beside one, a judge gives only an opinion."""
    if judge is None or stage.rubric is None:
        return rule or _unjudged(stage.name, "it has only a rubric, and no --judge was given")
    opinion = judge(stage.rubric, run.frame(run.steps[-1]))
    if rule:
        return rule.model_copy(update={"opinion": opinion})
    return NamedResult(name=stage.name, **opinion.model_dump())


def _unjudged(name: str, cause: object) -> NamedResult:
    return NamedResult(name=name, status="error", detail=f"not judged: {cause}")
