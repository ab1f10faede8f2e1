"""A driver with a thread of its own, so that a person can take over while its caller is busy elsewhere."""

import atexit
import contextlib
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from wgym_desktop.model.actions import Action, Invalid
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Ending
from wgym_desktop.model.results import Verdict
from wgym_desktop.session.attachment import offered
from wgym_desktop.session.driver import Driver, View
from wgym_desktop.session.episode import Episode, EpisodeOver

T = TypeVar("T")


class DriverThread:
    """Opens the episode at once, and grades it as soon as it ends. Calls are answered in order."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.verdict: Future[Verdict] = Future()
        self.verdict.set_running_or_notify_cancel()
        self._driver = Driver(episode)
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closing = threading.Lock()
        self._closed = False
        atexit.register(self.close)
        threading.Thread(target=self._play, name="episode", daemon=True).start()

    def look(self) -> Future[View]:
        return self.call(lambda: self._seen(self._driver.look))

    def act(
        self, actions: Sequence[Action | Invalid], reasoning: str, cancel: threading.Event
    ) -> Future[View]:
        return self.call(lambda: self._seen(lambda: self._driver.act(actions, reasoning, cancel.is_set)))

    def finish(self, reason: Ending = "done", detail: str = "") -> Verdict:
        self.call(lambda: self.episode.end(self.episode.gate.stop_reason or reason, detail))
        return self.verdict.result()

    def close(self) -> None:
        """Cuts short whatever is going on, and returns once the run is graded."""
        self.episode.stop()
        self.verdict.exception()

    def call(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()

        def answer() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    if not isinstance(error, WgymError):
                        self.episode.end("our_error", repr(error))
                    future.set_exception(error)

        with self._closing:
            if self._closed:
                answer()
            else:
                self._calls.put(answer)
        return future

    def _seen(self, work: Callable[[], View]) -> View:
        """An episode can end between calls. That is news like any other, unless the fault is ours."""
        episode, view = self.episode, None
        with contextlib.suppress(EpisodeOver):
            view = work()
        if episode.ending and (episode.ending.reason == "our_error" or not episode.run.steps):
            raise WgymError(episode.ending.summary)
        return view or self._driver.latest()

    def _play(self) -> None:
        episode = self.episode
        try:
            with offered(episode), episode:
                self._driver.open()
                self._driver.serve(self._answer_next)
            self.verdict.set_result(episode.finish())
        except BaseException as error:
            episode.end("our_error", repr(error))
            self.verdict.set_exception(error)
        atexit.unregister(self.close)
        with self._closing:
            self._closed = True
            while self._answer_next(0):
                pass

    def _answer_next(self, seconds: float) -> bool:
        try:
            answer = self._calls.get(timeout=seconds)
        except queue.Empty:
            return False
        answer()
        return True
