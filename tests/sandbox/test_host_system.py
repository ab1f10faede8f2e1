"""What `make` and `wgym doctor` say on other systems."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import REPOSITORY, WGYM

JAMMY = 'PRETTY_NAME="Ubuntu 22.04.5 LTS"\nID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=jammy\n'
MINT = 'PRETTY_NAME="Linux Mint 21.3"\nID=linuxmint\nVERSION_CODENAME=virginia\nUBUNTU_CODENAME=jammy\n'
NOBLE = 'PRETTY_NAME="Ubuntu 24.04 LTS"\nID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble\n'
FEDORA = 'PRETTY_NAME="Fedora Linux 42"\nID=fedora\nVERSION_CODENAME=""\n'

OLD_BWRAP = (
    '[ "$1" = --help ] && echo "usage: bwrap" || { echo "bwrap: Unknown option --disable-userns"; exit 1; }'
)
OLD_PYTHON = "exit 1"
SETUP = ["/bin/sh", "scripts/setup.sh"]
DOCTOR = [*WGYM, "doctor", "--json"]


@pytest.fixture
def on(tmp_path):
    """Runs a command under another os-release, with these scripts as its programs. sudo does nothing."""
    (programs := tmp_path / "bin").mkdir()
    for name in ("sh", "dirname", "grep", "sed", "tr", "awk", "id", "uname", "find", "true"):
        (programs / name).symlink_to(shutil.which(name))
    shutil.copytree(REPOSITORY / "scripts", tmp_path / "scripts")

    def run(release, command, **scripts):
        (tmp_path / "os-release").write_text(release)
        for name, script in ({"sudo": "echo RAN sudo", "apt-get": "echo RAN apt-get"} | scripts).items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        outer = [
            shutil.which("bwrap"),
            "--dev-bind",
            "/",
            "/",
            "--unshare-user",
            "--unshare-net",
            "--uid",
            "1000",
        ]
        outer += ["--ro-bind", tmp_path / "os-release", Path("/etc/os-release").resolve()]
        env = os.environ | {"PATH": str(programs), "WGYM_HOME": str(tmp_path / "home"), "PYTHON": "python3"}
        return subprocess.run(
            [*outer, *command], capture_output=True, text=True, env=env, cwd=tmp_path, input=""
        )

    return run


def failures(doctor):
    return [each for each in json.loads(doctor.stdout)["checks"] if not each["ok"]]


@pytest.mark.parametrize(
    ("release", "programs"), [(JAMMY, {"bwrap": OLD_BWRAP}), (MINT, {})], ids=["ubuntu", "mint"]
)
def test_ubuntu_22_04_gets_one_message_before_any_sudo(on, release, programs):
    config = on(release, SETUP, python3=OLD_PYTHON, **programs)
    assert (config.returncode, config.stdout) == (2, "")
    assert "Ubuntu 24.04 or later" in config.stderr
    doctor = on(release, DOCTOR)
    [finding] = failures(doctor)
    assert (doctor.returncode, f"{finding['detail']} Fix: {finding['fix']}\n") == (3, config.stderr)


def test_an_install_on_ubuntu_22_04_gets_that_message_too(on):
    assert "Ubuntu 24.04 or later" in on(JAMMY, [*WGYM, "install", "calc"]).stderr


def test_an_old_release_that_was_given_a_new_bubblewrap_is_told_only_what_it_still_lacks(on):
    config = on(JAMMY, SETUP, python3=OLD_PYTHON, bwrap="echo --disable-userns")
    assert (config.stdout, config.stderr.partition(".")[0]) == ("", "wgym needs Python 3")


def test_an_old_bubblewrap_on_a_new_release_is_named(on):
    found = {each["name"]: each["fix"] for each in failures(on(NOBLE, DOCTOR, bwrap=OLD_BWRAP))}
    assert found["bubblewrap"] == "install version 0.8 or later"
    assert found["installing"] == "sudo apt-get install mmdebstrap"


def test_other_systems_are_not_told_to_use_apt_get_even_if_they_have_it(on):
    fixes = [each["fix"] for each in failures(on(FEDORA, DOCTOR))]
    assert [fix.rpartition(": ")[2] for fix in fixes] == ["bubblewrap", "mmdebstrap"]
    advice = fixes[0].rpartition(": ")[0]
    assert "is not supported" in advice
    config = on(FEDORA, SETUP, python3='case "$2" in *version_info*) ;; *) exit 1;; esac')
    assert config.stdout.startswith(advice)
    assert "apt-get" not in config.stdout + " ".join(fixes)


def test_make_installs_what_a_supported_system_lacks(on):
    config = on(NOBLE, SETUP, python3='case "$2" in *version_info*) ;; *) exit 1;; esac')
    assert "python3-venv ca-certificates" in config.stdout
    assert "RAN sudo" in config.stdout
