"""Where an import comes from: a box for text, a chooser for files, and the progress of reading them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget

from flatfoot.exchange import import_files
from flatfoot_ui.creatures.import_thread import ImportReader, Read, named_files
from flatfoot_ui.shell.file_dialogs import chooser
from flatfoot_ui.shell.save_file import last_folder
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, label, row
from flatfoot_ui.widgets.buttons import Button

LONGEST_SHOWN = 50_000  # characters; laying out more would freeze the window
PAUSE_MS = 200
_HINT = (
    "Paste a stat block, a stat line, JSON, rows of a spreadsheet or a file's path here, or drop files on this window."
)


class PasteBox(QPlainTextEdit):
    """Leaves files, and text too long to show, to its owner."""

    def __init__(self, owner: "ImportSource") -> None:
        super().__init__(placeholderText=_HINT, tabChangesFocus=True)
        self.setAccessibleName("Text to import")
        self._owner = owner
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if _paths(source) or len(source.text()) > LONGEST_SHOWN:
            self._owner.take(source)
        else:
            super().insertFromMimeData(source)


class ImportSource(QWidget):
    """Where text is pasted and files are chosen. Its `reader` gives what was read."""

    outdated = Signal()  # what was read before no longer holds
    emptied = Signal()

    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window, self.reader, self.text = window, ImportReader(self), PasteBox(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.progress, self.count = QProgressBar(textVisible=False), label("", "dim")
        self.progress.setAccessibleName("Reading")
        self._busy = frame("pane", row(self.count, self.progress, Button("Cancel", self.cancel)))
        self._busy.hide()
        choose = Button("Choose files…", self._choose, icon="folder-open")
        top = row(label("Import", "title"), None, choose, Button("Paste", self.paste, icon="clipboard-paste"))
        self.text.setFixedHeight(theme.metrics(14).lineSpacing() * 5 + theme.px(16))
        self.setLayout(column(top, self.text, self._busy))
        self.text.textChanged.connect(self._typing)
        self._pause.timeout.connect(self._read_typed)
        self.reader.progressed.connect(self._show_progress)
        for ended in (self.reader.finished, self.reader.refused, self.emptied):
            ended.connect(self._busy.hide)

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def take(self, dropped: QMimeData) -> None:
        if paths := _paths(dropped):
            self._read_files(paths)
        else:
            text = dropped.text()
            self._read(self._reading(text), text if len(text) <= LONGEST_SHOWN else "")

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

    def _read_files(self, paths: Sequence[Path]) -> None:
        self._read(partial(import_files.read_paths, paths, self._window.session.rules), "")
        self.text.setPlaceholderText(f"{shortened(', '.join(path.name for path in paths), 160)}\n\n{_HINT}")
        self.text.viewport().update()  # Qt would repaint only its first line

    def _read(self, read: Read, shown: str) -> None:
        self.text.setPlainText(shown)
        self.text.setPlaceholderText(_HINT)
        self._pause.stop()
        self.reader.start(read)
        self.outdated.emit()

    def _reading(self, text: str) -> Read:
        if paths := named_files(text):
            return partial(import_files.read_paths, paths, self._window.session.rules)
        return partial(import_files.read_text, text)

    def _typing(self) -> None:
        self.reader.cancel()
        self._pause.start()
        self.outdated.emit()

    def _read_typed(self) -> None:
        if (text := self.text.toPlainText()).strip():
            self.reader.start(self._reading(text))
        else:
            self.emptied.emit()

    def _show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        self.count.setText("Reading" + f" {done:,} of {total:,}" * bool(total))
        self._busy.show()


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _paths(dropped: QMimeData) -> list[Path]:
    """Return only the files on this computer: a link is never fetched."""
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
