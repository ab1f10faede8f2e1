"""Works the real window as a person would."""

from PyQt6.QtCore import QPointF, Qt

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.overlay import MARK


class Driver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.controls.pace.setCurrentText("Full speed")
        with qtbot.waitExposed(self.window):
            self.window.show()

    def choose(self, task, agent):
        self.window.show_task(load_task(str(task)))
        self.window.controls.agent.setCurrentText(agent)

    def press(self, name):
        controls = self.window.controls
        self.click(controls.widgetForAction(getattr(controls, name)))

    def click(self, button):
        self.until(lambda: button.isEnabled() and button.isVisible())
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)
        return condition()

    def finished(self):
        self.until(lambda: self.window.player.state is None)
        return self.window.inspector.text()

    def dialog(self, kind):
        return self.until(
            lambda: next((each for each in self.window.findChildren(kind) if each.isVisible()), None)
        )

    def marks(self):
        """Where the overlay's colour is painted."""
        image = self.window.viewer.desktop.grab().toImage()
        return [
            QPointF(x + 0.5, y + 0.5)
            for y in range(image.height())
            for x in range(image.width())
            if image.pixel(x, y) == MARK.rgb()
        ]
