"""Resistances in any spelling, the legend, and the position file."""

import re
from collections.abc import Sequence
from math import isclose

from wgym_desktop.apps_setup.kicad.regulator import BOARD, LEGEND_AT, NAME
from wgym_desktop.sdk import ANY, Claim, Facts, Goal, Match, New, like, near, only

_RESISTANCE = re.compile(r"(\d+(?:[.,]\d+)?)([rk]?)(\d*)(?:ω|ohms?)?")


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


def positions_listed(references: Sequence[str]) -> Claim:
    """These parts alone, as the saved board has them. KiCad names the list for the sides that are in it."""

    def goal(now: Facts, start: Facts, board: Facts) -> Goal:
        origin, parts = board["Setup"].get("drill and place origin", (0, 0)), board.get("Parts", {})
        rows = {name: {"Ref": name} | _row(parts[name], *origin) for name in references if name in parts}
        return only({"Rows": rows, "Columns": ANY}, within=0.001)

    top, both = (f"output/{NAME}-{sides}-pos.csv" for sides in ("top", "all"))
    return Claim(top, goal, using=[BOARD], also=[both], misnamed="*.pos")


def _row(part: Facts, left: float, bottom: float) -> Facts:
    """With y upward."""
    (x, y), angle, value = part["at"], part["angle"], part.get("value", "")
    return {
        "Val": float(value) if re.fullmatch(r"\d+(\.\d+)?", value) else like(value),
        "Package": part["footprint"].rpartition(":")[2],
        "PosX": x - left,
        "PosY": bottom - y,
        "Rot": angle - 360 * (angle > 180),
        "Side": "top",
    }
