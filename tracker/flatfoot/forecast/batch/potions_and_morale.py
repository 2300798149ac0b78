"""The two optional assumptions: characters heal the dying, and enemies check morale."""

import numpy as np

from flatfoot.fight.combat.morale import morale_score
from flatfoot.forecast.batch.batch_state import AWAY, DEAD, DYING, UP, Block
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.policy.tactics import POTION
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.dice import parse_dice


class Potions:
    def __init__(self, block: Block) -> None:
        self._block, members = block, block.roster.members
        self._held = block.cells((member.who.character and member.who.friendly for member in members), bool)
        self._party = np.array([n for n, member in enumerate(members) if member.who.friendly]) * block.fights
        self._table = block.tables.add_dice(system_of(block.roster.rules).healing(parse_dice(POTION)))

    def give(self, actors: Array) -> Array:
        """Returns those who still have their turn."""
        block = self._block
        (holding,) = self._held.take(actors).nonzero()
        holders = actors.take(holding)
        party = self._party[:, None] + holders % block.fights
        dying = block.state.take(party) == DYING
        (giving,) = (dying.any(axis=0) & (block.poises.able(block.poise.take(holders)) > 0)).nonzero()
        if not len(giving):
            return actors
        block.heal(party[dying[:, giving].argmax(axis=0), giving], block.roll(np.full(len(giving), self._table)))
        self._held[holders.take(giving)] = False
        return np.delete(actors, holding.take(giving))


class Nerve:
    """One roll for all the enemies at their first death, and one when half of them are down."""

    def __init__(self, block: Block) -> None:
        self._block, roster = block, block.roster
        self._enemies = [(n, member) for n, member in enumerate(roster.members) if not member.who.friendly]
        self._table = block.tables.add_dice(parse_dice("2d6"))
        self._rows = np.array([n for n, _ in self._enemies])[:, None] * block.fights
        self._standing = block.lines.count[block.fights :]
        self._seen = self._standing.copy()
        self._checked = np.repeat(self._causes(np.arange(1)), block.fights, axis=1)

    def check(self) -> None:
        block = self._block
        (fights,) = ((self._standing < self._seen) & block.going).nonzero()
        causes = self._causes(fights)
        morale_causes = fights.compress((causes & ~self._checked[:, fights]).any(axis=0))
        self._checked[:, fights] |= causes
        if len(morale_causes):
            rolled = block.roll(np.full(len(morale_causes), self._table))
            for n, member in self._enemies:
                cells = n * block.fights + morale_causes.compress(rolled > morale_score(member.who))
                cells = cells.compress(block.state.take(cells) == UP)
                block.state[cells] = AWAY
                block.leave(cells)
        self._seen[:] = self._standing

    def arrived(self) -> None:
        self._seen[:] = self._standing

    def _causes(self, fights: Array) -> Array:
        come = sum(member.arrives <= self._block.round for _, member in self._enemies)
        death = (self._block.state.take(self._rows + fights) == DEAD).any(axis=0)
        standing = self._standing.take(fights)
        return np.array([death, (2 * standing <= come) & (standing > 0)])
