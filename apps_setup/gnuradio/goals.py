"""A flowgraph is judged by what it writes when GNU Radio runs it, whichever blocks it uses."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wgym_desktop.apps_setup.gnuradio.gestures import EXECUTE, Steps
from wgym_desktop.checkers.gnuradio.reader import outline, read_floats
from wgym_desktop.checkers.gnuradio.running import Execution, Samples, execute
from wgym_desktop.sdk import (
    ANY,
    AllOf,
    Check,
    Claim,
    FactPath,
    Facts,
    Fault,
    Free,
    Goal,
    Guard,
    Match,
    Result,
    Snapshot,
    Stage,
    missing,
    near,
    nothing_else_changed,
    passed,
    press,
    read_facts,
    wrong,
)

RULES = """\
The flowgraph will be run unattended on other recordings, of any length. Each run must read the whole \
recording, replace its results and write no others. Use the library's blocks, but no Head and no Python \
Block, Module or Snippet. If you stop using a block, whoever added it, delete it: do not leave it disabled, \
bypassed or feeding no result. Correct or delete any variable that is wrong. Save the flowgraph in place, \
and run the finished one on the recording. Files from trial runs may stay in output. Change nothing else \
on disk."""

_SOURCE, _SINK = "blocks_file_source", "blocks_file_sink"
# No test signal is long enough to show every Head.
_BANNED = ("blocks_head", "epy_block", "epy_module", "snippet")


@dataclass(frozen=True)
class Bench:
    flowgraph: str
    recording: str
    results: Sequence[str]
    test_signal: Callable[[], bytes]
    """It takes the recording's place."""
    seconds: int
    """Its length. The last second is not judged, as a filter may hold back the end."""
    may_lack: float = 1 / 20
    """The share by which a result on disk may be shorter than a fresh one."""

    def check(
        self,
        file: str,
        rate: int,
        faults: Callable[[Samples], Iterable[str]],
        inherited: Collection[str] = (),
    ) -> Check:
        """While the `inherited` blocks are as they were, a fault is work that is not yet done."""

        def all_faults(run: Execution) -> Iterator[str]:
            if run.failure:
                yield run.failure
            samples = run.samples(file)
            if not (self.seconds - 1) * rate <= len(samples) <= (self.seconds + 0.2) * rate:
                yield f"{len(samples) / self.seconds:.5g} samples a second, in place of {rate}"
            if not np.isfinite(samples[rate // 2 :]).all():
                yield "samples that are not numbers"
            yield from faults(samples)

        def judge(now: Snapshot, start: Snapshot) -> Result:
            run = execute(now, self.flowgraph, {self.recording: self.test_signal()})
            subject, expected = f"{self.flowgraph} on a test signal", f"{file} as specified"
            if file not in run.files and not run.failure:
                return missing(subject, expected=expected, found="no working chain that writes it")
            if not (fault := next(all_faults(run), "")):
                return passed()
            after, before = (read_facts(each, self.flowgraph).get("Blocks", {}) for each in (now, start))
            # A save adds the settings that were left at their defaults.
            is_untouched = inherited and all(
                before[name].items() <= after.get(name, {}).items() for name in inherited
            )
            return (missing if is_untouched else wrong)(subject, expected=expected, found=fault)

        return judge

    def run_stage(self, needs: Sequence[str], detour: Steps, outdated: str = "samp_rate") -> Stage:
        """The slip runs with the one edit of `detour`, and then undoes it."""

        def afresh(now: Snapshot) -> Execution:
            return execute(now, self.flowgraph, {self.recording: now.file(self.recording).read_bytes()})

        def claim(file: str) -> Claim:
            def goal(_now: Facts, _start: Facts, graph: Facts, run: Execution, found: Samples) -> Goal:
                written = run.files.get(file, b"")
                fresh = np.frombuffer(written, "<f4", len(written) // 4)
                idle = (f"{name} feeds no result" for name in _idle(graph))
                if fault := next(filter(None, [*run.errors, run.failure, *idle, _stale(found, fresh)]), ""):
                    return Fault("what the saved flowgraph writes, once it is finished", fault)
                # Threads cut the stream differently in each run, so the last few samples may be lost.
                shape = near(outline(fresh), max(outline(fresh)) / 50) if len(found) == len(fresh) else ANY
                return {"floats": near(len(fresh), len(fresh) * self.may_lack + 1), "outline": shape}

            return Claim(file, goal, using=[self.flowgraph, afresh, lambda now: read_floats(now, file)])

        def corrected(_now: Facts, start: Facts) -> Goal:
            old = start["Blocks"][outdated]["value"]
            value = Match("a corrected value, or no such variable", lambda new: new != old, optional=True)
            return {"Blocks": {outdated: {"value": value}}}

        return Stage(
            "run",
            f"Run the finished flowgraph on {self.recording}, so that its results are in output.",
            AllOf(*map(claim, self.results), Claim(self.flowgraph, corrected)),
            oracle=EXECUTE,
            slip=[*detour, *EXECUTE, press("ctrl+z")],
            needs=needs,
        )

    def guard(self, stages: Sequence[Stage], editable: Collection[str] = (), *also: Free) -> Guard:
        """The `editable` blocks may be set anew, replaced or deleted."""

        def is_open(path: FactPath, now: Facts, before: Facts) -> bool:
            blocks, name = now.get("Blocks", {}), path[1]
            block = blocks.get(name, {})
            sinks = sum(each.get("block") == _SINK for each in blocks.values())
            return (
                (name in editable or name not in before["Blocks"])
                and not {"state", "append"} & block.keys()
                and block.get("block") not in _BANNED
                and not (block.get("block") == _SOURCE and block.get("length", "0") != "0")
                and not (block.get("block") == _SINK and sinks > len(self.results))
            )

        why = "The stages judge what the flowgraph does."
        free = [Free(("Wires",), why), Free(("Blocks", "*"), why, where=is_open), *also]
        return nothing_else_changed(stages, free)


def _stale(found: Samples, fresh: Samples) -> str:
    if not len(fresh):
        return "a file that it does not write"
    common, noise = min(len(found), len(fresh)), 1e-4 * np.abs(fresh[np.isfinite(fresh)]).max(initial=0)
    return "" if np.allclose(found[:common], fresh[:common], 0, noise, equal_nan=True) else "other values"


def _idle(graph: Facts) -> list[str]:
    """Blocks in a stream that reaches no File Sink. A Null Sink may take an output that is left over."""
    blocks = {name: each for name, each in graph.get("Blocks", {}).items() if "state" not in each}
    wires = [(each["from"], each["to"]) for each in graph.get("Wires", {}).values()]
    wired = {name for wire in wires for name in wire} & blocks.keys()
    streams = {name: each["stream_id"] for name, each in blocks.items() if "stream_id" in each}
    wires += [(one, other) for one in streams for other in streams if streams[one] == streams[other]]
    useful = {name for name in wired if blocks[name]["block"] == _SINK}
    while more := {source for source, sink in wires if sink in useful} - useful:
        useful |= more
    return sorted(name for name in wired - useful if blocks[name]["block"] != "blocks_null_sink")
