"""`wgym fork --times`: many attempts from one step, of one agent or of several against each other."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

from wgym_desktop.cli import options
from wgym_desktop.cli.output import print_json, prints_to_stderr, say, warn
from wgym_desktop.cli.progress import ProgressPrinter
from wgym_desktop.cli.verdict import as_data
from wgym_desktop.common.agent_names import public_name
from wgym_desktop.evaluation.retries import retry, trial_of
from wgym_desktop.evaluation.tables import dollars
from wgym_desktop.evaluation.tally import Retries
from wgym_desktop.model.errors import InputError
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork

_MARKS = {True: ("✓", "green"), False: ("✗", "red"), None: ("!", "magenta")}


def forks_from(run: Run, at: int, given: dict[str, Any]) -> dict[str, Fork]:
    """One for each combination of the options that were given more than once, by what sets it apart."""
    choices = {
        name: list(dict.fromkeys(given[name])) or [None] for name in ("agent", "hint", "system_prompt")
    }
    for each in dict.fromkeys(given["params"]):
        choices.setdefault(f"--param {each.partition('=')[0]}", []).append(each)
    forks: dict[str, Fork] = {}
    for values in itertools.product(*choices.values()):
        agent, hint, prompt, *params = values
        own = given | {"system_prompt": [prompt] * (prompt is not None), "params": params}
        fork = Fork(run, at, agent, given["task"], hint, options.fork_options(run, own), given["force"])
        apart = [
            f"{name.replace('_', ' ')} {many.index(value) + 1}"
            if name in ("hint", "system_prompt")
            else str(value)[:60]
            for (name, many), value in zip(choices.items(), values, strict=True)
            if len(many) > 1 and name != "agent"
        ]
        name = " · ".join([public_name(fork.name), *apart])
        forks[name + f" ({len(forks) + 1})" * (name in forks)] = fork
    return forks


def retry_as_asked(run: Run, at: int, given: dict[str, Any], as_json: bool) -> int:
    if clash := next((name for name in ("watch", "breaks", "web", "web_port") if given[name]), None):
        flag = clash.removesuffix("s").replace("_", "-")
        raise InputError(f"--{flag} is for one fork. With --times, `wgym ui RUN` attaches to an attempt.")
    with prints_to_stderr(), ProgressPrinter() as printer:
        forks = forks_from(run, at, given | {"out": None, "max_cost": None})
        for note in next(iter(forks.values())).settings()[2]:
            warn(note)
        variants = {name: trial_of(fork) for name, fork in forks.items()}
        shared = {name: given[name] for name in ("jobs", "max_cost", "out")}
        found = retry(variants, given["times"], report=printer, **shared)
    if as_json:
        print_json(_as_data(found))
    else:
        _print(found)
    if any(
        group.passed is None and "limit on cost" not in group.cause for each in found for group in each.groups
    ):
        return 3
    return int(not all(each.passed for each in found))


def _as_data(found: Sequence[Retries]) -> dict[str, Any]:
    """With several variants, the top level has their sums."""
    variants: list[dict[str, Any]] = []
    for each in found:
        runs, change = map(Run.open, each.runs), None if each is found[0] else each.change_from(found[0])
        attempts = [as_data(run, run.verdict) for run in runs if run.verdict]
        variants.append(
            each.model_dump(mode="json") | {"attempts": attempts, "change": change and change.model_dump()}
        )
    if len(variants) == 1:
        return variants[0]
    sums = {name: sum(each[name] for each in variants) for name in ("times", "passes", "failures")}
    return sums | {"attempts": [one for each in variants for one in each["attempts"]], "variants": variants}


def _print(found: Sequence[Retries]) -> None:
    for each in found:
        for note in each.notes:
            warn(note)
        say(f"\n{each.name}, from step {each.step}" + f" until {each.until}" * bool(each.until))
        cost = "" if each.cost is None else f", for {dollars(each.cost)}"
        say(each.summary + cost, colour="green" if each.passed else "red")
        for group in each.groups:
            mark, colour = _MARKS[group.passed]
            say(f"  {mark} {group.heading}", colour=colour)
            for line in filter(None, [group.cause, *map(str, group.runs[:1])]):
                say(textwrap.indent(line, "      "), colour="bright_black")
        if each is not found[0] and (words := each.against(found[0])):
            say(f"Against {found[0].name}: {words}", colour="cyan")
