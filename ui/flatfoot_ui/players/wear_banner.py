"""Announcing that armor has lost a step: what is news for a few seconds, and the GM's banner for it."""

from PySide6.QtCore import QObject, QRect, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from flatfoot.views.armor_steps_lost import StepLost, steps_lost, still_lost
from flatfoot.views.last_hit import EVENT_SECONDS
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

SHOWN_FOR = EVENT_SECONDS * 1000  # ms after the last step lost, whatever the GM does meanwhile


class RecentWear(QObject):
    """The steps that armor has just lost, newest first. Undo, redo and opening a campaign clear them."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._fight = session, session.fight
        self.lost: list[StepLost] = []
        self.timer = QTimer(self, singleShot=True, interval=SHOWN_FOR)
        self.timer.timeout.connect(self.clear)
        session.rewound.connect(self.clear)
        session.changed.connect(self._follow)

    def clear(self) -> None:
        self._fight = self._session.fight
        self._set([])

    def _follow(self) -> None:
        before, self._fight = self._fight, self._session.fight
        new = steps_lost(before, self._fight)
        if new:
            self.timer.start()
        self._set(still_lost([*new, *self.lost], self._fight))

    def _set(self, lost: list[StepLost]) -> None:
        if lost != self.lost:
            self.lost = lost
            self.changed.emit()


class WearBanner(QWidget):
    """Lies over the top bar's heading, where it covers no row, prompt or button. A click dismisses it."""

    def __init__(self, session: QtSession, bar: QWidget) -> None:
        super().__init__(bar)
        self._session = session
        self.recent = RecentWear(session, self)
        self.lines: list[str] = []
        self.hide()
        self.recent.changed.connect(self._follow)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.recent.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        broken = any(step.broken for step in self.recent.lost)
        with QPainter(self) as painter:
            painting.block(painter, self.rect(), "danger" if broken else "warning", 8)
            left = theme.px(20) + painting.glyph(painter, theme.px(12), self.height() // 2, "shield-alert", "page", 22)
            width, height = self.width() - left - theme.px(8), (self.height() - 4) // max(len(self.lines), 1)
            for n, line in enumerate(self.lines):
                large = len(self.lines) == 1 and theme.width(line, 18, 700) <= width
                painting.text(
                    painter, QRect(left, 2 + n * height, width, height), line, "page", 18 if large else 13, 700
                )

    def _follow(self) -> None:
        wearers = self._session.fight.combatants
        sentences = [step.sentence(wearers[step.who].name) for step in self.recent.lost]
        self.lines = in_two_lines(sentences)
        self.setAccessibleName(". ".join(sentences))
        self.setVisible(bool(sentences))
        self.raise_()
        self.update()


def in_two_lines(sentences: list[str]) -> list[str]:
    """Return the first two, and count the rest."""
    if len(sentences) <= 2:
        return sentences
    return [sentences[0], f"{sentences[1]} · {len(sentences) - 2} more"]
