"""A job file as the sections of its JSON."""

from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.sdk import Facts, Free, Snapshot

NOISE = {"Header": "It holds the date and KiCad's version."}
FREE = [Free(("*",), "It only summarises the last plot. The board is made from the Gerber files.")]


def read(snapshot: Snapshot, file: str) -> Facts:
    job = read_json(snapshot, file)
    with parsing(file, "a Gerber job file"):
        return {name: section for name, section in job.items() if name not in NOISE}
