"""Where an import comes from: a box for text, a chooser for files, and the progress of reading them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QShortcut
from PySide6.QtWidgets import QProgressBar, QWidget

from flatfoot.bestiary.building import UNNAMED
from flatfoot.exchange import import_files
from flatfoot.exchange.counted_encounters import KnownCreatures
from flatfoot.exchange.import_plan import known_creatures
from flatfoot.exchange.import_result import ImportResult
from flatfoot.exchange.passage_meanings import MEANINGS, Meaning
from flatfoot.exchange.source_marks import SourceMarks, Use
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.creatures.import_thread import ImportReader, Read, named_files
from flatfoot_ui.creatures.source_editor import SourceEditor, fits, tint
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.shell.file_dialogs import chooser
from flatfoot_ui.shell.save_file import last_folder
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, holder, label, row, tip
from flatfoot_ui.widgets.buttons import Button

PAUSE_MS = 200
_HINT = (
    "Paste a chapter, a stat block, JSON, rows of a spreadsheet or a file's path here, or drop files on this window."
)
_LEGEND: dict[Use, str] = {"read": "read", "taken": "name or number used", "missed": "not used"}
_MANY = 500  # records
_ANY_HEIGHT = 16_777_215


class ImportSource(QWidget):
    """Where text is pasted and mended, and files are chosen. Its `reader` gives what was read."""

    outdated = Signal()  # what was read before no longer holds
    emptied = Signal()
    complained = Signal(str)

    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window, self.reader, self.text = window, ImportReader(self), SourceEditor()
        self.mending = False  # the last read was of the GM's changes to the text
        self._name = UNNAMED  # of the file that the text came from
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.progress, self.count = QProgressBar(textVisible=False), label("", "dim")
        self.progress.setAccessibleName("Reading")
        self._busy = frame("pane", row(self.count, self.progress, Button("Cancel", self.cancel)))
        self._busy.hide()
        choose = Button("Choose files…", self._choose, icon="folder-open")
        top = row(label("Import", "title"), None, choose, Button("Paste", self.paste, icon="clipboard-paste"))
        buttons = [self._meaning_button(number, meaning) for number, meaning in enumerate(MEANINGS, 1)]
        self.legend = label("", "dim")
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self._meanings = holder(row(label("The selection is", "dim"), *buttons, None, gap=4))
        self.setLayout(column(top, self.text, self._meanings, self._busy))
        self.text.setPlaceholderText(_HINT)
        self.text.textChanged.connect(self._typing)
        self.text.passed_on.connect(self.take)
        self._pause.timeout.connect(self._read_typed)
        self.reader.progressed.connect(self._show_progress)
        for ended in (self.reader.finished, self.reader.refused, self.emptied):
            ended.connect(self._busy.hide)

    def show_source(self, imported: ImportResult | None) -> bool:
        """Show the document that was read, with its tints. Return whether there is one."""
        document = imported is not None and imported.text is not None and fits(imported.text)
        if document and imported and imported.text is not None and not self.mending:
            self._name = imported.name
            self._set_text(imported.text)
        self.text.document().setModified(False)
        self.text.show_marks(SourceMarks(imported) if document and imported else None)
        self._meanings.setVisible(document)
        self.legend.setText(_legend() if document else "")
        lines = theme.metrics(14).lineSpacing() * 5 + theme.px(16)
        self.text.setMinimumHeight(lines)
        self.text.setMaximumHeight(_ANY_HEIGHT if document or (self.mending and not imported) else lines)
        return document

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def take(self, dropped: QMimeData) -> None:
        if paths := _paths(dropped):
            self._read_files(paths)
        else:
            text, self._name = dropped.text(), UNNAMED
            self._read(self._reading(text), text if fits(text) else "")

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self.reader.job is not None

    def cancel(self) -> None:
        self._pause.stop()
        self.reader.cancel()
        self.emptied.emit()

    def _choose(self) -> None:
        settings = self._window.settings
        folder = str(settings.value("import/folder", last_folder(self._window)))
        names, _ = chooser().getOpenFileNames(self, "Import", folder)
        if names:
            settings.setValue("import/folder", str(Path(names[0]).parent))
            self._read_files([Path(name) for name in names])

    def _meaning_button(self, number: int, meaning: Meaning) -> Button:
        button = Button(meaning.label, partial(self._give_meaning, meaning), look="chip")
        button.setToolTip(tip(f"{meaning.hint}. {key_name(f'Alt+{number}')}"))
        QShortcut(f"Alt+{number}", button).activated.connect(button.click)
        return button

    def _give_meaning(self, meaning: Meaning) -> None:
        try:
            self.text.give_meaning(meaning)
        except Refusal as refusal:
            self.complained.emit(str(refusal))

    def _known(self) -> KnownCreatures:
        known = known_creatures(self._window.session.fight, self._window.session.library)
        return KnownCreatures(tuple(known.own), known.source)  # the reader's thread must not touch the campaign

    def _read_files(self, paths: Sequence[Path]) -> None:
        self._read(partial(import_files.read_paths, paths, self._window.session.rules, known=self._known()), "")
        self.text.setPlaceholderText(f"{shortened(', '.join(path.name for path in paths), 160)}\n\n{_HINT}")
        self.text.viewport().update()  # Qt would repaint only its first line

    def _read(self, read: Read, shown: str) -> None:
        self.mending = False
        self._set_text(shown)
        self.text.setPlaceholderText(_HINT)
        self._pause.stop()
        self.reader.start(read)
        self.outdated.emit()

    def _set_text(self, text: str) -> None:
        if text != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
            self.text.show_marks(None)

    def _reading(self, text: str) -> Read:
        if paths := named_files(text):
            self.mending = False
            return partial(import_files.read_paths, paths, self._window.session.rules, known=self._known())
        return partial(import_files.read_text, text, name=self._name, known=self._known())

    def _typing(self) -> None:
        self.mending = True
        self.text.hold_marks()
        self.reader.cancel()
        self._pause.start()
        self.outdated.emit()

    def _read_typed(self) -> None:
        if (text := self.text.toPlainText()).strip():
            self.reader.start(self._reading(text))
        else:
            self._name = UNNAMED
            self.emptied.emit()

    def _show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        self.count.setText(f"Reading {done:,} of {total:,}" if total else "Reading")
        self._busy.setVisible(not self.mending or total > _MANY)  # or each key would move the text


def _legend() -> str:
    def sample(use: Use) -> str:
        ground = tint(use).background().color()
        line = "none" if use == "read" else "underline"
        style = f"background: {ground.name(ground.NameFormat.HexArgb)}; text-decoration: {line}"
        return f'<span style="{style}; color: {theme.colors.text}">&nbsp;{_LEGEND[use]}&nbsp;</span>'

    return "&nbsp; ".join(map(sample, _LEGEND))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _paths(dropped: QMimeData) -> list[Path]:
    """Return only the files on this computer: a link is never fetched."""
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
