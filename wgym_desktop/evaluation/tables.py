"""A report as people read it: the words and charts that the terminal, the page and the window all draw."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from wgym_desktop.diagnosis.finding import TITLES
from wgym_desktop.diagnosis.words import clock, counted
from wgym_desktop.evaluation.report import BREAKDOWNS, GUARDS, NONE, OUTCOMES, Report, Score
from wgym_desktop.evaluation.results import LEFT_OUT, RunRecord
from wgym_desktop.evaluation.statistics import Estimate

Tone = Literal["text", "muted", "faint", "accent", "good", "bad", "warn", "person"]
"""The name of one of a theme's colours."""

OUTCOME_TONES: dict[str | None, Tone] = {
    "success": "good",
    "incorrect": "bad",
    "incomplete": "warn",
    "other": "person",
    None: "muted",
}
_MOST_TO_DEBUG = 5


class Bar(NamedTuple):
    """From 0 to 1, across its cell."""

    start: float
    end: float
    tone: Tone


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    tone: Tone = "text"
    runs: tuple[int, ...] = ()
    """Where it leads."""
    bars: tuple[Bar, ...] = ()
    whisker: tuple[float, float] | None = None
    zero: float | None = None
    detail: str = ""
    """A quieter second line."""


_NO_FIGURE = Cell("–", tone="faint")


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def subject(self, row: int, column: int) -> str:
        """What a cell is about, to head the list of its runs."""
        return " · ".join(filter(None, [self.rows[row][0].text, self.columns[column] if column else ""]))


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    tables: Sequence[Table]
    brief: bool = True
    """Whether it belongs in the terminal's short form."""


def sections(report: Report) -> list[Section]:
    overall = [score for score in report.scores if score.by == "all"]
    breakdowns = {by: _breakdown(report, by) for by in BREAKDOWNS}
    by_task = breakdowns.pop("task")
    every = [
        Section("Debug next", "Where one root cause costs the most runs.", [_tasks_to_debug(report)]),
        Section(
            "Did it help?",
            "The change in average pass on the same tasks and seeds, in points, with its 95% interval.",
            [_differences(report)],
        ),
        Section("Scores", "Every task weighs the same. Intervals are 95%.", [_scores(report, overall)]),
        Section("Outcomes", "How the scored runs ended.", [_outcomes(report, overall)]),
        Section("By task", "Average pass.", [by_task]),
        Section(
            "Failure labels",
            "Failed runs with each label. A run may have several.",
            [_labels(report, overall)],
        ),
        Section(
            "Actions, time and cost",
            "Actions and time are medians. Only runs that passed are compared with the oracle.",
            [_effort(report, overall)],
        ),
        Section("By kind of task", "Average pass.", list(breakdowns.values()), brief=False),
        Section(
            "Stage funnels",
            "Runs in which a stage passes, and every stage before it.",
            list(_funnels(report)),
            brief=False,
        ),
        Section("Retries", "Forks that had no help, by the step that they went on from.", [_retries(report)]),
        Section("Left out", "These runs are in no score.", [_left_out(report)]),
    ]
    filled = [replace(each, tables=[table for table in each.tables if table.rows]) for each in every]
    return [section for section in filled if section.tables]


def summary(report: Report) -> str:
    scored = sum(each.outcome is not None for each in report.runs)
    retries = sum(len(each.runs) for each in report.retries)
    left_out = len(report.runs) - scored - retries
    facts = [
        counted(len(report.agents), "agent"),
        counted(len({each.task for each in report.runs}), "task"),
        counted(scored, "scored run"),
        f"{retries} {'retry' if retries == 1 else 'retries'}" * bool(retries),
        f"{left_out} left out" * bool(left_out),
        "" if report.spent is None else f"{dollars(report.spent)} spent",
    ]
    return " · ".join(filter(None, facts))


def facts(result: RunRecord) -> str:
    cost = [] if result.cost is None else [dollars(result.cost)]
    played = [f"seed {result.seed}", counted(result.steps, "action"), clock(round(result.seconds))]
    return " · ".join([result.agent, *played, *cost])


def failures_first(report: Report, runs: Iterable[int]) -> list[int]:
    return sorted(runs, key=lambda number: report.runs[number].passed)


def dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.1 else 2}f}"


