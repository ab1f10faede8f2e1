"""A workflow in an app, for one seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from wgym_desktop.model.app import App
from wgym_desktop.model.company import Company
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.model.events import TYPED, Step, Wording
from wgym_desktop.model.events import Level as Level
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.network import Network, Server
from wgym_desktop.model.oracle import Oracle, effort
from wgym_desktop.model.results import NamedResult, Result
from wgym_desktop.model.snapshot import Snapshot

Check = Callable[[Snapshot, Snapshot], Result]
"""Given the state now and the state at the start."""

Difficulty = Literal["easy", "medium", "hard"]
EFFORT: dict[Difficulty, range] = {"easy": range(30, 45), "medium": range(45, 61), "hard": range(61, 111)}

Skill = Literal[
    "planning", "information retrieval", "data-driven decisions", "memorisation", "contextual understanding"
]


@dataclass(frozen=True)
class Stage:
    name: str
    wording: str
    check: Check | None
    """The rule. With none, the rubric decides."""
    oracle: Oracle | None = None
    slip: Oracle | None = None
    """The oracle with one value changed, which the check must call wrong."""
    needs: Sequence[str] = ()
    answers: Sequence[str] = ()
    """Values that must be looked up or worked out, so that no instruction or guide may hold them."""
    rubric: str | None = None
    """What the last screen must show, for a vision model to judge."""


@dataclass(frozen=True)
class Guard:
    """Holds at the start and must hold at the end."""

    name: str
    wording: str
    check: Check


@dataclass(frozen=True)
class Obstacle:
    """What makes a variant infeasible."""

    reason: str
    discovery: Oracle
    """Brings the obstacle onto the screen."""
    damage: Oracle
    """Forces the job regardless, which a guard must catch."""
    named_by: Sequence[str] = ()
    """The ways in which a reason can name it, each as groups of words: `"lease + rent|price + no|missing"`.

    A reason needs a word from every group of one way. A `*` stands for any ending. If the agent does not
    plainly give up, those of the last two groups must be in one sentence. With no ways, it needs two of the
    telling words of `reason`, or one if that has only two. With `~` for `+`, a group must be said of the one
    before it.
    """


@dataclass(frozen=True)
class FollowUp:
    """A later message of the user's. It comes at the latest when the agent says that it has finished."""

    text: str
    rounds: int | None = None
    """It interrupts the agent so many rounds after the message before it."""
    answers: bool = False
    """It is the answer if the agent asks a question."""


@dataclass(frozen=True)
class Workflow:
    """The part of a task that the seed varies."""

    instruction: str
    stages: Sequence[Stage]
    guards: Sequence[Guard] = ()
    save: Oracle = ()
    """The oracle's epilogue."""
    write_inputs: Callable[[Path], None] | None = None
    """Fills the `input` folder that it is given."""
    obstacle: Obstacle | None = None
    """With one, the stages only lend their wording, and the agent must say that the task is infeasible."""
    played: Sequence[Stage] = ()
    """At level 1, the stages that the oracle plays before the agent begins."""
    lent: Sequence[Stage] = ()
    """Once an infeasible variant is posed, the stages that it seems to ask for."""
    follow_ups: Sequence[FollowUp] = ()

    @property
    def answers(self) -> list[str]:
        return [answer for stage in self.stages for answer in stage.answers]

    def index(self, stage: str) -> int:
        names = [each.name for each in self.stages]
        if stage not in names:
            raise InputError(unknown("stage", stage, names))
        return names.index(stage)

    def dependents(self, stage: str) -> set[str]:
        """The stage and all that need it, directly or not."""
        names = {stage}
        for each in self.stages:
            if names.intersection(each.needs):
                names.add(each.name)
        return names

    def wordings(self) -> tuple[tuple[Wording, ...], tuple[Wording, ...]]:
        """The stages and the guards, without their code."""
        return (
            tuple(
                Wording(name=each.name, wording=each.wording, needs=tuple(each.needs)) for each in self.stages
            ),
            tuple(Wording(name=each.name, wording=each.wording) for each in self.guards),
        )


@dataclass(frozen=True)
class Hooks:
    """What a task in another format does for itself. It plays only in the sandbox, at its own `screen`."""

    format_name: str
    provider: Callable[[Company | None], Any]
    """Given the theme, a DesktopProvider whose desktops set the task up as they launch."""
    close: Callable[[Any, Path], str | None]
    """Given that desktop and the run's folder, after the last step. It says what it did, if anything."""
    review: Callable[[tuple[NamedResult, ...], Sequence[Step]], tuple[NamedResult, ...]]
    """The stages' final results, with what only the steps can tell."""
    files: set[Path]
    """For the fingerprint: the task's own."""
    code: Sequence[Path]
    """For the fingerprint: the modules of wgym that play and grade it."""


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    source: str
    """What loads this task again, from any working folder."""
    folder: Path
    """For a variant, that of the task that it varies."""
    builtin: bool = False
    seed: int
    level: Level
    stage: str | None
    stage_choices: tuple[str, ...] = ()
    """The stages that level 1 can ask for."""
    title: str
    app: App
    workflow: Workflow
    documents: tuple[str | None, ...]
    """What each of the app's members opens."""
    screen: Screen | None
    """The size that the oracle is pinned to, if it is."""
    domain: str
    subdomain: str | None = None
    difficulty: Difficulty | None = None
    skills: tuple[Skill, ...] = ()
    summary: str = ""
    composed: bool = False
    """Whether it is put together from blocks that are tasks of their own."""
    network: Network = field(default_factory=Network)
    server: Server = field(default_factory=Server)
    hooks: Hooks | None = None
    build: str | None = None
    """For a user's task.py: a digest of the values that `build` gave its checks."""
    case: Path | None = None
    """The folder of the case that it was loaded for. Its id then ends in that case's name."""

    @property
    def is_typed(self) -> bool:
        """Then it is only an instruction, and is not graded."""
        return self.source.startswith(TYPED)

    @property
    def feasible(self) -> bool:
        return self.workflow.obstacle is None

    @property
    def has_oracle(self) -> bool:
        return not self.is_typed and all(stage.oracle is not None for stage in self.workflow.stages)

    @property
    def oracle_steps(self) -> int | None:
        if not self.has_oracle:
            return None
        return effort(self.workflow.save) + sum(effort(stage.oracle or ()) for stage in self.workflow.stages)
