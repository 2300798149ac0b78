"""Saving throws in many fights."""

from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.roll_modifiers import save_moment
from flatfoot.forecast.batch.rules.interpreter import pay, play
from flatfoot.forecast.batch.rules.predicates import NO_MARGIN, NOBODY, Cue, bits_of, circumstances, holds, is_ready
from flatfoot.forecast.batch.state.arrays import Array, Growing, Numbered, Values, groups, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.statuses import Held, Kind, Status
from flatfoot.forecast.policy.moves import costs_of
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import check_at, share_at
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.dice import Dice
from flatfoot.rules.features.outcomes import Verdict
from flatfoot.rules.features.rule import When
from flatfoot.rules.moments.modifiers import Modifiers
from flatfoot.rules.moments.moment import Candidate, Moment

SHARES = ("none", "half", "full")
_MOMENTS: tuple[When, ...] = ("save", "saved", "save-failed")
_SURE = 2 * -NO_MARGIN  # the total of a save that passes or fails with no roll
Payments = tuple[tuple[bool, Held], ...]  # the limited rules that a roll has used, and whether each is the roller's


class Saves(NamedTuple):
    passed: Array
    margin: Array
    share: Array  # of the damage, as a position in SHARES


class _Checks:
    """Each distinct save that has come up."""

    def __init__(self) -> None:
        self.table, self.target, self.payments = Growing(), Growing(), Growing()
        self.shares = Growing()  # two for each: on a failure and on a success


def payments_of(fights: Fights, modifiers: Modifiers, roller: int) -> int:
    """Return a number for what must be paid once a roll has had these modifiers."""

    def held(one: Candidate) -> Held:
        statuses, effect = fights.statuses, one.held.effect
        kind = statuses.kind_of_row[statuses.row_of_id[one.me.id]]
        return Held(kind, replace(one.held, effect=None), statuses.slot(effect) if effect else None)

    limited = (one for one in modifiers.found if one.held.supplies(one.me) or one.held.rule.once)
    return _all_payments(fights).number(tuple((one.me.id == roller, held(one)) for one in limited))


def pay_for(fights: Fights, numbers: Array, cue: Cue) -> None:
    for number, index in groups(numbers) if numbers.any() else ():
        for is_rollers, held in _all_payments(fights).things[number]:
            pay(fights, replace(cue[index] if is_rollers else cue[index].as_suffered("attacked"), held=held))


def make_saves(
    fights: Fights,
    save: Save,
    cells: Array,
    about: Moment | None = None,
    by: Array | None = None,
    by_kind: Kind | None = None,
    harder_by: Values = 0,
) -> Saves:
    """Make a save, with the rules that bear on its roll and its result. `about` is its moment, with nobody in it."""
    moment = about or save_moment(NOBODY, save)
    checks, cue = fights.known.once(_Checks, _Checks), Cue(moment, cells, by, bits_of(moment.means))
    keys = fights.statuses.likeness(_MOMENTS, fights.status.take(cells))
    keys += fights.memo.salt(save, moment.means, moment.entry, moment.level, by_kind)
    for when in _MOMENTS:
        keys += circumstances(fights, cue.at(when))

    def work_out(n: int) -> int:
        scene, (saver, *forcer) = fights.example(cells[n], *([] if by is None else [by[n]]))
        real = replace(moment, who=saver, other=next(iter(forcer), None))
        check = check_at(scene, real, save.dc)
        sure = _SURE if check.passes else -_SURE if check.fails else 0
        checks.table.append(fights.luck.table(Dice((), sure) if sure else d20(check.advantage).plus(check.bonus)))
        checks.target.append(check.target)
        checks.shares.extend([SHARES.index(share_at(scene, real, passed=passed)) for passed in (False, True)])
        checks.payments.append(payments_of(fights, check.modifiers, saver.id))
        return checks.table.size - 1

    found = fights.memo.get(keys, work_out)
    tables, target = checks.table[found], checks.target[found] + harder_by
    margin = target - fights.luck.read(tables, fights.luck.places(len(cells)))
    passed = margin <= 0
    if "second chances" in fights.words:
        _take_second_chances(fights, cue.at("save-failed"), tables, target, margin, passed)
    margin[margin > -NO_MARGIN] = NO_MARGIN
    pay_for(fights, checks.payments[found], cue)
    play(fights, cue)
    for when, result in (("saved", True), ("save-failed", False)):
        if f"changes {when}" in fights.words:
            play(fights, replace(cue, margin=margin).at(when).where(passed == result))
    return Saves(passed, margin, checks.shares[2 * found + passed])


def _take_second_chances(fights: Fights, cue: Cue, tables: Array, target: Array, margin: Array, passed: Array) -> None:
    """Roll a failed save again where a feature allows, and then pass it by choice where a trait does."""
    failed = where(~passed)
    for result in ("reroll", "pass"):
        listed = partial(_choices, fights, Verdict(result))
        for held, index in fights.statuses.each(("second chance", result), fights.status[cue.me[failed]], listed):
            at = failed[index]
            entry = held.held.entry if result == "reroll" else None
            costs = costs_of(held.kind.who, entry) if entry else ()
            is_open = ~passed[at] & is_ready(fights, held, cue.me[at]) & holds(fights, held.held.rule.test, cue[at])
            for cost in costs:
                is_open &= fights.has_left(cost.key, cue.me[at], cost.most - cost.amount)
            if result == "pass":
                passed[at[is_open]] = True
                pay(fights, replace(cue[at[is_open]], held=held))
            elif entry:
                at = at[is_open & (margin[at] < -NO_MARGIN)]
                bonus = Modifiers((Candidate(held.held, NOBODY, None),)).bonus
                totals = fights.luck.read(tables[at], fights.luck.places(len(at))) + fights.luck.roll(bonus, len(at))
                margin[at] = target[at] - totals
                passed[at] = np.less_equal(margin[at], 0)
                for cost in costs:
                    fights.spend(cost.key, cue.me[at], cost.amount)


def _choices(fights: Fights, verdict: Verdict, status: Status) -> tuple[Held, ...]:
    held = (one for one in fights.statuses.held(status, "save-failed") if one.held.rule.of == "self")
    return tuple(
        one for one in held if verdict in one.held.rule.then and (one.held.rule.optional or one.held.rule.reaction)
    )


def _all_payments(fights: Fights) -> Numbered[Payments]:
    return fights.known.once("payments", lambda: Numbered[Payments](()))
