"""Prep's third column: the open encounter's creatures, party and notes."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from flatfoot.encounters.run_encounter import party_of
from flatfoot.fight.features.nearness import cares_about_setting
from flatfoot.fight.state import Wave
from flatfoot.library.encounter import Encounter, unused
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.predicate import SETTING_WORDS, SETTINGS, Setting
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.prep.editor.encounter_fields import FolderField, NotesField
from flatfoot_ui.prep.editor.member_row import MemberRow
from flatfoot_ui.prep.editor.squad_group import UNNAMED_WAVE, SquadGroup
from flatfoot_ui.prep.editor.squad_row import SquadRow
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.shell.shared_initiative import switch_shared_initiative
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.arranging import fit
from flatfoot_ui.widgets.basics import column, frame, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.empty_state import EmptyState
from flatfoot_ui.widgets.flow_layout import FlowLayout


class EncounterEditor(QFrame):
    picked = Signal(object)  # a Creature, to show
    adding = Signal()  # a wave waits for its creatures
    new_wanted = Signal()

    def __init__(self, window: WindowContext, open_encounter: OpenEncounter, suggest: QWidget) -> None:
        """`suggest` stands above the creatures, and is there with no encounter too."""
        super().__init__()
        self._open_encounter, self._welcome, self._added = open_encounter, self._greeting(), ""
        self.setProperty("role", "base")
        self.groups: list[SquadGroup] = []
        self.members: list[MemberRow] = []
        self._groups, self._members = column(gap=4), column(gap=0)
        self.folder, self.notes = FolderField(open_encounter), NotesField(open_encounter)
        self.ambush = Button("Ambush", lambda: self.switch("ambush"), look="chip", checkable=True)
        self.ambush.setToolTip(tip("Running it rolls to see who of the party is surprised.", key_name("Ctrl+Shift+A")))
        self.unaware = Button("Enemies surprised", lambda: self.switch("unaware"), look="chip", checkable=True)
        self.unaware.setToolTip(tip("The party catches the enemies by surprise."))
        self.one_roll = Button("One initiative for copies", self._share_initiative, look="chip", checkable=True)
        self.one_roll.setToolTip(
            tip("Copies of a creature act on one roll.", "This is the Initiative rule, so it holds for every fight.")
        )
        self.settings = {
            setting: Button(
                SETTING_WORDS[setting].capitalize(), partial(self.switch_setting, setting), look="chip", checkable=True
            )
            for setting in SETTINGS
        }
        advice = label("Enter the characters once, and each encounter is measured against them.", "dim", wrap=True)
        self._nobody = frame("", column(advice, Button("Go to the party", lambda: window.show_view("Party"))))
        self.top = column()  # for the name, when the top bar has no room
        self._form = column(
            self._groups,
            Button("Add a wave", self.add_wave, look="quiet", icon="plus"),
            row(label("Party", "caption"), margins=(0, 10, 0, 0)),
            self._members,
            self._nobody,
            FlowLayout(self.ambush, self.unaware, self.one_roll, *self.settings.values()),
            row(label("Notes", "caption"), margins=(0, 12, 0, 0)),
            gap=6,
            margins=(14, 10, 14, 10),
        )
        self._form.addWidget(self.notes, 1)
        self._form.addLayout(row(label("Folder", "dim"), self.folder))
        self._area = scrolling(self._form, "base")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(
            column(column(self.top, suggest, gap=6, margins=(14, 10, 14, 0)), self._welcome, self._area, gap=0)
        )
        open_encounter.added.connect(self._show_added)
        open_encounter.changed.connect(self._follow)

    @property
    def rows_made(self) -> int:
        return len(self.members) + sum(1 + len(group.rows) for group in self.groups)

    def ask_folder(self) -> None:
        self._go_to(self.folder)

    def go_to_squad(self) -> None:
        if squad := self._current_squad():
            self._go_to(squad.count.number)

    def conceal(self) -> None:
        if squad := self._current_squad():
            squad.conceal()

    def switch(self, option: str) -> None:
        self._open_encounter.settling.emit()
        self._open_encounter.edit(
            "how the encounter opens", lambda one: replace(one, **{option: not getattr(one, option)})
        )

    def switch_setting(self, setting: Setting) -> None:
        def switched(one: Encounter) -> Encounter:
            others = tuple(other for other in one.settings if other != setting)
            return replace(one, settings=others if setting in one.settings else (*others, setting))

        self._open_encounter.settling.emit()
        self._open_encounter.edit("where the encounter is", switched)

    def add_wave(self) -> None:
        if encounter := self._open_encounter.settled():
            group = len(encounter.groups)
            wave = Wave(unused(UNNAMED_WAVE, (wave.label for wave in encounter.waves)))
            self._open_encounter.group = group
            self._open_encounter.edit("adding a wave", lambda one: one.with_wave(group, wave))
            self.adding.emit()

    def _share_initiative(self) -> None:
        session = self._open_encounter.session
        self._open_encounter.settling.emit()
        if not session.perform(switch_shared_initiative(session)):
            self._follow()

    def _greeting(self) -> EmptyState:
        start = Button("Start an encounter", self.new_wanted.emit, icon="plus")
        return EmptyState("No encounters yet", "Pick a creature in the bestiary and press Enter.", start)

    def _current_squad(self) -> SquadRow | None:
        """Return the row that has the focus, or else the one that the bestiary last added to."""
        rows = [squad for group in self.groups for squad in group.rows if squad.isVisible()]
        focus = QApplication.focusWidget() or self

        def claim(squad: SquadRow) -> tuple[bool, ...]:
            aimed = squad in self.groups[self._open_encounter.group].rows
            return squad.isAncestorOf(focus), squad.name.text() == self._added, aimed

        return max(reversed(rows), key=claim, default=None)

    def _go_to(self, control: QWidget) -> None:
        self._area.ensureWidgetVisible(control)
        control.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_added(self, name: str) -> None:
        self._added = name
        QTimer.singleShot(0, self, self._scroll_to_squad)  # once the row has its place

    def _scroll_to_squad(self) -> None:
        if squad := self._current_squad():
            self._area.ensureWidgetVisible(squad)

    def _follow(self) -> None:
        encounter = self._open_encounter.encounter
        self._welcome.setVisible(not encounter)
        self._area.setVisible(bool(encounter))
        if not encounter:
            return
        for group in fit(self._groups, self.groups, len(encounter.groups), self._group):
            group.show_group(encounter)
        party = party_of(self._open_encounter.session.fight)
        rows = fit(self._members, self.members, len(party), lambda _: MemberRow(self._open_encounter))
        for member, who in zip(rows, party, strict=True):
            member.show_member(who, encounter)
        self._nobody.setVisible(not party)
        self.ambush.setChecked(encounter.ambush)
        self.unaware.setChecked(encounter.unaware)
        kinds = [Combatant(0, squad.creature) for squads in encounter.groups for squad in squads]
        for setting, chip in self.settings.items():
            matters = any(cares_about_setting(who, setting, self._open_encounter.session.rules) for who in kinds)
            chip.setVisible(matters or setting in encounter.settings)
            chip.setChecked(setting in encounter.settings)
        initiative = initiative_of(self._open_encounter.session.rules)
        has_copies = any(squad.count > 1 for squads in encounter.groups for squad in squads)
        self.one_roll.setVisible(has_copies and not initiative.rolls_each_round)
        self.one_roll.setChecked(initiative.groups_copies)
        self.notes.show_notes(encounter.notes)
        self.folder.show_folder(encounter.folder)

    def _group(self, group: int) -> SquadGroup:
        made = SquadGroup(self._open_encounter, group)
        made.picked.connect(self.picked)
        return made
