"""Plays a batch of fights to their ends.

The fights do not keep in step. Each waits at its next place in the order, and one pass plays all those that wait for
the same thing, such as the turn of a goblin. When most are over, new fights take their cells, so that the few long
ones have no passes to themselves until the very end.
"""

from collections.abc import Callable

import numpy as np

from flatfoot.forecast.batch.choices import goes_on, play_phase, strikes_back
from flatfoot.forecast.batch.order import Place, has_passed, places_of, rolled_order
from flatfoot.forecast.batch.rules.effects import end_from, make_immune, note_giving, set_facts, set_timer
from flatfoot.forecast.batch.state.arrays import ALL, Array, Index, Numbered, selected, where
from flatfoot.forecast.batch.state.fights import Fights, Known
from flatfoot.forecast.batch.state.statuses import ALIVE, DYING, PRESENT, SURPRISED, Kind, Slot
from flatfoot.forecast.batch.turns import act, begin_turn, check_morale, end_turn, pass_edge, take_legendary_actions
from flatfoot.forecast.result import LAST_ROUND
from flatfoot.forecast.totals import CharacterSums, Sums
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import hp
from flatfoot.rules.initiative_kinds import initiative_of

_OVER = 255
_ROUND_HASTE = 10  # a new round is quickly begun, so it is not waited for as long as a turn
_FEW = 2  # new fights begin when no more than one in so many is still on
# A place in a fight's order is one small number: these two bits, above them its row, and then the number of its pass.
_IS_TURN, _HAS_PASSED, _ROW_SHIFT = 1, 2, 2


