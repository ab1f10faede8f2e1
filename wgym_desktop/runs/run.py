"""Reading a run. It opens at any moment: while being written, or after a crash."""

import contextlib
import hashlib
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from PIL import Image
from pydantic import Field, TypeAdapter, ValidationError

from wgym_desktop.common.agent_names import public_name
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.model.actions import Done, Infeasible
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError, field_problems
from wgym_desktop.model.events import (
    HUMAN,
    PERSON,
    PRELUDE,
    TYPED,
    Checked,
    Ended,
    Header,
    Judged,
    Launched,
    Mark,
    Note,
    Round,
    Step,
    StoredEvent,
    Usage,
)
from wgym_desktop.model.results import Verdict
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.store import HEADER_FILE as HEADER_FILE
from wgym_desktop.runs.store import read_file
from wgym_desktop.sandbox.home import home

FORMAT = 2
EVENTS_FILE = "events.jsonl"
ANNOTATION_FILE = "note.json"

LeftOut = Literal["error", "unfinished", "stopped", "assisted", "retry", "ungraded"]
EventT = TypeVar("EventT", bound=StoredEvent)


class Annotation(Record):
    """What a person has written on a run since."""

    label: str | None = None
    """In place of the one that it was played with."""
    note: str = ""

    def label_for(self, header: Header) -> str | None:
        return header.label if self.label is None else self.label or None


class Run:
    def __init__(self, folder: Path, header: Header, events: Iterable[StoredEvent] = ()) -> None:
        self.folder = folder
        self.header = header
        self.blobs = Blobs(folder)
        self.events: list[StoredEvent] = []
        self._by_kind: dict[type, list[Any]] = {kind: [] for kind in get_args(StoredEvent)}
        self._rounds: dict[int, Round] = {}
        for event in events:
            self.add(event)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """`folder` may be a .zip of one, and stays the run's `folder`."""
        return cls(folder, read_header(folder), _read_events(folder))

    def app_log(self) -> bytes:
        try:
            return read_file(self.folder, "app.log") or b""
        except InputError as error:
            return str(error).encode(errors="replace")

    def add(self, event: StoredEvent) -> None:
        """In memory only."""
        self.events.append(event)
        self._by_kind[type(event)].append(event)
        if isinstance(event, Round):
            self._rounds[event.index] = event

    def until_step(self, index: int) -> "Run":
        """As it stood once that step was recorded."""
        return Run(self.folder, self.header, self.events[: self.events.index(self.steps[index]) + 1])

    def all(self, kind: type[EventT]) -> Sequence[EventT]:
        return self._by_kind[kind]

    @property
    def steps(self) -> Sequence[Step]:
        return self.all(Step)

    @property
    def ended(self) -> Ended | None:
        return next(iter(self.all(Ended)), None)

    @property
    def verdict(self) -> Verdict | None:
        return next((judged.verdict for judged in reversed(self.all(Judged))), None)

    @property
    def has_begun(self) -> bool:
        """Whether the app has opened and, in a fork, the replay has reached its step."""
        return len(self.steps) > (self.header.origin.step if self.header.origin else 0)

    @property
    def prepared_until(self) -> int:
        """The last step of what level 1 plays before the agent's stage. At other levels, 0."""
        prepared = (step.index for step in self.steps if step.actor == PRELUDE and self.header.level == 1)
        return max(prepared, default=0)

    @property
    def assisted(self) -> bool:
        """Whether the agent had help: a person's hands or words, or a head start. A case's past is none."""
        header = self.header
        given = header.origin.step if header.origin and header.case else -1
        if any(note.kind in ("hint", "answer") and note.step >= given for note in self.all(Note)):
            return True
        steps = self.steps[given + 1 :]
        is_alone = header.agent == HUMAN and not any(step.actor == "agent" for step in steps)
        helpers = [PERSON] * (not is_alone) + [PRELUDE] * (header.level != 1)
        return any(step.actor in helpers or step.withheld for step in steps)

    @property
    def is_typed(self) -> bool:
        return self.header.task_source.startswith(TYPED)

    def with_follow_ups(self, instruction: str) -> str:
        later = (note.text for note in self.all(Note) if note.kind == "instruction")
        return "\n\nThen: ".join([instruction, *later])

    @property
    def retried_from(self) -> int | None:
        """The step of a fork that had no help."""
        origin = self.header.origin
        return origin.step if origin and not (self.header.case or self.assisted) else None

    def holding_at(self, step: int) -> set[str]:
        checked = [each for each in self.all(Checked) if each.step <= step]
        results = max(checked, key=lambda each: each.step).results if checked else ()
        return {result.name for result in results if result.status == "pass"}

    def judges(self, name: str) -> bool:
        """A run that ends with a stage is judged by that, the guards, and the stages that it was given."""
        header = self.header
        if not (header.until and header.origin) or any(name == guard.name for guard in header.guards):
            return True
        return name == header.until or name in self.holding_at(header.origin.step)

    @property
    def left_out(self) -> LeftOut | None:
        """The one rule for which runs count, in reports and in exports: why this one does not, or None."""
        if self.verdict is None or self.ended is None:
            return "unfinished"
        if self.verdict.outcome == "error":
            return "error"
        if self.verdict.outcome == "ungraded" or self.assisted:
            return "ungraded" if self.verdict.outcome == "ungraded" else "assisted"
        # A person who plays may well end with Stop. An agent that was stopped never had its whole turn.
        if self.ended.reason == "stopped" and self.header.agent != HUMAN:
            return "stopped"
        return None if self.retried_from is None else "retry"

    @property
    def model(self) -> str | None:
        """Format 1 has it only in the agent's name, or in what was sent."""
        family, _, named = self.header.agent.partition(":")
        if family not in FAMILIES:
            return None
        first = next((each.index for each in self.all(Round) if each.request), 0)
        with contextlib.suppress(WgymError):  # A damaged blob does not keep a run out of a report.
            return self.header.model.get("model") or named or (self.request(first) or {}).get("model")
        return None

    @property
    def launched(self) -> Launched:
        """With no versions if the app never opened."""
        return next(iter(self.all(Launched)), Launched(versions={}))

    @property
    def usage(self) -> Usage | None:
        """None if no round reported any. A fork does not pay for the rounds that it took over."""
        if not self.has_begun:
            return None
        paid = self.all(Round)[self.steps[self.header.origin.step].round if self.header.origin else 0 :]
        parts = [round_.usage for round_ in paid if round_.usage]
        if self.verdict and self.verdict.judges_cost:
            parts.append(Usage(cost=self.verdict.judges_cost))
        return Usage.total(parts) if parts else None

    def request(self, index: int) -> dict[str, Any] | None:
        """All that the model was sent in a round. Each picture is `blob:` and the name of its blob."""
        options: dict[str, Any] = {}
        history: list[object] = []
        for round_ in self.all(Round):
            if round_.request:
                change = json.loads(self.blobs.read(round_.request))
                options = change.get("options", options)
                history = history[: change["kept"]] + change["added"]
                if round_.index == index:
                    return {**options, change["field"]: history}
        return None

    def round_of(self, step: Step) -> Round | None:
        return self._rounds.get(step.round)

    def marks_of(self, step: Step) -> Sequence[Mark]:
        """They are of the screen that its round began with, so only the round's first step has them."""
        round_ = self.round_of(step)
        return round_.marks if round_ and self.steps[step.index - 1].round != step.round else ()

    def stage_of(self, step: Step) -> str | None:
        """The one that an oracle played it for. Saving and finishing belong to none."""
        round_ = self.round_of(step)
        return (round_.stage or None) if round_ and not isinstance(step.action, Done | Infeasible) else None

    def frame(self, step: Step) -> Image.Image:
        return load_frame(self.blobs, step.frame)

    def frame_before(self, step: Step) -> Image.Image:
        return load_frame(self.blobs, step.before or self.steps[max(0, step.index - 1)].frame)


