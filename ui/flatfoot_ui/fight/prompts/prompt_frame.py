"""How the prompt is laid out: its words, a field for a number, its buttons, and the queue under them."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from flatfoot_ui.fight.keypad import Keypad
from flatfoot_ui.fight.prompts.damage_kind_chips import DamageKindChips
from flatfoot_ui.fight.prompts.queue_line import QueueLine
from flatfoot_ui.fight.prompts.tick_list import TickList
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, holder, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout
from flatfoot_ui.widgets.paragraph import Paragraph
from flatfoot_ui.widgets.search_field import BriefField

MOST_LINES = 3
_GAP = 5
_MARGINS = (12, 5, 6, 5)


class NumberField(BriefField):
    """While it is empty, it leaves every key that cannot start a number to the prompt."""

    clicked = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self.clicked.emit()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        starts_a_number = event.text().isdecimal() or event.text() == "-"
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.returnPressed.emit()
        elif self.text() or starts_a_number:
            super().keyPressEvent(event)
        else:
            event.ignore()


class PromptFrame(QFrame):
    """The buttons stand beside the words if there is room, and else under them."""

    def __init__(self) -> None:
        super().__init__()
        self.lit = False  # keys go to it
        self.so_far, self.text = Paragraph(12), Paragraph(14)
        self.field, self.buttons = NumberField("The roll"), dict[str, Button]()  # by their words
        self.digits = Button("", self.fit, look="flat", icon="calculator", name="Digits to click", checkable=True)
        self.digits.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.count = Button(look="quiet", name="The next one that waits (Q)")
        self.later = Button("Later", look="quiet")
        self.dismiss = Button(look="quiet", icon="x")
        self.ticks, self.kinds, self.queue = TickList(), DamageKindChips(), QueueLine()
        self._flow = FlowLayout(self.field, self.digits, gap=_GAP)
        self._controls, self._line = holder(self._flow), row(gap=_GAP)
        self._line.addLayout(column(None, self.so_far, self.text, None, gap=0), 1)
        self._line.addWidget(self._controls)
        top = row(self.count, self._line, self.later, self.dismiss, gap=_GAP)
        top.setStretchFactor(self._line, 1)
        self._body = column(top, self.ticks, self.kinds, self.queue, gap=3, margins=_MARGINS)
        self.setLayout(self._body)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    @cached_property
    def keypad(self) -> QWidget:
        keypad = Keypad(self.field)
        self._body.insertWidget(1, keypad)
        return keypad

    def remove_buttons(self) -> None:
        for button in self.buttons.values():
            self._flow.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.buttons.clear()

    def add(self, words: str, clicked: Callable[..., object], *arguments: object, name: str = "") -> Button:
        button = self.buttons[words] = Button(words, partial(clicked, *arguments), name=name)
        self._flow.addWidget(button)
        button.show()
        return button

    def order_tabs(self) -> None:
        stops = [button for button in self.buttons.values() if button.focusPolicy() != Qt.FocusPolicy.NoFocus]
        for first, second in pairwise([self.count, self.field, *stops, self.later, self.dismiss, *self.ticks.buttons]):
            QWidget.setTabOrder(first, second)

    def fit(self) -> None:
        if self.digits.isChecked() or "keypad" in vars(self):  # once asked for, it comes with every number
            self.keypad.setVisible(self.digits.isChecked() and not self.digits.isHidden())
        self.field.setFixedSize(theme.width("Total  Q", 14) + theme.px(22), theme.px(28))
        inner = self.width() - _MARGINS[0] - _MARGINS[2]
        room = max(inner - _width_of(self.count, self.later, self.dismiss), 0)
        controls = _width_of(self.field, self.digits, *self.buttons.values())
        texts = [words for words in (self.so_far, self.text) if not words.isHidden()]
        spare = room - controls - _GAP
        beside = max(words.wanted() for words in texts) <= spare * (1.7 if len(texts) == 1 else 1)  # on two lines
        self._line.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)
        width = controls if beside else room
        self._controls.setFixedSize(width, self._flow.heightForWidth(width))
        for words in texts:
            words.grow_for(spare if beside else room, MOST_LINES)
        self.queue.fit(inner)
        # Counted here, because a splitter asks for no height by width, and Qt's own sums lag by one event.
        said, asked = sum(words.sizeHint().height() for words in texts), self._controls.height()
        height = max(said, asked, theme.px(28)) if beside else said + _GAP + asked
        for item in map(self._body.itemAt, range(1, self._body.count())):
            if item and not item.isEmpty():
                height += max(item.heightForWidth(inner), item.minimumSize().height()) + self._body.spacing()
        self.setFixedHeight(height + _MARGINS[1] + _MARGINS[3])

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.block(
                painter, self.rect(), "effect_ground" if self.lit else "panel", 5, "effect" if self.lit else "line"
            )
            if not self.queue.isHidden():
                painter.setOpacity(0.25)
                painter.fillRect(1, self.queue.y() - 1, self.width() - 2, 1, theme.color("effect"))


def _width_of(*widgets: QWidget) -> int:
    shown = (widget for widget in widgets if not widget.isHidden())
    return sum(min(widget.sizeHint().width(), widget.maximumWidth()) + _GAP for widget in shown)
