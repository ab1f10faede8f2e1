"""An episode's events, on standard error as they happen."""

from contextlib import AbstractContextManager

import rich.progress
from rich.console import Console
from rich.table import Column

from wgym_desktop.cli.output import plain, say
from wgym_desktop.model.events import REPLAYING, Checked, Event, Note, Pending, Progress, Round, Step, Usage


class ProgressPrinter(AbstractContextManager["ProgressPrinter"]):
    """A bar on a terminal. Elsewhere, a line for each phase and each fifth of it."""

    def __init__(self, *, steps: bool = True) -> None:
        self._steps = steps
        self._console = Console(stderr=True)
        self._bar: rich.progress.Progress | None = None
        self._shown: tuple[str, int] | None = None
        self._reasoning = ""
        self._replaying = False
        self._usage = Usage(cost=0)

    def __exit__(self, *_: object) -> None:
        self._close_bar()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._replaying = event.phase == REPLAYING
            self._progress(event)
            return
        if isinstance(event, Checked | Pending) or (self._replaying and isinstance(event, Round | Step)):
            return
        self._close_bar()
        if isinstance(event, Note) and event.kind in ("notice", "fork"):
            self._replaying &= event.kind != "fork"
            say(f"      {event.text}", colour="yellow", err=True)
        if not self._steps and not (isinstance(event, Step) and event.error):
            return
        if isinstance(event, Round):
            self._round(event)
        elif isinstance(event, Step) and event.index:
            trouble = event.error or ("" if event.settled else "the screen did not settle")
            note = f"  ({trouble})" if trouble else ""
            say(f"{event.index:4}  {event.summary}{note}", colour="yellow" if note else None, err=True)

    def _round(self, round_: Round) -> None:
        if round_.reasoning not in ("", self._reasoning):
            self._reasoning = round_.reasoning
            say(f"      {' '.join(round_.reasoning.split())[:200]}", colour="cyan", err=True)
        if round_.stop == "truncated":
            say("      The reply was cut off, so nothing in it was performed.", colour="yellow", err=True)
        if round_.usage:
            self._usage = Usage.total([self._usage, round_.usage])
            say(f"      Round {round_.index}. So far {self._usage.summary}", colour="bright_black", err=True)

    def _progress(self, event: Progress) -> None:
        if not self._console.is_terminal:
            mark = (event.phase, int((event.fraction or 0) * 5))
            if mark != self._shown:
                self._shown = mark
                say(event.phase + (f" {mark[1] * 20}%" if mark[1] else ""), err=True)
            return
        if self._bar is None:
            self._bar = rich.progress.Progress(
                rich.progress.TextColumn("{task.description}", markup=False),
                rich.progress.BarColumn(bar_width=24),
                rich.progress.TaskProgressColumn(),
                rich.progress.TextColumn(
                    "{task.fields[detail]}", markup=False, table_column=Column(no_wrap=True)
                ),
                console=self._console,
                transient=True,
            )
            self._bar.start()
        if self._shown != (event.phase, 0) or not self._bar.task_ids:
            self._shown = (event.phase, 0)
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._bar.add_task(plain(event.phase), total=None if event.fraction is None else 1, detail="")
        self._bar.update(self._bar.task_ids[0], completed=event.fraction, detail=plain(event.detail))

    def _close_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
