"""A diagnosis or a comparison, for a person or as JSON."""

import shlex
from collections.abc import Sequence

from wgym_desktop.cli.output import print_json, print_table, say
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.diagnosis.comparison import StageSteps, compare
from wgym_desktop.diagnosis.explain import root_cause
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.words import stages_held
from wgym_desktop.model.events import HUMAN
from wgym_desktop.runs.run import Run


def report_findings(run: Run, findings: Sequence[Finding], as_json: bool) -> None:
    verdict, ended = run.verdict, run.ended
    assert verdict
    if as_json:
        rows = [each.model_dump() for each in findings]
        print_json({"outcome": verdict.outcome, "assisted": run.assisted, "findings": rows})
        return
    how = f"; {ended.summary}" if ended else ""
    say(f"{verdict.headline}. {stages_held(verdict)}{how}", colour="green" if verdict.passed else "red")
    if run.launched.unvalidated and not verdict.passed:
        say(f"{run.launched.unvalidated}.", colour="yellow")
    cause = root_cause(run, findings)
    for finding in findings:
        if finding.label != "error_propagation":
            _describe(run, finding, is_root=finding is cause)
    if cause and cause.retry_from is not None and run.header.desktop == "sandbox":
        fork = f"wgym fork {shlex.quote(str(run.folder))} --at {cause.retry_from}{_agent_option(run)}"
        say(f"\nTry again: {fork}", colour="cyan")


def _agent_option(run: Run) -> str:
    """An oracle would repeat its slip, and a program that only the run names is not offered for pasting."""
    kind = run.header.agent.partition(":")[0]
    if kind == "oracle":
        return " --agent oracle"
    return "" if kind in (HUMAN, *FAMILIES) else " --agent AGENT"


def _describe(run: Run, finding: Finding, *, is_root: bool) -> None:
    say(
        f"\n{'Root cause' if is_root else 'Also'}: {finding.title.lower()}, in {finding.where}",
        colour="red" if is_root else "yellow",
    )
    say(f"  {finding.account}")
    facts = {
        "Expected": finding.expected,
        "Found": finding.found,
        "Typed": finding.typed_at and f"step {finding.typed_at}: {run.steps[finding.typed_at].summary}",
        "Appeared": finding.label == "wrong_result"
        and finding.step != finding.typed_at
        and finding.step
        and f"step {finding.step}: {run.steps[finding.step].summary}",
        "Spoiled": ", ".join(finding.spoiled),
        "Basis": finding.suspected,
    }
    for name, fact in facts.items():
        if fact:
            say(f"  {name:9} {fact}")


def report_comparison(one: Run, other: Run, as_json: bool) -> None:
    comparison, runs = compare(one, other), (one, other)
    if as_json:
        print_json({"runs": [str(run.folder.resolve()) for run in runs], **comparison.model_dump()})
        return
    rows = [[row.stage, *map(_cell, row.sides)] for row in comparison.rows]
    print_table(["Stage", *(run.header.agent for run in runs)], rows)
    parting = comparison.parting
    say(f"\n{parting.summary}", colour="yellow")
    for run, step in zip(runs, parting.steps or (), strict=False):
        say(f"  {run.header.agent}, step {step}: {run.steps[step].summary}")


def _cell(side: StageSteps) -> str:
    return f"{side.status or '-':7}  {side.steps}".rstrip()
