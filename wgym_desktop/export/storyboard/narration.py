"""What is said at each step of a run, for how long, and how it opens and closes."""

import itertools
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History, Standing
from wgym_desktop.diagnosis.sentences import differing_parts
from wgym_desktop.diagnosis.words import counted, headline, stages_held
from wgym_desktop.model.actions import Wait
from wgym_desktop.model.events import PERSON, Note, Step
from wgym_desktop.model.marks import GLIDE_SECONDS
from wgym_desktop.model.overlay import Overlay, overlay_for
from wgym_desktop.runs.run import Run

Tone = Literal["text", "muted", "good", "bad", "warn", "person", "accent"]
Standings = tuple[tuple[str, Standing], ...]

DRAG_SECONDS = 0.5
_MAX_LETTERS = 500
_LETTERS_A_SECOND = 25
_MAX_READING_SECONDS = 3
_ALARM_SECONDS = 2.5
_RESULT_SECONDS = 0.3


@dataclass(frozen=True)
class Line:
    text: str
    tone: Tone = "text"
    size: int = 24
    bold: bool = False
    rows: int = 2
    """The most that it may wrap to."""
    gap: int = 6
    """Above it."""

    @property
    def printable(self) -> str:
        words = " ".join(self.text[: 4 * _MAX_LETTERS].split())[:_MAX_LETTERS]
        return "".join(filter(str.isprintable, words))


@dataclass(frozen=True)
class TimedStep:
    """One step. Its overlay is shown for `lead` seconds over the screen before, and its result for `hold`."""

    step: Step
    overlay: Overlay
    caption: Line
    lead: float
    hold: float
    standings: Standings
    """After it."""
    alarm: Line | None
    """Takes the caption's place over the result, when the step turned a stage red."""


def timed_steps(run: Run) -> list[TimedStep]:
    """Thinking and waiting take no time, and a caption stays long enough to be read."""
    history, unpaced = History(run), []
    for previous, step in itertools.pairwise(run.steps[run.prepared_until :]):
        performed = step.action if not step.withheld else None
        overlay = overlay_for(performed or Wait(), previous.pointer, run.marks_of(step))
        before, after = (standings(run, history, each.index) for each in (previous, step))
        news = alarm(history, step.index, before, after)
        lead = _lead(overlay)
        hold = _ALARM_SECONDS if news else _RESULT_SECONDS * bool(lead or step.changed)
        unpaced.append(TimedStep(step, overlay, caption(run, step), lead, hold, after, news))
    paced = []
    for line, group in itertools.groupby(unpaced, key=lambda timed: timed.caption):
        first, *rest = group
        reading = min(_MAX_READING_SECONDS, 0.4 + len(line.text) / _LETTERS_A_SECOND)
        short = reading - sum(timed.lead + timed.hold for timed in (first, *rest))
        paced += [replace(first, lead=first.lead + max(0, short)), *rest]
    return paced


def _lead(overlay: Overlay) -> float:
    if overlay == Overlay((overlay.pointer, overlay.pointer)):
        return 0
    return GLIDE_SECONDS + 0.2 + DRAG_SECONDS * bool(overlay.arrow) + len(overlay.text) / 100


def caption(run: Run, step: Step) -> Line:
    round_ = run.round_of(step)
    if step.withheld:
        return Line(f"Not performed: {step.summary}", "person")
    if step.error:
        return Line(f"{step.summary}: {step.error}", "warn")
    if step.actor == PERSON:
        return Line(f"By the person: {step.summary}", "person")
    if said := [line for note in run.all(Note) if note.step == step.index - 1 and (line := remark(note))]:
        return said[-1]
    return Line(round_.reasoning if round_ and round_.reasoning.strip() else step.summary)


def alarm(history: History, step: int, before: Standings, after: Standings) -> Line | None:
    """What is wrong, if a stage or a guard has just turned red."""
    name = next((name for name, now in after if now == "wrong" and (name, now) not in before), None)
    return (
        None if name is None else Line(f"{name} is wrong · {history.at(step)[name].detail}", "bad", bold=True)
    )


def remark(note: Note) -> Line | None:
    if note.kind not in ("hint", "answer", "fork"):
        return None
    return Line(note.text if note.kind == "fork" else f"{note.kind.capitalize()}: {note.text}", "person")


def standings(run: Run, history: History, step: int) -> Standings:
    """With hindsight. A guard is listed only while it is broken."""
    found = history.standings(step, known=len(run.steps) - 1)
    stages = ((stage.name, found.get(stage.name, "untouched")) for stage in run.header.stages)
    broken = (guard.name for guard in run.header.guards if found.get(guard.name) == "wrong")
    return (*stages, *((name, "wrong") for name in broken))


def final_standings(run: Run) -> Standings:
    """As saved, if the run was judged."""
    if not run.verdict:
        return standings(run, History(run), len(run.steps) - 1)
    results = (*run.verdict.stages, *(guard for guard in run.verdict.guards if guard.status != "pass"))
    return tuple((each.name, "wrong" if each.status == "missing" else each.status) for each in results)


def opening(run: Run) -> list[Line]:
    header = run.header
    return [
        Line(header.title, size=38, bold=True),
        Line(f"{header.task} · played by {header.agent}", "accent", 20, rows=1),
        Line(header.instruction, "muted", 20, rows=3, gap=14),
    ]


def closing(run: Run, cause: Finding | None) -> list[Line]:
    verdict, ending = run.verdict, run.ended.brief if run.ended else "the run did not end"
    if not verdict:
        return [Line("No verdict", "warn", 38, bold=True), Line(ending, "muted", 20)]
    tones: dict[bool | None, Tone] = {True: "good", False: "bad", None: "warn"}
    tally = f"{stages_held(verdict)} after {counted(max(0, len(run.steps) - 1), 'step')}; {ending}"
    lines = [
        Line(headline(run, verdict), tones[verdict.passed], 38, bold=True, rows=1),
        Line(tally, "muted", 20, gap=2),
    ]
    if cause:
        lines += [
            Line("ROOT CAUSE", "bad", 15, bold=True, gap=14),
            Line(cause.heading, size=28, bold=True, rows=1, gap=2),
            Line(cause.evidence, size=22, rows=3, gap=2),
        ]
        if cause.expected is not None and cause.found is not None:
            expected, found = differing_parts(cause.expected, cause.found)
            lines += [
                Line(f"Expected: {expected}", "good", 24, gap=8),
                Line(f"Found: {found}", "bad", 24, gap=2),
            ]
    return lines
