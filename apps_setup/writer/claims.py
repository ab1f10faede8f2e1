"""What may change in a text document besides the work."""

from itertools import pairwise
from typing import Any

from wgym_desktop.apps_setup.office import parts, readable
from wgym_desktop.sdk import ANY, FactPath, Facts, Free, one_of

_OF_A_BLANK = {
    *("text", "style", "heading level", "other formatting"),
    *("bold", "italic", "size", "typeface", "aligned"),
}


def is_blank(thing: Facts) -> bool:
    return "text" in thing and not thing["text"].strip()


def _only_spaces(now: Facts | None, before: Facts | None, _: Facts) -> bool:
    return all(
        isinstance(each, dict) and is_blank(each) and each.keys() <= _OF_A_BLANK
        for each in (now, before)
        if each
    )


def _is_no_stray_heading(path: FactPath, now: Facts, _: Facts) -> bool:
    """A manual break before a heading leaves an empty one behind, at the foot of the page before."""
    body = now.get("Body", {})
    at_breaks = [name for name, below in pairwise(parts(body)) if "master" in body[below]]
    return path[1] in at_breaks or path[1] not in parts(body) or "heading level" not in body[path[1]]


TYPED = readable(9, 12)
"""For words that are typed or pasted among others."""
_PLAIN_STYLE = one_of("Table Contents", "Table Heading", "Standard", "Text body", "Preformatted Text")


def typed_cell(text: Any) -> Facts:
    return {"text": text, "text formatting": TYPED | {"style": _PLAIN_STYLE}, "other formatting": ANY}


HARMLESS = [
    Free(("Body", "*"), "An empty line says nothing.", _only_spaces, where=_is_no_stray_heading),
    Free(("**", "bookmarks"), "They do not show."),
]
