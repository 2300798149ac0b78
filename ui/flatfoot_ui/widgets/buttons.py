"""Buttons that show their key."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QCursor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface
from flatfoot_ui.widgets.basics import tip

# "plain" is outlined and "flat" is not; "chip" and "quiet" are their small forms. "primary" is filled with ink, for the
# main action of a panel, and "gold" is the top bar's main button.
Look = Literal["plain", "flat", "chip", "quiet", "primary", "gold", "tab"]
_FONTS: dict[Look, tuple[int, int, Typeface]] = {
    "plain": (13, 500, "interface"),
    "flat": (13, 500, "interface"),
    "chip": (12, 500, "interface"),
    "quiet": (12, 500, "interface"),
    "primary": (13, 600, "interface"),
    "gold": (13, 600, "interface"),
    "tab": (16, 600, "caps"),
}


class Button(QPushButton):
    """A painted button with its key. An ampersand is no mnemonic, and a click leaves the focus where it was."""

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
        menu.aboutToHide.connect(self._end_hover)

    def sizeHint(self) -> QSize:
        small = self.look in ("chip", "quiet")
        widths = self._widths()
        width = (
            sum(widths)
            + theme.px(6) * (sum(map(bool, widths)) - 1)
            + 2 * theme.px(8 if small or not self._words or self.look == "tab" else 11)
        )
        return QSize(width, theme.px(42 if self.look == "tab" else 24 if small else 28))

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
                painter.setOpacity(0.5)
            painting.block(painter, self.rect(), fill, 4, "character" if self.hasFocus() else edge)
            if self.look == "tab" and self.isChecked():
                painter.fillRect(0, self.height() - theme.px(2), self.width(), theme.px(2), theme.color("heading"))
            icon, words, key, arrow = widths = self._widths()
            gap, height = theme.px(6), self.height()
            x = (self.width() - sum(widths) - gap * (sum(map(bool, widths)) - 1)) // 2
            if icon:
                x += painting.glyph(painter, x, height // 2, self.glyph, ink, 15) + gap
            if words:
                size, weight, typeface = _FONTS[self.look]
                box = QRect(x, 0, words + 2, height)
                x += painting.text(painter, box, self._words, ink, size, weight, typeface=typeface) + gap
            if key:
                hint = ink if self.look in ("primary", "gold") and self.isEnabled() else "dim"
                x += painting.text(painter, QRect(x, 1, key + 2, height), key_name(self.key), hint, 11) + gap
            if arrow:
                painting.glyph(painter, x, height // 2 + 1, "chevron-down", ink, 12)

    def _end_hover(self) -> None:
        """Update the hover state when the menu closes, since Qt does not see the pointer leave while it is open."""
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, self.rect().contains(self.mapFromGlobal(QCursor.pos())))
        self.update()

    def _widths(self) -> tuple[int, int, int, int]:
        return (
            theme.px(15) if self.glyph else 0,
            theme.width(self._words, *_FONTS[self.look]),
            theme.width(key_name(self.key), 11),
            theme.px(12) if self.menu() and self._words else 0,
        )

    def _colors(self) -> tuple[str, str, str]:
        """Return the names of its fill, its outline and its ink."""
        hovered = self.isEnabled() and (self.underMouse() or self.isDown())
        if self.look in ("gold", "primary") and not self.isEnabled():
            return "raised", "edge", "text"
        if self.look == "gold":
            return "gold", "text" if hovered else "", "on_gold"
        if self.look == "primary":
            return "dim" if hovered or self.hasFocus() else "text", "", "page"
        if self.look == "tab":
            return "", "", "text" if hovered or self.isChecked() else "dim"
        if self.look in ("flat", "quiet"):
            return "raised" if hovered or self.isChecked() else "", "", "text"
        if self.isChecked():
            return "selected", "character", "text"
        if hovered:
            return "raised", "edge", "text"
        return "raised" if self.look == "plain" else "", "line", "text"


def action_button(action: QAction, text: str | None = None, *, look: Look = "plain", icon: str = "") -> Button:
    """Runs the action, follows whether it is enabled, and shows its key if that is short."""
    key = action.shortcut().toString()
    words = action.iconText() if text is None else text
    short = words and "+" not in key and len(key) < 6
    button = Button(words, action.trigger, look=look, key=key if short else "", icon=icon)
    button.setAccessibleName(action.iconText())
    button.setToolTip(tip(f"{action.iconText()} ({key_name(key)})" if key else action.iconText()))
    button.setEnabled(action.isEnabled())
    action.enabledChanged.connect(button.setEnabled)
    return button
