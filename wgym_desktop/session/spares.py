"""The spares of one window, environment or trial: which are wanted, and which one a session takes."""

import atexit
import contextlib
import sys
import threading
import weakref
from collections.abc import Iterable, Iterator

from wgym_desktop.model.events import Progress
from wgym_desktop.session.episode import Episode
from wgym_desktop.session.restoring import RestorePoint
from wgym_desktop.session.spare import Spare, Target

BUDGET_MB = 2048
"""For all the desktops that one owner has parked."""


class Spares:
    """Any thread may call. One of its own moves the spares in turn, and ends them."""

    def __init__(self) -> None:
        self._wanted: list[Spare] = []
        self._unwanted: list[Spare] = []
        self._moving: Spare | None = None
        self._thread: threading.Thread | None = None
        self._changed = threading.Condition()
        _all.add(self)

    @property
    def ready(self) -> list[Target]:
        return [each.target for each in self._wanted if each.is_ready and each is not self._moving]

    @property
    def parked_mb(self) -> int:
        return sum(each.parked_mb for each in self._wanted)

    def want(self, *targets: Target) -> None:
        """The first matters most. Each gets the nearest spare on the way to it, and the rest are ended."""
        with self._changed:
            free, self._wanted = self._wanted, []
            for target in targets:
                is_repeated = any(_same(target, each.target) for each in self._wanted)
                if sys.platform == "linux" and target.config.desktop == "sandbox" and not is_repeated:
                    self._wanted.append(spare := _nearest(free, target) or Spare(target))
                    spare.target, free = target, [each for each in free if each is not spare]
            self._end(free)

    @contextlib.contextmanager
    def taken_for(self, episode: Episode, start: RestorePoint | None) -> Iterator[Episode | None]:
        """The spare that is nearest to where the episode begins, for it to open from. It is used once."""
        with self._changed:
            fitting = [each for each in self._wanted if each.fits(episode.run.header, start)]
            spare = max(fitting, key=lambda each: each.target.step, default=None)
            if spare:
                self._wanted.remove(spare)
        if spare is None:
            self.close()  # The app may be about to be installed anew, and a spare keeps it from that.
            yield None
            return
        try:
            self._wait_for(spare, episode)
            yield None if episode.should_stop() else spare.woken()
        finally:
            with self._changed:
                self._end([spare])

    def close(self) -> None:
        """Returns once every spare has ended. More may be wanted afterwards."""
        with self._changed:
            ending, self._wanted = self._wanted, []
            for spare in ending:
                spare.cancel()
            self._changed.wait_for(lambda: not self._unwanted and self._moving not in ending)
        for spare in ending:
            spare.close()

    def _wait_for(self, spare: Spare, episode: Episode) -> None:
        spare.is_awaited, shown = True, None
        while spare is self._moving and not episode.should_stop():
            if (progress := spare.progress) is not shown:
                shown = progress
                episode.announce(Progress("Restoring", progress.fraction) if progress.fraction else progress)
            with self._changed:
                self._changed.wait_for(lambda: spare is not self._moving, timeout=0.05)

    def _end(self, spares: Iterable[Spare]) -> None:
        for spare in spares:
            spare.cancel()
            self._unwanted.append(spare)
        if self._thread is None and (self._unwanted or self._behind()):
            self._thread = threading.Thread(target=self._work, name="spares", daemon=True)
            self._thread.start()

    def _behind(self) -> Spare | None:
        return next((each for each in self._wanted if not (each.is_ready or each.has_failed)), None)

    def _work(self) -> None:
        """It ends when there is nothing to do, so parked spares have no thread."""
        while True:
            with self._changed:
                ending = next(iter(self._unwanted), None)
                self._moving = moving = None if ending else self._behind()
                self._changed.notify_all()
                if not (ending or moving):
                    self._thread = None
                    return
                room = BUDGET_MB - self.parked_mb + (moving.parked_mb if moving else 0)
            if moving:
                moving.move(room)
            elif ending:
                ending.close()
                self._unwanted.remove(ending)


_all = weakref.WeakSet[Spares]()


@atexit.register
def _close_all() -> None:
    for spares in list(_all):
        spares.close()


def _same(one: Target, other: Target) -> bool:
    return one.leads_to(other) and other.leads_to(one)


def _nearest(spares: Iterable[Spare], target: Target) -> Spare | None:
    """One that has failed is not tried again at the same target."""
    on_the_way = [
        each
        for each in spares
        if not each.is_stale
        and (_same(each.target, target) if each.has_failed else each.target.leads_to(target))
    ]
    return max(on_the_way, key=lambda each: each.target.step, default=None)
