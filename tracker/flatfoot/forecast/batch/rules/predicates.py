"""A moment in many fights, and where the `if` of a rule holds at it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import and_, or_
from typing import Any, get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from flatfoot.forecast.batch.state.arrays import ALL, Array, Index, Values, selected, where
from flatfoot.forecast.batch.state.fights import TYPE_BITS, Fights
from flatfoot.forecast.batch.state.statuses import ALIVE, PRESENT, UP, Held, Kind, Slot, Status
from flatfoot.forecast.policy.nested_records import stated
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.damage import TYPES
from flatfoot.rules.features.predicate import ALWAYS, Facts, Means, Predicate, Room
from flatfoot.rules.features.rule import Rule, When
from flatfoot.rules.held_rules import HeldRule, taken_key
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.moments import moment as one_moment
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.moments.scene import EmptyScene

_OTHER_MEANS = [word for word in get_args(Means) if word not in TYPE_BITS]
MEANS = TYPE_BITS | {word: 1 << n for n, word in enumerate(_OTHER_MEANS, len(TYPE_BITS))}
NO_MARGIN = -1000  # of a save that was not rolled
_NO_SALT: Values = np.zeros((), np.int64)
NOBODY = Combatant(0)
# The keys that are the same in every fight at one moment, and the facts that no status settles.
_OF_THE_MOMENT = ("entry", "weapon", "ability", "against", "level_at_most", "own_level_at_most", "setting")
_OF_THE_CELL = (
    *("hurt", "bloodied", "hp_at_most", "hp_above", "acting", "ally", "itself", "given", "room"),
    *("took", "took_this_turn", "of_types", "counted", "counted_half"),
)
_VARYING = ("me", "other", "near", "ally_near_target", "first_round", "fighting", "caused_by_me", "ally_in_fight")


class Cue(Struct):
    """A moment in some fights, and the rule that is being played at it. Each array has one value for each fight."""

    about: Moment  # what is the same in all of them: its `when`, entry, ability and the like
    me: Array
    other: Array | None = None
    means: Values = 0  # bits of MEANS
    amount: Values = 0
    harm: Array | None = None  # the outcome of the damage that it is about
    margin: Values = NO_MARGIN
    face: Values = 0
    ally_near: Values = False
    caused_by_me: Values = False
    held: Held | None = None
    source: Array | None = None  # of the effect that holds the rule
    holder: Array | None = None  # whose concentration keeps up the effects that it gives
    holder_kind: Kind | None = None
    save: Save | None = None  # that its outcomes follow from
    share: Values = 2  # of the damage that that save leaves, as a position in `SHARES`
    immunizes: int = 0
    only_if_saved: bool = False

    def __getitem__(self, index: Index) -> "Cue":
        if index is ALL:
            return self
        values: list[Any] = [value[index] if type(value) is np.ndarray else value for value in astuple(self)]
        return Cue(*values)

    def where(self, mask: Values) -> "Cue":
        if type(mask) is not np.ndarray:
            return self if mask else self[np.zeros(0, np.intp)]
        index = where(mask)
        return self if len(index) == len(mask) else self[index]

    def __len__(self) -> int:
        return len(self.me)

    def at(self, when: When) -> "Cue":
        return replace(self, about=replace(self.about, when=when))

    def as_suffered(self, when: When) -> "Cue":
        """Return an attacker's moment as its target has it."""
        return replace(self, about=replace(self.about, when=when, own=()), me=self.other, other=self.me)


@lru_cache(maxsize=1024)
def bits_of(words: Iterable[str]) -> int:
    return sum(MEANS.get(word, 0) for word in set(words))


def cue_at(when: When, me: Array, other: Array | None = None, **more: Any) -> Cue:
    return Cue(Moment(when, NOBODY), me, other, **more)


