"""What the window's timeline and the page's both draw."""

from collections.abc import Sequence

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import Standing


def lead_up(cause: Finding, spans: Sequence[tuple[int, Standing]]) -> tuple[int, int] | None:
    """From a mistake to the step at which its stage's lane turns red, if that is later."""
    if cause.label != "wrong_result" or cause.step is None or not spans:
        return None
    start, standing = spans[-1]
    return (cause.step, start) if standing == "wrong" and start > cause.step else None
