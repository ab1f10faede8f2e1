"""The signals that ask wgym to stop: Ctrl+C, a plain kill, and a terminal or SSH session that has closed."""

import signal
from collections.abc import Callable


def on_stop(handler: Callable[[int], object]) -> None:
    """Under nohup, a closed terminal stays ignored."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda sent, _frame: handler(sent))


def stop_gracefully(stop: Callable[[], object]) -> None:
    """A second Ctrl+C or kill ends wgym at once. A second hang-up does not: a terminal often sends two."""

    def handle(number: int) -> None:
        signal.signal(number, signal.SIG_DFL if number in (signal.SIGINT, signal.SIGTERM) else signal.SIG_IGN)
        stop()

    on_stop(handle)


def interrupt() -> None:
    raise KeyboardInterrupt
