"""What may change in a presentation besides the work."""

from wgym_desktop.sdk import FactPath, Facts, Free


def _keeps_its_middle(path: FactPath, now: Facts, before: Facts) -> bool:
    shapes = (each.get("Slides", {}).get(path[1], {}).get(path[2], {}) for each in (now, before))
    middle, earlier = (each.get("y", 0) + each.get("height", 0) / 2 for each in shapes)
    return bool(abs(middle - earlier) <= 2)


def _still_holds_text(now: object, before: object, _: Facts) -> bool:
    """A much taller title would carry its text off the band behind it."""
    return isinstance(now, float | int) and isinstance(before, float | int) and 30 <= now <= before + 20


HARMLESS = [
    *(
        Free(("Slides", "*", kind, "height"), "A placeholder fits itself to its text.", _still_holds_text)
        for kind in ("title", "outline")
    ),
    Free(("Slides", "*", "title", "y"), "A title does so about its middle.", where=_keeps_its_middle),
    Free(("Masters", "*"), "Impress offers to drop unused masters.", lambda now, *_: now is None),
]
