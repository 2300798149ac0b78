"""The Party tab: who is here tonight, and the state that they are in."""

from PySide6.QtCore import QModelIndex, QPoint
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from flatfoot.encounters.rests import wants_hit_die
from flatfoot.fight.roster.edit_combatants import SetAway
from flatfoot.storage.campaign import Update
from flatfoot.views.styled_text import joined
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, HP
from flatfoot_ui.forms.combatant_panels import EditCombatantPanel
from flatfoot_ui.party.member_details import MemberDetails
from flatfoot_ui.party.party_model import HERE, HIT_DICE, PERCEPTION, REPAIR, XP
from flatfoot_ui.party.party_table import PartyTable
from flatfoot_ui.party.recovery import LETTERS, has_dungeon_turns, has_short_rests
from flatfoot_ui.shell.panel import View
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.give_picture import PictureDrops
from flatfoot_ui.widgets.arranging import shorten
from flatfoot_ui.widgets.basics import LineLabel, column, frame, holder, label, row
from flatfoot_ui.widgets.buttons import Button, action_button
from flatfoot_ui.widgets.empty_state import EmptyState

_KEYED = ("character", "edit", "armor", "condition", "remove")
_FACTS = {HP: "hp", DEFENSE: "ac", FIGURE: "armor", PERCEPTION: "perception", HIT_DICE: "level", XP: "experience"}


class PartyView(View):
    asks = True

    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window, self._session, actions = window, window.session, window.menus.actions
        self.table, self.chosen, self.count = (
            PartyTable(window.session.fight),
            MemberDetails(window),
            LineLabel(16, "book"),
        )
        self.heading = holder(row(label("The party", "title"), self.count, gap=12))
        self.main = action_button(actions["character"], "New character", look="primary")
        self.short_rest = action_button(actions["short-rest"], icon="coffee")
        self.wait_turn = action_button(actions["wait-turn"])
        long_rest = action_button(actions["long-rest"], icon="moon")
        buttons = self.chosen.buttons | {"short-rest": self.short_rest, "long-rest": long_rest}
        for letter, name in LETTERS.items():
            buttons[name].key = letter
        self._importer = Button("", self._import, icon="import", name="Import a party…")
        self._handout = action_button(actions["handout"], "", icon="printer")
        self._line = [self.short_rest, self.wait_turn, long_rest, self._importer, self._handout]
        tools = (*self._line[:3], None, *self._line[3:])
        self._tools, self._empty = frame("bar", row(*tools, margins=(14, 8, 12, 8))), self._welcome()
        self._tools.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(self._tools, frame("base", column(self.table, self._empty)), self.chosen, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        theme.style(self)
        self.table.addActions([actions[key] for key in _KEYED])
        self._empty.addAction(actions["character"])
        PictureDrops(self._session, self.table, self.table.rows.who)
        self.table.switched.connect(self._switch)
        self.table.lettered.connect(self._press)
        self.chosen.buttons["repair"].clicked.connect(self._refocus)  # it disables itself
        self.table.clicked.connect(self._click)
        self.table.doubleClicked.connect(self._open)
        self.table.customContextMenuRequested.connect(self._offer)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self._session.waits.connect(self._ask)
        self.chosen.prompt.woke.connect(self.chosen.prompt.focus_answer)
        self.chosen.prompt.released.connect(self._refocus)
        self._session.changed.connect(self._follow)
        theme.changed.connect(self._word)

    def selected(self) -> tuple[int, ...]:
        ids = (self.table.rows.who(n).id for n in self.table.picked_rows())
        return tuple(who for who in ids if who in self._session.fight.combatants)

    def offer_hit_dice(self) -> None:
        """Selects the first who could use one."""
        needy = (n for n, (who,) in enumerate(self.table.rows.rows) if wants_hit_die(who, self._session.rules))
        self.table.selectRow(next(needy, 0))
        self.chosen.news.show_line((("plain", "Select someone who is hurt, and press H for each hit die."),))

    def showEvent(self, event: QShowEvent) -> None:
        self.chosen.news.show_line(())
        self._catch_up()
        self.chosen.prompt.follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._word()

    def _word(self) -> None:
        wordings = {self._importer: ("Import a party…", "Import…"), self._handout: ("Handout…", "")}
        shorten(self._line, 8, self.width() - 34, wordings)

    def _press(self, letter: str) -> None:
        if letter == "Q":
            self.chosen.prompt.take_focus()
        elif letter in LETTERS and (action := self._window.menus.actions[LETTERS[letter]]).isEnabled():
            action.trigger()

    def _welcome(self) -> EmptyState:
        return EmptyState(
            "No characters yet",
            "Enter each one once, from the numbers on the sheet. Wounds and wear are kept between fights.",
            action_button(self._window.menus.actions["character"], "Enter characters", icon="user-plus"),
            Button("Import a party…", self._import, icon="import"),
        )

    def _follow(self, update: Update) -> None:
        if self.isVisible():
            self.chosen.news.show_line(joined(update.lines[-2:]))
            self._catch_up()

    def _ask(self) -> None:
        """Show the prompt for a hit die's roll in this tab."""
        if self.isVisible():
            self._aim_focus()
            self.chosen.prompt.follow()

    def _aim_focus(self) -> None:
        ready = self.chosen.prompt if self._session.waiting else self.table
        self.setFocusProxy(ready if self.table.rows.rows else self._empty)

    def _refocus(self) -> None:
        (self._window.panel or self).setFocus()

    def _catch_up(self) -> None:
        table, had_focus = self.table, self.table.hasFocus() or self._empty.hasFocus()
        table.rows.library = self._session.library
        table.rows.show_fight(self._session.fight)
        party = [who for (who,) in table.rows.rows]
        self._empty.setHidden(bool(party))
        for part in (self._tools, table, self.chosen):
            part.setVisible(bool(party))
        self._aim_focus()
        if had_focus or self.hasFocus():
            self.setFocus()
        self.short_rest.setVisible(has_short_rests(self._window))
        self.wait_turn.setVisible(has_dungeon_turns(self._window))
        self._word()
        table.fit()
        if party and not table.picked_rows():
            table.selectRow(max(table.currentIndex().row(), 0))
        here = sum(who.away != "absent" for who in party)
        self.count.show_line((("dim em", f"{here} of {len(party)} here tonight" if party else ""),))
        self._follow_selection()

    def _follow_selection(self) -> None:
        self._window.menus.refresh()
        self.chosen.follow()
        self.picked.emit()

    def _switch(self, rows: list[int]) -> None:
        if picked := [self.table.rows.who(n) for n in rows]:
            self._session.perform(
                SetAway(tuple(who.id for who in picked), "" if picked[0].away == "absent" else "absent")
            )

    def _click(self, index: QModelIndex) -> None:
        if index.column() == HERE:
            self._switch([index.row()])

    def _open(self, index: QModelIndex) -> None:
        if index.column() in (ARMOR, REPAIR):
            self._window.menus.actions["armor"].trigger()
        elif index.column() != HERE:
            who = self.table.rows.who(index.row()).id
            self._window.show_panel(EditCombatantPanel(self._session, who, _FACTS.get(index.column(), "name")))

    def _offer(self, at: QPoint) -> None:
        menu = self._window.menus.combatant_menu()
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.table.viewport().mapToGlobal(at))

    def _import(self) -> None:
        from flatfoot_ui.creatures.import_window import show_import

        show_import(self._window).party.setChecked(True)
