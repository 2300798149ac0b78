"""A member of the party, as an encounter sees it: present or not, surprised or not, and in what shape."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from flatfoot.fight.roster.edit_combatants import SetAway
from flatfoot.library.encounter import Encounter
from flatfoot.rules.armor.wear import after_steps, next_step_text, wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.styled_text import Line
from flatfoot_ui.prep.editor.token_view import TokenView
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.statblock.hit_point_text import max_hp_text
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import Ruled
from flatfoot_ui.widgets.basics import SPANS, LineLabel, label, row, tip
from flatfoot_ui.widgets.buttons import Button

_LEAST_NAME = "Magic-user"  # a longer name is cut short before its wear is left out


class MemberRow(Ruled):
    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._open_encounter, self._who, self._tip = open_encounter, Combatant(0), ""
        self._notes: list[Line] = [(), ()]  # each shorter than the one before
        self.present, self.line, self.health = QCheckBox(), LineLabel(14, "book"), label("", "dim")
        self.present.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.present.setToolTip(tip("At the table tonight"))
        self.health.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.surprised = Button("", self._surprise, look="chip", checkable=True)
        self.token = TokenView(22)
        parts = (self.present, self.token, self.line, self.surprised, self.health)
        self.setLayout(row(*parts, gap=3, margins=(2, 5, 4, 4)))
        self.line.installEventFilter(self)
        self.present.clicked.connect(self._attend)

    def show_member(self, who: Combatant, encounter: Encounter) -> None:
        self._who, rules, here = who, self._open_encounter.session.rules, who.away != "absent"
        creature, caught, most = who.creature, who.name in encounter.surprised, max_hp_text(who, rules)
        self.token.show_combatant(who, self._open_encounter.session.library)
        self.present.setChecked(here)
        self.present.setAccessibleName(f"{who.name} is present")
        class_level = f"{(creature.class_name or 'level').capitalize()} {creature.level}" if creature.level else ""
        role = class_level if who.character else "retainer" if who.retainer else "ally"
        worn = wear_text(who, rules)
        named = f"{wear_of(who, rules).armor.name} {worn}" if worn else ""
        short = f"armor {worn}" if worn else ""
        wordings = ((role, named), (role, short), ("", named), ("", short), ("", worn))
        self._notes = [
            tuple((style, f"   {text}") for style, text in zip(("dim em", "error"), pair, strict=True) if text)
            for pair in wordings
        ]
        self._tip = tip(who.name, class_level, next_step_text(wear_of(who, rules), rules))
        self._fit()
        self.surprised.setText("surprised" if caught else "aware")
        self.surprised.setAccessibleName(f"{who.name} is surprised")
        self.surprised.setChecked(caught)
        self.surprised.setEnabled(here)
        self.health.setText("dead" if who.state == "dead" else f"{hp(who, rules)} / {most}" if most else "")
        self.health.setMinimumWidth(theme.width("000 / 000", 13))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        who, metrics = self._who, theme.metrics(14, 700, "book")
        rooms = [
            self.line.width()
            - 2
            - sum(theme.width(text, 14, SPANS[style][1], "book", italic=SPANS[style][2]) for style, text in notes)
            for notes in self._notes
        ]
        whole, least = (theme.width(name, 14, 700, "book") for name in (who.name, _LEAST_NAME))
        at = next((n for n, room in enumerate(rooms) if room >= whole), -2 if rooms[-2] >= least else -1)
        name = metrics.elidedText(who.name, Qt.TextElideMode.ElideRight, max(rooms[at], least) + 1)
        self.line.show_line((("" if who.away == "absent" else "strong", name), *self._notes[at]))
        self.line.setToolTip(self._tip)

    def _attend(self, present: bool) -> None:
        if not self._open_encounter.session.perform(SetAway((self._who.id,), "" if present else "absent")):
            self.present.setChecked(not present)

    def _surprise(self) -> None:
        name = self._who.name
        self._open_encounter.settling.emit()
        self._open_encounter.edit(
            f"surprise of {name}", lambda one: replace(one, surprised=(*sorted({*one.surprised} ^ {name}),))
        )


def wear_text(who: Combatant, rules: RuleSet) -> str:
    wear = wear_of(who, rules)
    if wear.steps:
        return after_steps(wear, wear.steps, rules)
    return f"{wear.marks}/{wear.limit}" if wear.marks else ""
