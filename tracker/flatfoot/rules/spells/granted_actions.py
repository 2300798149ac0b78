"""The action that a spell's casting is, or that an effect grants, with the summary that odds and stat blocks read."""

from typing import get_args

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Kind, Save
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.outcomes import TakeDamage
from flatfoot.rules.features.rule import GiveEffect, Grant, MakeSave


def action_of(grant: Grant, kind: Kind = "action") -> Action:
    if grant.forms:
        forms = tuple(form for form in get_args(Form) if form in grant.forms)
        attack = None if grant.bonus is None else AttackStats(grant.bonus, grant.damage, forms)
        return Action(grant.name, kind, attack=attack, rules=grant.rules)
    saves = (rule.then[0] for rule in grant.rules if rule.when == "use")
    save = next((_summary(save) for save in saves if isinstance(save, MakeSave)), None)
    return Action(grant.name, kind, save=save, rules=grant.rules)


def granted_actions(who: Combatant) -> list[Action]:
    return [action_of(effect.grant) for effect in who.effects if effect.grant]


def granting_spell(who: Combatant, entry: str) -> Effect | None:
    """Return the effect of a lasting spell that gives a combatant the action of this name."""
    return next((e for e in who.effects if e.grant and e.grant.name == entry and e.spell_level is not None), None)


def is_spell_magic(action: Action) -> bool:
    """Return whether an action's rules are those of a spell: cast now, or granted by one."""
    return any(rule.magic == "spell" and rule.when == "use" for rule in action.rules)


def _summary(save: MakeSave) -> Save:
    damage = " + ".join(one.dice for one in save.failure if isinstance(one, TakeDamage) and one.on == "other")
    given = [one for one in save.failure if isinstance(one, GiveEffect) and one.on == "other"]
    conditions = tuple(name for one in given for name in one.conditions)
    repeats = any(one.repeats for one in given)
    return Save(
        save.ability,
        save.dc,
        damage,
        save.half,
        conditions,
        repeats,
        rules=save.savers_rules(),
        ignores_cover=save.ignores_cover,
    )
