"""What the two strips under the log share: words, a field for a number, and buttons that each have a letter."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from flatfoot.fight.rolls import FAIL, PASS, Roll
from flatfoot_ui.fight.keypad import Keypad
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, holder, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout
from flatfoot_ui.widgets.paragraph import Paragraph
from flatfoot_ui.widgets.search_field import BriefField

MOST_LINES = 3
_GAP, _BORDER = 5, 1
_MARGINS = (12, 4, 6, 4)


class Prompt(QFrame):
    """The buttons stand beside the words if there is room, and else under them."""

    def __init__(
        self, role: str, name: str, words: list[Paragraph], leave: Button, pager: Button | None = None
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.field, self.buttons = BriefField(name), dict[str, Button]()  # by their words
        self.digits = Button("123", self.fit, look="quiet", name="Digits to click", checkable=True)
        self.digits.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._words, self._leave, self._pager = words, leave, pager
        self._keyed: dict[str, Button] = {}
        self._flow = FlowLayout(self.field, self.digits, gap=_GAP)
        self._controls, self._line = holder(self._flow), row(gap=_GAP)
        self._line.addLayout(column(*words, gap=0), 1)
        self._line.addWidget(self._controls)
        top = row(*filter(None, [pager]), self._line, leave, gap=_GAP)
        top.setStretchFactor(self._line, 1)
        self.body = column(top, gap=3, margins=_MARGINS)
        self.setLayout(self.body)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    @cached_property
    def keypad(self) -> QWidget:

        keypad = Keypad(self.field)
        self.body.insertWidget(1, keypad)
        return keypad

    def start_over(self, hint: str, *, typed: bool = True, number: bool = True) -> None:
        """An empty field, and no buttons."""
        self.field.clear()
        self.field.setPlaceholderText(hint)
        self.field.setVisible(typed)
        self.digits.setVisible(typed and number)
        for button in self.buttons.values():
            self._flow.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.buttons.clear()
        self._keyed.clear()

    def add(self, words: str, clicked: Callable[[], object], key: str = "", name: str = "") -> Button:
        button = self.buttons[words] = Button(words, clicked, name=name)
        if key:
            self._keyed[key] = button
        self._flow.addWidget(button)
        button.show()
        return button

    def add_verdicts(self, verdicts: tuple[str, ...], give: Callable[[Roll], object], keys: str = "YN") -> None:
        """The first is a pass, and the second a failure."""
        for words, key, roll in zip(verdicts, keys, (PASS, FAIL), strict=False):
            self.add(words, partial(give, roll), key)

    def keyed(self, typed: str) -> Button | None:
        return self._keyed.get(typed.upper())

    def show_keys(self, shown: bool) -> None:
        for key, button in self._keyed.items():
            button.key = key if shown else ""
            button.updateGeometry()
        for first, second in pairwise([self.field, *self.buttons.values(), self._leave]):
            QWidget.setTabOrder(first, second)
        self.fit()

    def fit(self) -> None:
        if self.digits.isChecked() or "keypad" in vars(self):  # once asked for, it comes with every number
            self.keypad.setVisible(self.digits.isChecked() and not self.digits.isHidden())
        self.field.setFixedSize(theme.width("total (Q)", 14) + theme.px(24), theme.px(30))
        self.digits.setFixedHeight(theme.px(30))
        inner = self.width() - _MARGINS[0] - _MARGINS[2] - 2 * _BORDER
        room = max(inner - _width_of(self._leave, self._pager), 0)
        controls = _width_of(self.field, self.digits, *self.buttons.values())
        texts = [words for words in self._words if not words.isHidden()]
        beside = max(words.wanted() for words in texts) + controls + _GAP <= room
        self._line.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)
        width = controls if beside else room
        self._controls.setFixedSize(width, self._flow.heightForWidth(width))
        for words in texts:
            words.grow_for(room, MOST_LINES)
        # Counted here, because a splitter asks for no height by width, and Qt's own sums lag by one event.
        said, asked = sum(words.sizeHint().height() for words in texts), self._controls.height()
        below = (self.body.itemAt(n) for n in range(1, self.body.count()))
        height = sum(item.heightForWidth(inner) + self.body.spacing() for item in below if item and not item.isEmpty())
        height += max(said, asked) if beside else said + _GAP + asked
        self.setFixedHeight(height + _MARGINS[1] + _MARGINS[3] + 2 * _BORDER)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.fit()


def _width_of(*widgets: QWidget | None) -> int:
    shown = (widget for widget in widgets if widget and not widget.isHidden())
    return sum(min(widget.sizeHint().width(), widget.maximumWidth()) + _GAP for widget in shown)
