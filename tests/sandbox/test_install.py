"""Installing for real, and the machine's prerequisites."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import EXAMPLE, WGYM, descendants, survivors, wait_until, wgym, wgym_json
from wgym_desktop.sandbox import apparmor, confine, roots
from wgym_desktop.sandbox.install import share_identical_files


@pytest.fixture
def home(base_root, tmp_path):
    """A home of its own that starts with the base, since building one takes most of a minute."""
    (tmp_path / "home/roots").mkdir(parents=True)
    subprocess.run(["cp", "-a", roots.root_folder(roots.BASE), tmp_path / "home/roots"], check=True)
    yield tmp_path / "home"
    subprocess.run(["rm", "-rf", tmp_path / "home"], check=True)


@pytest.fixture
def empty_server():
    """Keeps what it was asked for. It has only lists that the client has too, and the start of a package."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.headers["If-Modified-Since"] or self.path.endswith(".deb"):
                self.send_response(200 if self.path.endswith(".deb") else 304)
                self.end_headers()
                self.wfile.write(b"!<arch>\n" * self.path.endswith(".deb"))
            else:
                self.send_error(404)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_an_install_that_is_killed_and_then_two_at_once_leave_one_whole_app(home, tmp_path):
    env = {"WGYM_HOME": str(home)}

    def start():
        return subprocess.Popen(
            [*WGYM, "install", "sqlitebrowser", "--json"], env=os.environ | env, stdout=subprocess.PIPE
        )

    with start() as killed:
        wait_until(lambda: list(home.glob("scratch/*/files/app/var/cache/apt/archives/*.deb")), 300)
        family = descendants(killed.pid)
        killed.kill()
    wait_until(lambda: not survivors(family))
    assert not any(app["installed"] for app in wgym_json("apps", env=env))

    with start() as first, start() as second:
        reports = [json.load(process.stdout) for process in (first, second)]
    assert reports[0] == reports[1]
    assert reports[0][0]["version"].startswith("3.13")
    assert list((home / "scratch").iterdir()) == []
    assert (home / "roots/sqlitebrowser/usr/bin/Xvfb").samefile(home / "roots/_base/usr/bin/Xvfb")
    assert not (home / "roots/_base/usr/bin/sqlitebrowser").exists()

    wgym("start", EXAMPLE, "--play", "oracle", "--out", tmp_path / "run", env=env, status=0)
    try:
        assert "in use" in wgym("uninstall", "sqlitebrowser", env=env, status=2).stderr
    finally:
        wgym("finish", tmp_path / "run", env=env, status=0)
    assert wgym_json("uninstall", "sqlitebrowser", env=env, status=0) == [
        {"id": "sqlitebrowser", "removed": True}
    ]
    assert list((home / "roots").iterdir()) == []


def test_a_mirror_that_is_down_is_our_error_with_every_stage_listed(empty_server, tmp_path):
    address, asked = empty_server
    env = {"WGYM_HOME": str(tmp_path / "home"), "WGYM_MIRROR": f"{address}/debian", "no_proxy": "127.0.0.1"}
    result = wgym_json("run", "gnucash/supplier-bills", "--agent", "oracle", env=env, status=3)
    assert "/debian/dists/trixie/InRelease" in asked
    assert (result["passed"], len(result["stages"])) == (None, 5)
    assert {stage["status"] for stage in result["stages"]} == {"error"}
    assert "WGYM_MIRROR" in result["ended"]["detail"]
    assert list((tmp_path / "home/roots").iterdir()) == []


def test_an_apps_packages_come_from_the_mirror_through_the_proxy(home, empty_server):
    address, asked = empty_server
    flags = ["--mirror", "http://mirror.invalid/debian", "--proxy", address]
    wgym("install", "sqlitebrowser", *flags, env={"WGYM_HOME": str(home)}, status=3)
    assert "http://mirror.invalid/debian/dists/trixie/InRelease" in asked
    assert [root.name for root in (home / "roots").iterdir()] == ["_base"]


def test_a_mirror_that_fails_midway_names_the_fix_and_leaves_nothing(home, empty_server):
    address, asked = empty_server
    sources = home / "roots/_base/etc/apt/sources.list"
    # Only the main suite's list never expires.
    sources.write_text(sources.read_text().splitlines()[0] + "\n")
    done = wgym("install", "sqlitebrowser", "--proxy", address, env={"WGYM_HOME": str(home)}, status=3)
    assert any(path.endswith(".deb") for path in asked)
    assert "Failed to fetch" in done.stderr
    assert "Fix: check the network" in done.stderr
    assert [root.name for root in (home / "roots").iterdir()] == ["_base"]
    assert list((home / "scratch").iterdir()) == []


