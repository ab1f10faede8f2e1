"""The text of apt's sources and preferences in a root."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from wgym_desktop.model.app import AppSpec

SUITE = "trixie"
SECURITY = f"{SUITE}-security"
SUITES = (SUITE, f"{SUITE}-updates", SECURITY)

_SOURCES = "etc/apt/sources.list"


def read_sources(root: Path) -> dict[str, str]:
    """Each suite's address."""
    entries = re.findall(r"(?m)^deb (?:\[.*?\] )?(\S+) (\S+)", (root / _SOURCES).read_text())
    return {suite: address for address, suite in entries}


def write_sources(root: Path, addresses: Mapping[str, str]) -> None:
    # Without the option, apt passes over --snapshot in silence for an archive that has no snapshots.
    lines = [f"deb [snapshot=enable] {address} {suite} main\n" for suite, address in addresses.items()]
    (root / _SOURCES).write_text("".join(lines))


def addresses_at(mirror: str, suite: str) -> list[str]:
    """Where a mirror may keep a suite. Security updates are usually beside it, in debian-security."""
    mirror = mirror.rstrip("/")
    beside = f"{mirror}-security" if urlsplit(mirror).path else f"{mirror}/debian-security"
    return [beside, mirror] if suite == SECURITY else [mirror]


def validated_pin(spec: AppSpec, shown: Sequence[str]) -> str:
    """Prefers the newest validated version in the lines of `apt-cache show`, if there is one.

    The pin is on the source package, since the parts of a program need each other's exact version.
    """
    for record in re.split(r"(?m)^(?=Package: )", "\n".join(shown)):
        fields = dict(re.findall(r"(?m)^(Package|Source|Version): (.+)", record))
        if "Version" in fields and spec.is_validated(fields["Version"]):
            source, _, own_version = fields.get("Source", fields["Package"]).partition(" ")
            version = own_version.strip("()") or fields["Version"]
            return f"Package: src:{source}\nPin: source-version {version}\nPin-Priority: 1002\n"
    return ""


def write_pins(root: Path, pins: Sequence[str], *, downgrade: bool) -> None:
    """With `downgrade`, the archive's version of every package replaces a newer one that is installed."""
    everything = f"Package: *\nPin: release n={SUITE}*\nPin-Priority: 1001\n"
    (root / "etc/apt/preferences.d/wgym").write_text("\n".join([*pins, everything * downgrade]))
