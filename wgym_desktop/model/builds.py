"""What the processes that each build a user's task.py have in common."""

SAME_SET_ORDER = {"PYTHONHASHSEED": "0"}
"""Without this in its environment, each process goes through a set of strings in an order of its own."""


def parts_alike(one: str, other: str) -> tuple[bool, bool]:
    """Whether two builds have the same checks, and whether they have the same wording and oracle."""
    ours, theirs = one.split(" "), other.split(" ")
    return ours[0] == theirs[0], ours[1:] == theirs[1:]


def another_build(seed: int) -> str:
    return (
        f"build({seed}) does not give the same task each time, or task.py was edited during the run. Sort"
        " each set, draw from random.Random(seed), and keep the clock out of what the checks use"
    )
