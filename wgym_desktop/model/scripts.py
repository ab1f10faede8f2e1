"""Scripts: one action to a line. Comments may mark where each stage begins, and which window to expect."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wgym_desktop.model.actions import Action, Key
from wgym_desktop.model.errors import ActionError, InputError, unknown
from wgym_desktop.model.files import read_text
from wgym_desktop.model.keys import keysym, split_chord
from wgym_desktop.model.oracle import Expect, Oracle
from wgym_desktop.model.shorthand import parse_line

SAVE_PART = ""
"""In place of a stage's name, for the epilogue."""

Line = tuple[str | None, Action | Expect | None]
"""The part that it is in, if any has been marked, and its step. With no step, it only marks the part."""

_MARK = re.compile(r"#\s*(?:(?P<kind>stage|window):\s*(?P<text>.*)|save:)", re.IGNORECASE)


def read_script(path: Path) -> tuple[Action, ...]:
    """For an agent: marks are only comments, and an unknown key is an error at its step."""
    return tuple(
        step for _, step in _lines(path, known_keys_only=False) if not isinstance(step, Expect | None)
    )


def read_oracle(path: Path, part: str) -> Oracle:
    """The part with this name or, if the script marks none, all of it."""
    lines = list(_lines(path, known_keys_only=True))
    parts = {name for name, _ in lines if name is not None}
    if parts and part not in parts:
        lacking = unknown("stage", part, parts - {SAVE_PART}) if part else "it has no `# save:` mark"
        raise InputError(f"{path}: {lacking}")
    if parts and lines[0][0] is None:
        raise InputError(f"{path}: the actions above its first `# stage:` mark belong to no stage")
    return tuple(step for name, step in lines if step and name in (None, part))


def script_text(lines: Sequence[Line]) -> str:
    written: list[str] = []
    part = None
    for name, step in lines:
        if name != part:
            part = name
            written += [""] * bool(written) + [f"# stage: {_one_line(name)}" if name else "# save:"]
        if isinstance(step, Expect):
            written.append(f"# window: {_one_line(step.window)}")
        elif step:
            fields = {"type": step.type, **step.model_dump(exclude_defaults=True)}
            readable = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
            written.append(readable if readable.isprintable() else json.dumps(fields, separators=(",", ":")))
    return "".join(f"{line}\n" for line in written)


def _one_line(text: str) -> str:
    """In a title's pattern, the question mark stands for the character that it replaces."""
    return "".join(each if each.isprintable() else "?" for each in text)


def _lines(path: Path, *, known_keys_only: bool) -> Iterator[Line]:
    part = None
    # Not splitlines, which would also break at characters that a JSON string may hold.
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if mark := _MARK.fullmatch(line.strip()):
            if (mark["kind"] or "").lower() == "window":
                yield part, Expect(mark["text"])
            else:
                yield (part := mark["text"] or SAVE_PART), None
        elif line.strip() and not line.lstrip().startswith("#"):
            try:
                action = parse_line(line)
                if known_keys_only and isinstance(action, Key):
                    list(map(keysym, split_chord(action.keys)))
            except ActionError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            yield part, action
