"""The import window: files or pasted text in, a preview of what was read, and one step that stores it."""

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShortcut
from PySide6.QtWidgets import QCheckBox

from flatfoot.exchange.import_plan import Plan, plan
from flatfoot.exchange.import_result import ImportResult, as_party
from flatfoot_ui.creatures.import_list import ImportListModel, widths
from flatfoot_ui.creatures.import_preview import ImportPreview
from flatfoot_ui.creatures.import_source import ImportSource, shortened
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import LineLabel, column, frame, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.column_list import ColumnList

_FORMATS = (
    "Flatfoot reads Improved Initiative, Foundry, 5etools, Open5e and the 5e API, Fight Club, Homebrewery, Obsidian, "
    "Tetra-cube, text from a PDF or page, B/X stat lines, CSV and xlsx sheets, and its own exports and campaigns."
    "\n\nNothing is stored until you choose Import."
)


class ImportWindow(ToolWindow):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window, "import", 1120, 660)
        self.setWindowTitle("Import – Flatfoot")
        self.setAcceptDrops(True)
        self.imported: ImportResult | None = None
        self.intake, self.found, self.preview = ImportSource(window), ImportListModel(), ImportPreview(self.session)
        self.list = ColumnList("What was found", self.found, widths(), spare=(1,))
        self.format, self.summary, self.notes = LineLabel(15), LineLabel(), label(_FORMATS, "dim", wrap=True)
        self.party = QCheckBox("These are player characters")
        self.store = Button("Import", self._store, look="primary", key="Ctrl+Enter")
        self._lay_out()
        self.intake.outdated.connect(self._hold)
        self.intake.emptied.connect(self._show_haul)
        self.intake.reader.finished.connect(self._show_haul)
        self.intake.reader.refused.connect(self._show_refusal)
        self.party.toggled.connect(self._plan)
        self.session.changed.connect(self._plan)
        self.found.ticked.connect(self._sum_up)
        self.list.spaced.connect(self.found.flip)
        self.list.entered.connect(self.store.click)
        self.list.selectionModel().currentRowChanged.connect(self._show_row)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(key, self).activated.connect(self.store.click)
        self.addAction(window.menus.actions["import-paste"])
        self._show_haul(None)

    def take(self, dropped: QMimeData) -> None:
        self.intake.take(dropped)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.main.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.main.dropEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.intake.cancel()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        every = Button("Tick all", lambda: self.found.tick_all(True), look="quiet")
        none = Button("Tick none", lambda: self.found.tick_all(False), look="quiet")
        self._results = frame("pane", column(self.list, row(every, none, None)))
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        left = column(self.intake, self.party, self.error, self.format, self.notes, margins=14)
        left.addWidget(self._results, 100)
        left.addStretch(1)
        middle = row(gap=0)
        middle.addLayout(left, 9)
        middle.addWidget(self.preview, 5)
        foot = row(self.summary, Button("Close", self.close, key="Esc"), self.store, margins=(14, 10, 14, 10))
        self.setLayout(column(middle, frame("above", foot), gap=0))

    def _hold(self) -> None:
        self.store.setEnabled(False)

    def _show_refusal(self, refusal: str) -> None:
        self._show_haul(None)
        self.complain(refusal)

    def _show_haul(self, imported: ImportResult | None = None) -> None:
        self.imported = imported
        self.complain("")
        self.format.show_line((("", "Read as "), ("strong", imported.format)) if imported else ())
        self.notes.setText(shortened(" ".join(imported.notes), 600) if imported else _FORMATS)
        self.notes.setVisible(bool(self.notes.text()))
        self._results.setVisible(bool(imported))
        self.found.show_plan(Plan(()), afresh=True)
        self._plan()
        if imported and not self.intake.text.toPlainText():
            self.list.setFocus()

    def _plan(self) -> None:
        imported, at, session = self.imported, self.list.row, self.session
        if imported:
            imported = as_party(imported) if self.party.isChecked() else imported
            self.found.show_plan(plan(imported, session.fight, session.library), afresh=False)
            self.list.go_to(at)
        self._show_row()
        self._sum_up()

    def _show_row(self) -> None:
        self.preview.show_found(self.found.rows[self.list.row] if self.list.row >= 0 else None)

    def _sum_up(self) -> None:
        plan, overwrite = self.found.choice()
        self.summary.show_line((("plain", plan.summary(overwrite)),) if self.imported else ())
        self.store.setEnabled(bool(plan.chosen(overwrite)) and not self.intake.busy)

    def _store(self) -> None:
        plan, overwrite = self.found.choice()
        imported, self.imported = self.imported, None  # so that the step does not plan it all again
        # Were it to wait for a newcomer's initiative, the next step would drop the whole import.
        if refusal := self.session.attempt(plan.command(overwrite), "program"):
            self.imported = imported
            self._plan()
            self.complain(refusal)
        else:
            self.close()
            self.session.told.emit(f"Imported. {plan.summary(overwrite)} Undo takes it back.", False)


def show_import(window: WindowContext) -> ImportWindow:
    opened = window.tool_windows.get("import")
    opened = opened if isinstance(opened, ImportWindow) else ImportWindow(window)
    opened.bring_up(opened.intake.text)
    return opened


def import_clipboard(window: WindowContext) -> None:
    show_import(window).intake.paste()
