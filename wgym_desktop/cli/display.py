"""Whether a window can open."""

import os
import sys

from wgym_desktop.model.errors import InputError, WgymError


def has_display() -> bool:
    return sys.platform != "linux" or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )


def require_window() -> None:
    """Qt aborts the whole process when it cannot start, so it is tried in another first."""
    from wgym_desktop.sandbox.import_checks import try_window

    if not has_display():
        raise InputError("there is no display for the window. `wgym run` needs none; see `wgym --help`.")
    if not (finding := try_window()).ok:
        raise WgymError(f"the window cannot open: {finding.detail}\nFix: {finding.fix}")
