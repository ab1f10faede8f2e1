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
    "missed_target",
    "lost_input",
    "side_damage",
    "agent_crash",
    "app_crash",
    "stopped",
    "objective_drift",
    "software_knowledge",
]

TITLES: dict[Label, str] = {
    "stage_omission": "Stage left out",
    "wrong_result": "Wrong result",
    "error_propagation": "Spoiled by an earlier stage",
    "regression": "Broken after it passed",
    "unsaved_work": "Work not saved",
    "looping": "Looping",
    "premature_finish": "Finished early",
    "missed_target": "Missed its target",
    "lost_input": "Input came to nothing",
    "side_damage": "Damage to other work",
    "agent_crash": "The agent crashed",
    "app_crash": "The app crashed",
    "stopped": "Stopped before the end",
    "objective_drift": "Drifted from the goal",
    "software_knowledge": "Could not find its way in the app",
}
SURE = 0.75
"""Clues that give a range less chance than this are weak."""


class Finding(Record):
    label: Label
    stage: str | None
    """Or a guard."""
    step: int | None
    """None if the run has no results for its steps."""
    evidence: str
    since: int | None = None
    """The first of a range of steps that ends at `step`, when it cannot be pinned to one."""
    focus: int | None = None
    """The step of the range to look at first."""
    chance: float | None = None
    """Roughly, that the mistake is in the range or beside it. None if the range is not from clues."""
    expected: str | None = None
    found: str | None = None
    typed_at: int | None = None
    """The step that typed what was found."""
    retry_from: int | None = None
    """The last step that is known to be before the trouble."""
    spoiled: tuple[str, ...] = ()
    suspected: str | None = None
    """What suspects it, a rule or a model, when it is not established by the checks."""
    repaired: bool = False
    """Whether the agent put it right itself."""

    @property
    def title(self) -> str:
        return TITLES[self.label] + (" (suspected)" if self.suspected else "")

    @property
    def heading(self) -> str:
        return f"{self.title} in {self.where}" if self.where else self.title

    @property
    def key_step(self) -> int | None:
        return self.focus or self.step

    @property
    def is_weak(self) -> bool:
        return bool(self.chance and self.chance < SURE)

    @property
    def remarks(self) -> list[str]:
        """What goes under the evidence."""
        is_named = f"step {self.focus}," in self.evidence.lower()
        said = {
            f"Look first at step {self.focus}.": self.focus and not is_named,
            "The clues are weak, so the mistake may be elsewhere.": self.is_weak,
            f"It spoiled {', '.join(self.spoiled)}.": self.spoiled,
            f"Suspected from {self.suspected}. No check establishes it.": self.suspected,
        }
        return [remark for remark, holds in said.items() if holds]

    @property
    def where(self) -> str:
        steps = (
            f"step {self.step}" if self.since in (None, self.step) else f"steps {self.since} to {self.step}"
        )
        return ", ".join(filter(None, [self.stage, steps if self.step is not None else None]))
