"""What a combatant has used up, as the window words it."""

from msgspec import Struct

from flatfoot.fight.effects.limited_uses import costs
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action


class SpentUse(Struct, frozen=True):
    left: int
    most: int
    action: Action  # one that draws on it

    @property
    def text(self) -> str:
        return "recharging" if self.action.recharge else f"{self.left}/{self.most}"


def spent_uses(who: Combatant) -> dict[str, SpentUse]:
    """Return each limited use of which some is spent, by name. Spells share their slots."""
    spent = {}
    for level, most in enumerate(who.creature.slots, 1):
        if used := who.spent.get(f"#slot {level}"):
            spent[f"Level {level} slots"] = SpentUse(most - used, most, Action(f"a level {level} slot", slot=level))
    for action in sorted(who.creature.actions, key=lambda action: action.cost):
        for key, _, most in costs(who, action)[:1]:
            if key in who.spent and not key.startswith("#slot"):
                name = key[1:].capitalize() if key.startswith("#") else key
                spent.setdefault(name, SpentUse(most - who.spent[key], most, action))
    return spent


def spent_of(who: Combatant) -> dict[str, tuple[str, Action]]:
    """Return the same, with what is left in words."""
    return {name: (spent.text, spent.action) for name, spent in spent_uses(who).items()}
