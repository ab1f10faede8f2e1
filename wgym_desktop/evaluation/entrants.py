"""Who a report compares: an agent, under each of the settings that it played with."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from wgym_desktop.evaluation.results import Result
from wgym_desktop.model.events import HUMAN


class Entrant(NamedTuple):
    agent: str
    guide: str | None
    level: int | None
    settings: str
    source: str

    @property
    def name(self) -> str:
        guide, level = self.guide and f"{self.guide} guide", f"level {self.level}" if self.level else None
        return " · ".join(filter(None, [self.agent, guide, level, self.settings, self.source]))


def entrants_of(results: Sequence[Result]) -> list[Entrant]:
    """One for each result. Two folders in which an agent played the same task are a before and an after."""
    one_level = len({each.level for each in results}) == 1
    entrants = [
        Entrant(each.agent, each.guide, None if one_level else each.level, each.settings, "")
        for each in results
    ]
    sources: dict[tuple[Entrant, str], set[str]] = {}
    for entrant, result in zip(entrants, results, strict=True):
        sources.setdefault((entrant, result.task), set()).add(result.source)
    repeated = {entrant.agent for (entrant, _), found in sources.items() if len(found) > 1} - {HUMAN}
    names = _short_names({each.source for each in results})
    return [
        entrant._replace(source=names[result.source]) if entrant.agent in repeated else entrant
        for entrant, result in zip(entrants, results, strict=True)
    ]


def _short_names(sources: set[str]) -> dict[str, str]:
    paths = {source: Path(source).resolve() for source in sources if source}
    shared = os.path.commonpath([path.parent for path in paths.values()]) if paths else ""
    return {"": ""} | {source: path.relative_to(shared).as_posix() for source, path in paths.items()}


def rivals(
    entrants: Sequence[Entrant], paired: Callable[[Entrant, Entrant], bool]
) -> list[tuple[Entrant, Entrant]]:
    """Each is held against the first that differs from it in one respect alone, or else the first of all."""
    found = []
    for place, new in enumerate(entrants):
        earlier = [
            old for old in entrants[:place] if HUMAN not in (old.agent, new.agent) and paired(old, new)
        ]
        nearest: dict[int, Entrant] = {}
        for old in earlier:
            respects = [number for number, value in enumerate(old) if value != new[number]]
            if len(respects) == 1:
                nearest.setdefault(respects[0], old)
        found += [(old, new) for old in nearest.values() or earlier[:1]]
    return found
