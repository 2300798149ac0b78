"""The critical hit that the players' screen announces for a few seconds."""

from PySide6.QtCore import QObject, QTimer, Signal

from flatfoot.storage.campaign import Update
from flatfoot.views.critical_hit import CriticalHit, witnessed_critical_hit
from flatfoot_ui.players.wear_banner import SHOWN_FOR
from flatfoot_ui.shell.qt_session import QtSession


class RecentCritical(QObject):
    """An undo, or a change to an earlier step, takes it away."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.hit: CriticalHit | None = None
        self.timer = QTimer(self, singleShot=True, interval=SHOWN_FOR)
        self.timer.timeout.connect(self._clear)
        session.changed.connect(self._follow)

    def _follow(self, update: Update) -> None:
        if update.rewrites_log:
            self._clear()
        elif update.entry and (hit := witnessed_critical_hit(update.entry.events, self._session.fight)):
            self.hit = hit
            self.timer.start()
            self.changed.emit()

    def _clear(self) -> None:
        if self.hit:
            self.hit = None
            self.changed.emit()
