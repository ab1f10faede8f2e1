"""The agent's own thread, so that a stop need not wait for a model or for a debugger."""

import concurrent.futures
import queue
import threading
import traceback
from collections.abc import Callable

from wgym_desktop.model.agent import Agent, Reply, Turn
from wgym_desktop.model.errors import never

CLOSE_SECONDS = 30


class AgentThread:
    """One thread for the whole episode, since some of what agents open may not cross threads.

    It is a daemon, which no executor's is: an agent that never answers must not keep wgym from exiting.
    """

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._turns: queue.SimpleQueue[tuple[Turn, concurrent.futures.Future[Reply]] | None] = (
            queue.SimpleQueue()
        )
        threading.Thread(target=self._think, name="agent", daemon=True).start()

    def ask(
        self, turn: Turn, meanwhile: Callable[[], object] = never
    ) -> concurrent.futures.Future[Reply] | None:
        """The finished call, or None if the episode stopped first. `meanwhile` is called often."""
        future: concurrent.futures.Future[Reply] = concurrent.futures.Future()
        self._turns.put((turn, future))
        while not concurrent.futures.wait([future], timeout=0.02).done:
            if turn.stopped():
                return None
            meanwhile()
        return future

    def close(self) -> None:
        """On a thread of its own too, since an agent that hangs may hold what its `close` waits for."""
        self._turns.put(None)
        closing = threading.Thread(target=self._close_agent, name="closing the agent", daemon=True)
        closing.start()
        closing.join(CLOSE_SECONDS)

    def _close_agent(self) -> None:
        try:
            getattr(self._agent, "close", lambda: None)()
        except Exception:
            traceback.print_exc()  # Its work is done, and still deserves a verdict.

    def _think(self) -> None:
        while job := self._turns.get():
            turn, future = job
            try:
                future.set_result(self._agent.act(turn))
            except BaseException as error:
                future.set_exception(error)


def agents_traceback(error: BaseException) -> str:
    """Without the frames of ours that led to the agent's code."""
    summary = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in summary.stack if "wgym_desktop" not in frame.filename]
    summary.stack[:] = theirs or summary.stack
    return "".join(summary.format()).strip()
