"""What Writer and Impress share: menus, and goals for text that may be formatted as the agent likes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wgym_desktop.checkers.keyed import ORDER
from wgym_desktop.sdk import ANY, Click, Expect, Facts, Match, OracleStep, Point, Say

Steps = list[OracleStep]


@dataclass(frozen=True)
class Menus:
    """They are clicked by position, on a 1440x900 screen: finding a name in the main window is slow."""

    main: Expect
    places: Mapping[str, Sequence[Point]]

    def choose(self, path: str, *, opens: str = "") -> Steps:
        clicks = (Click(x=x, y=y) for x, y in self.places[path])
        return [Say(f"Choose {path}."), *clicks, Expect(opens) if opens else self.main]


def _is_dark(colour: Any) -> bool:
    """A list has one entry for each piece of the text."""
    pieces = colour if isinstance(colour, list) else [colour]
    return all(sum(bytes.fromhex(each[1:7])) < 500 for each in pieces)


def readable(smallest: int, largest: int) -> Facts:
    """For words that were typed or pasted on a light ground. Sizes are in points."""

    def is_sized(size: Any) -> bool:
        pieces = [each.partition(":")[0] for each in size] if isinstance(size, list) else [size]
        return all(smallest <= float(each) <= largest for each in pieces)

    return {
        **dict.fromkeys(("bold", "italic", "aligned", "typeface", "other formatting"), ANY),
        "size": Match(f"{smallest} to {largest} points", is_sized, optional=True),
        "colour": Match("a dark colour", _is_dark, optional=True),
        "hidden": None,
    }


def parts(thing: Facts | None) -> list[str]:
    """The names of a body's paragraphs, a table's rows or a row's cells, in their order."""
    names = [
        name for name, each in (thing or {}).items() if isinstance(each, dict) and name != "text formatting"
    ]
    order = (thing or {}).get(ORDER, names)
    return [name for name in order if name in names]
