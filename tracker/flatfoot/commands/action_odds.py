"""An action's odds against the selected targets, as the stat block words them: "hits 65% for about 9"."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.commands.preview import is_light, mean_damage, percent
from flatfoot.fight.combat.attack_commands import build_attack
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.features.entry_rules import is_own_save
from flatfoot.fight.roll_modifiers import as_worded, save_in, sparing_rule, targeted_by
from flatfoot.fight.spells.casting import spell_affects
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.hit_chance import aimed, chance_of, passing
from flatfoot.rules.armor.defenses import bonus_text, defense_text
from flatfoot.rules.attack import AttackOptions
from flatfoot.rules.combat.save_modifiers import save_bonus_text
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.resistance import is_immune
from flatfoot.views.statblock.block_parts import Span, Text

MOST_TARGETS = 12  # of different kinds; the odds of more would hold the window up
_ADVANTAGE = {1: " with advantage", -1: " with disadvantage", 0: ""}


class ActionOdds(NamedTuple):
    wordings: tuple[Text, ...]  # the longest first, for the layout to pick one that fits
    arithmetic: tuple[str, ...]


class _Outcome(NamedTuple):
    """One use against one target."""

    chance: float | None  # of a hit or a failed save; None for several rolls, or none
    damage: float | None  # the mean when it works
    mean: float | None  # the mean of all uses, misses included
    arithmetic: str
    estimate: bool = False


def distinct_targets(targets: Sequence[Combatant]) -> list[Combatant]:
    """Return one of each set of copies that have the same odds, or none if there are too many kinds."""
    kinds: list[Combatant] = []
    found = []
    for who in targets:
        kind = replace(who, id=0, number=0, letter="", initiative=None, rank=0, lost=0, tally=targets[0].tally)
        if kind not in kinds:
            kinds.append(kind)
            found.append(who)
        if len(found) > MOST_TARGETS:
            return []
    return found


def action_odds(
    fight: Fight, by: Combatant, action: Action, targets: Sequence[Combatant], options: AttackOptions
) -> ActionOdds | None:
    """Return the odds against these targets, with ranges where they differ. None if nothing can be said."""
    steps = multiattack_steps(by, action) or [action]
    try:
        outcomes = [_all_steps(fight, by, steps, target, options) for target in targets]
    except Refusal:
        return None  # it is refused again, with its reason, when it is used
    chances = [outcome.chance for outcome in outcomes if outcome.chance is not None]
    damages = [outcome.damage for outcome in outcomes if outcome.damage is not None]
    damage = _figure([_rounded(amount) for amount in sorted(damages)])
    wordings: list[Text]
    if chances:
        share = _figure([percent(chance) for chance in sorted(chances)], any(o.estimate for o in outcomes))
        verb = Span("hits " if steps[0].attack else "works ", "note")
        wordings = [(verb, share), (share,)]
        if damages:
            wordings[:1] = [(verb, share, Span(" for about ", "note"), damage), (share, Span(" for ", "note"), damage)]
    elif damages and len(steps) > 1:
        wordings = [(Span("about ", "note"), damage, Span(" damage in all", "note")), (Span("about ", "note"), damage)]
    elif damages:
        wordings = [(Span("always hits for about ", "note"), damage), (Span("hits for about ", "note"), damage)]
    else:
        return None
    return ActionOdds(tuple(wordings), tuple(outcome.arithmetic for outcome in outcomes))


def _rounded(damage: float) -> str:
    """Round to a whole number, except for a little damage that would then read as none."""
    return f"{damage:.1f}" if 0.05 <= damage < 0.5 else str(int(damage + 0.5))


def _figure(ordered: list[str], estimate: bool = False) -> Span:
    """Return one value, or the range from the first to the last."""
    low, high = (ordered[0], ordered[-1]) if ordered else ("", "")
    text = high if low == high else f"{low.removesuffix('%')}–{high.replace('>99', '99+')}"  # "–>" is an arrow
    return Span(f"{text}?" if estimate else text, "figure")


def _all_steps(fight: Fight, by: Combatant, steps: list[Action], target: Combatant, options: AttackOptions) -> _Outcome:
    later_options = replace(options, extras=())  # extra damage goes to the first attack only
    outcomes = [_one_step(fight, by, step, target, later_options if n else options) for n, step in enumerate(steps)]
    if len(outcomes) == 1:
        return outcomes[0]
    means = [outcome.mean for outcome in outcomes if outcome.mean is not None]
    if len(means) < len(outcomes):
        return _Outcome(None, None, None, "")
    terms = " + ".join(f"{step.name} {mean:.1f}" for step, mean in zip(steps, means, strict=True))
    total = sum(means)
    return _Outcome(None, total, total, f"All on {target.name}, misses included: {terms} = {total:.1f} on average.")


def _one_step(fight: Fight, by: Combatant, action: Action, target: Combatant, options: AttackOptions) -> _Outcome:
    if action.attack:
        return _attack(fight, by, action, target, options)
    save = action.save
    chance, said = None, [f"{target.name} gets no roll."]
    if save and _is_spared(fight, by, action, target):
        return _Outcome(0.0, None, None, f"{target.name} is not affected by {action.name}.")
    if save:
        check = save_in(fight, target, as_worded(save, action.text), options.flags | action.forms, options.cover)
        chance = 1 - passing(check)
        bonus = save_bonus_text(target, save.ability, check)
        said = [
            f"{target.name} needs {check.target} with {bonus}{_ADVANTAGE[check.advantage]}: fails {percent(chance)}."
        ]
        if not save.damage and save.conditions and set(save.conditions) <= set(target.creature.immune_conditions):
            return _Outcome(0.0, None, None, f"{target.name} cannot be {' or '.join(save.conditions)}.")
    if not is_light(save.damage if save else action.damage):
        return _Outcome(chance, None, None, " ".join(said))
    from flatfoot.forecast.odds.damage_odds import save_odds

    mean = save_odds(fight, by.id, action, target.id, options).mean
    damage = save_odds(fight, by.id, action, target.id, options, failed=True).mean
    if save:
        said.append(f"A failure takes {damage:.1f} on average. With the successes, that is {mean:.1f} a use.")
    else:
        said.append(f"It takes {damage:.1f} on average.")
    return _Outcome(chance, damage, mean, " ".join(said))


def _is_spared(fight: Fight, by: Combatant, action: Action, target: Combatant) -> bool:
    """Return whether the target would make no save and suffer nothing."""
    own_save = next(filter(is_own_save, action.rules), None)
    return bool(
        is_immune(target, action.name, by.id, action.save.dc if action.save else None)
        or (own_save and not holds(own_save.test, by, target, Moment("use", by), fight))
        or sparing_rule(fight, targeted_by(fight, by, action, target))
        or not spell_affects(fight, by, action, target)
    )


def _attack(fight: Fight, by: Combatant, action: Action, target: Combatant, options: AttackOptions) -> _Outcome:
    rules = fight.rules
    attack = build_attack(by, target.id, action, rules, options)
    roll, ways = aimed(fight, attack)
    chance, mean = chance_of(ways), mean_damage(fight, attack)
    bonus = bonus_text(roll.bonus.modifier, rules) + (" and dice" if roll.bonus.groups else "")
    defense = f"{target.name}’s {roll.defense_name} {defense_text(roll.defense, rules)}"
    crits = f", and crits {percent(chance.crit)}" if chance.crit else ""
    said = f"{bonus}{_ADVANTAGE[roll.advantage]} against {defense} hits {percent(chance.hit)}{crits}."
    damage = None
    if mean is not None and chance.hit:
        damage = mean / chance.hit
        said += f" A hit takes {damage:.1f} on average, crits included: × {percent(chance.hit)} = {mean:.1f} an attack."
    return _Outcome(chance.hit, damage, mean, said, bool(roll.defense.lacks))
