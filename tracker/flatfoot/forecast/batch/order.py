"""The order of a round in many fights. Its places are the combatants' turns, and whatever else comes between them."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.extra_turns import extra_turns_taken
from flatfoot.fight.state import in_order
from flatfoot.fight.turns.start_and_end_of_turn import LAIR_COUNT
from flatfoot.forecast.batch.state.arrays import Array, Values
from flatfoot.forecast.batch.state.fights import Fights, Known
from flatfoot.forecast.batch.state.statuses import Status
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import initiative_roll
from flatfoot.rules.dice import die
from flatfoot.rules.initiative_kinds import initiative_of

_RANK_BITS = 14
_NO_INITIATIVE = -10_000
_MOST_INITIATIVE = 50_000


class Place(NamedTuple):
    what: Literal["turn", "extra turn", "side begins", "side ends", "lair", "round"]
    row: int = 0  # whose it is
    number: int = 0  # of an extra turn


def places_of(known: Known) -> list[Place]:
    """Return the places in the order that settles their ties."""
    members, rows = known.statuses.members, known.statuses.row_of_id
    tied = [rows[who] for who in in_order([replace(who, initiative=0) for who in members], known.rules)]
    places = [Place("turn", row) for row in tied]
    if initiative_of(known.rules).by_side:
        sides = [[place for place in places if members[place.row].friendly == side] for side in (True, False)]
        places = [
            one for side in sides for one in (Place("side begins", side[0].row), *side, Place("side ends", side[0].row))
        ]
    places += [Place("extra turn", row, n) for row in tied for n in range(1, members[row].creature.turns)]
    places += [Place("lair", row) for row in tied if "lair" in known.statuses.kind_of_row[row].plan.options]
    return [*places, Place("round")]


def has_passed(known: Known, place: Place) -> bool:
    """Return whether a place has come up already in the round that the forecast starts in."""
    start, who = known.roster.fight, known.statuses.members[place.row]
    if place.what in ("lair", "round"):
        return place.what == "lair" and start.lair >= start.round
    if place.what == "extra turn":
        return who.id in known.roster.arrivals or extra_turns_taken(who, start) >= place.number
    if place.what == "turn":
        return who.id in known.roster.arrivals or (
            who.acted >= start.round and not (start.is_sides_turn and start.acting(who))
        )
    side = [one for one in start.combatants.values() if one.friendly == who.friendly]
    is_acting = start.is_sides_turn and any(map(start.acting, side))
    return all(one.acted >= start.round for one in side) and not (is_acting and place.what == "side ends")


def rolled_order(fights: Fights, places: list[Place], which: Array, *, afresh: bool) -> Array:
    """Return the places in order, one line for each fight. Initiatives that are given stay, unless `afresh`."""
    counts = _initiatives(fights, which, afresh=afresh)
    if initiative_of(fights.rules).by_side:
        fights.counter("tied")[which] = counts[0] == counts[-1]
    keys = np.empty((len(places), len(which)), np.int32)
    for rank, place in enumerate(places):
        fixed = {"lair": LAIR_COUNT, "round": -_MOST_INITIATIVE}.get(place.what)
        gap = fights.statuses.members[place.row].creature.turn_gap
        keys[rank] = rank - ((counts[place.row] - place.number * gap if fixed is None else fixed) << _RANK_BITS)
    keys = keys.T.copy()
    keys.sort(axis=1)
    keys &= (1 << _RANK_BITS) - 1
    return keys


def _initiatives(fights: Fights, which: Array, *, afresh: bool) -> list[Values]:
    kind_of_initiative, members, roster = initiative_of(fights.rules), fights.statuses.members, fights.known.roster

    def table(status: Status) -> int:
        check = initiative_roll(status.who, fights.rules, roster.fight.settings)
        return fights.luck.table(die(6) if kind_of_initiative.by_side else d20(check.advantage).plus(check.bonus))

    shared: dict[object, Values] = {}
    given = {} if afresh else {who.id: who.initiative for who in members if who.id not in roster.arrivals}
    for who in members:
        if given.get(who.id) is not None:
            shared.setdefault(kind_of_initiative.sharing_key(who), given[who.id])
    counts: dict[int, Values] = {}
    for row, who in sorted(enumerate(members), key=lambda pair: pair[1].id):
        key, number = kind_of_initiative.sharing_key(who), given.get(who.id)
        if number is not None:
            counts[row] = max(_NO_INITIATIVE, min(number, _MOST_INITIATIVE))
        elif who.id in given and roster.fight.round:
            counts[row] = _NO_INITIATIVE
        else:
            if key not in shared:
                tables = fights.statuses.ask("initiative", fights.status.take(which + (row << fights.shift)), table)
                shared[key] = fights.luck.read(tables, fights.luck.places(len(which)))
            counts[row] = shared[key]
    return [counts[row] for row in range(len(members))]
