"""Reading an agent's trace from a run. A built-in model's call is a span like any other."""

import json
from typing import Any

from pydantic import ValidationError

from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Round, Step, Usage
from wgym_desktop.model.trace import Span, Trace
from wgym_desktop.runs.run import Run


def rounds_of(run: Run, step: Step) -> list[Round]:
    """The step's own, after any that led to no step. The last step also has those that ended the run."""
    first = min(step.round, run.steps[step.index - 1].round + 1) if step.index else 0
    is_last = step.index == len(run.steps) - 1
    return [each for each in run.all(Round) if first <= each.index and (is_last or each.index <= step.round)]


def traces_at(run: Run, index: int) -> list[Trace]:
    if not 0 <= index < len(run.steps):
        raise InputError(f"there is no step {index}: this run has steps 0 to {len(run.steps) - 1}")
    return [trace_of(run, each) for each in rounds_of(run, run.steps[index])]


def trace_of(run: Run, round_: Round, *, whole: bool = True) -> Trace:
    """Unless it is `whole`, a built-in model's request has only what is new in this round."""
    try:
        trace = Trace.model_validate(json.loads(run.blobs.read(round_.trace))) if round_.trace else Trace()
        if not round_.request:
            return trace
        request = run.request(round_.index) if whole else news_in(json.loads(run.blobs.read(round_.request)))
        response = round_.response and json.loads(run.blobs.read(round_.response))
        return with_call(trace, run.model, request, response, round_.seconds, round_.usage)
    except (ValidationError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise WgymError(f"the run is damaged: round {round_.index} cannot be read: {error!r:.200}") from None


def news_in(change: Any) -> dict[str, Any]:
    """A request, from the way that it is recorded, with only what was added to its history."""
    return {**change.get("options", {}), change["field"]: change["added"]}


def with_call(
    trace: Trace, model: str | None, request: Any, response: Any, seconds: float, usage: Usage | None
) -> Trace:
    call = Span(name="model", model=model, input=request, output=response, seconds=seconds, usage=usage)
    return trace.model_copy(update={"spans": (call, *trace.spans)})
