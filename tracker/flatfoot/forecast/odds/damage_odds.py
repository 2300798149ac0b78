"""Exact odds of one attack or action, from the code that resolves real ones."""

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.damage.combined_attrition import pending_divisor, pending_kind, waits_for_end_of_turn
from flatfoot.fight.roll_modifiers import as_worded, save_in, sparing_rule, targeted_by
from flatfoot.fight.rolls import Roll, RollRequest
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.damage_grid import DamageChances, DamageGrid, attack_damages, per_cell, save_damages
from flatfoot.forecast.odds.hit_chance import Chance, aimed, chance_of, combatant, passing
from flatfoot.forecast.odds.staying_up import chance_to_stay_up, may_stay_up
from flatfoot.forecast.result import Odds
from flatfoot.rules.attack import NO_OPTIONS, AttackOptions
from flatfoot.rules.combat.attack_roll import as_suffered, attack_moment
from flatfoot.rules.combat.damage_resolution import DamageTaken, damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage_roll import Amount, Damage
from flatfoot.rules.hit_points import effective_hit_points
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

_NO_LOSS = np.zeros(1, np.intp)
_NEVER = 1e-12  # less than this is rounding error


def odds(fight: Fight, attack: MakeAttack) -> Odds:
    roll, ways = aimed(fight, attack)
    if not roll.hit.parts:
        name = combatant(fight, attack.by).name or "The attacker"
        raise Refusal(f"{name}'s damage is not known. Add it, as in “for 1d8+3 slashing”.")
    target = fight.combatants[attack.target]
    if sparing_rule(fight, as_suffered(attack_moment(attack.attack, combatant(fight, attack.by), target), "targeted")):
        return _odds(fight, attack.by, target, Chance(0.0, 0.0), [])
    damages = attack_damages(roll, ways, target, fight.rules)
    if attack.rolled is not None and damages:
        dice = next(
            (
                damage_roll.dice
                for damage_roll in damage_rolls_of(damages[0][1], fight.rules)
                if damage_roll.dice.groups
            ),
            None,
        )
        RollRequest("damage", None, "", dice).checked(Roll(attack.rolled))
    return _odds(fight, attack.by, target, chance_of(ways), damages, attack.rolled)


def save_odds(
    fight: Fight, by: int, action: Action, target: int, options: AttackOptions = NO_OPTIONS, *, failed: bool = False
) -> Odds:
    """Return the odds of an action with a save, or with no roll. `hit` is the chance that the save fails.

    With `failed`, these are the odds once the save has failed.
    """
    if not action.save and not action.damage:
        raise Refusal(f"{action.name} has no saving throw and no damage of its own.")
    saver = combatant(fight, target)
    if sparing_rule(fight, targeted_by(fight, combatant(fight, by), action, saver)):
        return _odds(fight, by, saver, Chance(0.0, 0.0), [])
    fails, by_verdict = save_damages(action, combatant(fight, by), saver, fight.rules)
    if failed:
        fails = 1.0
    elif save := action.save:
        fails = 1 - passing(
            save_in(fight, saver, as_worded(save, action.text), options.flags | action.forms, options.cover)
        )
    outcomes = zip((fails, 1 - fails), by_verdict, strict=True)
    damages = [
        (share, replace(damage, flags=damage.flags | options.flags)) for share, damage in outcomes if share and damage
    ]
    return _odds(fight, by, saver, Chance(fails, 0.0), damages)


def _odds(
    fight: Fight, by: int | None, target: Combatant, chance: Chance, damages: DamageChances, rolled: int | None = None
) -> Odds:
    rules = fight.rules
    grids = [DamageGrid(damage, target, rules, rolled, fight) for _, damage in damages]
    missed = 1 - sum([share for share, _ in damages], 0.0)
    losses, shares = [_NO_LOSS], [np.array([missed if missed > _NEVER else 0.0])]
    for (share, damage), grid in zip(damages, grids, strict=True):
        chances, outcome, _ = grid.outcomes()
        lost = per_cell(
            _more_lost(target, damage, outcome, rules) if waits_for_end_of_turn(fight, damage, by) else outcome.lost,
            chances,
        )
        losses.append(lost)
        shares.append(chances.ravel() * share)
    by_loss = np.bincount(np.concatenate(losses), np.concatenate(shares))
    (possible,) = by_loss.nonzero()
    spread = dict(zip(possible.tolist(), by_loss.take(possible).tolist(), strict=True))
    left, drop = effective_hit_points(target, rules) if target.up else None, 0.0
    if left is not None:
        left -= sum([amount // pending_divisor(target, kind, rules) for kind, amount in target.pending.items()])
        drop = min(1.0, sum([share for loss, share in spread.items() if loss >= left], 0.0))
    if left is not None and drop and may_stay_up(fight, target):
        drop = 0.0
        for (_, damage), grid, lost, weights in zip(damages, grids, losses[1:], shares[1:], strict=True):
            for loss, share in enumerate(np.bincount(lost, weights).tolist()):
                if loss >= left and share:
                    drop += share * (1 - chance_to_stay_up(fight, target, damage, loss, grid.resolution.divisor))
    return Odds(chance.hit, chance.crit, sum([loss * share for loss, share in spread.items()], 0.0), drop, spread)


def _more_lost(target: Combatant, damage: Damage, outcome: DamageTaken, rules: RuleSet) -> Amount:
    """Return what this hit adds to the loss at the end of the turn."""
    sums = ((pending_kind(kind, damage, target), amount) for kind, amount in outcome.by_type.items())
    parts = ((target.pending.get(kind, 0), amount, pending_divisor(target, kind, rules)) for kind, amount in sums)
    return sum((before + amount) // divisor - before // divisor for before, amount, divisor in parts)
