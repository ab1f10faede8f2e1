"""The steps so far, and for the chosen one its facts, the model's request and its raw reply."""

import json
from collections.abc import Mapping

from PIL import ImageDraw
from PIL.ImageQt import ImageQt
from PyQt6.QtCore import QModelIndex, QRectF, QSignalBlocker, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QFont, QPainter, QPixmap
from PyQt6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSplitter,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabWidget,
)

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.words import clock, step_facts, step_reasoning
from wgym_desktop.model.actions import Type
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import PERSON, Round, Step
from wgym_desktop.model.hit import spot
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import line_edit, text_view
from wgym_desktop.ui.layouts import NO_MARGINS, column, frame
from wgym_desktop.ui.painting import paint_text

_STAGE, _REASON, _TIME, _BLAMED = range(Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 4)
_HEADING, _LINE = 26, 20


class _StepRow(QStyledItemDelegate):
    """The action and its time, over its reasoning. The first of a stage has that stage's name above it."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(0, _HEADING * bool(index.data(_STAGE)) + _LINE * (1 + bool(index.data(_REASON))) + 4)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        colours, box, left = theme.current(), QRectF(option.rect), Qt.AlignmentFlag.AlignVCenter
        right = left | Qt.AlignmentFlag.AlignRight

        def write(text: str, start: int, end: int, font: QFont, colour: str, align: Qt.AlignmentFlag) -> None:
            place = QRectF(start, box.top() + 2, box.width() - start - end, _LINE)
            paint_text(painter, place, text, font, colour, align)

        if stage := index.data(_STAGE):
            box.setTop(box.top() + _HEADING - _LINE - 2)
            write(stage, 12, 8, theme.font(11, bold=True), colours.accent, left)
            box.setTop(box.top() + _LINE + 2)
        if (is_chosen := option.state & QStyle.StateFlag.State_Selected) or index.data(_BLAMED):
            painter.fillRect(box, QColor(colours.selection if is_chosen else colours.alarm))
        if index.data(_BLAMED):
            painter.fillRect(QRectF(0, box.top(), 3, box.height()), QColor(colours.bad))
        ink = index.data(Qt.ItemDataRole.ForegroundRole)
        write(str(index.row()), 0, round(box.width()) - 32, theme.font(12), colours.muted, right)
        write(index.data(), 40, 52, theme.font(12), ink.color().name() if ink else colours.text, left)
        write(index.data(_TIME), 0, 8, theme.font(11), colours.muted, right)
        box.setTop(box.top() + _LINE - 2)
        write(index.data(_REASON), 40, 8, theme.font(11), colours.muted, left)


class StepList(QSplitter):
    chosen = pyqtSignal(int, arguments=["step"])
    wants_room = pyqtSignal(arguments=[])

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setHandleWidth(1)
        self.rows = QListWidget()
        self.rows.setItemDelegate(_StepRow(self.rows))
        self.search = line_edit(placeholder="Search the steps")
        self.search.setClearButtonEnabled(True)
        self.search.setContentsMargins(10, 6, 10, 2)
        self.search.textChanged.connect(self._filter)
        self._texts: list[str] = []
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.currentRowChanged.connect(self._choose)
        self.facts = text_view(theme.font(12))
        self.reply, self.request = (text_view(theme.font(12, mono=True)) for _ in range(2))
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
        self.addWidget(frame(column(self.search, self.rows, margins=NO_MARGINS, spacing=0), "panel"))
        self.addWidget(self.details)
        self.details.hide()

    def clear(self) -> None:
        self.deselect()
        with QSignalBlocker(self.rows):
            self.rows.clear()
        self._texts = []

    def deselect(self) -> None:
        self.rows.setCurrentRow(-1)
        self.rows.scrollToBottom()
        self.details.hide()

    def add(self, run: Run, step: Step) -> None:
        item, reasoning = QListWidgetItem(step.summary), step_reasoning(run, step)
        is_new = step.index > 0 and reasoning != step_reasoning(run, run.steps[step.index - 1])
        item.setData(_REASON, " ".join(reasoning[:400].split()) * is_new)
        item.setData(_TIME, clock(step.at))
        typed = step.action.text if isinstance(step.action, Type) else ""
        self._texts.append(
            " ".join([step.summary, typed, reasoning, step.window, step.error or ""]).casefold()
        )
        if step.error or not step.settled:
            item.setForeground(QColor(theme.current().bad if step.error else theme.current().warn))
        elif step.actor == PERSON:
            item.setForeground(QColor(theme.current().person))
        self.rows.addItem(item)
        item.setHidden(not self._matches(step.index))
        if self.rows.currentRow() < 0:
            self.rows.scrollToBottom()

    def group(self, starts: Mapping[int, str], cause: Finding | None) -> None:
        blamed = range(cause.since or cause.step, cause.step + 1) if cause and cause.step else ()
        for index in range(self.rows.count()):
            if item := self.rows.item(index):
                item.setData(_STAGE, starts.get(index, ""))
                item.setData(_BLAMED, index in blamed)

    def _matches(self, index: int) -> bool:
        return all(word in self._texts[index] for word in self.search.text().casefold().split())

    def _filter(self) -> None:
        for index in range(self.rows.count()):
            self.rows.setRowHidden(index, not self._matches(index))

    def show_details(self, run: Run, step: Step) -> None:
        self._shown = (run, step)
        rounds = run.all(Round)
        self.details.setTabVisible(1, any(each.response for each in rounds))
        self.details.setTabVisible(2, any(each.request for each in rounds))
        self._fill()
        if self.details.isHidden():
            self.details.show()
            self.setSizes([200, 100])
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
