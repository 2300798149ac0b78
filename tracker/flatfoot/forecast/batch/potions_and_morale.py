"""The two optional assumptions: characters heal the dying, and enemies check morale."""

import numpy as np

from flatfoot.fight.damage.morale import morale_score
from flatfoot.forecast.batch.batch_state import AWAY, DEAD, DYING, UP, Batch
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.policy.tactics import POTION
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.dice import parse_dice


class Potions:
    """Each character has one potion, and spends a turn to give it to a dying ally."""

    def __init__(self, batch: Batch) -> None:
        self._batch, members = batch, batch.roster.members
        self._held = batch.cells((member.who.character and member.who.friendly for member in members), bool)
        self._party = np.array([n for n, member in enumerate(members) if member.who.friendly]) * batch.fights
        self._table = batch.tables.add_dice(system_of(batch.roster.rules).healing(parse_dice(POTION)))

    def give(self, actors: Array) -> Array:
        """Give potions where someone is dying, and return the actors who still have their turn."""
        batch = self._batch
        (holding,) = self._held.take(actors).nonzero()
        holders = actors.take(holding)
        party = self._party[:, None] + holders % batch.fights
        dying = batch.state.take(party) == DYING
        (giving,) = (dying.any(axis=0) & (batch.actor_states.able(batch.actor_state.take(holders)) > 0)).nonzero()
        if not len(giving):
            return actors
        batch.heal(party[dying[:, giving].argmax(axis=0), giving], batch.roll(np.full(len(giving), self._table)))
        self._held[holders.take(giving)] = False
        return np.delete(actors, holding.take(giving))


class MoraleChecks:
    """Rolls morale for all the enemies at once: at their first death, and when half of them are down."""

    def __init__(self, batch: Batch) -> None:
        self._batch, roster = batch, batch.roster
        self._enemies = [(n, member) for n, member in enumerate(roster.members) if not member.who.friendly]
        self._table = batch.tables.add_dice(parse_dice("2d6"))
        self._rows = np.array([n for n, _ in self._enemies])[:, None] * batch.fights
        self._standing = batch.standing.count[batch.fights :]
        self._seen = self._standing.copy()
        self._checked = np.repeat(self._causes(np.arange(1)), batch.fights, axis=1)

    def roll_where_due(self) -> None:
        batch = self._batch
        (fights,) = ((self._standing < self._seen) & batch.going).nonzero()
        causes = self._causes(fights)
        morale_causes = fights.compress((causes & ~self._checked[:, fights]).any(axis=0))
        self._checked[:, fights] |= causes
        if len(morale_causes):
            rolled = batch.roll(np.full(len(morale_causes), self._table))
            for n, member in self._enemies:
                cells = n * batch.fights + morale_causes.compress(rolled > morale_score(member.who, batch.roster.rules))
                cells = cells.compress(batch.state.take(cells) == UP)
                batch.state[cells] = AWAY
                batch.leave(cells)
        self._seen[:] = self._standing

    def arrived(self) -> None:
        """Count a wave that has just come among the standing enemies."""
        self._seen[:] = self._standing

    def _causes(self, fights: Array) -> Array:
        """Return two rows of flags for these fights: an enemy has died, and half of the enemies are down."""
        come = sum(member.arrives <= self._batch.round for _, member in self._enemies)
        death = (self._batch.state.take(self._rows + fights) == DEAD).any(axis=0)
        standing = self._standing.take(fights)
        return np.array([death, (2 * standing <= come) & (standing > 0)])
