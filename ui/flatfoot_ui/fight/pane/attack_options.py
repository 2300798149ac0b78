"""The options for the next attack alone: advantage, touch, the GM's own dice, extra damage, and a menu of the rest."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from flatfoot.fight.combat.attack_commands import UseAction
from flatfoot.fight.features.nearness import cares_about_allies_near
from flatfoot.phrases import ordinal
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import TWO_HANDS, AttackOptions
from flatfoot.rules.combat.weapon_handling import is_versatile
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.session import Roller
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_CHIPS = {  # the label and the tooltip
    "adv": ("Advantage", "Advantage on the next attack (Shift+A)"),
    "dis": ("Disadvantage", "Disadvantage on the next attack (Shift+D)"),
    "touch": ("Touch", "The next attack is against touch AC (Shift+T)"),
    TWO_HANDS: ("Two hands", "The next attack holds a versatile weapon in both hands"),
    "table": ("My dice", "Roll the next attack yourself, and type the numbers (Shift+R)"),
}
_FLAGS = {
    "crit": "Critical if it hits",
    "ranged": "Ranged",
    "spell": "Spell",
    "magic": "Magic",
    "silvered": "Silvered",
    "adamantine": "Adamantine",
    "firearm": "Firearm",
    "called": "Called shot",
    "full": "Full-damage blow",
}
_NEARNESS = {"near": "An ally is near the target", "alone": "No ally is near the target"}
_ANYWAY = {"anyway": "Anyway, even if the target is not what it needs"}
_SAVE_FLAGS = ("spell", "magic", "silvered", "adamantine")
_COVER = {"cover=2": "Half cover, +2", "cover=5": "Three-quarters cover, +5"}
MOST_POINTS = 8
GAP = 4


class AttackOptionChips(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chips = {
            key: Button(words, self.changed.emit, look="chip", name=name, checkable=True)
            for key, (words, name) in _CHIPS.items()
        }
        self.more = Button(icon="ellipsis", look="chip", name="More about this attack", checkable=True)
        self.targets: list[Combatant] | None = None  # if they are known
        self._from_menu: set[str] = set()
        self._for_saves = self._cares_who_is_near = self._has_needs = False
        self._extras: dict[Rider, Button] = {}
        self._attacker: int | None = None
        self._rules = RuleSet()
        self._flow, self._menu = FlowLayout(*self.chips.values(), self.more, gap=GAP), QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self._menu)
        self.setLayout(self._flow)

    @property
    def flags(self) -> frozenset[str]:
        checked = {key for key, chip in self.chips.items() if chip.isChecked()}
        return frozenset((checked - {"table"}) | (self._from_menu & {*_FLAGS, *_NEARNESS}))

    @property
    def extras(self) -> tuple[Rider, ...]:
        return tuple(rider for rider, chip in self._extras.items() if chip.isChecked())

    @property
    def anyway(self) -> bool:
        return "anyway" in self._from_menu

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

    @property
    def menu_choices(self) -> list[str]:
        """The words of what is on in the menu, where it cannot be seen."""
        if not self._from_menu:
            return []
        offered = {key: words for group in self._menu_groups() for key, words in group.items()}
        return [words for key, words in offered.items() if key in self._from_menu]

    def one_line_width(self) -> int:
        shown = [chip for chip in (*self.chips.values(), self.more, *self._extras.values()) if not chip.isHidden()]
        return sum(chip.sizeHint().width() + GAP for chip in shown) - GAP

    def use(self, by: int, action: Action, targets: tuple[int, ...]) -> UseAction:
        return UseAction(by, action, targets, self.flags, self.extras, self.cover, self.spend, anyway=self.anyway)

    def offer(self, who: Combatant, rules: RuleSet) -> None:
        """Show the options of this attacker under these rules. A change of either turns them all off."""
        if rules != self._rules or self._attacker is None:
            for key, chip in self.chips.items():
                chip.setVisible(_applies(key, rules))
        self.chips[TWO_HANDS].setVisible(rules.game.has_class_features and any(map(is_versatile, who.creature.actions)))
        self._cares_who_is_near = cares_about_allies_near(who, rules)
        self._has_needs = any(action.needs for action in who.creature.actions)
        if (who.id, rules) != (self._attacker, self._rules):
            self._attacker, self._rules = who.id, rules
            self.clear()
        if tuple(self._extras) != who.creature.extras:
            for chip in self._extras.values():
                chip.hide()
                chip.deleteLater()
            self._extras = {}
            for rider in who.creature.extras:
                self._extras[rider] = self._extra(rider)
            for first, second in pairwise([self.more, *self._extras.values()]):
                QWidget.setTabOrder(first, second)

    def offer_for_saves(self, others: "AttackOptionChips", rules: RuleSet) -> None:
        """Show only the options that bear on a saving throw, starting from those that are on elsewhere."""
        self._rules, self._for_saves = rules, True
        for key, chip in self.chips.items():
            wanted = key in ("adv", "dis") and _applies(key, rules)
            chip.setVisible(wanted)
            chip.setChecked(wanted and others.chips[key].isChecked())
            chip.setToolTip("")
            chip.setAccessibleName(chip.text())
        self._from_menu = others._from_menu & {*_SAVE_FLAGS, *_COVER}
        self.more.setChecked(bool(self._from_menu))
        self.more.setAccessibleName("Cover, and more about these saves")

    def toggle(self, key: str) -> None:
        """Turn an option on or off, unless its rule is off. Of the covers, or of the points spent, only one is on."""
        if not _applies(key, self._rules):
            return
        if key in self.chips:
            self.chips[key].click()
            return
        rivals = {other for other in self._from_menu if other.partition("=")[0] == key.partition("=")[0]}
        if key in _NEARNESS:
            rivals = self._from_menu & _NEARNESS.keys()
        self._from_menu = (self._from_menu - rivals) | ({key} - rivals)
        self.more.setChecked(bool(self._from_menu))
        self.changed.emit()

    def clear(self) -> None:
        before = self.options
        self._from_menu.clear()
        for chip in (*self.chips.values(), self.more):
            chip.setChecked(False)
        for rider, chip in self._extras.items():
            chip.setChecked(rider.crit_only)
        if self.options != before:
            self.changed.emit()

    def _extra(self, rider: Rider) -> Button:
        """A smite's higher slots follow its first chip, and show only their level."""
        whole = f"{rider.label[:24]} {rider.damage}".strip()
        words = ordinal(rider.slot) if self._other_slots(rider) else whole
        chip = Button(words, partial(self._tick, rider), look="chip", name=whole, checkable=True)
        chip.setChecked(rider.crit_only)
        self._flow.addWidget(chip)
        chip.show()
        return chip

    def _other_slots(self, rider: Rider) -> list[Button]:
        """Return the chips of the same smite with other slots."""
        chips = self._extras.items() if rider.slot and rider.feature else ()
        return [chip for other, chip in chips if other.feature == rider.feature and other != rider]

    def _tick(self, rider: Rider) -> None:
        for chip in self._other_slots(rider):
            chip.setChecked(False)
        self.changed.emit()

    def _number(self, lead: str) -> int | None:
        return next((int(key.removeprefix(lead)) for key in self._from_menu if key.startswith(lead)), None)

    def _menu_groups(self) -> tuple[dict[str, str], ...]:
        rules = self._rules
        flags = {key: _FLAGS[key] for key in (_SAVE_FLAGS if self._for_saves else _FLAGS) if _applies(key, rules)}
        nothing_to_bypass = self.targets is not None and not any(who.creature.dr for who in self.targets)
        if nothing_to_bypass and "called" not in self._from_menu:
            flags.pop("called", None)
        spends = not self._for_saves and "points" in system_of(rules).fields
        points = {f"spend={n}": f"The target spends {n} of its defense points" for n in range(MOST_POINTS) if spends}
        return _NEARNESS if self._cares_who_is_near else {}, flags, _COVER, points, _ANYWAY if self._has_needs else {}

    def _fill_menu(self) -> None:
        self._menu.clear()
        theme.style(self._menu)
        for group in self._menu_groups():
            self._menu.addSeparator()
            for key, words in group.items():
                action = self._menu.addAction(words)
                action.setCheckable(True)
                action.setChecked(key in self._from_menu)
                action.triggered.connect(lambda _=False, key=key: self.toggle(key))


def _applies(key: str, rules: RuleSet) -> bool:
    """Return whether an option's rule is on."""
    return {
        "adv": rules.game.advantage,
        "dis": rules.game.advantage,
        "touch": rules.touch,
        "crit": rules.crit != "none",
        "full": rules.wear and rules.wear_trigger == "full",
        "firearm": rules.firearms != "normal",
    }.get(key, True)
