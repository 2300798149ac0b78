"""Plays the `use` rules of a spell, or of an action that a spell has granted, once it has been paid for."""

from collections.abc import Iterable

from flatfoot.bestiary.spell_use import is_cast_on_itself, level_of, rules_of_spell, spell_of
from flatfoot.fight import events
from flatfoot.fight.damage.healing import heal, roll_amount
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.entry_rules import is_own_save
from flatfoot.fight.features.interpreter import Playing, run
from flatfoot.fight.spells.casting import affected, levels_above, source_of, zone_of
from flatfoot.fight.spells.spell_effects import holder_of
from flatfoot.fight.spells.use_outcomes import needs_target
from flatfoot.fight.spells.zones import note_reached
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.features.outcomes import CountUp
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.hit_points import missing_hp
from flatfoot.rules.moments.moment import Moment, book_hit_points, holds
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.spells.spell_rules import Pool


def play_spell(draft: FightDraft, by: int, action: Action, targets: tuple[int, ...]) -> None:
    """Play a spell that has made its attack, or whose targets make no save. A helpful one with none is its caster's."""
    source = source_of(draft[by], draft.rules)
    known, rules = rules_of_spell(action, source), _use_rules(action)
    changes = (outcome for rule in rules for outcome in rule.then if not isinstance(outcome, CountUp))
    is_for_caster = any(getattr(outcome, "on", "") == "me" for outcome in changes)
    if not targets and not is_for_caster and not action.rolls:
        if needs_target(action, source) or (known and (known.harmful or known.pool)):
            raise Refusal(f"{action.name} needs a target.")
        targets = () if known and known.anyone else (by,)
    if is_cast_on_itself(action):
        targets = (by,)
    if not action.attack:
        targets = affected(draft, by, action, targets)
    if known and known.pool and targets:
        targets = _within_pool(draft, by, action, known.pool, targets)
    play_rules(draft, by, action, (rule for rule in rules if not (action.save and is_own_save(rule))), targets)
    if by in draft.combatants and (zone := zone_of(draft[by], action, source)):
        note_reached(draft, by, action, zone, targets)


def rules_around_save(action: Action) -> tuple[list[Rule], list[Rule]]:
    """Return a spell's rules that come before its save, and those that come after it."""
    rules = _use_rules(action)
    at = next((n for n, rule in enumerate(rules) if is_own_save(rule)), len(rules))
    return rules[:at], rules[at + 1 :]


def play_rules(draft: FightDraft, by: int, action: Action, rules: Iterable[Rule], targets: tuple[int, ...]) -> None:
    for rule in rules:
        if by not in draft.combatants:
            return
        spell = spell_of(action, source_of(draft[by], draft.rules))
        moment = Moment("use", draft[by], entry=action.name, level=level_of(action, spell) if spell else None)
        present = (draft[who] for who in targets if who in draft.combatants)
        others = tuple(who.id for who in present if holds(rule.test, draft[by], who, moment, draft.fight))
        run(draft, Playing(HeldRule(action.name, rule, action), by, others, moment, holder_of(action, by, draft.rules)))


def _use_rules(action: Action) -> list[Rule]:
    return [rule for rule in action.rules if rule.when == "use" and rule.magic == "spell"]


def _within_pool(draft: FightDraft, by: int, action: Action, pool: Pool, targets: tuple[int, ...]) -> tuple[int, ...]:
    """Spend a pool of hit points on the targets, the weakest first. Return those whom it reaches."""
    above = levels_above(action, source_of(draft[by], draft.rules))
    dice = summed([parse_dice(pool.dice), *[parse_dice(pool.per_slot or "0")] * above])
    roll, left = roll_amount(draft, dice, by, 0, f"hit points for {action.name}", exact=True)
    draft.log(events.PoolRolled(left, roll))
    scale, reached = system_of(draft.rules).scale, []
    living = (who for who in targets if draft[who].state != "dead")
    for who in sorted(living, key=lambda who: book_hit_points(draft[who], draft.rules)):
        missing = missing_hp(draft[who], draft.rules)
        cost = min(left, missing * scale) if pool.heals else book_hit_points(draft[who], draft.rules)
        if cost > left or not left:
            draft.log(events.Unaffected(who, action.name))
            continue
        left -= cost
        reached.append(who)
        if pool.heals:
            heal(draft, (who,), Dice((), cost // scale), exact=True, about=who)
    return tuple(reached)
