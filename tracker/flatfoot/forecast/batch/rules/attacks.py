"""One attack in many fights: its d20, the target's reaction, its damage, and the rules that follow it."""

from collections.abc import Hashable
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.combat.reactions import defense_bonus, effects_gained
from flatfoot.fight.roll_modifiers import attack_as_made, sparing_rule
from flatfoot.fight.state import Fight
from flatfoot.forecast.batch.rules.damage_tables import damage_tables
from flatfoot.forecast.batch.rules.effects import lose, transform
from flatfoot.forecast.batch.rules.health import deal_damage, mark_armor
from flatfoot.forecast.batch.rules.interpreter import may_react, play, run
from flatfoot.forecast.batch.rules.predicates import MEANS, Cue, bits_of, circumstances, cue_at, holds
from flatfoot.forecast.batch.rules.saves import pay_for, payments_of
from flatfoot.forecast.batch.rules.spending import can_pay, spend
from flatfoot.forecast.batch.state.arrays import ALL, Array, Growing, Index, Values, selected, where
from flatfoot.forecast.batch.state.fights import CannotBatch, Fights
from flatfoot.forecast.batch.state.luck import PLACES
from flatfoot.forecast.batch.state.statuses import ALIVE, SURPRISED, UP, Held, Kind
from flatfoot.forecast.odds.damage_grid import attack_damages
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.forecast.odds.hit_chance import Hits, hits
from flatfoot.forecast.odds.mark_chance import marking_miss_chance
from flatfoot.forecast.policy.moves import Move, rider_rules
from flatfoot.forecast.policy.plan import Reaction, Tick
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import Attack, attack_of
from flatfoot.rules.combat.attack_roll import AttackRoll, as_suffered, attack_moment, d20
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.outcomes import ReduceDamage, ScaleAmount
from flatfoot.rules.features.rule import When, outcomes_of
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Moment

_MOST_WAYS = 8  # to hit, that differ in their damage: a crit or not, and by how the armor meets it
_OF_ATTACKER: tuple[When, ...] = ("attack", "hit")
_OF_TARGET: tuple[When, ...] = ("attacked", "struck", "targeted")
_FOLLOWING = frozenset(
    f"{whose} {when}"
    for whose in ("own", "watches changes")
    for when in ("attack", "attacked", "hit", "miss", "struck", "drops")
)


class _Example(NamedTuple):
    scene: Fight
    attack: Attack
    attacker: Combatant
    target: Combatant


class AttackRolls:
    """Each distinct attack roll that has come up. The lower the random place, the better the roll."""

    def __init__(self) -> None:
        self.examples: list[_Example] = []
        self.rolls: list[AttackRoll] = []
        # The places below which it is a crit, a hit, a hit or a blow that the armor turns, and no natural 1.
        self.crit, self.hit, self.marks, self.no_fumble = (Growing(np.int16) for _ in range(4))
        self.edges, self.damages = Growing(np.int16), Growing()  # of each way to hit
        self.means, self.faces, self.is_spared = Growing(), Growing(), Growing(bool)
        self.payments = Growing()  # two for each: on a miss and on a hit
        self.most_ways = 1
        self.any_marks = self.any_payments = self.any_spared = self.any_defending = False
        self._ways: dict[Hashable, tuple[Hits, float]] = {}

    def add(self, fights: Fights, example: _Example) -> int:
        scene, attack, attacker, target = example
        roll = attack_as_made(scene, attack, attacker, target)[1]
        is_spared = "unaffected" in fights.words and bool(
            sparing_rule(scene, as_suffered(attack_moment(attack, attacker, target), "targeted"))
        )
        if "natural" in fights.words and roll.bonus.groups:
            raise CannotBatch("natural")
        ways, turned = self._ways_to_hit(roll)
        damages = sorted(attack_damages(roll, ways, target, fights.rules), key=lambda way: not way[1].crit)
        edges = [round(PLACES * share) for share in accumulate(share for share, _ in damages)]
        is_rolled = not (roll.foiled_by or roll.needs_no_roll)
        self.examples.append(example)
        self.rolls.append(roll)
        self.crit.append(round(PLACES * sum(ways[True].values())))
        self.hit.append(edges[-1] if edges and not is_spared else 0)
        self.marks.append(round(PLACES * (sum(share for share, _ in damages) + turned * is_rolled)))
        self.no_fumble.append(round(PLACES * (1 - totals(d20(roll.advantage))[1] * is_rolled)))
        self.edges.extend(edges + [PLACES] * (_MOST_WAYS - len(edges)))
        numbers = [damage_tables(fights).number(damage) for _, damage in damages]
        self.damages.extend(numbers + [0] * (_MOST_WAYS - len(numbers)))
        self.means.append(bits_of(roll.means))
        self.faces.append(fights.luck.table(d20(roll.advantage)))
        self.is_spared.append(is_spared)
        payments = [
            payments_of(fights, one, attacker.id) for one in (roll.modifiers, roll.modifiers + roll.hit_modifiers)
        ]
        self.payments.extend(payments)
        self.most_ways = max(self.most_ways, len(edges))
        self.any_marks |= bool(turned)
        self.any_payments |= any(payments)
        self.any_spared |= is_spared
        self.any_defending |= roll.defender is not target
        return len(self.rolls) - 1

    def _ways_to_hit(self, roll: AttackRoll) -> tuple[Hits, float]:
        """Return the chance of each way to hit, and that of a miss that marks the armor."""
        verdicts = bool(roll.foiled_by), bool(roll.modifiers.verdict("pass")), roll.needs_no_roll
        crits = roll.can_crit, roll.sure_crit, roll.crit_range
        key = roll.bonus, roll.advantage, roll.defense.total, roll.marks_from, verdicts, crits
        if key not in self._ways:
            self._ways[key] = hits(roll), marking_miss_chance(roll)
        return self._ways[key]