def holds(fights: Fights, test: Predicate, cue: Cue, *, near: bool | None = None) -> Values:
    """Return where an `if` holds. `near` is taken for whether the two are near, if it is given."""
    if test is ALWAYS:
        return True
    result: Values = True
    for key, wanted in _keys(test):
        if key == "negated":
            found = holds(fights, wanted, cue, near=near) ^ True
        elif key in ("any_of", "all_of"):
            found = reduce(or_ if key == "any_of" else and_, (holds(fights, one, cue, near=near) for one in wanted))
        else:
            found = near if key == "near" and near is not None else _holds_key(fights, key, wanted, cue)
        if found is False:
            return False
        if found is not True:
            result = found if result is True else result & found
    return result


def is_ready(fights: Fights, held: Held, cells: Array) -> Values:
    supplies = held.held.supplies(held.kind.who)
    return reduce(and_, (fights.has_left(key, cells, most - 1) for key, most in supplies), True)


def circumstances(fights: Fights, cue: Cue) -> Values:
    """Return a salt for all that decides which modifiers hold at a moment, besides who holds what."""
    when, salt = cue.about.when, _NO_SALT
    for own in cue.about.own:
        if own.rule.when == when and own.rule.modifiers:
            salt = salt + _salt_of(fights, own.rule, cue, own.rule)
    if f"varies {when}" in fights.words:

        def varying(status: Status) -> tuple[Held, ...]:
            return tuple(
                one for one in fights.statuses.held(status, when) if one.held.rule.of == "self" and varies(one.held)
            )

        for held, index in fights.statuses.each(("varying", when), fights.status.take(cue.me), varying):
            some, more = cue[index], np.zeros(len(cue), np.int64)
            more[index] = _salt_of(fights, held.held.rule, some, held)
            more[index] += is_ready(fights, held, some.me) * fights.memo.salt("ready", held)
            salt = salt + more
    if f"watches modifiers {when}" in fights.words:
        for held, index, some in watching(fights, cue, "modifiers"):
            of_owner = (fights.row_of(some.me) * 2 + 1) * (_salt_of(fights, held.held.rule, some, held) + 1)
            more = np.zeros(len(cue), np.int64)
            np.add.at(more, index, (of_owner ^ of_owner >> 29) * fights.memo.salt("watches", held))
            salt = salt + more
    return salt


def varies(held: HeldRule) -> bool:
    """Return whether a rule's modifiers can hold in one fight and not in another, of the same two statuses."""
    rule = held.rule
    if not rule.modifiers or rule.reaction or (rule.optional and rule.when not in ("attack", "hit")):
        return False
    return bool(_varying_keys(rule.test) or held.supplies(NOBODY))


def watching(fights: Fights, cue: Cue, part: str) -> Iterator[tuple[Held, Array, Cue]]:
    """Yield each rule with "modifiers" or "changes" for this moment of another's, with its positions and cue."""
    when, statuses = cue.about.when, fights.statuses

    def listed(status: Status) -> tuple[Held, ...]:
        held = statuses.held(status, when) if status.flags & ALIVE and not status.who.away else ()
        return tuple(one for one in held if one.held.rule.of != "self" and getattr(one.held.rule, part))

    rows = statuses.rows_that_list(("watching", part, when), listed)
    owners = fights.across(rows, cue.me).ravel()
    for held, found in statuses.each(("watching", part, when), fights.status.take(owners), listed):
        me, index = owners[found], np.arange(len(owners))[found] % len(cue)
        subject, of = cue.me[index], held.held.rule.of
        if of == "source":
            is_related = is_source(fights, held.slot, me, subject) if held.slot and held.slot.source else me < 0
        else:
            is_related = related(fights, of, me, subject)
        index, me = selected(index, is_related), selected(me, is_related)
        if len(index):
            some = cue[index]
            is_mine = False if some.other is None else some.other == me
            source = some.me if of == "source" else None
            yield held, index, replace(some, me=me, other=some.me, caused_by_me=is_mine, source=source)


def related(fights: Fights, relation: str, me: Array, other: Array) -> Array:
    is_another: Array = me != other
    if relation == "anyone":
        return is_another
    is_ally: Array = fights.is_friendly(me) == fights.is_friendly(other)
    return is_another & (is_ally if relation == "ally" else ~is_ally)


