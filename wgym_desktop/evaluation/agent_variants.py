"""Who a report compares: an agent, under each of the settings that it played with."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from wgym_desktop.evaluation.results import MANIFEST_FILE, RunRecord
from wgym_desktop.model.events import HUMAN

_Version = Callable[[RunRecord], str | None]
_VERSIONS: tuple[tuple[str, _Version, bool], ...] = (
    ("", lambda result: result.model, False),
    ("version ", lambda result: (result.agent_hash or "unknown")[:8] * _is_comparable(result), False),
    ("on ", lambda result: result.app_version, True),
    ("task version ", lambda result: result.task_hash[:8] * _is_comparable(result), True),
)
"""Each with its label, and whether it is the task's and not the agent's."""


class AgentVariant(NamedTuple):
    agent: str
    guide: str | None
    level: int | None
    settings: str
    source: str
    version: str = ""
    """What sets apart runs that would otherwise share a row."""

    @property
    def name(self) -> str:
        guide, level = self.guide and f"{self.guide} guide", f"level {self.level}" if self.level else None
        return " · ".join(filter(None, [self.agent, guide, level, self.settings, self.source, self.version]))


def variants_of(results: Sequence[RunRecord]) -> list[AgentVariant]:
    """One for each result. Two folders in which an agent played the same task are a before and an after."""
    one_level = len({each.level for each in results}) == 1
    variants = [
        AgentVariant(each.agent, each.guide, None if one_level else each.level, each.settings, "")
        for each in results
    ]
    sources: dict[tuple[AgentVariant, str], set[str]] = {}
    for variant, result in zip(variants, results, strict=True):
        sources.setdefault((variant, result.task), set()).add(result.source)
    repeated = {variant.agent for (variant, _), found in sources.items() if len(found) > 1} - {HUMAN}
    names = _short_names({each.source for each in results})
    variants = [
        variant._replace(source=names[result.source]) if variant.agent in repeated else variant
        for variant, result in zip(variants, results, strict=True)
    ]
    for label, version_of, of_task in _VERSIONS:
        variants = _told_apart(variants, results, label, version_of, of_task)
    return variants


def _is_comparable(result: RunRecord) -> bool:
    """Format 1 has no fingerprints. An evaluation has held its runs of that format against its later ones."""
    return result.agent_hash is not None or not Path(result.source, MANIFEST_FILE).exists()


def _told_apart(
    variants: Sequence[AgentVariant],
    results: Sequence[RunRecord],
    label: str,
    version_of: _Version,
    of_task: bool,
) -> list[AgentVariant]:
    """No row pools two versions. One that is not known is taken to be the first."""
    found: dict[tuple[AgentVariant, str], dict[str, None]] = {}
    keys = [(variant, result.task * of_task) for variant, result in zip(variants, results, strict=True)]
    for key, result in zip(keys, results, strict=True):
        found.setdefault(key, {}).update(dict.fromkeys(filter(None, [version_of(result)])))
    apart = []
    for key, result in zip(keys, results, strict=True):
        variant, versions = key[0], list(found[key])
        version = version_of(result) or next(iter(versions), None)
        # The first version of a task stays in the row that has the agent's other tasks.
        if len(versions) > 1 and not (of_task and version == versions[0]):
            variant = variant._replace(version=f"{variant.version} {label}{version}".strip())
        apart.append(variant)
    return apart


def _short_names(sources: set[str]) -> dict[str, str]:
    paths = {source: Path(source).resolve() for source in sources if source}
    shared = os.path.commonpath([path.parent for path in paths.values()]) if paths else ""
    return {"": ""} | {source: path.relative_to(shared).as_posix() for source, path in paths.items()}


def pairs_to_compare(
    variants: Sequence[AgentVariant], paired: Callable[[AgentVariant, AgentVariant], bool]
) -> list[tuple[AgentVariant, AgentVariant]]:
    """Each is compared with the first that differs from it in only one setting, or else the first of all."""
    found = []
    for place, new in enumerate(variants):
        earlier = [
            old for old in variants[:place] if HUMAN not in (old.agent, new.agent) and paired(old, new)
        ]
        nearest: dict[int, AgentVariant] = {}
        for old in earlier:
            respects = [number for number, value in enumerate(old) if value != new[number]]
            if len(respects) == 1:
                nearest.setdefault(respects[0], old)
        found += [(old, new) for old in nearest.values() or earlier[:1]]
    return found
