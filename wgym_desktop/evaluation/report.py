"""Every figure of a report. This is its JSON, and each other form is drawn from it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import TypeVar

from wgym_desktop.common.agent_names import public_name
from wgym_desktop.diagnosis.finding import Label
from wgym_desktop.evaluation.agent_variants import pairs_to_compare, variants_of
from wgym_desktop.evaluation.results import RunRecord, read_results
from wgym_desktop.evaluation.statistics import Estimate, Pair, paired_difference, pass_rate
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.model.events import HUMAN
from wgym_desktop.model.results import Outcome
from wgym_desktop.model.task import EFFORT

OUTCOMES: tuple[Outcome, ...] = ("success", "incorrect", "incomplete", "other")
GUARDS = "(guards)"
"""A funnel's last stage."""
_USUAL_K = 3
NONE = "none"

FIELDS: dict[str, Callable[[RunRecord], Sequence[str]]] = {
    "task": lambda result: [result.item],
    "domain": lambda result: [result.domain or NONE],
    "difficulty": lambda result: [result.difficulty or NONE],
    "level": lambda result: [str(result.level)],
    "skill": lambda result: result.skills or [NONE],
    "agent": lambda result: [result.agent],
    "outcome": lambda result: [str(result.left_out or result.outcome)],
    "label": lambda result: result.labels,
    "stage": lambda result: [name for name, holds in result.stages.items() if not holds][:1],
}
"""What runs can be chosen by."""
BREAKDOWNS = ("task", "domain", "difficulty", "level", "skill")

KeyT = TypeVar("KeyT", bound=Hashable)
Runs = Mapping[int, RunRecord]
"""By their places in the report's `runs`."""


class Score(Record):
    agent: str
    by: str
    """`all`, or one of the breakdowns."""
    group: str
    runs: tuple[int, ...]
    tasks: int
    average_pass: Estimate
    pass_at_k: Estimate | None
    outcomes: dict[Outcome, int]
    labels: dict[Label, int]
    steps: float
    steps_over_oracle: float | None
    seconds: float
    cost: float | None


class Difference(Record):
    agent: str
    baseline: str
    runs: tuple[int, ...]
    tasks: int
    pairs: int
    change: Estimate
    gained: tuple[tuple[int, ...], ...]
    """The runs of each pair in which the agent did better."""
    lost: tuple[tuple[int, ...], ...]


class Funnel(Record):
    agent: str
    task: str
    runs: tuple[int, ...]
    survivors: dict[str, tuple[int, ...]]
    """The runs in which a stage holds, and so does each before it."""


class TaskToDebug(Record):
    agent: str
    task: str
    runs: tuple[int, ...]
    failed: int
    alike: tuple[int, ...]
    """The runs that share its commonest root cause."""


class RetriedStep(Record):
    agent: str
    task: str
    step: int
    until: str | None
    runs: tuple[int, ...]
    passes: int
    rate: Estimate


class Report(Record):
    title: str
    k: int
    agents: tuple[str, ...]
    debug_next: tuple[TaskToDebug, ...]
    differences: tuple[Difference, ...]
    scores: tuple[Score, ...]
    funnels: tuple[Funnel, ...]
    retries: tuple[RetriedStep, ...]
    spent: float | None
    """On every run, scored or not."""
    notes: tuple[str, ...]
    runs: tuple[RunRecord, ...]


