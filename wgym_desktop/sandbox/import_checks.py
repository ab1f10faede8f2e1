"""Prerequisites that are tried in another Python, as loading them may end the process."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace

from wgym_desktop.sandbox.host_system import install_advice

QT_PACKAGES = (
    "libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1"
    " libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core"
)

# With no display, loading Qt's X11 plugin by hand still shows whether its libraries are there.
_TRY_QT = """
import ctypes, os
from PyQt6.QtCore import QLibraryInfo
from PyQt6.QtWidgets import QApplication
if not os.environ.get("WAYLAND_DISPLAY") and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb":
    ctypes.CDLL(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath) + "/platforms/libqxcb.so")
if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
    QApplication([])
"""


@dataclass(frozen=True)
class Prerequisite:
    name: str
    ok: bool
    detail: str
    fix: str | None = None
    required: bool = True


def try_window() -> Prerequisite:
    finding = try_python("window", _TRY_QT, "Qt starts", install_advice(QT_PACKAGES), required=False)
    if "could not connect to display" in finding.detail:
        detail = f"there is no answer from display {os.environ.get('DISPLAY')}"
        return replace(finding, detail=detail, fix="correct DISPLAY, or unset it to play without a window")
    return finding


def try_python(name: str, code: str, success: str, fix: str, *, required: bool = True) -> Prerequisite:
    trial = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, errors="replace"
    )
    if trial.returncode == 0:
        return Prerequisite(name, True, success, required=required)
    lines = trial.stderr.strip().splitlines()
    detail = "\n".join(lines[-1:] if "Traceback" in trial.stderr else lines[:2])
    return Prerequisite(name, False, detail, fix, required)
