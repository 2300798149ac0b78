"""Buttons that show their key."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QCursor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip

Look = Literal["plain", "primary", "tab", "chip", "quiet"]


class Button(QPushButton):
    """Its text is drawn as it is: an ampersand is no mnemonic. A click leaves the focus where it was."""

    def __init__(
        self,
        text: str = "",
        clicked: Callable[[], object] | None = None,
        *,
        look: Look = "plain",
        key: str = "",
        icon: str = "",
        name: str = "",
        checkable: bool = False,
    ) -> None:
        super().__init__()
        self.look, self.key, self.glyph = look, key, icon
        self._words = ""
        self.setText(text)
        self.setCheckable(checkable)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if name:
            self.setAccessibleName(name)
            self.setToolTip(tip(name))
        if clicked:
            self.clicked.connect(lambda: clicked())
        theme.changed.connect(self.updateGeometry)

    def text(self) -> str:
        return self._words

    def setText(self, text: str) -> None:
        if text != self._words:
            self._words = text
            super().setText(text.replace("&", "&&"))

    def setMenu(self, menu: QMenu) -> None:
        super().setMenu(menu)
        menu.aboutToHide.connect(self._unlight)

    def sizeHint(self) -> QSize:
        small = self.look in ("chip", "quiet")
        widths = self._widths()
        width = (
            sum(widths)
            + theme.px(6) * (sum(map(bool, widths)) - 1)
            + 2 * theme.px(9 if small or not self._words else 12)
        )
        return QSize(width, theme.px(24 if small else 30))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, edge, ink = self._colors()
        with QPainter(self) as painter:
            if not self.isEnabled():
                painter.setOpacity(0.45)
            painting.block(
                painter, self.rect(), fill, 12 if self.look == "chip" else 6, "character" if self.hasFocus() else edge
            )
            icon, words, key, arrow = widths = self._widths()
            gap, height = theme.px(6), self.height()
            x = (self.width() - sum(widths) - gap * (sum(map(bool, widths)) - 1)) // 2
            if icon:
                x += painting.glyph(painter, x, height // 2, self.glyph, ink, 15) + gap
            if words:
                x += painting.text(painter, QRect(x, 0, words + 2, height), self._words, ink, *self._font()) + gap
            if key:
                hint = ink if self.look == "primary" else "dim"
                x += painting.text(painter, QRect(x, 1, key + 2, height), self.key, hint, 11, 600) + gap
            if arrow:
                painting.glyph(painter, x, height // 2 + 1, "chevron-down", ink, 12)

    def _unlight(self) -> None:
        """An open menu takes the pointer, so Qt does not see it leave the button."""
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, self.rect().contains(self.mapFromGlobal(QCursor.pos())))
        self.update()

    def _font(self) -> tuple[int, int]:
        return {"plain": (14, 400), "chip": (12, 600), "quiet": (13, 400)}.get(self.look, (14, 600))

    def _widths(self) -> tuple[int, int, int, int]:
        return (
            theme.px(15) if self.glyph else 0,
            theme.width(self._words, *self._font()),
            theme.width(self.key, 11, 600),
            theme.px(12) if self.menu() and self._words else 0,
        )

    def _colors(self) -> tuple[str, str, str]:
        hovered = self.isEnabled() and (self.underMouse() or self.isDown())
        if self.look == "primary":
            return "gold", "text" if hovered else "", "on_gold"
        if self.look in ("tab", "quiet"):
            lit = hovered or self.isChecked()
            return "raised" if lit else "", "", "text" if lit or self.look == "quiet" else "dim"
        if self.isChecked():
            return "selected", "character", "text"
        if hovered:
            return "raised", "dim", "text"
        return "raised", "edge" if self.look == "plain" else "", "text"


def action_button(action: QAction, text: str | None = None, *, look: Look = "plain", icon: str = "") -> Button:
    """Runs the action, follows whether it is enabled, and shows its key if that is short."""
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    words = action.iconText() if text is None else text
    short = words and "+" not in key and len(key) < 6
    button = Button(words, action.trigger, look=look, key=key if short else "", icon=icon)
    button.setAccessibleName(action.iconText())
    button.setToolTip(tip(f"{action.iconText()} ({key})" if key else action.iconText()))
    button.setEnabled(action.isEnabled())
    action.enabledChanged.connect(button.setEnabled)
    return button
