"""How each residue is drawn, in the words of one who looks at it."""

import colorsys
from collections import defaultdict
from collections.abc import Iterable, Sequence

from wgym_desktop.checkers.molecule.atoms import MAIN_CHAIN
from wgym_desktop.sdk import Facts

_REP_NAMES = "sticks spheres surface labels nb_spheres cartoon ribbon lines mesh dots dashes nonbonded"
REPS = {name: 1 << bit for bit, name in enumerate(_REP_NAMES.split())}

_HUES = {"red": 16, "orange": 46, "yellow": 75, "green": 160, "cyan": 200, "blue": 270, "magenta": 335}
"""Each name holds up to that many degrees."""
_SEE_THROUGH, _INVISIBLE = 0.3, 0.9
"""Transparencies."""
_PALE = 0.78
"""The brightness from which lettering cannot be read on white."""


def colour_name(colour: Sequence[float]) -> str:
    """What a person would call it, so that any shade will do."""
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    if value < 0.08:
        return "black"
    if saturation < 0.12:
        return "white" if value > 0.97 else "grey"
    return next((name for name, limit in _HUES.items() if hue * 360 < limit), "red")


def looks(rows: Iterable[Facts], background: str) -> Facts:
    """Copies of an atom, in several objects, are drawn in all of their ways at once."""
    members = defaultdict(list)
    for row in rows:
        members[row["atom"].key].append(row | {"drawn": _drawn(row, background)})
    return {key: _residue(each) for key, each in members.items()}


def _drawn(row: Facts, background: str) -> set[str]:
    """Of the ways that are switched on for an atom, those that put something on the screen."""
    look, is_bonded = row["look"], row["details"]["bonds"] > 0
    idle = {"dashes", *(("nonbonded", "nb_spheres") if is_bonded else ())}
    idle |= set() if look["guide"] else {"cartoon", "ribbon"}
    idle |= {rep for rep in REPS if look.get(f"{rep} transparency", 0) >= _INVISIBLE}
    ink = look["labels colour"]
    if ink and (
        colorsys.rgb_to_yiq(*ink)[0] > _PALE if background == "white" else colour_name(ink) == background
    ):
        idle.add("labels")
    drawn = {rep for rep, bit in REPS.items() if look["reps"] & bit} - idle
    if "surface" in drawn and look["surface transparency"] >= _SEE_THROUGH:
        drawn ^= {"surface", "see-through surface"}
    return drawn


def _residue(rows: Sequence[Facts]) -> Facts:
    """The side chain speaks for it, as figures often leave the main chain to the cartoon."""
    heavy = [row for row in rows if row["atom"].element != "H"] or list(rows)
    side = [row for row in heavy if row["atom"].name not in MAIN_CHAIN]
    side = side or [row for row in heavy if row["atom"].name == "CA"] or heavy
    facts: Facts = {}
    for rep in sorted(set().union(*(row["drawn"] for row in heavy)) - {"labels"}):
        having = [row for row in heavy if rep in row["drawn"]]
        if rep in ("cartoon", "ribbon"):
            facts[rep] = _colours(having, rep)
        else:
            facts[rep] = {row["atom"].name for row in side} <= {
                row["atom"].name for row in having
            } or "partly"
    if facts.get("sticks") is True:
        facts.pop("lines", None)  # They run inside the sticks.
    for element in sorted({row["atom"].element for row in side}):
        own = [row for row in side if row["atom"].element == element]
        sticks = [row for row in own if "sticks" in row["drawn"]]
        others = [row for row in own if row["drawn"] - {"labels", "cartoon", "ribbon"}]
        facts[f"colour of {element}"] = _colours(sticks, "sticks") or _colours(others, "")
    labels = {row["atom"].name: row["look"]["label"] for row in rows if "labels" in row["drawn"]}
    return facts | {"labels": list(filter(str.strip, labels.values())) or None}


def _colours(rows: Sequence[Facts], rep: str) -> str | None:
    """Of copies that lie on each other, the window shows the first."""
    on_top = {row["atom"]: row["look"] for row in reversed(rows)}
    names = {colour_name(look.get(f"{rep} colour", look["colour"])) for look in on_top.values()}
    return " and ".join(sorted(names)) or None
