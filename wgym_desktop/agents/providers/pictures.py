"""Pictures inside a request: encoded for the wire when it is sent, and named by hash when it is recorded."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wgym_desktop.common.nested import map_values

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


class RequestLog:
    """Each request as its difference from the last, or a long run would store its history 400 times."""

    def __init__(self, history_field: str) -> None:
        self._field = history_field
        self._history: list[Json] = []
        self._options: Json | None = None

    def add(self, request: Json) -> Json:
        options = map_values(request, Picture, lambda picture: f"blob:{picture.digest}")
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
