"""What wgym needs of the machine. Each need is tried for real."""

import functools
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from wgym_desktop.model.errors import WgymError
from wgym_desktop.sandbox import roots
from wgym_desktop.sandbox.confine import bwrap, run_confined
from wgym_desktop.sandbox.debian import Builder, Source
from wgym_desktop.sandbox.home import home, scratch
from wgym_desktop.sandbox.host_system import install_advice, too_old
from wgym_desktop.sandbox.import_checks import Prerequisite, try_python, try_window

_NEEDED_BYTES = 3 * 10**9


def examine(*, mirror: bool) -> Iterator[Prerequisite]:
    if problem := too_old():
        yield failure("system", problem)  # Every other fix would be in vain.
        return
    yield (folder := _attempt("data folder", _try_data_folder))
    yield (sandbox := try_bubblewrap())
    yield try_python("X11 client library", "import xcffib", "loads", install_advice("libxcb1"))
    yield try_window()
    # The installer needs a sandbox to run, and none to be found missing.
    if folder.ok and mirror and (sandbox.ok or not shutil.which("mmdebstrap")):
        # Installed apps work with no network.
        yield _attempt("installing", _try_mirror, required=not roots.installed_names())
    if folder.ok and sandbox.ok:
        for name in roots.installed_names():
            yield _attempt(f"root of {name}", functools.partial(_try_root, name))


def try_bubblewrap() -> Prerequisite:
    def enter() -> str:
        _run_in(Path("/"), "true")
        return "makes a sandbox"

    return _attempt("bubblewrap", enter)


def _run_in(root: Path, *command: str) -> None:
    mounts = ["--ro-bind", str(root), "/", "--proc", "/proc", "--dev", "/dev"]
    run_confined([*bwrap(uid=1000), "--disable-userns", *mounts], command, env={"PATH": os.defpath})


def _attempt(name: str, trial: Callable[[], str], *, required: bool = True) -> Prerequisite:
    try:
        return Prerequisite(name, True, trial(), required=required)
    except (WgymError, OSError) as error:
        return failure(name, str(error), required=required)


def failure(name: str, message: str, *, required: bool = True) -> Prerequisite:
    detail, _, fix = message.partition("Fix: ")
    return Prerequisite(name, False, detail.strip(), fix or None, required)


def _try_data_folder() -> str:
    fix = "Fix: set WGYM_HOME to a folder on another disk"
    with scratch() as folder:
        if os.statvfs(folder).f_flag & os.ST_NOEXEC:
            raise WgymError(f"programs cannot run from {home()}, which is mounted noexec. {fix}")
        (folder / "file").touch()
        try:
            (folder / "hard").hardlink_to(folder / "file")
            (folder / "soft").symlink_to("file")
        except OSError as error:
            raise WgymError(f"{home()} cannot hold links: {error.strerror}. {fix}") from None
        free = shutil.disk_usage(folder).free
    if free < _NEEDED_BYTES and not roots.installed_names():
        raise WgymError(f"{home()} has {free / 1e9:.1f} GB free, and a first app needs 3. {fix}")
    return f"{home()}, {free / 1e9:.0f} GB free"


def _try_mirror() -> str:
    with scratch() as folder:
        Builder(folder / "root", Source.configured()).dry_run()
    return "mmdebstrap reads Debian 13's signed package lists"


def _try_root(name: str) -> str:
    with roots.using(name) as root:
        try:
            _run_in(root, "sh", "-c", "Xvfb -help && python3 -c 'import gi'")
        except WgymError as error:
            last_line = str(error).rpartition("\n")[2]
            raise WgymError(f"{last_line} Fix: wgym uninstall {name}, then install it again") from None
    return "its programs run"