class BatchPlayer:
    def __init__(self, known: Known, count: int) -> None:
        self._known, self._fights = known, Fights(known, count)
        self._start, self._by_side = known.roster.fight, initiative_of(known.rules).by_side
        self._places = places_of(known)
        kinds = known.statuses.kind_of_row
        self._passes = Numbered[tuple[str, Kind]]()
        self._pass_shift = _ROW_SHIFT + (len(kinds) - 1).bit_length()
        codes = [self._code(place, kinds[place.row]) for place in self._places]
        self._codes = np.array(codes, np.min_scalar_type(max(codes)))
        self._over = max(_OVER, len(self._passes.things))
        self._haste = np.array([_ROUND_HASTE if what == "round" else 1 for what, _ in self._passes.things])
        self._ages = np.zeros_like(self._haste)  # since each pass was last played
        self._order = np.zeros((count, len(self._places)), self._codes.dtype)
        self._position = np.zeros(count, np.intp)  # in the flat order
        self._waits_for = np.full(count, self._over, np.min_scalar_type(self._over))
        self._has_legends = any("legendary" in kind.plan.options for kind in known.statuses.kinds)
        self._ended = np.full(count, -1)  # the cell whose turn was the last to begin
        self._rounds_ends: dict[tuple[int, Slot, int], None] = {}  # the effects that end as a round starts, by row

    def play(self, check_cancelled: Callable[[], None], in_all: int | None = None) -> list[Sums]:
        """Play so many fights, or as many as there is room for at once. Return their figures, in parts."""
        fights, parts = self._fights, []
        left, is_uncounted = in_all or fights.count, np.zeros(fights.count, bool)
        while left:
            new = where(~fights.is_on)[:left]
            left, is_uncounted[new] = left - len(new), True
            self._open(new)
            while np.count_nonzero(fights.is_on) > (fights.count // _FEW if left else 0):
                check_cancelled()
                self._play_next_pass()
            parts.append(self._sums(where(is_uncounted & ~fights.is_on)))
            is_uncounted &= fights.is_on
        return parts

    def _code(self, place: Place, kind: Kind) -> int:
        code = self._passes.number((place.what, kind)) << self._pass_shift | place.row << _ROW_SHIFT
        code |= _IS_TURN * (place.what in ("turn", "extra turn"))
        return code | _HAS_PASSED * (bool(self._start.round) and has_passed(self._known, place))

    def _play_next_pass(self) -> None:
        """Play the pass that has been waited for most. That takes fewer passes than always playing the fullest."""
        self._ages += self._haste
        waiting = [np.count_nonzero(self._waits_for == n) for n in range(len(self._ages))]
        number = int((self._ages * waiting).argmax())
        self._ages[number] = 0
        which = where(self._waits_for == number)
        position = self._position.take(which)
        what, kind = self._passes.things[number]
        if what == "round":
            self._new_round(which)
            position = self._position.take(which)
        elif what == "turn" and len(kind.rows) == 1:
            self._play_pass(what, kind, which, self._fights.cells(kind.rows[0], which))
        else:
            self._play_pass(what, kind, which, self._cells_at(self._order.take(position), which))
        self._advance(which, position)

    def _cells_at(self, codes: Array, which: Array) -> Array:
        cells = ((codes & (1 << self._pass_shift) - 1) >> _ROW_SHIFT).astype(np.intp)
        cells <<= self._fights.shift
        cells += which
        return cells

    def _open(self, which: Array) -> None:
        """Begin new fights, and take each to its first place."""
        fights, start = self._fights, self._start
        fights.begin(which)
        self._position[which], self._ended[which] = which * len(self._places) - 1, -1
        for row, who in enumerate(self._known.statuses.members):
            for effect in who.effects:
                self._copy_effect(row, which, effect)
        fights.settle()
        if self._known.roster.assumptions.morale:
            check_morale(fights, which, rolls=False)
        self._roll_order(which, afresh=False)
        if not start.round:
            self._new_round(selected(which, fights.is_on.take(which)))
        elif start.turn in self._known.statuses.row_of_id:
            row = self._known.statuses.row_of_id[start.turn]
            kind, cells = self._known.statuses.kind_of_row[row], fights.cells(row, which)
            fights.turn[which] = self._ended[which] = cells
            if self._by_side:
                everyone = fights.across(np.arange(len(fights.statuses.members)), which)
                fights.counter("may act", bool)[everyone] = ~fights.has(SURPRISED, everyone)
            if not start.is_sides_turn:
                self._act_and_end(kind, cells, ~fights.has(SURPRISED, cells))
        self._advance(which, self._position.take(which))

    def _roll_order(self, which: Array, *, afresh: bool) -> None:
        self._order[which] = self._codes.take(rolled_order(self._fights, self._places, which, afresh=afresh))

    def _copy_effect(self, bearer: int, which: Array, effect: Effect) -> None:
        """Put what a status leaves out of an effect that is in force at the start into the arrays."""
        fights, statuses, start = self._fights, self._known.statuses, self._start
        cells, row = fights.cells(bearer, which), statuses.row_of_id.get(effect.holder or effect.source or 0)
        givers = cells if row is None else fights.cells(row, which)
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
            self._rounds_ends[ends.round, slot, bearer] = None
        elif (row := statuses.row_of_id.get(ends.anchor)) is not None:
            anchor = statuses.members[row]
            turns = ends.round - start.round + (anchor.acted < start.round)
            least = 0 if ends.edge == "end" and start.acting(anchor) else 1
            set_timer(fights, slot, cells, fights.cells(row, which), max(least, turns), ends.edge)

    def _play_pass(self, what: str, kind: Kind, which: Array, cells: Array) -> None:
        fights = self._fights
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
            actors = selected(actors, has_turn)
            which = self._fights.fight_of(actors)
            take_legendary_actions(self._fights, actors, self._ended[which], begun)
            self._ended[which] = actors

    def _act_and_end(self, kind: Kind, cells: Array, may_act: Array) -> None:
        act(self._fights, kind, selected(cells, may_act))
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
        fights.is_on[selected(which, is_last)] = False
        which = selected(which, ~is_last)
        now = fights.round[which] = fights.round.take(which) + 1
        self._position[which] = which * len(self._places) - 1
        for row, who in enumerate(statuses.members):
            if who.surprised and rules.surprise_ends_with_round:
                set_facts(
                    fights, fights.having(SURPRISED, which[now > who.surprised] + (row << fights.shift)), surprised=0
                )
            if who.id in self._known.roster.arrivals:
                set_facts(fights, which[now == self._known.roster.arrivals[who.id]] + (row << fights.shift), away="")
        for last, slot, row in self._rounds_ends:
            end_from(fights, slot, fights.cells(row, which[now == max(last, self._start.round + 1)]), None, "expired")
        if initiative_of(rules).rolls_each_round and len(later := which[now > 1]):
            self._roll_order(later, afresh=True)
        fights.settle()

    def _advance(self, which: Array, position: Array) -> None:
        """Take these fights on from these positions, past the turns of those who are not there to take them."""
        fights, passed = self._fights, []
        if len(over := where(~(is_on := fights.is_on.take(which)))):
            self._waits_for[which.take(over)] = self._over
            at = where(is_on)
            which, position = which.take(at), position.take(at)
        has_edges = not self._by_side and (fights.timers or "exposed" in fights.counts)
        while len(which):
            position = position + 1
            codes = self._order.take(position)
            cells = self._cells_at(codes, which)
            self._position[which] = position
            self._waits_for[which] = (codes >> self._pass_shift).astype(self._waits_for.dtype)
            is_absent = (codes & _IS_TURN != 0) & ~fights.has(PRESENT, cells)
            if self._by_side:
                is_absent &= ~strikes_back(fights, cells)
            if self._start.round:
                is_done = (codes & _HAS_PASSED != 0) & (fights.round.take(which) == self._start.round)
            at = where(is_absent | is_done if self._start.round else is_absent)
            if has_edges:
                passed.append(cells.take(where(is_absent & ~is_done) if self._start.round else at))
            which, position = which.take(at), position.take(at)
        if passed and len(cells := np.concatenate(passed)):
            for layer in fights.layers(cells):
                pass_edge(fights, cells[layer], "start")
                pass_edge(fights, cells[layer], "end")
            fights.settle()

    def results(self, which: Index = ALL) -> Array:
        """Return the figures of `CharacterSums`, by character, figure and fight."""
        fights, each = self._fights, []
        which = np.arange(fights.count)[which]
        is_lost = ~fights.won.take(which)
        for who in self._known.roster.characters:
            cells = fights.cells(fights.statuses.row_of_id[who.id], which)
            flags, lost = fights.flags.take(cells), (hp(who, fights.rules) or 0) - fights.hp.take(cells)
            is_dead = flags & ALIVE == 0
            is_doomed = is_dead | ((flags & DYING != 0) & is_lost)
            steps = fights.statuses.ask("steps", fights.status.take(cells), lambda one: one.who.steps) - who.steps
            each.append([fights.dropped.take(cells), is_dead, is_doomed, lost, steps])
        return np.array(each, np.int32).reshape(-1, len(CharacterSums._fields), len(which))

    def _sums(self, which: Array) -> Sums:
        fights, results = self._fights, self.results(which)
        rounds = np.maximum(1, fights.round.take(which))
        ended = {n: count for n, count in enumerate(np.bincount(rounds).tolist()) if count}
        downs, deaths, dooms = results[:, :3].any(axis=0).sum(axis=1).tolist()
        each = [CharacterSums(*sums) for sums in results.sum(axis=2).tolist()]
        return Sums(ended, int(fights.won.take(which).sum()), downs, deaths, dooms, each)
