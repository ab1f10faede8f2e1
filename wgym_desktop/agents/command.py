"""A user's own agent as any program: `cmd:COMMAND`. Each turn is one JSON line in, and one back."""

import base64
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from subprocess import PIPE

from PIL import Image

from wgym_desktop.agents.own import plain_past, to_reply
from wgym_desktop.common.secrets import redacted
from wgym_desktop.model.agent import Past, Reply, Turn
from wgym_desktop.model.errors import AgentError, InputError
from wgym_desktop.model.frame import to_png
from wgym_desktop.model.tracer import Tracer

MAX_LINE = 16 * 2**20
_GRACE_SECONDS = 2
_ROUND_ENDS = b"\0wgym\n"
"""Written to the program's own standard error, behind all that it has printed there."""


class CommandAgent:
    def __init__(self, command: str) -> None:
        try:
            self._argv = shlex.split(command)
        except ValueError as error:
            raise InputError(f"cmd: the command cannot be split into words: {error}") from None
        if not self._argv:
            raise InputError("write that agent as cmd:COMMAND")
        if shutil.which(self._argv[0]) is None:
            raise InputError(f"cmd: there is no program {self._argv[0]!r} that can be run")
        self._process: subprocess.Popen[bytes] | None = None
        self._past: list[dict[str, object]] = []
        self._tracer = Tracer()
        self._heard_all = threading.Semaphore(0)

    def act(self, turn: Turn) -> Reply:
        self._tracer = turn.tracer
        process = self._process = self._process or self._start()
        try:
            return self._exchange(process, turn)
        finally:
            with contextlib.suppress(ValueError):  # It was closed meanwhile.
                self._errors.write(_ROUND_ENDS)
                self._heard_all.acquire(timeout=_GRACE_SECONDS)

    def restore(self, past: Past) -> bool:
        """Nothing says whether the program reads it, so it gets a recap too."""
        self._past = plain_past(past)
        return False

    def _exchange(self, process: "subprocess.Popen[bytes]", turn: Turn) -> Reply:
        assert process.stdin and process.stdout
        past, self._past = self._past, []
        with contextlib.suppress(BrokenPipeError):  # Its exit status says more.
            process.stdin.write(json.dumps(_as_json(turn) | {"past": past}).encode() + b"\n")
            process.stdin.flush()
        while line := process.stdout.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise AgentError(f"it printed a line longer than {MAX_LINE // 2**20} MB")
            try:
                answer = json.loads(line)
            except (ValueError, RecursionError) as error:
                if line.lstrip().startswith(b"{"):
                    raise AgentError(f"its reply is not valid JSON ({error}): {line[:200]!r}") from None
                answer = None
            if isinstance(answer, dict | list):
                return to_reply(answer, turn.tracer)
            # Libraries print where they please, and that is no reason to fail.
            self._pass_on(line)
        raise AgentError(f"it ended with status {process.wait()} and no reply")

    def _start(self) -> "subprocess.Popen[bytes]":
        reading, writing = os.pipe()
        self._errors = os.fdopen(writing, "wb", buffering=0)
        self._printing = threading.Thread(target=self._listen, args=[reading], daemon=True)
        self._printing.start()
        try:
            # In a session of its own, so that Ctrl+C is a stop and not the agent's crash.
            return subprocess.Popen(
                self._argv, stdin=PIPE, stdout=PIPE, stderr=writing, start_new_session=True
            )
        except OSError as error:
            self._errors.close()
            raise AgentError(f"{self._argv[0]} cannot be run: {error.strerror}") from None

    def _listen(self, reading: int) -> None:
        with os.fdopen(reading, "rb") as lines:
            for line in lines:
                self._pass_on(line.removesuffix(_ROUND_ENDS))
                if line.endswith(_ROUND_ENDS):
                    self._heard_all.release()

    def _pass_on(self, line: bytes) -> None:
        self._tracer.print(text := redacted(line.decode(errors="replace")))
        print(text, end="", file=sys.stderr)

    def close(self) -> None:
        """The end of its input is its cue to exit."""
        if self._process is None:
            return
        assert self._process.stdin
        # The raw pipe, as the buffer's lock may be held by a write that the program is not reading.
        self._process.stdin.raw.close()  # type: ignore[attr-defined]
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)  # With its children.
            self._process.wait()
        self._errors.close()
        self._printing.join(_GRACE_SECONDS)  # A child of its own may keep the pipe open.


def _as_json(turn: Turn) -> dict[str, object]:
    results = [
        {
            "error": result.error,
            "picture": result.picture and _base64(result.picture),
            "during": [_base64(picture) for picture in result.during],
        }
        for result in turn.results
    ]
    return {
        "instruction": turn.instruction,
        "round": turn.round,
        "screenshot": _base64(turn.screenshot),
        "screen": turn.frame.screen,
        "pointer": turn.frame.pointer,
        "window": turn.window,
        "results": results,
        "messages": turn.messages,
        "params": dict(turn.params),
        "guide": [
            {"text": part} if isinstance(part, str) else {"picture": _base64(part)}
            for part in (turn.guide if turn.round == 1 else ())
        ],
    }


def _base64(image: Image.Image) -> str:
    return base64.b64encode(to_png(image)).decode()
