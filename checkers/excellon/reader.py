"""A drill file as its format, and the Holes of each size with their coordinates as they are written."""

import re
from collections import defaultdict

from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "comments, but for whether a tool's holes are plated": "They hold dates and names.",
    "the numbers of tools, and the order of holes": "The same holes are drilled.",
}

_UNSAID = re.compile(r";.*|M48|FMAT,2|%|G90|G05|T0|M30|")
_FORMATS = {"METRIC": "decimal millimetres", "INCH": "decimal inches"}


def read(snapshot: Snapshot, file: str) -> Facts:
    lines = read_text(snapshot, file).strip().splitlines()
    with parsing(file, "a whole Excellon file"):
        if lines[:1] + lines[-1:] != ["M48", "M30"]:
            raise ValueError("something else")
        holes, tools, other = defaultdict(list), {}, []
        tool = written_in = ""
        for before, line in zip(["", *lines], lines, strict=False):
            if hole := re.fullmatch(r"X(-?[\d.]+)Y(-?[\d.]+)", line):
                holes[tool].append((float(hole[1]), float(hole[2])))
            elif defined := re.fullmatch(r"(T\d+)C([\d.]+)", line):
                tools[defined[1]] = f"{float(defined[2]):g}" + ", unplated" * ("NonPlated" in before)
            elif line in tools:
                tool = tools[line]
            elif line.startswith(tuple(_FORMATS)):
                written_in = _FORMATS.get(line, line)
            elif not _UNSAID.fullmatch(line):
                other.append(line)
    ordered = {f"diameter {size}": sorted(each) for size, each in holes.items()}
    return {"format": written_in, "Holes": ordered, "other commands": other or None}
