"""What is said at each step of a run, for how long, and how it opens and closes."""

import itertools
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History, Standing
from wgym_desktop.diagnosis.sentences import differing_parts, differing_spans
from wgym_desktop.diagnosis.words import counted, headline, stages_held, ungraded_lines
from wgym_desktop.model.actions import Wait
from wgym_desktop.model.events import PERSON, TOLD, Note, Step
from wgym_desktop.model.hit import described
from wgym_desktop.model.marks import GLIDE_SECONDS
from wgym_desktop.model.overlay import Overlay, overlay_for
from wgym_desktop.runs.privacy import path_hider
from wgym_desktop.runs.run import Run, read_annotation

Tone = Literal["text", "muted", "good", "bad", "warn", "person", "accent"]
Standings = tuple[tuple[str, Standing], ...]

DRAG_SECONDS = 0.5
_MAX_LETTERS = 500
_CAPTION_LETTERS = 260
"""As many as a caption always has room for. A Chinese one counts twice."""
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
    marked: str = ""
    """The words in it that are highlighted."""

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


def timed_steps(run: Run, start: int, last: int) -> list[TimedStep]:
    """Thinking and waiting take no time, and a caption stays long enough to be read."""
    history, unpaced = History(run), []
    for previous, step in itertools.pairwise(run.steps[start : last + 1]):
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
    whole = described(step.action, step.hit, whole=True) if step.action else step.summary
    did = sentences(whole) or "type a long text"
    if step.withheld:
        return Line(f"Not performed: {did}", "person")
    if step.error:
        return Line(sentences(f"{did}: {step.error}") or did, "warn")
    if step.actor == PERSON:
        return Line(f"By the person: {did}", "person")
    if said := [line for note in run.all(Note) if note.step == step.index - 1 and (line := remark(note))]:
        return said[-1]
    return Line(sentences(round_.reasoning if round_ else "") or did)


def sentences(text: str, most: int = _CAPTION_LETTERS) -> str:
    """As many whole ones from its start as there is room for, which may be none."""
    text = " ".join(text[: 4 * most].split())
    widths = itertools.accumulate(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
    if (fits := sum(width <= most for width in widths)) == len(text):
        return text
    return text[: max((each.end() for each in re.finditer(r"[.!?;](?= )|[。！？]", text[:fits])), default=0)]  # noqa: RUF001


def alarm(history: History, step: int, before: Standings, after: Standings) -> Line | None:
    """What is wrong, if a stage or a guard has just turned red."""
    name = next((name for name, now in after if now == "wrong" and (name, now) not in before), None)
    if name is None:
        return None
    result = history.at(step)[name]
    if result.expected is None or result.found is None:
        return Line(f"Wrong: {sentences(result.detail) or name}", "bad", bold=True)
    expected, found = differing_parts(result.expected, result.found)
    values = f"found {found}, expected {expected}"
    said = sentences(f"{result.subject}: {values}") or values
    return Line(f"Wrong: {said}", "bad", bold=True, marked=found[slice(*differing_spans(expected, found)[1])])


def remark(note: Note) -> Line | None:
    if note.kind not in (*TOLD, "fork") or not (text := sentences(note.text)):
        return None
    return Line(text if note.kind == "fork" else f"{note.kind.capitalize()}: {text}", "person")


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


def player(run: Run) -> str:
    return read_annotation(run.folder).label_for(run.header) or path_hider([run])(run.header.agent)


def opening(run: Run, title: str | None = None) -> list[Line]:
    header = run.header
    return [
        Line(title or header.title, size=38, bold=True),
        Line(f"Played by {player(run)}", "accent", 20),
        Line(sentences(header.instruction), "muted", 20, rows=4, gap=14),
    ]


def closing(run: Run, cause: Finding | None) -> list[Line]:
    verdict, ending = run.verdict, run.ended.brief if run.ended else "the run did not end"
    if not verdict:
        return [Line("No verdict", "warn", 38, bold=True), Line(ending, "muted", 20)]
    if verdict.outcome == "ungraded":
        first, *rest = (each.text for each in ungraded_lines(run, verdict) if each.role != "code")
        return [
            Line(first, size=38, bold=True),
            *(Line(sentences(each), "muted", 20, rows=3) for each in rest),
        ]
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
            Line(sentences(cause.evidence, 330), size=22, rows=4, gap=2),
        ]
        if cause.expected is not None and cause.found is not None:
            expected, found = differing_parts(cause.expected, cause.found)
            parts = [slice(*span) for span in differing_spans(expected, found)]
            lines += [
                Line(f"Expected: {expected}", "good", 24, gap=8, marked=expected[parts[0]]),
                Line(f"Found: {found}", "bad", 24, gap=2, marked=found[parts[1]]),
            ]
    return lines
