"""The Prep tab: the encounters, the bestiary, the open encounter, and how hard it is."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QHideEvent, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from flatfoot.encounters.parking import free_slot
from flatfoot.encounters.run_encounter import RunEncounter, in_progress, present
from flatfoot.library.encounter import Encounter
from flatfoot.rules.creatures.creature import Creature
from flatfoot.storage.campaign import Update
from flatfoot.views.styled_text import plain
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.prep.ambush_panel import AmbushPanel
from flatfoot_ui.prep.bestiary.bestiary_column import BestiaryColumn
from flatfoot_ui.prep.difficulty_column import DifficultyColumn
from flatfoot_ui.prep.editor.encounter_editor import EncounterEditor
from flatfoot_ui.prep.editor.encounter_fields import TitleField
from flatfoot_ui.prep.encounters_column import EncountersColumn
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.prep.suggested_enemies import EncounterSuggestBar
from flatfoot_ui.printing.encounter_sheet import sheet_pdf
from flatfoot_ui.shell.panel import View
from flatfoot_ui.shell.save_file import save
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import column, frame, row, tip
from flatfoot_ui.widgets.buttons import Button

_SHARES = (174, 330, 424, 438)  # of the width, for each column
_NARROW_SHARES = (355, 355, 455, 370)
_FOUR_COLUMNS = 1200  # with less, the encounters and the bestiary take turns in the first
_OPEN = "prep/encounter"


class PrepView(View):
    editor: EncounterEditor

    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window, self._session, self.open_encounter = window, window.session, OpenEncounter(window.session, self)
        self._rows_made, self._narrow, self._has_panel = -1, False, False
        self.open_encounter.key = str(window.settings.value(_OPEN, ""))
        self.name, self.browse = (
            TitleField(self.open_encounter),
            Button("Encounters", self._browse, look="chip", checkable=True),
        )
        self._heading = row(self.browse, gap=4)
        self._heading.addWidget(self.name, 1)
        self._heading.addStretch(0)
        self.heading = frame("", self._heading)
        self.main = self._run = Button("Run this fight", self.run, look="primary")
        self._print = Button("", self.print_sheet, name=f"Print the encounter as a PDF ({key_name('Ctrl+P')})")
        self._import = Button("", window.menus.actions["import"].trigger, name="Import or paste…")
        self.tools = [self._import, self._print]
        self.shelf, self.bestiary = (
            EncountersColumn(window, self.open_encounter),
            BestiaryColumn(window, self.open_encounter),
        )
        self.verdict = DifficultyColumn(window, self.open_encounter)
        self.suggest = EncounterSuggestBar(self.open_encounter, self.verdict.board.job)
        self.editor = EncounterEditor(window, self.open_encounter, self.suggest)
        for part in (self.shelf, self.bestiary, self.editor, self.verdict):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.verdict.day.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._over_day = row(self.editor, self.verdict, gap=1)
        self._columns = row(self.shelf, self.bestiary, column(self._over_day, self.verdict.day, gap=0), gap=1)
        self.setLayout(column(frame("divided", self._columns)))
        self._arrange()
        theme.style(self)
        self.shelf.new_wanted.connect(self.new)
        self.shelf.folder_wanted.connect(self.editor.ask_folder)
        self.editor.new_wanted.connect(self.new)
        self.editor.picked.connect(self._show_creature)
        self.editor.adding.connect(self.start_search)
        self.name.returnPressed.connect(self.start_search)
        self.open_encounter.changed.connect(self._show_encounter)
        self._session.changed.connect(self._follow)
        self._session.changed.connect(self._tell_roll)
        theme.changed.connect(self._follow)
        theme.changed.connect(self._fit)

    def new(self) -> None:
        self.shelf.search.clear()
        self.open_encounter.new()
        self.name.setFocus()
        self.name.selectAll()

    def start_search(self) -> None:
        self._show_bestiary()
        self.bestiary.start_search()

    def run(self) -> None:
        if isinstance(self._window.panel, AmbushPanel):
            self._window.panel.run()
        elif not (encounter := self._ready()):
            return
        elif encounter.ambush and present(self._session.fight):
            self._window.show_panel(AmbushPanel(self._window, self.open_encounter, encounter))
        elif self._session.perform(
            RunEncounter(encounter, free_slot(self._session.library), key=self.open_encounter.key)
        ):
            self._window.show_view("Fight")

    def print_sheet(self) -> None:

        if encounter := self._ready():
            sheet = partial(sheet_pdf, encounter, self._session.fight)
            save(self._window, "Print to a PDF", encounter.name, {".pdf": sheet})

    def make_room(self, panel_open: bool) -> int:
        width = self.verdict.width()
        self._has_panel = panel_open
        self.verdict.setVisible(not panel_open)
        self.verdict.day.setVisible(not panel_open)
        self._arrange()
        return width

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        if not event.spontaneous():
            self.bestiary.search.selectAll()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.open_encounter.stocked:
            QTimer.singleShot(0, self, self.open_encounter.stock)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.open_encounter.settling.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.open_encounter.settling.emit()

    def _fit(self) -> None:
        if self._narrow != (narrow := self._window.width() < theme.px(_FOUR_COLUMNS)):
            self._narrow, self._rows_made = narrow, -1
            self._show_bestiary()
            # A narrow top bar has no room for a name, so it heads the encounter's own column.
            (self.editor.top if narrow else self._heading).insertWidget(int(not narrow), self.name, 1)
            self.name.show()
            self._follow()

    def _arrange(self) -> None:
        narrow, browsing = self._narrow, self.browse.isChecked()
        self.browse.setVisible(narrow)
        self.shelf.setHidden(narrow and not browsing)
        self.bestiary.setHidden(browsing)
        self.setFocusProxy(self.shelf.list if browsing else self.bestiary.search)
        shelf, bestiary, editor, verdict = _NARROW_SHARES if narrow else _SHARES
        for n, share in enumerate((shelf, bestiary, editor + (0 if self._has_panel else verdict))):
            self._columns.setStretch(n, share)
        self._over_day.setStretch(0, editor)
        self._over_day.setStretch(1, verdict)
        for button, words, icon in ((self._import, "Import or paste…", "import"), (self._print, "Print", "printer")):
            button.glyph = icon
            button.setText("" if narrow else words)

    def _browse(self) -> None:
        self._arrange()
        self.setFocus()

    def _show_bestiary(self) -> None:
        self.browse.setChecked(False)
        self._arrange()

    def _show_creature(self, creature: Creature) -> None:
        self._show_bestiary()
        self.bestiary.show_creature(creature)

    def _ready(self) -> Encounter | None:
        encounter = self.open_encounter.settled()
        if encounter and any(encounter.groups):
            return encounter
        self._session.told.emit("Add some creatures first.", True)
        return None

    def _follow(self) -> None:
        if self.isVisible():
            self.open_encounter.follow()

    def _tell_roll(self, update: Update) -> None:
        """Show what a stat block's dice came to as a toast, since Prep has no log."""
        if self.isVisible() and update.lines and not update.kinds:
            self._session.told.emit(plain(update.lines[-1]), False)

    def _show_encounter(self) -> None:
        encounter, parks = self.open_encounter.encounter, in_progress(self._session.fight)
        if encounter and self._window.settings.value(_OPEN) != self.open_encounter.key:
            self._window.settings.setValue(_OPEN, self.open_encounter.key)
        for button in (self._run, self._print):
            button.setEnabled(encounter is not None and any(encounter.groups))
        self._run.setToolTip(tip(key_name("Ctrl+Enter"), "The fight in progress is parked first." if parks else ""))
        made = self.editor.rows_made + len(self.shelf.cards) + len(self.verdict.day.board.cards)
        if self.open_encounter.stocked and self._rows_made != made:
            self._rows_made = made
            # The stat block comes last, because Tab stops at each of its links.
            chain(self._columns, None if self._narrow else self.name, self.bestiary.block)
        if isinstance(panel := self._window.panel, AmbushPanel) and panel.encounter != encounter:
            self._window.close_panel()
