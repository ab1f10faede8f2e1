import contextlib
import gc
import multiprocessing.forkserver
import os
import signal
import types
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.services import KEY, service_for
from tests.support import PROBE, REPOSITORY, Probe, notepad_task, probe_task, x_server
from wgym_desktop.catalog.apps import load_app
from wgym_desktop.sandbox.install import install

_FOREIGN = ("ANTHROPIC_", "AWS_", "CLOUD_ML_", "OPENAI_", "GOOGLE_", "GEMINI_", "QT_", "XDG_SESSION_")

_UNTIMED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=200, **_UNTIMED)
settings.register_profile("fuzz", derandomize=False, max_examples=10_000, **_UNTIMED)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--whole-tasks", action="store_true", help="Each model family plays a whole workflow, and 400 rounds."
    )


def pytest_configure():
    # A shell ignores SIGINT in what it starts with &, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The tests keep their own apps and runs, and never see the developer's screen, keys or settings.
    os.environ["WGYM_HOME"] = os.environ.get("WGYM_TEST_HOME", str(REPOSITORY / ".test-home"))
    for name in list(os.environ):
        if name.startswith(_FOREIGN) or name.endswith("_API_KEY") or name in ("DISPLAY", "WAYLAND_DISPLAY"):
            del os.environ[name]
    # Nor may a cloud's library ask the machine's metadata service for credentials.
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", NO_GCE_CHECK="true")


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk all that the tests have imported.


@pytest.fixture(scope="session", autouse=True)
def fork_server():
    """Up before any test counts processes. See tests/forked.py."""
    multiprocessing.forkserver.ensure_running()


@pytest.fixture(autouse=True)
def settings_file(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("settings") / "settings.toml"
    path.touch()
    monkeypatch.setenv("WGYM_SETTINGS", str(path))
    return path


@pytest.fixture
def alone(monkeypatch):
    """Spares give way to every run, and other tests are playing theirs. Setting `busy` stands for one."""
    machine = types.SimpleNamespace(busy=False)
    monkeypatch.setattr("wgym_desktop.session.activity.is_quiet", lambda: not machine.busy)
    monkeypatch.setattr("wgym_desktop.session.spare.LEAST_FREE_MB", 0)
    return machine


@pytest.fixture
def serve(monkeypatch):
    """Starts a strict model service on loopback for an agent's name, and sets its key."""
    with contextlib.ExitStack() as running:

        def start(agent, script=()):
            service = running.enter_context(service_for(agent, script))
            monkeypatch.setenv(service.key_variable, KEY)
            return service

        yield start


@pytest.fixture(scope="session")
def base_root():
    install(load_app(str(PROBE)))


@pytest.fixture(scope="session")
def sqlitebrowser():
    install(load_app("sqlitebrowser"))


@pytest.fixture
def task_folder(base_root, tmp_path):
    return probe_task(tmp_path / "task")


@pytest.fixture
def ledger(base_root, tmp_path):
    # Validation remembers a task by its path, and pytest uses the same paths again.
    return probe_task(
        tmp_path / f"ledger-{uuid.uuid4().hex[:8]}", (REPOSITORY / "tests/ledger.py").read_text()
    )


@pytest.fixture
def notepad(base_root, tmp_path):
    return notepad_task(tmp_path / f"notes-{uuid.uuid4().hex[:8]}")


@pytest.fixture
def ledger_variant(ledger):
    (folder := ledger.with_name(f"{ledger.name}-infeasible")).mkdir()
    (folder / "task.toml").write_text(f"infeasible_variant_of = '../{ledger.name}'")
    return folder


@pytest.fixture
def probe(task_folder, tmp_path):
    with Probe(task_folder, tmp_path / "run") as opened:
        yield opened


@pytest.fixture(scope="session")
def x_display():
    """An X server that stands in for the user's screen."""
    with x_server("1600x1000") as display:
        yield display


@pytest.fixture(scope="session")
def qapp_args(x_display):
    return ["wgym", "-platform", "xcb", "-display", x_display]


@pytest.fixture
def driver(qapp, qtbot):
    from tests.window_driver import Driver
    from wgym_desktop.ui import theme

    theme.apply(qapp, theme.LIGHT)
    driving = Driver(qtbot)
    yield driving
    driving.window.close()
