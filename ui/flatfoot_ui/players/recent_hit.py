"""The last hit that the players' screen shows. A critical one is an event for a few seconds."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from flatfoot.storage.campaign import Update
from flatfoot.views.last_hit import LastHit, witnessed_hit
from flatfoot_ui.players.wear_banner import SHOWN_FOR
from flatfoot_ui.shell.qt_session import QtSession


class RecentHit(QObject):
    """Undoing or changing its step takes it away, and so does the end of the fight."""

    changed = Signal()

    def __init__(self, session: QtSession, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.hit: LastHit | None = None
        self._told_by: Update | None = None
        self.timer = QTimer(self, singleShot=True, interval=SHOWN_FOR)
        self.timer.timeout.connect(self._calm)
        session.changed.connect(self._follow)

    def _follow(self, update: Update) -> None:
        if self.hit and self._told_by and self._session.campaign.outdates(update, self._told_by):
            self._set(None)
        if update.plain_entry and (hit := witnessed_hit(update.plain_entry.events, self._session.fight)):
            self._told_by = update
            self.timer.start()
            self._set(hit)

    def _calm(self) -> None:
        self._set(self.hit and replace(self.hit, critical=False))

    def _set(self, hit: LastHit | None) -> None:
        if hit != self.hit:
            self.hit = hit
            self.changed.emit()