def attack_rolls(fights: Fights) -> AttackRolls:
    return fights.known.once(AttackRolls, AttackRolls)


def attack_with(fights: Fights, kind: Kind, move: Move, tick: Tick | None) -> tuple[Attack, Moment]:
    """Return a move's attack, with a tick and the extras of a crit, and its moment."""

    def build() -> tuple[Attack, Moment]:
        extras = (*(one for one in kind.who.creature.extras if one.crit_only), *([tick.extra] if tick else []))
        attack = replace(attack_of(move.cast), extras=extras)
        return attack, attack_moment(attack, kind.who, kind.who)

    return fights.known.once((kind, move, tick), build)


def find_rolls(fights: Fights, kind: Kind, move: Move, tick: Tick | None, cue: Cue) -> Array:
    """Return the number of each one's attack roll against its other."""
    assert cue.other is not None
    me, other, statuses, memo = cue.me, cue.other, fights.statuses, fights.memo
    attack, about = attack_with(fights, kind, move, tick)
    mine, theirs = fights.status.take(me), fights.status.take(other)
    keys = statuses.likeness(_OF_ATTACKER, mine) + statuses.likeness(_OF_TARGET, theirs, in_armor=True)
    keys += memo.salt(move, tick)
    if "varies attacks" in fights.words:
        for when in _OF_ATTACKER:
            keys += circumstances(fights, replace(cue, about=replace(about, when=when)))
        for when in _OF_TARGET:
            keys += circumstances(fights, cue.as_suffered(when))
    if "SeeThrough" in fights.words:
        keys += mine * memo.salt("attacker") + theirs * memo.salt("target")
    if fights.rules.flat_footed:
        is_waiting = statuses.ask("waits", theirs, lambda one: not one.who.begun)
        keys += is_waiting * (fights.round.take(fights.fight_of(me)) == 1) * memo.salt("has not acted")
    if "exposed" in fights.counts:
        keys += (fights.counts["exposed"].take(other) != 0) * memo.salt("exposed")

    def work_out(n: int) -> int:
        scene, (attacker, target) = fights.example(me[n], other[n])
        flag = "near" if np.broadcast_to(cue.ally_near, len(me))[n] else "alone"
        return attack_rolls(fights).add(
            fights, _Example(scene, replace(attack, flags=attack.flags | {flag}), attacker, target)
        )

    return memo.get(keys, work_out)