def _percent(share: float) -> int:
    """Only all is 100, and only none is 0."""
    return min(99, max(1, round(share * 100))) if 0 < share < 1 else round(share * 100)


def _points(change: float) -> str:
    return f"{round(change * 100):+}" if round(change * 100) else "0"


def _rate(rate: Estimate | None, runs: tuple[int, ...]) -> Cell:
    if rate is None:
        return _NO_FIGURE
    return Cell(
        f"{_percent(rate.value)}%",
        f"{_percent(rate.low)}–{_percent(rate.high)}",
        runs=runs,
        bars=(Bar(0, rate.value, "accent"),),
        whisker=(rate.low, rate.high),
    )


def _count(runs: tuple[int, ...], tone: Tone = "text") -> Cell:
    return Cell(str(len(runs)), tone=tone if runs else "faint", runs=runs)


def _tasks_to_debug(report: Report) -> Table:
    rows = []
    for entry in report.debug_next[:_MOST_TO_DEBUG]:
        first = report.runs[entry.alike[0]]
        cause = " in ".join(
            filter(None, [TITLES[first.labels[0]] if first.labels else None, first.cause_stage])
        )
        rows.append(
            [
                Cell(entry.task, runs=entry.runs, detail=entry.agent),
                Cell(f"{entry.failed} of {len(entry.runs)}", runs=entry.runs),
                Cell(
                    cause or first.standing,
                    counted(len(entry.alike), "run"),
                    "bad",
                    entry.alike,
                    detail=first.evidence,
                ),
            ]
        )
    return Table(["Task", "Failed", "Commonest root cause"], rows)


def _differences(report: Report) -> Table:
    rows = []
    for each in report.differences:
        change = each.change
        tone: Tone = "good" if change.low > 0 else "bad" if change.high < 0 else "muted"
        start, end = sorted((0.5, (1 + change.value) / 2))
        gained, lost = (tuple(run for pair in pairs for run in pair) for pairs in (each.gained, each.lost))
        rows.append(
            [
                Cell(each.agent, runs=each.runs, detail=f"against {each.baseline}"),
                Cell({"good": "Better", "bad": "Worse"}.get(tone, "Not clear"), tone=tone, runs=each.runs),
                Cell(
                    _points(change.value),
                    f"{_points(change.low)} to {_points(change.high)}",
                    runs=each.runs,
                    bars=(Bar(start, end, "faint" if tone == "muted" else tone),),
                    whisker=((1 + change.low) / 2, (1 + change.high) / 2),
                    zero=0.5,
                ),
                Cell(str(len(each.gained)), tone="good" if gained else "faint", runs=gained),
                Cell(str(len(each.lost)), tone="bad" if lost else "faint", runs=lost),
                Cell(str(each.pairs), runs=each.runs),
            ]
        )
    return Table(["Agent", "Finding", "Change", "Gained", "Lost", "Pairs"], rows)


def _scores(report: Report, overall: Sequence[Score]) -> Table:
    several = report.k > 1
    rows = [
        [
            Cell(each.agent, runs=each.runs),
            _rate(each.average_pass, each.runs),
            *[_rate(each.pass_at_k, each.runs)] * several,
            Cell(str(each.tasks), runs=each.runs),
            _count(each.runs),
        ]
        for each in overall
    ]
    return Table(["Agent", "Average pass", *[f"Pass@{report.k}"] * several, "Tasks", "Runs"], rows)


def _outcomes(report: Report, overall: Sequence[Score]) -> Table:
    rows = []
    for score in overall:
        bars, counts, start = [], [], 0.0
        for outcome in OUTCOMES:
            runs = tuple(number for number in score.runs if report.runs[number].outcome == outcome)
            bars.append(Bar(start, start := start + len(runs) / len(score.runs), OUTCOME_TONES[outcome]))
            counts.append(_count(runs, OUTCOME_TONES[outcome]))
        rows.append([Cell(score.agent, runs=score.runs), Cell(runs=score.runs, bars=tuple(bars)), *counts])
    return Table(["Agent", "", *(outcome.capitalize() for outcome in OUTCOMES)], rows)


