"""An app's side of a peek."""

import subprocess
import sys

from tests.support import REPOSITORY

EMBEDDED = """
import os, runpy, signal, socket, sys
signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # As in the Python inside Blender and FreeCAD.
os.environ["WGYM_MEMBER"] = "0"
Peeks = runpy.run_path(sys.argv[1])["Peeks"]
peeks = Peeks.__new__(Peeks)
asking, peeks._socket = socket.socketpair(type=socket.SOCK_DGRAM)
reader, writer = os.pipe()
socket.send_fds(asking, [b"."], [writer])
os.close(reader)
peeks.answer(list)
print("alive")
"""


def test_a_peek_that_was_given_up_on_does_not_kill_the_app():
    module = REPOSITORY / "wgym_desktop/desktops/guest/peeking.py"
    assert subprocess.run([sys.executable, "-c", EMBEDDED, module], capture_output=True).stdout == b"alive\n"
