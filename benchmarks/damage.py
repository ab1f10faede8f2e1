"""Right solutions with one action damaged at a seeded place, and the rest played blind."""

import itertools
import random
import re
from dataclasses import dataclass
from pathlib import Path

from real_play import Route, run_of

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.scripts import read_script
from wgym_desktop.model.actions import Click, Drag, Key, Type
from wgym_desktop.model.oracle import press

SOLUTIONS = Path(__file__).parent / "solutions"
"""A model found each from the ticket and screenshots alone."""

MISS_PIXELS = 26
ROWS = ("cell", "row", "menu item")
REPAIR_TRIES = 3
REPAIRED_SHARE = 1 / 3


@dataclass(frozen=True)
class Damaged:
    route: Route
    kind: str
    step: int
    """The damaged action's. For a lost one, that of the action which takes its place."""
    repaired: bool = False
    """Whether an earlier action was damaged too, and then put right."""


def solutions(*, held_out):
    """No weight is fitted to those in `held-out.txt`, and their runs are not studied."""
    hidden = (SOLUTIONS / "held-out.txt").read_text().split()
    for path in sorted(SOLUTIONS.glob("*.jsonl")):
        if (path.stem in hidden) == held_out:
            heading = dict(re.findall(r"(?m)^# (task|seed): (\S+)", path.read_text()))
            script = list(read_script(path))
            yield Route(load_task(heading["task"], int(heading["seed"])), "solution", script, thinks=False)


def oracle_route(task, variant=""):
    steps = [step for _, part in oracle_agent(task, variant).parts for step in part]
    return Route(task, f"oracle-{variant}".rstrip("-"), steps, thinks=False)


def plays(solution, failures):
    """Each run with its damage, until so many have failed. That is None where all was put right.

    A run is left out if a slow app led it into other windows before its damage.
    """
    if not (clean := run_of(solution)).verdict.passed:
        raise SystemExit(f"{solution.task.id}: the solution no longer passes: {clean.folder}")
    yield None, clean
    *_, repair = _repairs(solution, clean)
    if repair[-1].verdict.passed:
        yield None, repair[-1]
    for number in itertools.count():
        damage = _damaged(solution, clean, repair, number)
        run, sound = run_of(damage.route), repair[-1] if damage.repaired else clean
        if all(
            one.window == other.window
            for one, other in zip(run.steps[: damage.step], sound.steps, strict=False)
        ):
            yield damage, run
            if not (failures := failures - (run.verdict.passed is False)):
                return


def _repairs(solution, clean):
    """A mistake in its first half is made and put right, until that leads to a pass."""
    chance, script = random.Random(f"{solution.task.id} repair"), solution.script
    for number in range(REPAIR_TRIES):
        kinds = ("typo", "wrong row") if number == 0 else ("missed click", "wrong row", "typo")
        kind, at, [wrong] = _draw(clean, chance, kinds, range(2, len(script) // 2))
        mending = [script[at]]
        if kind == "typo":
            mending = [press("ctrl+z") if wrong.text.endswith("\n") else press("ctrl+a"), *mending]
            mending[1:1] = [script[at - 1]] * wrong.text.endswith("\n")
        route = solution.with_script(f"repair-{number}", [*script[:at], wrong, *mending, *script[at + 1 :]])
        yield route, at + len(mending) + 1, (run := run_of(route))
        if run.verdict.passed:
            return


def _damaged(solution, clean, repair, number):
    """`repair` is the last of `_repairs`."""
    chance = random.Random(f"{solution.task.id} {number}")
    route, first, run = repair
    if not (is_repaired := run.verdict.passed and chance.random() < REPAIRED_SHARE):
        route, first, run = solution, 0, clean
    script, kinds = route.script, ("missed click", "lost action", "typo", "wrong row")
    kind, at, instead = _draw(run, chance, kinds, range(first, len(script)))
    script = [*script[:at], *instead, *script[at + 1 :]]
    return Damaged(route.with_script(f"damaged-{number}", script), kind, at + 1, is_repaired)


def _draw(run, chance, kinds, places):
    """A kind, a place in the script where it can happen, and what is then done in that action's stead."""
    drawn = [
        (kind, options)
        for kind in kinds
        if (
            options := [
                (at, each) for at in places if (each := _damage(kind, run, at + 1, chance)) is not None
            ]
        )
    ]
    if not drawn:
        return _draw(run, chance, ("missed click",), places)
    kind, options = chance.choice(drawn)
    return kind, *chance.choice(options)


def _damage(kind, run, index, chance):
    action, hit = run.steps[index].action, run.steps[index].hit
    match kind, action:
        case "lost action", Click() | Drag() | Key() | Type():
            return []
        case "missed click", Click():
            return _moved(run, action, chance, [(MISS_PIXELS, 0), (0, MISS_PIXELS)])
        case "wrong row", Click() if hit and hit.kind in ROWS:
            return _moved(run, action, chance, [(0, hit.box[3] - hit.box[1])])
        case "typo", Type() if places := [each.start() for each in re.finditer("[0-9A-Za-z]", action.text)]:
            at = chance.choice(places)
            old = action.text[at]
            new = chr(ord(old) + (-1 if old in "9zZ" else 1))
            return [Type(text=action.text[:at] + new + action.text[at + 1 :])]
    return None


def _moved(run, click, chance, ways):
    spots = [(click.x + sign * dx, click.y + sign * dy) for dx, dy in ways for sign in (1, -1)]
    x, y = chance.choice([each for each in spots if run.header.screen.holds(each)])
    return [click.model_copy(update={"x": x, "y": y})]
