"""One word for a whole run, and with it the one rule for whose failure it is."""

from collections.abc import Sequence

from wgym_desktop.model.events import Ending
from wgym_desktop.model.results import NamedResult, Outcome


def outcome(stages: Sequence[NamedResult], guards: Sequence[NamedResult], ending: Ending | None) -> Outcome:
    """With no ending, wgym itself was cut off, and the agent must not be scored for that.

    A check that could not judge matters only if it could have decided the run. Beside a stage or a guard that
    has failed, it cannot.
    """
    statuses = {result.status for result in (*stages, *guards)}
    if ending in ("our_error", "diverged", None) or statuses - {"pass"} == {"error"}:
        return "error"
    if not statuses:
        return "ungraded"
    if statuses == {"pass"}:
        return "success"
    if ending in ("refusal", "truncated", "unconfirmed", "agent_crashed", "app_crashed"):
        return "other"
    return "incomplete" if stages[-1].status == "missing" else "incorrect"
