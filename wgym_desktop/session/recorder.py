"""Writes down what happens in an episode, and tells its listeners."""

import contextlib
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wgym_desktop.common.secrets import redacted
from wgym_desktop.grading.grader import Grader
from wgym_desktop.model import events
from wgym_desktop.model.actions import Action, Invalid
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.frame import Frame, Pixels, changed_pixels, to_png
from wgym_desktop.model.guide import Part
from wgym_desktop.model.task import Task
from wgym_desktop.runs.writer import RunWriter, default_folder
from wgym_desktop.session.hangs import HangWatch
from wgym_desktop.session.header import disguised
from wgym_desktop.session.live_checks import LiveChecks
from wgym_desktop.session.work_snapshots import WorkSnapshots

_NOTABLE_DRIFT = 1000
"""In pixels: more than a caret, and less than a tooltip."""


class Recorder:
    def __init__(
        self, task: Task, header: events.Header, out: Path | None, announce: Callable[[events.Event], None]
    ) -> None:
        disguise = disguised(header, task)
        out = out or default_folder((disguise or header).task, header.started, header.id)
        self._writer = RunWriter(out, header, disguise)
        self._announce = announce
        self.run = self._writer.run
        self.grader = Grader(self.run, task)
        self.checks = LiveChecks(self.grader, self._withhold)
        self.hangs = HangWatch()
        self.work: WorkSnapshots | None = None
        self.last: tuple[events.Step, Frame] | None = None
        self.opened_at: float | None = None

    @property
    def round(self) -> int:
        return len(self.run.all(events.Round))

    def record(self, event: events.StoredEvent) -> None:
        self._announce(self._writer.append(event))

    def note(self, kind: events.NoteKind, text: str) -> None:
        self.record(events.Note(kind=kind, text=text, step=self.last[0].index if self.last else 0))

    def guide(self, kind: events.GuideKind, seed: int, parts: Sequence[Part]) -> None:
        stored = tuple(
            events.GuidePart(text=part)
            if isinstance(part, str)
            else events.GuidePart(frame=self.run.blobs.add(to_png(part)))
            for part in parts
        )
        self.record(events.Guided(kind=kind, seed=seed, parts=stored))

    def reply(self, reply: Reply, actor: str, seconds: float, turn: Turn | None) -> None:
        blobs = self.run.blobs

        def stored(value: object) -> str | None:
            return None if value is None else blobs.add(json.dumps(redacted(value)).encode())

        self.record(
            events.Round(
                trace=stored(reply.trace and reply.trace.model_dump(exclude_defaults=True)),
                trace_pictures=tuple(map(blobs.add, reply.trace_pictures.values())),
                marks=tuple(reply.marks),
                index=self.round + 1,
                actor=actor,
                seconds=round(seconds, 3),
                reasoning=reply.reasoning,
                usage=reply.usage,
                stop=reply.stop,
                message=reply.message,
                confirmation=reply.confirmation,
                images=tuple(blobs.add(image) for image in reply.images),
                request=stored(reply.request),
                response=stored(reply.response),
                heard=_heard(turn) if turn and reply.request else None,
                stage=reply.stage,
            )
        )

    def step(
        self,
        action: Action | Invalid | None,
        actor: str,
        frame: Frame,
        began: float,
        *,
        error: str | None = None,
        before: Pixels | None = None,
        peek: bool = True,
        **marks: Any,
    ) -> events.Step:
        """`before` is the screen as the action began. `marks` are further fields of the step."""
        assert self.work
        frames, self.opened_at = self._writer.frames, self.opened_at or began
        index, changed, drifted = 0, 0, None
        if self.last:
            previous, shown = self.last
            index, changed = previous.index + 1, changed_pixels(shown.pixels, frame.pixels)
            if before is not None and changed_pixels(shown.pixels, before) > _NOTABLE_DRIFT:
                drifted = frames.add(before)
        snapshot, peeked = self.work.snapshots(peek=peek)
        step = events.Step(
            index=index,
            round=self.round,
            actor=actor,
            action=None if isinstance(action, Invalid) else action,
            sent=action.sent if isinstance(action, Invalid) else None,
            error=error,
            frame=frames.add(frame.pixels),
            during=tuple(frames.add(each.pixels) for each in frame.during),
            at=round(began - self.opened_at, 3),
            seconds=round(time.monotonic() - began, 3),
            pointer=frame.pointer,
            window=frame.window,
            settled=frame.settled,
            changed=changed,
            snapshot=snapshot,
            peek=peeked,
            before=drifted,
            **marks,
        )
        self.last = (step, frame)
        self.record(step)
        self.checks.submit(step)
        if notice := self.hangs.notice_after(step):
            self.note("notice", notice)
        return step

    def continue_from(self, spare: "Recorder", stopped: Callable[[], bool]) -> None:
        """Takes its record, and all that it has warmed up. It gets this one's unused checks to close."""
        assert spare.work and spare.last
        spare.run.blobs.move_to(self.run.folder)
        self._writer.frames, self.work, self.hangs = spare._writer.frames, spare.work, spare.hangs
        self.grader, spare.grader = spare.grader, self.grader
        self.checks, spare.checks = spare.checks, self.checks
        self.grader.run, self.checks.report, self.work.stopped = self.run, self._withhold, stopped
        self.last = step, _ = spare.last
        self.opened_at = time.monotonic() - step.at - step.seconds
        for event in spare.run.events:
            self._withhold(event) if isinstance(event, events.Checked) else self.record(event)

    def discard(self) -> None:
        self.grader.abort()
        with contextlib.closing(self._writer), contextlib.closing(self.grader):
            self.checks.close()

    def release_checks(self) -> None:
        """Once the desktop has stopped, and the results can help no agent."""
        self.checks.close()
        self._writer.release()

    def _withhold(self, event: events.Checked) -> None:
        self._announce(self._writer.withhold(event))


def _heard(turn: Turn) -> events.Heard:
    results = tuple(
        events.HeardResult(
            error=each.error, pointer=each.pointer, picture=each.picture is not None, during=len(each.during)
        )
        for each in turn.results
    )
    return events.Heard(pointer=turn.frame.pointer, results=results, messages=tuple(turn.messages))
