"""Serving a task to other programs."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wgym_desktop.cli.options import config_from, episode_options
from wgym_desktop.cli.output import prints_to_stderr, say
from wgym_desktop.common.signals import on_stop

if TYPE_CHECKING:
    from wgym_desktop.session.session import Session

_SANDBOX_ONLY = {"desktop": "sandbox", "monitor": None, "yes": False, "drag_frames": False}


@click.command()
@click.argument("task")
@episode_options
@click.option("--watch", is_flag=True, help="Show it live in the window, until the client disconnects.")
def mcp(task: str, watch: bool, **options: Any) -> int:
    """Serve TASK to an MCP client, on standard input and output.

    The client gets the instruction and the actions. The app opens at its first call of a tool.
    """
    from wgym_desktop.cli.display import require_window
    from wgym_desktop.sandbox.ownership import check_new_folder

    config = config_from(task, "mcp", options | _SANDBOX_ONLY)
    with prints_to_stderr():
        config.provider(loaded := config.load_task())
    if config.out:
        check_new_folder(config.out)
    if watch:
        require_window()
    if sys.stdin.isatty():
        say("This is for an MCP client to start. Ctrl+C ends it.", err=True)
    _leave_the_clients_group()

    import asyncio

    from wgym_desktop.interop.mcp.server import McpServer
    from wgym_desktop.session.preparing import prepare_for_caller

    windows = contextlib.ExitStack()

    def prepare() -> "Session":
        session = prepare_for_caller(config, loaded)
        say(f"Run: {session.episode.run.folder}", err=True)
        if watch:
            windows.callback(windows.enter_context(_window_on(session.episode.run.folder)).terminate)
        return session

    def shut_down() -> int:
        on_stop(lambda _: None)
        with windows:
            if server.session:
                server.session.close()
        return 0

    server = McpServer(prepare)
    # Nothing else gets the SDK out of its read of standard input.
    on_stop(lambda _: os._exit(shut_down()))
    try:
        asyncio.run(server.serve())
    finally:
        shut_down()
    return 0


mcp.params = [each for each in mcp.params if each.name not in _SANDBOX_ONLY]


def _leave_the_clients_group() -> None:
    """A client kills its server's process group seconds after hanging up, and grading can take longer."""
    if child := os.fork():
        on_stop(lambda sent: os.kill(child, sent))
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.setsid()


def _window_on(run: Path) -> "subprocess.Popen[bytes]":
    """It attaches as any other does, so closing it leaves the episode running."""
    command = [sys.executable, "-P", "-m", "wgym_desktop", "ui", str(run)]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