def is_source(fights: Fights, slot: Slot, bearers: Array, givers: Array) -> Array:
    """Return where an effect is borne and comes from that giver. One that nobody gave counts as anyone's."""
    found: Array = fights.sources(slot).take(bearers) & fights.bit_of(slot.source, givers) != 0
    return found


def _salt_of(fights: Fights, rule: Rule, cue: Cue, whose: Any) -> Values:
    salt = _NO_SALT
    for n, (key, wanted) in enumerate(_varying_keys(rule.test)):
        salt = np.add(salt, _holds_key(fights, key, wanted, cue) * fights.memo.salt(n, whose))
    return salt


@lru_cache(maxsize=2048)
def _keys(test: Predicate) -> list[tuple[str, Any]]:
    """Return the keys of an `if` with what each wants, the quickest first. Those of the moment are one key."""
    keys: dict[str, Any] = stated(test)
    same = {key: keys.pop(key) for key in _OF_THE_MOMENT if key in keys}
    first = [("moment", Predicate(**same))] if same else []
    return first + sorted(keys.items(), key=lambda pair: pair[0] != "by")


@lru_cache(maxsize=2048)
def _varying_keys(test: Predicate) -> list[tuple[str, Any]]:
    return [(key, wanted) for part in test.parts() for key, wanted in _keys(part) if key in _VARYING]


def _holds_key(fights: Fights, key: str, wanted: Any, cue: Cue) -> Values:
    me, other = cue.me, cue.other
    match key:
        case "moment":
            scene = EmptyScene(fights.rules, settings=fights.known.roster.fight.settings)
            return one_moment.holds(wanted, NOBODY, None, cue.about, scene)
        case "by":
            return cue.means & bits_of(wanted) != 0
        case "at_most":
            return cue.amount <= wanted
        case "at_least":
            return cue.amount >= wanted
        case "fails_by":
            return cue.margin >= wanted
        case "natural":
            return cue.face >= wanted
        case "ally_near_target":
            return cue.ally_near
        case "caused_by_me":
            return cue.caused_by_me
        case "first_round":
            return fights.round.take(fights.fight_of(me)) == 1
        case "ally_in_fight":
            everyone = fights.across(np.arange(len(fights.statuses.members)), me)
            is_standing = fights.flags[everyone] & (UP | PRESENT) == UP | PRESENT
            return (is_standing & related(fights, "ally", me, everyone)).any(axis=0)
        case "me":
            return _holds_of(fights, wanted, me, other)
    if other is None:
        return False
    match key:
        case "other":
            return _holds_of(fights, wanted, other, me)
        case "near":
            return _are_near(fights, me, other)
        case "fighting":
            return related(fights, "enemy", me, other)
        case _:
            return (fights.counted("tallied by", other) == tally_stamp(fights, me)) * fights.counted(
                "tally", other
            ) >= wanted


def tally_stamp(fights: Fights, cells: Array) -> Values:
    """Return a number for each one's present turn. A tally is kept on its target, under this stamp."""
    return (fights.round.take(fights.fight_of(cells)) << 10) + fights.row_of(cells)


def _are_near(fights: Fights, one: Array, other: Array) -> Array:
    def stated_pairs() -> Array:
        rows, pairs = fights.statuses.row_of_id, np.zeros((len(fights.statuses.members),) * 2, bool)
        for first, second in fights.known.roster.fight.near:
            pairs[rows[first], rows[second]] = pairs[rows[second], rows[first]] = True
        return pairs

    rows, both = (fights.row_of(one), fights.row_of(other)), fights.flags[one] & fights.flags[other]
    is_engaged = (fights.counted("engaged", one) == rows[1] + 1) | (fights.counted("engaged", other) == rows[0] + 1)
    found: Array = (both & ALIVE != 0) & (
        fights.known.once("near", stated_pairs)[rows] | (is_engaged & (both & UP != 0))
    )
    return found


