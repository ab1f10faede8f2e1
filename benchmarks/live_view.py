"""The window's picture of a desktop that a person has taken over. The method is in docs/performance.md.

Usage: xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/live_view.py
"""

import statistics
import time
from pathlib import Path

from PyQt6.QtCore import QEvent, QEventLoop, QObject, QTimer

from wgym_desktop.model.actions import Key
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.protocol import PersonInput
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.qt import start_qt

SECONDS = 5

# The sandbox shares the host's clock, so the app can say when it drew.
APP = """
import time, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk
shade = [0]

def draw(_, context):
    context.set_source_rgb(shade[0] % 200 / 255, 0, 0)
    context.paint()
    print("drew", time.monotonic(), flush=True)

def change():
    shade[0] += 7
    window.queue_draw()
    return True

window = Gtk.Window(title="Flicker", app_paintable=True)
window.connect("draw", draw)
window.connect("key-press-event", lambda _, key: GLib.timeout_add(16, change) if key.string else change())
window.show_all()
Gtk.main()
"""


def write_task(folder):
    (folder / "flicker/profile").mkdir(parents=True)
    (folder / "flicker/profile/app.py").write_text(APP)
    (folder / "flicker/app.toml").write_text("title = 'Flicker'\ncommand = ['python3', 'app.py']")
    stage = "{ name = 'none', check = { type = 'file', file = 'output/none', exists = true } }"
    (folder / "task.toml").write_text(
        f"title = 'Look'\napp = 'flicker'\ninstruction = 'Look.'\nstage = [{stage}]"
    )


class Paints(QObject):
    """When each new picture had been painted."""

    def __init__(self, view):
        super().__init__()
        self.times, self._shown = [], None
        view.installEventFilter(self)

    def eventFilter(self, view, event):
        if event.type() == QEvent.Type.Paint and view.image is not self._shown:
            self._shown = view.image
            QTimer.singleShot(0, lambda: self.times.append(time.monotonic()))
        return False


def let_run(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def main(folder: Path):
    write_task(folder)
    application, window = start_qt(), MainWindow()
    window.resize(1760, 1000)
    window.show()
    paints = Paints(window.viewer.desktop)
    window.play(RunConfig(task=str(folder), agent="human", out=folder / "run"))
    while not (window.run and window.run.steps):
        let_run(0.1)
    window._background.join()  # The list of tasks.
    let_run(2)

    used = time.process_time()
    let_run(SECONDS)
    print(f"Still: {(time.process_time() - used) / SECONDS:.1%} of a core")

    delays = []
    for number in range(20):
        window.player.steer(PersonInput(Key(keys="F7")))
        let_run(0.3 + number / 1000)
        drew = float(window.player.live.app_log().rpartition(b"drew")[2].split()[0])
        delays.append(next(at for at in paints.times if at > drew) - drew)
    print(f"From the app's repaint: median {statistics.median(delays):.3f} s, most {max(delays):.3f} s")

    window.player.steer(PersonInput(Key(keys="m")))
    let_run(1)
    paints.times.clear()
    let_run(SECONDS)
    print(f"In motion: {len(paints.times) / SECONDS:.1f} frames a second")
    window.close()
    application.quit()


if __name__ == "__main__":
    with scratch() as work:
        main(work)
