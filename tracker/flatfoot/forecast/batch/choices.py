"""Follows a plan in many fights: which option is open in each, and who its targets are."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from itertools import islice, pairwise
from operator import or_

import numpy as np

from flatfoot.forecast.batch.rules.moves import make_move, pay_for_move
from flatfoot.forecast.batch.rules.predicates import cue_at, holds
from flatfoot.forecast.batch.rules.spending import can_pay
from flatfoot.forecast.batch.state.arrays import Array, Values, selected, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.luck import PLACE_BITS
from flatfoot.forecast.batch.state.statuses import ABLE, ALIVE, CONCENTRATING, FIGHTING, PRESENT, TARGETABLE, Kind
from flatfoot.forecast.policy.plan import Option, Phase, Step
from flatfoot.rules.features.predicate import ALWAYS
from flatfoot.rules.held_rules import forbidden_by

_LINE_BITS = 10  # of a candidate's score, that say which it is
_LAST_LINE = (1 << _LINE_BITS) - 1
_MOST_HP = (1 << 21) - 2


def goes_on(fights: Fights, cells: Array) -> Array:
    """Return where the fight is on and they can act. With the sides tied, those who fell in this round still can."""
    is_able = fights.has(ABLE, cells)
    if "tied" in fights.counts:
        is_able |= strikes_back(fights, cells)
    found: Array = is_able & fights.in_play(cells)
    return found


def strikes_back(fights: Fights, cells: Array) -> Array:
    fight = fights.fight_of(cells)
    is_now = (fights.counts["tied"][fight] != 0) & (fights.counted("fell", cells) == fights.round[fight])
    found: Array = is_now & ~fights.has(ALIVE, cells)
    return found


def play_phase(
    fights: Fights, kind: Kind, phase: Phase, cells: Array, is_open: Array, may_cast: Values = True
) -> list[tuple[Option, Array]]:
    """Take the best option of a phase that is open, wherever `is_open`. Return each with the positions that took it."""
    surge = kind.plan.surge if phase == "again" else None
    if surge:
        is_open = is_open & can_pay(fights, kind, surge.costs, cells)
    at = where(is_open)
    if not len(at):
        return []
    is_all = len(at) == len(cells)
    may_cast = may_cast if is_all or may_cast is True else may_cast[at]
    chosen = _choose(fights, kind, phase, cells if is_all else cells.take(at), may_cast)
    taken = [(option, index if is_all else at.take(index)) for option, index in chosen]
    for option, index in taken:
        users = cells if len(index) == len(cells) else cells.take(index)
        for paid in (surge, option.opening):
            if paid and (paid.costs or paid.cast.concentration):
                pay_for_move(fights, kind, paid, users)
        _take(fights, kind, option, users)
    return taken


def _choose(fights: Fights, kind: Kind, phase: Phase, cells: Array, may_cast: Values) -> Iterator[tuple[Option, Array]]:
    """Yield each option that is the best open one somewhere. Those that differ only in `least_targets` are one."""
    options = kind.plan.options.get(phase, ())
    is_left, facts = np.ones(len(cells), bool), _Facts(fights, kind, cells)
    chosen: dict[Hashable, tuple[Option, Array]] = {}
    for option in options:
        move = option.move
        is_open = _both(is_left, facts.can_pay(option))
        if move.slot:
            is_open = _both(is_open, may_cast)
        if move.cast.concentration:
            is_open = is_open & ~fights.has(CONCENTRATING, cells)
        if fights.known.roster.assumptions.apart and option.is_melee:
            is_open = is_open & (fights.round[fights.fight_of(cells)] != 1)
        if np.count_nonzero(is_open) and np.count_nonzero(is_open := _both(is_open, facts.has_targets(option))):
            key = option.opening, option.steps
            chosen[key] = option, is_open | chosen[key][1] if key in chosen else is_open
            is_left = is_left ^ is_open
            if not np.count_nonzero(is_left):
                break
    return ((option, where(is_taken)) for option, is_taken in chosen.values())


def _both(mask: Array, other: Values) -> Array:
    found: Array = mask if other is True else mask & other
    return found


class _Facts:
    """What the options of one phase ask, each worked out once."""

    def __init__(self, fights: Fights, kind: Kind, cells: Array) -> None:
        self._fights, self._kind, self._cells = fights, kind, cells
        self._known: dict[Hashable, Values] = {}

    def can_pay(self, option: Option) -> Values:
        key = option.move.costs, option.is_rescue
        if key not in self._known:
            self._known[key] = can_pay(self._fights, self._kind, key[0], self._cells, is_rescue=key[1])
        return self._known[key]

    def has_targets(self, option: Option) -> Values:
        steps = [option.first] if option.is_single else dict.fromkeys(choices[-1] for choices in option.steps)
        found = reduce(or_, (self._has_enough(step, option.least_targets) for step in steps))
        return found & (self._foe_hp() >= option.least_foe_hp) if option.least_foe_hp else found

    def _has_enough(self, step: Step, least: int) -> Values:
        is_plain = step.aim == "enemy" and step.test is ALWAYS and not step.spared
        if is_plain and least == 1 and "banishes" not in self._fights.words and not self._fights.known.last_wave:
            return True  # or the fight would be over
        key = step.aim, step.spared, step.test
        if key not in self._known:
            self._known[key] = _candidates(self._fights, self._kind, step, self._cells)[1].sum(axis=0, dtype=np.int16)
        return self._known[key] >= least

    def _foe_hp(self) -> Array:
        if "hp" not in self._known:
            fights, rows = self._fights, self._fights.known.sides[not self._kind.who.friendly]
            which = fights.fight_of(self._cells)
            self._known["hp"] = (
                fights.hp.take(fights.across(rows, which)) * fights.has_across(FIGHTING, rows, which)
            ).sum(axis=0)
        found: Array = self._known["hp"]
        return found


def _take(fights: Fights, kind: Kind, option: Option, cells: Array) -> None:
    is_slowed: Values = False
    if "multiattack" in fights.words:
        statuses = fights.status[cells]
        is_slowed = (
            fights.statuses.ask(
                "slowed", statuses, lambda one: bool(forbidden_by(one.who, "multiattack", fights.rules))
            )
            != 0
        )
    last = (
        fights.counter("last target", np.intp) if any(step.elsewhere for one in option.steps for step in one) else None
    )
    if last is not None:
        last[cells] = -1
    for n, choices in enumerate(option.steps):
        users = selected(cells, _both(goes_on(fights, cells), is_slowed ^ True)) if n else cells
        for step, some, me, other in _steps(fights, kind, option, choices, users, last):
            make_move(fights, kind, step.move, some, me, other)
            fights.settle()
            if last is not None:
                last[me] = other


def _steps(
    fights: Fights, kind: Kind, option: Option, choices: Sequence[Step], cells: Array, last: Array | None
) -> Iterator[tuple[Step, Array, Array, Array]]:
    """Yield each choice that is the first that can be made somewhere, with its users, and each user's targets."""
    for step in choices:
        if not len(cells):
            return
        rows, is_open = _candidates(fights, kind, step, cells)
        if option.opening and step.move.costs:
            is_open &= can_pay(fights, kind, step.move.costs, cells)
        if step.elsewhere and last is not None:
            is_open &= _cells_of(fights, rows, cells) != last[cells]
        me, targets, left = list[Array](), list[Array](), cells[:0]
        for has_one, lines in islice(_picks(fights, kind, step, rows, cells, is_open), min(step.count, len(is_open))):
            some, lines = selected(cells, has_one), selected(lines, has_one)
            if not me and some is not cells:
                left = selected(cells, ~has_one)
            if not len(some):
                break
            me.append(some)
            targets.append(some if rows is None else (rows << fights.shift).take(lines) + fights.fight_of(some))
        if me:
            yield step, me[0], _joined(me), _joined(targets)
            cells = left


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _cells_of(fights: Fights, rows: Array | None, users: Array) -> Array:
    return users[None] if rows is None else fights.across(rows, users)


