"""The demo with no window: played for a terminal, or rehearsed to prove that it is ready."""

import shlex
import shutil
from dataclasses import replace

from wgym_desktop.cli.findings import report_findings
from wgym_desktop.cli.output import print_json, prints_to_stderr, say
from wgym_desktop.cli.playing import play_in_terminal
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.model.errors import WgymError
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.import_checks import Prerequisite, try_window
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.preparing import prepare
from wgym_desktop.session.session import Session


def slip_and_retry(config: RunConfig, *, steps: bool, explains: bool) -> list[Run]:
    """The run that slips and, if its root cause is found, its fork."""
    run = _played(prepare(config), steps)
    findings = explain(run)
    if not (run.ended and run.ended.reason == "done" and findings and findings[0].retry_from is not None):
        return [run]
    if explains:
        with prints_to_stderr():
            report_findings(run, findings, as_json=False)
    return [run, _played(Fork(run, findings[0].retry_from, "oracle").prepare(), steps)]


def check_demo(config: RunConfig, *, display: bool, present: bool, as_json: bool) -> int:
    if display:
        window = replace(try_window(), required=True)
    else:
        window = Prerequisite("window", False, "there is no display to try it on", required=present)
    checks = [window, rehearse(config)]
    ready = all(check.ok or not check.required for check in checks)
    if as_json:
        print_json({"ok": ready, "checks": [vars(check) for check in checks]})
    else:
        for check in checks:
            say(f"{check.name.capitalize()}: {check.detail}" + (f"\nFix: {check.fix}" if check.fix else ""))
        how = "" if window.ok else ", without its window"
        verdict = f"The demo is ready{how}. It needs no network." if ready else "The demo is not ready."
        say(verdict, colour="green" if ready else "red")
    return 0 if ready else 3


def rehearse(config: RunConfig) -> Prerequisite:
    """Playing installs the app. The runs are kept only if they did not go as the demo should."""
    slipped = config.agent.partition("slip=")[2]
    try:
        runs = (
            slip_and_retry(config, steps=False, explains=False)
            if slipped
            else [_played(prepare(config), steps=False)]
        )
    except WgymError as error:
        return Prerequisite("rehearsal", False, str(error), "wgym doctor")
    first, last = runs[0], runs[-1]
    cause = next(iter(explain(first)), None) if slipped else None
    if last.ended and last.ended.reason != "done":
        return _failed(last, last.ended.summary)
    if slipped and not (cause and cause.stage == slipped and len(runs) == 2):
        return _failed(first, f"the slip in {slipped} was not named as the root cause")
    if not (last.verdict and last.verdict.passed):
        return _failed(last, f"{'the fork' if slipped else 'the oracle'} did not pass")
    for run in runs:
        shutil.rmtree(run.folder)
    told = f"was found to slip in {cause.where}, and its fork passed" if cause else "passed"
    return Prerequisite("rehearsal", True, f"{first.header.task} {told}")


def _played(session: Session, steps: bool) -> Run:
    play_in_terminal(session, steps=steps)
    return session.episode.run


def _failed(run: Run, why: str) -> Prerequisite:
    """When the app never opened, the reason names its own fix."""
    look = f"wgym explain {shlex.quote(str(run.folder))}" if run.steps else None
    return Prerequisite("rehearsal", False, f"{why}\nRun: {run.folder}", look)
