"""What the window, the page, the film and the terminal say of a run, as lines of plain text with a look."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import click

from wgym_desktop.diagnosis.comparison import Comparison, StageSteps, stage_steps
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.sentences import differing_spans
from wgym_desktop.model.actions import Type, describe
from wgym_desktop.model.events import PERSON, Note, Step, Wording
from wgym_desktop.model.results import NamedResult, Verdict
from wgym_desktop.runs.run import Run

LOOKS = {
    "untouched": ("○", "idle", ""),
    "working": ("◐", "busy", "in progress"),
    "pass": ("✓", "good", ""),
    "missing": ("○", "warn", "missing"),
    "wrong": ("✗", "bad", "wrong"),
    "error": ("!", "warn", "error"),
}
"""A symbol, its tone and a word, for each standing or status."""

_TONES = {True: "good", False: "bad", None: "warn"}


class Line(NamedTuple):
    text: str
    role: str = ""
    tone: str = ""
    standing: str = ""
    """On the board, the one whose symbol goes beside it."""
    marked: tuple[int, int] | None = None
    """The part of the text that is highlighted."""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def clock(seconds: float) -> str:
    return "{:.0f}:{:02.0f}".format(*divmod(seconds // 1, 60))


def log_text(log: bytes) -> str:
    """Without a terminal's colour codes."""
    return click.unstyle(log.decode(errors="replace"))


def stages_held(verdict: Verdict) -> str:
    if not verdict.stages:
        return "It has no stages"
    held = f"{sum(result.status == 'pass' for result in verdict.stages)} of {len(verdict.stages)} stages pass"
    broken = [guard.name for guard in verdict.guards if guard.status in ("wrong", "missing")]
    guards = f"guards {', '.join(broken)} are" if len(broken) > 1 else f"guard {''.join(broken)} is"
    return held + f", and the {guards} broken" * bool(broken)


def board_lines(
    stages: Sequence[Wording],
    guards: Sequence[Wording],
    results: Mapping[str, NamedResult],
    standings: Mapping[str, str],
) -> Iterator[Line]:
    for stage in stages:
        yield from _entry(stage, results.get(stage.name), standings.get(stage.name, "untouched"))
    broken = [guard for guard in guards if standings.get(guard.name) != "pass"]
    if broken:
        yield Line("GUARDS", "heading")
    for guard in broken:
        yield from _entry(guard, results.get(guard.name), standings.get(guard.name, "untouched"))
    if held := len(guards) - len(broken):
        yield Line(f"{held} guard{'s pass' if held > 1 else ' passes'}", "muted", standing="pass")


def _entry(entry: Wording, result: NamedResult | None, standing: str) -> Iterator[Line]:
    _, tone, word = LOOKS[standing]
    name = f"{entry.name}: {word}" if word else entry.name
    yield Line(name, "strong", "bad" if standing == "wrong" else "", standing)
    if entry.wording and standing != "pass":
        yield Line(entry.wording, "muted")
    if result and result.remark:
        yield Line(result.remark, tone="warn")
    if result and word:
        yield Line(result.subject)
        if result.expected is not None:
            settled = standing != "working"
            tones = ("good", tone) if settled else ("idle", "idle")
            yield from expected_and_found(result.expected, result.found or "", tones)


def expected_and_found(expected: str, found: str, tones: tuple[str, str] = ("good", "bad")) -> Iterator[Line]:
    """Where they are partly alike, the words that differ are marked."""
    spans = differing_spans(expected, found)
    for name, text, tone, (start, end) in zip(
        ("Expected: ", "Found: "), (expected, found), tones, spans, strict=True
    ):
        is_a_part = 0 < end - start < len(text)
        yield Line(name + text, tone=tone, marked=(len(name) + start, len(name) + end) if is_a_part else None)


def how_played(run: Run) -> str:
    """What sets it apart from an agent's own play of the whole task, if anything does."""
    header = run.header
    start = f"from the case {header.case}" if header.case else ""
    if run.assisted or run.retried_from is not None:
        start = "assisted" if run.assisted else f"retried from step {run.retried_from}"
    return ", ".join(filter(None, [start, header.until and f"until {header.until}"]))


def headline(run: Run, verdict: Verdict) -> str:
    return " · ".join(filter(None, [verdict.headline, how_played(run)]))


def ungraded_lines(run: Run, verdict: Verdict) -> Iterator[Line]:
    """How a typed instruction ended."""
    ended = run.ended
    assert ended
    is_done = ended.reason == "done"
    yield Line(
        "Finished" if is_done else "Imported" if ended.reason == "unknown" else "Not finished",
        "title",
        "" if is_done else "warn",
    )
    yield Line(f"Not graded. After {counted(len(run.steps) - 1, 'step')}, {ended.brief[-2000:]}.", "muted")
    if ended.traceback:
        yield Line(ended.traceback[-4000:], "code")
    if ended.answer:
        yield Line(f"Its answer: {ended.answer[:4000]}")
    if ended.unsaved:
        yield Line("The app still had unsaved changes, which are not in the files.", tone="warn")
    if opinion := verdict.opinion:
        word = {"pass": "done", "missing": "not all done", "wrong": "done wrongly", "error": "none"}[
            opinion.status
        ]
        yield Line(
            f"The opinion of {opinion.judge}, from the last screen alone: {word}. {opinion.detail}",
            tone="warn",
        )


