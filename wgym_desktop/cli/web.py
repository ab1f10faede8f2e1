"""`--web`: the live page, for whatever is played in this process."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from wgym_desktop.cli.output import say
from wgym_desktop.export.live_server import LiveServer
from wgym_desktop.model.events import Progress
from wgym_desktop.session.config import Plan, Play
from wgym_desktop.session.gate import Gate


@dataclass(frozen=True)
class _Served:
    plan: Plan
    server: LiveServer

    def ready(self, report: Callable[[Progress], None], gate: Gate | None = None) -> Play:
        play = self.plan.ready(report, gate)
        self.server.show(play.episode)
        say(self.server.invitation, colour="cyan", err=True)
        return play


@contextlib.contextmanager
def served(plan: Plan, port: int) -> Iterator[Plan]:
    with LiveServer(port) as server:
        yield _Served(plan, server)
