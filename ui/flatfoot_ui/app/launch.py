"""Opens the window on a campaign, and runs the program until it is closed.

What the first frame does not need is imported after it, or when something goes wrong.
"""

import signal
import sys
from functools import partial
from pathlib import Path

# The core comes first: once PySide is loaded, it reads the source of every module that is imported.
import flatfoot.commands.completion
import flatfoot.session.session  # noqa: F401

# isort: split
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from flatfoot.storage.backups.backup_files import backups_of
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import SUFFIX, backup_folder, first_campaign, home
from flatfoot_ui.app.application import Application
from flatfoot_ui.app.main_window import Window
from flatfoot_ui.campaigns.recent_campaigns import recent
from flatfoot_ui.keyboard import mac_keys
from flatfoot_ui.shell.qt_session import QtSession


def launch(path: Path | None) -> int:
    app = Application()
    window = first_window(path, QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat))
    if not window:
        return 1
    sys.excepthook = lambda _, error, __: _unexpected(window, error)
    app.open_requests.send_to(partial(open_from_finder, window))
    QTimer.singleShot(200, partial(_settle, window))
    try:
        return app.exec()
    finally:
        sys.excepthook = sys.__excepthook__
        _close_campaign(window)


def first_window(path: Path | None, settings: QSettings) -> Window | None:
    """Shows the campaign that was named, or the last one. A missing file that has backups is not made again."""
    last = recent(settings)
    create = path.suffix == SUFFIX and not path.exists() if path else not last and not backup_folder().exists()
    path, news = (path or (last[0] if last else first_campaign())).absolute(), ""
    create = create and not backups_of(path)
    while True:
        try:
            window = _window(Campaign(path, create=create), settings)
        except StorageError as error:
            from flatfoot_ui.app.open_error_dialog import OpenErrorDialog

            dialog = OpenErrorDialog(path, error, settings)
            if not dialog.exec():
                return None
            path, news, create = dialog.path, dialog.news, create and dialog.path == path
        else:
            if news:
                window.session.told.emit(news, False)
            return window


def open_from_finder(window: Window, path: Path) -> None:
    from flatfoot_ui.campaigns.switch_campaign import open_path, path_of

    if path.resolve() != path_of(window).resolve():
        open_path(window, path)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.raise_()


def _window(campaign: Campaign, settings: QSettings) -> Window:
    try:
        window = Window(QtSession(campaign), settings)
    except Exception as error:
        from flatfoot_ui.app.crash_report import write_crash_report

        campaign.close()
        if isinstance(error, StorageError):
            raise
        refusal = StorageError(
            f"Flatfoot ran into a fault of its own while showing {campaign.store.path}. The file is as it was. "
            f"{write_crash_report(error)}"
        )
        refusal.cause = "internal"
        raise refusal from error
    window.show()
    return window


def _settle(window: Window) -> None:
    """Do the part of the launch that can wait until the fight is on the screen."""
    from flatfoot_ui.app.app_icon import app_icon
    from flatfoot_ui.app.gc_timer import start_gc_timer
    from flatfoot_ui.app.warm_up import warm_up
    from flatfoot_ui.campaigns.switch_campaign import watcher_of
    from flatfoot_ui.players.player_screen import bring_back

    warm_up(window.session)
    QApplication.setWindowIcon(app_icon())
    if mac_keys.ON_MAC:
        window.menus.menu_bar()
    watcher_of(window)  # its timer also wakes Python, which otherwise would not see a signal until the next key
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: _leave(window))
    start_gc_timer(window)
    bring_back(window)


def _close_campaign(window: Window) -> None:
    from flatfoot_ui.campaigns.switch_campaign import watcher_of

    watcher_of(window).close()
    window.session.campaign.close()


def _leave(window: Window) -> None:
    """Quit by way of the event loop, so that a step under way is finished first."""
    QTimer.singleShot(0, window.close)
    QTimer.singleShot(0, QApplication.exit)


def _unexpected(window: Window, error: BaseException) -> None:
    from flatfoot_ui.app.crash_report import report_crash

    if isinstance(error, KeyboardInterrupt):
        _leave(window)
    else:
        report_crash(window, error)
