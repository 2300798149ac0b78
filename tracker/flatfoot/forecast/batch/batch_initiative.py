"""The order of turns in each fight of a batch: one row of cells for each place in the order."""

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.state import in_order
from flatfoot.forecast.batch.batch_state import Batch
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import initiative_roll
from flatfoot.rules.dice import die
from flatfoot.rules.initiative_kinds import initiative_of

_TIE_BITS = 11
_HIGHEST = 500_000  # so that an initiative and its tie-break fit in 32 bits


def turn_order(batch: Batch, fights: Array, *, afresh: bool = False) -> tuple[Array, Array | None]:
    """Roll the missing initiatives, or all if `afresh`, and return the order.

    Under side initiative, also return which fights have their sides tied.
    """
    rules, everyone = batch.roster.rules, [member.who for member in batch.roster.members]
    sides = initiative_of(rules).by_side
    known = [] if afresh else [who for who in reversed(everyone) if who.initiative is not None]
    rolls: dict[object, Array | int] = {initiative_of(rules).sharing_key(who): who.initiative or 0 for who in known}
    own = {who.id: who.initiative or 0 for who in known}
    level = (replace(who, initiative=0, rank=0 if afresh else who.rank) for who in everyone)
    ties = np.array([batch.places[who] for who in in_order(level, rules)])
    for who in everyone:
        if (key := initiative_of(rules).sharing_key(who)) not in rolls:
            check = initiative_roll(replace(who, surprised=0) if afresh else who, rules)
            table = batch.tables.add_dice(die(6) if sides else d20(check.advantage).plus(check.bonus))
            rolls[key] = batch.tables.entries[table:].take(batch.random.places(len(fights)))
    if sides:
        return _by_sides(batch, fights, ties, rolls[True] - rolls[False])

    keys = np.empty((len(fights), len(everyone)), np.int32)
    for tie, member in enumerate(ties.tolist()):
        who = everyone[member]
        number = own.get(who.id, rolls[initiative_of(rules).sharing_key(who)])
        keys[:, tie] = tie - (np.clip(number, -_HIGHEST, _HIGHEST) << _TIE_BITS)
    keys.sort(axis=1)
    order: Array = (ties * batch.fights).take(keys.T & (1 << _TIE_BITS) - 1)
    order += fights
    return order, None


def rest_of_round(batch: Batch) -> list[int]:
    """Return the members who have yet to act in a round that has begun, the acting ones first."""
    fight = batch.roster.fight
    waiting = [who for who in fight.combatants.values() if fight.acting(who) or who.delaying or who.acted < fight.round]
    waiting = [who for who in waiting if fight.acting(who) or who.turn_spent != fight.round]
    waiting.sort(key=lambda who: not fight.acting(who))
    return [batch.places[who.id] for who in waiting if who.id in batch.places]


def _by_sides(batch: Batch, fights: Array, ties: Array, lead: Array | int) -> tuple[Array, Array]:
    """Return the order under side initiative, and which fights are tied. `ties` has the party first."""
    party = sum(member.who.friendly for member in batch.roster.members)
    first, second = ties[:, None] * batch.fights, np.roll(ties, -party)[:, None] * batch.fights
    tied = np.zeros(batch.fights, bool)
    tied[fights] = lead == 0
    return np.where(lead >= 0, first, second) + fights, tied
