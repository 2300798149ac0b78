"""Plays a block of fights to their ends. Python loops only over rounds, places in the order and attacks."""

import numpy as np

from flatfoot.fight.state import Question
from flatfoot.forecast.batch.batch_initiative import rest_of_round, turn_order
from flatfoot.forecast.batch.batch_state import DEAD, DYING, UP, Block
from flatfoot.forecast.batch.play_moves import Strikes
from flatfoot.forecast.batch.potions_and_morale import Nerve, Potions
from flatfoot.forecast.batch.turn_upkeep import Upkeep
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.result import LAST_ROUND


class Rounds:
    def __init__(self, block: Block) -> None:
        self._block, roster = block, block.roster
        self._strikes = Strikes(block)
        self._upkeep = Upkeep(block, self._strikes)
        self._potions = Potions(block) if roster.assumptions.heal else None
        self._nerve = Nerve(block) if roster.assumptions.morale else None
        self._legends = [n for n, member in enumerate(roster.members) if roster.tactics[member.model].legendary]
        self._fights: Array = np.arange(block.fights)  # those that were going when the round began
        self._idle: Array | None = None  # by member: surprise costs it this round's turn
        self._doomed: Array | None = None  # by cell: if it falls this round it still strikes, as the sides are tied

    def play(self) -> dict[int, int]:
        """How many fights ended in each round."""
        block, roster = self._block, self._block.roster
        order, tied = turn_order(block, self._fights)
        ended, last = {}, max(LAST_ROUND, roster.first_round)
        for block.round in range(roster.first_round, last + 1):
            if tied is not None and block.round > roster.first_round:
                order, tied = turn_order(block, self._fights, afresh=True)
            self._begin_round(tied)
            if block.round == roster.fight.round:
                self._finish_round()
            else:
                for actors in order:
                    self._turn(actors)
            (going,) = block.going.take(self._fights).nonzero()
            ended[block.round] = len(self._fights) - len(going) * (block.round < last)
            if not len(going):
                break
            if len(going) < len(self._fights):
                self._fights, order = self._fights.take(going), order.take(going, axis=1)
        return ended

    def _begin_round(self, tied: Array | None) -> None:
        block, roster = self._block, self._block.roster
        if block.round == roster.first_round + 1 and roster.rules.flat_footed:
            block.stance[:] = block.stances.next_round(block.stance)
        if block.round != roster.fight.round:
            self._upkeep.new_round()
        for n, member in enumerate(roster.members):
            if member.arrives == block.round:
                block.state[n * block.fights + self._fights] = UP
                block.lines.join(n * block.fights + self._fights)
                if self._nerve:
                    self._nerve.arrived()
        idle = [m.who.surprised >= block.round and roster.rules.game.surprise_costs_turn for m in roster.members]
        self._idle = np.array(idle) if any(idle) else None
        if tied is not None:
            struck = block.round == roster.fight.round
            fallen = np.array(
                [[struck and m.who.state == "dead" and m.who.fell == block.round] for m in roster.members]
            )
            self._doomed = (((block.rows(block.state) == UP) | fallen) & tied).ravel()

    def _finish_round(self) -> None:
        block, fight = self._block, self._block.roster.fight
        for member in rest_of_round(block):
            who = block.roster.members[member].who
            begun = who.ticked >= fight.round
            saved = begun and Question("death", who.id) not in fight.questions
            self._turn(member * block.fights + self._fights, begun=begun, saved=saved)

    def _turn(self, actors: Array, *, begun: bool = False, saved: bool = False) -> None:
        """One place in the order. `begun` and `saved` say that its upkeep and its death save are already done."""
        block, upkeep = self._block, self._upkeep
        block.check()
        state = self._state(actors)
        idle = None if self._idle is None else self._idle.take(actors // block.fights)
        if not begun:
            self._begin_turn(actors, idle)
            if upkeep.start_of_turn(actors, state):
                was, state = state, self._state(actors)
                state[(was == UP) & (state == DYING)] = 0
        acts, dying = state == UP, state == DYING
        if self._doomed is not None:
            acts |= (state == DEAD) & self._doomed.take(actors)
        if idle is not None:
            acts &= ~idle
        acting = actors.compress(acts)
        if self._potions:
            acting = self._potions.give(acting)
        if len(acting):
            self._strikes.act(acting, own_turn=True)
        if not saved and np.count_nonzero(dying):
            upkeep.death_saves(actors.compress(dying))
        upkeep.end_of_turn(actors)
        for legend in self._legends:
            self._legendary(legend, actors, acts | dying)
        if self._nerve:
            self._nerve.check()

    def _state(self, actors: Array) -> Array:
        """Nobody is there in a fight that has ended."""
        state: Array = self._block.state.take(actors)
        state *= self._block.going.take(self._fights).view(np.int8)
        return state

    def _begin_turn(self, actors: Array, idle: Array | None) -> None:
        block, roster = self._block, self._block.roster
        if block.blows.any_defended or (roster.rules.flat_footed and block.round <= roster.first_round + 1):
            before = block.stance.take(actors)
            begun = block.stances.begun(before)
            block.stance[actors] = begun if idle is None else np.where(idle, block.stances.rested(before), begun)
        if self._strikes.exposure:
            self._strikes.exposure.turns[actors] += 1
        self._upkeep.expire(actors, "start")

    def _legendary(self, legend: int, actors: Array, had_turn: Array) -> None:
        """One legendary action after each turn of another."""
        block = self._block
        if block.roster.members[legend].who.surprised < block.round:
            cells = legend * block.fights + self._fights
            cells = cells.compress(had_turn & (cells != actors) & (self._state(cells) == UP))
            if len(cells):
                self._strikes.act(cells, own_turn=False)
