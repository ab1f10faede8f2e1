"""Keeps this machine's folders, and those of the machine that played the run, out of what is shared."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wgym_desktop.model.events import Checked
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import home

_AGENTS_DESKTOP = "/home/user/Desktop"
"""It is in the sandbox, and part of the task."""
_START = r"(?:(?<=file://)|(?<![\w/.~…-]))"
_REST = r"""[^\s"'<>|:,;()]*"""
_ABSOLUTE = re.compile(rf"{_START}(?:/[\w.-]+/|[A-Za-z]:\\){_REST}")


def path_hider(runs: Sequence[Run], texts: Sequence[str] = ()) -> Callable[[str], str]:
    """Shortens each such path to its last part, as in `…/agent.py`. `texts` name more of them."""
    here = [home(), Path.home(), Path(sys.prefix), Path(__file__).parents[2]]
    named = {*map(str, here), *(path for run in runs for path in _paths_of(run))}
    named |= {path for text in texts for path in _ABSOLUTE.findall(text)}
    # A built-in task's source is its id, and a user's home may be the root.
    roots = sorted((root for root in named if re.match(r"/.|.:\\.", root)), key=len, reverse=True)
    pattern = re.compile(
        rf"{_START}(?!{_AGENTS_DESKTOP})(?:{'|'.join(map(re.escape, roots))})(?![\w-])(?:[/\\]{_REST})?"
    )

    def shortened(match: re.Match[str]) -> str:
        # The last part of the home folder is the user's name.
        path = match[0].rstrip("/\\")
        return "~" if path == str(Path.home()) else "…/" + re.split(r"[/\\]", path)[-1]

    return lambda text: pattern.sub(shortened, text)


def _paths_of(run: Run) -> Iterator[str]:
    header, verdict = run.header, run.verdict
    yield from (str(run.folder.resolve()), header.task_source)
    if header.origin:
        yield header.origin.folder
    results = [result for checked in run.all(Checked) for result in checked.results]
    results += [*verdict.stages, *verdict.guards] if verdict else []
    tracebacks = {result.detail for result in results if result.status == "error"}
    if run.ended and run.ended.reason in ("agent_crashed", "app_crashed", "diverged", "our_error"):
        tracebacks.add(run.ended.detail)
    for text in (header.task, header.agent, *tracebacks):
        yield from _ABSOLUTE.findall(text)
