"""A diagnosis or a comparison, for a person or as JSON."""

import shlex
import textwrap
from collections.abc import Sequence

from wgym_desktop.cli.output import print_json, print_table, say
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.diagnosis.agent_changes import change_lines
from wgym_desktop.diagnosis.comparison import StageSteps, compare
from wgym_desktop.diagnosis.explain import root_cause
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.repairs import repairs
from wgym_desktop.diagnosis.words import stages_held
from wgym_desktop.model.events import HUMAN
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import can_play_again


def report_findings(run: Run, findings: Sequence[Finding], as_json: bool) -> None:
    verdict, ended = run.verdict, run.ended
    assert verdict
    if as_json:
        rows = [each.model_dump() for each in findings]
        mended = [each.model_dump() for each in repairs(run)]
        print_json(
            {"outcome": verdict.outcome, "assisted": run.assisted, "findings": rows, "repaired": mended}
        )
        return
    how = f"; {ended.brief}" if ended else ""
    say(f"{verdict.headline}. {stages_held(verdict)}{how}", colour="green" if verdict.passed else "red")
    if ended and ended.traceback:
        say(f"\n{textwrap.indent(ended.traceback, '  ')}")
    if run.launched.unvalidated and not verdict.passed:
        say(f"{run.launched.unvalidated}.", colour="yellow")
    cause = root_cause(run, findings)
    for finding in [*findings, *repairs(run)]:
        if finding.label != "error_propagation":
            _describe(finding, is_root=finding is cause)
    if cause and cause.retry_from is not None and run.header.desktop == "sandbox":
        fork = f"wgym fork {shlex.quote(str(run.folder))} --at {cause.retry_from}{_agent_option(run)}"
        say(f"\nTry again: {fork}", colour="cyan")


def _agent_option(run: Run) -> str:
    """An oracle would repeat its slip, and a program that only someone else's run names is not offered."""
    name = run.header.agent
    if (kind := name.partition(":")[0]) in (HUMAN, *FAMILIES):
        return ""
    offered = "oracle" if kind == "oracle" else name if can_play_again(run.header) else HUMAN
    return f" --agent {shlex.quote(offered)}"


def _describe(finding: Finding, *, is_root: bool) -> None:
    kind = "Root cause" if is_root else "Repaired" if finding.repaired else "Also"
    say(f"\n{kind}: {finding.title.lower()}, in {finding.where}", colour="red" if is_root else "yellow")
    say(f"  {finding.evidence}")
    for remark in finding.remarks:
        say(f"  {remark}")


def report_comparison(one: Run, other: Run, as_json: bool) -> None:
    comparison, runs = compare(one, other), (one, other)
    if as_json:
        print_json({"runs": [str(run.folder.resolve()) for run in runs], **comparison.model_dump()})
        return
    rows = [[row.stage, *map(_cell, row.sides)] for row in (*comparison.rows, *comparison.guards)]
    rows.append(["ending", *(f"{each.reason or '-':7}  step {each.step}" for each in comparison.endings)])
    print_table(["Stage", *(run.header.agent for run in runs)], rows)
    if comparison.agents:
        say("\n  ".join(["\nThe agents differ in:", *change_lines(comparison.agents)]))
    parting = comparison.parting
    say(f"\n{comparison.summary}", colour="yellow")
    for run, step in zip(runs, parting.steps or (), strict=False):
        say(f"  {run.header.agent}, step {step}: {run.steps[step].summary}")


def _cell(side: StageSteps) -> str:
    return f"{side.status or '-':7}  {side.steps}".rstrip()
