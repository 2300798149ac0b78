"""What an outcome is worth to whoever brings it about, from the words of its rules.

The unit is one hit point of an enemy's. Everything is judged in a calm fight: nobody is hurt, surprised or affected.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.roll_modifiers import attack_roll_in, save_moment, second_chance
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.hit_chance import chance_of, hits, passing
from flatfoot.forecast.policy.moves import Move
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import attack_of
from flatfoot.rules.combat.damage_resolution import DamageResolution, damage_rolls_of
from flatfoot.rules.combat.save_modifiers import check_at
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.predicate import Predicate
from flatfoot.rules.features.rule import Branch, GiveEffect, MakeSave, Outcome, RollOnTable, Rule, outcomes_of, walk
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.moments.moment import Moment, holds
from flatfoot.rules.spells.granted_actions import action_of

_SHORTEST, _LONGEST = 1.5, 4.0  # rounds that a fight is taken to have left
_MATTERS = 0.5  # the chance that hit points which are healed, or spared by a better defense, keep someone up
_UNSURE = 0.3  # the weight of what follows only by a bad roll, or from a save that can be passed by choice
_SCORE_POINT = 2  # hit points that a point of an ability score is worth
_DEEPEST = 2  # effects whose rules give effects


class Cue(Struct, frozen=True):
    """What some outcomes follow from."""

    name: str
    me: Combatant
    other: Combatant
    magic: str = ""
    save: Save | None = None
    depth: int = 0
    damage_only: bool = False  # only what the enemy loses counts


class Appraiser:
    def __init__(
        self,
        calm: Fight,
        usual_moves: Callable[[Combatant], Sequence[Move]],
        move_of: Callable[[Combatant, Action], Move],
        aura_catch: int,
    ) -> None:
        """`usual_moves` gives what a combatant does with an action when it spends nothing."""
        self.calm, self._rules, self._usual_moves, self._aura_catch = calm, calm.rules, usual_moves, aura_catch
        self._move_of = move_of
        self._threats: dict[int, float] = {}
        self._effects: dict[object, float] = {}
        self._plain_damage: dict[tuple[int, int], float] = {}
        self.rate, self.horizon, self._side_threat = cache(self._rate), cache(self._horizon), cache(self._total_threat)

    def side(self, *, friendly: bool) -> list[Combatant]:
        return [who for who in self.calm.combatants.values() if who.friendly == friendly]

    def hit_points(self, who: Combatant) -> int:
        return max_hp(who, self._rules) or 1

    def typical_foe(self, who: Combatant) -> Combatant:
        foes = sorted(self.side(friendly=not who.friendly), key=self.hit_points)
        return foes[len(foes) // 2]

    def threat(self, who: Combatant) -> float:
        """Return the damage that a combatant deals in a round without spending anything."""
        if who.id not in self._threats:
            self._threats[who.id] = self._dealt(who, self.typical_foe(who)) * who.creature.turns
        return self._threats[who.id]

    def of_move(self, move: Move, me: Combatant, other: Combatant, *, damage_only: bool = False) -> float:
        """Return what a move is worth against, or on, one target."""
        cue = Cue(move.cast.name, me, other, damage_only=damage_only)
        if not holds(move.affects, me, other, Moment("use", me), self.calm):
            return 0
        of_use = self.of_rules(move.on_use, cue) + (0 if damage_only else self._of_grants(move, me, other))
        if not move.cast.attack:
            return of_use
        roll = attack_roll_in(self.calm, attack_of(move.cast), me, other)
        chance = chance_of(hits(roll))
        damage = (chance.hit - chance.crit) * self._loss(roll.hit, other) + chance.crit * self._loss(roll.crit, other)
        riders = [rule for rule in (*move.cast.rules, *move.on_hit) if rule.when == "hit" and not rule.optional]
        return of_use + damage + chance.hit * self.of_rules(riders, cue)

    def of_own_part(self, move: Move, me: Combatant, other: Combatant) -> float:
        """Return the worth of what a move gives its user, which is the same for any number of targets."""
        rules = [
            replace(rule, then=tuple(o for o in rule.then if getattr(o, "on", "") == "me")) for rule in move.on_use
        ]
        return self.of_rules(rules, Cue(move.cast.name, me, other)) + self._of_grants(move, me, other)

    def of_rules(self, rules: Iterable[Rule], cue: Cue) -> float:
        return sum(
            (self._caught(rule, cue.me) if rule.each else 1) * self.of_outcomes(rule.changes, self._cue_for(rule, cue))
            for rule in rules
            if self._holds(rule.test, self._cue_for(rule, cue))
        )

    def of_outcomes(self, then: Iterable[Outcome], cue: Cue) -> float:
        return sum(self._of_outcome(outcome, cue) for outcome in then)

    def of_revival(self, ally: Combatant) -> float:
        """Return what bringing an ally back is worth, besides the hit points: its turns, and its life."""
        return self.threat(ally) * self.horizon(ally.friendly) + self.rate(ally.friendly) * _UNSURE * self.hit_points(
            ally
        )

    def _of_grants(self, move: Move, me: Combatant, other: Combatant) -> float:
        """Return what the actions that a spell grants add in later rounds, beyond those that they take the place of."""
        granted = (self._move_of(me, action_of(given.grant)) for given in move.grants if given.grant)
        best = max((self.of_move(one, me, other, damage_only=True) for one in granted), default=0)
        gain = best if move.grants_a_bonus_action or not best else max(0, best - self.threat(me))
        return gain and gain * (self.horizon(me.friendly) - 1)

    def _caught(self, rule: Rule, owner: Combatant) -> int:
        """Return how many an aura catches, which is no more than there are."""
        return min(self._aura_catch, len(self.side(friendly=owner.friendly == ("ally" in (rule.each, rule.of)))))

    def _cue_for(self, rule: Rule, cue: Cue) -> Cue:
        other = self.typical_foe(cue.me) if rule.each in ("enemy", "anyone") else cue.other
        return replace(cue, magic=rule.magic, other=other)

    def _holds(self, test: Predicate, cue: Cue) -> bool:
        moment = Moment("use", cue.me, cue.other, frozenset(("attack", "melee", "weapon")), cue.name)
        return holds(test, cue.me, cue.other, moment, self.calm, near=True)

    def _of_outcome(self, outcome: Outcome, cue: Cue) -> float:
        who = cue.other if getattr(outcome, "on", "other") == "other" else cue.me
        if cue.damage_only and (who.friendly == cue.me.friendly or isinstance(outcome, GiveEffect)):
            return 0
        loss_worth = -self.rate(cue.me.friendly) * _MATTERS if who.friendly == cue.me.friendly else 1
        match outcome:
            case outcomes.TakeDamage():
                flags = frozenset(filter(None, ("direct", cue.magic, "exact" if outcome.exact else "")))
                return loss_worth * self._loss(Damage(parse_damage(outcome.dice), flags), who)
            case outcomes.RegainHitPoints() | outcomes.GainTemp():
                healed = system_of(self._rules).healing(parse_dice(outcome.dice)).mean
                return -loss_worth * min(healed, self.hit_points(who))
            case outcomes.SetLifeState(state="dead") | outcomes.SetHitPoints(hp=0):
                return loss_worth * self.hit_points(who)
            case outcomes.SufferDrain():
                return (
                    loss_worth
                    * parse_dice(outcome.dice).mean
                    * (_UNSURE if outcome.what == "maximum" else _SCORE_POINT)
                )
            case MakeSave():
                return self._of_save(outcome, who, cue)
            case Branch() if outcome.test.fails_by is not None:
                return _UNSURE * self.of_outcomes(outcome.then, cue) + (1 - _UNSURE) * self.of_outcomes(
                    outcome.otherwise, cue
                )
            case Branch():
                return self.of_outcomes(outcome.then if self._holds(outcome.test, cue) else outcome.otherwise, cue)
            case RollOnTable():
                return fmean(self.of_outcomes(row.then, cue) for row in outcome.rows)
            case GiveEffect() if cue.depth < _DEEPEST:
                key = outcome, who.id, cue.me.id, cue.name, cue.save, cue.depth
                if key not in self._effects:
                    self._effects[key] = self._of_effect(outcome, who, cue)
                return self._effects[key]
        return 0

    def _of_save(self, outcome: MakeSave, saver: Combatant, cue: Cue) -> float:
        save = save_for(outcome, cue.me, self.calm, magical=bool(cue.magic))
        moment = save_moment(saver, save, frozenset(filter(None, [cue.magic])), cue.me, cue.name)
        fails = 1 - passing(check_at(self.calm, moment, save.dc))
        fails *= _UNSURE if second_chance(self.calm, moment) else 1
        cue = replace(cue, save=save)
        harm = self.of_outcomes((one for one in outcome.failure if isinstance(one, outcomes.TakeDamage)), cue)
        on_success = self.of_outcomes(outcome.success, cue) + (harm / 2 if outcome.half else 0)
        return fails * self.of_outcomes(outcome.failure, cue) + (1 - fails) * on_success

    def _of_effect(self, outcome: GiveEffect, who: Combatant, cue: Cue) -> float:
        """Give the effect in a draft, and measure what its bearer then deals and takes in a round."""
        bearer = with_effect(self.calm, replace(outcome, during=""), who, cue.me.id, cue.name, cue.save)
        if not bearer.effects:
            return 0
        foe, is_mine = self.typical_foe(who), who.friendly == cue.me.friendly
        is_out = bearer.has("incapacitated", self._rules) or any(effect.banishes for effect in bearer.effects)
        dealt = -self.threat(who) if is_out else self._dealt(bearer, foe) * who.creature.turns - self.threat(who)
        taken, before = 0.0, self._dealt(foe, who)
        if before and not any(effect.banishes for effect in bearer.effects):
            usual_share = self._side_threat(foe.friendly) / len(self.side(friendly=who.friendly))
            taken = usual_share * (self._dealt(foe, bearer) / before - 1)
        rate = self.rate(cue.me.friendly)
        each_round = dealt - taken * rate * _MATTERS if is_mine else taken - dealt * rate
        each_round += sum(self._of_rule_each_round(rule, bearer, cue) for e in bearer.effects for rule in e.rules)
        later = self.of_outcomes(
            [GiveEffect(stage.conditions) for stage in outcome.next_stage], replace(cue, save=None)
        )
        return each_round * self._rounds(bearer, cue) + _UNSURE * later

    def _of_rule_each_round(self, rule: Rule, bearer: Combatant, giver: Cue) -> float:
        if rule.when not in ("turn-start", "turn-end", "hit", "struck") or not rule.changes:
            return 0
        other = giver.me if rule.of == "source" else self.typical_foe(bearer)
        cue = Cue(giver.name, bearer, other, rule.magic, depth=giver.depth + 1)
        times = self._caught(rule, bearer) if rule.each or rule.of in ("enemy", "anyone") else 1
        worth = times * self.of_outcomes(rule.changes, cue) * (_MATTERS if rule.when in ("hit", "struck") else 1)
        if bearer.friendly == giver.me.friendly:
            return worth
        return -worth / (self.rate(bearer.friendly) * _MATTERS)  # a loss of its own hit points is a gain to its enemy

    def _rounds(self, bearer: Combatant, cue: Cue) -> float:
        """Return for how many rounds the effects that a combatant has just been given are likely to count."""
        effect, rounds = bearer.effects[0], self.horizon(cue.me.friendly)
        if effect.ends:
            rounds = min(rounds, max(1, effect.ends.round - self.calm.round))
        if effect.save:
            stays = 1 - passing(check_at(self.calm, save_moment(bearer, effect.save), effect.save.dc))
            rounds = min(rounds, (1 - stays**rounds) / (1 - stays) if stays < 1 else rounds)
        if effect.ends_on_damage or tries_to_escape(effect):
            rounds = min(rounds, _SHORTEST)
        is_brief = outcomes_of([rule for rule in effect.rules if rule.when == "attacked"], outcomes.EndEffects)
        return _UNSURE if is_brief or (effect.label == "prone" and not effect.cause) else rounds

    def _dealt(self, who: Combatant, foe: Combatant) -> float:
        if who is not self.calm.combatants.get(who.id) or foe is not self.calm.combatants.get(foe.id):
            return self._damage_in_a_turn(who, foe)
        if (who.id, foe.id) not in self._plain_damage:
            self._plain_damage[who.id, foe.id] = self._damage_in_a_turn(who, foe)
        return self._plain_damage[who.id, foe.id]

    def _damage_in_a_turn(self, who: Combatant, foe: Combatant) -> float:
        moves = self._usual_moves(who)
        if moves and who.effects and forbidden_by(who, "multiattack", self._rules):
            moves = moves[:1]
        worths = {move: self.of_move(move, who, foe, damage_only=True) for move in set(moves)}
        return sum(worths[move] for move in moves)

    def _loss(self, damage: Damage, target: Combatant) -> float:
        """Return about what some damage costs its target, by sending average dice through the rules."""
        if not damage.parts:
            return 0
        rolls = damage_rolls_of(damage, self._rules)
        resolution = DamageResolution(damage, rolls, target, self._rules)
        incoming = resolution.incoming([(round(Dice(roll.dice.added).mean), 0) for roll in rolls])
        taken = resolution.resolve(incoming, round(resolution.armor_reduction.dice.mean))
        rounding = sum(Dice(roll.dice.added).mean - round(Dice(roll.dice.added).mean) for roll in rolls)
        lucky = _UNSURE if taken.stopped else 0  # a good roll gets through armor that stops an average one
        loss = taken.damage + rounding * taken.damage / max(1, sum(incoming.amounts)) if taken.damage else lucky
        return min(float(loss / resolution.divisor), self.hit_points(target))

    def _total_threat(self, friendly: bool) -> float:
        return max(0.1, sum(map(self.threat, self.side(friendly=friendly))))

    def _rate(self, friendly: bool) -> float:
        """Return how many of its enemies' hit points one of a side's own is worth: what it deals while it loses one."""
        return min(3.0, max(1 / 3, self._side_threat(friendly) / self._side_threat(not friendly)))

    def _horizon(self, friendly: bool) -> float:
        """Return how many more rounds a side expects to fight after this one."""
        rounds = sum(map(self.hit_points, self.side(friendly=not friendly))) / self._side_threat(friendly)
        return min(_LONGEST, max(_SHORTEST, rounds - 1))


def save_for(outcome: MakeSave, owner: Combatant, fight: Fight, *, magical: bool) -> Save:
    """Return the save that an outcome asks for, with its DC and the conditions that it is against."""
    given = [one for one in walk(outcome.failure) if isinstance(one, GiveEffect)]
    against = tuple(name for one in given for stage in (one, *one.next_stage) for name in stage.conditions)
    harm = " + ".join(one.dice for one in outcome.failure if isinstance(one, outcomes.TakeDamage))
    return Save(
        outcome.ability, dc_for(outcome.ability, outcome.dc, owner, fight), harm, outcome.half, against, magical=magical
    )


def dc_for(ability: str, stated: int | None, owner: Combatant, fight: Fight) -> int | None:
    return stated if stated is not None or ability in BX_SAVES else caster_of(owner.creature, fight.rules.game).dc


def with_effect(fight: Fight, outcome: GiveEffect, who: Combatant, by: int, name: str, save: Save | None) -> Combatant:
    """Return a combatant with only the effects that an outcome gives it, which are none if it is immune."""
    draft = FightDraft(fight, ProgramDice(0))
    draft.put(replace(who, effects=()))
    if outcome.save and by in fight.combatants:
        save = Save(outcome.save, dc_for(outcome.save, outcome.dc, fight.combatants[by], fight))
        outcome = replace(outcome, repeats=True)
    afflict(draft, who.id, (outcome,), Cause(name, by, save=save, next_stage=outcome.next_stage))
    return draft[who.id]


def tries_to_escape(effect: Effect) -> bool:
    """Return whether the bearer spends its action to get free. It fights a grappler instead."""
    return effect.escape is not None and effect.label != "grappled"
