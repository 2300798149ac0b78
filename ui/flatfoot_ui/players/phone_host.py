"""The window's share of the phones: it carries the server's messages to the window's thread."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from flatfoot.commands.requests import PhoneRequest, Share
from flatfoot.session.run_request import Reply
from flatfoot.views.player_view import Health
from flatfoot_ui.players.backdrop import stored_backdrop
from flatfoot_ui.shell.window_context import WindowContext

if TYPE_CHECKING:
    from flatfoot.web.sharing import Sharing

AFTER_FRAME = 8  # ms, by when the GM's own screen has been painted
HEALTH: dict[Health, str] = {"words": "In words", "numbers": "In numbers", "none": "Not shown"}


class PhoneHost(QObject):
    """Nothing of the server is loaded until `sharing` is first used."""

    changed = Signal()  # the server, its links or the devices
    _posted = Signal(object)

    def __init__(self, window: WindowContext) -> None:
        super().__init__(window)
        self._window = window
        self.advice: list[str] = []  # what the GM should know of how the server started
        self._later: list[Callable[[], None]] = []
        self._frame = QTimer(self, singleShot=True, interval=AFTER_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._frame.timeout.connect(self._catch_up)
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    @cached_property
    def sharing(self) -> "Sharing":
        from flatfoot.web.sharing import Sharing

        sharing = Sharing(self._window.session.core, self._posted.emit, self._after_frame)
        sharing.health = self.health
        sharing.show_look(stored_backdrop(), moves=self.moves)
        sharing.on_change.append(self.changed.emit)
        self._window.installEventFilter(self)
        return sharing

    @property
    def join_link(self) -> str:
        return self.sharing.links.get("join", "") if "sharing" in vars(self) else ""

    @property
    def health(self) -> Health:
        """How monsters' health shows, on the player screen and on the phones alike."""
        stored = self._window.settings.value("players/health")
        return next((health for health in HEALTH if health == stored), "words")

    def show_health(self, health: Health) -> None:
        self._window.settings.setValue("players/health", health)
        if "sharing" in vars(self):
            self.sharing.show_health(health)
        self.changed.emit()

    @property
    def moves(self) -> bool:
        """Whether news arrives with a movement, on the player screen and on watching pages alike."""
        return str(self._window.settings.value("players/movement")) != "off"

    def allow_movement(self, on: bool) -> None:
        self._window.settings.setValue("players/movement", "on" if on else "off")
        self.share_look()

    def share_look(self) -> None:
        if "sharing" in vars(self):
            self.sharing.show_look(stored_backdrop(), moves=self.moves)

    def carry_out(self, request: PhoneRequest) -> Reply | None:
        reply = self.sharing.carry_out(request)
        if reply and isinstance(request, Share):
            self.advice = reply.said[1:]
            self.changed.emit()
        self._window.menus.refresh()
        return reply

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            self.sharing.stop()
        return False

    def _run(self, job: Callable[[], None]) -> None:
        self._window.session.guarded(job)

    def _after_frame(self, job: Callable[[], None]) -> None:
        self._later.append(job)
        if not self._frame.isActive():
            self._frame.start()

    def _catch_up(self) -> None:
        for pending in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):  # after a slow frame
            QCoreApplication.sendPostedEvents(None, pending)
        jobs, self._later = self._later, []
        for job in jobs:
            self._run(job)


def phone_host(window: WindowContext) -> PhoneHost:
    return window.findChild(PhoneHost, options=Qt.FindChildOption.FindDirectChildrenOnly) or PhoneHost(window)
