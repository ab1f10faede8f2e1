"""What a Python caller may say about an episode. The names are those of the command's options."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypedDict

from pydantic import Field, ValidationError

from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError, field_problems
from wgym_desktop.model.events import GuideKind, Level, Limits
from wgym_desktop.model.geometry import Screen
from wgym_desktop.session.config import RunConfig

AnyPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    out: AnyPath | None
    seed: int
    level: Literal[1, 2, 3]
    stage: str
    guide: Literal["text", "video"]
    theme: str
    judge: str
    screen: tuple[int, int]
    max_rounds: int
    max_minutes: float
    label: str
    params: Mapping[str, object]


class _Given(Spec):
    out: Path | None = None
    seed: int = Field(default=0, ge=0)
    level: Level | None = None
    stage: str | None = None
    guide: GuideKind | None = None
    theme: str | None = None
    judge: str | None = None
    screen: tuple[int, int] | None = None
    max_rounds: int = Field(default=Limits().rounds, ge=1)
    max_minutes: float = Field(default=Limits().seconds / 60, gt=0)
    max_cost: float | None = Field(default=None, gt=0)
    label: str | None = None
    params: dict[str, object] | None = None


def params_from(given: Mapping[str, object] | None) -> dict[str, str]:
    """The agent gets text, as from --param. Any other value is written as JSON."""
    try:
        return {
            str(name): each if isinstance(each, str) else json.dumps(each)
            for name, each in (given or {}).items()
        }
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"params: must be a dict of texts or JSON values: {error}") from None


def config_of(task: AnyPath, agent: str, options: object) -> RunConfig:
    try:
        given = _Given.model_validate(options)
        screen = given.screen and Screen.parse(str(Screen(*given.screen)))
    except ValidationError as error:
        raise InputError(field_problems(error)) from None
    except ValueError as error:
        raise InputError(f"screen: {error}") from None
    return RunConfig(
        task=os.fspath(task),
        agent=agent,
        out=given.out and given.out.expanduser(),
        level=given.level or (1 if given.stage else 3),
        screen=screen,
        limits=Limits(rounds=given.max_rounds, seconds=given.max_minutes * 60, cost=given.max_cost),
        **given.model_dump(include={"seed", "stage", "guide", "theme", "judge", "label"}),
        params=params_from(given.params),
    )
