"""What some damage costs a target, laid out as a table from the exact odds."""

from collections.abc import Hashable

import numpy as np
from msgspec.structs import replace

from flatfoot.forecast.batch.rules.predicates import MEANS, bits_of, circumstances, cue_at
from flatfoot.forecast.batch.state.arrays import Array, Growing, Numbered, Values, where
from flatfoot.forecast.batch.state.fights import TYPE_BITS, CannotBatch, Fights
from flatfoot.forecast.batch.state.luck import laid_out
from flatfoot.forecast.odds.damage_grid import DamageGrid, per_cell
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal

_KNOWN_TO_RULES = frozenset(("spell", "magic", "silvered", "adamantine", "exact"))


class DamageTables:
    """Each damage has a number, and so has each outcome of one against a target."""

    def __init__(self) -> None:
        self.damages = Numbered[Damage]()
        self.lost, self.damage, self.marks = Growing(np.int32), Growing(np.int32), Growing(bool)
        self.divisor, self.means = Growing(np.int32), Growing()  # with the types that it was taken in
        self._taken: list[dict[str, Array]] = []  # by type, for each table's outcomes
        self._dealt: list[dict[str, Array]] = []  # before armor and resistances
        self._table_of, self._first = Growing(np.int32), list[int]()
        self._entries = Growing(np.int32)
        self._starts: dict[Hashable, int] = {}

    def number(self, damage: Damage) -> int:
        return self.damages.number(replace(damage, flags=damage.flags - {"near", "alone"}))

    def outcomes(self, fights: Fights, numbers: Values, cells: Array, by: Array | None, places: Array) -> Array:
        """Return the outcome of each damage against each cell. Those with the same place have had the same roll."""
        keys = fights.statuses.likeness(("damaged",), fights.status.take(cells), in_armor=True)
        keys += np.multiply(numbers, fights.memo.salt("damage"))
        if "modifiers damaged" in fights.words:
            keys += circumstances(fights, cue_at("damaged", cells, by))

        def start(n: int) -> int:
            damage = self.damages.things[numbers[n] if np.ndim(numbers) else numbers]
            return self._start(fights, damage, cells[n], None if by is None else by[n])

        return self._entries[fights.memo.get(keys, start) + places].astype(np.intp)

    def amount(self, fights: Fights, outcomes: Array, types: tuple[str, ...], *, dealt: bool = False) -> Array:
        """Return how much of these types each outcome has, or of all: as it was taken, or as it was dealt."""

        def add_up(n: int) -> int:
            table = int(self._table_of[outcomes[n]])
            by_type = (self._dealt if dealt else self._taken)[table]
            return sum(
                int(by_type[kind][outcomes[n] - self._first[table]]) for kind in types or by_type if kind in by_type
            )

        return fights.memo.get(
            outcomes * fights.memo.salt("outcome") + fights.memo.salt("amount", types, dealt), add_up
        )

    def _start(self, fights: Fights, damage: Damage, cell: int, by: int | None) -> int:
        scene, (target, *dealer) = fights.example(cell, *([] if by is None else [by]))
        try:
            grid = DamageGrid(damage, target, fights.rules, scene=scene, by=next(iter(dealer), None))
        except Refusal as refusal:
            raise CannotBatch("so many dice") from refusal
        met = grid.resolution
        moments = (Moment("damaged", target, next(iter(dealer), None), frozenset([kind])) for kind in met.responses)
        scales = tuple(tuple(modifiers_at(scene, moment).scales) for moment in moments)
        armor = met.armor_reduction, met.dr, met.divisor, met.can_mark, met.fixed
        key = replace(damage, over=0), armor, tuple(met.responses.values()), scales
        if key not in self._starts:
            self._starts[key] = self._lay_out(damage, grid)
        return self._starts[key]

    def _lay_out(self, damage: Damage, grid: DamageGrid) -> int:
        chances, taken, marks = grid.outcomes()
        order = np.argsort(per_cell(sum(grid.dealt().values()), chances), kind="stable")
        counts = laid_out(chances.ravel()[order])
        kept = where(counts > 0)

        def column(amount: Values) -> Array:
            return per_cell(amount, chances)[order[kept]]

        first = self.lost.extend(column(taken.lost))
        self._first.append(first)
        self._table_of.extend(np.full(len(kept), len(self._taken)))
        self._taken.append({kind: column(amount) for kind, amount in taken.by_type.items()})
        self._dealt.append({kind: column(amount) for kind, amount in grid.dealt().items()})
        self.damage.extend(column(taken.damage))
        self.marks.extend(column(marks))
        self.divisor.extend(np.full(len(kept), grid.resolution.divisor))
        means = bits_of(damage.flags & _KNOWN_TO_RULES) + damage.crit * MEANS["crit"] + damage.attack * MEANS["attack"]
        types = (TYPE_BITS[kind] * (amounts > 0) for kind, amounts in self._taken[-1].items())
        self.means.extend(sum(types, np.full(len(kept), means)))
        return self._entries.extend(np.repeat(np.arange(first, first + len(kept)), counts[kept]))


def damage_tables(fights: Fights) -> DamageTables:
    return fights.known.once(DamageTables, DamageTables)
