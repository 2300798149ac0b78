"""Small controls: menus made as they open, a number with its two buttons, and the manners of fields."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QSpinBox, QWidget

from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import literal, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.search_field import claims_undo

_RELEASE = QEvent.Type.MouseButtonRelease
_PAUSE = 600  # ms after a digit before it counts, so that the forecast is never of another number
Offer = tuple[str, Callable[[], object]] | tuple[str, Callable[[], object], bool] | None  # None separates


def show_text(field: QLineEdit, text: str) -> None:
    """Leaves typing that is not stored yet, and the selection in a text that stays."""
    if not field.isModified() and text != field.text():
        field.setText(text)
        field.setCursorPosition(0)


def offering(button: Button, offers: Callable[[], Iterable[Offer]]) -> Button:
    """Gives the button a menu. An offer's third part says whether it is ticked."""
    menu = QMenu(button)
    menu.aboutToShow.connect(partial(_fill, menu, offers))
    button.setMenu(menu)
    return button


def _fill(menu: QMenu, offers: Callable[[], Iterable[Offer]]) -> None:
    menu.clear()
    for offer in offers():
        if offer is None:
            menu.addSeparator()
            continue
        action = menu.addAction(literal(offer[0]))
        action.setCheckable(len(offer) == 3)
        action.setChecked(offer[-1] is True)
        action.triggered.connect(lambda _=False, run=offer[1]: run())


class Dial(QSpinBox):
    """A number that the wheel scrolls past until it is clicked."""

    def __init__(self, lowest: int, highest: int) -> None:
        super().__init__(minimum=lowest, maximum=highest)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        ClickSelects(self.lineEdit())

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class Stepper(QWidget):
    """A number between a minus and a plus button. The arrow keys do what the buttons do."""

    chosen = Signal(int)

    def __init__(self, lowest: int, highest: int, *widest: str) -> None:
        super().__init__()
        self._widest, self.number = widest, Dial(lowest, highest)
        self.number.setKeyboardTracking(False)
        UndoPass(self.number)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.settle)
        self.number.lineEdit().textEdited.connect(lambda: self._pause.start())
        self.number.valueChanged.connect(self.chosen)
        self.fewer = Button("", partial(self._step, -1), look="quiet", icon="minus")
        self.more = Button("", partial(self._step, 1), look="quiet", icon="plus")
        for button in (self.fewer, self.more):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(self.fewer, self.number, self.more, gap=0))

    def show_number(self, name: str, number: int) -> None:
        self.number.setAccessibleName(name)
        self.fewer.setAccessibleName(f"{name}: less")
        self.more.setAccessibleName(f"{name}: more")
        self.number.setFixedWidth(max(theme.width(text, 14) for text in self._widest) + theme.px(20))
        if number != self.number.value():
            self.number.blockSignals(True)
            self.number.setValue(number)
            self.number.blockSignals(False)
            self.number.lineEdit().deselect()

    def settle(self) -> None:
        """Take in a number that was typed. Qt would not, since a click on a button leaves the focus here."""
        if self.number.hasFocus() and self.number.hasAcceptableInput():
            self.number.interpretText()

    def _step(self, by: int) -> None:
        self.number.stepBy(by)
        self.number.lineEdit().deselect()


class UndoPass(QObject):
    """Has a field keep undo and redo only while it holds typing that is not stored yet."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not claims_undo(event):
            return False
        if isinstance(watched, QPlainTextEdit):
            return not watched.document().isModified()
        return not (isinstance(watched, QLineEdit) and watched.isModified())


class ClickSelects(QObject):
    """Has a click select all of a text that is there to be typed over: one that has been used, and starts so."""

    def __init__(self, field: QLineEdit, start: str = "") -> None:
        super().__init__(field)
        self._start = start
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _RELEASE and isinstance(watched, QLineEdit):
            spent = not watched.isModified() and watched.text().startswith(self._start)
            if spent and not watched.hasSelectedText():
                watched.selectAll()
        return False
