"""Plays a batch of fights to their ends.

The fights do not keep in step. Each waits at its next place in the order, and one pass plays all those that wait for
the same thing, such as the turn of a goblin.
"""

from collections.abc import Callable

import numpy as np

from flatfoot.forecast.batch.choices import goes_on, play_phase, strikes_back
from flatfoot.forecast.batch.order import has_passed, places_of, rolled_order
from flatfoot.forecast.batch.rules.effects import end_from, make_immune, note_giving, set_facts, set_timer
from flatfoot.forecast.batch.state.arrays import Array, Numbered, where
from flatfoot.forecast.batch.state.fights import Fights, Known
from flatfoot.forecast.batch.state.statuses import ALIVE, DYING, PRESENT, SURPRISED, Kind, Slot
from flatfoot.forecast.batch.turns import act, begin_turn, check_morale, end_turn, pass_edge, take_legendary_actions
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.forecast.totals import CharacterSums, Sums
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp
from flatfoot.rules.initiative_kinds import initiative_of

_OVER = 255


class BatchPlayer:
    def __init__(self, known: Known, count: int) -> None:
        self._known, self._fights = known, Fights(known, count)
        self._start, self._by_side = known.roster.fight, initiative_of(known.rules).by_side
        self._places = places_of(known)
        kinds = known.statuses.kind_of_row
        self._passes = Numbered[tuple[str, Kind]]()
        passes = [self._passes.number((place.what, kinds[place.row])) for place in self._places]
        self._pass_of = np.array(passes, np.uint8 if len(passes) < _OVER else np.int16)
        self._first_cell = np.array([place.row << self._fights.shift for place in self._places])
        self._is_turn = np.array([place.what in ("turn", "extra turn") for place in self._places])
        self._has_passed = np.array([bool(self._start.round) and has_passed(known, place) for place in self._places])
        self._order = np.zeros((count, len(self._places)), np.int16)
        self._position = np.arange(count) * len(self._places) - 1  # in the flat order
        self._cell = np.zeros(count, np.intp)  # of the place that each fight waits at
        self._waits_for = np.zeros(count, self._pass_of.dtype)
        self._over = max(_OVER, len(passes))
        self._has_legends = any("legendary" in kind.plan.options for kind in known.statuses.kinds)
        self._ended = np.full(count, -1)  # the cell whose turn was the last to begin
        self._rounds_ends: list[tuple[int, Slot, Array]] = []  # effects that end as a round starts

    def play(self, check_cancelled: Callable[[], None]) -> Sums:
        fights = self._fights
        self._advance(self._open())
        while True:
            check_cancelled()
            waiting = [np.count_nonzero(self._waits_for == n) for n in range(len(self._passes.things))]
            if not any(waiting):
                return self._sums()
            number = waiting.index(max(waiting))
            which = where(self._waits_for == number)
            self._play_pass(*self._passes.things[number], which)
            self._waits_for[which] = self._over
            self._advance(which.take(where(fights.is_on.take(which))))

    def _open(self) -> Array:
        """Set each fight going, and return those that are not over at once."""
        fights, start, which = self._fights, self._start, np.arange(self._fights.count)
        for row, who in enumerate(self._known.statuses.members):
            for effect in who.effects:
                self._copy_effect(fights.cells(row), effect)
        fights.settle()
        if self._known.roster.assumptions.morale:
            check_morale(fights, which, rolls=False)
        self._order[:] = rolled_order(fights, self._places, which, afresh=False)
        if not start.round:
            self._new_round(which[fights.is_on])
        elif start.turn in self._known.statuses.row_of_id:
            row = self._known.statuses.row_of_id[start.turn]
            kind, cells = self._known.statuses.kind_of_row[row], fights.cells(row)
            fights.turn[:] = self._ended[:] = cells
            if self._by_side:
                fights.counter("may act", bool)[:] = ~fights.has(SURPRISED, np.arange(fights.size))
            if not start.is_sides_turn:
                self._act_and_end(kind, cells, ~fights.has(SURPRISED, cells))
        self._waits_for[:] = self._over
        return where(fights.is_on)

    def _copy_effect(self, cells: Array, effect: Effect) -> None:
        """Put what a status leaves out of an effect that is in force at the start into the arrays."""
        fights, statuses, start = self._fights, self._known.statuses, self._start
        row = statuses.row_of_id.get(effect.holder or effect.source or 0)
        givers = cells if row is None else fights.cells(row)
        if effect.immunity:
            if row is None:
                fights.counter(("immune up to", effect.cause.partition(": ")[0]))[cells] = effect.count
            else:
                kind = statuses.kind_of_row[row]
                make_immune(fights, cells, effect.cause, kind, fights.bit_of(kind, givers))
            return
        slot, ends = statuses.slot(effect), effect.ends
        fights.sources(slot)[cells] |= fights.bit_of(slot.source, givers)
        note_giving(fights, slot, givers)
        for key, number in ((("count", effect.label), effect.count), (("first save", slot), effect.first_save)):
            if number:
                fights.counter(key)[cells] = number
        if not ends or ends.round - start.round > LAST_ROUND:
            return
        if ends.anchor is None:
            self._rounds_ends.append((ends.round, slot, cells))
        elif (row := statuses.row_of_id.get(ends.anchor)) is not None:
            anchor = statuses.members[row]
            turns = ends.round - start.round + (anchor.acted < start.round)
            least = 0 if ends.edge == "end" and start.acting(anchor) else 1
            set_timer(fights, slot, cells, fights.cells(row), max(least, turns), ends.edge)

    def _play_pass(self, what: str, kind: Kind, which: Array) -> None:
        fights, cells = self._fights, self._cell.take(which)
        if what == "round":
            self._new_round(which)
            return
        fights.turn[which] = cells
        if what == "lair":
            play_phase(fights, kind, "lair", cells, goes_on(fights, cells))
        elif what == "side begins":
            self._begin_side(kind.who.friendly, which)
        elif what == "side ends":
            self._end_side(kind.who.friendly, which)
        elif what == "turn" and self._by_side:
            act(fights, kind, cells[fights.counter("may act", bool)[cells]])
        else:
            has_turn, may_act = begin_turn(fights, kind, cells, is_extra=what == "extra turn")
            self._between_turns(cells, has_turn, cells if what == "turn" else cells[:0])
            self._act_and_end(kind, cells, may_act)

    def _between_turns(self, actors: Array, has_turn: Array, begun: Array) -> None:
        if self._has_legends:
            actors = actors[has_turn]
            which = self._fights.fight_of(actors)
            take_legendary_actions(self._fights, actors, self._ended[which], begun)
            self._ended[which] = actors

    def _act_and_end(self, kind: Kind, cells: Array, may_act: Array) -> None:
        act(self._fights, kind, cells if may_act.all() else cells[may_act])
        if self._known.roster.assumptions.morale:
            check_morale(self._fights, cells)
        end_turn(self._fights, kind, cells)

    def _members(self, friendly: bool, which: Array) -> list[tuple[Kind, Array]]:
        rows = self._known.sides[friendly].tolist()
        return [(self._known.statuses.kind_of_row[row], which + (row << self._fights.shift)) for row in rows]

    def _begin_side(self, friendly: bool, which: Array) -> None:
        fights, may_act = self._fights, self._fights.counter("may act", bool)
        leaders, begun = np.full(len(which), -1), []
        for kind, cells in reversed(self._members(friendly, which)):
            is_present = fights.has(PRESENT, cells) & fights.in_play(cells)
            may_act[cells] = strikes_back(fights, cells)
            pass_edge(fights, cells[~is_present], "start", kind)
            has_turn, may_act[cells[is_present]] = begin_turn(fights, kind, cells[is_present])
            leaders[where(is_present)[has_turn]] = cells[is_present][has_turn]
            begun.append(cells)
        self._between_turns(leaders, leaders >= 0, np.concatenate(begun))

    def _end_side(self, friendly: bool, which: Array) -> None:
        if self._known.roster.assumptions.morale:
            check_morale(self._fights, which)
        for kind, cells in self._members(friendly, which):
            end_turn(self._fights, kind, cells)

    def _new_round(self, which: Array) -> None:
        fights, rules, statuses = self._fights, self._known.rules, self._known.statuses
        is_last = fights.round.take(which) >= max(LAST_ROUND, self._start.round)
        fights.is_on[which[is_last]] = False
        which = which[~is_last]
        now = fights.round[which] = fights.round.take(which) + 1
        self._position[which] = which * len(self._places) - 1
        for row, who in enumerate(statuses.members):
            if who.surprised and rules.surprise_ends_with_round:
                set_facts(
                    fights, fights.having(SURPRISED, which[now > who.surprised] + (row << fights.shift)), surprised=0
                )
            if who.id in self._known.roster.arrivals:
                set_facts(fights, which[now == self._known.roster.arrivals[who.id]] + (row << fights.shift), away="")
        for last, slot, cells in self._rounds_ends:
            end_from(fights, slot, cells[which[now == max(last, self._start.round + 1)]], None, "expired")
        if initiative_of(rules).rolls_each_round and len(later := which[now > 1]):
            self._order[later] = rolled_order(fights, self._places, later, afresh=True)
        fights.settle()

    def _advance(self, which: Array) -> None:
        """Take each of these fights to its next place, past the turns of those who are not there to take them."""
        fights, order, passed = self._fights, self._order.ravel(), []
        while len(which):
            position = self._position.take(which) + 1
            places = order.take(position).astype(np.intp)
            cells = self._first_cell.take(places) + which
            self._position[which], self._cell[which], self._waits_for[which] = (
                position,
                cells,
                self._pass_of.take(places),
            )
            is_absent = self._is_turn.take(places) & ~fights.has(PRESENT, cells)
            if self._by_side:
                is_absent &= ~strikes_back(fights, cells)
            is_done = self._start.round and self._has_passed.take(places) & (fights.round[which] == self._start.round)
            if not self._by_side and (fights.timers or "exposed" in fights.counts):
                passed.append(cells.take(where(is_absent & (is_done ^ True) if self._start.round else is_absent)))
            which = which.take(where(is_absent | is_done if self._start.round else is_absent))
        if passed and len(cells := np.concatenate(passed)):
            for layer in fights.layers(cells):
                pass_edge(fights, cells[layer], "start")
                pass_edge(fights, cells[layer], "end")
            fights.settle()

    def results(self) -> Array:
        """Return the figures of `CharacterSums`, by character, figure and fight."""
        fights, each = self._fights, []
        for who in self._known.roster.characters:
            cells = fights.cells(fights.statuses.row_of_id[who.id])
            is_dead, lost = ~fights.has(ALIVE, cells), (hp(who, fights.rules) or 0) - fights.hp[cells]
            is_doomed = is_dead | (fights.has(DYING, cells) & ~fights.won)
            steps = fights.statuses.ask("steps", fights.status[cells], lambda one: one.who.steps) - who.steps
            each.append([fights.dropped[cells], is_dead, is_doomed, lost, steps])
        return np.array(each, np.int32).reshape(-1, len(CharacterSums._fields), fights.count)

    def _sums(self) -> Sums:
        fights, results = self._fights, self.results()
        ended = {n: count for n, count in enumerate(np.bincount(np.maximum(1, fights.round)).tolist()) if count}
        downs, deaths, dooms = results[:, :3].any(axis=0).sum(axis=1).tolist()
        each = [CharacterSums(*sums) for sums in results.sum(axis=2).tolist()]
        return Sums(ended, int(fights.won.sum()), downs, deaths, dooms, each)
