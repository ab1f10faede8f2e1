"""A check with its oracle and its slip, for an app's helpers to offer to its tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.model.oracle import Oracle
from wgym_desktop.model.task import Check, Stage
from wgym_desktop.sdk.claims import AllOf


@dataclass(frozen=True)
class Work:
    """What a stage does, apart from how a workflow names it and where it places it."""

    check: Check
    oracle: Oracle
    slip: Oracle

    def stage(
        self,
        name: str,
        wording: str,
        *,
        needs: Sequence[str] = (),
        reading: Oracle = (),
        answers: Sequence[str] = (),
        rubric: str | None = None,
    ) -> Stage:
        """`reading` brings what must be looked up onto the screen."""
        oracle, slip = [*reading, *self.oracle], [*reading, *self.slip]
        return Stage(name, wording, self.check, oracle, slip, needs, answers, rubric)

    def then(self, other: "Work") -> "Work":
        """Both as one. Only the first slips."""
        return Work(
            AllOf(self.check, other.check), [*self.oracle, *other.oracle], [*self.slip, *other.oracle]
        )
