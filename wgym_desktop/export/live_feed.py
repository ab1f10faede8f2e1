"""What the live page is told of an episode. Any thread may ask."""

import io
import threading
import time
import zlib

from wgym_desktop.diagnosis.words import log_text
from wgym_desktop.export.page import as_json
from wgym_desktop.export.page_data import Data, PictureIndex, overlay_data, run_data
from wgym_desktop.model.actions import describe
from wgym_desktop.model.events import HUMAN, Checked, Event, Pending, Progress, Round, Step
from wgym_desktop.model.frame import to_image
from wgym_desktop.model.overlay import overlay_for
from wgym_desktop.model.shorthand import to_line
from wgym_desktop.runs.privacy import path_hider
from wgym_desktop.runs.run import Run
from wgym_desktop.session.episode import Episode

_TICK_SECONDS = 0.1
_TICKS_HELD = 20
"""A request waits this long for news. The page asks again at once, as a hidden tab's timers barely run."""
_LOG_BYTES = 20_000


class Feed:
    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.index = PictureIndex()
        self._building = threading.Lock()
        self._progress: Progress | None = None
        header = episode.run.header
        # Whoever plays from a shell is handed the address, and on the host the agent may see the page.
        self._withholds = header.agent in ("shell", HUMAN) or header.desktop == "host"
        self.takes_help = not self._withholds
        episode.listeners.append(self._hear)

    def news(self, *, seen: str, events: int, steps: int) -> str:
        """For a page that is at the version `seen`, and has that many events and steps."""
        for _ in range(_TICKS_HELD):
            time.sleep(_TICK_SECONDS)
            if self._version() != seen:
                break
        version, run = self._version(), self._visible_run()
        news = {"version": version, "events": len(run.events), "live": self._present(run)}
        if len(run.events) != events:
            first = max(0, steps - 1)  # The last may have gained a note.
            with self._building:
                news |= {"run": run_data(run, self.index, first_step=first), "first": first}
        return as_json(news | {"pictures": len(self.index.pictures)}, path_hider([run]))

    def screen(self, seen: str) -> tuple[str, bytes]:
        """A version and a JPEG, which is empty if nothing has changed."""
        for _ in range(_TICKS_HELD):
            time.sleep(_TICK_SECONDS)
            pixels = self.episode.live_pixels()
            if pixels is not None and (version := str(zlib.crc32(pixels.tobytes()))) != seen:
                to_image(pixels).save(buffer := io.BytesIO(), "JPEG", quality=85)
                return version, buffer.getvalue()
            if self.episode.ending:
                break
        return seen, b""

    def _hear(self, event: Event) -> None:
        if isinstance(event, Progress | Step | Pending):
            self._progress = event if isinstance(event, Progress) else None

    def _visible_run(self) -> Run:
        """A copy, which holds still while it is read."""
        run = self.episode.run
        hidden = self._withholds and not run.ended
        events = [each for each in list(run.events) if not (hidden and isinstance(each, Checked))]
        return Run(run.folder, run.header, events)

    def _version(self) -> str:
        episode = self.episode
        present = (
            len(self._visible_run().events),
            episode.gate.state,
            episode.steering.pending,
            self._progress,
        )
        return str(zlib.crc32(ascii(present).encode()))

    def _present(self, run: Run) -> Data | None:
        """None once it has its verdict."""
        if run.verdict:
            return None
        episode, rounds = self.episode, run.all(Round)
        state, pending, progress = episode.gate.state, episode.steering.pending, self._progress
        last = next((each for each in reversed(run.events) if isinstance(each, Round | Step)), None)
        return {
            "paused": state.paused,
            "why": "" if self._withholds else state.why,
            "taken": state.taken_over,
            "stopping": state.stop_reason is not None or run.ended is not None,
            "withholds": self._withholds,
            "progress": progress and vars(progress),
            "reasoning": rounds[-1].reasoning if rounds else "",
            "thinking": isinstance(last, Step) and not (pending or progress or state.taken_over),
            "helps": self.takes_help,
            "lends": self.takes_help and run.has_begun,
            "held": to_line(pending.action) if pending and state.paused and state.holding else None,
            "next": pending and f"Next: {describe(pending.action)}",
            "overlay": pending
            and overlay_data(overlay_for(pending.action, pending.pointer), run.header.screen),
            "log": log_text(episode.app_log()[-_LOG_BYTES:]),
        }
