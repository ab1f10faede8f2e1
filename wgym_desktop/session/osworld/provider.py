"""Refuses what cannot be honoured, fetches a task's files, and prepares the home folder."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from wgym_desktop.catalog.osworld.downloads import fetched
from wgym_desktop.desktops import rooted
from wgym_desktop.desktops.desktop import Controls, Desktop
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model import osworld
from wgym_desktop.model.actions import Invalid
from wgym_desktop.model.app import App
from wgym_desktop.model.company import Company
from wgym_desktop.model.events import DesktopKind, Progress
from wgym_desktop.model.task import Task
from wgym_desktop.session.osworld.desktop import StagedDesktop, actions_of

_PEEKING = ".wgym-peeking.py"


class StagedPlace:
    kind: DesktopKind = "sandbox"

    def __init__(self, task: Task, theme: Company | None) -> None:
        assert task.staging
        self.screen = osworld.SCREEN
        self.theme = theme
        self._staging = staging = task.staging
        unreadable = [
            f"{chore.place}: {action.error}"
            for chore in staging.chores
            if isinstance(chore, osworld.Gestures)
            for action in actions_of(chore, (0, 0))
            if isinstance(action, Invalid)
        ]
        if reasons := staging.refusals + unreadable:
            raise osworld.refusal(osworld.places_in(task.source)[0], reasons)

    def provide(
        self, app: App, report: Callable[[Progress], None], stopped: Callable[[], bool]
    ) -> Mapping[str, str]:
        wanted = self._staging.references | {
            chore.source: chore.path.name
            for chore in self._staging.chores
            if isinstance(chore, osworld.Delivery) and isinstance(chore.source, str)
        }
        for url, name in wanted.items():
            report(Progress("Getting the task's files", detail=name))
            fetched(url, name, stopped)
        return rooted.provide(app, report, stopped)

    def open(self, app: App, files: Files, controls: Controls) -> Desktop:
        env = {"WGYM_PEEK": str(osworld.HOME / _PEEKING), "WGYM_HOME_FOLDER": osworld.HOME_FOLDER}
        app = dataclasses.replace(app, spec=app.spec.model_copy(update={"env": app.spec.env | env}))
        furniture = {f"../{_PEEKING}": Path(__file__).with_name("peeking.py")}
        staging = self._staging
        if snapshot := files.get("."):  # A visit to a stored step. Its files are all there is to set up.
            staging = dataclasses.replace(staging, before_launch=[], after_launch=[])
            for entry in snapshot.iterdir():
                furniture[os.pardir if entry.name == osworld.HOME_FOLDER else entry.name] = entry
        return StagedDesktop(app, furniture, controls, self.theme, staging)
