"""Answers `wgym start`, `act`, `look` and `finish`, with each picture as a file in the run's folder."""

import contextlib
import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future

from PIL import Image

from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.frame import to_png
from wgym_desktop.sandbox.home import in_words
from wgym_desktop.session.caller import Caller, View
from wgym_desktop.session.channel import Channel
from wgym_desktop.session.protocol import Act, Failure, Finish, Look, ShellView


class Shell:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._episode = caller.episode
        self._looks = itertools.count(1)

    def greet(self, channel: Channel) -> None:
        """Sends the task and the opening frame, once the app is open."""
        self._answer(channel, self._caller.opening(), self._opening)

    def obey(self, command: Look | Act | Finish, channel: Channel, gone: threading.Event) -> None:
        """A command that was killed takes the rest of its own actions with it, and nothing else."""
        caller = self._caller
        if isinstance(command, Finish):
            caller.end()
        elif isinstance(command, Look):
            seen = caller.look(widgets=command.widgets)
            self._answer(channel, seen, lambda view: self._shown(view, f"-look{next(self._looks)}"))
        else:
            seen = caller.play(command.actions, command.reasoning, gone.is_set, widgets=command.widgets)
            self._answer(channel, seen, lambda view: self._acted(view, len(command.actions)))

    def _answer(self, channel: Channel, seen: Future[View], show: Callable[[View], ShellView]) -> None:
        def send(_: object) -> None:
            try:
                answer: ShellView | Failure = show(seen.result())
            except Exception as error:
                if not isinstance(error, WgymError):
                    self._episode.end("our_error", in_words(error))
                over = WgymError(f"the episode is over: {error}")
                answer = Failure.of(over if error is seen.exception() else error)
            with contextlib.suppress(OSError):
                channel.send(answer)

        seen.add_done_callback(send)

    def _opening(self, view: View) -> ShellView:
        episode, shown = self._episode, self._shown(view)
        guide = tuple(
            {"text": part} if isinstance(part, str) else {"picture": self._saved(part, f"guide/{number:03}")}
            for number, part in enumerate(episode.tutorial)
        )
        return shown.model_copy(
            update={"run": str(episode.run.folder), "instruction": episode.instruction, "guide": guide}
        )

    def _acted(self, view: View, sent: int) -> ShellView:
        shown = self._shown(view, has_acted=view.skipped < sent)
        during = tuple(
            self._saved(each.picture(), f"screenshots/{view.step:04}-drag{number}")
            for number, each in enumerate(view.frame.during, start=1)
        )
        return shown.model_copy(update={"skipped": view.skipped, "during": during or None})

    def _shown(self, view: View, suffix: str = "", *, has_acted: bool = False) -> ShellView:
        if view.ended and not has_acted:
            raise InputError(f"the episode is over: {view.ended}")
        return ShellView(
            step=view.step,
            screenshot=self._saved(view.picture(), f"screenshots/{view.step:04}{suffix}"),
            settled=view.frame.settled,
            window=view.frame.window,
            changed=view.changed,
            error=view.error,
            ended=view.ended,
            messages=tuple(view.messages),
            widgets=None if view.widgets is None else tuple(view.widgets),
        )

    def _saved(self, picture: Image.Image, name: str) -> str:
        path = self._episode.run.folder / f"{name}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(to_png(picture))
        return str(path)
