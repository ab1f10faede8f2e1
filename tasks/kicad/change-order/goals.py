"""Resistances in any spelling, the legend, and the position file."""

import re
from collections.abc import Iterator, Sequence
from math import dist, isclose

from wgym_desktop.apps_setup.kicad.regulator import BOARD, LEGEND_AT, NAME
from wgym_desktop.checkers.kicad_pcb.geometry import Point
from wgym_desktop.checkers.kicad_pcb.shapes import lettering, pads
from wgym_desktop.sdk import ANY, Claim, Facts, Goal, Match, New, faultless, like, near, only

_RESISTANCE = re.compile(r"(\d+(?:[.,]\d+)?)([rk]?)(\d*)(?:ω|ohms?)?")
_RETYPED_WITHIN = 2.5
"""In millimetres, as near as a text is placed by eye."""


def resistance(ohms: int, marked: str) -> Match:
    """4700, 4.7k, 4k7 and 4.7 kΩ are alike."""

    def test(value: str) -> bool:
        match = _RESISTANCE.fullmatch("".join(value.lower().split()))
        if not match or (match[3] and not match[1].isdigit()):
            return False
        number = f"{match[1]}.{match[3]}" if match[3] else match[1].replace(",", ".")
        return isclose(float(number) * (1000 if match[2] == "k" else 1), ohms)

    return Match(marked, test)


def legend(old: str, new: str) -> Claim:
    """It may be typed afresh, in about the same place and size, and anchored at any corner."""
    text = {
        "text": like(new),
        "size": near((1.2, 1.2), 0.4),
        "thickness": near(0.2, 0.12),
        "justify": Match("not mirrored", lambda words: "mirror" not in words, optional=True),
    } | dict.fromkeys(("bold", "italic"), ANY)

    def goal(now: Facts, start: Facts) -> Goal:
        def faults(at: Point) -> Iterator[str]:
            for each in now["Drawings"]["F.SilkS"].values():
                if each.get("at") == at and "text" in each:
                    box = lettering(each)
                    if (off := dist(box.centroid.coords[0], LEGEND_AT)) > _RETYPED_WITHIN:
                        yield f"it {off:.1f} mm away"
                    yield from (f"it on {pad.name}" for pad in pads(now) if pad.shape.intersects(box))

        place = {"at": faultless("the old legend's place, off the pads", faults)}
        return {"Drawings": {"F.SilkS": {old: None, New("the new legend"): text | place}}}

    return Claim(BOARD, goal)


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
