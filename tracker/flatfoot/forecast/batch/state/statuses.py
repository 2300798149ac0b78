"""The kinds of combatant in a fight, and the statuses that they come to have.

A status is all about a combatant that is no number: up or dying, its effects, its concentration, its steps of wear.
Each is kept once, as an ordinary `Combatant` that the rules can be asked about, and the arrays hold its number.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.forecast.batch.state.arrays import ALL, Array, Growing, Index, Memo, Numbered, where
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.plan import Plan, counts_as_down, stands_up
from flatfoot.forecast.policy.worth import tries_to_escape
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect, Ending
from flatfoot.rules.features.rule import When
from flatfoot.rules.held_rules import HeldRule, held_rules
from flatfoot.rules.hit_points import max_hp

# What a status says at a glance, one bit each.
(
    ALIVE,
    UP,
    AWAKE,
    ABLE,  # standing, and not incapacitated
    PRESENT,  # the order does not pass over it
    FIGHTING,  # it keeps its side from losing
    TARGETABLE,
    DYING,
    CONCENTRATING,
    SURPRISED,
    UNREADY,  # the start of its turn changes its status
    STANDS_UP,
    ESCAPES,  # it would spend its action to get free
    SAVES,  # at the end of its turn
    WAKES,  # damage ends an effect
) = (1 << n for n in range(15))
MOST_ALIKE = 62  # members of a kind, each of whom is one bit among an effect's sources
_FIRST_SOURCE_ID = 10**15
_MANY = 200  # cells for each status
_UNKNOWN = -(2**63)


@dataclass(eq=False)
class Kind:
    """Combatants that have one stat block and one side, and so one plan. They have rows side by side."""

    who: Combatant
    plan: Plan
    rows: Array
    bits: Array  # for each row of the fight: its bit among this kind, or 0
    source_id: int  # stands for whichever of them is an effect's source


@dataclass(eq=False)
class Slot:
    """An effect without what differs from fight to fight: its time, its count, and which of a kind gave it."""

    effect: Effect
    source: Kind | None
    bit: int  # shared with few other slots, if any
    bearers: set[int] = field(default_factory=set)  # the rows that may come to bear it


class Status(NamedTuple):
    kind: Kind
    who: Combatant
    slots: tuple[Slot, ...]
    flags: int
    max_hp: int


class Held(NamedTuple):
    """A rule that some of a kind hold."""

    kind: Kind
    held: HeldRule  # without its effect
    slot: Slot | None = None


class Statuses:
    def __init__(self, roster: Roster, memo: Memo) -> None:
        self.rules, self._memo = roster.rules, memo
        self.members: list[Combatant] = []  # by row
        self.kinds: list[Kind] = []
        for alike in _by_kind(roster.everyone):
            rows = np.arange(len(self.members), len(self.members) + len(alike))
            source_id = _FIRST_SOURCE_ID + len(self.kinds)
            bits = np.zeros(len(roster.everyone), np.int8 if len(rows) < 8 else np.int64)
            bits[rows] = 1 << np.arange(len(rows))
            self.kinds.append(Kind(alike[0], roster.planner.plan(alike[0]), rows, bits, source_id))
            self.members += alike
        self.kind_of_row = [kind for kind in self.kinds for _ in kind.rows]
        self.row_of_id = {who.id: row for row, who in enumerate(self.members)}
        self._sources = {kind.source_id: kind for kind in self.kinds}
        self._sources |= {who.id: kind for who, kind in zip(self.members, self.kind_of_row, strict=True)}
        self.all: list[Status] = []
        self.slots: list[Slot] = []
        self.flags = Growing(np.int16)
        self._numbers: dict[Hashable, int] = {}
        self._slots_by_identity: dict[int, Slot] = {}
        self._columns: dict[Hashable, Array] = {}
        self._lists: dict[Hashable, Numbered[tuple[Any, ...]]] = {}
        self._listers: dict[Hashable, list[tuple[Any, list[int]]]] = {}
        self._listing_rows: dict[Hashable, tuple[int, Array]] = {}  # with how many statuses have been asked
        self._complete: dict[Hashable, int] = {}  # how many statuses there were when a column last had them all

    def number(self, kind: Kind, who: Combatant) -> int:
        """Return the number of the status that a combatant has."""
        slots = tuple(dict.fromkeys(self.slot(effect) for effect in who.effects if not effect.immunity))
        facts = who.state, who.away, who.begun, who.surprised, who.concentration, who.steps, who.armor_state
        key = kind, frozenset(slots), facts
        if key not in self._numbers:
            effects = tuple(slot.effect for slot in slots)
            who = replace(who, id=kind.who.id, effects=effects, lost=0, temp=0, marks=0, spent={}, exposed_by=())
            self._numbers[key] = len(self.all)
            most = max_hp(replace(who, creature=kind.who.creature), self.rules) or 1
            self.all.append(Status(kind, who, slots, self._flags_of(who), most))
            self.flags.append(self.all[-1].flags)
            for slot in slots:
                slot.bearers.update(kind.rows.tolist())
        return self._numbers[key]

    def slot(self, effect: Effect) -> Slot:
        if known := self._slots_by_identity.get(id(effect)):
            return known
        is_nobodys = effect.label in ("prone", "exhaustion") and not (effect.cause or effect.holder)
        source = None if is_nobodys else self._sources.get(effect.holder or effect.source or 0)
        source_id = source.source_id if source else None
        bare = replace(effect, source=source_id, holder=effect.holder and source_id, first_save=0, count=0)
        bare = replace(bare, ends=Ending(0) if effect.banishes and effect.ends else None)  # so that it is not for good
        bare = replace(bare, secrecy=None, seen=None, note="", since=0)
        slot = next((slot for slot in self.slots if slot.effect == bare), None)
        if not slot:
            slot = self._slots_by_identity[id(bare)] = Slot(bare, source, 1 << len(self.slots) % 63)
            self.slots.append(slot)
        return slot

    def ask(
        self, question: Hashable, numbers: Array, answer: Callable[[Status], int], *, is_total: bool = False
    ) -> Array:
        """Return the answer to a question for each of these statuses. It is worked out once for each.

        If `is_total`, any status can be asked. All then are, once that is quicker than looking for new ones each time.
        """
        column, numbers = self._columns.get(question), numbers.astype(np.intp, copy=False)
        if column is not None and self._complete.get(question) == len(self.all):
            return column.take(numbers)
        if column is None or len(column) < len(self.all):
            more = np.full(len(self.all) + 64, _UNKNOWN)
            column = self._columns[question] = more if column is None else np.concatenate((column, more))
        found = column.take(numbers)
        if np.count_nonzero(found == _UNKNOWN):
            for number in where(np.bincount(numbers[found == _UNKNOWN])).tolist():
                column[number] = answer(self.all[number])
            found = column.take(numbers)
        if is_total and len(numbers) > _MANY * len(self.all):
            for number in where(column[: len(self.all)] == _UNKNOWN).tolist():
                column[number] = answer(self.all[number])
            self._complete[question] = len(self.all)
        return found

    def each(
        self, question: Hashable, numbers: Array, listed: Callable[[Status], tuple[Any, ...]]
    ) -> Iterator[tuple[Any, Index]]:
        """Yield each thing that is listed for any of these statuses, with the positions of those that list it."""
        lists = self._lists.get(question) or self._lists.setdefault(question, Numbered(()))
        found = self.ask(question, numbers, lambda status: lists.number(listed(status)))
        if not np.count_nonzero(found):
            return
        present = tuple(where(np.bincount(found)).tolist())
        if (lists, present) not in self._listers:
            things = dict.fromkeys(thing for n in present for thing in lists.things[n])
            self._listers[lists, present] = [(one, [n for n in present if one in lists.things[n]]) for one in things]
        for thing, having in self._listers[lists, present]:
            if len(having) == len(present):
                yield thing, ALL
            else:
                yield thing, where(found == having[0] if len(having) == 1 else _among(found, having, present[-1]))

    def rows_that_list(self, question: Hashable, listed: Callable[[Status], tuple[Any, ...]]) -> Array:
        """Return the rows of each kind for which anything is listed, in any status that has come up."""
        asked, rows = self._listing_rows.get(question) or (0, np.zeros(0, np.intp))
        for status in self.all[asked:]:
            if status.kind.rows[0] not in rows and listed(status):
                rows = np.union1d(rows, status.kind.rows)
        self._listing_rows[question] = len(self.all), rows
        return rows

    def likeness(self, moments: tuple[When, ...], numbers: Array, *, in_armor: bool = False) -> Array:
        """Return a salt that statuses share if they hold the same modifiers at these moments, and always."""

        def salt(status: Status) -> int:
            who = status.who
            held = (one for when in ("always", *moments) for one in held_rules(who, when, self.rules))
            modifiers = frozenset(id(one.rule) for one in held if one.rule.modifiers)
            body = tuple(who.creature.scores.values()), who.creature.size
            armor = (who.steps, who.armor_state) if in_armor else ()
            is_flat = "attacked" in moments and bool(flat_footed(who, self.rules, 2))
            return int(self._memo.salt(moments, status.kind, modifiers, body, armor, is_flat))

        return self.ask(("likeness", moments), numbers, salt, is_total=True)

    def held(self, status: Status, when: When) -> Iterator[Held]:
        for one in held_rules(status.who, when, self.rules):
            slot = self._slots_by_identity.get(id(one.effect))
            yield Held(status.kind, replace(one, effect=None) if one.effect else one, slot)

    def _flags_of(self, who: Combatant) -> int:
        in_force = who.effects_in_force(self.rules)
        conditions = {effect.label for effect in in_force if effect.condition}
        is_fighting = who.up and not who.away and not any(map(counts_as_down, in_force))
        facts = {
            ALIVE: who.state != "dead",
            UP: who.up,
            AWAKE: who.up and "unconscious" not in conditions,
            ABLE: who.standing and "incapacitated" not in conditions,
            PRESENT: who.state != "dead" and not who.away and not who.banished,
            FIGHTING: is_fighting,
            TARGETABLE: is_fighting and not who.banished,
            DYING: who.state == "dying",
            CONCENTRATING: who.concentration,
            SURPRISED: who.surprised,
            UNREADY: who.surprised or who.armor_state or not who.begun,
            STANDS_UP: stands_up(who),
            ESCAPES: any(map(tries_to_escape, who.effects)),
            SAVES: any(effect.save for effect in who.effects),
            WAKES: any(effect.ends_on_damage for effect in who.effects),
        }
        return sum(flag for flag, is_so in facts.items() if is_so)


def _among(numbers: Array, wanted: list[int], highest: int) -> Array:
    is_wanted = np.zeros(highest + 1, bool)
    is_wanted[wanted] = True
    return is_wanted.take(numbers)


def _by_kind(everyone: list[Combatant]) -> list[list[Combatant]]:
    """Group those who differ only in a character's name or a monster's hit points. The party's come first."""
    kinds: list[tuple[tuple[object, Creature], list[Combatant]]] = []
    for who in sorted(everyone, key=lambda who: not who.friendly):
        block = replace(who.creature, name="") if who.character else replace(who.creature, hp=None)
        key = (who.side, who.turned, who.in_lair), block
        alike = next((alike for other, alike in kinds if other == key and len(alike) < MOST_ALIKE), None)
        if alike is None:
            kinds.append((key, [who]))
        else:
            alike.append(who)
    return [alike for _, alike in kinds]
