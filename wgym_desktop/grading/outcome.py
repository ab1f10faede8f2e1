"""One word for a whole run."""

from collections.abc import Sequence

from wgym_desktop.model.events import Ending
from wgym_desktop.model.results import NamedResult, Outcome


def outcome(stages: Sequence[NamedResult], guards: Sequence[NamedResult], ending: Ending | None) -> Outcome:
    """With no ending, wgym itself was cut off, and the agent must not be scored for that."""
    statuses = {result.status for result in (*stages, *guards)}
    if "error" in statuses or ending in ("our_error", "diverged", None):
        return "error"
    if statuses == {"pass"}:
        return "success"
    if ending in ("refusal", "truncated", "unconfirmed", "agent_crashed", "app_crashed"):
        return "other"
    return "incomplete" if stages[-1].status == "missing" else "incorrect"
