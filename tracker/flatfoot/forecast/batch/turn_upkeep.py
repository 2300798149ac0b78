"""What happens by itself at the edges of a turn, in every fight of a block at once."""

import numpy as np

from flatfoot.forecast.batch.batch_state import DEAD, DYING, STABLE, UP, Block
from flatfoot.forecast.batch.play_moves import Strikes
from flatfoot.forecast.lookup.actor_states import FAILURE, GETS_UP, SUCCESS, TWO_FAILURES
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Edge


class Upkeep:
    def __init__(self, block: Block, strikes: Strikes) -> None:
        self._block, self._strikes = block, strikes
        members = block.roster.members
        active_effects = [
            (bearer, n, e) for bearer, member in enumerate(members) for n, e in enumerate(member.who.effects)
        ]
        self._timed = [(bearer, n, effect.ends) for bearer, n, effect in active_effects if effect.ends]
        self._saved = sorted({n for _, n, effect in active_effects if effect.save})
        self._harmful = sorted({n for _, n, effect in active_effects if effect.harm})
        self._healing = [n for n, member in enumerate(members) if _heals(member.who)]

    def new_round(self) -> None:
        block = self._block
        for bearer, effect, ends in self._timed:
            if ends.anchor not in block.places and self._due(ends.round):
                block.end_effect(bearer * block.fights + np.arange(block.fights), effect)

    def expire(self, actors: Array, edge: Edge) -> None:
        """These places in the order have come up, whether or not anyone there can act."""
        block = self._block
        for bearer, effect, ends in self._timed:
            if ends.anchor in block.places and ends.edge == edge and self._due(ends.round):
                anchor = block.places[ends.anchor]
                reached = actors.compress(actors // block.fights == anchor)
                block.end_effect(reached + (bearer - anchor) * block.fights, effect)

    def start_of_turn(self, actors: Array, state: Array) -> bool:
        """Says whether anyone may have dropped or risen."""
        block = self._block
        if block.poises.any_regained:
            self._recharge(actors.take(block.among(actors, block.poises.changing)))
        for effect in self._harmful:
            up = actors.compress((state == UP) & (block.state.take(actors) == UP))
            moves = block.poises.harm[effect](block.poise.take(up))
            if moves.any():
                self._strikes.force_save(moves.compress(moves > 0), up.compress(moves > 0))
        healing = actors.take(block.among(actors, self._healing))
        if len(healing):
            now = block.state.take(healing) * block.going.take(healing % block.fights)
            self._regenerate(healing.compress((now == UP) | (now == DYING)))
        return bool(len(healing) or self._harmful)

    def end_of_turn(self, actors: Array) -> None:
        block = self._block
        self.expire(actors, "end")
        for effect in self._saved:
            passed = block.luck.places(len(actors)) < block.poises.shakes_off[effect](block.poise.take(actors))
            block.end_effect(actors.compress(passed), effect)

    def death_saves(self, dying: Array) -> None:
        block = self._block
        result = block.roll(block.poises.death_save(block.poise.take(dying)))
        successes = block.successes.take(dying) + (result == SUCCESS)
        failures = block.failures.take(dying) + (result <= FAILURE) + (result == TWO_FAILURES)
        block.successes[dying], block.failures[dying] = successes, failures
        block.state[dying.compress(successes >= 3)] = STABLE
        block.state[dying.compress(failures >= 3)] = DEAD
        risen = dying.compress(result == GETS_UP)
        if len(risen):
            block.heal(risen, np.ones(len(risen), np.int32))

    def _due(self, round_number: int) -> bool:
        """The round after is looked at too, since a forecast can start past the anchor's place."""
        return round_number <= self._block.round <= max(round_number, self._block.roster.first_round) + 1

    def _recharge(self, cells: Array) -> None:
        block, poises = self._block, self._block.poises
        if len(cells):
            poise = poises.refilled(block.poise.take(cells))
            for recharged in poises.recharged:
                poise = recharged(poise, block.luck.below(np.full(len(cells), 6)))
            block.poise[cells] = poise

    def _regenerate(self, cells: Array) -> None:
        block = self._block
        poise = block.poise.take(cells)
        amounts = block.poises.regenerates(poise) * ~block.regeneration_blocked.take(cells)
        if block.poises.any_effects:
            amounts += block.roll(block.poises.mends(poise))
        block.regeneration_blocked[cells] = False
        (healed,) = (amounts > 0).nonzero()
        if len(healed):
            block.heal(cells.take(healed), amounts.take(healed))


def _heals(who: Combatant) -> bool:
    return any(action.regenerates for action in who.creature.actions) or any(effect.healing for effect in who.effects)
