"""The steps so far, and for the chosen one its facts, the model's request and its raw reply."""

import json

from PIL import ImageDraw
from PIL.ImageQt import ImageQt
from PyQt6.QtCore import QSignalBlocker, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QPixmap
from PyQt6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QPlainTextEdit, QSplitter, QTabWidget

from wgym_desktop.diagnosis.words import step_facts
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import PERSON, Round, Step
from wgym_desktop.model.hit import spot
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import text_view
from wgym_desktop.ui.layouts import column, frame


class StepList(QSplitter):
    chosen = pyqtSignal(int, arguments=["step"])
    wants_room = pyqtSignal(arguments=[])

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setHandleWidth(1)
        self.rows = QListWidget()
        self.rows.setFont(theme.font(12, mono=True))
        self.rows.setUniformItemSizes(True)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.currentRowChanged.connect(self._choose)
        self.facts = text_view(theme.font(12))
        self.reply, self.request = text_view(self.rows.font()), text_view(self.rows.font())
        self.details = QTabWidget()
        self.details.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.spot = QLabel()
        self.spot.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.spot.setAccessibleName("The screen where the pointer went down")
        self._step_page = frame(column(self.spot, self.facts), "panel")
        for page, title in ((self._step_page, "Step"), (self.reply, "Raw reply"), (self.request, "Request")):
            self.details.addTab(page, title)
        self.details.currentChanged.connect(self._open_tab)
        self._shown: tuple[Run, Step] | None = None
        self.addWidget(self.rows)
        self.addWidget(self.details)
        self.details.hide()

    def clear(self) -> None:
        self.deselect()
        with QSignalBlocker(self.rows):
            self.rows.clear()

    def deselect(self) -> None:
        self.rows.setCurrentRow(-1)
        self.rows.scrollToBottom()
        self.details.hide()

    def add(self, step: Step) -> None:
        item = QListWidgetItem(f"{step.index:3}  {step.summary}")
        if step.error or not step.settled:
            item.setForeground(QColor(theme.current().bad if step.error else theme.current().warn))
        elif step.actor == PERSON:
            item.setForeground(QColor(theme.current().person))
        self.rows.addItem(item)
        if self.rows.currentRow() < 0:
            self.rows.scrollToBottom()

    def show_details(self, run: Run, step: Step) -> None:
        self._shown = (run, step)
        rounds = run.all(Round)
        self.details.setTabVisible(1, any(each.response for each in rounds))
        self.details.setTabVisible(2, any(each.request for each in rounds))
        self._fill()
        if self.details.isHidden():
            self.details.show()
            self.setSizes([100, 100])
            self.rows.scrollTo(self.rows.currentIndex())

    def _open_tab(self) -> None:
        self._fill()
        if self.details.currentWidget() is not self._step_page:
            self.wants_room.emit()
            self.setSizes([100, 300])

    def _fill(self) -> None:
        """Only the open tab, since a late round's request is long."""
        page = self.details.currentWidget()
        page = self.facts if page is self._step_page else page
        if self._shown is None or not isinstance(page, QPlainTextEdit):
            return
        run, step = self._shown
        round_ = run.round_of(step)
        try:
            if page is self.facts:
                page.setPlainText(_facts(run, step))
                self._show_spot(run, step)
            elif page is self.reply:
                reply = round_ and round_.response and json.loads(run.blobs.read(round_.response))
                page.setPlainText(_pretty(reply))
            else:
                page.setPlainText(_pretty(run.request(step.round)))
        except (WgymError, ValueError, LookupError, TypeError) as error:
            page.setPlainText(f"This cannot be shown: {error}")

    def _show_spot(self, run: Run, step: Step) -> None:
        self.spot.hide()
        if box := spot(step.action, step.hit, run.header.screen):
            crop = run.frame_before(step).crop(box)
            ImageDraw.Draw(crop).circle(
                (crop.width / 2, crop.height / 2), 9, outline=theme.current().bad, width=2
            )
            picture = ImageQt(crop)  # It owns the pixels until they are copied.
            self.spot.setPixmap(QPixmap.fromImage(picture.copy()))
            self.spot.show()

    def _choose(self, row: int) -> None:
        if row >= 0:
            self.chosen.emit(row)


def _facts(run: Run, step: Step) -> str:
    round_ = run.round_of(step)
    lines = [line.text for line in step_facts(run, step)]
    return "\n".join([*lines, "", round_.reasoning] if round_ else lines)


def _pretty(value: object) -> str:
    return "Nothing was recorded." if value is None else json.dumps(value, indent=1, ensure_ascii=False)
