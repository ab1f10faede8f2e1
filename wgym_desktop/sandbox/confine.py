"""Commands under bubblewrap. Each has its own process namespace, which ends with its owner."""

import collections
import select
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from wgym_desktop.model.errors import Interrupted, WgymError, never
from wgym_desktop.sandbox.host_system import install_advice, too_old

# Pid 1 ends, taking everything with it, when its standard input closes. Only the owner holds that pipe.
# bubblewrap's --die-with-parent follows a thread instead, and misses an owner killed during start-up.
_END_WITH_STDIN = 'exec 3<&0; "$@" </dev/null 3<&- & job=$!; { read -r _ <&3; kill -KILL $job; } & wait $job'

_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def bwrap(*, uid: int, shared: Sequence[str] = ()) -> list[str]:
    """The start of a command line that has no mounts yet, and shares only the namespaces named."""
    if problem := too_old():
        raise WgymError(problem)
    program = shutil.which("bwrap")
    if program is None:
        raise WgymError(f"bubblewrap is not installed. Fix: {install_advice('bubblewrap')}")
    private = [
        f"--unshare-{name}"
        for name in ("user", "pid", "ipc", "net", "uts", "cgroup-try")
        if name not in shared
    ]
    return [
        program, *private, "--uid", str(uid), "--gid", str(uid), "--cap-drop", "ALL", "--new-session",
        "--as-pid-1", "--clearenv",
    ]  # fmt: skip


def app_sandbox(root: Path, writable: Mapping[str, int], shared: Sequence[str] = ()) -> list[str]:
    """An app's root, read-only, and folders in memory that are each capped at so many bytes."""
    capped = [word for path, size in writable.items() for word in ("--size", str(size), "--tmpfs", path)]
    return [
        *bwrap(uid=1000, shared=shared), "--disable-userns", "--ro-bind", str(root), "/", "--proc", "/proc",
        "--dev", "/dev", *capped, "--remount-ro", "/dev",
        "--tmpfs", "/etc/apt", "--remount-ro", "/etc/apt",  # A private mirror's address may hold a password.
    ]  # fmt: skip


def tied_to_stdin(sandbox: Sequence[str], command: Sequence[str]) -> list[str]:
    """It ends when its standard input closes, and inherits the environment that it is started with."""
    # Through the environment and not --setenv: a proxy's password must not show in `ps`.
    inheriting = [word for word in sandbox if word != "--clearenv"]
    return [*inheriting, "/bin/sh", "-c", _END_WITH_STDIN, "sh", *command]


def setenv(variables: Mapping[str, str]) -> list[str]:
    return [word for name, value in variables.items() for word in ("--setenv", name, value)]


def apparmor_restricts() -> bool:
    return _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1"


def explain_bwrap(output: str) -> str:
    """Adds the fix when the output is bubblewrap being denied its namespaces, or too old."""
    if "bwrap: Unknown option" in output:
        return f"{output}\nbubblewrap is too old. Fix: install version 0.8 or later"
    denials = ("namespace", "uid map", "RTM_NEWADDR", "Can't mount proc", "Failed to make / slave")
    if "bwrap:" not in output or not any(denial in output for denial in denials):
        return output
    if apparmor_restricts():
        fix = "AppArmor denies it user namespaces. Fix: wgym doctor --fix"
    else:
        fix = (
            "it is denied user namespaces. Fix: sudo sysctl -e kernel.unprivileged_userns_clone=1"
            " user.max_user_namespaces=15000, or, in a container, run wgym on the host or in a VM"
        )
    return f"{output}\nbubblewrap cannot make a sandbox: {fix}"


def run_confined(
    sandbox: Sequence[str],
    command: Sequence[str],
    *,
    env: Mapping[str, str],
    on_line: Callable[[str], None] = lambda line: None,
    stopped: Callable[[], bool] = never,
) -> None:
    """Runs to the end, passing on each line of output. A failure carries the last of them."""
    tail: collections.deque[str] = collections.deque(maxlen=2000)
    with subprocess.Popen(
        tied_to_stdin(sandbox, command),
        bufsize=0,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdin and process.stdout
        try:
            unfinished = b""
            while not stopped():
                if not select.select([process.stdout], [], [], 0.1)[0]:
                    continue
                chunk = process.stdout.read(65536)
                *lines, unfinished = (unfinished + (chunk or b"\n")).split(b"\n")
                for line in filter(None, lines):
                    tail.append(line.decode(errors="replace").rstrip())
                    on_line(tail[-1])
                if not chunk:
                    break
            else:
                raise Interrupted
        finally:
            process.stdin.close()
            process.wait()
    if process.returncode:
        raise WgymError(explain_bwrap("\n".join(tail)))
