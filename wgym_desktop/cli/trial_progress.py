"""An evaluation's progress, on standard error."""

from typing import Self

import rich.progress
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from wgym_desktop.cli.output import plain
from wgym_desktop.cli.report_view import STYLES
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.evaluation.folder import variant_name
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.playing import Ending, Evaluation
from wgym_desktop.evaluation.tables import OUTCOME_TONES, dollars


class TrialProgress:
    """A line for each trial that ends. On a terminal, also a bar and the trials that are being played."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._console = Console(stderr=True, highlight=False)
        self._bar = rich.progress.Progress(
            rich.progress.BarColumn(bar_width=30),
            rich.progress.MofNCompleteColumn(),
            rich.progress.TimeElapsedColumn(),
            rich.progress.TextColumn("{task.description}"),
        )
        self._task = self._bar.add_task("", total=evaluation.total, completed=evaluation.finished)
        self._live = Live(console=self._console, transient=True, refresh_per_second=2)

    def __enter__(self) -> Self:
        total, finished = self._evaluation.total, self._evaluation.finished
        if finished == total:
            self._say("Every trial is finished already. To measure a changed agent, name a new folder.")
        else:
            self._say(
                f"Playing {counted(total - finished, 'trial')}"
                + f", with {finished} finished already" * bool(finished)
            )
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, ending: Ending | None) -> None:
        evaluation = self._evaluation
        if ending:
            self._tell(ending)
        spent = f"{dollars(evaluation.spent)} spent" if evaluation.spent else ""
        self._bar.update(self._task, completed=evaluation.finished, description=spent)
        lines = [
            f"  {_named(each.trial)}: {'starting' if each.step is None else f'step {each.step}'}"
            for each in evaluation.playing
        ]
        self._live.update(Group(self._bar, *(Text(plain(line), "dim", no_wrap=True) for line in lines)))

    def _tell(self, ending: Ending) -> None:
        total, result = self._evaluation.total, ending.result
        place = f"{self._evaluation.finished:{len(str(total))}}/{total}"
        if result and result.outcome:
            mark = Text("✓" if result.passed else "✗", STYLES[OUTCOME_TONES[result.outcome]])
            found = f"{_named(ending.trial)}: {result.cause or result.outcome}"
            self._console.print(Text.assemble(place, " ", mark, " ", plain(found)), soft_wrap=True)
        else:
            fate = "to be played again" if ending.again else "not scored"
            self._say(f"{place} ! {_named(ending.trial)}, {fate}: {ending.problem}", "yellow")

    def _say(self, line: str, style: str = "") -> None:
        self._console.print(Text(plain(line), style), soft_wrap=True)


def _named(trial: Trial) -> str:
    which = f"trial {trial.number}" if trial.number else f"seed {trial.task.seed}"
    return f"{trial.item} · {variant_name(trial.config)} · {which}"
