"""The party's table: the fight's rows and cells for friends alone, with what matters between fights."""

from msgspec.structs import replace
from PySide6.QtCore import Qt

from flatfoot.encounters.experience import level_earned, xp_for_next_level
from flatfoot.encounters.rests import hit_dice_left
from flatfoot.encounters.run_encounter import passive_perception
from flatfoot.fight.effects.feature_uses import uses_of
from flatfoot.fight.state import Fight
from flatfoot.phrases import coins, ordinal
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.fight.grid.grid_model import ARMOR, INIT, NAME, STATUS, FightModel
from flatfoot_ui.fight.grid.row_view import Members, RowView, role_of
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.model_index import ROOT, Index

HERE = INIT
PERCEPTION, HIT_DICE, XP, USES, REPAIR = range(STATUS + 1, STATUS + 6)
_HEADINGS = {
    HERE: "Here",
    NAME: "Name",
    PERCEPTION: "Perception",
    HIT_DICE: "Hit dice",
    XP: "XP",
    USES: "Uses and slots",
    REPAIR: "Repair",
}
OWN = (HERE, PERCEPTION, HIT_DICE, XP, USES, REPAIR)
_Role = Qt.ItemDataRole


class PartyModel(FightModel):
    def show_fight(self, fight: Fight) -> None:
        self.follow(fight, range(0))
        if self.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, REPAIR))

    def row_view(self, row: int) -> RowView:
        """Return the row's view, in which someone who is away still shows their numbers."""
        view = super().row_view(row)
        away = view.gone not in ("", "Dead")
        detail = " · ".join(filter(None, [role_of(self.who(row)), view.detail, view.gone.lower() * away]))
        return replace(
            view,
            acting=False,
            has_acted=False,
            turn_mark=None,
            stressed=0,
            detail=detail,
            gone="" if away else view.gone,
        )

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else REPAIR + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) & ~Qt.ItemFlag.ItemIsEditable

    def heading(self, column: int) -> str:
        return _HEADINGS.get(column) or super().heading(column)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        column = index.column()
        if column not in OWN:
            return super().data(index, role)
        who = self.who(index.row())
        text, why = _cell(who, column, self.fight.rules)
        if role == _Role.AccessibleTextRole:
            return f"{who.name}, {self.heading(column)}: {text}"
        return text if role == _Role.DisplayRole else tip(why) if role == _Role.ToolTipRole else None

    def _rows_of(self, fight: Fight) -> list[Members]:
        friends = (who for who in fight.combatants.values() if who.in_party)
        return [(who,) for who in sorted(friends, key=lambda who: (not who.character, who.id))]

    def _explained(self, who: Combatant, column: int) -> list[str]:
        said = super()._explained(who, column)
        return [*said, "Double-click for the armor panel."] if column == ARMOR else said


def _cell(who: Combatant, column: int, rules: RuleSet) -> tuple[str, str]:
    """Return a cell's text and its tooltip."""
    creature = who.creature
    if column == HERE:
        return "absent" if who.away == "absent" else "here", "Someone absent is left out of fights. Space switches it."
    if column == PERCEPTION:
        number = passive_perception(creature, rules)
        if creature.perception is not None:
            return str(number), "Passive Perception, as it was entered."
        if number is None:
            return "–", "Passive Perception is not known. Double-click to enter it."
        return f"{number}?", "An estimate: 10 + Wisdom. Double-click to enter the passive Perception."
    if column == HIT_DICE:
        if not who.hit_dice:
            return "–", "The level is not known. Double-click to enter it."
        sides, left = rules.game.resting_die(creature, who.hit_dice - hit_dice_left(who)), max(hit_dice_left(who), 0)
        text = f"{left} / {who.hit_dice}" + f" · d{sides}" * bool(sides)
        return text, f"{left} of {who.hit_dice} hit dice are left."
    if column == USES:
        return _uses(who, rules)
    if column == XP:
        return _experience(who, rules)
    price = 0 if who.state == "dead" else wear_of(who, rules).repair_price
    return coins(price) if price else "", "Half the armor's price when broken, and in proportion before that."


def _uses(who: Combatant, rules: RuleSet) -> tuple[str, str]:
    """Return a line for the features' uses and one for the slots, and all of it in full for the tooltip."""
    counted = uses_of(who, rules)
    features = " · ".join(f"{uses.name} {uses.left}/{uses.most}" for uses in counted if not uses.slot)
    slots = " · ".join(f"{ordinal(uses.slot)} {uses.left}/{uses.most}" for uses in counted if uses.slot)
    whole = (f"{uses.name}: {uses.left} of {uses.most}, back with {uses.comes_back}" for uses in counted)
    return "\n".join(filter(None, [features, slots])), "\n".join(whole)


def _experience(who: Combatant, rules: RuleSet) -> tuple[str, str]:
    if not (who.character or who.retainer):
        return "", ""
    about = "Each fight's share is added when it ends. Double-click to change the total."
    if level := level_earned(who, rules.game):
        return f"{who.experience:,} ↑", f"Enough for level {level}. {about}"
    needed = xp_for_next_level(who, rules.game)
    return f"{who.experience:,}", f"The next level takes {needed:,}. {about}" if needed else about
