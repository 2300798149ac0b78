"""Makes one move in many fights: pays for it, and plays its attack or its rules on its targets."""

import numpy as np
from msgspec.structs import replace

from flatfoot.bestiary.spell_use import is_cast_on_itself
from flatfoot.fight.roll_modifiers import sparing_rule, targeted_by
from flatfoot.forecast.batch.rules.attacks import attack_rolls, attack_with, find_rolls, make_attack
from flatfoot.forecast.batch.rules.damage_tables import damage_tables
from flatfoot.forecast.batch.rules.effects import end_idle_concentration, set_facts
from flatfoot.forecast.batch.rules.health import deal_damage
from flatfoot.forecast.batch.rules.interpreter import follow, play, run, with_each
from flatfoot.forecast.batch.rules.outcomes import damage_numbers, falls_on
from flatfoot.forecast.batch.rules.predicates import MEANS, Cue, bits_of, circumstances, holds
from flatfoot.forecast.batch.rules.spending import can_pay, spend
from flatfoot.forecast.batch.state.arrays import Array, Values, groups, where
from flatfoot.forecast.batch.state.fights import Fights
from flatfoot.forecast.batch.state.statuses import ABLE, CONCENTRATING, UP, Held, Kind
from flatfoot.forecast.policy.moves import Move
from flatfoot.forecast.policy.plan import first_fitting_tick
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import DART, direct_damage_of
from flatfoot.rules.combat.attack_roll import as_suffered, attack_moment
from flatfoot.rules.features.outcomes import TakeDamage, UseEntry
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.spells.spell_rules import darts_of


def pay_for_move(fights: Fights, kind: Kind, move: Move, cells: Array) -> None:
    cast = move.cast
    spend(fights, move.costs, cells)
    if cast.kind != "trait" and "own use" in fights.words:
        means = MEANS["spell"] * (cast.kind == "spell" or bool(move.spell)) + MEANS["hostile"] * cast.rolls
        means += MEANS["attack"] * bool(cast.attack or cast.routine)
        play(fights, Cue(Moment("use", kind.who, entry=cast.name), cells, means=means))
    if cast.concentration and fights.rules.game.concentration:
        set_facts(fights, fights.having(CONCENTRATING, cells), concentration="")
        set_facts(fights, cells, concentration=cast.name)


def make_move(fights: Fights, kind: Kind, move: Move, users: Array, me: Array, other: Array) -> Values:
    """Make a move, and return where its attacks all hit. `me` has each of its users once for each of its targets."""
    cast = move.cast
    is_hit: Values = True
    pay_for_move(fights, kind, move, users)
    if cast.attack:
        is_hit = np.zeros(len(me), bool)
        for layer in fights.layers(me) if len(me) > len(users) else [slice(None)]:
            is_hit[layer] = _attack(fights, kind, move, me[layer], other[layer])
    if move.on_use or move.inner:
        level = (move.slot or cast.slot or move.spell.level) if move.spell else None
        cue = Cue(Moment("use", kind.who, entry=cast.name, level=level), me, other)
        if cast.concentration and fights.rules.game.concentration:
            cue.holder, cue.holder_kind = me, kind
        _use(fights, kind, move, cue)
    if cast.concentration and (cast.attack or move.on_use):
        end_idle_concentration(fights, kind, users)
    return is_hit


@follow.register
def _use_entry(outcome: UseEntry, fights: Fights, cue: Cue) -> None:
    assert cue.held
    kind = cue.held.kind
    if entry := kind.who.creature.action(outcome.entry):
        for cells, some in falls_on(fights, outcome.on, cue):
            make_move(
                fights, kind, fights.known.roster.planner.move(kind.who, entry), np.unique(some.me), some.me, cells
            )


def _attack(fights: Fights, kind: Kind, move: Move, me: Array, other: Array) -> Array:
    """Make a move's attack, with the first tick that fits unless one has hit on this turn."""
    cue = Cue(attack_with(fights, kind, move, None)[1], me, other)
    if "ally_near_target" in fights.words:
        cue.ally_near = _has_melee_ally(fights, kind, me)
    ticks = kind.plan.ticks
    if not ticks:
        return make_attack(fights, kind, move, None, cue)
    found, has_ticked = find_rolls(fights, kind, move, None, cue), fights.counter("has ticked", bool)
    ready = sum(can_pay(fights, kind, tick.costs, me) * (1 << n) for n, tick in enumerate(ticks)) * ~has_ticked[me]

    def first_fitting(n: int) -> int:
        scene, (attacker, target) = fights.example(me[n], other[n])
        open_ticks = [tick for bit, tick in enumerate(ticks) if ready[n] >> bit & 1]
        attack = attack_with(fights, kind, move, None)[0]
        attack = replace(
            attack, flags=attack.flags | {"near" if np.broadcast_to(cue.ally_near, len(me))[n] else "alone"}
        )
        tick = first_fitting_tick(open_ticks, attack, attacker, target, scene)
        return ticks.index(tick) + 1 if tick else 0

    means = attack_rolls(fights).means[found]  # the tests of ticks ask only for these, and for an ally near
    keys = means * fights.memo.salt("means") + (2 * ready + cue.ally_near) * fights.memo.salt("ticks")
    is_hit = np.zeros(len(me), bool)
    for number, index in groups(fights.memo.get(keys + fights.memo.salt("tick", kind, move), first_fitting)):
        tick = ticks[number - 1] if number else None
        is_hit[index] = make_attack(fights, kind, move, tick, cue[index], None if tick else found[index])
        has_ticked[me[index]] |= is_hit[index] & bool(tick)
    return is_hit


