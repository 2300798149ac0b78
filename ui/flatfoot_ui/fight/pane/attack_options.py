"""What the GM ticks for the next attack alone: advantage, touch, a crit, sneak attack, real dice."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import AttackOptions
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.session import Roller
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_CHIPS = {
    "adv": ("Adv", "Advantage"),
    "dis": ("Dis", "Disadvantage"),
    "touch": ("Touch", "Against touch AC"),
    "crit": ("Crit", "A hit is a crit"),
    "table": ("Real dice", "Type this attack's rolls"),
}
_FORMS = {
    "ranged": "Ranged",
    "spell": "Spell",
    "magic": "Magic",
    "silvered": "Silvered",
    "adamantine": "Adamantine",
    "firearm": "Firearm",
    "called": "Called shot",
    "full": "Full-damage blow",
}
_COVER = {"cover=2": "Half cover, +2", "cover=5": "Three-quarters cover, +5"}
MOST_POINTS = 8


class AttackOptionChips(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chips = {
            key: Button(words, self.changed.emit, look="chip", name=name, checkable=True)
            for key, (words, name) in _CHIPS.items()
        }
        self.more = Button(icon="ellipsis", look="chip", name="More about this attack", checkable=True)
        self._more: set[str] = set()
        self._forms = _FORMS
        self._extras: dict[Rider, Button] = {}
        self._for: tuple[int, RuleSet] | None = None
        self._flow, self._menu = FlowLayout(*self.chips.values(), self.more, gap=4), QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self._menu)
        self.setLayout(self._flow)

    @property
    def flags(self) -> frozenset[str]:
        ticked = {key for key, chip in self.chips.items() if chip.isChecked()}
        return frozenset((ticked - {"table"}) | (self._more & _FORMS.keys()))

    @property
    def extras(self) -> tuple[Rider, ...]:
        return tuple(rider for rider, chip in self._extras.items() if chip.isChecked())

    @property
    def rolls(self) -> Roller:
        return "table" if self.chips["table"].isChecked() else ""

    @property
    def cover(self) -> int:
        return self._number("cover=") or 0

    @property
    def spend(self) -> int | None:
        return self._number("spend=")

    @property
    def options(self) -> AttackOptions:
        return AttackOptions(self.flags, self.extras, self.cover, self.spend)

    def use(self, by: int, action: Action, targets: tuple[int, ...]) -> UseAction:
        return UseAction(by, action, targets, self.flags, self.extras, self.cover, self.spend)

    def offer(self, who: Combatant, rules: RuleSet) -> None:
        if (who.id, rules) != self._for:
            self._for = who.id, rules
            self.clear()
            shown = {
                "adv": rules.game.advantage,
                "dis": rules.game.advantage,
                "touch": rules.touch,
                "crit": rules.crit != "none",
            }
            for key, wanted in shown.items():
                self.chips[key].setVisible(wanted)
        if tuple(self._extras) != who.creature.extras:
            for chip in self._extras.values():
                chip.hide()
                chip.deleteLater()
            self._extras = {rider: self._extra(rider) for rider in who.creature.extras}
            for first, second in pairwise([self.more, *self._extras.values()]):
                QWidget.setTabOrder(first, second)

    def offer_for_saves(self, ticked: "AttackOptionChips", rules: RuleSet) -> None:
        """Show only the chips that bear on a saving throw, starting from what is ticked elsewhere."""
        for key, chip in self.chips.items():
            wanted = key in ("adv", "dis") and rules.game.advantage
            chip.setVisible(wanted)
            chip.setChecked(wanted and ticked.chips[key].isChecked())
        self._forms = {key: _FORMS[key] for key in ("spell", "magic", "silvered", "adamantine")}
        self._more = ticked._more & {*self._forms, *_COVER}
        self.more.setChecked(bool(self._more))
        self.more.setAccessibleName("Cover, and more about these saves")

    def clear(self) -> None:
        self._more.clear()
        for chip in (*self.chips.values(), self.more, *self._extras.values()):
            chip.setChecked(False)
        for rider, chip in self._extras.items():
            chip.setChecked(rider.crit_only)
        self.changed.emit()

    def _extra(self, rider: Rider) -> Button:
        chip = Button(f"{rider.label[:24]} {rider.damage}", self.changed.emit, look="chip", checkable=True)
        chip.setChecked(rider.crit_only)
        self._flow.addWidget(chip)
        return chip

    def _number(self, lead: str) -> int | None:
        return next((int(key.removeprefix(lead)) for key in self._more if key.startswith(lead)), None)

    def _fill_menu(self) -> None:
        self._menu.clear()
        theme.style(self._menu)
        spends = self._for and "points" in system_of(self._for[1]).fields
        points = {
            f"spend={n}": f"The target spends {n} of its defense points" for n in range(MOST_POINTS if spends else 0)
        }
        for group in (self._forms, _COVER, points):
            self._menu.addSeparator()
            for key, words in group.items():
                action = self._menu.addAction(words)
                action.setCheckable(True)
                action.setChecked(key in self._more)
                action.triggered.connect(lambda _=False, key=key: self._flip(key))

    def _flip(self, key: str) -> None:
        rivals = {other for other in self._more if other.partition("=")[0] == key.partition("=")[0]}
        self._more = (self._more - rivals) | ({key} - rivals)
        self.more.setChecked(bool(self._more))
        self.changed.emit()
