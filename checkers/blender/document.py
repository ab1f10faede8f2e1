"""A Blender file as declared checks query it."""

from pathlib import Path

from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.sdk import Facts, Snapshot

_COMMAND = ["blender", "-b", "--factory-startup", "--disable-autoexec", "--threads", "1", "--python"]


def dumped(snapshot: Snapshot, file: str) -> Facts:
    return dict(read_with("blender", _COMMAND, Path(__file__).with_name("dump.py"), snapshot, file))


def read(snapshot: Snapshot, file: str) -> Facts:
    return {part: each for part, each in dumped(snapshot, file).items() if part != "properties"}
