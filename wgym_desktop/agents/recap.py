"""An agent's past in text, for when its history cannot be kept."""


def shortened(recap: str, most: int) -> str:
    """The start is kept, as that is where the task's documents were read."""
    if len(recap) <= most:
        return recap
    return f"{recap[: most // 3]}\n[more is left out here]\n{recap[-most * 2 // 3 :]}"
