"""Watches over the open campaign's file: takes its backups, notices other writers, and says what has gone wrong."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QBoxLayout

from flatfoot.storage import sync_conflicts
from flatfoot.storage.backups.scheduler import BackupScheduler
from flatfoot.storage.campaign import Update
from flatfoot.storage.errors import Cause, StorageError
from flatfoot.storage.store import Conflict
from flatfoot_ui.campaigns.recent_campaigns import remember
from flatfoot_ui.campaigns.trouble_banner import Offers, TroubleBanner
from flatfoot_ui.shell.window_context import WindowContext

GLANCE = 500  # ms between looks at the file
BACKUP_EVERY = 600  # seconds, if anything has changed

_UNTOLD = "conflict"  # the setting that holds one which was only found on leaving the campaign
_HEADINGS: dict[Cause, str] = {
    "full": "The disk is full",
    "read-only": "The campaign is read-only",
    "locked": "The campaign is locked",
    "gone": "The campaign's file is gone",
    "replaced": "The campaign's file was replaced",
    "damaged": "Part of the campaign is damaged",
    "newer": "Part of the campaign needs a newer Flatfoot",
    "internal": "Flatfoot ran into a fault of its own",
}


class CampaignWatcher(QObject):
    def __init__(
        self, window: WindowContext, open_path: Callable[[Path], object], reopen: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._open_path, self._reopen = open_path, reopen
        self._window, self._session, self.scheduler = window, window.session, BackupScheduler()
        self.banner: TroubleBanner | None = None
        self._passing = False  # whether the next stored step shows that the trouble is over
        self._unreadable = False  # at the last look, as a file is while it is being copied over
        self._path: Path | None = None
        self._sight: tuple[int, int] | None = None
        self._backed_up, self._due = 0, 0.0
        self._untold: StorageError | None = None
        self._session.failed.connect(self._note)
        self._session.changed.connect(self._follow)
        self.destroyed.connect(partial(_stop, self.scheduler))
        self._timer = QTimer(self, interval=GLANCE)
        self._timer.timeout.connect(self.glance)
        self._timer.start()
        self._turn_to(self._session.campaign.store.path)
        self.greet()

    def greet(self) -> None:
        """Compare a newly opened campaign with its last backup."""
        self._backed_up, self._due = 0, 0.0
        sync_conflicts.check_on_opening(self._session.campaign.store)
        if untold := self._window.settings.value(_UNTOLD):
            self._window.settings.remove(_UNTOLD)
            self.tell("Two versions of the campaign that you left", str(untold), {})
        self._tell_conflict()

    def leave(self) -> None:
        """Back up the campaign that is about to be closed, at full speed, since nobody is playing it any more."""
        self.scheduler.stop()
        store = self._session.campaign.store
        if store.step or store.title(redo=True):
            with suppress(StorageError):
                sync_conflicts.back_up_on_leaving(store)
        if store.conflict:
            self._window.settings.setValue(_UNTOLD, sync_conflicts.explanation(store.conflict))
            sync_conflicts.acknowledge_conflict(store.conflict)

    def glance(self) -> None:
        store = self._session.campaign.store
        if not self._path or not self._window.isVisible():
            return
        if (sight := _sight_of(self._path)) != self._sight:
            self._sight = sight
            if self._passing or self._unreadable:
                self._untold = None
                self._calm()
            self._unreadable = bool(self._session.refresh())
        self._tell_conflict()
        if trouble := store.trouble:
            store.trouble = None
            self._failed(trouble)
        for path, error in self.scheduler.finished().items():
            if error and path == self._path and not self._unreadable:
                self._backup_failed(error)
        changed = store.step and store.revision != self._backed_up
        if changed and not self._unreadable and time.monotonic() >= self._due:
            self._backed_up, self._due = store.revision, time.monotonic() + BACKUP_EVERY
            self.scheduler.start(self._path)

    def close(self) -> None:
        self._timer.stop()
        self.leave()
        self.scheduler.close()

    def tell(self, heading: str, message: str, offers: Offers) -> None:
        if not self.banner:
            self.banner, layout = TroubleBanner(), self._window.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(1, self.banner)
        self._passing = False
        self._window.hide_toast()
        self.banner.tell(heading, message, offers)

    def _tell_conflict(self) -> None:
        store = self._session.campaign.store
        conflict, store.conflict = store.conflict, None
        if not conflict:
            return
        self._turn_to(store.path)
        self._window.retitle()
        self.tell("Two versions of this campaign", sync_conflicts.explanation(conflict), self._choices(conflict))
        sync_conflicts.acknowledge_conflict(conflict)

    def _choices(self, conflict: Conflict) -> Offers:
        if conflict.was_open:
            return {"Go on here": self._calm, "Open the copy that arrived": partial(self._open_path, conflict.theirs)}
        return {"Open what was last played": partial(self._open_path, conflict.ours), "Go on here": self._calm}

    def _note(self, error: StorageError) -> None:
        """Report a failure from the event loop, because it can come in the middle of building a view."""
        self._untold = error
        QTimer.singleShot(0, self, self._tell_untold)

    def _tell_untold(self) -> None:
        error, self._untold = self._untold, None
        if error:
            self._failed(error)

    def _failed(self, error: StorageError) -> None:
        actions = self._window.menus.actions
        offers: dict[str, Callable[[], object]] = {"Go on in a copy…": actions["go-on"].trigger}
        advice = "Everything up to now is kept if you go on in a copy."
        if error.cause == "damaged":
            offers["Restore a backup…"] = actions["restore"].trigger
            advice = "A copy keeps all that can be read, and takes the rest from the last backup."
        elif error.cause == "replaced":
            offers["Open the other file"] = self._reopen
        self.tell(_HEADINGS.get(error.cause, "The campaign cannot be saved"), f"{error} {advice}", offers)
        self._passing = error.cause in ("full", "read-only", "locked", "gone", "other")
        if self._path and not self._unreadable:  # a failed write moves the file's time, which must not clear this
            self._sight = _sight_of(self._path)

    def _backup_failed(self, error: StorageError) -> None:
        self._backed_up = 0
        if error.cause == "damaged":
            self._failed(error)
        elif error.cause != "locked" and not (self.banner and self.banner.isVisible()):
            self.tell(
                "No backup was made", str(error), {"Save a copy…": self._window.menus.actions["save-copy"].trigger}
            )

    def _follow(self, update: Update) -> None:
        store = self._session.campaign.store
        self._untold = None
        if store.trouble and store.trouble.cause == "locked":
            store.trouble = None
        if store.path != self._path:
            self._turn_to(store.path)
        if self._passing or not update.title:
            self._calm()

    def _turn_to(self, path: Path | None) -> None:
        self._path, self._backed_up, self._due = path, 0, 0.0
        if path:
            remember(self._window.settings, path)

    def _calm(self) -> None:
        self._passing = False
        if self.banner:
            self.banner.hide()


def _stop(scheduler: BackupScheduler, *_: object) -> None:
    scheduler.stop()


def _sight_of(path: Path) -> tuple[int, int]:
    """Changes when the file does, and needs no lock."""
    try:
        found = path.stat()
    except OSError:
        return 0, 0
    return found.st_ino, found.st_mtime_ns
