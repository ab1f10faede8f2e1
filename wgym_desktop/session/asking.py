"""Giving an agent a stored screen and its history again, with no desktop, to see what it would do."""

import contextlib
import dataclasses
import functools
import math
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from PIL import Image, ImageDraw

from wgym_desktop.agents import make_agent
from wgym_desktop.agents.agent_thread import AgentThread, agents_traceback
from wgym_desktop.agents.python import PythonAgent
from wgym_desktop.agents.tracing import with_trace
from wgym_desktop.diagnosis.answers import Answers, Sample, answers_from, sample_of
from wgym_desktop.model import events
from wgym_desktop.model.agent import Agent, Reply, Turn
from wgym_desktop.model.errors import AgentError, InputError, Interrupted, WgymError, never
from wgym_desktop.model.frame import Cursor, Frame, to_pixels
from wgym_desktop.model.guide import Part, as_text
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.overlay import POINTER_OUTLINE
from wgym_desktop.model.tracer import Tracer
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import trace_of
from wgym_desktop.session.agent_history import resume
from wgym_desktop.session.forks import Fork, open_step
from wgym_desktop.session.preparing import recorded_guide

JOBS = 5


def ask(
    fork: Fork,
    times: int,
    *,
    jobs: int = JOBS,
    max_cost: float | None = None,
    heard: Callable[[Answers], None] = lambda answers: None,
    stopped: Callable[[], bool] = never,
) -> Answers:
    """Each answer comes from an agent of its own. `heard` gets the answers so far, after each."""
    run, name = fork.original, fork.name
    at, notes = open_step(run, fork.at)
    model, params, inherited = fork.settings()
    if name.startswith("oracle") or name == events.HUMAN:
        raise InputError(f"{name} cannot be asked without a desktop. Name another agent, with --agent.")
    if not run.steps[at].pictured:
        raise InputError(f"the source of this run has no picture of the screen after step {at}")
    notes += ["The source of this run has no instruction. Give it as the hint."] * (
        not run.header.instruction
    )
    widgets = _recorded_widgets(run, at)
    turn = dataclasses.replace(_turn(run, at, widgets), params=params, stopped=stopped)
    past = run.until_step(at)
    past.header = past.header.model_copy(update={"agent": name})

    def restored() -> tuple[Agent, Turn, str]:
        priced = max_cost is not None
        agent = PythonAgent(fork.given) if fork.given else make_agent(name, None, model, needs_price=priced)
        results, messages, how = resume(agent, past, run.header.agent, turn.instruction, turn.guide)
        messages += filter(None, [fork.hint])
        told = past.with_follow_ups(turn.instruction)
        return agent, dataclasses.replace(turn, instruction=told, results=results, messages=messages), how

    samples: list[Sample] = []
    answers = answers_from(run, at, name, samples, widgets or (), notes)
    with ThreadPoolExecutor(jobs) as pool:
        while count := min(jobs, times - len(samples), _affordable(answers, max_cost)):
            # All are loaded before any is asked, since loading an agent unsets the last one's variables.
            wave = [restored() for _ in range(count)]
            for answer in as_completed([pool.submit(_answer, agent, turn) for agent, turn, _ in wave]):
                samples.append(answer.result())
                said = [*notes, *inherited, wave[0][2]]
                heard(answers := answers_from(run, at, name, samples, widgets or (), said))
    cut_short = ["The limit on cost was reached."] * (len(samples) < times)
    return answers.model_copy(update={"notes": (*answers.notes, *cut_short)})


def _affordable(answers: Answers, max_cost: float | None) -> int:
    """Under a limit the first goes alone, to show what one costs."""
    spent = sum((each.usage and each.usage.cost) or 0 for each in answers.samples)
    if max_cost is None or (answers.samples and not spent):
        return sys.maxsize
    return max(0, math.ceil((max_cost - spent) * len(answers.samples) / spent)) if spent else 1


def _answer(agent: Agent, turn: Turn) -> Sample:
    began, turn = time.monotonic(), dataclasses.replace(turn, tracer=Tracer())
    with contextlib.closing(AgentThread(agent)) as thread:
        call = thread.ask(turn)
        seconds = time.monotonic() - began
    if call is None:
        raise Interrupted
    if isinstance(error := call.exception(), WgymError | Interrupted):
        raise error
    problem = str(error) if isinstance(error, AgentError) else agents_traceback(error) if error else None
    reply = with_trace(Reply(()) if error else call.result(), turn)
    return sample_of(reply, getattr(agent, "model", None), seconds, problem)


def _turn(run: Run, at: int, widgets: Sequence[Widget] | None) -> Turn:
    step, instruction = run.steps[at], run.header.instruction
    guide: Sequence[Part] = recorded_guide(run)
    if run.header.guide == "text" or (guide and all(isinstance(part, str) for part in guide)):
        instruction, guide = f"{instruction}\n\n{as_text(guide)}", ()

    def read_widgets() -> Sequence[Widget]:
        if widgets is None:
            raise InputError(
                f"the agent asks for the widgets, and the run has none after step {at}, as its agent did not"
                " read them there. Use `wgym fork`, which has a desktop."
            )
        return widgets

    frame = Frame(to_pixels(run.frame(step)), step.pointer, _arrow(), step.window, step.settled)
    played = sum(each.actor != events.PRELUDE for each in run.until_step(at).all(events.Round))
    return Turn(instruction, frame, played + 1, guide=guide, widgets=read_widgets)


def _recorded_widgets(run: Run, at: int) -> Sequence[Widget] | None:
    """Those that the agent read in the round that began with this screen, if one did."""
    following = run.events[run.events.index(run.steps[at]) + 1 :]
    first = next((each for each in following if isinstance(each, events.Round | events.Step)), None)
    return trace_of(run, first, whole=False).widgets if isinstance(first, events.Round) else None


@functools.cache
def _arrow() -> Cursor:
    """A run keeps where the pointer was, and not its shape."""
    image = Image.new("RGBA", (16, 24))
    ImageDraw.Draw(image).polygon(POINTER_OUTLINE, "black", "white")
    return Cursor(image, (0, 0))