def outcome_lines(run: Run) -> Iterator[Line]:
    if (verdict := run.verdict) and verdict.outcome == "ungraded":
        yield from ungraded_lines(run, verdict)
    elif verdict:
        why = f"; {run.ended.brief[-2000:]}" if run.ended else ""
        yield Line(headline(run, verdict), "title", _TONES[verdict.passed])
        yield Line(stages_held(verdict) + why, "muted")
        if run.ended and run.ended.traceback:
            yield Line(run.ended.traceback[-4000:], "code")
        if run.launched.unvalidated and not verdict.passed:
            yield Line(f"{run.launched.unvalidated}.", tone="warn")
    for note in run.all(Note):
        if note.kind == "fork" and run.header.origin and note.step == run.header.origin.step:
            yield Line(note.text, tone="person")


def finding_lines(finding: Finding, is_root: bool) -> Iterator[Line]:
    kind = "ROOT CAUSE" if is_root else "REPAIRED" if finding.repaired else "ALSO"
    yield Line(kind, "heading", "bad" * is_root)
    yield Line(finding.heading, "strong")
    yield Line(finding.evidence)
    yield from (Line(remark, "muted") for remark in finding.remarks)


def comparison_table(comparison: Comparison) -> Iterator[tuple[str, list[Line], list[int]]]:
    """Each row's name and cells, and the step of each run that shows it."""
    for number, row in enumerate(comparison.rows):
        yield row.stage, list(map(_comparison_cell, row.sides)), comparison.ends(number)
    lasts = [ending.step for ending in comparison.endings]
    for row in comparison.guards:
        steps = [side.last or last for side, last in zip(row.sides, lasts, strict=True)]
        yield row.stage, list(map(_comparison_cell, row.sides)), steps
    cells = [Line(f"step {each.step}  ·  {each.summary}", tone="idle") for each in comparison.endings]
    yield "ending", cells, lasts


def _comparison_cell(side: StageSteps) -> Line:
    symbol, tone, _ = LOOKS[side.status or "untouched"]
    detail = side.detail if side.status != "pass" else ""
    parts = [f"{symbol} {side.steps or side.status or 'not checked'}", detail]
    return Line("  ·  ".join(filter(None, parts)), tone=tone)


def step_reasoning(run: Run, step: Step) -> str:
    """What a person did of their own accord has none."""
    round_ = run.round_of(step)
    return round_.reasoning if round_ and (step.actor != PERSON or step.proposed) else ""


def stage_starts(run: Run) -> dict[int, str]:
    """The step at which work on each stage begins, or each follow-up, with its name."""
    starts = {note.step + 1: note.text for note in run.all(Note) if note.kind == "instruction"}
    parts = zip(run.header.stages, stage_steps(run), strict=True)
    return starts | {part.first: stage.name for stage, part in reversed(list(parts)) if part.first}


def step_title(step: Step) -> str:
    who = " (not performed)" if step.withheld else " (by the person)" * (step.actor == PERSON)
    return f"Step {step.index}{who}{' (no picture)' * (not step.pictured)}: {step.summary}"


def step_facts(run: Run, step: Step) -> Iterator[Line]:
    round_ = run.round_of(step)
    if step.error:
        yield Line(f"Error: {step.error}", tone="bad")
    if isinstance(step.action, Type) and describe(step.action) != describe(step.action, whole=True):
        yield Line(step.action.text, "code")
    if step.hit and step.as_sent != step.summary:
        yield Line(f"As sent: {step.as_sent}", "muted")
    if step.sent:
        yield Line(f"Sent: {step.sent}")
    if step.proposed:
        yield Line(f"The agent had sent: {describe(step.proposed)}", tone="person")
    for note in run.all(Note):
        if note.step == step.index:
            yield Line(f"Then, {note.kind}: {note.text}", tone="person")
    if run.header.imported_from:
        seen = (
            f"{step.changed:,} pixels changed."
            if step.pictured
            else "The source has no picture of the screen after it."
        )
        yield Line(f"Round {step.round}, by {step.actor}. {seen}", "muted")
        return
    settling = "" if step.settled else ", and the screen did not settle"
    yield Line(f"Round {step.round}, by {step.actor}. The step took {step.seconds:.2f} s{settling}.", "muted")
    if round_ and round_.usage:
        yield Line(f"The model took {round_.seconds:.1f} s: {round_.usage.summary}", "muted")
    yield Line(f"{step.changed:,} pixels changed. Window: {step.window}", "muted")
