"""The state of many fights: flat arrays with one cell for each combatant in each fight."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import DTypeLike

from flatfoot.fight.state import Fight
from flatfoot.forecast.batch.state.arrays import ALL, Array, Index, Memo, Values, selected, where
from flatfoot.forecast.batch.state.luck import Luck
from flatfoot.forecast.batch.state.statuses import FIGHTING, TARGETABLE, Kind, Slot, Statuses
from flatfoot.forecast.policy.participants import Roster
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import TYPES
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.common_rules import at
from flatfoot.rules.features.outcomes import MaximumChange
from flatfoot.rules.hit_points import hp, max_hp

T = TypeVar("T")
_FEW_STATUSES = np.iinfo(np.int16).max
_WORD_BITS = 4
_WORD = 1 << _WORD_BITS  # rows to a word of bits
TYPE_BITS = {kind: 1 << n for n, kind in enumerate(TYPES)}


class CannotBatch(Exception):
    """The fight needs something that only `stepwise` plays."""


class Known:
    """All that is worked out once, and serves each batch of one forecast."""

    def __init__(self, roster: Roster, words: frozenset[str], seed: int | None) -> None:
        """`words` are those that the fight's rules use. No work is done for the others."""
        self.roster, self.rules, self.words = roster, roster.rules, words
        self.memo, self.luck = Memo(), Luck(seed)
        self.statuses = Statuses(roster, self.memo)
        members = self.statuses.members
        self.is_friendly = np.array([who.friendly for who in members])
        self.sides = {side: where(self.is_friendly == side) for side in (True, False)}
        self.last_wave = max(roster.arrivals.values(), default=0)
        self._kept: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept


