"""The panels of the Campaign menu: a new campaign, and the recent ones."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from flatfoot.library.shelves import CREATURES
from flatfoot.phrases import counted
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.storage import rescue
from flatfoot.storage.paths import SUFFIX, home
from flatfoot_ui.buttons import Button
from flatfoot_ui.files import choosing, switching
from flatfoot_ui.files.keeper import keeper_of
from flatfoot_ui.files.listing import FileList
from flatfoot_ui.files.recent import forget, recent
from flatfoot_ui.panel import Panel
from flatfoot_ui.widgets import LineLabel, field, label, row

if TYPE_CHECKING:
    from flatfoot_ui.window import Window


def show_new(window: "Window") -> None:
    window.show_panel(NewCampaign(window))


def show_recent(window: "Window") -> None:
    window.show_panel(RecentCampaigns(window))


class NewCampaign(Panel):
    def __init__(self, window: "Window") -> None:
        super().__init__(window.desk, "New campaign")
        self._window, self._folder = window, choosing.writable(switching.path_of(window).parent, home())
        self.name, self._where = field("Name", "Its name", "large"), LineLabel()
        own = len(self.desk.library.all(CREATURES))
        self.creatures = QCheckBox(f"Copy my {counted(own, 'creature')} into it")
        self.creatures.setChecked(bool(own))
        self._where.show_line((("", str(self._folder)),))
        self.body.addWidget(self.name)
        self.body.addWidget(self.creatures)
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
        self._folder = choosing.folder(self, self._folder) or self._folder
        self._where.show_line((("", str(self._folder)),))
        self.name.setFocus()

    def _create(self) -> None:
        try:
            path = self._folder / f"{rescue.file_name(self.name.text())}{SUFFIX}"
            rescue.create(path, self.desk.campaign if self.creatures.isChecked() else None)
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            switching.open_path(self._window, path, f"Created {quoted(path.stem)}.")


class RecentCampaigns(Panel):
    def __init__(self, window: "Window") -> None:
        super().__init__(window.desk, "Recent campaigns")
        keeper_of(window)
        self._window, self.list = window, FileList("Recent campaigns")
        self._none = label("No other campaign has been opened here yet. Open its file to add it.", "dim", wrap=True)
        self._for_one = Button("Open", self._open, look="primary", key="Enter"), Button("Forget", self._forget)
        self._other = Button("Other file…", lambda: switching.choose_and_open(window))
        self.list.chosen.connect(self._open)
        self.body.addWidget(self._none)
        self.body.addWidget(self.list, 1)
        self.body.addLayout(row(*self._for_one, None, self._other))
        self._fill()

    def _fill(self) -> None:
        self._paths = [path for path in recent(self._window.settings) if path != self.desk.campaign.store.path]
        self.list.fill((path.stem, "Not found in " * (not path.exists()) + str(path.parent)) for path in self._paths)
        self._none.setVisible(not self._paths)
        for button in self._for_one:
            button.setEnabled(bool(self._paths))
        self.setFocusProxy(self.list if self._paths else self._other)

    def _open(self) -> None:
        if self._paths:
            switching.open_path(self._window, self._paths[self.list.currentRow()])

    def _forget(self) -> None:
        forget(self._window.settings, self._paths[self.list.currentRow()])
        self._fill()
        self.setFocus()
