"""What a launch shows in place of the window when its campaign cannot be opened."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog

from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.storage import rescue, restore_backup
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.errors import StorageError
from flatfoot.storage.look_inside import preview
from flatfoot.storage.paths import home, unused
from flatfoot_ui.app.app_icon import app_icon
from flatfoot_ui.campaigns.switch_campaign import RESTORABLE, restored
from flatfoot_ui.shell import file_dialogs
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import ErrorLabel, column, label
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class OpenErrorDialog(QDialog):
    """Says why a campaign did not open. Once accepted, `path` is the one to try next and `news` is for the GM."""

    def __init__(self, path: Path, error: StorageError, settings: QSettings) -> None:
        theme.apply(str(settings.value("theme", "system")), float(str(settings.value("zoom", 1.0, float))))
        super().__init__()
        self.path, self.news = path, ""
        self.setWindowTitle("Flatfoot")
        self.setWindowIcon(app_icon())
        self.message, self.error = label(str(error), wrap=True), ErrorLabel()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = column(
            label(f"{quoted(path.stem)} cannot be opened", "title", wrap=True), self.message, gap=12, margins=24
        )
        offers: dict[str, Callable[[], object]] = {}
        if backup := backup_files.newest_good(path) if error.cause in RESTORABLE else None:
            kept = " Restoring it sets the damaged file aside." * path.exists()
            news = f"Its newest good backup is from {backup.title}: {preview(backup.path).summary}.{kept}"
            layout.addWidget(label(news, wrap=True))
            offers["Restore the backup"] = partial(self._restore, backup)
        offers |= {"Open another…": self._open, "New campaign…": self._create, "Try again": self.accept}
        offers["Quit"] = self.reject
        self.buttons = {
            text: Button(text, run, look="plain" if n else "primary") for n, (text, run) in enumerate(offers.items())
        }
        layout.addWidget(self.error)
        layout.addStretch(1)
        layout.addLayout(FlowLayout(*self.buttons.values(), gap=8))
        self.setLayout(layout)
        theme.style(self)
        self.ensurePolished()
        self.resize(theme.px(660), layout.totalHeightForWidth(theme.px(660)))

    def _restore(self, backup: Backup) -> None:
        """Restore the backup. A missing folder is not made again, since its drive may only be unplugged."""
        target = self.path if self.path.parent.is_dir() else unused(home(), self.path.stem)
        try:
            self.news = restored(backup, restore_backup.restore(target, backup))
        except StorageError as error:
            self.error.say(str(error))
        else:
            self.news += f" It is now in {target.parent}." * (target != self.path)
            self._go(target)

    def _open(self) -> None:
        self._go(file_dialogs.to_open(self, self.path.parent if self.path.parent.is_dir() else home()))

    def _create(self) -> None:
        suggested = unused(file_dialogs.writable(home()), "New campaign")
        if path := file_dialogs.to_write(self, "New campaign", suggested):
            try:
                rescue.create(path)
            except Refusal as refusal:
                self.error.say(str(refusal))
            else:
                self._go(path)

    def _go(self, path: Path | None) -> None:
        if path:
            self.path = path
            self.accept()
