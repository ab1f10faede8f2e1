"""What differs between the agents of two runs: their settings, their code and the prompts that they sent."""

import contextlib
import difflib
from collections.abc import Iterator, Sequence

from wgym_desktop.diagnosis.conversation import messages
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Round
from wgym_desktop.model.trace import PICTURE
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.traces import trace_of

_SHORT = 80
_MAX_LINES = 60


class AgentChange(Record):
    name: str
    values: tuple[str | None, str | None]
    """None where that agent has no such thing."""

    @property
    def lines(self) -> list[str]:
        """Short values side by side, and long ones as a diff."""
        if all(len(each or "") <= _SHORT and "\n" not in (each or "") for each in self.values):
            return [" → ".join("none" if each is None else each for each in self.values)]
        one, other = ((each or "").splitlines() for each in self.values)
        lines = list(difflib.unified_diff(one, other, n=1, lineterm=""))[3:]
        lines = ["…" if line.startswith("@@") else line for line in lines]
        return lines[:_MAX_LINES] + [f"and {len(lines) - _MAX_LINES} more lines"] * (len(lines) > _MAX_LINES)


def change_lines(changes: Sequence[AgentChange]) -> Iterator[str]:
    for change in changes:
        first, *more = change.lines or ["its line endings"]
        yield from (
            [f"{change.name}:", *(f"  {line}" for line in [first, *more])]
            if more
            else [f"{change.name}: {first}"]
        )


def agent_changes(one: Run, other: Run) -> list[AgentChange]:
    left, right = _described(one), _described(other)
    if one.header.agent_files and other.header.agent_files:
        left, right = left | _files(one), right | _files(other)
    # Their first rounds after the later fork, where both agents had the same past.
    start = max((run.header.origin.step for run in (one, other) if run.header.origin), default=0)
    prompts = [dict(_prompts(run, start)) for run in (one, other)]
    for name in filter(prompts[1].__contains__, prompts[0]):
        left[name], right[name] = prompts[0][name], prompts[1][name]
    changes = [
        AgentChange(name=name, values=(left.get(name), right.get(name)))
        for name in left | right
        if left.get(name) != right.get(name)
    ]
    hashes = [(run.header.agent_hash or "")[:8] for run in (one, other)]
    if not changes and all(hashes) and hashes[0] != hashes[1]:
        changes.append(AgentChange(name="fingerprint", values=(hashes[0], hashes[1])))
    return changes


def _described(run: Run) -> dict[str, str | None]:
    header = run.header
    return {
        "agent": header.agent,
        **{name.replace("_", " "): value for name, value in header.model.items()},
        **{f"parameter {name}": value for name, value in header.params.items()},
        "commit": header.commit,
    }


def _files(run: Run) -> dict[str, str | None]:
    return {f"file {name}": digest[:8] for name, digest in run.header.agent_files.items()}


def _prompts(run: Run, start: int) -> Iterator[tuple[str, str]]:
    """A built-in model's are among its settings."""
    played = run.steps[start].round if start < len(run.steps) else 0
    first = next((each for each in run.all(Round) if each.index > played and each.actor == "agent"), None)
    with contextlib.suppress(WgymError):  # A damaged trace does not keep two runs from being compared.
        for span in reversed(trace_of(run, first).spans) if first and not first.request else ():
            parts = (part for message in messages(span.input, "input") for part in message.parts)
            yield f"prompt of {span.name}", "\n".join(part for part in parts if not PICTURE.fullmatch(part))
