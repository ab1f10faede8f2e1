"""Plain text as facts: how often it has each line, and their order."""

from collections import Counter

from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.reading import read_text
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "a byte-order mark and line endings": "Each editor writes its own.",
    "blank lines and trailing spaces": "They hold nothing, and editors tidy them.",
}
FREE = (free_order("order of lines"),)


def read(snapshot: Snapshot, file: str) -> Facts:
    lines = [line for each in read_text(snapshot, file).split("\n") if (line := each.rstrip())]
    return {"Lines": dict(Counter(lines)), "order of lines": lines or None}
