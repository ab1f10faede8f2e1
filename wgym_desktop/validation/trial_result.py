"""What validation says about one thing that it tried."""

from dataclasses import dataclass
from typing import Literal

Basis = Literal["read", "played", "regraded", "unchanged", "model", "advice"]


@dataclass(frozen=True)
class TrialResult:
    task: str
    trial: str
    problem: str | None
    basis: Basis = "read"
    """`regraded` is an earlier play under changed checks or last words.

    `model` and `advice` fail nothing.
    """
    seconds: float = 0
    """What the trial took when it was played."""
    run: str | None = None
    """Kept whole only when there is a problem."""

    @property
    def is_advice(self) -> bool:
        return self.basis in ("model", "advice")

    @property
    def fails(self) -> bool:
        return self.problem is not None and not self.is_advice
