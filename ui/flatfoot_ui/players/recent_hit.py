"""The last hit that the players' screen shows. A critical one is an event for a few seconds."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from flatfoot.storage.campaign import Update
from flatfoot.views.last_hit import LastHit, witnessed_hit
from flatfoot_ui.players.wear_banner import SHOWN_FOR
from flatfoot_ui.shell.qt_session import QtSession


class RecentHit(QObject):
    """An undo, a change to an earlier step or the end of the fight takes it away."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.hit: LastHit | None = None
        self.timer = QTimer(self, singleShot=True, interval=SHOWN_FOR)
        self.timer.timeout.connect(self._calm)
        session.changed.connect(self._follow)

    def _follow(self, update: Update) -> None:
        if not update.entry or update.rewrites_log or update.entry.closes_fight:
            self._set(None)
        elif hit := witnessed_hit(update.entry.events, self._session.fight):
            self.timer.start()
            self._set(hit)

    def _calm(self) -> None:
        self._set(self.hit and replace(self.hit, critical=False))

    def _set(self, hit: LastHit | None) -> None:
        if hit != self.hit:
            self.hit = hit
            self.changed.emit()
