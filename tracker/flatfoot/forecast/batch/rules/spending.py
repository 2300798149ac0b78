"""What entries cost in many fights, and what the start of a turn gives back."""

from collections.abc import Sequence

import numpy as np

from flatfoot.fight.effects.limited_uses import REACTION, key_of, recharging
from flatfoot.forecast.batch.state.arrays import Array, Values
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.statuses import Kind
from flatfoot.forecast.policy.moves import Cost
from flatfoot.rules.dice import die
from flatfoot.rules.held_rules import once_key


def can_pay(fights: Fights, kind: Kind, costs: Sequence[Cost], cells: Array, *, is_rescue: bool = False) -> Values:
    """Return where enough is left. The party keeps back what its budget says, but for a rescue."""
    found: Values = True
    for cost in costs:
        kept: Values = 0
        if kind.who.friendly and fights.known.roster.assumptions.thrifty and not is_rescue:
            budget, members = fights.known.roster.budget, fights.statuses.members
            kept = np.array([budget.kept(cost, who.spent.get(cost.key, 0)) for who in members])[fights.row_of(cells)]
        found = found & fights.has_left(cost.key, cells, cost.most - cost.amount - kept)
    return found


def spend(fights: Fights, costs: Sequence[Cost], cells: Array) -> None:
    for cost in costs:
        fights.spend(cost.key, cells, cost.amount)


def renew_for_a_turn(fights: Fights, cells: Array) -> None:
    """Make what holds once a turn ready again for everyone in these fights."""
    for key, spent in fights.spent.items():
        if key.startswith(once_key("turn")):
            spent.reshape(-1, fights.width)[:, fights.fight_of(cells)] = 0


def renew_for_a_round(fights: Fights, kind: Kind, cells: Array) -> None:
    """Give back the reaction and what holds once a round, and roll to recharge."""
    for key, spent in fights.spent.items():
        if key == REACTION or key.startswith(once_key("round")):
            spent[cells] = 0
    for action in fights.known.once(("recharging", kind), lambda: recharging(kind.who)):
        if key_of(action) in fights.spent:
            fights.spent[key_of(action)][cells] *= fights.luck.roll(die(6), len(cells)) < action.recharge
