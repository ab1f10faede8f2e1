"""A session on a thread of its own, so that a person can take over while its caller is busy elsewhere."""

import atexit
import threading
from concurrent.futures import Future

from wgym_desktop.model.events import Ending
from wgym_desktop.model.results import Verdict
from wgym_desktop.session.caller import Caller
from wgym_desktop.session.session import Session
from wgym_desktop.session.spares import Spares


class BackgroundSession:
    """Opens the episode at once, and grades it as soon as it ends."""

    def __init__(self, session: Session, spares: Spares | None = None) -> None:
        assert isinstance(session.agent, Caller)
        self.caller = session.agent
        self.episode = session.episode
        self.verdict: Future[Verdict] = Future()
        self.verdict.set_running_or_notify_cancel()
        atexit.register(self.close)
        threading.Thread(target=self._play, args=[session, spares], name="episode", daemon=True).start()

    def finish(self, reason: Ending = "done", detail: str = "") -> Verdict:
        self.caller.end(reason, detail)
        return self.verdict.result()

    def close(self) -> None:
        """Cuts short whatever is going on, and returns once the run is graded."""
        self.episode.stop()
        self.verdict.exception()

    def _play(self, session: Session, spares: Spares | None) -> None:
        try:
            self.verdict.set_result(session.run(spares=spares))
        except BaseException as error:
            self.episode.end("our_error", repr(error))
            self.caller.hang_up()
            self.verdict.set_exception(error)
        atexit.unregister(self.close)
