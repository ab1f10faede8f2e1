"""What the window's timeline and the page's both show."""

from collections.abc import Sequence

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History, Standing
from wgym_desktop.runs.run import Run


def lanes(run: Run, history: History) -> dict[str, list[tuple[int, Standing]]]:
    """One for each stage, and for each guard whose standing changed."""
    header, last = run.header, len(run.steps) - 1
    spans = {each: list(history.spans(each.name, last)) for each in (*header.stages, *header.guards)}
    return {each.name: lane for each, lane in spans.items() if each in header.stages or len(lane) > 1}


def key_step(run: Run, cause: Finding | None) -> int:
    """The root cause's, or else the last."""
    return len(run.steps) - 1 if cause is None or cause.key_step is None else cause.key_step


def opens_before(run: Run, cause: Finding | None) -> bool:
    """Whether the key step is shown by the screen before it: that on which the agent chose to end."""
    ended_itself = run.ended is not None and run.ended.reason in ("done", "infeasible")
    return ended_itself and (cause is None or cause.step is None)


def lead_up(
    cause: Finding | None, name: str, spans: Sequence[tuple[int, Standing]]
) -> tuple[int, int] | None:
    """The root cause's range, and on to the step at which its stage's lane turns red."""
    if not cause or cause.stage != name or cause.label == "looping" or cause.step is None or not spans:
        return None
    start, standing = spans[-1]
    first, end = cause.since or cause.step, max(cause.step, start if standing == "wrong" else 0)
    return (first, end) if first < end else None
