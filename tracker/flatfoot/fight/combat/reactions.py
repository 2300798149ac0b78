"""Reactions to being hit, such as Parry and shield: which a combatant has, and what taking one does to the attack."""

from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import rules_of_use
from flatfoot.fight import events
from flatfoot.fight.combat.casting import as_cast, source_of
from flatfoot.fight.combat.spell_effects import give_spell_effect
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.rules.attack import Attack
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.ruleset import RuleSet


def reaction_rule(who: Combatant, action: Action, rules: RuleSet) -> Rule | None:
    """Return the rule by which an action answers a hit, if it does."""
    if action.rolls and action.kind != "reaction":
        return None
    return next(iter(rules_of_use(action, source_of(who, rules), "react")), None)


def reactions_of(who: Combatant, rules: RuleSet) -> Iterator[tuple[Action, Rule]]:
    for action in who.creature.actions:
        if action.kind in ("reaction", "spell", "trait") and (rule := reaction_rule(who, action, rules)):
            yield action, rule


def take_reaction(draft: FightDraft, who: int, action: Action, attack: Attack) -> Attack:
    """Spend the reaction, and return the attack as it then stands. One who has since been dropped takes none."""
    rule = reaction_rule(draft[who], action, draft.rules)
    if not rule or not draft[who].up:
        return attack
    attacker = draft.source
    spend_action(draft, who, as_cast(draft[who], action, draft.rules))
    draft.log(events.ActionUsed(who, action.name))
    if rule.then.effect:
        give_spell_effect(draft, who, action, (who,), then=rule.then)
    draft.source = attacker
    flags = attack.flags | {"halved"} if rule.then.halves else attack.flags
    return replace(attack, cover=attack.cover + rule.then.defense, flags=flags)
