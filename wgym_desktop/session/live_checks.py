"""Checks each step's work in the background, so that the agent never waits for a check."""

import concurrent.futures
from collections.abc import Callable

from wgym_desktop.grading.grader import Grader
from wgym_desktop.model.events import Checked, Step
from wgym_desktop.model.results import NamedResult


class LiveChecks:
    def __init__(self, grader: Grader, report: Callable[[Checked], None]) -> None:
        """`report` is called from another thread, whenever the results have changed."""
        self._grader = grader
        self.report = report
        self._reported: tuple[NamedResult, ...] | None = None
        self._executor = concurrent.futures.ThreadPoolExecutor(1, "live checks")
        self._latest: concurrent.futures.Future[None] | None = None

    def submit(self, step: Step) -> None:
        self._latest = self._executor.submit(self._check, step)

    def catch_up(self, give_up: Callable[[], bool]) -> None:
        while self._latest and not concurrent.futures.wait([self._latest], timeout=0.02).done:
            if give_up():
                return

    def close(self) -> None:
        """Returns once every step is checked."""
        self._executor.shutdown()
        if self._latest:
            self._latest.result()

    def _check(self, step: Step) -> None:
        if (results := self._grader.results_at(step)) != self._reported:
            self._reported = results
            self.report(Checked(step=step.index, results=results))
