"""What can be told of a run from its screens alone, when no check has read its work."""

from wgym_desktop.diagnosis import sentences
from wgym_desktop.diagnosis.attempts import vain_attempts
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.runs.run import Run

_LISTED = 5


def from_screens(run: Run) -> list[Finding]:
    """Stalls first, and then the first few actions outside them that came to nothing."""
    steps, stalls = run.steps, loops(run.steps)
    vain = [
        Finding(
            label=each.label,
            stage=None,
            step=each.step,
            evidence=f"{sentences.did(steps[each.step])} {each.effect}.",
        )
        for each in vain_attempts(steps)
        if not (steps[each.step].error or any(stall.first <= each.step <= stall.last for stall in stalls))
    ]
    found = [*(each.finding(None, steps) for each in stalls), *vain[:_LISTED]]
    unsure = {"suspected": "the screens alone"}
    return [
        each.model_copy(update=unsure | {"retry_from": (each.since or each.step or 1) - 1}) for each in found
    ]