def _matrix(report: Report, corner: str, cells: dict[tuple[str, str], Cell]) -> Table:
    """A column for each agent. The keys are a row's name and an agent's."""
    found = dict.fromkeys(agent for _, agent in cells)
    agents = sorted(found, key=lambda agent: [*report.agents, agent].index(agent))
    rows = []
    for name in dict.fromkeys(name for name, _ in cells):
        row = [cells.get((name, agent), _NO_FIGURE) for agent in agents]
        rows.append([Cell(name, runs=tuple(run for cell in row for run in cell.runs)), *row])
    return Table([corner, *agents], rows)


def _breakdown(report: Report, by: str) -> Table:
    cells = {
        (each.group, each.agent): _rate(each.average_pass, each.runs)
        for each in report.scores
        if each.by == by
    }
    return _matrix(report, by.capitalize(), cells if any(group != NONE for group, _ in cells) else {})


def _labels(report: Report, overall: Sequence[Score]) -> Table:
    totals = {label: sum(each.labels.get(label, 0) for each in overall) for label in TITLES}
    cells = {}
    for label in sorted(filter(totals.get, totals), key=lambda label: -totals[label]):
        for score in (each for each in overall if each.labels):
            runs = tuple(number for number in score.runs if label in report.runs[number].labels)
            roots = sum(report.runs[number].labels[0] == label for number in runs)
            cells[TITLES[label], score.agent] = replace(
                _count(runs),
                note=f"root cause of {roots}" * bool(roots),
                bars=(Bar(0, len(runs) / len(score.runs), "bad"),),
            )
    return _matrix(report, "Label", cells)


def _effort(report: Report, overall: Sequence[Score]) -> Table:
    rows = []
    for each in overall:
        ratio = each.steps_over_oracle
        passed = tuple(number for number in each.runs if report.runs[number].passed)
        total = sum(report.runs[number].cost or 0 for number in each.runs)
        rows.append(
            [
                Cell(each.agent, runs=each.runs),
                Cell(f"{each.steps:g}", runs=each.runs),
                _NO_FIGURE if ratio is None else Cell(f"{ratio:.1f}×", runs=passed),
                Cell(clock(round(each.seconds)), runs=each.runs),
                _NO_FIGURE if each.cost is None else Cell(dollars(each.cost), runs=each.runs),
                _NO_FIGURE if each.cost is None else Cell(dollars(total), runs=each.runs),
            ]
        )
    return Table(["Agent", "Actions", "Against the oracle", "Time", "Cost of a run", "In all"], rows)


def _funnels(report: Report) -> Iterator[Table]:
    """The tasks to debug come first. A stage leads to the runs that came as far as trying it."""
    tasks: dict[str, dict[tuple[str, str], Cell]] = {entry.task: {} for entry in report.debug_next}
    for funnel in report.funnels:
        before, total = funnel.runs, len(funnel.runs)
        for stage, alive in funnel.survivors.items():
            kept, lost = len(alive) / total, len(before) - len(alive)
            tasks.setdefault(funnel.task, {})["Guards" if stage == GUARDS else stage, funnel.agent] = Cell(
                f"{len(alive)} of {total}",
                f"{lost} fell here" * bool(lost),
                "text" if before else "faint",
                tuple(sorted(before, key=alive.__contains__)),
                bars=(Bar(0, kept, "good"), Bar(kept, len(before) / total, "bad")),
            )
            before = alive
    one_stage = {each.item for each in report.runs if each.stage}
    return (_matrix(report, task, cells) for task, cells in tasks.items() if task not in one_stage)


def _retries(report: Report) -> Table:
    rows = [
        [
            Cell(each.task, runs=each.runs, detail=each.agent),
            Cell(f"step {each.step}", f"until {each.until}" * bool(each.until), runs=each.runs),
            Cell(f"{each.passes} of {len(each.runs)}", runs=each.runs),
            _rate(each.rate, each.runs),
        ]
        for each in report.retries
    ]
    return Table(["Task", "Retried from", "Passed", "Rate"], rows)


def _left_out(report: Report) -> Table:
    rows, whys = [], [why for why in LEFT_OUT if why != "retry"]
    for agent in report.agents:
        own = [
            number for number, each in enumerate(report.runs) if each.agent == agent and each.left_out in whys
        ]
        counts = [_count(tuple(run for run in own if report.runs[run].left_out == why)) for why in whys]
        rows += [[Cell(agent, runs=tuple(own)), *counts]] * bool(own)
    return Table(["Agent", *(LEFT_OUT[why] for why in whys)], rows)
