"""The `wgym_case` fixture. pytest loads this wherever wgym is installed, so it imports nothing until used."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from wgym_desktop.evaluation.tally import Retries


@pytest.fixture
def wgym_case() -> "Callable[..., Retries]":
    """Plays a case with an agent: `wgym_case(CASE, AGENT, times=5, min_pass=1)`."""

    def play(
        case: str | os.PathLike[str], agent: object, *, min_pass: float = 1, **options: Any
    ) -> "Retries":
        __tracebackhide__ = True
        from wgym_desktop.catalog.cases import CASE_FILE, case_at
        from wgym_desktop.interop.experiments import retry
        from wgym_desktop.model.errors import InputError, WgymError

        if not case_at(os.fspath(case)):
            raise InputError(f"{os.path.abspath(case)} is not a case: it has no {CASE_FILE}")  # noqa: PTH100
        if not 0 <= min_pass <= 1:
            raise InputError("min_pass: must be a share, from 0 to 1")
        found = retry(case, agent=agent, **options)
        lines = [f"{found.summary}, and {min_pass:.0%} must."]
        for group in (each for each in found.groups if not each.passed):
            lines += [group.heading, f"    {group.cause}", *(f"    wgym ui {run}" for run in group.runs[:1])]
        if (found.times - found.failures) / found.times < min_pass:
            pytest.fail("\n".join(lines), pytrace=False)
        if found.passes / found.times < min_pass:  # It turns on attempts that were not judged.
            raise WgymError("\n".join(lines))
        return found

    return play
