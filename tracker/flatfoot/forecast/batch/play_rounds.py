"""Plays a batch of fights to their ends. Python loops only over rounds, places in the order and attacks."""

import numpy as np

from flatfoot.fight.extra_turns import extra_turns_taken
from flatfoot.fight.state import Question
from flatfoot.forecast.batch.batch_initiative import rest_of_round, turn_order
from flatfoot.forecast.batch.batch_state import AWAY, DEAD, DYING, UP, Batch
from flatfoot.forecast.batch.play_moves import MovePlayer
from flatfoot.forecast.batch.potions_and_morale import MoraleChecks, Potions
from flatfoot.forecast.batch.turn_upkeep import TurnUpkeep
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.rules.initiative_kinds import initiative_of


class RoundPlayer:
    def __init__(self, batch: Batch) -> None:
        self._batch, roster = batch, batch.roster
        self._move_player = MovePlayer(batch)
        self._upkeep = TurnUpkeep(batch, self._move_player)
        self._potions = Potions(batch) if roster.assumptions.heal else None
        self._morale = MoraleChecks(batch) if roster.assumptions.morale else None
        self._legendary_members = [
            n for n, member in enumerate(roster.members) if roster.tactics[member.model].legendary
        ]
        self._members_with_extra_turns = [n for n, m in enumerate(roster.members) if m.who.creature.turns > 1]
        self._fights: Array = np.arange(batch.fights)  # those that were going when the round began
        self._idle: Array | None = None  # by member: surprise costs it this round's turn
        # By cell: if it falls this round it still acts, as the sides are tied.
        self._acts_if_fallen: Array | None = None

    def play(self) -> dict[int, int]:
        """Play every fight to its end, and return how many ended in each round."""
        batch, roster = self._batch, self._batch.roster
        order, tied = turn_order(batch, self._fights)
        ended, last = {}, max(LAST_ROUND, roster.first_round)
        for batch.round in range(roster.first_round, last + 1):
            if initiative_of(roster.rules).rolls_each_round and batch.round > roster.first_round:
                order, tied = turn_order(batch, self._fights, afresh=True)
            self._begin_round(tied)
            if batch.round == roster.fight.round:
                self._finish_round()
            else:
                for actors in order:
                    self._turn(actors)
            self._extra_turns()
            (going,) = batch.going.take(self._fights).nonzero()
            ended[batch.round] = len(self._fights) - len(going) if batch.round < last else len(self._fights)
            if not len(going):
                break
            if len(going) < len(self._fights):
                self._fights, order = self._fights.take(going), order.take(going, axis=1)
        return ended

    def _begin_round(self, tied: Array | None) -> None:
        batch, roster = self._batch, self._batch.roster
        if batch.round == roster.first_round + 1 and roster.rules.flat_footed:
            batch.target_state[:] = batch.target_states.next_round(batch.target_state)
        if batch.round != roster.fight.round:
            self._upkeep.new_round()
        for n, member in enumerate(roster.members):
            if member.arrives == batch.round:
                batch.state[n * batch.fights + self._fights] = UP
                batch.standing.join(n * batch.fights + self._fights)
                if self._morale:
                    self._morale.arrived()
        idle = [m.who.surprised >= batch.round and roster.rules.game.surprise_costs_turn for m in roster.members]
        self._idle = np.array(idle) if any(idle) else None
        if tied is not None:
            under_way = batch.round == roster.fight.round
            fallen = np.array(
                [[under_way and m.who.state == "dead" and m.who.fell == batch.round] for m in roster.members]
            )
            self._acts_if_fallen = (((batch.rows(batch.state) == UP) | fallen) & tied).ravel()

    def _finish_round(self) -> None:
        """Play the rest of the round that the real fight is in."""
        batch, fight = self._batch, self._batch.roster.fight
        for member in rest_of_round(batch):
            who = batch.roster.members[member].who
            begun = who.ticked >= fight.round
            saved = begun and Question("death", who.id) not in fight.questions
            self._turn(member * batch.fights + self._fights, begun=begun, saved=saved)

    def _extra_turns(self) -> None:
        """Play the round's extra turns, which have no upkeep and no death save, at its end."""
        batch, roster = self._batch, self._batch.roster
        for n in self._members_with_extra_turns:
            who = roster.members[n].who
            taken = extra_turns_taken(who, roster.fight) if batch.round == roster.fight.round else 0
            for _ in range(who.creature.turns - 1 - taken):
                self._turn(n * batch.fights + self._fights, begun=True, saved=True)

    def _turn(self, actors: Array, *, begun: bool = False, saved: bool = False) -> None:
        """Play one place in the order. `begun` and `saved` say that its upkeep and its death save are already done."""
        batch, upkeep = self._batch, self._upkeep
        batch.check_cancelled()
        state = self._state(actors)
        idle = None if self._idle is None else self._idle.take(actors // batch.fights)
        if not begun:
            self._begin_turn(actors, idle)
            if upkeep.start_of_turn(actors, state):
                was, state = state, self._state(actors)
                state[(was == UP) & (state == DYING)] = AWAY  # it makes no death save in the turn that it drops
        acts, dying = state == UP, state == DYING
        if self._acts_if_fallen is not None:
            acts |= (state == DEAD) & self._acts_if_fallen.take(actors)
        if idle is not None:
            acts &= ~idle
        acting = actors.compress(acts)
        if self._potions:
            acting = self._potions.give(acting)
        if len(acting):
            self._move_player.act(acting, own_turn=True)
        if not saved and np.count_nonzero(dying):
            upkeep.death_saves(actors.compress(dying))
        upkeep.end_of_turn(actors)
        for member_number in self._legendary_members:
            self._legendary(member_number, actors, acts | dying)
        if self._morale:
            self._morale.roll_where_due()

    def _state(self, actors: Array) -> Array:
        """Return the actors' states, with AWAY for those whose fight has ended."""
        state: Array = self._batch.state.take(actors)
        state *= self._batch.going.take(self._fights).view(np.int8)
        return state

    def _begin_turn(self, actors: Array, idle: Array | None) -> None:
        batch, roster = self._batch, self._batch.roster
        if batch.move_tables.any_defended or (roster.rules.flat_footed and batch.round <= roster.first_round + 1):
            before = batch.target_state.take(actors)
            begun = batch.target_states.begun(before)
            batch.target_state[actors] = (
                begun if idle is None else np.where(idle, batch.target_states.rested(before), begun)
            )
        if self._move_player.exposure:
            self._move_player.exposure.turns[actors] += 1
        self._upkeep.expire(actors, "start")

    def _legendary(self, member_number: int, actors: Array, had_turn: Array) -> None:
        """Let this member take one legendary action, in the fights where another has just had a turn."""
        batch = self._batch
        if batch.roster.members[member_number].who.surprised < batch.round:
            cells = member_number * batch.fights + self._fights
            cells = cells.compress(had_turn & (cells != actors) & (self._state(cells) == UP))
            if len(cells):
                self._move_player.act(cells, own_turn=False)
