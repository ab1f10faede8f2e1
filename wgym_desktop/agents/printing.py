"""Keeps what an agent in this process prints or logs with its round. It is still printed as before."""

import contextlib
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from wgym_desktop.model.tracer import Tracer

_tracers: dict[int, Tracer | None] = {}
"""By the thread that is playing the round."""
_switching = threading.Lock()


def current_tracer() -> Tracer | None:
    """A thread that an agent started counts as its own, unless several agents are at work."""
    tracers = dict(_tracers)
    return tracers.get(threading.get_ident(), next(iter(tracers.values())) if len(tracers) == 1 else None)


@contextlib.contextmanager
def printing_into(tracer: Tracer | None) -> Iterator[None]:
    """With no tracer, for an import: a logger that takes hold of a stream then gets one that is heard."""
    with _switching:
        _tracers[threading.get_ident()] = tracer
        for name in ("stdout", "stderr"):
            if (stream := getattr(sys, name)) and not isinstance(stream, _HeardStream):
                setattr(sys, name, _HeardStream(stream))
        # A handler would not do: with one in place, the agent's own basicConfig does nothing.
        if not isinstance(factory := logging.getLogRecordFactory(), _HeardRecords):
            logging.setLogRecordFactory(_HeardRecords(factory))
    try:
        yield
    finally:
        with _switching:
            del _tracers[threading.get_ident()]
            for name in () if _tracers else ("stdout", "stderr"):
                if isinstance(stream := getattr(sys, name), _HeardStream):
                    setattr(sys, name, stream.stream)
            if not _tracers and isinstance(factory := logging.getLogRecordFactory(), _HeardRecords):
                logging.setLogRecordFactory(factory.make)


class _HeardStream:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> Any:
        written = self.stream.write(text)
        if tracer := current_tracer():
            tracer.print(text)
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class _HeardRecords:
    def __init__(self, make: Callable[..., logging.LogRecord]) -> None:
        self.make = make

    def __call__(self, *arguments: Any, **named: Any) -> logging.LogRecord:
        record = self.make(*arguments, **named)
        with contextlib.suppress(Exception):  # Logging reports a bad format by itself.
            if tracer := current_tracer():
                text = logging.Formatter("%(levelname)s %(name)s: %(message)s").format(record)
                tracer.print(f"{text}\n", logged=record.getMessage())
        return record