@lru_cache(maxsize=2048)
def _split(facts: Facts) -> tuple[Predicate | None, list[tuple[str, Any]]]:
    """Return the test of the facts that a status settles, if there are any, and the other facts."""
    keys: dict[str, Any] = stated(facts)
    of_cell = [(key, keys.pop(key)) for key in _OF_THE_CELL if key in keys]
    return Predicate(me=Facts(**keys)) if keys else None, [pair for pair in of_cell if pair[0] != "of_types"]


def _holds_of(fights: Fights, facts: Facts, cells: Array, partners: Array | None) -> Values:
    test, of_cell = _split(facts)
    found = [_fact(fights, key, wanted, facts, cells, partners) for key, wanted in of_cell]
    if test:

        def is_so(status: Status) -> bool:
            return one_moment.holds(test, status.who, None, Moment("use", status.who), EmptyScene(fights.rules))

        found.append(fights.statuses.ask(facts, fights.status.take(cells), is_so) != 0)
    return reduce(and_, found) if found else True


def _fact(fights: Fights, key: str, wanted: Any, facts: Facts, cells: Array, partners: Array | None) -> Values:
    match key:
        case "hurt":
            return (fights.hp.take(cells) < fights.max_hp.take(cells)) == wanted
        case "bloodied":
            return (2 * fights.hp.take(cells) <= fights.max_hp.take(cells)) == wanted
        case "hp_at_most" | "hp_above":
            return (fights.hp.take(cells) * system_of(fights.rules).scale > wanted) == (key == "hp_above")
        case "acting":
            actors = fights.turn.take(fights.fight_of(cells))
            by_side = initiative_of(fights.rules).by_side
            return (fights.is_friendly(actors) == fights.is_friendly(cells) if by_side else actors == cells) == wanted
        case "took":
            return fights.counted("took", cells) & bits_of(wanted) != 0
        case "took_this_turn":
            keys = [key for key in map(taken_key, facts.of_types or TYPES) if key in fights.spent]
            return sum(fights.spent[key].take(cells) for key in keys) >= wanted
        case "counted":
            slots = [slot for slot in fights.statuses.slots if slot.effect.label in (facts.has or [slot.effect.label])]
            enough = (
                (fights.sources(slot).take(cells) != 0)
                & (fights.counted(("count", slot.effect.label), cells) >= wanted)
                for slot in slots
            )
            return reduce(or_, enough, False)
        case "counted_half":
            return 2 * fights.counted(("count", wanted), cells) >= fights.max_hp.take(cells)
        case "room":
            return _has_room(fights, wanted, cells, partners)
    if partners is None:
        return False
    if key == "itself":
        return (cells == partners) == wanted
    if key == "ally":
        return (fights.is_friendly(cells) == fights.is_friendly(partners)) == wanted
    return reduce(or_, (is_source(fights, slot, cells, partners) for slot in _labelled(fights, wanted)), False)


def _labelled(fights: Fights, labels: tuple[str, ...]) -> list[Slot]:
    def slots() -> list[Slot]:
        wanted = {label.casefold() for label in labels}
        return [one for one in every if wanted & {one.effect.label.casefold(), *one.effect.includes}]

    every = fights.statuses.slots
    return fights.known.once(("labelled", labels, len(every)), slots)


def _has_room(fights: Fights, room: Room, cells: Array, partners: Array | None) -> Values:
    slots = [slot for slot in _labelled(fights, room.labels) if slot.source]
    if not slots:
        return room.most > 0
    others = fights.across(np.array(sorted({row for slot in slots for row in slot.bearers}), np.intp), cells)
    is_held = reduce(or_, (is_source(fights, slot, others, cells) for slot in slots))
    if partners is not None:
        is_held &= others != partners
    if room.types:
        is_held &= _holds_of(fights, Facts(types=room.types), others.ravel(), None).reshape(others.shape)
    has_room = is_held.sum(axis=0) < room.most
    if room.largest:
        fits = _holds_of(fights, Facts(largest=room.largest), others.ravel(), None).reshape(others.shape)
        has_room &= ~(is_held & ~fits).any(axis=0)
    return has_room
