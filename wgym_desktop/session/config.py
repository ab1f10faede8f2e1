"""What to play, in a form that the command line, the window and another process can all pass on."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from wgym_desktop.agents import make_agent, make_judge
from wgym_desktop.agents.identity import identify
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.settings import ModelSettings
from wgym_desktop.desktops.desktop import DesktopProvider
from wgym_desktop.model.agent import Agent, Person
from wgym_desktop.model.breakpoints import Breakpoint
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import HUMAN, DesktopKind, GuideKind, Header, Level, Limits, Origin, Progress
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.results import Verdict
from wgym_desktop.model.task import Task
from wgym_desktop.session.attachment import offered
from wgym_desktop.session.desktop_choice import choose_provider
from wgym_desktop.session.episode import Episode, Guide
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.loop import Script, direct, from_the_start


class RunConfig(Record):
    task: str
    agent: str
    seed: int = 0
    level: Level = 3
    stage: str | None = None
    guide: GuideKind | None = None
    theme: str | None = None
    judge: str | None = None
    label: str | None = None
    out: Path | None = None
    desktop: DesktopKind = "sandbox"
    screen: Screen | None = None
    monitor: int | None = None
    limits: Limits = Limits()
    model: ModelSettings = ModelSettings()
    drag_frames: bool = False
    approve_safety_checks: bool = False
    breaks: tuple[str, ...] = ()

    @classmethod
    def like(cls, header: Header, task: Task, agent: str) -> Self:
        """What plays a stored run's task again, in the sandbox and with no guide."""
        kept = {"seed", "level", "stage", "screen", "theme", "limits", "drag_frames"}
        return cls(task=task.source, agent=agent, **{name: getattr(header, name) for name in kept})

    def ready(self, report: Callable[[Progress], None], gate: Gate | None = None) -> "Play":
        episode, agent = self.prepare(gate)
        return Play(self, episode, from_the_start(episode, agent))

    def prepare(self, gate: Gate | None = None) -> tuple[Episode, Agent | None]:
        """Bad input is refused before the run's folder is made. `human` is no agent."""
        task = self.load_task()
        provider = self.provider(task)
        agent = self.make_agent(self.agent, task, provider)
        return self.episode(task, provider, gate), agent

    def load_task(self) -> Task:
        return load_task(self.task, self.seed, self.level, self.stage)

    def provider(self, task: Task) -> DesktopProvider:
        return choose_provider(
            task, self.agent, self.desktop, screen=self.screen, monitor=self.monitor, theme=self.theme
        )

    def make_agent(self, name: str, task: Task, provider: DesktopProvider) -> Agent | None:
        if name == HUMAN and provider.kind == "host":
            raise InputError("the human agent plays through the window, so it needs the sandbox")
        if (name.startswith("oracle") or task.workflow.played) and task.screen not in (None, provider.screen):
            raise InputError(f"the oracle of {task.id} needs a {task.screen} screen, not {provider.screen}")
        if name == HUMAN:
            return None
        agent = make_agent(name, task, self.model, needs_price=self.limits.cost is not None)
        for option, wanted in (("--drag-frames", self.drag_frames), ("--guide video", self.guide == "video")):
            if wanted and not getattr(agent, "takes_extra_pictures", True):
                raise InputError(f"{name} takes one picture for each call, so it cannot have {option}")
        return agent

    def episode(
        self,
        task: Task,
        provider: DesktopProvider,
        gate: Gate | None = None,
        *,
        origin: Origin | None = None,
        guide: Guide | None = None,
        judged: bool = True,
        given: object = None,
    ) -> Episode:
        """`given` is the agent itself, if a Python caller gave that in place of a name."""
        identity = identify(self.agent, task, self.model, given)
        names = [each.name for group in task.workflow.wordings() for each in group]
        breakpoints = {Breakpoint.parse(text, names) for text in self.breaks}
        gate = gate or Gate()
        gate.set_breakpoints(gate.state.breakpoints | breakpoints)
        return Episode(
            task,
            agent=self.agent,
            provider=provider,
            out=self.out,
            limits=self.limits,
            gate=gate,
            drag_frames=self.drag_frames,
            judge=make_judge(self.judge, task, needs_price=self.limits.cost is not None) if judged else None,
            guide=guide or self._guide(task),
            agent_hash=identity.fingerprint,
            model=identity.model,
            origin=origin,
            label=self.label,
        )

    def _guide(self, task: Task) -> Guide | None:
        if self.guide is None:
            return None
        if sys.platform != "linux":
            raise InputError("--guide needs Linux")
        from wgym_desktop.session.guides import guide_for

        return guide_for(task, self.guide)


@dataclass(frozen=True)
class Play:
    """An episode that is ready to be played."""

    config: RunConfig
    episode: Episode
    script: Script

    def run(self, person: Person | None = None) -> Verdict:
        """A window in another process can attach meanwhile."""
        with offered(self.episode):
            return direct(
                self.episode,
                self.script,
                _ApprovesAll(person) if self.config.approve_safety_checks else person,
            )


class Plan(Protocol):
    """A Setup, or a fork."""

    def ready(self, report: Callable[[Progress], None], gate: Gate | None = None) -> Play:
        """Bad input is refused before the run's folder is made."""


@dataclass(frozen=True)
class _ApprovesAll:
    person: Person | None

    def answer(self, question: str, stopped: Callable[[], bool]) -> str | None:
        return self.person.answer(question, stopped) if self.person else None

    def approve(self, check: str, stopped: Callable[[], bool]) -> bool:
        return True
