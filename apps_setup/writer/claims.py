"""What may change in a text document besides the work."""

from typing import Any

from wgym_desktop.apps_setup.office import readable
from wgym_desktop.sdk import ANY, Facts, Free, one_of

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


TYPED = readable(14)
"""For words that are typed or pasted among others."""
_PLAIN_STYLE = one_of("Table Contents", "Table Heading", "Standard", "Text body", "Preformatted Text")


def typed_cell(text: Any) -> Facts:
    return {"text": text, "text formatting": TYPED | {"style": _PLAIN_STYLE}, "other formatting": ANY}


HARMLESS = [
    Free(("Body", "*"), "An empty line says nothing.", _only_spaces),
    Free(("**", "bookmarks"), "They do not show."),
]
