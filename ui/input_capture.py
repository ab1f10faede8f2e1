"""The person's mouse and keyboard over the live view, as input for the desktop."""

from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent

from wgym_desktop.model import keys
from wgym_desktop.model.actions import Button, Key, MouseDown, MouseUp, Move, Scroll, Type
from wgym_desktop.model.errors import ActionError
from wgym_desktop.ui.desktop_view import DesktopView

_NOTCH = 120
_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
    Qt.MouseButton.BackButton: "back",
    Qt.MouseButton.ForwardButton: "forward",
}
_MODIFIERS = {
    Qt.KeyboardModifier.ControlModifier: "ctrl",
    Qt.KeyboardModifier.AltModifier: "alt",
    Qt.KeyboardModifier.ShiftModifier: "shift",
    Qt.KeyboardModifier.MetaModifier: "super",
}
_ONLY_MODIFY = {Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Shift, Qt.Key.Key_Meta, Qt.Key.Key_AltGr, Qt.Key.Key_CapsLock, Qt.Key.Key_NumLock}  # fmt: skip # noqa: E501
_AS_TEXT = {Qt.Key.Key_Return: "\n", Qt.Key.Key_Tab: "\t"}


class InputCapture(QObject):
    sent = pyqtSignal(object, arguments=["input"])
    let_go = pyqtSignal(arguments=[])
    """Shift+Esc, the one chord that the desktop never gets."""

    def __init__(self, view: DesktopView) -> None:
        super().__init__()
        self._view = view
        self._on = False
        self._wheel = [0, 0]
        watched: QObject = view
        watched.installEventFilter(self)

    def switch(self, on: bool) -> None:
        if on == self._on:
            return
        view, self._on = self._view, on
        view.setMouseTracking(on)
        view.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, on)
        view.setFocusPolicy(Qt.FocusPolicy.StrongFocus if on else Qt.FocusPolicy.NoFocus)
        view.mark_as_taken(on)
        view.setFocus() if on else view.clearFocus()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if not self._on or self._view.image.isNull():
            return False
        match event:
            case QMouseEvent():
                self._mouse(event)
            case QWheelEvent():
                self._scroll(event)
            case QKeyEvent() if event.type() == QEvent.Type.KeyPress:
                self._key(event)
            case QKeyEvent():
                event.accept()  # So that the window's own shortcuts do not take the key.
            case QInputMethodEvent() if event.commitString():
                self.sent.emit(Type(text=event.commitString()))
            case _:
                return False
        return True

    def _mouse(self, event: QMouseEvent) -> None:
        inside = self._view.area().contains(event.position())
        x, y = self._view.pixel_at(event.position())
        if inside or event.buttons():
            self.sent.emit(Move(x=x, y=y))
        if button := _BUTTONS.get(event.button()):
            if event.type() == QEvent.Type.MouseButtonRelease:
                self.sent.emit(MouseUp(button=button))
            elif inside:
                self._view.setFocus()
                self.sent.emit(MouseDown(button=button, modifiers=_held(event.modifiers())))

    def _scroll(self, event: QWheelEvent) -> None:
        """A touchpad sends fractions of a notch."""
        turned = [self._wheel[0] - event.angleDelta().x(), self._wheel[1] - event.angleDelta().y()]
        dx, dy = (int(amount / _NOTCH) for amount in turned)
        self._wheel = [turned[0] - dx * _NOTCH, turned[1] - dy * _NOTCH]
        if dx or dy:
            x, y = self._view.pixel_at(event.position())
            self.sent.emit(Scroll(x=x, y=y, dx=dx, dy=dy, modifiers=_held(event.modifiers())))

    def _key(self, event: QKeyEvent) -> None:
        key, held, text = event.key(), _held(event.modifiers()), event.text()
        if key in _ONLY_MODIFY:
            return
        if (key, held) == (Qt.Key.Key_Escape, ("shift",)):
            self.let_go.emit()
        elif not held and key in _AS_TEXT:
            self.sent.emit(Type(text=_AS_TEXT[Qt.Key(key)]))
        elif text and text.isprintable() and held in ((), ("shift",)) and not _on_keypad(event):
            self.sent.emit(Type(text=text))
        elif name := _name(event):
            self.sent.emit(Key(keys="+".join([*held, name])))


def _held(modifiers: Qt.KeyboardModifier) -> tuple[str, ...]:
    return tuple(name for flag, name in _MODIFIERS.items() if modifiers & flag)


def _on_keypad(event: QKeyEvent) -> bool:
    """Blender gives the keypad's digits meanings of their own."""
    return bool(event.modifiers() & Qt.KeyboardModifier.KeypadModifier) and event.text().isdigit()


def _name(event: QKeyEvent) -> str | None:
    name = QKeySequence(event.key()).toString().lower()
    name = {"backtab": "tab", "pgdown": "pagedown"}.get(name, f"num{name}" if _on_keypad(event) else name)
    try:
        keys.keysym(name)
    except ActionError:
        return None  # A media key, or a dead one.
    return name
