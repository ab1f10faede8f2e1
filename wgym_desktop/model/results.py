"""What a check finds, and the verdict on a whole run."""

from collections.abc import Sequence
from typing import Literal

from wgym_desktop.model.data import Record
from wgym_desktop.model.facts import path_text

Status = Literal["pass", "missing", "wrong", "error"]
Outcome = Literal["success", "incorrect", "incomplete", "other", "error", "ungraded"]

_MAX_DIFFERENCES = 200


class Difference(Record):
    """One fact, or one whole thing, that is not as it should be."""

    file: str
    path: tuple[str, ...]
    expected: str
    found: str
    status: Literal["missing", "wrong"] = "wrong"

    @property
    def subject(self) -> str:
        return path_text(self.path) or self.file


class Result(Record):
    status: Status
    detail: str = ""
    expected: str | None = None
    found: str | None = None
    differences: tuple[Difference, ...] = ()
    """From a check of facts. `expected` and `found` are those of the first."""
    held_from_start: bool = False
    """Whether it passed before the agent did anything. Only tasks in other formats are tested for that."""

    @property
    def subject(self) -> str:
        """The detail, less what was expected and found."""
        return self.detail.removesuffix(f": expected {self.expected}, found {self.found}")

    @property
    def summary(self) -> str:
        return f"{self.status} ({self.detail})" if self.status != "pass" else "passing"


def passed(detail: str = "") -> Result:
    return Result(status="pass", detail=detail)


def missing(subject: str, *, expected: object, found: object = "nothing") -> Result:
    """Not done: the state is unchanged, or a correct part of the work."""
    return _difference("missing", subject, expected, found)


def wrong(subject: str, *, expected: object, found: object) -> Result:
    """Something is present that contradicts the goal."""
    return _difference("wrong", subject, expected, found)


def differing(differences: Sequence[Difference]) -> Result:
    """It passes if there are none. What is wrong comes before what is missing."""
    ordered = sorted(differences, key=lambda each: each.status != "wrong")[:_MAX_DIFFERENCES]
    if not ordered:
        return passed()
    first = ordered[0]
    # A bare `name` or `size` says little without its file.
    subject = path_text((first.file, *first.path)) if len(first.path) == 1 else first.subject
    result = _difference(first.status, subject, first.expected, first.found)
    return result.model_copy(update={"differences": tuple(ordered)})


def _difference(status: Status, subject: str, expected: object, found: object) -> Result:
    expected, found = _clipped(str(expected)), _clipped(str(found))
    detail = f"{_clipped(subject)}: expected {expected}, found {found}"
    return Result(status=status, detail=detail, expected=expected, found=found)


def _clipped(text: str) -> str:
    return text if len(text) <= 400 else text[:399] + "…"


class Conclusive(Exception):
    """Lets a reader settle the check that called it, as when the file is absent or corrupt."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.detail)
        self.result = result


class Opinion(Result):
    """A vision model's finding."""

    judge: str
    cost: float | None = None
    """Of asking, in US dollars, if the price is known."""


class NamedResult(Result):
    name: str
    judge: str | None = None
    """The model that gave this status. None means a rule."""
    opinion: Opinion | None = None
    """A judge's, on a stage that a rule decided."""
    cost: float | None = None
    """Of the judge that gave this status."""

    @property
    def disputed(self) -> bool:
        if self.opinion is None or "error" in (self.status, self.opinion.status):
            return False
        return (self.opinion.status == "pass") != (self.status == "pass")

    @property
    def remark(self) -> str | None:
        """What a reader should know about how it was judged."""
        if self.held_from_start:
            return "it passed from the start, so doing nothing passes"
        if self.judge:
            return f"model-judged by {self.judge}"
        if self.opinion and self.disputed:
            said = f"{self.opinion.status}: {self.opinion.detail}"
            return f"{self.opinion.judge} disagrees with the rule, and says {said}"
        return self.opinion.detail if self.opinion and self.opinion.status == "error" else None


class Verdict(Record):
    outcome: Outcome
    stages: tuple[NamedResult, ...]
    guards: tuple[NamedResult, ...]
    opinion: Opinion | None = None
    """A judge's, on a run that is not graded."""

    @property
    def judges_cost(self) -> float:
        return sum((each.opinion or each).cost or 0 for each in self.stages) + (
            (self.opinion and self.opinion.cost) or 0
        )

    @property
    def headline(self) -> str:
        names = {"success": "Passed", "other": "Failed", "error": "Not judged", "ungraded": "Not graded"}
        return names.get(self.outcome, f"Failed: {self.outcome}")

    @property
    def passed(self) -> bool | None:
        """None when we could not judge, or there was nothing to judge by."""
        return None if self.outcome in ("error", "ungraded") else self.outcome == "success"