def _has_melee_ally(fights: Fights, kind: Kind, cells: Array) -> Values:
    side = fights.known.sides[kind.who.friendly].tolist()
    rows = np.array([row for row in side if fights.statuses.kind_of_row[row].plan.is_melee], np.intp)
    allies = fights.across(rows, cells)
    return (fights.has(ABLE, allies) & (allies != cells)).any(axis=0)


def _use(fights: Fights, kind: Kind, move: Move, cue: Cue) -> None:
    cast = move.cast
    if move.spell and is_cast_on_itself(cast) and not cast.rolls:
        cue = cue[next(fights.layers(cue.me))]
        cue.other = cue.me
    if move.inner:
        _make_inner_attacks(fights, kind, move, cue)
    elif not cast.attack:
        cue = _affected(fights, kind, move, cue)
    if move.pool and len(cue):
        cue = cue.where(_fits_in_pool(fights, move, cue))
    for n, rule in enumerate(move.on_use):
        if not len(cue):
            return
        if not n and cast.damage and not (cast.attack or cast.save or cast.routine):
            cue = _deal_own_damage(fights, _holding(cue, kind, move, rule))
        else:
            _play_rule(fights, _holding(cue, kind, move, rule))


def _holding(cue: Cue, kind: Kind, move: Move, rule: Rule) -> Cue:
    return replace(cue, held=Held(kind, HeldRule(move.cast.name, rule)))


def _play_rule(fights: Fights, cue: Cue) -> None:
    assert cue.held
    rule = cue.held.held.rule
    if rule.each:
        cue = with_each(fights, rule.each, cue[next(fights.layers(cue.me))])
    run(fights, cue.where(holds(fights, rule.test, cue)))


def _deal_own_damage(fights: Fights, cue: Cue) -> Cue:
    """Deal the damage of an entry that needs neither an attack roll nor a save, and return the cue with its amount."""
    assert cue.held
    assert cue.other is not None
    harm = tuple(one for one in cue.held.held.rule.then if isinstance(one, TakeDamage))
    numbers = damage_numbers(fights, harm, cue, frozenset())
    outcomes = deal_damage(fights, numbers, cue.other, cue.me, fights.shared_places(cue.me))
    return replace(cue, amount=damage_tables(fights).lost[outcomes])


def _make_inner_attacks(fights: Fights, kind: Kind, move: Move, cue: Cue) -> None:
    """Make the attacks that an entry wraps, and then play its own `hit` rules where all of them have hit."""
    assert cue.other is not None
    all_hit, was_up = np.ones(len(cue), bool), fights.has(UP, cue.other)
    for inner in move.inner:
        is_open = (fights.has(UP, cue.other) == was_up) & can_pay(fights, kind, inner.costs, cue.me)
        for need in inner.cast.needs:
            is_open &= holds(fights, need.test, cue)
        at = where(is_open)
        all_hit &= is_open
        if len(at):
            all_hit[at] &= make_move(fights, kind, inner, cue.me[at], cue.me[at], cue.other[at])
    for rule in move.cast.rules if any(inner.cast.attack for inner in move.inner) else ():
        if rule.when == "hit" and rule.changes and not rule.optional and all_hit.any():
            _play_rule(fights, _holding(cue.where(all_hit).at("hit"), kind, move, rule))


def _affected(fights: Fights, kind: Kind, move: Move, cue: Cue) -> Cue:
    """Return the cue for the targets that neither a rule of their own nor the spell itself spares."""
    assert cue.other is not None
    cast, me, other = move.cast, cue.me, cue.other
    is_reached = holds(fights, move.affects, cue)
    if fights.words.isdisjoint(("unaffected", "reach", "changes targeted")):
        return cue.where(is_reached)

    def moment_at(n: int) -> tuple[Moment, str]:
        scene, (user, target) = fights.example(me[n], other[n])
        moment = targeted_by(scene, user, cast, target)
        if cast.damage and not cast.save:
            flags = cast.forms | ({"spell"} if move.spell else set()) | ({DART} if darts_of(cast) else set())
            moment = as_suffered(attack_moment(direct_damage_of(cast, flags), user, target), "targeted")
        return moment, sparing_rule(scene, moment)

    about = fights.known.once(("targeted", kind, move), lambda: moment_at(0)[0])
    targeted = Cue(about, other, me, bits_of(about.means) + MEANS["area"] * bool(cast.save and cast.save.area))
    keys = fights.statuses.likeness(("targeted",), fights.status[other]) + fights.memo.salt("spares", move)
    keys += fights.statuses.likeness((), fights.status[me]) + circumstances(fights, targeted)
    is_reached &= fights.memo.get(keys, lambda n: not moment_at(n)[1]) != 0
    play(fights, targeted)
    return cue.where(is_reached)


def _fits_in_pool(fights: Fights, move: Move, cue: Cue) -> Array:
    """Return which targets a pool of hit points reaches, the weakest first."""
    assert move.pool
    assert cue.other is not None
    costs = fights.hp[cue.other].astype(np.int64) * system_of(fights.rules).scale
    order = np.lexsort((costs, cue.me))
    running = costs[order].cumsum()
    firsts = np.searchsorted(cue.me[order], cue.me[order])
    needed = np.zeros(len(cue), np.int64)
    needed[order] = running - (running - costs[order])[firsts]
    found: Array = needed <= fights.luck.read(fights.luck.table(move.pool), fights.shared_places(cue.me))
    return found
