"""Where a task is played: in a sandbox, or on the user's own screen."""

import pkgutil
import sys

from wgym_desktop.desktops.desktop import DesktopProvider
from wgym_desktop.model.company import themed_company
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import ADAPTERS, DesktopKind
from wgym_desktop.model.geometry import DEFAULT_SCREEN, Screen
from wgym_desktop.model.task import Task


def choose_provider(
    task: Task,
    agent: str,
    desktop: DesktopKind,
    *,
    screen: Screen | None,
    monitor: int | None,
    theme: str | None,
) -> DesktopProvider:
    """Each is imported only when chosen: the sandbox is Linux's alone, and the host needs a display."""
    if task.hooks and (desktop == "host" or screen not in (None, task.screen)):
        raise InputError(f"a task in {task.hooks.format_name} is played in the sandbox, at {task.screen}")
    if desktop == "host":
        from wgym_desktop.desktops.host.provider import HostProvider

        if screen:
            raise InputError("--screen is for the sandbox. On the host, choose with --monitor.")
        if theme:
            raise InputError("--theme is for the sandbox. On the host, the desktop is your own.")
        return HostProvider(task.app, monitor)
    if monitor:
        raise InputError("--monitor is for --desktop host")
    if sys.platform != "linux":
        raise InputError("the sandbox needs Linux. Use a Linux VM or WSL2, or --desktop host.")
    from wgym_desktop.desktops.sandboxed import SandboxProvider

    company = themed_company(theme, task.seed) if theme else None
    if task.hooks:
        provider: DesktopProvider = task.hooks.provider(company)
        return provider
    if (adapter := ADAPTERS.get(agent.partition(":")[0])) and not task.workflow.played:
        screen = screen or pkgutil.resolve_name(adapter).screen
    return SandboxProvider(screen or task.screen or DEFAULT_SCREEN, company)
