"""Finds the rules of a combatant's traits that hold at a moment of the fight."""

from typing import Any

from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.rule import Moment, Outcome, When
from flatfoot.rules.features.spell_rules import lasting_rules
from flatfoot.rules.features.trait_wordings import rules_of


def triggered(when: When, owner: Combatant, fight: Fight, **facts: Any) -> list[tuple[Action, Outcome]]:
    """Return the outcome of each rule that holds, with its trait. `facts` are the other fields of a `Moment`."""
    rules = list(rules_of(owner.creature, when))
    for effect in owner.effects:
        lasting = lasting_rules(effect.label, fight.rules.game.source)
        rules += [(Action(effect.label, "trait"), rule) for rule in lasting if rule.when == when]
    if not rules:
        return []
    moment = Moment(owner, fight.rules, fight.settings, **facts)
    return [(trait, rule.then) for trait, rule in rules if rule.test.holds(moment) and is_ready(owner, trait)]
