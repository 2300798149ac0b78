"""The import window: files or pasted text in, the source beside what was read of it, and one step that stores it."""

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
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, frame, holder, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.column_list import ColumnList

_FORMATS = (
    "Flatfoot reads whole chapters and notes in Markdown, HTML or plain text, with their 5e stat blocks, B/X stat "
    "lines and encounters; characters from D&D Beyond, Roll20 and Foundry; Improved Initiative, 5etools, Open5e, the "
    "5e API, Fight Club, Homebrewery, Obsidian and Tetra-cube; CSV and xlsx sheets; and its own exports and campaigns."
    "\n\nNothing is stored until you choose Import."
)
_ROWS_BESIDE_SOURCE = 5
_ANY_ROWS = 1000


class ImportWindow(ToolWindow):
    def __init__(self, window: WindowContext) -> None:
        super().__init__(window, "import", 1240, 700)
        self.setWindowTitle("Import – Flatfoot")
        self.setAcceptDrops(True)
        self.imported: ImportResult | None = None
        self._document = False  # its source is shown
        self.intake, self.found, self.preview = ImportSource(window), ImportListModel(), ImportPreview(self.session)
        self.list = ColumnList("What was found", self.found, widths(), spare=(1,))
        self.format, self.summary, self.notes = LineLabel(15), LineLabel(), label(_FORMATS, "dim", wrap=True)
        self.party = QCheckBox("These are player characters")
        self.store = Button("Import", self._store, look="primary", key="Ctrl+Enter")
        self._lay_out()
        self.intake.outdated.connect(self._hold)
        self.intake.emptied.connect(self._show_result)
        self.intake.reader.finished.connect(self._show_result)
        self.intake.reader.refused.connect(self._show_refusal)
        self.intake.complained.connect(self.complain)
        self.intake.text.cursorPositionChanged.connect(self._follow_cursor)
        self.party.toggled.connect(self._plan_again)
        self.session.changed.connect(self._plan_again)
        self.found.ticked.connect(self._sum_up)
        self.list.spaced.connect(self.found.flip)
        self.list.entered.connect(self.store.click)
        self.list.selectionModel().currentRowChanged.connect(self._show_row)
        self.list.selectionModel().currentRowChanged.connect(self._follow_row)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(key, self).activated.connect(self.store.click)
        self.addAction(window.menus.actions["import-paste"])
        self._show_result(None)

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
        self._results = frame("pane", column(self.list, row(every, none, None, self.party), gap=4))
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        left = self._left = column(margins=(14, 14, 14, 8))
        left.addWidget(self.intake)
        for part in (self.error, holder(row(self.format, self.intake.legend)), self.notes):
            left.addWidget(part)
        left.addWidget(self._results, 100)
        left.addStretch(1)
        middle = row(gap=0)
        middle.addLayout(left, 9)
        middle.addWidget(self.preview, 5)
        foot = row(self.summary, Button("Close", self.close, key="Esc"), self.store, margins=(14, 10, 14, 10))
        self.setLayout(column(middle, frame("above", foot), gap=0))

    def _hold(self) -> None:
        self.store.setEnabled(False)

    def _show_refusal(self, refusal: str, document: ImportResult | None) -> None:
        self._show_result(None, document)
        self.complain(refusal)

    def _show_result(self, imported: ImportResult | None = None, document: ImportResult | None = None) -> None:
        """Show what was read, or with nothing to import, the `document` that it was looked for in."""
        self.imported, mending = imported, self.intake.mending
        self.complain("")
        self._document = self.intake.show_source(imported or document)
        self._left.setStretchFactor(self.intake, 200 if self._document or (mending and not imported) else 0)
        self.format.show_line((("", "Read as "), ("strong", imported.format)) if imported else ())
        self.notes.setText(shortened(" ".join(imported.notes), 600) if imported else "" if self._document else _FORMATS)
        self.notes.setVisible(bool(self.notes.text()))
        self._results.setVisible(bool(imported))
        at = self.list.row if mending else 0
        self.found.show_plan(Plan(()), afresh=not mending)
        self._plan(at)
        if mending:
            self._follow_cursor()
        elif imported and (not self.intake.text.toPlainText() or self.found.rowCount() > 1):
            self.list.setFocus()
            self._follow_row()

    def _plan(self, at: int) -> None:
        imported, session = self.imported, self.session
        if imported:
            imported = as_party(imported) if self.party.isChecked() else imported
            self.found.show_plan(plan(imported, session.fight, session.library), afresh=False)
            self.list.go_to(at)
        rows = min(self.found.rowCount(), _ROWS_BESIDE_SOURCE) if self._document else _ANY_ROWS
        height = (
            self.list.horizontalHeader().sizeHint().height() + rows * self.list.verticalHeader().defaultSectionSize()
        )
        self.list.setMaximumHeight(height + theme.px(4))
        self._results.setMaximumHeight(height + theme.px(44))
        self._show_row()
        self._sum_up()

    def _plan_again(self) -> None:
        self._plan(self.list.row)

    def _show_row(self) -> None:
        row = self.list.row
        self.preview.show_found(self.found.rows[row] if row >= 0 else None, passed_over=self.found.is_passed_over(row))

    def _follow_cursor(self) -> None:
        if self._document and not self.intake.busy and not self.list.hasFocus():
            row = self.found.row_of(self.intake.text.line)
            if row is not None:
                self.list.go_to(row)

    def _follow_row(self) -> None:
        if self._document and self.list.hasFocus() and self.list.row >= 0:
            self.intake.text.go_to(self.found.rows[self.list.row].lines.start)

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
            self._plan_again()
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