def report_on(
    folders: Sequence[Path], *, k: int | None = None, baseline: str | None = None, where: Sequence[str] = ()
) -> Report:
    results, notes = read_results(folders)
    if not results:
        raise InputError("\n".join(notes))
    results.sort(key=lambda result: result.agent == HUMAN)
    played_as = variants_of(results)
    variants = {variant.name: variant for variant in played_as}
    named = [
        each.model_copy(update={"agent": who.name}) for each, who in zip(results, played_as, strict=True)
    ]
    baseline = baseline if baseline is None or baseline in variants else public_name(baseline)
    if baseline is not None and baseline not in variants:
        raise InputError(f"--baseline: {unknown('agent', baseline, variants)}")
    results = _chosen(named, where)
    agents = list(dict.fromkeys(result.agent for result in results))
    scored = {number: result for number, result in enumerate(results) if result.outcome}
    most = max(map(len, _split(scored, lambda each: [(each.agent, each.item)]).values()), default=1)
    if k and k > most:
        raise InputError(f"pass@{k} needs {k} scored trials of a task, and the most here is {most}")
    k = k or min(_USUAL_K, most)
    of = _split(scored, FIELDS["agent"])
    played = {name: {(each.item, each.seed) for each in runs.values()} for name, runs in of.items()}
    compared = pairs_to_compare(
        [variants[name] for name in agents if name in of],
        lambda old, new: bool(played[old.name] & played[new.name]),
    )
    pairings = [(old.name, new.name) for old, new in compared]
    if baseline in of:
        pairings = [(baseline, name) for name in of if name != baseline]
    scores = [_score(name, "all", "", of[name], k) for name in agents if name in of]
    for by in BREAKDOWNS:
        for group, runs in sorted(_split(scored, FIELDS[by]).items(), key=lambda entry: _place(entry[0])):
            # Levels are compared within an agent, so here they do not set agents apart.
            unlevelled = {"level": None} if by == "level" else {}
            scores += [
                _score(variants[name]._replace(**unlevelled).name, by, group, own, k)  # type: ignore[arg-type]
                for name, own in _split(runs, FIELDS["agent"]).items()
            ]
    cells = _split(scored, lambda each: [(each.agent, each.item)])
    # What failed before a change, and was played again after it, is no longer to be debugged.
    latest = {(variants[name]._replace(source=""), item): runs for (name, item), runs in cells.items()}
    debuggable = [runs for (variant, _), runs in latest.items() if variant.agent not in ("noop", HUMAN)]
    costs = [each.cost for each in results if each.cost is not None]
    names = [folder.resolve().name for folder in folders]
    return Report(
        title=", ".join([*(names if len(names) <= 4 else [f"{len(names)} folders"]), *where]),
        k=k,
        agents=tuple(agents),
        debug_next=_tasks_to_debug(debuggable),
        differences=tuple(filter(None, (_difference(old, new, of[old] | of[new]) for old, new in pairings))),
        scores=tuple(scores),
        funnels=tuple(_funnel(*key, runs) for key, runs in cells.items()),
        retries=tuple(_retries(results)),
        spent=sum(costs) if costs else None,
        notes=(*notes, *_cautions(results, scored, k)),
        runs=tuple(results),
    )


def _chosen(results: list[RunRecord], where: Sequence[str]) -> list[RunRecord]:
    """A field that is given twice may have either value."""
    wanted: dict[str, set[str]] = {}
    for field, _, value in (condition.partition("=") for condition in where):
        if field not in FIELDS:
            raise InputError(f"--where takes FIELD=VALUE: {unknown('field', field, FIELDS)}")
        values = {value for each in results for value in FIELDS[field](each)}
        if (value := value if value in values else public_name(value)) not in values:
            raise InputError(f"--where: {unknown(field, value, values)}")
        wanted.setdefault(field, set()).add(value)
    kept = [each for each in results if all(wanted[field] & {*FIELDS[field](each)} for field in wanted)]
    if not kept:
        raise InputError(f"no run has {' and '.join(where)}")
    return kept


def _split(runs: Runs, keys: Callable[[RunRecord], Iterable[KeyT]]) -> dict[KeyT, dict[int, RunRecord]]:
    groups: dict[KeyT, dict[int, RunRecord]] = {}
    for number, result in runs.items():
        for key in keys(result):
            groups.setdefault(key, {})[number] = result
    return groups


def _place(group: str) -> tuple[bool, int, str]:
    return group == NONE, [*EFFORT, group].index(group), group


def _score(agent: str, by: str, group: str, runs: Runs, k: int) -> Score:
    results = list(runs.values())
    tallies = [
        [
            (sum(each.passed for each in trials.values()), len(trials))
            for trials in _split(task, FIELDS["task"]).values()
        ]
        for task in _split(runs, lambda each: [each.task]).values()
    ]
    average = pass_rate(tallies)
    assert average
    # A run that fails early is short, and no more efficient for it.
    ratios = [each.steps / each.oracle_steps for each in results if each.passed and each.oracle_steps]
    costs = [each.cost for each in results if each.cost is not None]
    return Score(
        agent=agent,
        by=by,
        group=group,
        runs=tuple(runs),
        tasks=len(tallies),
        average_pass=average,
        pass_at_k=pass_rate(tallies, k),
        outcomes={outcome: sum(each.outcome == outcome for each in results) for outcome in OUTCOMES},
        labels=dict(Counter(label for each in results for label in each.labels).most_common()),
        steps=median(each.steps for each in results),
        steps_over_oracle=median(ratios) if ratios else None,
        seconds=median(each.seconds for each in results),
        cost=fmean(costs) if costs else None,
    )


