"""Whether a breakpoint has been reached."""

from collections.abc import Collection, Iterator

from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.model.actions import Action, Done, Infeasible
from wgym_desktop.model.breakpoints import ANY, Breakpoint
from wgym_desktop.runs.run import Run


def needs_checks(breakpoints: Collection[Breakpoint]) -> bool:
    return any(each.kind in ("pass", "wrong") for each in breakpoints)


def reached(breakpoints: Collection[Breakpoint], run: Run, pending: Action | None) -> str | None:
    """Why to hold the pending action. The checks must have caught up with the last step."""
    for kind, subject, why in _happenings(run, pending) if breakpoints else ():
        if Breakpoint(kind, subject) in breakpoints or Breakpoint(kind, ANY) in breakpoints:
            return why
    return None


def _happenings(run: Run, pending: Action | None) -> Iterator[tuple[str, str, str]]:
    last, history = run.steps[-1].index, History(run)
    finishing = isinstance(pending, Done | Infeasible)
    before = history.standings(max(0, last - 1))
    for name, standing in history.standings(last, finished=finishing).items():
        if standing == before.get(name):
            continue
        if standing == "pass":
            yield "pass", name, f"{name} passed"
        elif standing == "wrong":
            yield "wrong", name, f"{name} went wrong"
    for loop in loops(run.steps):
        if loop.noticed == last:
            yield "loop", ANY, "the agent is looping"
    if finishing:
        yield "finish", ANY, "the agent is about to finish"
    yield "step", str(last + 1), f"step {last + 1} is next"
