"""Reads an action as wgym prints it, such as `press ctrl+s`, by rewriting it as shorthand."""

import re

_KEY_VERBS = {"press": "key", "hold": "key_down", "release": "key_up"}

_MOUSE = re.compile(
    r"(?P<held>(?:[^\s+]+\+)*)(?:(?P<times>double|triple)-)?(?:(?P<button>middle|right|back|forward)-)?"
    r"(?P<verb>click|move|drag|scroll|zoom|mouse down|mouse up)(?P<rest>\s.*)?",
    re.IGNORECASE,
)
_SCROLL = re.compile(r"(?P<ways>(?: (?:up|down|left|right) \d{1,9})*) at (?P<point>.*)")


def is_printed(line: str) -> bool:
    return line.lower().partition(" ")[0] in _KEY_VERBS or bool(_MOUSE.fullmatch(line))


def as_shorthand(line: str) -> str:
    """A line in any other form comes back as it is."""
    verb, space, rest = line.partition(" ")
    if verb.lower() in _KEY_VERBS:
        return _KEY_VERBS[verb.lower()] + space + rest
    if verb.lower() == "wait":
        return re.sub(r"(?<=\d) ?s$", "", line.rstrip())
    if not (mouse := _MOUSE.fullmatch(line.rstrip())):
        return line
    rest = mouse["rest"] or ""
    if scroll := _SCROLL.fullmatch(rest):
        way = {name: int(notches) for name, notches in re.findall(r"(\w+) (\d+)", scroll["ways"])}
        dx, dy = way.get("right", 0) - way.get("left", 0), way.get("down", 0) - way.get("up", 0)
        rest = f"{scroll['point']} {dx} {dy}"
    verb = "_".join(filter(None, [mouse["times"], *mouse["verb"].split()]))
    button, held = (mouse["button"] or "").lower(), mouse["held"].rstrip("+")
    return " ".join([verb, re.sub(r" (to|→|->) ", " ", rest), button, held])
