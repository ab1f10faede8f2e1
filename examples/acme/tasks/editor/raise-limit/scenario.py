"""The services of one seed."""

import random

FILE = "input/services.ini"


def limits(seed: int) -> dict[str, int]:
    draw = random.Random(seed)
    names = draw.sample(["billing", "catalogue", "mailer", "search", "uploads"], 3)
    return {name: draw.randrange(21, 90) for name in names}


def lines(seed: int) -> list[str]:
    sections = ([f"[{name}]", f"connections = {limit}", ""] for name, limit in limits(seed).items())
    return ["# Read as each service starts.", *(line for section in sections for line in section)]