def make_attack(
    fights: Fights, kind: Kind, move: Move, tick: Tick | None, cue: Cue, found: Array | None = None
) -> Array:
    """Make an attack, and return where it hits. `found` are its rolls, if they are known."""
    assert cue.other is not None
    me, other, rolls = cue.me, cue.other, attack_rolls(fights)
    attack, about = attack_with(fights, kind, move, tick)
    cue = replace(cue, about=about, means=bits_of(about.means))
    found = find_rolls(fights, kind, move, tick, cue) if found is None else found
    places = fights.luck.places(len(me))
    is_hit = places < rolls.hit[found]
    if "reactions" in fights.words:
        _react(fights, cue, found, places, is_hit)
    _before_the_roll(fights, attack, cue, found)
    has_rules = fights.known.once(("sets off", kind, move, tick), lambda: _may_set_off_rules(fights, move, tick, about))
    was: Values = fights.flags.take(other) if has_rules else 0
    was_bloodied = "on-bloodied" in fights.words and 2 * fights.hp[other] <= fights.max_hp[other]
    at = where(is_hit)
    harm = _hit(fights, found.take(at), places.take(at), me.take(at), other.take(at))
    if rolls.any_marks:
        mark_armor(fights, other[~is_hit & (places < rolls.marks[found]) & ~rolls.is_spared[found]])
    if tick:
        spend(fights, tick.costs, me[at])
    if attack.with_weapon and system_of(fights.rules).exposes(fights.rules):
        fights.counter("exposed", np.int64)[other[at]] |= 1 << fights.row_of(me[at])
    if rolls.any_payments:
        pay_for(fights, rolls.payments[2 * found + is_hit], cue)
    if has_rules:
        cue.amount, cue.harm = np.zeros(len(me), np.int64), np.full(len(me), -1)
        cue.amount[at], cue.harm[at] = damage_tables(fights).lost[harm], harm
        facts = {
            "crit": is_hit & (places < rolls.crit[found]),
            "fumble": "fumble" in fights.words and ~is_hit & (places >= rolls.no_fumble[found]),
            "dropped": (was & UP != 0) & ~fights.has(UP, other),
            "on-bloodied": was_bloodied,
        }
        cue.means = rolls.means[found] + sum(is_so * MEANS[word] for word, is_so in facts.items())
        if "natural" in fights.words:
            cue.face = fights.luck.read(rolls.faces[found], PLACES - 1 - places)
        is_made: Values = ~rolls.is_spared[found] if rolls.any_spared else True
        _play_riders(fights, kind, move, tick, cue[at])
        _play_rules(fights, kind, cue, is_made, is_hit, was & ALIVE != 0, is_remote="remote" in attack.flags)
    return is_hit


def _may_set_off_rules(fights: Fights, move: Move, tick: Tick | None, about: Moment) -> bool:
    """Return whether any rule with changes can follow an attack: its own, or one that anybody holds."""
    has_own = move.on_hit or (tick and tick.extra.save) or any(own.rule.changes for own in about.own)
    return bool(has_own) or not _FOLLOWING.isdisjoint(fights.words)


def _before_the_roll(fights: Fights, attack: Attack, cue: Cue, found: Array) -> None:
    assert cue.other is not None
    rolls = attack_rolls(fights)
    if "hidden" in fights.words:
        lose(fights, cue.me, "hidden", lambda effect: effect.label == "hidden")
    if "changes targeted" in fights.words:
        play(fights, cue.as_suffered("targeted"))
    if "near" in fights.words:
        engaged, row = fights.counter("engaged"), fights.row_of(cue.other) + 1
        engaged[cue.me] = row if attack.melee and "remote" not in attack.flags else row * (engaged[cue.me] == row)
    if rolls.any_defending:
        transform(
            fights,
            cue.other,
            "defends",
            lambda draft, who, n: draft.change(who.id, armor_state=rolls.rolls[found[n]].defender.armor_state),
            salt=found * fights.memo.salt("roll"),
        )


def _hit(fights: Fights, found: Array, places: Array, me: Array, other: Array) -> Array:
    rolls, ways = attack_rolls(fights), found * _MOST_WAYS
    for _ in range(rolls.most_ways - 1):
        ways += places >= rolls.edges[ways]
    return deal_damage(fights, rolls.damages[ways], other, me, fights.luck.places(len(me)))