def is_run(path: Path) -> bool:
    """Whether it is meant as one. Opening it says what is wrong with it."""
    return (path / HEADER_FILE).exists() or (path.suffix.lower() == ".zip" and not path.is_dir())


def withheld_header(run_id: str) -> Path:
    """Where an infeasible variant's header is until its run ends, as an agent may read the run's folder."""
    return home() / "playing" / f"{hashlib.sha256(ascii(run_id).encode()).hexdigest()}.json"


def read_header(folder: Path) -> Header:
    path = folder / HEADER_FILE
    if (content := read_file(folder, HEADER_FILE)) is None:
        raise InputError(f"{folder} is not a run: it has no {HEADER_FILE}")
    try:
        data = json.loads(content)
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            raise InputError(f"{path}: format: is required")
        if data["format"] > FORMAT:
            raise InputError(
                f"{folder} has run format {data['format']} and this wgym reads {FORMAT}. Upgrade wgym."
            )
        header = Header.model_validate(data)
        with contextlib.suppress(OSError):
            header = Header.model_validate(json.loads(withheld_header(header.id).read_bytes()))
        # Format 1 kept an agent's arguments, which must not reach a page or an export now.
        return (
            header.model_copy(update={"agent": public_name(header.agent)}) if data["format"] == 1 else header
        )
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None


def read_annotation(folder: Path) -> Annotation:
    try:
        return Annotation.model_validate(json.loads(read_file(folder, ANNOTATION_FILE) or "{}"))
    except (ValueError, RecursionError):
        raise InputError(f"{folder / ANNOTATION_FILE}: not a JSON object with a label and a note") from None


def _read_events(folder: Path) -> list[StoredEvent]:
    path = folder / EVENTS_FILE
    if (content := read_file(folder, EVENTS_FILE)) is None:
        raise InputError(f"{folder} is not a whole run: it has no {path.name}")
    adapter: TypeAdapter[StoredEvent] = TypeAdapter(Annotated[StoredEvent, Field(discriminator="event")])
    events, steps = [], 0
    with io.BytesIO(content) as file:
        for number, line in enumerate(file, start=1):
            if not line.endswith(b"\n"):
                break  # Its writer is at it now, or died at it.
            try:
                events.append(adapter.validate_python(json.loads(line)))
            except ValidationError as error:
                raise InputError(f"{path}, line {number}: {field_problems(error)}") from None
            except (ValueError, RecursionError):
                raise InputError(f"{path}, line {number}: not valid JSON") from None
            if isinstance(step := events[-1], Step):
                if step.index != steps:
                    raise InputError(f"{path}, line {number}: step {step.index} comes where {steps} should")
                steps += 1
    return events
