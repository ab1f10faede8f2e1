"""All that validating one task takes, as jobs that can run in any order."""

import functools
from collections.abc import Callable, Sequence

from wgym_desktop.agents import make_agent, make_judge
from wgym_desktop.model.task import Task
from wgym_desktop.runner.setup import Setup
from wgym_desktop.validation.finding import Finding
from wgym_desktop.validation.proofs import Prover
from wgym_desktop.validation.trials import trials
from wgym_desktop.validation.wording import READINGS, read

Job = Callable[[], Finding]


def plan(
    seeded: Sequence[Task],
    *,
    only: str = "",
    fresh: bool = False,
    judge: str | None = None,
    review: str | None = None,
    agent: str | None = None,
) -> list[Job]:
    """`seeded` is the task on each seed. A missing key is reported now, before anything is played."""
    task = seeded[0]
    make_judge(judge, task)
    prover = Prover(fresh, judge)
    jobs: list[Job] = [
        functools.partial(read, name, seeded)
        for name, reading in READINGS.items()
        if only in name and reading.applies(task)
    ]
    planned = trials(task, [each.seed for each in seeded])
    jobs += [functools.partial(prover.prove, trial) for trial in planned if only in trial.label]
    if review or agent:
        from wgym_desktop.agents.models.consultant import Consultant
        from wgym_desktop.validation import opinions

        if review and task.feasible:
            jobs.append(functools.partial(opinions.review, task, Consultant(review)))
        if agent:
            make_agent(agent, task)
            jobs.append(
                functools.partial(opinions.attempt, Setup(task=task.source, agent=agent, judge=judge))
            )
    return jobs
