"""A run as a script with stage marks, to replay or to use as an oracle."""

import difflib
import glob
from collections.abc import Iterator, Sequence

from wgym_desktop.common.scripts import SAVE_PART, Line, script_text
from wgym_desktop.common.secrets import redacted
from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.actions import Done, Screenshot, Zoom
from wgym_desktop.model.events import Note, Step
from wgym_desktop.model.oracle import Expect
from wgym_desktop.runs.run import Run

_ALIKE = 0.6
"""A title that is this like the first one is taken for the main window's, which varies as work is saved."""


def as_script(run: Run) -> str:
    lines = list(script_lines(run, _parts(run)))
    # Two stages that passed at one step leave the second with no action of its own.
    marked = {name for name, _ in lines}
    passed = (
        {result.name for result in run.verdict.stages if result.status == "pass"} if run.verdict else set()
    )
    return redacted(script_text([*lines, *((name, None) for name in sorted(passed - marked))]))


def script_lines(run: Run, parts: Sequence[str]) -> Iterator[Line]:
    """What reached the desktop, and a window to wait for wherever another one had come up.

    `parts` has one for each step.
    """
    awaited = None
    for previous, step in zip(run.steps, run.steps[1:], strict=False):
        if (
            step.action is None
            or step.error
            or isinstance(step.action, Screenshot | Zoom)
            or step.action == Done()
        ):
            continue
        title = previous.window
        is_main = difflib.SequenceMatcher(None, title, run.steps[0].window).ratio() >= _ALIKE
        if title and title != awaited and previous.settled and not is_main:
            yield parts[step.index], Expect(glob.escape(title))
        awaited = title
        yield parts[step.index], step.action


def _parts(run: Run) -> list[str]:
    """For each step: as a person marked it, or as an oracle played it, or else by when each stage passed."""
    history, last = History(run), len(run.steps) - 1
    ends = [(note.step, note.text) for note in run.all(Note) if note.kind == "stage"]
    rest = SAVE_PART
    if not ends:
        ends = sorted((step, name) for name, step in {name: step for step, name in history.passes}.items())
        rest = history.first_unfinished(last) or SAVE_PART
    by_oracle = any(map(run.stage_of, run.steps))

    def part(step: Step) -> str:
        if by_oracle and step.actor == run.steps[1].actor and step.index < last:
            return run.stage_of(step) or SAVE_PART
        return next((name for end, name in ends if step.index <= end), rest)

    return list(map(part, run.steps))
