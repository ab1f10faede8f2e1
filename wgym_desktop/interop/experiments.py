"""The fix loop in the Python API. Import these names from `wgym_desktop`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wgym_desktop.agents.python import name_of
from wgym_desktop.catalog.cases import case_at
from wgym_desktop.diagnosis.agent_changes import AgentChange
from wgym_desktop.diagnosis.agent_changes import agent_changes as changes_between
from wgym_desktop.diagnosis.answers import Answers
from wgym_desktop.evaluation import bisecting, retries
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.tally import Retries
from wgym_desktop.interop.options import AnyPath, params_from
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.trace import Span
from wgym_desktop.runs import annotations, library
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import traces_at
from wgym_desktop.session import asking, keeping
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork

Params = Mapping[str, object] | None


def trace(run: AnyPath, at: int) -> list[Span]:
    """The spans of the round that led to that step, in the order in which they began."""
    return [span for each in traces_at(_opened(run), at) for span in each.spans]


def ask(
    run: AnyPath,
    at: int,
    agent: object = None,
    *,
    times: int = 5,
    params: Params = None,
    hint: str | None = None,
    max_cost: float | None = None,
) -> Answers:
    """What the agent would do after that step, asked several times with no desktop."""
    _check(times, max_cost)
    return asking.ask(_fork(run, at, agent, params, hint=hint), times, max_cost=max_cost)


def retry(
    run: AnyPath,
    at: int | None = None,
    agent: object = None,
    *,
    times: int = 5,
    until: str | None = None,
    params: Params = None,
    hint: str | None = None,
    max_cost: float | None = None,
    jobs: int | None = None,
    out: AnyPath | None = None,
) -> Retries:
    """Plays on from that step several times. `run` may be a case, which has its own step and stage."""
    _check(times, max_cost, jobs)
    if case := case_at(str(run)):
        if agent is None or at is not None or until or hint:
            raise InputError("a case takes an agent, and no step, stage or hint")
        name, given = _named(agent)
        config = RunConfig(task="", agent=name or "", params=params_from(params)).of_case(case)
        trial = Trial(case.load_task(), config, given=given)
    elif at is None:
        _opened(run)
        raise InputError("say which step to go on from, with `at`")
    else:
        trial = retries.trial_of(_fork(run, at, agent, params, hint=hint, until=until))
    folder = Path(out).expanduser() if out else None
    return retries.retry({trial.config.agent: trial}, times, jobs=jobs, max_cost=max_cost, out=folder)[0]


def bisect(
    run: AnyPath,
    agent: object = None,
    *,
    times: int = 3,
    until: str | None = None,
    params: Params = None,
    max_cost: float | None = None,
    jobs: int | None = None,
) -> bisecting.Bisection:
    """The last step of a failed run from which the agent still passes."""
    _check(times, max_cost, jobs)
    return bisecting.bisect(_fork(run, 0, agent, params, until=until), times, jobs=jobs, max_cost=max_cost)


def keep(run: AnyPath, at: int, out: AnyPath, *, until: str | None = None) -> Path:
    """Writes the moment after that step as a case."""
    return keeping.keep(_opened(run), at, Path(out).expanduser(), until).folder


def agent_changes(run: AnyPath, other: AnyPath) -> list[AgentChange]:
    """What differs between the agents of two runs."""
    return changes_between(_opened(run), _opened(other))


def list_runs(*folders: AnyPath) -> list[library.RunSummary]:
    """Newest first. With no folders, those in wgym's own."""
    return library.listed_runs([Path(each).expanduser() for each in folders])[0]


def annotate(run: AnyPath, *, label: str | None = None, note: str | None = None) -> None:
    """Names a run, or writes a note on it. Its record is not changed."""
    annotations.annotate(Path(run).expanduser(), label=label, note=note)


def delete(run: AnyPath) -> None:
    annotations.delete(Path(run).expanduser())


def _opened(run: AnyPath) -> Run:
    return Run.open(Path(run).expanduser())


def _named(agent: object) -> tuple[str | None, object]:
    """Its name, and the function or class if it was given as one."""
    if agent is None or isinstance(agent, str):
        return agent, None
    if hasattr(agent, "act") and not isinstance(agent, type):
        raise InputError("each attempt needs an agent of its own, so give the class, and not an object of it")
    return name_of(agent), agent


def _fork(
    run: AnyPath, at: int, agent: object, params: Params, hint: str | None = None, **options: Any
) -> Fork:
    name, given = _named(agent)
    return Fork(
        _opened(run), at, name, hint=hint, options=options | {"params": params_from(params)}, given=given
    )


def _check(times: int, max_cost: float | None, jobs: int | None = None) -> None:
    for name, count in {"times": times, "jobs": 1 if jobs is None else jobs}.items():
        if not isinstance(count, int) or count < 1:
            raise InputError(f"{name}: must be a whole number above 0")
    if max_cost is not None and not max_cost > 0:
        raise InputError("max_cost: must be a number above 0")
