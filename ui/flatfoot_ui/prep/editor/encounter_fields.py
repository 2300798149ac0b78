"""What is typed about the open encounter beside its creatures: its notes, and its folder."""

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy

from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot_ui.prep.open_encounter import UNNAMED, OpenEncounter
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.controls import ClickSelects, UndoPass, show_text
from flatfoot_ui.widgets.drop_down import DropDown

_PAUSE = 1500  # ms without typing before notes are stored


class NotesField(QPlainTextEdit):
    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._open_encounter, self._key = open_encounter, ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self.setAccessibleName("Notes")
        self.setPlaceholderText("Tactics, terrain, treasure. They stay in view during the fight.")
        self.setTabChangesFocus(True)
        self.setProperty("role", "notes")
        UndoPass(self)
        self.textChanged.connect(self._pause.start)
        self._pause.timeout.connect(self._store)
        open_encounter.settling.connect(self._store)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().lineSpacing() * 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_notes(self, notes: str) -> None:
        typing, self._key = (
            self.document().isModified() and self._key == self._open_encounter.key,
            self._open_encounter.key,
        )
        if not typing and notes != self.toPlainText():
            self.setPlainText(notes)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._store()

    def _store(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._open_encounter.edit("the encounter's notes", lambda one: replace(one, notes=self.toPlainText()))


class FolderField(DropDown):
    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__("Folder")
        self._open_encounter = open_encounter
        self.accept_typing("None, or type a name").editingFinished.connect(self._file)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        UndoPass(self)
        self.activated.connect(self._file)
        open_encounter.settling.connect(self._file_typed)

    def show_folder(self, folder: str) -> None:
        folders = ["", *self._open_encounter.folders]
        if folders != [self.itemText(n) for n in range(self.count())]:
            self.clear()
            self.addItems(folders)
        self.setCurrentIndex(folders.index(folder))
        self.setEditText(folder)

    def _file(self) -> None:
        self._open_encounter.move(self.currentText())

    def _file_typed(self) -> None:
        if self.hasFocus():
            self._file()


_SIZES = (21, 18, 15)
_INSET, _PENCIL = 9, 14


class TitleField(QLineEdit):
    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__(maxLength=MAX_NAME)
        self._open_encounter, self._size = open_encounter, _SIZES[0]
        self.setAccessibleName("Name of the encounter")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        UndoPass(self)
        ClickSelects(self, UNNAMED)
        self.editingFinished.connect(self._store)
        open_encounter.settling.connect(self._store)
        open_encounter.changed.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            super().paintEvent(event)
        elif self.text():
            box = self.rect().adjusted(theme.px(_INSET), 0, 0, 0)
            with QPainter(self) as painter:
                if self.underMouse():
                    painting.block(painter, self.rect(), "field", 4, "edge")
                x = (
                    box.x()
                    + painting.text(painter, box, self.text(), "text", self._size, 600, typeface="book")
                    + theme.px(_INSET)
                )
                if x + theme.px(_PENCIL + 2) <= self.width():
                    painting.glyph(painter, x, self.height() // 2, "pencil", "dim", _PENCIL)

    def _follow(self) -> None:
        encounter = self._open_encounter.encounter
        show_text(self, encounter.name if encounter else "")
        self.setEnabled(encounter is not None)
        self.setToolTip(tip(self.text(), "Click to rename it."))
        self._fit()

    def _fit(self) -> None:
        room = self.width() - 2 * theme.px(_INSET)
        self._size = next((size for size in _SIZES if theme.width(self.text(), size, 600, "book") <= room), _SIZES[-1])
        self.setFont(theme.font(self._size, 600, "book"))
        self.setFixedHeight(theme.px(36))

    def _store(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._open_encounter.rename(self.text())
            self._follow()
