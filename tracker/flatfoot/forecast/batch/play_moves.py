"""Making moves, in every fight of a block at once."""

import numpy as np

from flatfoot.forecast.batch.batch_attrition import Exposure, Pending
from flatfoot.forecast.batch.batch_state import UP, Block
from flatfoot.forecast.lookup.outcome_spreads import CRIT, EXPOSES, FLAG_BITS, HIT, MARKS, SCORCHES
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.armor.systems.registry import system_of

_NEARLY_ALL = 0.75


class Strikes:
    def __init__(self, block: Block) -> None:
        self._block, rules = block, block.roster.rules
        self._weakest = block.roster.assumptions.targets == "weakest"
        self._pending = Pending(block) if system_of(rules).defers(rules) else None
        self.exposure = Exposure(block) if system_of(rules).exposes(rules) else None

    def act(self, actors: Array, *, own_turn: bool) -> None:
        block, poises = self._block, self._block.poises
        poise, foes = block.poise.take(actors).astype(np.intp), block.lines.foes(actors)
        pending = self._pending if own_turn else None
        for n, step in enumerate(poises.steps[own_turn]):
            block.check()
            count = block.lines.count.take(foes)
            moves = step(poise)
            moves *= count > 0
            if not n and len(some := block.among(actors, poises.changing)):
                some = some.compress(moves.take(some) != 0)
                block.set_poise(actors.take(some), poises.after[own_turn](poise.take(some)))
            if not self._step(actors, foes, count, moves, pending):
                break
        if pending:
            pending.settle()

    def force_save(self, moves: Array, targets: Array, places: Array | None = None) -> None:
        """`places` in the tables, which run from the least damage up, stand for the roll that an area shares."""
        block = self._block
        tables = block.blows.saved(moves, block.stance.take(targets), block.luck.places(len(moves)))
        self._land(targets, block.roll(tables) if places is None else block.tables.entries.take(tables + places))

    def _step(self, actors: Array, foes: Array, count: Array, moves: Array, pending: Pending | None) -> bool:
        """Says whether anyone had a move to make."""
        others = (moves < 0).nonzero()[0] if self._block.poises.any_saves else moves[:0]
        attacking = moves > 0
        attacks, saves = np.count_nonzero(attacking), -moves.take(others)
        # Move 0 does nothing, and a few of those cost less than picking out the rest.
        if attacks > _NEARLY_ALL * len(moves):
            moves.put(others, 0)
            self._attack(actors, foes, count, moves, pending)
        elif attacks:
            (some,) = attacking.nonzero()
            self._attack(actors.take(some), foes.take(some), count.take(some), moves.take(some), pending)
        if len(others):
            self._area(foes.take(others), count.take(others), saves)
        return bool(attacks or len(others))

    def _attack(self, actors: Array, foes: Array, count: Array, moves: Array, pending: Pending | None) -> None:
        block, lines = self._block, self._block.lines
        targets = lines.weakest(foes, block.hp, 1)[0] if self._weakest else lines.anyone(foes, count, block.luck)
        met = stance = block.stance.take(targets)
        if self.exposure:
            met = np.where(self.exposure.holds(targets), block.stances.exposed(stance), stance)
        places = block.blows.attack(moves, met)
        places += block.luck.places(len(places))
        entries = block.tables.entries.take(places)
        if block.blows.any_defended:
            block.stance[targets] = block.blows.defended(moves, stance)
        if block.roster.rules.wear:
            (marked,) = (entries & MARKS != 0).nonzero()
            cells = targets.take(marked)
            block.stance[cells] = block.stances.marked(entries.take(marked) & CRIT, block.stance.take(cells))
        if self.exposure:
            (hit,) = (entries & EXPOSES != 0).nonzero()
            self.exposure.begin(targets.take(hit), actors.take(hit))
        self._land(targets, entries, pending)
        if block.poises.any_follow_ups:
            following = block.poises.follow_up(moves)
            (hit,) = ((following > 0) & (entries & HIT != 0) & (block.state.take(targets) == UP)).nonzero()
            if len(hit):
                self.force_save(following.take(hit), targets.take(hit))

    def _area(self, foes: Array, count: Array, moves: Array) -> None:
        block, lines = self._block, self._block.lines
        reach = np.minimum(block.poises.reach(moves), count)
        reached = [(reach > n).nonzero()[0] for n in range(reach.max())]
        if self._weakest:
            ranked = lines.weakest(foes, block.hp, len(reached))
            targets = [row.take(some) for row, some in zip(ranked, reached, strict=True)]
        else:
            targets = [lines.another(foes.take(some), n, block.luck) for n, some in enumerate(reached)]
        places = block.luck.places(len(moves))
        for some, cells in zip(reached, targets, strict=True):
            self.force_save(moves.take(some), cells, places.take(some))

    def _land(self, targets: Array, entries: Array, pending: Pending | None = None) -> None:
        block = self._block
        if block.blows.any_scorching:
            block.regeneration_blocked[targets.compress(entries & SCORCHES != 0)] = True
        if pending:
            pending.add(targets, entries)
        else:
            block.lose(targets, entries >> FLAG_BITS)
