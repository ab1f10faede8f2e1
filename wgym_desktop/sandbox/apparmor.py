"""The AppArmor profile that bubblewrap needs on Ubuntu 24.04."""

import os
import shutil
import subprocess
from pathlib import Path

from wgym_desktop.model.errors import WgymError
from wgym_desktop.sandbox.confine import apparmor_restricts
from wgym_desktop.sandbox.host_system import too_old
from wgym_desktop.sandbox.prerequisites import try_bubblewrap

PROFILE = Path(__file__).parent / "wgym-bwrap.apparmor"
INSTALLED = "/etc/apparmor.d/wgym-bwrap"
OFFER = (
    "AppArmor denies bubblewrap the user namespace that the sandbox needs.\n"
    f"The profile {PROFILE} allows it, for every user of /usr/bin/bwrap on this machine.\n"
    f"Installing it copies it to {INSTALLED} and loads it, with sudo."
)


def blocks_bubblewrap() -> bool:
    usable = shutil.which("bwrap") is not None and not too_old()
    return apparmor_restricts() and usable and not try_bubblewrap().ok


def install_profile() -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for command in (
        ["install", "-m", "644", str(PROFILE), INSTALLED],
        ["apparmor_parser", "--replace", INSTALLED],
    ):
        if subprocess.run([*sudo, *command], stdout=2).returncode:
            raise WgymError(f"the AppArmor profile was not installed: `{' '.join(command)}` failed")
