"""Shortcuts on other layouts: by the key's place where the layout has no Latin letter or no plain digit there."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QApplication

from flatfoot_ui.keyboard import mac_keys

_ROWS = {2: "1234567890-", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM,./"}  # by their first key's scan code
_PC_PLACES = {first + n: sign for first, row in _ROWS.items() for n, sign in enumerate(row)}
_X11_OFFSET = 8  # Wayland has it too
_MAC_PLACES = {n: sign for n, sign in enumerate("ASDFHGZXCV BQWERYT123465 97-80 OU IP LJ K  ,/NM.") if sign != " "}
_NOT_LATIN = range(0x370, 0x2000)  # Greek, Cyrillic, Hebrew, Arabic, the scripts of India, Thai and more
_CTRL, _ALT, _SHIFT = (
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
    Qt.KeyboardModifier.ShiftModifier,
)
_KEY_EVENTS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)


class LayoutFilter(QObject):
    """Gives such a key press the key that QWERTY has in its place. It keeps its text, so typing is unchanged."""

    def watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _KEY_EVENTS or not isinstance(event, QKeyEvent):
            return False
        key, focused = meant_key(event), QApplication.focusWidget() or QApplication.activeWindow()
        if not key or not focused or QApplication.activePopupWidget():
            return False
        event.accept()  # for an override, this keeps Qt from looking for a shortcut of the layout's own sign
        if event.type() == QEvent.Type.KeyPress:
            meant = QKeyEvent(event.type(), ord(key), event.modifiers(), event.text(), event.isAutoRepeat())
            QApplication.sendEvent(focused, meant)
        return True


def meant_key(event: QKeyEvent) -> str:
    """Return the QWERTY key that this press stands for, or nothing if it is right as it is."""
    place, held = _qwerty_key_at(event), event.modifiers()
    if not place or event.key() == ord(place) or (held & _CTRL and held & _ALT and not mac_keys.ON_MAC):
        return ""  # Windows reports AltGr as Ctrl and Alt
    if event.key() in _NOT_LATIN:
        return place
    if not held & _CTRL or held & _SHIFT:
        return ""
    # On AZERTY the minus sign is on the 6 key, so smaller text moves to the key after 0.
    return place if place.isdecimal() or (place == "-" and event.key() == Qt.Key.Key_ParenRight) else ""


def letter_of(event: QKeyEvent) -> str:
    """Return the capital letter of a key that is pressed as a shortcut, or else what it types."""
    return chr(event.key()) if event.text() and Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z else event.text().upper()


def is_key(event: QKeyEvent, key: str) -> bool:
    """Return whether this is the key, or what stands for it on a Mac."""
    held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return QKeySequence(event.key() | held.value) in map(QKeySequence, mac_keys.keys_here([key]))


def _qwerty_key_at(event: QKeyEvent) -> str:
    if mac_keys.ON_MAC:
        return _MAC_PLACES.get(event.nativeVirtualKey(), "")
    offset = 0 if QGuiApplication.platformName() == "windows" else _X11_OFFSET
    return _PC_PLACES.get(event.nativeScanCode() - offset, "")
