"""A run as OSWorld's runner would have left it: ACTIONS/OBSERVATIONS/MODEL/DOMAIN/ID."""

import json
import re
from datetime import timedelta
from pathlib import Path

from wgym_desktop.catalog.task_formats import loader_of
from wgym_desktop.common.secrets import redacted
from wgym_desktop.export.film import write_slideshow
from wgym_desktop.export.formats import Job
from wgym_desktop.model import actions, keys
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.events import Progress, Step
from wgym_desktop.model.results import NamedResult
from wgym_desktop.runs.privacy import path_hider

_INFO = {"DONE": {"done": True}, "FAIL": {"fail": True}}
_KEYS = {
    "Super": "win",
    "NumEnter": "enter",
    "RightShift": "shiftright",
    "RightCtrl": "ctrlright",
    "RightAlt": "altright",
}


def write(job: Job, results: Path) -> None:
    """`models` has the folder of each agent so far. Two that differ in anything never share one."""
    run, report, models = job.run, job.report, job.shared
    header, hide = run.header, path_hider([run])
    alike = (header.agent, run.model, header.guide, header.level, header.stage)
    # An evaluation of format 1 that was resumed has runs with no fingerprint, and then runs with one.
    who = (alike, None) if (alike, None) in models else (alike, header.agent_hash)
    if who not in models:
        name = _plain(_model(header.agent))
        models[who] = f"{name[:90]}-{len(models) + 1}" if name in models.values() else name
    domain, _, name = header.task.rpartition("/")
    names = (models[who], domain or header.app, name)
    folder = results.joinpath("pyautogui", "screenshot", *map(_plain, names))
    if folder.exists():  # OSWorld has no place for a second trial.
        folder = folder.with_name(_plain(f"{folder.name[:60]}-{header.id}"))
    folder.mkdir(parents=True)
    with (folder / "traj.jsonl").open("w", encoding="utf-8", newline="\n") as trajectory:
        for step in run.steps[1:]:
            report(Progress("Writing the screenshots", step.index / len(run.steps)))
            # Several steps may fall in one second, so the step's number follows.
            stamp = f"{header.started + timedelta(seconds=step.at):%Y%m%d@%H%M%S}{step.index:03}"
            action, round_ = _action(step), run.round_of(step)
            row = {
                "step_num": step.round,
                "action_timestamp": stamp,
                "action": action,
                "response": hide(round_.reasoning) if round_ else "",
                "reward": 0,
                "done": action in _INFO,
                "info": _INFO.get(action, {}) | ({"error": hide(step.error)} if step.error else {}),
                "screenshot_file": (picture := f"step_{step.round}_{stamp}.png"),
            }
            run.frame(step).save(folder / picture, compress_level=1)
            trajectory.write(json.dumps(redacted(row)) + "\n")
    if run.verdict and not run.left_out:
        scores = [_score(stage) if loader_of(header.task_source) else 0 for stage in run.verdict.stages]
        score = 1 if run.verdict.passed else sum(scores) / len(scores) if scores and all(scores) else 0
        (folder / "result.txt").write_text(f"{float(score)}\n")
    if run.steps:
        write_slideshow(run, folder / "recording.mp4")


def _score(stage: NamedResult) -> float:
    """A metric's stage finds its score."""
    found = stage.found or ""
    return 1 if stage.status == "pass" else float(found) if re.fullmatch(r"0\.\d+", found) else 0


def _model(agent: str) -> str:
    kind, _, rest = agent.partition(":")
    if kind == "osworld" and (named := re.search(r"""\bmodel\s*=\s*["']([^"']+)""", rest)):
        return named[1]
    if kind in ("osworld", "py"):
        return rest.partition("(")[0].rpartition(":")[2]
    return kind if kind in ("cmd", "script") else agent


def _plain(name: str) -> str:
    """A run from someone else must not say where files are written."""
    return re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).strip(".-")[:100] or "unnamed"


def _action(step: Step) -> str:
    action = step.action
    if action is None:
        return step.sent or ""
    if isinstance(action, actions.Done | actions.Infeasible):
        return "DONE" if isinstance(action, actions.Done) else "FAIL"
    if not (calls := _calls(action)):
        return "WAIT"
    held = [_key(name) for name in action.modifiers] if isinstance(action, actions.MouseAction) else []
    calls = [*(f"keyDown({key!r})" for key in held), *calls, *(f"keyUp({key!r})" for key in reversed(held))]
    return "; ".join(f"pyautogui.{call}" for call in calls)


def _calls(action: actions.Action) -> list[str]:
    match action:
        case actions.Click():
            return [f"click({action.x}, {action.y}, clicks={action.count}, button={action.button!r})"]
        case actions.Move():
            return [f"moveTo({action.x}, {action.y})"]
        case actions.Drag():
            first, *rest = (f"moveTo({x}, {y})" for x, y in action.path)
            return [
                first,
                f"mouseDown(button={action.button!r})",
                *rest,
                f"mouseUp(button={action.button!r})",
            ]
        case actions.Scroll():
            ways = {"scroll": -action.dy, "hscroll": action.dx}
            return [f"{name}({notches}, {action.x}, {action.y})" for name, notches in ways.items() if notches]
        case actions.MouseDown() | actions.MouseUp():
            return [f"mouse{'Down' if action.type == 'mouse_down' else 'Up'}(button={action.button!r})"]
        case actions.KeyDown() | actions.KeyUp():
            return [f"key{'Down' if action.type == 'key_down' else 'Up'}({_key(action.key)!r})"]
        case actions.Type():
            return [f"write({action.text!r})"]
        case actions.Key():
            return [f"hotkey({', '.join(repr(_key(name)) for name in keys.split_chord(action.keys))})"]
        case actions.Wait():
            return [f"sleep({action.seconds:g})"]
    return []


def _key(name: str) -> str:
    try:
        cap = keys.key_cap(name)
    except ActionError:
        return name  # The step failed for it.
    return _KEYS.get(cap, cap.lower())
