"""The middle of the window: the desktop live or at a past step, with a caption."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QImage, QResizeEvent
from PyQt6.QtWidgets import QSizePolicy, QToolButton, QWidget

from wgym_desktop.diagnosis.words import step_reasoning, step_title
from wgym_desktop.model.actions import describe
from wgym_desktop.model.difference import difference
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import REPLAYING, TOLD, Event, Mark, Note, Pending, Progress, Round, Step
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.model.overlay import overlay_for
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.desktop_view import DesktopView
from wgym_desktop.ui.layouts import column, row
from wgym_desktop.ui.player import to_qimage

_TALL = 560
"""A lower viewer gives its caption one line."""


class Viewer(QWidget):
    went_live = pyqtSignal(arguments=[])
    changed_subject = pyqtSignal(arguments=[])
    fork_wanted = pyqtSignal(int, arguments=["step"])
    experiment_wanted = pyqtSignal(int, arguments=["step"])

    def __init__(self) -> None:
        super().__init__()
        self.desktop = DesktopView()
        self.caption = theme.label(role="caption", margins=(24, 0, 24, 0))
        self.action = theme.label(role="muted", wrap=False)
        self.action.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.banner = theme.label(role="banner", wrap=False)
        self.offers_fork = True
        self.narration = ""
        self._live_image = QImage()
        self._live_narration = ""
        self._replaying = False
        self._pending: Pending | None = None
        self._marks: tuple[Mark, ...] = ()
        self._inspected: tuple[Run, Step] | None = None

        self.sent = self._moment("Model saw", "M")
        self.before = self._moment("Before", "B")
        self.after = self._moment("After", "A")
        self.difference = self._moment("Difference", "D")
        self.before.setChecked(True)
        self.fork = self._keyed(theme.button("Fork…", self._fork, "Go on from the screen that is shown"), "F")
        purpose = "Ask the agent again, retry several times, bisect, or keep a case"
        self.experiment = self._keyed(theme.button("Experiment…", self._experiment, purpose), "E")
        self.live = self._keyed(theme.button("Back to live", self.follow_live), "L")
        purpose = "Zoom in on each action. The wheel zooms too, and dragging pans"
        self.follow = self._keyed(theme.button("Follow", lambda: None, purpose), "Z")
        self.follow.setCheckable(True)
        self.follow.toggled.connect(self.desktop.follow)
        self.fit = self._keyed(theme.button("Fit", self.desktop.fit, "Show the whole desktop"), "0")
        self.fit.hide()
        self.desktop.zoomed.connect(lambda: self.fit.setVisible(self.desktop.camera.zoom > 1.01))
        self._buttons = (
            self.sent,
            self.before,
            self.after,
            self.difference,
            self.fork,
            self.experiment,
            self.live,
        )

        controls = row((self.action, 1), self.banner, margins=(12, 8, 12, 0), spacing=4)
        controls.addStrut(30)
        for button in (self.fit, self.follow, *self._buttons):
            controls.addSpacing(8 * (button in (self.sent, self.fork)))
            controls.addWidget(button)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.action.setFixedHeight(30)
        self.setLayout(column(controls, (self.desktop, 1), self.caption, margins=(0, 0, 0, 4), spacing=0))
        self.clear()

    @property
    def following_live(self) -> bool:
        return self._inspected is None

    def clear(self) -> None:
        self._live_image, self._live_narration, self._pending = QImage(), "", None
        self._replaying = False
        self.desktop.notice.hide()
        self.follow_live()

    def follow_live(self) -> None:
        self._inspected = None
        for button in self._buttons:
            button.hide()
        self.desktop.show_picture(self._live_image)
        self.desktop.hold(None)
        self.action.clear()
        self.say(self._live_narration)
        if self._pending:
            self.show_pending(self._pending)
        self.went_live.emit()
        self.changed_subject.emit()

    def show_banner(self, text: str, tone: str) -> None:
        """Only over the live desktop."""
        self.banner.setVisible(bool(text) and self.following_live)
        room = max(200, self.width() * 3 // 5)
        self.banner.setText(self.banner.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
        theme.set_tone(self.banner, tone)

    def hear(self, event: Event) -> None:
        match event:
            case Progress() if event.phase == REPLAYING:
                self._replaying = True
                self.desktop.notice.hide()
                self.show_reasoning(f"Replaying the record and verifying each step: {event.fraction:.0%}")
            case Progress():
                self.desktop.notice.show_progress(event)
            case Round() if not self._replaying:
                self._marks = event.marks
                self.show_reasoning(event.reasoning)
            case Note():
                self._replaying &= event.kind != "fork"
                self.show_reasoning(
                    f"{event.kind.capitalize()}: {event.text}" if event.kind in TOLD else event.text
                )
            case Pending():
                self.show_pending(event)
            case Step():
                self.desktop.notice.hide()
                self.show_performed(event)

    def show_live_picture(self, image: QImage) -> None:
        self._live_image = image
        if self.following_live:
            self.desktop.show_picture(image)

    def show_reasoning(self, text: str) -> None:
        self._live_narration = text
        if self.following_live:
            self.say(text)

    def show_pending(self, pending: Pending) -> None:
        self._pending = pending
        if self.following_live:
            self.desktop.announce(overlay_for(pending.action, pending.pointer, self._marks))
            self.action.setText(f"Next: {describe(pending.action)}")

    def clear_pending(self) -> None:
        """The held action is announced again, if it still stands after a takeover."""
        self._pending = None
        self.show_reasoning("")
        if self.following_live:
            self.action.clear()

    def show_performed(self, step: Step) -> None:
        self._pending, self._marks = None, ()
        if self.following_live:
            self.desktop.performed()
            self.action.setText(step_title(step))

    def inspect(self, run: Run, step: Step, *, can_go_live: bool) -> None:
        self._inspected = (run, step)
        self.sent.setVisible(any(round_.images for round_ in run.all(Round)))
        if self.sent.isHidden() and self.sent.isChecked():
            self.before.setChecked(True)
        for button in (self.before, self.after, self.difference):
            button.show()
        self.fork.setVisible(self.offers_fork and run.header.desktop == "sandbox")
        self.experiment.setVisible(self.offers_fork and not can_go_live)
        self.live.setVisible(can_go_live)
        self._show_inspected()
        self.changed_subject.emit()

    def end_live(self) -> None:
        self.live.hide()
        self.experiment.setVisible(self.offers_fork and self._inspected is not None)

    @property
    def shown_step(self) -> int | None:
        """The one that a fork would start from."""
        shows_before = self.before.isChecked() or self.sent.isChecked()
        return max(0, self._inspected[1].index - shows_before) if self._inspected else None

    def _fork(self) -> None:
        self.fork_wanted.emit(self.shown_step)

    def _experiment(self) -> None:
        self.experiment_wanted.emit(self.shown_step)

    def _moment(self, text: str, key: str) -> QToolButton:
        button = self._keyed(theme.button(text, self._show_inspected), key)
        button.setCheckable(True)
        button.setAutoExclusive(True)
        return button

    def _keyed(self, button: QToolButton, key: str) -> QToolButton:
        """A click leaves the focus where it is, so that the timeline's keys still work."""
        button.setShortcut(key)
        button.setToolTip(f"{button.toolTip() or button.text()} ({key})")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return button

    def _show_inspected(self) -> None:
        assert self._inspected
        run, step = self._inspected
        previous, round_ = run.steps[max(0, step.index - 1)], run.round_of(step)
        title = step_title(step)
        try:
            if self.sent.isChecked() and round_ and round_.images:
                image: QImage = QImage.fromData(run.blobs.read(round_.images[0]), "PNG")
                title += f"  ·  sent as {image.width()}x{image.height()}"
            elif self.difference.isChecked():
                image = to_qimage(to_pixels(difference(run.frame_before(step), run.frame(step))))
            else:
                frame = run.frame(step) if self.after.isChecked() else run.frame_before(step)
                image = to_qimage(to_pixels(frame))
        except (WgymError, OSError) as error:
            self.desktop.notice.tell("This frame cannot be shown", str(error))
            return
        self.desktop.notice.hide()
        self.desktop.show_picture(image, run.header.screen)
        overlay = overlay_for(step.action, previous.pointer, run.marks_of(step)) if step.action else None
        is_aimed_here = self.before.isChecked() or self.sent.isChecked()
        self.desktop.hold(overlay if is_aimed_here or not overlay else overlay.afterwards)
        self.action.setText(title)
        self.say(step_reasoning(run, step))

    def say(self, text: str) -> None:
        self.narration = " ".join(text.split())
        self.caption.setToolTip(theme.paragraphs(self.narration[:2000]))
        room = int(
            self.caption.contentsRect().width() * (self._caption_lines - 0.25 * (self._caption_lines > 1))
        )
        self.caption.setText(
            self.caption.fontMetrics().elidedText(self.narration[:1000], Qt.TextElideMode.ElideRight, room)
        )

    @property
    def _caption_lines(self) -> int:
        return 1 + (self.height() > _TALL)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.caption.setFixedHeight(22 * self._caption_lines)
        self.say(self.narration)
