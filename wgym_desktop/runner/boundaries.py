"""Where an oracle can take up someone else's run."""

import itertools
from collections.abc import Callable

from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.events import PERSON, PRELUDE
from wgym_desktop.model.frame import changed_pixels, to_pixels
from wgym_desktop.runs.run import Run


def clean_boundary(run: Run, latest: int, oracle_run: Callable[[], Run]) -> tuple[int, int]:
    """A step no later than `latest`, and how many stages are done at it.

    Those stages and the guards hold there, and no other stage has been touched. An oracle's own run says
    where its stages end. In any other, it is the clean step that looks most as the oracle's screen did.
    """
    history, names = History(run), [stage.name for stage in run.header.stages]
    start = (
        max((step.index for step in run.steps if step.actor == PRELUDE), default=0) if run.header.stage else 0
    )
    clean: dict[int, list[int]] = {}
    for step in range(start + 1, latest + 1):
        standings = history.standings(step)
        done = [*(standings.get(name) == "pass" for name in names), False].index(False)
        results = history.at(step)
        untouched = all(results[name].status == "missing" for name in names[done:] if name in results)
        if done and untouched and all(standings.get(each.name) == "pass" for each in run.header.guards):
            clean.setdefault(done, []).append(step)
    own = _stage_ends(run)
    for done in sorted(clean, reverse=True):
        if names[done - 1] in own:
            if own[names[done - 1]] in clean[done]:
                return own[names[done - 1]], done
        else:
            reference = oracle_run()
            wanted = to_pixels(reference.frame(reference.steps[_stage_ends(reference)[names[done - 1]]]))
            # Once the next stage has moved, the agent is at work on it.
            moved = [
                step for step, name in history.progress if step > clean[done][0] and name in names[done:]
            ]
            frames = {
                step: run.frame(run.steps[step])
                for step in clean[done]
                if step < min(moved, default=latest + 1)
            }
            if frames and reference.header.screen == run.header.screen:
                return min(frames, key=lambda step: changed_pixels(wanted, to_pixels(frames[step]))), done
    return start, 0


def _stage_ends(run: Run) -> dict[str, int]:
    """The last step that an oracle played for each stage, for as long as nobody else had a hand in it."""
    ends = {}
    for step in itertools.takewhile(lambda step: step.actor != PERSON and not step.withheld, run.steps):
        if (round_ := run.round_of(step)) and round_.stage:
            ends[round_.stage] = step.index
    return ends
