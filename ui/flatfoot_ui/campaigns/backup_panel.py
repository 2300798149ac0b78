"""The panel that lists a campaign's backups, shows what is in one, and restores it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.look_inside import Preview, preview
from flatfoot_ui.campaigns import switch_campaign
from flatfoot_ui.campaigns.file_list import FileList
from flatfoot_ui.campaigns.file_watcher import BACKUP_EVERY
from flatfoot_ui.shell import file_dialogs
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import column, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button


def show_backups(window: WindowContext) -> None:
    window.show_panel(BackupPanel(window))


class BackupPanel(Panel):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "Restore a backup")
        self._window, self._path, self.list = window, switch_campaign.path_of(window), FileList("Backups")
        self._backups = backup_files.backups_of(self._path)
        self._previews = [preview(backup.path) for backup in self._backups]
        self.stage = label("", "heading", wrap=True)
        self.party, self.enemies, self.steps = (
            _Section("Party"),
            _Section("Enemies"),
            _Section("Last steps, newest first"),
        )
        sections = (self.party, self.steps, self.enemies)
        contents = column(self.stage, *(part for one in sections for part in (one.heading, one.body)), gap=4)
        contents.addStretch(1)
        inside = scrolling(contents)
        inside.setAccessibleName("What the backup holds")
        inside.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        note = (
            "The campaign as it is now is kept too, so you can come back to it."
            if self._backups
            else f"There is no backup yet. One is made every {BACKUP_EVERY // 60} minutes of play, and when you quit."
        )
        restore = Button("Restore", self._restore, look="primary", key="Enter")
        folder = Button("Show the folder", self._show_folder)
        for button in (restore, folder):
            button.setEnabled(bool(self._backups))
        self.body.addWidget(label(note, "dim", wrap=True))
        self.body.addWidget(self.list, 2)
        self.body.addWidget(inside, 3)
        self.body.addLayout(row(restore, None, folder))
        self.list.fill(
            (_title(backup), seen.summary) for backup, seen in zip(self._backups, self._previews, strict=True)
        )
        self.list.currentRowChanged.connect(self._show_contents)
        self.list.chosen.connect(self._restore)
        self._show_contents(self.list.currentRow())
        self.setFocusProxy(self.list)

    def _show_contents(self, index: int) -> None:
        seen = self._previews[index] if index >= 0 else Preview("")
        self.stage.setText(seen.stage or seen.error)
        self.party.show([_member(*member) for member in seen.party])
        self.enemies.show([_member(*member) for member in seen.enemies])
        self.steps.show([f"• {step}" for step in seen.steps])

    def _show_folder(self) -> None:
        file_dialogs.reveal(self._backups[self.list.currentRow()].path.parent)

    def _restore(self) -> None:
        if self._backups:
            switch_campaign.restore(self._window, self._path, self._backups[self.list.currentRow()])


class _Section:
    """A heading and its lines, which take no room while there are none."""

    def __init__(self, heading: str) -> None:
        self.heading: QLabel = label(heading, "dim")
        self.heading.setContentsMargins(0, 6, 0, 0)
        self.body: QLabel = label(wrap=True)
        self.body.setMinimumWidth(1)  # a long name must not widen the panel

    def show(self, lines: list[str]) -> None:
        self.body.setText("\n".join(lines))
        self.heading.setVisible(bool(lines))
        self.body.setVisible(bool(lines))


def _title(backup: Backup) -> str:
    return f"{backup.title} · {backup.occasion}" if backup.occasion else backup.title


def _member(name: str, health: str) -> str:
    return f"{name}: {health}" if health else name
