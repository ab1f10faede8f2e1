"""The result of each experiment, as a card."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PyQt6.QtWidgets import QFrame

from wgym_desktop.diagnosis.answers import Answers, Sample
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.evaluation.bisecting import Bisection
from wgym_desktop.evaluation.tables import dollars
from wgym_desktop.evaluation.tally import Retries
from wgym_desktop.ui import theme
from wgym_desktop.ui.layouts import Part, column, frame, row

_TONES = {True: "good", False: "bad", None: "warn"}


def card(heading: str, about: str, cost: float | None, *parts: Part) -> QFrame:
    facts = theme.label(
        " · ".join(filter(None, [about, None if cost is None else dollars(cost)])), role="muted"
    )
    title = theme.label(heading.upper(), role="heading")
    return frame(column(title, facts, *parts, margins=(12, 10, 12, 10), spacing=5), "remark")


def answers_card(answers: Answers, about: str, show: Callable[[Answers, Sample], None]) -> QFrame:
    parts: list[Part] = []
    for group in answers.groups:
        sample = answers.samples[group.samples[0]]
        text = f"{group.count} × {group.summary}" + " (as in the run)" * group.as_recorded
        label = theme.label(text, role="strong", tone="bad" * bool(sample.error))
        parts.append(row((label, 1), theme.button("Trace", lambda sample=sample: show(answers, sample))))  # type: ignore[misc]
        parts += [theme.label(sample.reasoning[:300], role="muted")] * bool(sample.reasoning)
    notes = (theme.label(note, role="muted") for note in answers.notes)
    heading = f"{counted(len(answers.samples), 'answer')} after step {answers.step}"
    return card(heading, about, answers.cost, *parts, *notes)


def retries_card(
    found: Retries, about: str, earlier: Retries | None, debug: Callable[[Path], None]
) -> QFrame:
    """`earlier` is the last from the same step, to hold it against."""
    parts: list[Part] = [
        theme.label(found.summary, role="title", tone=_TONES[found.passed if found.rate else None])
    ]
    if earlier and (words := found.against(earlier)):
        parts.append(theme.label(f"Against the last from this step: {words}", role="strong"))
    notes = (theme.label(note, role="muted") for note in found.notes)
    heading = f"Retried from step {found.step}" + f" until {found.until}" * bool(found.until)
    return card(heading, about, found.cost, *parts, *_groups(found, debug), *notes)


def bisection_card(found: Bisection, about: str, debug: Callable[[Path], None]) -> QFrame:
    parts: list[Part] = [theme.label(found.summary, role="strong", tone="warn" * bool(found.cut_short))]
    parts += [theme.label(note, role="muted") for note in found.notes]
    for step, (passes, tries) in found.evidence.items():
        text = f"From step {step}:  {'✓' * passes}{'✗' * (tries - passes)}  {passes} of {tries}"
        runs = [run for each in found.experiments if each.step == step for run in each.runs]
        parts.append(row((theme.label(text), 1), *(_opener(run, debug) for run in runs[:1])))
    return card("Bisected", about, found.cost, *parts)


def _groups(found: Retries, debug: Callable[[Path], None]) -> Iterator[Part]:
    for group in found.groups:
        label = theme.label(group.heading, tone=_TONES[group.passed])
        yield row((label, 1), *(_opener(run, debug) for run in group.runs[:1]))
        if group.cause:
            yield theme.label(group.cause[:600], role="muted")


def _opener(run: Path, debug: Callable[[Path], None]) -> Part:
    return theme.button("Open", lambda: debug(run), "The first of these attempts, in the debugger")
