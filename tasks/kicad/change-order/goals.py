"""Resistances in any spelling, the legend, and the position file."""

import re
from collections.abc import Sequence
from math import isclose

from wgym_desktop.apps_setup.kicad.exports import not_misnamed
from wgym_desktop.apps_setup.kicad.regulator import BOARD, LEGEND_AT, NAME
from wgym_desktop.sdk import (
    ANY,
    AllOf,
    Check,
    Claim,
    Facts,
    Goal,
    Match,
    New,
    Result,
    Snapshot,
    like,
    near,
)

_RESISTANCE = re.compile(r"(\d+(?:[.,]\d+)?)([rk]?)(\d*)(?:ω|ohms?)?")
_LISTS = [f"output/{NAME}-{sides}-pos.csv" for sides in ("top", "all")]


def resistance(ohms: int, marked: str) -> Match:
    """4700, 4.7k, 4k7 and 4.7 kΩ are alike."""

    def test(value: str) -> bool:
        match = _RESISTANCE.fullmatch("".join(value.lower().split()))
        if not match or (match[3] and not match[1].isdigit()):
            return False
        number = f"{match[1]}.{match[3]}" if match[3] else match[1].replace(",", ".")
        return isclose(float(number) * (1000 if match[2] == "k" else 1), ohms)

    return Match(marked, test)


def legend(old: str, new: str) -> Goal:
    """It may be typed afresh, in about the same place and size."""
    text = {
        "text": like(new),
        "at": near(LEGEND_AT, 8),
        "size": near((1.2, 1.2), 0.4),
        "thickness": near(0.2, 0.12),
        "justify": Match("not mirrored", lambda words: "mirror" not in words, optional=True),
    } | dict.fromkeys(("bold", "italic"), ANY)
    return {"Drawings": {"F.SilkS": {old: None, New("the new legend"): text}}}


def positions_listed(references: Sequence[str]) -> Check:
    """These parts alone, as the saved board has them. KiCad names the list for the sides that are in it."""

    def goal(now: Facts, start: Facts, board: Facts) -> Goal:
        origin = board["Setup"].get("drill and place origin", (0, 0))
        rows = {
            name: _row(part, *origin) for name, part in board.get("Parts", {}).items() if name in references
        }
        return {"Rows": dict.fromkeys(now.get("Rows", ())) | rows}

    def check(now: Snapshot, start: Snapshot) -> Result:
        names = [name for name in _LISTS if (now.folder / name).exists()] or _LISTS[:1]
        lists = (Claim(name, goal, using=[BOARD]) for name in names)
        return AllOf(not_misnamed(names[0], "*.pos"), *lists)(now, start)

    return check


def _row(part: Facts, left: float, bottom: float) -> Goal:
    """With y upward."""
    (x, y), angle, value = part["at"], part["angle"], part.get("value", "")
    return {
        "Val": float(value) if re.fullmatch(r"\d+(\.\d+)?", value) else like(value),
        "Package": part["footprint"].rpartition(":")[2],
        "PosX": near(x - left, 0.001),
        "PosY": near(bottom - y, 0.001),
        "Rot": angle - 360 * (angle > 180),
        "Side": "top",
    }
