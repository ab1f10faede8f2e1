"""Collects one round's trace while the agent works. Any of the agent's threads may write to it."""

import base64
import contextlib
import contextvars
import dataclasses
import hashlib
import io
import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from PIL import Image
from pydantic import JsonValue

from wgym_desktop.model.events import Mark, Usage
from wgym_desktop.model.frame import to_png
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.trace import Span, Trace

MAX_CHARACTERS = 4_000_000
MAX_PRINTED = 200_000
MAX_SPANS = 1000
MAX_PICTURES = 200
MAX_MARKS = 200
"""All are for one round."""

CUT = "… [cut, as the round's trace is full]"

_MAX_DEPTH = 30
_ENCODED = re.compile(r"(?:data:image/\w+;base64,|(?=iVBORw0KGgo|/9j/4))([\w+/=\s-]{60,})")

_inside: contextvars.ContextVar["OpenSpan | None"] = contextvars.ContextVar("span", default=None)


class OpenSpan:
    """What `turn.span` gives. The agent sets `output`, and perhaps `usage` and `model`."""

    def __init__(self, tracer: "Tracer", name: str, parent: "OpenSpan | None") -> None:
        self.output: object = None
        self.usage: Mapping[str, float] | None = None
        self.model: str | None = None
        self.tracer, self.parent = tracer, parent
        self.fields: dict[str, Any] = {"name": str(name)[:200], "start": tracer.seconds, "pictures": []}

    def attach(self, picture: Image.Image | bytes | str) -> None:
        """A PIL image, the bytes of an image file, or those in base64."""
        self.fields["pictures"].append(str(self.tracer.plain(picture)))

    def keep(self, **values: object) -> None:
        """Copies them now, as the agent may go on to change them."""
        self.fields |= {name: self.tracer.plain(value) for name, value in values.items()}

    def end(self, error: str | None = None) -> None:
        self.keep(output=self.output, error=error)
        self.fields["seconds"] = round(self.tracer.seconds - self.fields["start"], 3)
        self.fields["model"] = self.model and str(self.model)
        if self.usage is not None:
            if not (isinstance(self.usage, Mapping) and self.usage.keys() <= Usage.model_fields.keys()):
                raise TypeError(f"a span's usage is a dict with some of: {', '.join(Usage.model_fields)}")
            self.fields["usage"] = Usage.model_validate(self.usage)


class Tracer:
    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.pictures: dict[str, bytes] = {}
        """PNGs, by the names of their blobs."""
        self.widgets: Sequence[Widget] | None = None
        self._spans: list[OpenSpan] = []
        self._printed = ""
        self._logged = ""
        self._room = MAX_CHARACTERS
        self._began = time.monotonic()
        self._printing = threading.Lock()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def begin(self, name: str, parent: OpenSpan | None = None) -> OpenSpan:
        """With no parent, it is inside the `span` that is open, if any."""
        parent = parent or _inside.get()
        span = OpenSpan(self, name, parent if parent and parent.tracer is self else None)
        if len(self._spans) < MAX_SPANS:
            self._spans.append(span)
        return span

    @contextlib.contextmanager
    def span(self, name: str, input: object, attributes: Mapping[str, object]) -> Iterator[OpenSpan]:
        span, error = self.begin(name), None
        span.keep(input=input, attributes=attributes)
        outside = _inside.set(span)
        try:
            yield span
        except BaseException as raised:
            error = f"{type(raised).__name__}: {raised}"
            raise
        finally:
            _inside.reset(outside)
            span.end(error)

    def mark(self, label: object, box: Sequence[float]) -> None:
        """`box` is left, top, right and bottom, or else a point."""
        if len(box) not in (2, 4):
            raise ValueError("a mark takes box=(left, top, right, bottom) or point=(x, y)")
        left, top, right, bottom = (round(float(each)) for each in [*box, *box][:4])
        if len(self.marks) < MAX_MARKS:
            self.marks.append(Mark(label=str(label)[:200], box=(left, top, right, bottom)))

    def print(self, text: str, *, logged: str = "") -> None:
        """`logged` is a log record's message. A handler that goes on to print it does not repeat it."""
        with self._printing:
            if logged or not (self._logged and self._logged in text):
                self._printed += text
            self._logged = logged
            if len(self._printed) > 2 * MAX_PRINTED:
                self._printed = _ends_of(self._printed)

    def trace(self) -> Trace:
        """As it stands. A span that is still open has lasted until now."""
        children: dict[OpenSpan | None, list[OpenSpan]] = {}
        for span in list(self._spans):
            children.setdefault(span.parent, []).append(span)
        spans, waiting = [], [(each, 0) for each in reversed(children.get(None, []))]
        while waiting:
            span, depth = waiting.pop()
            unfinished = {"seconds": self.seconds - span.fields["start"], "error": "it had not finished"}
            spans.append(Span(depth=depth, **unfinished | span.fields))
            waiting += [(each, depth + 1) for each in reversed(children.get(span, []))]
        widgets = None if self.widgets is None else tuple(self.widgets)
        return Trace(spans=tuple(spans), printed=_ends_of(self._printed), widgets=widgets)

    def plain(self, value: Any, depth: int = 0) -> JsonValue:
        """Any value as JSON, with each picture in it stored. It never raises."""
        self._room -= 1
        try:
            return self._converted(value, depth)
        except Exception as error:
            return f"[this {type(value).__name__} could not be kept: {error}]"

    def _converted(self, value: Any, depth: int) -> JsonValue:
        if value is None or type(value) in (bool, int, float):
            return value  # type: ignore[no-any-return]
        if isinstance(value, str) and (encoded := _ENCODED.fullmatch(value)):
            value = base64.b64decode(encoded[1], altchars=b"-_")
        if isinstance(value, bytes | Image.Image):
            return self._picture(value)
        if hasattr(value, "model_dump"):  # An SDK's reply.
            value = value.model_dump(exclude_none=True)
        elif dataclasses.is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if not isinstance(value, Mapping | list | tuple | set):
            text, room = str(value), max(0, self._room)
            self._room -= len(text)
            return text if len(text) <= room else text[:room] + CUT
        if depth > _MAX_DEPTH or (depth and self._room < 0):
            return CUT
        if isinstance(value, Mapping):
            return {str(key): self.plain(each, depth + 1) for key, each in value.items()}
        return [self.plain(each, depth + 1) for each in value]

    def _picture(self, picture: bytes | Image.Image) -> str:
        if len(self.pictures) >= MAX_PICTURES:
            return CUT
        if not (isinstance(picture, bytes) and picture.startswith(b"\x89PNG")):
            image = Image.open(io.BytesIO(picture)) if isinstance(picture, bytes) else picture
            picture = to_png(image.convert("RGB"))
        self.pictures[digest := hashlib.sha256(picture).hexdigest()] = picture
        return f"blob:{digest}"


def _ends_of(text: str) -> str:
    """Whole lines, so that no secret is cut in two and then missed."""
    if len(text) <= MAX_PRINTED:
        return text
    head, tail = text[: MAX_PRINTED // 2].rpartition("\n")[0], text[-MAX_PRINTED // 2 :].partition("\n")[2]
    return f"{head}\n{CUT}\n{tail}"
