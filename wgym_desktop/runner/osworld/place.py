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
from wgym_desktop.runner.osworld.desktop import StagedDesktop, actions_of
from wgym_desktop.sandbox.home import scratch

_PEEKING = ".wgym-peeking.py"
_CALC_SETTINGS = "config/libreoffice/4/user/registrymodifications.xcu"
# A postconfig's ctrl+s counts on Calc keeping a workbook's format without asking.
_SAVES_WORKBOOKS = """
  <item oor:path="/org.openoffice.Office.Common/Save/Document">
    <prop oor:name="WarnAlienFormat" oor:op="fuse"><value>false</value></prop>
  </item>
</oor:items>"""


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
        with scratch() as folder:
            if (settings := app.profile / _CALC_SETTINGS).exists():
                changed = settings.read_text("utf-8").replace("\n</oor:items>", _SAVES_WORKBOOKS)
                (folder / settings.name).write_text(changed, "utf-8")
                furniture[f"../.{_CALC_SETTINGS}"] = folder / settings.name
            staging = self._staging
            if snapshot := files.get("."):  # A visit to a stored step. Its files are all there is to set up.
                staging = dataclasses.replace(staging, before_launch=[], after_launch=[])
                for entry in snapshot.iterdir():
                    furniture[os.pardir if entry.name == osworld.HOME_FOLDER else entry.name] = entry
            return StagedDesktop(app, furniture, controls, self.theme, staging)
