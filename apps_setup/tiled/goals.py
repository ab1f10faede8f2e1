"""Goals that Tiled's workflows share."""

from collections.abc import Mapping

from wgym_desktop.sdk import Goal, Match, only

TYPES = {int: "int", float: "float", str: "string"}


def custom_properties(values: Mapping[str, float | str]) -> Goal:
    """Each with the type of its value. One that still has a new property's value is not yet done."""

    def typed(value: float | str) -> Match:
        kind = TYPES[type(value)]
        goal, blanks = f"{kind} {value}", (f"{kind} ", f"{kind} 0")
        return Match(f'"{goal}"', lambda found: found == goal, blanks.__contains__)

    return {"Properties": only({name: typed(value) for name, value in values.items()})}
