"""An app run with no display, to read an artifact or to make an input."""

import socket
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from wgym_desktop.checkers.through_app import close_readers, read_with
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.sandbox import headless
from wgym_desktop.sandbox.roots import BASE

READER = """
import os, socket
def reaches(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True
earlier = []
def read(name):
    text = open(name).read()
    open(name, "w").write("spoiled")
    earlier.append(text)
    found = {
        "texts": earlier,
        "file": reaches(lambda: open(HOST_FILE)),
        "network": reaches(lambda: socket.create_connection(("127.0.0.1", PORT))),
        "environment": "MARKER" in os.environ,
    }
    assert text != "fatal", "the reader has a bug"
    return {"unreadable": "it is torn"} if text == "torn" else found
"""


def test_a_reader_sees_a_copy_of_its_file_and_nothing_of_the_host(base_root, tmp_path, monkeypatch):
    monkeypatch.setenv("MARKER", "1")
    script, model = tmp_path / "reader.py", tmp_path / "output/model.txt"
    model.parent.mkdir()

    def read(text):
        model.write_text(text)
        return read_with(BASE, ["python3"], script, Snapshot(tmp_path), "output/model.txt")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        script.write_text(f"HOST_FILE, PORT = {str(script)!r}, {listener.getsockname()[1]}{READER}")
        assert read("whole") == {"texts": ["whole"], "file": False, "network": False, "environment": False}
    assert (model.read_text(), read("next")["texts"]) == ("whole", ["next"])
    with pytest.raises(WgymError, match="the reader has a bug"):
        read("fatal")
    with pytest.raises(Conclusive) as conclusion:
        read("torn")
    assert (conclusion.value.result.status, conclusion.value.result.found) == ("wrong", "it is torn")
    close_readers()


def test_threads_that_share_a_reader_each_get_their_own_files_facts(base_root, tmp_path):
    script = tmp_path / "reader.py"
    script.write_text("def read(name):\n    return open(name).read()\n")

    def read(text):
        (tmp_path / text).mkdir()
        (tmp_path / text / "model.txt").write_text(text)
        return read_with(BASE, ["python3"], script, Snapshot(tmp_path / text), "model.txt")

    assert read("first") == "first"  # The threads then find the app up.
    texts = list("abcdefgh")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, texts)) == texts
    close_readers()


@pytest.mark.parametrize(
    ("app", "command", "message"),
    [
        (BASE, "echo no licence; exit 1", "no licence"),
        (BASE, "true", "gave no result"),
        (BASE, "sleep 600", "passed its limit"),
        ("absent", "true", "Fix: wgym install absent"),
    ],
)
def test_an_app_that_fails_is_our_error(base_root, monkeypatch, app, command, message):
    monkeypatch.setattr(headless, "SECONDS", 1 if "sleep" in command else 60)
    with pytest.raises(WgymError, match=message):
        headless.run_headless(app, ["sh", "-c", command], {}, "result")


def test_an_input_is_made_once_for_each_recipe(base_root):
    command, recipe = ["sh", "-c", "cat /proc/sys/kernel/random/uuid > out"], uuid.uuid4().bytes
    first, again, other = (
        headless.made_by(BASE, command, {"recipe": each}, "out") for each in (recipe, recipe, recipe + b"!")
    )
    assert first == again != other
