"""What happens by itself at the start and end of a turn, in every fight of a batch at once."""

import numpy as np

from flatfoot.forecast.batch.batch_state import DEAD, DYING, STABLE, UP, Batch
from flatfoot.forecast.batch.play_moves import MovePlayer
from flatfoot.forecast.lookup.actor_states import FAILURE, GETS_UP, SUCCESS, TWO_FAILURES
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Edge
from flatfoot.rules.features.common_rules import outcomes_at, regeneration_in
from flatfoot.rules.features.outcomes import RegainHitPoints, TakeDamage


class TurnUpkeep:
    def __init__(self, batch: Batch, move_player: MovePlayer) -> None:
        self._batch, self._move_player = batch, move_player
        members = batch.roster.members
        active_effects = [
            (bearer, n, e) for bearer, member in enumerate(members) for n, e in enumerate(member.who.effects)
        ]
        self._timed = [(bearer, n, effect.ends) for bearer, n, effect in active_effects if effect.ends]
        self._saved = sorted({n for _, n, effect in active_effects if effect.save})
        self._harmful = sorted(
            {n for _, n, effect in active_effects if outcomes_at(effect.rules, "turn-start", TakeDamage)}
        )
        self._healing = [n for n, member in enumerate(members) if _heals(member.who)]

    def new_round(self) -> None:
        """End the effects that are due and whose anchor is not in the forecast."""
        batch = self._batch
        for bearer, effect, ends in self._timed:
            if ends.anchor not in batch.places and self._due(ends.round):
                batch.end_effect(bearer * batch.fights + np.arange(batch.fights), effect)

    def expire(self, actors: Array, edge: Edge) -> None:
        """End the effects that last until this edge of these actors' turns, whether or not the actors can act."""
        batch = self._batch
        for bearer, effect, ends in self._timed:
            if ends.anchor in batch.places and ends.edge == edge and self._due(ends.round):
                anchor = batch.places[ends.anchor]
                reached = actors.compress(actors // batch.fights == anchor)
                batch.end_effect(reached + (bearer - anchor) * batch.fights, effect)

    def start_of_turn(self, actors: Array, state: Array) -> bool:
        """Apply recharges, ongoing damage and healing, and return whether anyone may have dropped or got up."""
        batch = self._batch
        if batch.actor_states.any_regained:
            self._recharge(actors.take(batch.among(actors, batch.actor_states.changing)))
        for effect in self._harmful:
            up = actors.compress((state == UP) & (batch.state.take(actors) == UP))
            moves = batch.actor_states.harm[effect](batch.actor_state.take(up))
            if moves.any():
                self._move_player.force_save(moves.compress(moves > 0), up.compress(moves > 0))
        healing = actors.take(batch.among(actors, self._healing))
        if len(healing):
            now = batch.state.take(healing) * batch.going.take(healing % batch.fights)
            self._regenerate(healing.compress((now == UP) | (now == DYING)))
        return bool(len(healing) or self._harmful)

    def end_of_turn(self, actors: Array) -> None:
        batch = self._batch
        self.expire(actors, "end")
        for effect in self._saved:
            passed = batch.random.places(len(actors)) < batch.actor_states.save_ends[effect](
                batch.actor_state.take(actors)
            )
            batch.end_effect(actors.compress(passed), effect)

    def death_saves(self, dying: Array) -> None:
        batch = self._batch
        result = batch.roll(batch.actor_states.death_save(batch.actor_state.take(dying)))
        successes = batch.successes.take(dying) + (result == SUCCESS)
        failures = batch.failures.take(dying) + (result <= FAILURE) + (result == TWO_FAILURES)
        batch.successes[dying], batch.failures[dying] = successes, failures
        batch.state[dying.compress(successes >= 3)] = STABLE
        batch.state[dying.compress(failures >= 3)] = DEAD
        risen = dying.compress(result == GETS_UP)
        if len(risen):
            batch.heal(risen, np.ones(len(risen), np.int32))

    def _due(self, round_number: int) -> bool:
        """Return whether an effect that ends in that round ends now.

        The round after counts too, since a forecast can start past the anchor's place.
        """
        return round_number <= self._batch.round <= max(round_number, self._batch.roster.first_round) + 1

    def _recharge(self, cells: Array) -> None:
        batch, actor_states = self._batch, self._batch.actor_states
        if len(cells):
            actor_state = actor_states.refilled(batch.actor_state.take(cells))
            for recharged in actor_states.recharged:
                actor_state = recharged(actor_state, batch.random.below(np.full(len(cells), 6)))
            batch.actor_state[cells] = actor_state

    def _regenerate(self, cells: Array) -> None:
        batch = self._batch
        actor_state = batch.actor_state.take(cells)
        amounts = batch.actor_states.regenerates(actor_state) * ~batch.regeneration_blocked.take(cells)
        if batch.actor_states.any_effects:
            amounts += batch.roll(batch.actor_states.effect_healing(actor_state))
        batch.regeneration_blocked[cells] = False
        (healed,) = (amounts > 0).nonzero()
        if len(healed):
            batch.heal(cells.take(healed), amounts.take(healed))


def _heals(who: Combatant) -> bool:
    return any(regeneration_in(action.rules).amount for action in who.creature.actions) or any(
        outcomes_at(effect.rules, "turn-start", RegainHitPoints) for effect in who.effects
    )
