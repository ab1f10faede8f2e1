"""Pictures inside a request: encoded for the wire when it is sent, and named by hash when it is recorded."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Picture:
    png: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.png).hexdigest()

    def base64(self) -> str:
        return base64.b64encode(self.png).decode()

    def data_url(self) -> str:
        return f"data:image/png;base64,{self.base64()}"


Part = str | Picture


def with_pictures_as(value: Any, form: Callable[[Picture], object]) -> Any:
    match value:
        case Picture():
            return form(value)
        case dict():
            return {key: with_pictures_as(item, form) for key, item in value.items()}
        case list():
            return [with_pictures_as(item, form) for item in value]
    return value


def pictures_in(value: Any) -> Iterator[Picture]:
    if isinstance(value, Picture):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from pictures_in(item)


class RequestLog:
    """Each request as its difference from the last, or a long run would store its history 400 times."""

    def __init__(self, history_field: str) -> None:
        self._field = history_field
        self._history: list[Json] = []
        self._options: Json | None = None

    def add(self, request: Json) -> Json:
        options = with_pictures_as(request, lambda picture: f"blob:{picture.digest}")
        history = options.pop(self._field)
        pairs = zip(history, self._history, strict=False)
        kept = next(
            (n for n, (new, old) in enumerate(pairs) if new != old), min(len(history), len(self._history))
        )
        entry = {"field": self._field, "kept": kept, "added": history[kept:]}
        if options != self._options:
            entry["options"] = options
        self._history, self._options = history, options
        return entry