def _play_riders(fights: Fights, kind: Kind, move: Move, tick: Tick | None, hit: Cue) -> None:
    """Queue the saves that a hit brings and that no rule of its entry plays."""
    riders = [(move.cast.name, rule) for rule in move.on_hit]
    riders += [(tick.extra.label, rule) for rule in rider_rules((tick.extra,))] if tick else []
    for name, rule in riders:
        run(fights, replace(hit.where(holds(fights, rule.test, hit)), held=Held(kind, HeldRule(name, rule))))


def _play_rules(
    fights: Fights, kind: Kind, cue: Cue, is_made: Values, is_hit: Array, was_alive: Array, *, is_remote: bool
) -> None:
    def plays(when: When) -> bool:
        return f"changes {when}" in fights.words

    if plays("attack"):
        play(fights, cue.where(is_made), kind)
    if plays("attacked"):
        play(fights, cue.where(is_made).as_suffered("attacked"))
    if plays("miss"):
        play(fights, cue.where(is_made & ~is_hit).at("miss"), kind)
    if plays("hit"):
        play(fights, cue.where(is_hit).at("hit"), kind)
    if plays("struck"):
        struck = cue.where(is_hit & was_alive).as_suffered("struck")
        play(fights, replace(struck, means=struck.means & ~MEANS["melee"]) if is_remote else struck)
    if plays("drops"):
        play(fights, cue.where(is_hit & (cue.means & MEANS["dropped"] != 0)).at("drops"), kind)


def _react(fights: Fights, cue: Cue, found: Array, places: Array, is_hit: Array) -> None:
    """Let each target that is hit take its first reaction that helps, and put the roll as it then stands in `found`."""
    assert cue.other is not None
    at = where(is_hit)
    targets = cue.other.take(at)
    for kind in (kind for kind in fights.statuses.kinds if kind.plan.reactions):
        open_at = selected(at, fights.is_of(kind, targets))
        if not len(open_at):
            continue
        cells = cue.other.take(open_at)
        open_at = selected(open_at, may_react(fights, cells) & ~fights.has(SURPRISED, cells))
        for reaction in kind.plan.reactions:
            struck = cue[open_at].as_suffered("struck")
            is_open = can_pay(fights, kind, reaction.costs, struck.me) & holds(fights, reaction.rule.test, struck)
            trying = where(is_open & np.ones(len(open_at), bool))
            if not len(trying):
                continue
            again = _after_reaction(fights, reaction, found[open_at[trying]])
            still_hits = places[open_at[trying]] < attack_rolls(fights).hit[again]
            helps: Index = where(~still_hits) if reaction.guards else ALL
            taking = open_at[trying[helps]]
            if not len(taking):
                continue
            found[taking], is_hit[taking] = again[helps], still_hits[helps]
            spend(fights, reaction.costs, cue.other[taking])
            held = Held(
                kind, HeldRule(reaction.entry.name, replace(reaction.rule, reaction=False, then=reaction.rule.changes))
            )
            run(fights, cue_at("struck", cue.other[taking], cue.me[taking], held=held))
            open_at = np.delete(open_at, trying[helps])


def _after_reaction(fights: Fights, reaction: Reaction, found: Array) -> Array:
    rolls, rule = attack_rolls(fights), reaction.rule
    reduced = np.zeros(len(found), np.int64)
    for less in outcomes_of([rule], ReduceDamage):
        reduced += np.maximum(0, fights.luck.roll(parse_dice(less.dice), len(found)))

    def work_out(n: int) -> int:
        scene, attack, attacker, target = rolls.examples[found[n]]
        flags = attack.flags | {"halved"} if ScaleAmount("half") in rule.then else attack.flags
        attack = replace(attack, cover=attack.cover + defense_bonus(rule), flags=flags, reduced=int(reduced[n]))
        target = replace(target, effects=(*target.effects, *effects_gained(rule)))
        return rolls.add(fights, _Example(scene, attack, attacker, target))

    keys = found * fights.memo.salt("roll") + reduced * fights.memo.salt("reduced") + fights.memo.salt(reaction)
    return fights.memo.get(keys, work_out)
