"""The person at the terminal, for a model's questions and safety checks."""

import concurrent.futures
import sys
import threading
from collections.abc import Callable

from wgym_desktop.cli.output import say


class TerminalPerson:
    def answer(self, question: str, stopped: Callable[[], bool]) -> str | None:
        return (
            _prompt(f"The agent asks: {question}\nYour answer, or nothing to end the run:", stopped) or None
        )

    def follow_up(self, answer: str | None, stopped: Callable[[], bool]) -> str | None:
        return _prompt("What should it do next? Press Enter alone to finish.", stopped) or None

    def approve(self, check: str, stopped: Callable[[], bool]) -> bool:
        return _prompt(f"Safety check: {check}\nGo ahead? [y/N]", stopped).lower() in ("y", "yes")


def at_terminal() -> TerminalPerson | None:
    return TerminalPerson() if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() else None


def _prompt(text: str, stopped: Callable[[], bool]) -> str:
    if sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # A stray "y" typed earlier approves nothing.
    say(text, colour="yellow", err=True)
    line: concurrent.futures.Future[bytes] = concurrent.futures.Future()
    # Unbuffered, so that a read abandoned at Ctrl+C holds no lock when Python exits.
    terminal = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
    threading.Thread(target=lambda: line.set_result(terminal.readline()), daemon=True).start()
    while not concurrent.futures.wait([line], timeout=0.05).done:
        if stopped():
            return ""
    return line.result().decode(errors="replace").strip()