class Fights:
    """A cell's number is its row, shifted left, plus its fight. Whatever takes cells takes each at most once."""

    def __init__(self, known: Known, count: int) -> None:
        self.known, self.count, self.words = known, count, known.words
        self.rules, self.statuses, self.memo, self.luck = known.rules, known.statuses, known.memo, known.luck
        self.shift = (count - 1).bit_length()
        self.width, self.size = 1 << self.shift, len(self.statuses.members) << self.shift
        self.status, self.flags = np.zeros(self.size, np.int16), np.zeros(self.size, np.int16)
        self.hp, self.max_hp = np.zeros(self.size, np.int32), np.zeros(self.size, np.int32)
        self.dropped = np.zeros(self.size, bool)
        # Who is fighting is read for a whole side at a time, so it is also kept by fight, with a bit for each row.
        self._fighting = np.zeros(-(-len(self.statuses.members) // _WORD) << self.shift, np.int16)
        self._bits = (1 << np.arange(len(self.statuses.members)) % _WORD).astype(np.int16)
        self.spent: dict[str, Array] = {}  # by the keys of `Combatant.spent`
        self.counts: dict[Hashable, Array] = {}  # any other number that only some fights need
        self.round = np.zeros(count, np.int32)
        self.turn = np.zeros(count, np.intp)  # the cell whose turn it is
        self.is_on, self.won = np.zeros(count, bool), np.zeros(count, bool)
        self.timers: dict[tuple[Slot, str], Any] = {}
        self.finishing: list[Callable[[], None]] = []  # what follows from the step that is being played
        self.waiting: deque[Callable[[], None]] = deque()  # its questions
        self.fallen: list[Array] = []  # cells in whose fights a side may have nobody left
        self.unsure_holders: dict[Kind, list[Array]] = {}  # whose concentration the step may have left idle
        self.depth = 0  # of rules that set each other off
        self._scratch = np.zeros(self.size, np.int32)

    def begin(self, which: Array) -> None:
        """Put these fights in the state that the forecast starts from, whatever was played in their cells before."""
        roster, statuses = self.known.roster, self.statuses
        is_kept = np.ones(self.width, bool)
        is_kept[which] = False

        def put(array: Array, by_row: Any) -> None:
            lines = array.reshape(-1, self.width)
            lines *= is_kept.astype(array.dtype)
            if np.any(by_row):
                lines += np.array(by_row, array.dtype)[:, None] * (~is_kept).astype(array.dtype)

        numbers = [statuses.number(*pair) for pair in zip(statuses.kind_of_row, self._openers(), strict=True)]
        members, flags = statuses.members, statuses.flags[np.array(numbers)]
        is_here = np.array([not who.away and who.id not in roster.arrivals for who in members])
        put(self.status, numbers)
        put(self.flags, flags)
        put(self._fighting, np.bitwise_or.reduceat(self._bits * (flags & FIGHTING != 0), range(0, len(members), _WORD)))
        put(self.hp, [hp(who, self.rules) or 0 for who in members])
        put(self.max_hp, [max_hp(who, self.rules) or 1 for who in members])
        put(self.dropped, is_here & (flags & FIGHTING == 0))
        for array in (*self.spent.values(), *self.counts.values()):
            put(array, 0)
        self.round[which], self.turn[which], self.is_on[which], self.won[which] = roster.fight.round, 0, True, False
        self.fallen.append(which)
        for row, who in enumerate(members):
            self._copy_numbers(self.cells(row, which), who)

    def cells(self, row: int, which: Array) -> Array:
        return which + (row << self.shift)

    def fight_of(self, cells: Array) -> Array:
        return cells & (self.width - 1)

    def row_of(self, cells: Array) -> Array:
        return cells >> self.shift

    def across(self, rows: Array, cells: Array) -> Array:
        """Return the cells of these rows in the fights of those cells, with one line for each row."""
        found: Array = (rows << self.shift)[:, None] + self.fight_of(cells)
        return found

    def has(self, flag: int, cells: Array) -> Array:
        found: Array = self.flags.take(cells) & flag != 0
        return found

    def has_across(self, flag: int, rows: Array, fights: Array) -> Array:
        """Return where these rows have a flag in those fights, with one line for each row."""
        if flag != FIGHTING and (flag != TARGETABLE or "banishes" in self.words):
            return self.has(flag, self.across(rows, fights))
        words = self._fighting.reshape(-1, self.width).take(fights, axis=1)
        found: Array = (words if len(words) == 1 else words[rows // _WORD]) & self._bits[rows, None] != 0
        return found

    def set_status(self, cells: Array, numbers: Array) -> None:
        if len(self.statuses.all) > _FEW_STATUSES:
            self.status = self.status.astype(np.intp, copy=False)
        flags = self.statuses.flags[numbers]
        changed = where((self.flags.take(cells) ^ flags) & FIGHTING != 0)
        self.status[cells], self.flags[cells] = numbers, flags
        if not len(changed):
            return
        if len(changed) < len(cells):
            cells, flags = cells.take(changed), flags.take(changed)
        rows = self.row_of(cells)
        bits, places = self._bits.take(rows), (rows >> _WORD_BITS << self.shift) + self.fight_of(cells)
        for layer in self.layers(places):
            at, bit = places[layer], bits[layer]
            self._fighting[at] = self._fighting.take(at) & ~bit | bit * (flags[layer] & FIGHTING != 0)

    def having(self, flag: int, cells: Array) -> Array:
        return selected(cells, self.has(flag, cells))

    def in_play(self, cells: Array) -> Array:
        return self.is_on.take(self.fight_of(cells))

    def is_of(self, kind: Kind, cells: Array) -> Array:
        found: Array = (cells >= kind.rows[0] << self.shift) & (cells < kind.rows[-1] + 1 << self.shift)
        return found

    def is_friendly(self, cells: Array) -> Array:
        return self.known.is_friendly.take(self.row_of(cells))

    def counter(self, key: Hashable, dtype: DTypeLike = np.int32) -> Array:
        """Return the array of a number that begins at 0."""
        if key not in self.counts:
            self.counts[key] = np.zeros(self.size, dtype)
        return self.counts[key]

    def counted(self, key: Hashable, cells: Array) -> Values:
        return self.counts[key].take(cells) if key in self.counts else 0

    def spend(self, key: str, cells: Array, amount: Values) -> None:
        if key not in self.spent:
            self.spent[key] = np.zeros(self.size, np.int32)
        self.spent[key][cells] += amount

    def has_left(self, key: str, cells: Array, most_spent: Values) -> Values:
        return (self.spent[key].take(cells) if key in self.spent else 0) <= most_spent

    def sources(self, slot: Slot) -> Array:
        """Return the array of who gave an effect, with a bit for each of its source's kind."""
        return self.counter(slot, slot.source.bits.dtype if slot.source else np.int8)

    def bit_of(self, kind: Kind | None, cells: Array) -> Array:
        """Return the bit that stands for each cell among a kind, or 0 for one of another kind."""
        if not kind:
            return np.ones(len(cells), np.int8)
        return kind.bits.take(cells >> self.shift)

    def instances(self, kind: Kind | None, cells: Array, bits: Array) -> Iterator[tuple[Array, Array | None]]:
        """Yield positions with one source for each, until each of the bits has been given."""
        index = where(bits != 0)
        if not kind or len(kind.rows) == 1:
            if len(index):
                yield index, self.fight_of(cells.take(index)) + (kind.rows[0] << self.shift) if kind else None
            return
        bits = bits[index].astype(np.int64)
        while len(index):
            lowest = bits & -bits
            rows = kind.rows[np.bitwise_count(lowest - 1)]
            yield index, (rows << self.shift) + self.fight_of(cells[index])
            more = where(bits != lowest)
            index, bits = index[more], (bits - lowest)[more]

    def layers(self, cells: Array) -> Iterator[Index]:
        """Yield positions at which no cell comes twice, until each has been given."""
        if not np.count_nonzero(cells[1:] <= cells[:-1]):
            yield ALL
            return
        index, left = np.arange(len(cells)), cells
        while len(index):
            self._scratch[left] = index
            is_later = self._scratch.take(left) != index
            if not np.count_nonzero(is_later):
                yield ALL if len(index) == len(cells) else index
                return
            yield selected(index, ~is_later)
            index, left = selected(index, is_later), selected(left, is_later)

    def shared_places(self, rollers: Array) -> Array:
        """Return a random place for each position, which is the same wherever the roller is."""
        self._scratch[rollers] = self.luck.places(len(rollers))
        return self._scratch.take(rollers)

    def settle(self) -> None:
        """Do what follows from a step, see which fights are over, and then answer its questions in the same way."""
        while True:
            while self.finishing:
                self.finishing.pop(0)()
            if self.fallen:
                self._look(np.concatenate(self.fallen))
                self.fallen.clear()
            if not self.waiting:
                return
            self.waiting.popleft()()

    def example(self, *cells: int) -> tuple[Fight, list[Combatant]]:
        """Return one fight as the ordinary rules know it, and the combatants of these cells in it."""
        fight, members = int(cells[0]) & (self.width - 1), self.statuses.members
        named = [int(cell) >> self.shift for cell in cells]
        rows = range(len(members)) if "onlookers" in self.words else named
        turn = int(self.turn[fight]) >> self.shift
        everyone = {members[row].id: self._combatant(row, fight) for row in dict.fromkeys([*rows, turn])}
        start = self.known.roster.fight
        scene = Fight(everyone, self.rules, round=int(self.round[fight]), near=start.near, settings=start.settings)
        return replace(scene, turn=members[turn].id), [everyone[members[row].id] for row in named]

    def _combatant(self, row: int, fight: int) -> Combatant:
        cell, members = (row << self.shift) + fight, self.statuses.members
        status, first, counts = self.statuses.all[self.status.item(cell)], members[row], self.counts

        def count(key: Hashable) -> int:
            return int(counts[key].item(cell)) if key in counts else 0

        effects = []
        for slot in status.slots:
            givers = (
                [members[one].id for n, one in enumerate(slot.source.rows) if count(slot) >> n & 1]
                if slot.source
                else []
            )
            effect = replace(slot.effect, count=count(("count", slot.effect.label)))
            effects += [replace(effect, source=one, holder=effect.holder and one) for one in givers] or [effect]
        if drained := count("drained"):
            effects.append(Effect("Drained", rules=(at("always", MaximumChange(-drained)),)))
        return replace(
            status.who,
            id=first.id,
            creature=first.creature if status.who.creature is status.kind.who.creature else status.who.creature,
            effects=tuple(effects),
            lost=self.max_hp.item(cell) - self.hp.item(cell),
            spent={key: amount for key, spent in self.spent.items() if (amount := spent.item(cell))},
            took=tuple(kind for kind, bit in TYPE_BITS.items() if count("took") & bit) if count("took") else (),
            engaged=members[count("engaged") - 1].id if count("engaged") else None,
            exposed_by=(0,) if count("exposed") else (),
        )

    def _openers(self) -> Iterator[Combatant]:
        """Yield each member as it starts. Whether its first turn has begun is forgotten, if nothing asks."""
        asks = self.rules.flat_footed or "has_acted" in self.words
        for who, kind in zip(self.statuses.members, self.statuses.kind_of_row, strict=True):
            away = "absent" if who.id in self.known.roster.arrivals else who.away
            yield replace(who, creature=kind.who.creature, begun=who.begun or not asks, away=away)

    def _copy_numbers(self, cells: Array, who: Combatant) -> None:
        rows = self.statuses.row_of_id
        numbers = {
            "temp": who.temp,
            "marks": who.marks,
            "successes": who.successes,
            "failures": who.failures,
            "fell": who.fell,
            "took": sum(TYPE_BITS[kind] for kind in who.took),
            "engaged": rows.get(who.engaged or 0, -1) + 1,
        }
        for key, number in numbers.items():
            if number:
                self.counter(key)[cells] = number
        for key, amount in who.spent.items():
            self.spend(key, cells, amount)

    def _look(self, cells: Array) -> None:
        fights = self.fight_of(cells)
        sides: list[Values] = [
            self.has_across(FIGHTING, rows, fights).any(axis=0) for rows in self.known.sides.values()
        ]
        party, enemies = sides
        if self.known.last_wave:
            enemies |= self.round[fights] < self.known.last_wave
        if len(over := where(~(party & enemies) & self.is_on.take(fights))):
            self.is_on[fights[over]], self.won[fights[over]] = False, party[over]
