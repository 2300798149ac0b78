"""Reactions to being hit, such as Parry and shield: which a combatant has, and what taking one does to the attack."""

from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import rules_of_use
from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import spend_action, takes_reaction
from flatfoot.fight.features.interpreter import Playing, run
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.spells.casting import as_cast, source_of
from flatfoot.rules.attack import Attack
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import Effect, ready_made
from flatfoot.rules.features.outcomes import DefenseBonus, ReduceDamage, ScaleAmount
from flatfoot.rules.features.rule import GiveEffect, Rule, outcomes_of
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.ruleset import RuleSet


def reaction_rule(who: Combatant, action: Action, rules: RuleSet) -> Rule | None:
    """Return the rule by which an action answers a hit, if it does."""
    if (action.rolls and action.kind != "reaction") or (action.kind == "spell" and not takes_reaction(who, action)):
        return None
    return next((rule for rule in rules_of_use(action, source_of(who, rules), "struck") if rule.reaction), None)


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
    paid = replace(rule, reaction=False, then=tuple(one for one in rule.then if not isinstance(one, ReduceDamage)))
    held, moment = HeldRule(action.name, paid, action), Moment("struck", draft[who])
    run(draft, Playing(held, who, () if attacker is None else (attacker,), moment))
    draft.source = attacker
    flags = attack.flags | {"halved"} if ScaleAmount("half") in rule.then else attack.flags
    reduced = sum(_rolled(draft, who, action, less) for less in outcomes_of([rule], ReduceDamage))
    return replace(attack, cover=attack.cover + defense_bonus(rule), flags=flags, reduced=attack.reduced + reduced)


def _rolled(draft: FightDraft, who: int, action: Action, less: ReduceDamage) -> int:
    dice = parse_dice(less.dice)
    request = RollRequest("reduction", draft[who], f"{action.name}: roll {dice}", dice, about=who)
    amount = max(0, draft.dice.roll(request).value(dice))
    draft.log(events.RuleApplied(f"{amount} less damage"))
    return amount


def defense_bonus(rule: Rule) -> int:
    return sum(bonus.amount for bonus in outcomes_of([rule], DefenseBonus))


def effects_gained(rule: Rule) -> list[Effect]:
    """Return the effects that a reaction gives its user, as far as they bear on the attack."""
    found = []
    for given in (given for given in outcomes_of([rule], GiveEffect) if given.on == "me"):
        made = ready_made().get(given.label.casefold())
        effect = made.effect if made else Effect(given.label)
        found.append(replace(effect, rules=effect.rules + given.rules))
    return found
