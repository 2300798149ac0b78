"""Makes attacks and forces saves, in every fight of a batch at once."""

import numpy as np

from flatfoot.forecast.batch.batch_attrition import Exposure, PendingDamage
from flatfoot.forecast.batch.batch_state import UP, Batch
from flatfoot.forecast.lookup.outcome_spreads import BLOCKS_REGENERATION, CRIT, EXPOSES, FLAG_BITS, HIT, MARKS
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.armor.systems.registry import system_of

_NEARLY_ALL = 0.75


class MovePlayer:
    def __init__(self, batch: Batch) -> None:
        self._batch, rules = batch, batch.roster.rules
        self._weakest = batch.roster.assumptions.targets == "weakest"
        self._pending = PendingDamage(batch) if system_of(rules).defers(rules) else None
        self.exposure = Exposure(batch) if system_of(rules).exposes(rules) else None

    def act(self, actors: Array, *, own_turn: bool) -> None:
        """Make each actor's moves for its turn, or for one legendary action."""
        batch, actor_states = self._batch, self._batch.actor_states
        actor_state, foes = batch.actor_state.take(actors).astype(np.intp), batch.standing.foes(actors)
        pending = self._pending if own_turn else None
        for n, step in enumerate(actor_states.steps[own_turn]):
            batch.check_cancelled()
            count = batch.standing.count.take(foes)
            moves = step(actor_state)
            moves *= count > 0
            if not n and len(some := batch.among(actors, actor_states.changing)):
                some = some.compress(moves.take(some) != 0)
                batch.set_actor_state(actors.take(some), actor_states.after[own_turn](actor_state.take(some)))
            if not self._step(actors, foes, count, moves, pending):
                break
        if pending:
            pending.settle()

    def force_save(self, moves: Array, targets: Array, places: Array | None = None) -> None:
        """Roll the targets' saves and apply the damage.

        `places` in the tables, which run from the least damage up, stand for the roll that an area shares.
        """
        batch = self._batch
        tables = batch.move_tables.saved(moves, batch.target_state.take(targets), batch.random.places(len(moves)))
        self._apply_damage(
            targets, batch.roll(tables) if places is None else batch.tables.entries.take(tables + places)
        )

    def _step(self, actors: Array, foes: Array, count: Array, moves: Array, pending: PendingDamage | None) -> bool:
        """Make one move for each actor, and return whether anyone had a move to make."""
        others = (moves < 0).nonzero()[0] if self._batch.actor_states.any_saves else moves[:0]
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

    def _attack(self, actors: Array, foes: Array, count: Array, moves: Array, pending: PendingDamage | None) -> None:
        batch, standing = self._batch, self._batch.standing
        targets = (
            standing.weakest(foes, batch.hp, 1)[0] if self._weakest else standing.anyone(foes, count, batch.random)
        )
        attacked_state = target_state = batch.target_state.take(targets)
        if self.exposure:
            attacked_state = np.where(
                self.exposure.holds(targets), batch.target_states.exposed(target_state), target_state
            )
        places = batch.move_tables.attack(moves, attacked_state)
        places += batch.random.places(len(places))
        entries = batch.tables.entries.take(places)
        if batch.move_tables.any_defended:
            batch.target_state[targets] = batch.move_tables.defended(moves, target_state)
        if batch.roster.rules.wear:
            (marked,) = (entries & MARKS != 0).nonzero()
            cells = targets.take(marked)
            batch.target_state[cells] = batch.target_states.marked(
                entries.take(marked) & CRIT, batch.target_state.take(cells)
            )
        if self.exposure:
            (hit,) = (entries & EXPOSES != 0).nonzero()
            self.exposure.begin(targets.take(hit), actors.take(hit))
        self._apply_damage(targets, entries, pending)
        if batch.actor_states.any_follow_ups:
            following = batch.actor_states.follow_up(moves)
            (hit,) = ((following > 0) & (entries & HIT != 0) & (batch.state.take(targets) == UP)).nonzero()
            if len(hit):
                self.force_save(following.take(hit), targets.take(hit))

    def _area(self, foes: Array, count: Array, moves: Array) -> None:
        batch, standing = self._batch, self._batch.standing
        reach = np.minimum(batch.actor_states.reach(moves), count)
        reached = [(reach > n).nonzero()[0] for n in range(reach.max())]
        if self._weakest:
            ranked = standing.weakest(foes, batch.hp, len(reached))
            targets = [row.take(some) for row, some in zip(ranked, reached, strict=True)]
        else:
            targets = [standing.another(foes.take(some), n, batch.random) for n, some in enumerate(reached)]
        places = batch.random.places(len(moves))
        for some, cells in zip(reached, targets, strict=True):
            self.force_save(moves.take(some), cells, places.take(some))

    def _apply_damage(self, targets: Array, entries: Array, pending: PendingDamage | None = None) -> None:
        batch = self._batch
        if batch.move_tables.any_regeneration_stoppable:
            batch.regeneration_blocked[targets.compress(entries & BLOCKS_REGENERATION != 0)] = True
        if pending:
            pending.add(targets, entries)
        else:
            batch.lose(targets, entries >> FLAG_BITS)