def _difference(baseline: str, agent: str, runs: Runs) -> Difference | None:
    tasks: dict[str, list[Pair]] = {}
    paired: dict[tuple[int, ...], float] = {}
    # The trials of a case share their seed, and are paired in their order.
    own = _split(runs, lambda each: [(each.agent, each.task)]).values()
    seeds = {
        each.run: place if each.case else each.seed
        for alike in own
        for place, each in enumerate(alike.values())
    }
    for (task, *_), both in _split(runs, lambda each: [(each.task, each.stage, seeds[each.run])]).items():
        sides = _split(both, FIELDS["agent"])
        if len(sides) == 2:
            old, new = (fmean(each.passed for each in sides[name].values()) for name in (baseline, agent))
            tasks.setdefault(task, []).append((old, new))
            paired[tuple(both)] = new - old
    if not paired:
        return None
    return Difference(
        agent=agent,
        baseline=baseline,
        runs=tuple(number for pair in paired for number in pair),
        tasks=len(tasks),
        pairs=len(paired),
        change=paired_difference(list(tasks.values())),
        gained=tuple(pair for pair, change in paired.items() if change > 0),
        lost=tuple(pair for pair, change in paired.items() if change < 0),
    )


def _retries(results: Sequence[RunRecord]) -> Iterator[RetriedStep]:
    retried = {number: each for number, each in enumerate(results) if each.left_out == "retry"}
    steps = _split(
        retried, lambda each: [(each.agent, each.item, each.fork_step or 0, each.until, each.forked_from)]
    )
    for (agent, task, step, until, _), runs in steps.items():
        passes = sum(bool(each.retry_passed) for each in runs.values())
        if rate := pass_rate([[(passes, len(runs))]]):
            yield RetriedStep(
                agent=agent, task=task, step=step, until=until, runs=tuple(runs), passes=passes, rate=rate
            )


def _funnel(agent: str, task: str, runs: Runs) -> Funnel:
    alive, survivors = tuple(runs), {}
    for stage in dict.fromkeys(stage for each in runs.values() for stage in each.stages):
        alive = survivors[stage] = tuple(number for number in alive if runs[number].stages.get(stage, True))
    survivors[GUARDS] = tuple(number for number in alive if runs[number].passed)
    return Funnel(agent=agent, task=task, runs=tuple(runs), survivors=survivors)


def _tasks_to_debug(cells: Iterable[Runs]) -> tuple[TaskToDebug, ...]:
    """First where one mend would win the most runs, and among those, where they came nearest to passing."""
    ranked = []
    for runs in cells:
        if failed := {number: each for number, each in runs.items() if not each.passed}:
            alike = max(_split(failed, lambda each: [(each.labels[:1], each.cause_stage)]).values(), key=len)
            first = next(iter(alike.values()))
            held = fmean(holds for each in alike.values() for holds in each.stages.values())
            entry = TaskToDebug(
                agent=first.agent, task=first.item, runs=tuple(runs), failed=len(failed), alike=tuple(alike)
            )
            ranked.append(((len(alike), held), entry))
    return tuple(entry for _, entry in sorted(ranked, key=lambda pair: pair[0], reverse=True))


def _cautions(results: Sequence[RunRecord], scored: Runs, k: int) -> Iterator[str]:
    for task, runs in _split(scored, lambda each: [each.task]).items():
        # The hashes of format 1, whose runs have none of the agent, are of fewer files.
        hashes = _split(runs, lambda each: [each.agent_hash is None]).values()
        if any(len({each.task_hash for each in alike.values()}) > 1 for alike in hashes):
            yield f"The files of {task} differ between these runs, so their scores may not be comparable."
        if len(versions := {each.app_version for each in runs.values() if each.app_version}) > 1:
            yield f"{task} was played on {' and '.join(sorted(versions))}, which may not be comparable."
    tasks = {each.task for each in results}
    for agent, runs in _split(scored, FIELDS["agent"]).items():
        if (played := len({each.task for each in runs.values()})) < len(tasks):
            yield f"{agent} is scored on {played} of the {len(tasks)} tasks."
        counts = [len(trials) for trials in _split(runs, FIELDS["task"]).values()]
        if (short := sum(count < k for count in counts)) and short < len(counts):
            yield f"Pass@{k} of {agent} leaves out {short} of its tasks, for having fewer than {k} trials."
