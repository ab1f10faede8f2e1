"""One HTML file that plays a run, or two side by side. It asks the network for nothing."""

import base64
import functools
import hashlib
import html
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from wgym_desktop.common.secrets import redacted
from wgym_desktop.diagnosis.words import LOOKS
from wgym_desktop.export.page_data import Data, PictureIndex, comparison_data, run_data
from wgym_desktop.export.page_pictures import encoded
from wgym_desktop.model import colours, marks
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.privacy import path_hider
from wgym_desktop.runs.run import Run

BYTES_PER_STEP = 95_000
"""So 100 steps stay under 10 MB. A shorter run has the room of 100."""
_LEAST_FOR_FRAMES = 5_000_000
"""However much a model has written."""

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("dom", "pictures", "viewer", "timeline", "player", "side", "steering", "live", "main")


def page_of(runs: Sequence[Run], report: Callable[[Progress], None], *, trace: bool = True) -> bytes:
    index, hide = PictureIndex(), path_hider(runs)
    comparison = comparison_data(runs[0], runs[1], trace=trace) if len(runs) > 1 else None
    data = {
        "comparison": comparison,
        "runs": [run_data(run, index, trace=trace and not comparison) for run in runs],
    }
    title, text = hide(runs[0].header.title), as_json(data, hide)
    room = BYTES_PER_STEP * max(100, sum(len(run.steps) - 1 for run in runs))
    room -= len(document(title, text)) + 8 * len(index.pictures)
    # Base64 makes four bytes of three, and each picture has its padding and quotes.
    pictures = encoded(index.pictures, max(room, _LEAST_FOR_FRAMES) * 3 // 4, report)
    return document(title, text, pictures)


def as_json(data: Data, hide: Callable[[str], str]) -> str:
    """ASCII with no `<`, so that no text can end the element that holds it."""

    def shared(value: object) -> object:
        match value:
            case str():
                return hide(value)
            case float():
                return round(value, 1)
            case dict():
                return {key: shared(each) for key, each in value.items()}
            case list() | tuple():
                return list(map(shared, value))
        return value

    return json.dumps(shared(redacted(data)), separators=(",", ":")).replace("<", r"\u003c")


def document(title: str, data: str | None, pictures: Sequence[bytes] = ()) -> bytes:
    """With no data, it is the live page, which asks its own server for it."""
    style, script = _style(), _script()
    sources = "img-src data:" if data else "img-src data: blob:; connect-src 'self'"
    page = (_ASSETS / "page.html").read_text("utf-8")
    return page.format(
        policy=content_policy(script, style, sources),
        title=html.escape(title),
        style=style,
        script=script,
        data=data or "null",
        pictures=json.dumps([base64.b64encode(each).decode() for each in pictures], separators=(",", ":")),
    ).encode(errors="replace")


def colour_variables() -> str:
    light, dark = (
        ":root{" + "".join(f"--{name}:{colour};" for name, colour in vars(theme).items()) + "}"
        for theme in (colours.LIGHT, colours.DARK)
    )
    return f"{light}\n@media (prefers-color-scheme: dark){{{dark}}}\n"


@functools.cache
def _style() -> str:
    return colour_variables() + (_ASSETS / "page.css").read_text("utf-8")


@functools.cache
def _script() -> str:
    shared = f"const LOOKS = {json.dumps(LOOKS)}, GLIDE_MS = {marks.GLIDE_SECONDS * 1000};"
    parts = [(_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS]
    return "\n".join(['"use strict";', shared, *parts])


def content_policy(script: str, style: str, sources: str) -> str:
    """A page may run only this script and this style, and load only from `sources`."""
    own = f"script-src {_source_hash(script)}; style-src {_source_hash(style)}"
    return f"default-src 'none'; {own}; base-uri 'none'; form-action 'none'; {sources}"


def _source_hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
