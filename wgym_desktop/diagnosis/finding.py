"""One thing that went wrong."""

from typing import Literal

from wgym_desktop.model.data import Record

Label = Literal[
    "stage_omission",
    "wrong_result",
    "error_propagation",
    "regression",
    "unsaved_work",
    "looping",
    "premature_finish",
    "objective_drift",
    "software_knowledge",
]

TITLES: dict[Label, str] = {
    "stage_omission": "Stage left out",
    "wrong_result": "Wrong result",
    "error_propagation": "Spoiled by an earlier stage",
    "regression": "Broken after it held",
    "unsaved_work": "Work not saved",
    "looping": "Looping",
    "premature_finish": "Finished early",
    "objective_drift": "Drifted from the goal",
    "software_knowledge": "Could not find its way in the app",
}


class Finding(Record):
    label: Label
    stage: str | None
    """Or a guard."""
    step: int | None
    """None if the run has no results for its steps."""
    evidence: str
    since: int | None = None
    """The first of a range of steps that ends at `step`, when it cannot be pinned to one."""
    expected: str | None = None
    found: str | None = None
    typed_at: int | None = None
    """The step that typed what was found."""
    retry_from: int | None = None
    """The last step that is known to be before the trouble."""
    spoiled: tuple[str, ...] = ()
    suspected: str | None = None
    """What suspects it, a rule or a model, when it is not established by the checks."""

    @property
    def title(self) -> str:
        return TITLES[self.label] + (" (suspected)" if self.suspected else "")

    @property
    def heading(self) -> str:
        return f"{self.title} in {self.where}" if self.where else self.title

    @property
    def account(self) -> str:
        """The evidence, less what was expected and found."""
        return self.evidence.removesuffix(f": expected {self.expected}, found {self.found}")

    @property
    def where(self) -> str:
        steps = (
            f"step {self.step}" if self.since in (None, self.step) else f"steps {self.since} to {self.step}"
        )
        return ", ".join(filter(None, [self.stage, steps if self.step is not None else None]))
