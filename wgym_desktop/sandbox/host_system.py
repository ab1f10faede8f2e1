"""Which Linux this is, and the advice that fits it. scripts/setup.sh says the same without Python."""

import platform
import shutil
import subprocess

_OLD_RELEASES = {"buster", "bullseye", "bionic", "focal", "jammy"}
"""Debian 10 and 11, and Ubuntu 18.04 to 22.04. Systems such as Mint name the one they are built on."""


def _release() -> dict[str, str]:
    try:
        return platform.freedesktop_os_release()
    except OSError:
        return {"ID": "", "PRETTY_NAME": platform.system()}


def install_advice(packages: str) -> str:
    """How to get these Debian packages here. Fedora can have an apt-get, which does not manage it."""
    release = _release()
    if {"debian", "ubuntu"} & {release["ID"], *release.get("ID_LIKE", "").split()}:
        return f"sudo apt-get install {packages}"
    return (
        f"{release['PRETTY_NAME']} is not supported. Use Debian or Ubuntu, if need be in a VM,"
        f" or install its equivalents of these Debian packages: {packages}"
    )


def too_old() -> str | None:
    """The message for a release whose packages cannot serve, unless it was given a newer bubblewrap."""
    release = _release()
    codenames = {release.get(f"{kind}_CODENAME") for kind in ("VERSION", "UBUNTU", "DEBIAN")}
    if not codenames & _OLD_RELEASES:
        return None
    if (
        shutil.which("bwrap")
        and b"--disable-userns" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout
    ):
        return None
    return (
        f"{release['PRETTY_NAME']} is too old for wgym, which needs Python 3.11, bubblewrap 0.8 and"
        " Debian 13's keys. Fix: use Ubuntu 24.04 or later, or Debian 12 or later, if need be in a VM"
    )
