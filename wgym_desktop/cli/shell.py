"""Playing an episode by hand, one command at a time."""

import json
from pathlib import Path
from typing import Any

import click

from wgym_desktop.cli.options import RUN, above_zero, config_from, episode_options, web_options, web_port
from wgym_desktop.cli.output import json_option, print_json, print_table, say
from wgym_desktop.model.errors import ActionError, InputError, WgymError
from wgym_desktop.session.shell_client import Message, ask, raise_if_failed, spawn_server

_widgets_option = click.option(
    "--widgets", is_flag=True, help="List the active window's widgets, with their boxes."
)


@click.command()
@click.argument("task")
@episode_options
@click.option("--play", metavar="AGENT", help="First play this: oracle, oracle:slip=STAGE, script:FILE...")
@click.option(
    "--until", metavar="STEP|STAGE", help="Hand over after this step, or before this stage of the oracle."
)
@click.option(
    "--idle-minutes",
    type=float,
    callback=above_zero,
    default=30,
    metavar="M",
    help="End if left alone. Default 30.",
)
@web_options
@json_option
def start(
    task: str, play: str | None, until: str | None, idle_minutes: float, as_json: bool, **options: Any
) -> int:
    """Open TASK and leave it running, for `act`, `look` and `finish`."""
    from wgym_desktop.cli.progress import ProgressPrinter
    from wgym_desktop.model.events import Progress

    config = config_from(task, "shell", options).model_dump(mode="json")
    request = {"setup": config, "play": play, "until": until, "idle_seconds": idle_minutes * 60}
    server = spawn_server(request | {"web_port": web_port(options)})
    assert server.stdout
    with ProgressPrinter() as printer:
        try:
            for line in server.stdout:
                if not line.startswith(b'{"'):
                    say(line.decode(errors="replace").rstrip(), err=True)
                elif "progress" in (message := raise_if_failed(json.loads(line))):
                    printer(Progress(**message["progress"]))
                elif "invitation" in message:
                    say(message["invitation"], colour="cyan", err=True)
                else:
                    break
            else:
                raise WgymError("the episode's process ended before the app was open")
        except KeyboardInterrupt:
            server.terminate()
            raise
    if not as_json:
        guide = [line for part in message["guide"] for line in part.values()]
        say("\n".join([message["instruction"], *guide, "", f"Run: {message['run']}"]))
    _show(message, as_json)
    return 0


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("folder", metavar="RUN", type=RUN)
@click.argument("words", metavar="ACTION...", nargs=-1, required=True)
@click.option("--reasoning", default="", metavar="TEXT", help="Stored with this round.")
@_widgets_option
@json_option
def act(folder: Path, words: tuple[str, ...], reasoning: str, widgets: bool, as_json: bool) -> int:
    """Perform actions, and print the path of the settled screenshot.

    \b
    An action is a JSON object, or shorthand:
      click X Y [right|middle] [ctrl...]    double_click X Y     triple_click X Y
      move X Y      drag X Y X Y...         scroll X Y [DX] DY   zoom LEFT TOP RIGHT BOTTOM
      type TEXT     (\\n is Enter, \\t Tab)   key ctrl+s           key_down KEY    key_up KEY
      mouse_down    mouse_up    wait [S]    screenshot           done [ANSWER]   infeasible [WHY]

    \b
    wgym act RUN click 766 684 type 'Acme Ltd\\t' key enter
    """
    from wgym_desktop.model.shorthand import parse_arguments

    try:
        actions = [action.model_dump() for action in parse_arguments(words)]
    except ActionError as error:
        raise InputError(f"{error}. Nothing was performed.") from None
    view = ask(folder, {"command": "act", "actions": actions, "reasoning": reasoning, "widgets": widgets})
    if view is None:
        raise _not_live(folder)
    _show(view, as_json)
    return 2 if view["error"] else 0


@click.command()
@click.argument("folder", metavar="RUN", type=RUN)
@_widgets_option
@json_option
def look(folder: Path, widgets: bool, as_json: bool) -> None:
    """Print the path of a fresh screenshot, without taking a step."""
    view = ask(folder, {"command": "look", "widgets": widgets})
    if view is None:
        raise _not_live(folder)
    _show(view, as_json)


@click.command()
@click.argument("folder", metavar="RUN", type=RUN)
@json_option
def finish(folder: Path, as_json: bool) -> int:
    """Stop the desktop, and print the verdict.

    To report an answer, first give `wgym act RUN done ANSWER`.
    """
    from wgym_desktop.cli.verdict import report
    from wgym_desktop.runs.run import Run

    ask(folder, {"command": "finish"})
    run = Run.open(folder)
    if run.verdict is None:
        raise _not_live(folder)
    return report(run, run.verdict, as_json)


def _not_live(folder: Path) -> InputError:
    from wgym_desktop.runs.run import Run

    run = Run.open(folder)
    if run.ended and run.verdict:
        return InputError(
            f"the episode is over: {run.ended.summary}. `wgym finish {folder}` prints its verdict."
        )
    return InputError(f"no `wgym start` is playing {folder}. `wgym grade {folder}` reads it as it stands.")


def _show(view: Message, as_json: bool) -> None:
    if as_json:
        print_json(view)
        return
    if "widgets" in view:
        print_table(
            ["Centre", "Box", "Role", "Name", "Text"], [_widget_row(widget) for widget in view["widgets"]]
        )
    state = "" if view["settled"] else ", not settled"
    say(f"Step {view['step']}: {view['changed']:,} pixels changed{state}. Window: {view['window']}")
    if view["error"]:
        skipped = f" The {view['skipped']} after it were not performed." if view.get("skipped") else ""
        say(f"The action failed: {view['error']}.{skipped}", colour="red", err=True)
    for message in view["messages"]:
        say(f"From the person watching: {message}", colour="cyan")
    if view["ended"]:
        say(f"The episode is over: {view['ended']}. `wgym finish` prints its verdict.")
    for path in view.get("during", []):
        say(f"During the drag: {path}")
    say(view["screenshot"])


def _widget_row(widget: Message) -> list[str]:
    left, top, right, bottom = widget["box"]
    name, text = (" ".join(widget[field].split())[:50] for field in ("name", "text"))
    role = widget["role"] + (" (focused)" if widget["focused"] else "")
    return [
        f"{(left + right) // 2} {(top + bottom) // 2}",
        f"{left} {top} {right} {bottom}",
        role,
        name,
        text * (text != name),
    ]
