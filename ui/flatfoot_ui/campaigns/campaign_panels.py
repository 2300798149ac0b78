"""The panels of the Campaign menu: a new campaign, and the recent ones."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from flatfoot.library.shelves import CREATURES
from flatfoot.phrases import counted
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.storage import rescue
from flatfoot.storage.paths import SUFFIX, home
from flatfoot_ui.campaigns import switch_campaign
from flatfoot_ui.campaigns.file_list import FileList
from flatfoot_ui.campaigns.recent_campaigns import forget, recent
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.shell import file_dialogs
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import LineLabel, field, label, row
from flatfoot_ui.widgets.buttons import Button


def show_new(window: WindowContext) -> None:
    window.show_panel(NewCampaignPanel(window))


def show_recent(window: WindowContext) -> None:
    window.show_panel(RecentCampaignsPanel(window))


class NewCampaignPanel(Panel):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "New campaign")
        self._window, self._folder = window, file_dialogs.writable(switch_campaign.path_of(window).parent, home())
        self.name, self._where = field("Name", "Its name", "large"), LineLabel()
        own = len(self.session.library.all(CREATURES))
        self.creatures = QCheckBox(f"Copy my {counted(own, 'creature')} into it")
        self.creatures.setChecked(bool(own))
        self._where.show_line((("", str(self._folder)),))
        self.body.addWidget(self.name)
        self.body.addLayout(row(self.creatures, None))
        self.creatures.setVisible(bool(own))
        self.body.addSpacing(6)
        self.body.addWidget(label("Kept in", "caption"))
        self.body.addLayout(row(self._where, Button("Change…", self._move)))
        self.body.addSpacing(6)
        self.body.addLayout(row(Button("Create", self._create, look="primary", key="Enter"), None))
        note = "The open campaign is saved already, and stays under Recent campaigns."
        self.body.addWidget(label(note, "dim", wrap=True))
        self.body.addStretch(1)
        self.setFocusProxy(self.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._create()
        else:
            super().keyPressEvent(event)

    def _move(self) -> None:
        self._folder = file_dialogs.folder(self, self._folder) or self._folder
        self._where.show_line((("", str(self._folder)),))
        self.name.setFocus()

    def _create(self) -> None:
        try:
            path = self._folder / f"{rescue.file_name(self.name.text())}{SUFFIX}"
            rescue.create(path, self.session.campaign if self.creatures.isChecked() else None)
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            switch_campaign.open_path(self._window, path, f"Created {quoted(path.stem)}.")


class RecentCampaignsPanel(Panel):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "Recent campaigns")
        watcher_of(window)
        self._window, self.list = window, FileList("Recent campaigns")
        self._none = label("No other campaign has been opened here yet. Open its file to add it.", "dim", wrap=True)
        self._for_one = Button("Open", self._open, look="primary", key="Enter"), Button("Forget", self._forget)
        self._other = Button("Other file…", lambda: switch_campaign.choose_and_open(window))
        self.list.chosen.connect(self._open)
        self.body.addWidget(self._none)
        self.body.addWidget(self.list, 1)
        self.body.addLayout(row(*self._for_one, None, self._other))
        self._fill()

    def _fill(self) -> None:
        self._paths = [path for path in recent(self._window.settings) if path != self.session.campaign.store.path]
        self.list.fill((path.stem, "Not found in " * (not path.exists()) + str(path.parent)) for path in self._paths)
        self._none.setVisible(not self._paths)
        for button in self._for_one:
            button.setEnabled(bool(self._paths))
        self.setFocusProxy(self.list if self._paths else self._other)

    def _open(self) -> None:
        if self._paths:
            switch_campaign.open_path(self._window, self._paths[self.list.currentRow()])

    def _forget(self) -> None:
        forget(self._window.settings, self._paths[self.list.currentRow()])
        self._fill()
        self.setFocus()
