"""The `wgym` command. Commands import what they need when they run, so that each starts quickly."""

import sys
import traceback

import click

from wgym_desktop.cli import (
    authoring,
    changes,
    checking,
    debugging,
    demo,
    doing,
    evaluating,
    experiments,
    housekeeping,
    interfaces,
    machine,
    playing,
    sharing,
    shell,
    validating,
    window,
)
from wgym_desktop.cli.output import print_json, say
from wgym_desktop.common.signals import interrupt, stop_gracefully
from wgym_desktop.common.streams import guard_streams
from wgym_desktop.model.errors import WgymError, unknown
from wgym_desktop.model.version import __version__


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`wgym TASK` and `wgym RUN` open the window."""
        if args[0] not in self.commands and not args[0].startswith("-"):
            if "/" not in args[0] and not window.is_folder(args[0]):
                ctx.fail(unknown("command", args[0], self.commands))
            args = ["ui", *args]
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="wgym %(version)s")
@click.pass_context
def wgym(context: click.Context) -> None:
    """A debugger for computer-use agents on real professional software.

    With no command, opens the window. New here? Try `wgym demo`.

    Exit status: 0 passed or done, 1 the task failed, 2 bad usage or input, 3 our error.
    """
    if context.invoked_subcommand is None:
        context.invoke(window.ui)


for _module in (
    window,
    demo,
    machine,
    playing,
    doing,
    debugging,
    experiments,
    changes,
    shell,
    authoring,
    checking,
    validating,
    sharing,
    evaluating,
    housekeeping,
    interfaces,
):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            wgym.add_command(_command)


def main() -> None:
    guard_streams()
    stop_gracefully(interrupt)  # So that every command cleans up after itself.
    try:
        status = wgym.main(prog_name="wgym", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = _failed(error.format_message(), 2)
    except click.Abort:
        status = _failed("interrupted", 130)
    except (WgymError, OSError) as error:
        from wgym_desktop.sandbox.home import in_words
        from wgym_desktop.sandbox.host_system import install_advice

        message = in_words(error)
        if "cannot load library 'libxcb" in message:
            message = f"the X11 client library is not installed. Fix: {install_advice('libxcb1')}"
        say(f"wgym: {message}", err=True)
        status = _failed(message, error.exit_status if isinstance(error, WgymError) else 3)
    except Exception as error:
        traceback.print_exc()
        status = _failed(repr(error), 3)
    sys.exit(status or 0)


def _failed(message: str, status: int) -> int:
    if "--json" in sys.argv:
        print_json({"error": message})
    return status
