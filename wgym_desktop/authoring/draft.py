"""A recorded task as the person reviews it, and writing it into its folder."""

import contextlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import tomli
import tomlkit
from tomlkit.items import Array, InlineTable

from wgym_desktop.authoring import starter
from wgym_desktop.authoring.proposals import Proposal
from wgym_desktop.authoring.proposals.closed_world import TYPE
from wgym_desktop.authoring.variables import DraftVariable, marked
from wgym_desktop.catalog.checks import parse_check
from wgym_desktop.catalog.checks.base import one_or_more
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.files import read_text
from wgym_desktop.common.scripts import SAVE_PART, Line, script_text
from wgym_desktop.model.actions import Action, Type
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.oracle import Expect

Steps = list[Action | Expect]

_REPLACED = ("task.toml", starter.ORACLE_FILE)


@dataclass
class DraftCheck:
    summary: str
    toml: str
    """An inline table, as it will stand in task.toml."""
    keep: bool
    frees: Sequence[str] = ()
    """The changes that it is about, which the closed world must allow if it is left out."""

    @classmethod
    def proposed(cls, proposal: Proposal) -> Self:
        return cls(
            proposal.summary,
            _inline(proposal.check).as_string(),
            proposal.keep,
            proposal.changes * proposal.keep,
        )


@dataclass
class DraftStage:
    name: str
    wording: str
    steps: Steps
    checks: list[DraftCheck]
    frames: Sequence[int] = ()
    """The steps of the recording at which it began and ended."""
    strays: set[int] = field(default_factory=set)
    """The places of the steps that are left out."""


@dataclass
class Draft:
    title: str
    instruction: str
    screen: Screen
    stages: list[DraftStage]
    guards: list[DraftCheck]
    save: Steps
    unsaved: bool
    """Whether the app still held changes when the recording ended."""
    variables: list[DraftVariable] = field(default_factory=list)

    def write(self, folder: Path) -> Path | None:
        """Returns where the files that it replaced are kept, unless they were only the starter's."""
        stages, save = self._checked_stages()
        if not self.instruction.strip():
            raise InputError("write the instruction: it is all that an agent is told")
        document = tomlkit.parse(read_text(folder / "task.toml"))
        was_starter = starter.is_unedited(folder)
        for name in ("stage", "guard", "save", "variables"):
            document.pop(name, None)
        variables = [each for each in self.variables if each != DraftVariable()]
        typed = [step.text for stage in stages for step in stage.steps if isinstance(step, Type)]
        for variable in variables:
            variable.check(typed, self.instruction)
        text = marked(self.instruction.strip(), variables)
        instruction = tomlkit.string(text, multiline="\n" in text)
        document.update({"title": self.title, "instruction": instruction, "screen": str(self.screen)})
        document.update({"save": starter.ORACLE_FILE} if save else {})
        sections = [document.as_string().rstrip()]
        if variables:
            listed = {each.name.strip(): each.values for each in variables}
            sections.append(tomlkit.dumps({"variables": listed}).strip())
        for earlier, stage in zip([None, *stages], stages, strict=False):
            # Each was recorded on the screen that the one before it left.
            fields: dict[str, Any] = {"name": stage.name, "wording": marked(stage.wording, variables)}
            fields |= ({"needs": [earlier.name]} if earlier else {}) | {"oracle": starter.ORACLE_FILE}
            sections.append(_section("stage", fields, stage.checks, folder, variables))
        guards = [self._allowing(guard) for guard in self.guards if guard.keep]
        for number, guard in enumerate(guards, start=1):
            name = TYPE if TYPE in guard.toml and number == 1 else f"guard-{number}"
            sections.append(
                _section("guard", {"name": name, "wording": guard.summary}, [guard], folder, variables)
            )
        parts = [*((stage.name, stage.steps) for stage in stages), *[(SAVE_PART, save)] * bool(save)]
        lines: list[Line] = [
            (name, Type(text=marked(step.text, variables)) if isinstance(step, Type) else step)
            for name, steps in parts
            for step in (None, *steps)
        ]
        kept = _replace(folder, ["\n\n".join(sections) + "\n", script_text(lines)])
        if was_starter:
            shutil.rmtree(kept)
        return None if was_starter else kept

    def _allowing(self, guard: DraftCheck) -> DraftCheck:
        """The closed world, with the work of the checks that were left out as free. Any other as it is."""
        freed = [
            path for stage in self.stages for check in stage.checks if not check.keep for path in check.frees
        ]
        with contextlib.suppress(tomli.TOMLDecodeError):  # It is reported with its place later.
            check = tomli.loads(f"check = {guard.toml}")["check"]
            if isinstance(check, dict) and check.get("type") == TYPE:
                if free := [*one_or_more(check.get("free", [])), *freed]:
                    check["free"] = tomlkit.array().multiline(len(free) > 1)
                    check["free"].extend(free)
                return replace(guard, toml=_inline(check).as_string())
        return guard

    def _checked_stages(self) -> tuple[list[DraftStage], Steps]:
        """A stage with no check is part of the next. With no next, it is part of saving."""
        stages: list[DraftStage] = []
        steps: Steps = []
        wordings: list[str] = []
        for stage in self.stages:
            own = [step for place, step in enumerate(stage.steps) if place not in stage.strays]
            steps, wordings = steps + own, [*wordings, stage.wording.strip()]
            if kept := [check for check in stage.checks if check.keep]:
                wording = " ".join(filter(None, wordings))
                stages.append(
                    replace(stage, name=stage.name.strip(), wording=wording, steps=steps, checks=kept)
                )
                steps, wordings = [], []
        if not stages:
            raise InputError("no stage has a check. Keep or add one, or record again and save in the app.")
        return stages, steps + self.save


def _section(
    kind: str,
    fields: dict[str, Any],
    checks: list[DraftCheck],
    folder: Path,
    variables: Sequence[DraftVariable],
) -> str:
    texts = []
    for check in checks:
        try:
            parse_check(table := tomli.loads(f"check = {check.toml}")["check"], folder, guard=kind == "guard")
        except (InputError, tomli.TOMLDecodeError) as error:
            raise InputError(f"{fields['name']}: {error}") from None
        varied = marked(table, variables)
        texts.append(check.toml.strip() if varied == table else _inline(varied).as_string())
    listed = texts[0] if len(texts) == 1 else "[\n" + "".join(f"  {text},\n" for text in texts) + "]"
    return f"[[{kind}]]\n{tomlkit.dumps(fields)}check = {listed}"


def _replace(folder: Path, texts: list[str]) -> Path:
    """The folder is left as it was unless the new task loads."""
    kept = folder / f"before-{datetime.now():%Y%m%d-%H%M%S-%f}"
    kept.mkdir()
    for name in _REPLACED:
        if (folder / name).exists():
            shutil.copyfile(folder / name, kept / name)
    try:
        for name, text in zip(_REPLACED, texts, strict=True):
            (folder / name).write_text(text, encoding="utf-8")
        load_task(str(folder))
    except BaseException:
        for name in _REPLACED:
            (folder / name).unlink(missing_ok=True)
        for file in kept.iterdir():
            file.rename(folder / file.name)
        kept.rmdir()
        raise
    return kept


def _inline(value: Any) -> InlineTable | Array | Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _inline(each) for name, each in value.items()})
        return table
    if isinstance(value, list | tuple) and not isinstance(value, Array):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return value
