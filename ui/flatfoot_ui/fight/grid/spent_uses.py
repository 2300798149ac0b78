"""What a combatant has used up, as the window words it."""

from flatfoot.fight.effects.limited_uses import costs
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action


def spent_of(who: Combatant) -> dict[str, tuple[str, Action]]:
    """Each thing that is spent, with what is left of it and an action that draws on it. Spells share their slots."""
    spent = {}
    for level, most in enumerate(who.creature.slots, 1):
        if used := who.spent.get(f"#slot {level}"):
            spent[f"Level {level} slots"] = (f"{most - used}/{most}", Action(f"a level {level} slot", slot=level))
    for action in sorted(who.creature.actions, key=lambda action: action.cost):
        for key, _, most in costs(who, action)[:1]:
            if key in who.spent and not key.startswith("#slot"):
                name = key[1:].capitalize() if key.startswith("#") else key
                spent.setdefault(name, ("recharging" if action.recharge else f"{most - who.spent[key]}/{most}", action))
    return spent
