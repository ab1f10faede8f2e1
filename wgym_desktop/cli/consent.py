"""Nothing starts on the user's own screen until they have agreed to it."""

import sys
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.output import say
from wgym_desktop.model.errors import InputError

if TYPE_CHECKING:
    from wgym_desktop.session.config import RunConfig


def obtain_consent(config: "RunConfig", *, given: bool) -> None:
    if config.desktop != "host":
        return
    from wgym_desktop.cli.display import require_window
    from wgym_desktop.desktops.host.provider import CONSENT, require_usable_screen

    require_usable_screen()
    say(CONSENT, colour="yellow", err=True)
    if not given and not sys.stdin.isatty():
        raise InputError("the host desktop needs your consent. Give it with --yes.")
    if not given and not click.confirm("Hand over your screen?", err=True):
        raise InputError("nothing was started")
    require_window()
