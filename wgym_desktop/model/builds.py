"""What the processes that each build a user's task.py have in common."""

SAME_SET_ORDER = {"PYTHONHASHSEED": "0"}
"""Without this in its environment, each process goes through a set of strings in an order of its own."""


def another_build(seed: int) -> str:
    return (
        f"build({seed}) does not give the same task each time, or task.py was edited during the run. Sort"
        " each set, draw from random.Random(seed), and keep the clock out of what the checks use"
    )
