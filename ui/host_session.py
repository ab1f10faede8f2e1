"""An episode on the user's own screen, with the overlay and the control bar but no main window."""

import concurrent.futures
from collections.abc import Callable
from typing import TypeVar

from wgym_desktop.session.episode import Episode
from wgym_desktop.ui.host_controls import HostControls
from wgym_desktop.ui.qt import run_until, start_qt

T = TypeVar("T")


def supervise(episode: Episode, work: Callable[[], T]) -> T:
    application = start_qt()
    controls = HostControls(episode)
    with concurrent.futures.ThreadPoolExecutor(1) as executor:
        outcome = executor.submit(work)
        run_until(application, outcome.done)
        controls.close()
    return outcome.result()
