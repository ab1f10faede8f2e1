"""A case: a moment of a run, kept as a small folder, with the stage that must pass from there."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue, ValidationError

from wgym_desktop.catalog.fingerprint import changed_files, file_digest, task_files
from wgym_desktop.catalog.packs import find_task
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.files import read_table, read_text, read_toml, resolved
from wgym_desktop.common.secrets import redacted
from wgym_desktop.model.actions import Action
from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError, field_problems
from wgym_desktop.model.events import GuideKind, Level
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.results import Status
from wgym_desktop.model.task import Task

FORMAT = 1
CASE_FILE, STEPS_FILE, SCREEN_FILE = "case.toml", "steps.jsonl", "screen.png"


class CaseFile(Spec):
    format: int
    task: str
    """An id, or a path from the case's folder."""
    until: str | None = None
    run: str
    """The id of the run that it was kept from."""
    seed: int = 0
    level: Level = 3
    stage: str | None = None
    guide: GuideKind | None = None
    theme: str | None = None
    screen: Annotated[Screen, BeforeValidator(lambda size: Screen.parse(str(size)))]
    drag_frames: bool = False
    agent: str
    instruction: str
    results: dict[str, Status]
    """How each stage and guard stood at that moment."""
    task_files: dict[str, str] = {}  # noqa: RUF012
    """The task's own."""


class KeptRound(Spec):
    round_by: str
    reasoning: str = ""
    response: JsonValue = None


class KeptNote(Spec):
    note: Literal["hint", "answer"]
    text: str


class KeptStep(Spec):
    action: Annotated[Action, Field(discriminator="type")] | None = None
    actor: str = "agent"
    error: str | None = None
    """Why it has no action."""
    window: str
    """The title after it."""
    pause: float = Field(default=0, ge=0, le=60)
    """Seconds to wait first, as the screen changed while the agent thought."""


Kept = KeptRound | KeptNote | KeptStep


@dataclasses.dataclass(frozen=True)
class Case:
    folder: Path
    file: CaseFile
    lines: list[Kept]

    @property
    def step(self) -> int:
        return sum(isinstance(each, KeptStep) for each in self.lines)

    def digests(self) -> dict[str, str]:
        return {
            f"the case's {name}": file_digest(self.folder / name)[:16] for name in (CASE_FILE, STEPS_FILE)
        }

    def load_task(self) -> Task:
        """Raises InputError if the kept steps were for other work."""
        file = self.file
        source = file.task if find_task(file.task) else str(self.folder / file.task)
        try:
            task = load_task(source, file.seed, file.level, file.stage)
        except InputError as error:
            raise InputError(f"{self.folder / CASE_FILE}: task: {error}") from None
        lost = [name for name in filter(None, [file.until]) if name not in _checked_stages(task)]
        changes = [f"it has no stage {name} with a check" for name in lost]
        changes += ["its instruction differs"] * (redacted(task.workflow.instruction) != file.instruction)
        changes += ["its input differs"] * ("input/" in self.changed_files(task))
        if changes:
            raise InputError(
                f"the task of {self.folder} has changed since it was kept: {', and '.join(changes)}."
                " Keep the case again from a new run."
            )
        return dataclasses.replace(task, id=f"{task.id}@{self.folder.name}", case=self.folder)

    def changed_files(self, task: Task) -> list[str]:
        return changed_files(self.file.task_files, own_files_of(task))

    def changes(self, task: Task) -> list[str]:
        """A sentence on the edits that the case can survive, if there are any."""
        names = self.changed_files(task)
        return [f"The task has changed since this case was kept: {', '.join(names)}."] * bool(names)


def own_files_of(task: Task, files: dict[str, str] | None = None) -> dict[str, str]:
    """Not wgym's or the app's, or each upgrade would outdate every case."""
    others = ("wgym/", *(f"{each.id}/" for each in task.app.members))
    return {name: each for name, each in (files or task_files(task)).items() if not name.startswith(others)}


def _checked_stages(task: Task) -> list[str]:
    return [stage.name for stage in task.workflow.stages if stage.check]


def case_at(name: str) -> Case | None:
    """None if the name is not that of a case's folder, or of its case.toml."""
    path = resolved(name)
    folder = path.parent if path.name == CASE_FILE else path
    if not (folder / CASE_FILE).is_file():
        return None
    if isinstance(found := read_table(folder / CASE_FILE).get("format"), int) and found > FORMAT:
        raise InputError(f"{folder} has case format {found} and this wgym reads {FORMAT}. Upgrade wgym.")
    if not (folder / SCREEN_FILE).is_file():
        raise InputError(f"{folder} is not a whole case: it has no {SCREEN_FILE}")
    return Case(folder, read_toml(folder / CASE_FILE, CaseFile), _read_lines(folder / STEPS_FILE))


def _read_lines(path: Path) -> list[Kept]:
    lines: list[Kept] = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            if line.strip():
                data = dict(json.loads(line))
                kind = KeptRound if "round_by" in data else KeptNote if "note" in data else KeptStep
                lines.append(kind.model_validate(data))
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {field_problems(error)}") from None
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"{path}, line {number}: not a JSON object") from None
    return lines