def _candidates(fights: Fights, kind: Kind, step: Step, cells: Array) -> tuple[Array | None, Array]:
    """Return the rows that a step could be aimed at as they were added, or None for its user, and which are open."""

    def fitting_rows() -> Array:
        side = fights.known.sides[kind.who.friendly != (step.aim == "enemy")].tolist()
        members = fights.statuses.members
        fitting = [
            row
            for row in side
            if (members[row].character if step.aim == "dying" else members[row].creature.name not in step.spared)
        ]
        return np.array(sorted(fitting, key=lambda row: members[row].id), np.intp)

    rows = None if step.aim == "self" else fights.known.once((kind, step), fitting_rows)
    flag = PRESENT if step.aim == "dying" else TARGETABLE
    is_open = fights.has(flag, cells[None]) if rows is None else fights.has_across(flag, rows, fights.fight_of(cells))
    if step.test is not ALWAYS and is_open.size:
        others = _cells_of(fights, rows, cells)
        is_so = holds(fights, step.test, cue_at("use", np.tile(cells, len(others)), others.ravel()), near=True)
        is_open &= is_so.reshape(others.shape) if np.ndim(is_so) else is_so
    return rows, is_open


def _picks(
    fights: Fights, kind: Kind, step: Step, rows: Array | None, cells: Array, is_open: Array
) -> Iterator[tuple[Array, Array]]:
    """Yield each user's first target, its second and so on: where it has one, and the line of that candidate."""
    focuses = fights.known.roster.assumptions.focuses(friendly=kind.who.friendly)
    if len(is_open) == 1:
        return iter([(is_open[0], np.zeros(len(cells), np.intp))])
    if step.prefers == "usual" and step.aim == "enemy" and not focuses:
        return _at_random(fights, is_open)
    scores = np.minimum(fights.hp.take(_cells_of(fights, rows, cells)), _MOST_HP)
    return _highest_first(scores if step.prefers == "strongest" else _MOST_HP - scores, is_open)


def _at_random(fights: Fights, is_open: Array) -> Iterator[tuple[Array, Array]]:
    so_far = is_open.astype(np.int16)  # how many are open, up to each line
    for before, line in pairwise(so_far):
        line += before
    while True:
        places = fights.luck.places(is_open.shape[1])
        is_before = so_far <= (np.multiply(places, so_far[-1], dtype=np.int32) >> PLACE_BITS).astype(np.int16)
        yield so_far[-1] > 0, is_before.sum(axis=0, dtype=np.int16)
        so_far -= ~is_before


def _highest_first(scores: Array, is_open: Array) -> Iterator[tuple[Array, Array]]:
    """Pick by scores, which are used up. Ties go to whoever was added first."""
    scores <<= _LINE_BITS
    scores += np.arange(_LAST_LINE, _LAST_LINE - len(scores), -1, dtype=np.int32)[:, None]
    while True:
        scores *= is_open
        best = scores.max(axis=0)
        yield best > 0, ~best & _LAST_LINE
        is_open = scores != best
