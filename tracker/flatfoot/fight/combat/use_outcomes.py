"""Plays the rules of a spell or an action that has been paid for: healing, effects, conditions ended, death."""

from flatfoot.bestiary.spell_use import caster_of, is_cast_on_itself, rules_of_use, spell_of
from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import roll_and_apply_damage
from flatfoot.fight.combat.casting import affected, levels_above, source_of
from flatfoot.fight.combat.dying import set_life_state
from flatfoot.fight.combat.healing import GiveTempHp, heal
from flatfoot.fight.combat.spell_effects import give_spell_effect, has_spell_effect
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.features.rule import Moment, Outcome, When
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


def play_use(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play an action that asks for neither an attack roll nor a save. With no target, a helpful one is its user's."""
    source = source_of(draft[by], draft.rules)
    spell, rules = spell_of(action, source), rules_of_use(action, source, "use")
    if not rules and not has_spell_effect(action, source):
        return
    if (spell and is_cast_on_itself(action, spell)) or any(rule.then.on_self for rule in rules):
        targets = (by,)
    if not targets and needs_target(action, source):
        raise Refusal(f"{action.name} needs a target.")
    targets = affected(draft, by, action, targets or (by,))
    if rules:
        play_outcomes(draft, "use", by, action, targets)
    elif targets:
        give_spell_effect(draft, by, action, targets)


def needs_target(action: Action, source: str) -> bool:
    """Return whether an action that rolls nothing is meant for someone other than its user."""
    return any(rule.then.harmful for rule in rules_of_use(action, source, "use"))


def play_outcomes(draft: FightDraft, when: When, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play an action's rules for this moment. Every test is made before any outcome follows."""
    rules = rules_of_use(action, source_of(draft[by], draft.rules), when)
    moments = {who: Moment(draft[by], draft.rules, other=draft[who]) for who in targets}
    reached = [(rule.then, tuple(who for who in targets if rule.test.holds(moments[who]))) for rule in rules]
    for who in targets if when == "use" else ():
        if not any(who in some for _, some in reached):
            draft.log(events.Unaffected(who, action.name))
    for then, some in reached:
        if some:
            _follow(draft, then, by, action, some)


def _follow(draft: FightDraft, then: Outcome, by: int, action: Action, targets: tuple[int, ...]) -> None:
    caster = draft[by]
    above = levels_above(action, source_of(caster, draft.rules))
    if then.heal:
        heal(draft, targets, amount_of(then, caster, action, draft.rules), roller=by)
    if then.temp:
        GiveTempHp(targets, amount_of(then, caster, action, draft.rules)).give(draft, by)
    for who in targets:
        if then.ends:
            lose_effects(draft, who, lambda effect: effect.condition and effect.label in then.ends)
        if then.damage:
            draft.log(events.EffectActed(who, action.name))
            roll_and_apply_damage(draft, Damage(parse_damage(then.damage), frozenset(["direct", "spell"])), who, by)
        if (then.dies and draft[who].state != "dead") or (then.hp == 0 and draft[who].state == "dying"):
            draft.log(events.Mentioned(who))
            set_life_state(draft, who, "dead" if then.dies else "stable")
    if then.effect:
        dc = caster_of(caster.creature, draft.rules.game, action.text).dc if then.save else None
        again = Save(then.save, dc, magical=True) if then.save else None
        living = tuple(who for who in targets if draft[who].state != "dead")
        give_spell_effect(draft, by, action, living, again, then, above)


def amount_of(then: Outcome, who: Combatant, action: Action, rules: RuleSet) -> Dice:
    """Return the hit points that an outcome gives, with what a higher slot and the caster's modifier add."""
    above = levels_above(action, source_of(who, rules)) if then.per_slot else 0
    amount = summed([parse_dice(then.heal or then.temp), *[parse_dice(then.per_slot or "0")] * above])
    return amount.plus(caster_of(who.creature, rules.game, action.text).modifier if then.plus_modifier else 0)
