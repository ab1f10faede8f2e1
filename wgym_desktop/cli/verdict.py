"""A verdict, for a person or as JSON."""

import shlex

from wgym_desktop.cli.output import print_json, say, say_line
from wgym_desktop.diagnosis.words import counted, how_played, ungraded_lines
from wgym_desktop.model.results import Verdict
from wgym_desktop.runs.run import Run

_DIFFERENCES = 4
_CHANGES = 12
_MARKS = {
    "pass": ("✓", "green"),
    "missing": ("○", "yellow"),
    "wrong": ("✗", "red"),
    "error": ("!", "magenta"),
}
_HEADLINES = {True: ("PASSED", "green"), False: ("FAILED", "red"), None: ("NOT JUDGED", "magenta")}


def exit_status(run: Run, verdict: Verdict) -> int:
    if verdict.outcome == "ungraded":
        return int(bool(run.ended and run.ended.reason in ("agent_crashed", "app_crashed")))
    return {True: 0, False: 1, None: 3}[verdict.passed]


def as_data(run: Run, verdict: Verdict) -> dict[str, object]:
    ended, made = run.ended, {}
    if run.is_typed:
        from wgym_desktop.diagnosis.changes import files_made

        made = {"files": [str(path.resolve()) for path in files_made(run)]}
    return made | {
        "run": str(run.folder.resolve()),
        "task": run.header.task,
        "seed": run.header.seed,
        "steps": max(0, len(run.steps) - 1),
        "passed": verdict.passed,
        **verdict.model_dump(),
        "assisted": run.assisted,
        "retried_from": run.retried_from,
        "until": run.header.until,
        "origin": run.header.origin and run.header.origin.model_dump(),
        "level": run.header.level,
        "unvalidated": run.launched.unvalidated,
        "disputed": [result.name for result in verdict.stages if result.disputed],
        "usage": run.usage and run.usage.model_dump(),
        "ended": ended and ended.model_dump(include={"reason", "detail", "answer"}),
    }


def report(run: Run, verdict: Verdict, as_json: bool) -> int:
    steps = max(0, len(run.steps) - 1)
    ended = run.ended
    if as_json:
        print_json(as_data(run, verdict))
        if ended and ended.reason in ("our_error", "diverged"):
            say(f"wgym: {ended.detail}", err=True)
        return exit_status(run, verdict)
    if verdict.outcome == "ungraded":
        _print_work(run, verdict)
        return exit_status(run, verdict)
    width = max((len(result.name) for result in (*verdict.stages, *verdict.guards)), default=0)
    for heading, results in (("Stages", verdict.stages), ("Guards", verdict.guards)):
        if results:
            say(heading)
        for result in results:
            mark, colour = _MARKS[result.status]
            detail = "" if result.status == "pass" else result.detail
            say(f"  {mark} {result.name:{width}}  {result.status:7}  {detail}".rstrip(), colour=colour)
            for each in result.differences[1:_DIFFERENCES]:
                more = f"{each.subject}: expected {each.expected}, found {each.found}"
                say(f"{'':{width + 15}}{more}", colour=_MARKS[each.status][1])
            if len(result.differences) > _DIFFERENCES:
                say(f"{'':{width + 15}}and {len(result.differences) - _DIFFERENCES} more, which --json lists")
            if result.remark:
                say(f"      {result.remark}", colour="cyan")
    word, colour = _HEADLINES[verdict.passed]
    if ended and ended.traceback:
        say(ended.traceback)
    why = ended.brief if ended else "the run has no ending: it is still being played, or wgym was cut off"
    say(f"{word} ({verdict.outcome}) after {counted(steps, 'step')}; {why}", colour=colour)
    if run.launched.unvalidated and not verdict.passed:
        say(f"{run.launched.unvalidated}.", colour="yellow")
    if how := how_played(run):
        say(f"{how[0].upper()}{how[1:]}.", colour="yellow")
    if run.usage:
        say(run.usage.summary)
    say(f"Run: {run.folder}")
    if verdict.passed is False:
        say(f"Why: wgym explain {shlex.quote(str(run.folder))}", colour="cyan")
    return exit_status(run, verdict)


def _print_work(run: Run, verdict: Verdict) -> None:
    from wgym_desktop.diagnosis.changes import change_lines, files_made, saved_changes

    for line in [*change_lines(saved_changes(run), _CHANGES), *ungraded_lines(run, verdict)]:
        say_line(line)
    if run.usage:
        say(run.usage.summary)
    say("\n".join(f"File: {path}" for path in files_made(run)) or "No file was saved.")
    say(f"Run: {run.folder}")
    say(f"Make it a task: wgym record DIR --from {shlex.quote(str(run.folder))}", colour="cyan")
