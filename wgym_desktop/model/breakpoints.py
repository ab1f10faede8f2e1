"""When to pause an episode for a person."""

from dataclasses import dataclass

from wgym_desktop.model.errors import InputError, unknown

ANY = "*"
"""In place of a stage's name."""

USAGE = "step=N, pass[=STAGE], wrong[=STAGE], loop or finish"


@dataclass(frozen=True, order=True)
class Breakpoint:
    kind: str
    """`step` holds that step's action, and `finish` the agent's last. The rest hold the next action."""
    subject: str = ANY

    @classmethod
    def parse(cls, text: str, names: list[str]) -> "Breakpoint":
        """`names` are those of the task's stages and guards."""
        kind, _, subject = (part.strip() for part in text.partition("="))
        if kind == "step" and subject.isdecimal() and len(subject) < 10 and int(subject):
            return cls(kind, str(int(subject)))
        if kind in ("pass", "wrong") and subject and subject not in names:
            raise InputError(f"--break {kind}: {unknown('stage', subject, names)}")
        if kind in ("pass", "wrong") or (kind in ("loop", "finish") and not subject):
            return cls(kind, subject or ANY)
        raise InputError(f"--break {text!r}: write it as {USAGE}")
