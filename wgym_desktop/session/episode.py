"""The episode is passive: the driver calls it, and it records what is done."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from wgym_desktop.catalog.inputs import prepared_inputs
from wgym_desktop.catalog.variants import varies_with_seed
from wgym_desktop.common.secrets import redacted
from wgym_desktop.desktops.desktop import Desktop, DesktopProvider
from wgym_desktop.model import events
from wgym_desktop.model.actions import Action, Done, Infeasible, Invalid
from wgym_desktop.model.agent import Judge, Reply, Turn
from wgym_desktop.model.errors import ActionError, InputError, Interrupted, WgymError, never
from wgym_desktop.model.frame import Frame, Pixels
from wgym_desktop.model.guide import Part, as_text
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.results import NamedResult, Verdict
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import in_words
from wgym_desktop.session import activity
from wgym_desktop.session.closing import after_closing_hook, free_earlier_episodes, with_final_files
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.header import header_for
from wgym_desktop.session.protocol import Reject
from wgym_desktop.session.recorder import Recorder
from wgym_desktop.session.replay import Diverged, Replay
from wgym_desktop.session.steering import Steering
from wgym_desktop.session.work_snapshots import WorkSnapshots

CUT_SHORT = "stopped before the action was complete"

Listener = Callable[[events.Event], None]


@dataclass(frozen=True)
class Guide:
    kind: events.GuideKind
    seed: int
    make: Callable[["Episode"], Sequence[Part]]
    """Called once the app is installed."""


class EpisodeOver(InputError):
    """The episode has ended, and can only be finished."""


class Episode:
    """Creating one starts its run. `open` starts the desktop, and `finish` stops it and gives the verdict.

    Whatever goes wrong in between, ours or the app's, ends the episode with a recorded reason, and the call
    that met it raises EpisodeOver. One thread at a time drives it; any may use `gate`,
    `live_pixels` and `app_log`. Listeners hear of checks on another thread.
    """

    def __init__(
        self,
        task: Task,
        *,
        agent: str,
        out: Path | None = None,
        provider: DesktopProvider,
        limits: events.Limits | None = None,
        gate: Gate | None = None,
        judge: Judge | None = None,
        guide: Guide | None = None,
        **described: Any,
    ) -> None:
        """`described` are further fields of the run's header."""
        self.task = task
        self.provider = provider
        self.gate = gate or Gate()
        self.listeners: list[Listener] = []
        self.ending: events.Ended | None = None
        self.on_wait: Callable[[], None] = activity.mark
        """Called often while the desktop is at work."""
        header = header_for(task, agent, provider, limits or events.Limits())
        header = header.model_copy(update=described | {"guide": guide and guide.kind})
        self.params = header.params
        """With any secret, which the record does not keep."""
        self.instruction = header.instruction
        """With the guide, if that is all text."""
        self.tutorial: Sequence[Part] = ()
        """The guide, if it has frames."""
        self._recorder = Recorder(task, header, out, self.announce)
        self.run = self._recorder.run
        self.steering = Steering(self.gate, self._recorder, self.announce, self.should_stop)
        self._desktop: Desktop | None = None
        self._closing = threading.Lock()
        self._judge = judge
        self._guide = guide
        self._deadline = math.inf
        self._spent = 0.0
        self._unvalidated: str | None = None
        self._cancelled: Callable[[], bool] = never
        self._verdict: Verdict | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is not None:
            self.end("our_error" if isinstance(error, Exception) else "stopped", repr(error))
        self.finish()

    def open(self, spare: "Episode | None" = None) -> None:
        """Installs the app if need be, launches it, and records step 0. A spare has done that, or more."""
        app = self.task.app
        with self._ending_on_failure():
            versions = self.provider.provide(app, self.announce, self.should_stop)
            self._unvalidated = app.unvalidated(versions)
            if self._guide:
                self._take_guide(self._guide)
            if spare:
                self._desktop, spare._desktop = spare.desktop, None
                self.desktop.obey(self)
                self._recorder.continue_from(spare._recorder, self.should_stop)
            else:
                self._launch(versions)
            self._deadline = self.gate.clock() + self.run.header.limits.seconds

    def _launch(self, versions: Mapping[str, str]) -> None:
        app, recorder = self.task.app, self._recorder
        self.announce(events.Progress(f"Starting {app.spec.title}"))
        with prepared_inputs(self.task) as inputs:
            self._desktop = desktop = self.provider.open(app, {"input": inputs}, self)
        recorder.work = WorkSnapshots(app, desktop.program, self.run.blobs, self.should_stop)
        recorder.hangs.is_unresponsive = desktop.is_unresponsive
        frame = desktop.launch(self.task.documents)
        recorder.record(events.Launched(versions=dict(versions), unvalidated=self._unvalidated))
        recorder.step(None, events.WGYM, frame, time.monotonic())
        if self._unvalidated:
            recorder.note("notice", f"{self._unvalidated}.")
        if self.task.seed and not varies_with_seed(self.task):
            recorder.note(
                "notice", f"This task has no variants, so seed {self.task.seed} is the same as seed 0."
            )

    def replay(
        self, original: Run, last: int, changes: Sequence[str] = (), *, force: bool = False
    ) -> Diverged | None:
        """Plays its steps up to `last` again, from the one that it is at. A difference ends the episode.

        `changes` are what is known to differ from the original, and may explain that. With `force` the
        episode goes on, and the difference is returned.
        """
        with self._ending_on_failure():
            desktop, recorder = self.desktop, self._recorder
            replay = Replay(
                original, self.task, desktop, recorder, self.announce, self.should_stop, force=force
            )
            try:
                replay.run(last)
            except Diverged as error:
                detail = " ".join([f"{error}.", *changes]) if changes else str(error)
                self.ending = events.Ended(reason="diverged", detail=detail, step=error.step)
                raise Interrupted from None
            self.gate.inputs.clear()  # They were meant for an earlier screen.
            return replay.diverged

    @property
    def has_desktop(self) -> bool:
        return self._desktop is not None

    @property
    def desktop(self) -> Desktop:
        assert self._desktop, "the episode has not opened"
        return self._desktop

    @property
    def last_step(self) -> events.Step:
        assert self._recorder.last, "the episode has not opened"
        return self._recorder.last[0]

    @property
    def last_frame(self) -> Frame:
        assert self._recorder.last, "the episode has not opened"
        return self._recorder.last[1]

    def observe(self) -> Frame:
        """The settled screen now. It is not a step, and is not recorded."""
        with self._ending_on_failure():
            return self.desktop.capture()

    def widgets(self) -> list[Widget]:
        with self._ending_on_failure():
            return self.desktop.widgets()

    def checked(self) -> Sequence[NamedResult]:
        """Every rule's result after the last step, once it is known. It is not for the agent."""
        self._recorder.checks.catch_up(lambda: self.gate.stop_reason == "stopped")
        return next((each.results for each in reversed(self.run.all(events.Checked))), ())

    def live_pixels(self) -> Pixels | None:
        """The screen this instant, from the opening frame until the episode ends."""
        return self._desktop.live_pixels() if self._desktop and self.run.steps and not self.ending else None

    def app_log(self) -> bytes:
        """What the app has printed so far. Afterwards, that is in the run's folder."""
        with self._closing:
            return self._desktop.program.log() if self._desktop and not self.ending else b""

    @property
    def round(self) -> int:
        return self._recorder.round

    @property
    def agent_rounds(self) -> int:
        return sum(each.actor != events.PRELUDE for each in self.run.all(events.Round))

    def begin_round(self) -> None:
        """Call it before asking the agent, so that no model call is spent beyond a limit."""
        limits = self.run.header.limits
        with self._ending_on_failure():
            if self.agent_rounds >= limits.rounds:
                self.gate.stop("round_limit")
            if limits.cost is not None and self._spent >= limits.cost:
                self.gate.stop("cost_limit")
            if self.should_stop():
                raise Interrupted

    def take_messages(self) -> list[str]:
        """What the agent must be told of the person's doings. Call it as the agent is shown the screen."""
        with self._ending_on_failure():
            return self.steering.take_messages()

    def record_reply(self, reply: Reply, actor: str, seconds: float, turn: Turn | None = None) -> None:
        with self._ending_on_failure():
            self.steering.reasoning = reply.reasoning
            self._spent += (reply.usage and reply.usage.cost) or 0
            self._recorder.reply(reply, actor, seconds, turn)
            header, is_first = self.run.header, turn and actor != events.PRELUDE and self.agent_rounds == 1
            unpriced = header.agent.startswith(("py:", "cmd:")) and not (reply.usage and reply.usage.cost)
            if is_first and unpriced and header.limits.cost is not None:
                self._recorder.note(
                    "notice", "The agent reported no cost. The limit counts only what it reports."
                )

    def note(self, kind: events.NoteKind, text: str) -> None:
        with self._ending_on_failure():
            self._recorder.note(kind, text)

    def attend(self) -> None:
        """Lends the desktop to the person, if they want it. Call it often while waiting for an agent."""
        with self._ending_on_failure():
            self.steering.take_hints()
            if self.gate.wants_desktop:
                self._lend()

    def step(
        self,
        action: Action | Invalid,
        actor: str,
        cancelled: Callable[[], bool] = never,
        *,
        scripted: bool = False,
        sent_as: Sequence[Action] = (),
        held: bool = True,
    ) -> events.Step:
        """An action that cannot be delivered is a step too, and carries the error for the agent.

        `cancelled` cuts this one action short, and leaves the episode open. An action that was chosen before
        a person changed the desktop is withheld, unless it is `scripted`, and so would be chosen again.
        One that is not `held` passes the gate, as it only repeats the past.
        """
        with self._ending_on_failure():
            desktop = self.desktop
            ruling = self.steering.ruling_on(action, scripted, self._lend) if held else None
            self.steering.pending = None
            desktop.wait_for_hands()
            if self.should_stop():
                raise Interrupted
            began = time.monotonic()
            if isinstance(ruling, Reject):
                frame = desktop.capture()
                return self._recorder.step(
                    action, actor, frame, began, error=ruling.reason, withheld=True, sent_as=sent_as
                )
            proposed = None
            if ruling:
                proposed, action, actor = action, ruling, events.PERSON
            before = desktop.live_pixels() if self.provider.kind == "sandbox" else None
            hit = None if isinstance(action, Invalid) else desktop.hit_by(action)
            error = action.error if isinstance(action, Invalid) else self._perform(desktop, action, cancelled)
            frame = desktop.capture()
            marks: dict[str, Any] = {"proposed": proposed, "sent_as": sent_as, "hit": hit}
            step = self._recorder.step(action, actor, frame, began, error=error, before=before, **marks)
            self._end_if_over(action)
            return step

    def should_stop(self) -> bool:
        """For anything that waits to ask often: typing, a wait, an install, a model call."""
        if self.gate.clock() > self._deadline:
            self.gate.stop("time_limit")
        return self.gate.stop_reason is not None

    def interrupted(self) -> bool:
        self.on_wait()
        return self.should_stop() or self._cancelled()

    def pause(self) -> None:
        self.gate.pause()

    def stop(self) -> None:
        self.gate.stop()

    def end(self, reason: events.Ending, detail: str = "", answer: str | None = None) -> None:
        """The first reason stands."""
        self.ending = self.ending or events.Ended(reason=reason, detail=redacted(detail), answer=answer)

    def disown_ending(self, why: str) -> None:
        """For a failure that came before the agent had its turn."""
        assert self.ending
        self.ending = events.Ended(reason="our_error", detail=f"{why}: {self.ending.detail}")

    def end_as_stopped(self) -> None:
        self.end(self.gate.stop_reason or "stopped")

    def finish(self) -> Verdict:
        if self._verdict is None:
            self.end(self.gate.stop_reason or "done")
            self.announce(events.Progress("Grading"))
            with contextlib.closing(self._recorder.grader) as grader:
                self._stop_desktop()
                self._recorder.release_checks()
                self._verdict = grader.verdict(self._judge)
            self._recorder.record(events.Judged(verdict=self._verdict))
            free_earlier_episodes()
        return self._verdict

    def leave_out_of_the_record(self, seconds: float) -> None:
        """For the time that a spare was frozen."""
        if self._recorder.opened_at:
            self._recorder.opened_at += seconds

    def discard(self) -> None:
        """In place of `finish`, for a run that nobody will read."""
        if self._desktop:
            self._desktop.program.stop()
            self._desktop.close()
        self._recorder.discard()

    def _take_guide(self, guide: Guide) -> None:
        parts = guide.make(self)
        self._recorder.guide(guide.kind, guide.seed, parts)
        if guide.kind == "text":
            self.instruction += f"\n\n{as_text(parts)}"
        else:
            self.tutorial = parts

    def _lend(self) -> None:
        self._end_if_over(self.steering.lend(self.desktop))
        if self.ending:
            raise Interrupted

    def _end_if_over(self, action: Action | Invalid | None) -> None:
        if crash := self.desktop.app_crash():
            self.end("app_crashed", crash)
        elif isinstance(action, Done):
            self.end("done", answer=action.answer)
        elif isinstance(action, Infeasible):
            self.end("infeasible", action.reason)
        elif self.should_stop():
            self.end_as_stopped()

    def _stop_desktop(self) -> None:
        assert self.ending
        if self._unvalidated and self._may_come_of_the_version():
            self.ending = self.ending.model_copy(
                update={"detail": f"{self.ending.detail}. {self._unvalidated}"}
            )
        if (desktop := self._desktop) and (work := self._recorder.work):
            self.ending = after_closing_hook(self.task.hooks, self.ending, desktop, work, self._recorder)
            with self._closing, contextlib.closing(desktop):
                self.ending = with_final_files(self.ending, desktop, work, self.run)
        elif self._desktop:
            self._desktop.close()
        self._recorder.record(self.ending)

    def _may_come_of_the_version(self) -> bool:
        assert self.ending
        oracles = ["agent_crashed"] * self.run.header.agent.startswith("oracle")
        return self.ending.reason in ("app_crashed", "our_error", *oracles)

    def _perform(self, desktop: Desktop, action: Action, cancelled: Callable[[], bool]) -> str | None:
        self._cancelled = cancelled
        try:
            desktop.perform(action, drag_frames=self.run.header.drag_frames)
        except ActionError as error:
            return str(error)
        except Interrupted:
            desktop.release_input()
            return CUT_SHORT
        finally:
            self._cancelled = never
        return None

    def announce(self, event: events.Event) -> None:
        for listener in list(self.listeners):
            listener(event)

    @contextlib.contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        if self.ending is None:
            try:
                yield
                return
            except Interrupted:
                if self._desktop:
                    with contextlib.suppress(WgymError):
                        self._desktop.release_input()
                self.end_as_stopped()
            except (WgymError, OSError) as error:
                self.end("our_error", in_words(error))
        assert self.ending
        raise EpisodeOver(f"the episode is over: {self.ending.summary}")