def test_a_file_that_a_package_rewrote_is_not_shared_with_the_base(tmp_path):
    for root, rewritten in (("base", "old"), ("app", "newer")):
        (tmp_path / root).mkdir()
        for name, text in (("same", "same"), ("cache", rewritten), ("touched", "same")):
            (tmp_path / root / name).write_text(text)
            os.utime(tmp_path / root / name, (1, 1))
    os.utime(tmp_path / "app/touched", (2, 2))
    share_identical_files(tmp_path / "app", tmp_path / "base")
    assert (tmp_path / "app/same").samefile(tmp_path / "base/same")
    assert [(tmp_path / root / "cache").read_text() for root in ("base", "app")] == ["old", "newer"]
    assert (tmp_path / "app/touched").stat().st_mtime == 2


def test_an_installed_app_finds_its_font_and_icon_caches_current(sqlitebrowser):
    root = roots.root_folder("sqlitebrowser")
    read_only = ["bwrap", "--ro-bind", root, "/", "--dev", "/dev", "--proc", "/proc", "--unshare-all"]
    rebuilding = subprocess.run([*read_only, "/usr/bin/fc-cache", "-s"], capture_output=True, text=True)
    assert (rebuilding.returncode, rebuilding.stderr) == (0, "")
    theme = root / "usr/share/icons/Adwaita"
    assert int(theme.stat().st_mtime) <= int((theme / "icon-theme.cache").stat().st_mtime)


def test_doctor_is_content_here(sqlitebrowser):
    report = wgym_json("doctor", status=0)
    assert {"bubblewrap", "window", "installing", "root of sqlitebrowser"} <= {
        each["name"] for each in report["checks"]
    }
    assert all(each["ok"] for each in report["checks"])


def test_doctor_names_the_sandbox_and_the_installer_in_one_go():
    report = wgym_json("doctor", env={"PATH": os.devnull}, status=3)
    fixes = " ".join(each["fix"] or "" for each in report["checks"])
    assert ("bubblewrap" in fixes, "mmdebstrap" in fixes) == (True, True), report


def within(*arguments, command):
    """Runs wgym on this machine with something about it changed."""
    outer = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000", *arguments]
    done = subprocess.run([*outer, *WGYM, *map(str, command)], capture_output=True, text=True, input="")
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("command", [["doctor", "--offline"], ["run", EXAMPLE, "--agent", "noop"]])
def test_a_denied_user_namespace_names_the_fix_and_nothing_runs_unconfined(sqlitebrowser, command):
    status, output = within("--disable-userns", command=command)
    assert status == 3
    assert "user namespaces" in output
    assert "Fix: " in output


def test_a_missing_qt_library_names_the_package(x_display):
    listed = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout.split()
    library = os.path.realpath(next(word for word in listed if word.endswith("/libxcb-cursor.so.0")))
    status, output = within(
        "--ro-bind", os.devnull, library, "--setenv", "DISPLAY", x_display, command=["demo"]
    )
    assert status == 3
    assert "apt-get install" in output
    assert "libxcb-cursor0" in output


def test_a_missing_x11_library_names_the_package(sqlitebrowser):
    listed = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout.split()
    library = os.path.realpath(next(word for word in listed if word.endswith("/libxcb.so.1")))
    status, output = within("--ro-bind", os.devnull, library, command=["run", EXAMPLE, "--agent", "noop"])
    assert (status, "apt-get install libxcb1" in output) == (3, True), output


def test_under_apparmor_the_fix_is_the_profile_that_we_ship(monkeypatch, tmp_path):
    (tmp_path / "switch").write_text("1\n")
    monkeypatch.setattr(confine, "_APPARMOR_SWITCH", tmp_path / "switch")
    assert "wgym doctor --fix" in confine.explain_bwrap("bwrap: setting up uid map: Permission denied")
    assert "userns," in apparmor.PROFILE.read_text()


def test_a_folder_under_roots_that_wgym_did_not_make_is_not_listed_replaced_or_removed(
    tmp_path, monkeypatch, empty_server
):
    monkeypatch.setenv("WGYM_HOME", str(tmp_path))
    monkeypatch.setenv("WGYM_PROXY", empty_server[0])
    theirs = [tmp_path / "roots" / name / "thesis.txt" for name in ("trees", "calc", "_base")]
    for file in theirs:
        file.parent.mkdir(parents=True)
        file.touch()
    (tmp_path / "roots/gnucash/etc").mkdir(parents=True)
    (tmp_path / "roots/gnucash/etc/wgym-root.json").write_text("damaged")

    assert wgym_json("uninstall", "calc", "gnucash", status=0) == [
        {"id": "calc", "removed": False},
        {"id": "gnucash", "removed": True},
    ]
    assert "unknown app" in wgym("uninstall", "trees", status=2).stderr
    assert "root of" not in wgym("doctor", "--offline").stdout
    for app, obstacle in (("calc", "calc"), ("gnucash", "_base")):
        assert f"roots/{obstacle} is in the way" in wgym("install", app, status=3).stderr
    assert all(file.exists() for file in theirs)
