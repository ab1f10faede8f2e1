"""A report in the terminal."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from wgym_desktop.cli.output import plain
from wgym_desktop.evaluation import tables
from wgym_desktop.evaluation.report import Report

STYLES: dict[tables.Tone, str] = {
    "text": "",
    "muted": "dim",
    "faint": "dim",
    "accent": "blue",
    "good": "green",
    "bad": "red",
    "warn": "yellow",
    "person": "magenta",
}
_FILLS = {"bad": "▓", "warn": "▒", "person": "░"}
"""So that a chart reads without its colours."""
_CHART_WIDTHS = (20, 10, 6, 0)
_PIPE_WIDTH = 120
_DETAIL_LENGTH = 160


def print_report(report: Report, folders: Sequence[Path], *, full: bool) -> None:
    console = _console()
    console.print()
    console.print(_text(report.title, "bold"), _text(tables.summary(report), "dim"), sep="  ")
    for note in report.notes:
        console.print(_text(note, "yellow"))
    for section in tables.sections(report):
        if full or section.brief:
            console.print()
            console.print(_text(section.title, "bold cyan"), _text(section.caption, "dim"), sep="  ")
            for table in section.tables:
                console.print(*["\n"] * (table is not section.tables[0]), end="")
                console.print(_fitted(table, console))
    again = shlex.join(["wgym", "report", *map(str, folders)])
    ways = {
        "Debug the first": report.debug_next and report.runs[report.debug_next[0].alike[0]].command,
        "A figure's runs": f"{again} --runs --where {shlex.quote(_example(report))}",
        "Breakdowns, funnels": not full and f"{again} --full",
        "Click through it": f"{again} --window",
    }
    console.print()
    for purpose, command in ways.items():
        if command:
            console.print(_text(f"{purpose:20}", "dim"), _text(command), soft_wrap=True)


def print_runs(report: Report) -> None:
    console = _console()
    for number in tables.failures_first(report, range(len(report.runs))):
        run = report.runs[number]
        standing = _text(run.standing, STYLES[tables.OUTCOME_TONES[run.outcome]])
        console.print(
            standing, _text(run.item, "bold"), _text(tables.facts(run), "dim"), sep="  ", soft_wrap=True
        )
        for line, style in ((run.cause, ""), (run.evidence, "dim"), (run.command, "cyan")):
            if line:
                console.print(_text(f"    {line}", style), soft_wrap=True)


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPE_WIDTH)
    return console


def _example(report: Report) -> str:
    return f"task={report.debug_next[0].task if report.debug_next else report.runs[0].item}"


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def _fitted(table: tables.Table, console: Console) -> rich.table.Table:
    """With the widest charts that leave every cell on one line."""
    for width in _CHART_WIDTHS:
        drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="", border_style="dim")
        for name in table.columns:
            drawn.add_column(_text(name.replace(" · ", "\n"), "dim"), overflow="fold")
        cells = [_column([row[number] for row in table.rows], width) for number in range(len(table.columns))]
        for row in zip(*cells, strict=True):
            drawn.add_row(*row)
        if console.measure(drawn, options=console.options.update_width(10_000)).maximum <= console.width:
            break
    return drawn


def _column(cells: Sequence[tables.Cell], chart_width: int) -> list[Text]:
    figures = max((len(cell.text) for cell in cells if cell.bars), default=0)
    texts = []
    for cell in cells:
        chart = _chart(cell, chart_width) if cell.bars and chart_width else Text()
        parts = [
            _text(cell.text.rjust(figures), STYLES[cell.tone]),
            chart,
            _text(cell.note and f"({cell.note})", "dim"),
        ]
        texts.append(text := Text(" ").join(filter(None, parts)))
        if cell.detail:
            detail = _text(" ".join(cell.detail.split()), "dim")
            detail.truncate(_DETAIL_LENGTH, overflow="ellipsis")
            text.append("\n").append(detail)
    return texts


def _chart(cell: tables.Cell, width: int) -> Text:
    chart = Text()
    for place in ((number + 0.5) / width for number in range(width)):
        if tone := next((bar.tone for bar in cell.bars if bar.start <= place < bar.end), None):
            chart.append(_FILLS.get(tone, "█"), STYLES[tone])
        else:
            chart.append("─" if cell.whisker and cell.whisker[0] <= place <= cell.whisker[1] else "·", "dim")
    return chart
