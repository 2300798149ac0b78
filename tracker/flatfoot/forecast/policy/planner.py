"""Works out each combatant's plan: everything that it could do, ranked by worth."""

from collections.abc import Iterator, Sequence
from math import ceil
from statistics import fmean

from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.combat.multiattack import multiattack_steps, routines_of
from flatfoot.fight.combat.reactions import defense_bonus, effects_gained, reactions_of
from flatfoot.fight.features.entry_rules import unmet_need
from flatfoot.fight.spells.casting import slot_choices
from flatfoot.fight.state import Fight
from flatfoot.forecast.policy.habits import habits
from flatfoot.forecast.policy.moves import Move, costs_of, move_of
from flatfoot.forecast.policy.plan import Option, Phase, Plan, Reaction, Step, Tick
from flatfoot.forecast.policy.worth import Appraiser, Cue
from flatfoot.forecast.result import PLAIN_AREA, Assumptions
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.outcomes import ScaleAmount, TakeDamage
from flatfoot.rules.features.predicate import ALWAYS, Facts, Predicate
from flatfoot.rules.features.rule import GiveEffect, Rule, outcomes_of
from flatfoot.rules.moments.moment import book_hit_points
from flatfoot.rules.spells.granted_actions import action_of

_SLOT_PRICE = 1.5  # for each level, so that a higher slot is taken only for a gain
_SPENDING_GAIN = 1.15  # how much better than the usual action something that runs out must be
_RANGED = 0.98  # so that of two equal attacks the melee one is made
_WASTED_BELOW = 0.6  # a target is spared an effect that is worth less on it than this share of the best
_LEAST_HELP = 1e-6  # to an ally, beyond what a move does for its user
_MOST_CAUGHT = 0.75  # of a side, by the largest area
_MOST_SIZES = 4  # of one area, that are ranked apart
_DYING = Predicate(other=Facts(down=True, dead=False))
_BLOODIED = Predicate(other=Facts(bloodied=True))


class Planner:
    def __init__(self, calm: Fight, assumptions: Assumptions) -> None:
        self._calm, self._rules, self._assumptions = calm, calm.rules, assumptions
        self.aura_catch = assumptions.area or PLAIN_AREA
        self.appraiser = Appraiser(calm, self._usual_moves, self.move, self.aura_catch)
        self._kinds: dict[int, tuple[Creature, int]] = {}  # by the identity of a stat block, which this keeps alive
        self._numbers: dict[object, int] = {}
        self._plans: dict[object, Plan] = {}
        self._by_id: dict[tuple[int, str, bool], Plan] = {}
        self._usual: dict[object, Sequence[Move]] = {}
        self._moves: dict[tuple[object, Action, int], Move] = {}
        self._accepted: dict[tuple[str, Rule], bool] = {}

    def plan(self, who: Combatant) -> Plan:
        """Return a combatant's plan. Copies of a creature share one."""
        key = who.id, who.creature.name, who.friendly
        if key not in self._by_id:
            kind = self._kind(who)
            if kind not in self._plans:
                self._plans[kind] = self._plan_for(calmed(who))
            self._by_id[key] = self._plans[kind]
        return self._by_id[key]

    def accepts(self, who: Combatant, name: str, rule: Rule) -> bool:
        """Return whether a combatant takes up a rule that is a choice: it does, unless that would do it harm."""
        key = who.creature.name, rule
        if key not in self._accepted:
            cue = Cue(name, calmed(who), self.appraiser.typical_foe(who), rule.magic)
            self._accepted[key] = self.appraiser.of_outcomes(rule.changes, cue) > 0 or rule.when == "zero"
        return self._accepted[key]

    def _kind(self, who: Combatant) -> tuple[int, bool]:
        """Return a number for a combatant's stat block, and its side. Blocks that act alike have the same number."""
        creature = who.creature
        if id(creature) not in self._kinds:
            alike = creature.name, creature.actions, creature.attacks_per_turn, creature.slots, creature.extras
            self._kinds[id(creature)] = creature, self._numbers.setdefault(alike, len(self._numbers))
        return self._kinds[id(creature)][1], who.friendly

    def move(self, who: Combatant, entry: Action, slot: int = 0) -> Move:
        key = self._kind(who), entry, slot
        if key not in self._moves:
            self._moves[key] = move_of(calmed(who), entry, self._rules, slot)
        return self._moves[key]

    def _usual_moves(self, who: Combatant) -> Sequence[Move]:
        """Return the moves of the action that deals the most damage and costs nothing."""
        kind = self._kind(who)
        if kind not in self._usual:
            who, foe = calmed(who), self.appraiser.typical_foe(who)
            entries = [one for one in actions_of(who) if one.kind in ("action", "spell") and self._is_met(who, one)]
            free = [self.move(who, one) for one in entries if not costs_of(who, one)]
            routines = [[self.move(who, one) for one in multiattack_steps(who, move.cast)] or [move] for move in free]

            def damage(moves: Sequence[Move]) -> float:
                return sum(_bias(move) * self.appraiser.of_move(move, who, foe, damage_only=True) for move in moves)

            self._usual[kind] = max(routines, key=damage, default=())
        return self._usual[kind]

    def _plan_for(self, who: Combatant) -> Plan:
        found: dict[Phase, list[Option]] = {}
        for entry in dict.fromkeys([*actions_of(who), *who.creature.actions]):
            slots = slot_choices(who, entry, self._rules) if any(who.creature.slots) else {}
            for slot in slots or (0,):
                move = self.move(who, entry, slot)
                self._file(found, who, move)
                if move.grants:
                    self._file_granted(found, who, move)
                    break  # with its lowest slot alone, so that what it grants is always the same
        options = {phase: self._ranked(some, phase) for phase, some in found.items()}
        surge = next((entry for entry in who.creature.actions if entry.name in habits().extra_action), None)
        if surge:
            options["again"] = tuple(one for one in options.get("action", ()) if not one.move.spell)
        is_melee = any(move.is_melee for move in self._usual_moves(who))
        return Plan(options, self._ticks(who), self._reactions(who), self.move(who, surge) if surge else None, is_melee)

    def _file(self, found: dict[Phase, list[Option]], who: Combatant, move: Move) -> None:
        """Add a move's options to those of the phase in which it is made."""
        if not (phase := _phase_of(move)) or _hides(move):
            return
        for option in self._options(who, move):
            worth = option.worth - _SLOT_PRICE * move.slot
            comes_first = option.is_rescue or (option.first.aim == "self" and not move.slot and not move.heals)
            if worth > 0 and (phase != "free" or option.first.aim == "self"):
                filed = "early" if phase == "late" and comes_first else phase
                found.setdefault(filed, []).append(replace(option, worth=worth / _legendary_cost(move)))

    def _file_granted(self, found: dict[Phase, list[Option]], who: Combatant, move: Move) -> None:
        """Add the options that a spell gives its caster while it lasts, such as a spiritual weapon's attack."""
        for given in move.grants:
            assert given.grant
            lasts = Predicate(me=Facts(has=(given.label or move.cast.name,)))
            for option in self._options(who, self.move(who, action_of(given.grant))):
                steps = tuple(tuple(replace(s, test=_both(lasts, s.test)) for s in some) for some in option.steps)
                phase: Phase = "late" if move.grants_a_bonus_action else "action"
                found.setdefault(phase, []).append(replace(option, steps=steps))

    def _ranked(self, options: list[Option], phase: Phase) -> tuple[Option, ...]:
        """Sort the options, and leave out those that would never be taken or are not worth what they cost."""
        options.sort(key=lambda option: -option.worth)
        last = next((option for option in options if self._is_always_open(option)), None)
        at_will = [one for one in options if not one.move.costs and one.first.aim == "enemy"]
        usual = max((one.worth for one in at_will if one.opening or one.first.test is ALWAYS), default=0)
        kept = []
        for option in options[: options.index(last) + 1] if last else options:
            if not any(cost.rest for cost in option.move.costs) or option.is_rescue:
                kept.append(option)
            elif option.worth > _SPENDING_GAIN * usual:
                lasts = outcomes_of(option.move.on_use, GiveEffect) and not _deals_damage(option.move)
                kept.append(replace(option, least_foe_hp=round(usual * (3 if lasts else 1))))
        return tuple(kept)

    def _is_always_open(self, option: Option) -> bool:
        steps = [choices[-1] for choices in option.steps]
        is_plain = all(step.aim == "enemy" and step.test is ALWAYS and not step.spared for step in steps)
        is_limited = option.move.costs or option.move.cast.concentration or option.least_targets > 1
        return is_plain and not is_limited and not (self._assumptions.apart and option.is_melee)

    def _options(self, who: Combatant, move: Move) -> Iterator[Option]:
        cast = move.cast
        is_plain = not (cast.attack or cast.rules or any(routine.in_turn for routine in cast.routines))
        if cast.rays or (cast.routine and is_plain):
            yield from self._routines(who, move)
            return
        for step in self._steps(who, move):
            counts = sorted({*range(1, _MOST_SIZES), step.count} & {*range(1, step.count + 1)})
            banishes = step.aim == "enemy" and any(one.banishes for one in outcomes_of(move.on_use, GiveEffect))
            for count in counts:
                worth = step.worth + (step.worth - step.own_worth) * (count - 1)
                if banishes:  # never the last enemy, which would only put the fight off
                    yield Option(worth, ((replace(step, count=count),),), least_targets=count + 1)
                else:
                    yield Option(worth, ((step,),), least_targets=count)

    def _routines(self, who: Combatant, move: Move) -> Iterator[Option]:
        """Yield an option for each way to make a multiattack. Each of its steps has its choices, the best first."""
        if move.cast.rays:
            ray = self._steps(who, self.move(who, multiattack_steps(who, move.cast)[0]))
            if ray:
                yield Option(ray[0].worth * move.cast.rays, ((ray[0],),) * move.cast.rays, move)
            return
        routines, needs = routines_of(who, move.cast), _needs(move)
        if not move.cast.text and not move.cast.feature:  # several attacks, each with any of its weapons
            weapons = [one.name for one in who.creature.attacks if one.kind == "action" and not costs_of(who, one)]
            routines = tuple(
                replace(one, steps=tuple(replace(s, choices=(*s.choices, *weapons)) for s in one.steps))
                for one in routines
            )
        for routine in routines:
            steps = []
            for part in routine.steps[: round(parse_dice(routine.count).mean)] if routine.count else routine.steps:
                entries = filter(None, map(who.creature.action, dict.fromkeys(part.choices)))
                choices = [step for entry in entries for step in self._steps(who, self.move(who, entry))]
                choices.sort(key=lambda step: -step.worth * step.count)
                sure = next((n for n, step in enumerate(choices) if _is_sure(step)), len(choices))
                if choices:
                    steps.append(
                        tuple(
                            replace(step, elsewhere=part.elsewhere, test=_both(step.test, *needs))
                            for step in choices[: sure + 1]
                        )
                    )
            if steps:
                usual = [next(filter(_is_sure, choices), choices[-1]) for choices in steps]
                counted = [step for step in usual if self._is_met(who, step.move.cast)] or usual
                yield Option(sum(step.worth * step.count for step in counted), tuple(steps), move)

    def _is_met(self, who: Combatant, entry: Action) -> bool:
        """Return whether all that an entry needs, such as its user's true form, is so before anything has happened."""
        return not unmet_need(who, entry, self.appraiser.typical_foe(who), self._calm)

    def _steps(self, who: Combatant, move: Move) -> list[Step]:
        """Return the ways to aim a move that are worth something."""
        if move.is_for_self:
            step = self._aimed(who, move, "self", [who])
            return [replace(step, test=_both(step.test, _BLOODIED)) if move.heals else step] if step else []
        foes, allies = (self.appraiser.side(friendly=side) for side in (not who.friendly, who.friendly))
        steps = [self._aimed(who, move, "enemy", foes)]
        if not move.cast.rolls and (helping := self._aimed(who, move, "ally", allies)):
            if move.heals:
                others = [ally for ally in allies if ally.id != who.id and ally.character]
                rescue = helping.worth + fmean(map(self.appraiser.of_revival, others)) if others else 0
                if rescue and self._rules.game.dying:
                    steps.append(replace(helping, aim="dying", worth=rescue, count=1, spared=frozenset(), test=_DYING))
                helping = replace(helping, test=_BLOODIED, prefers="weakest")
            if move.cast.name != habits().potion.name:
                steps.append(helping)
        return [step for step in steps if step]

    def _aimed(self, who: Combatant, move: Move, aim: str, side: list[Combatant]) -> Step | None:
        kinds = {other.creature.name: other for other in side}
        worths = {name: self._worth(who, move, other) for name, other in kinds.items()}
        best = max(worths.values(), default=0)
        own = self.appraiser.of_own_part(move, who, side[0]) if side and aim != "self" else 0
        if best <= (max(0, own) + _LEAST_HELP if aim == "ally" else 0):
            return None
        is_damage = _deals_damage(move) or move.heals
        least = 0 if is_damage else best * _WASTED_BELOW
        spared = frozenset(name for name, worth in worths.items() if worth <= 0 or worth < least)
        targets = [other for other in side if other.creature.name not in spared]
        test = _both(*_needs(move), ALWAYS if is_damage else _unaffected(move))
        count = min(self._catch(move, len(side)), len(targets)) if aim != "self" else 1
        if move.pool:
            each = fmean(book_hit_points(other, self._rules) for other in targets)
            count = max(1, min(count, int(move.pool.mean / each)))
        return Step(
            move,
            aim,  # type: ignore[arg-type]
            _bias(move) * fmean(worths[other.creature.name] for other in targets),
            count,
            spared,
            test,
            "usual" if is_damage else "weakest" if move.pool else "strongest",
            own_worth=_bias(move) * own,
        )

    def _worth(self, who: Combatant, move: Move, other: Combatant) -> float:
        """Return a move's worth on one target. An entry that wraps an attack, as a swallow does, adds its own rules."""
        if move.pool and book_hit_points(other, self._rules) > move.pool.mean:
            return 0
        inner = move.inner
        own = self.appraiser.of_rules(move.cast.rules, Cue(move.cast.name, who, other)) if inner else 0
        return own + sum(self.appraiser.of_move(one, who, other) for one in inner or [move])

    def _catch(self, move: Move, side: int) -> int:
        given = self._assumptions
        if move.area is None:
            return move.most_targets
        if given.area or given.targets != "sensible" or not move.area:
            return given.area or PLAIN_AREA
        return min(move.area, max(PLAIN_AREA, ceil(side * _MOST_CAUGHT)))

    def _ticks(self, who: Combatant) -> tuple[Tick, ...]:
        ticks = []
        for extra in who.creature.extras:
            entry = who.creature.action(extra.feature) if extra.feature else None
            if test := habits().test_for(extra):
                ticks.append(Tick(extra, test, costs_of(who, replace(entry, slot=extra.slot)) if entry else ()))
        return tuple(sorted(ticks, key=lambda tick: -sum(part.dice.mean for part in parse_damage(tick.extra.damage))))

    def _reactions(self, who: Combatant) -> tuple[Reaction, ...]:
        found = []
        for entry, rule in reactions_of(who, self._rules):
            halves = ScaleAmount("half") in rule.then
            guards = not halves and bool(defense_bonus(rule) or effects_gained(rule))
            if guards or halves or self.accepts(who, entry.name, rule):
                found.append(Reaction(entry, rule, costs_of(who, entry), guards))
        return tuple(sorted(found, key=lambda reaction: not reaction.guards))


def calmed(who: Combatant) -> Combatant:
    """Return a combatant as it is in the middle of a fight in which nothing has happened to it."""
    return Combatant(who.id, who.creature, who.side, who.turned, begun=True, initiative=0)


def _phase_of(move: Move) -> Phase | None:
    kind = move.entry.kind
    if kind == "spell" and move.spell:
        takes = move.spell.lines.get("Casting Time", "").lower().removeprefix("1 ")
        return "late" if takes.startswith("bonus") else "action" if takes.startswith("action") else None
    if kind == "trait":
        return "free" if move.on_use and not move.costs and not move.cast.rolls else None
    phases: dict[str, Phase] = {"action": "action", "spell": "action", "bonus": "late"}
    return kind if kind in ("legendary", "lair") else phases.get(kind)


def _hides(move: Move) -> bool:
    return any("hidden" in given.conditions for given in outcomes_of(move.on_use, GiveEffect))


def _needs(move: Move) -> list[Predicate]:
    return [need.test for need in move.cast.needs]


def _legendary_cost(move: Move) -> int:
    return max(1, move.entry.cost) if move.entry.kind == "legendary" else 1


def _bias(move: Move) -> float:
    return 1 if move.is_melee else _RANGED


def _deals_damage(move: Move) -> bool:
    return bool(
        move.cast.routine or (move.cast.attack and move.cast.attack.damage) or outcomes_of(move.on_use, TakeDamage)
    )


def _is_sure(step: Step) -> bool:
    return step.test is ALWAYS and not step.move.costs and not step.spared


def _unaffected(move: Move) -> Predicate:
    """Return the test that a target does not yet have what the move gives."""
    given = outcomes_of(
        [*move.on_use, *move.on_hit, *(one for one in move.cast.rules if one.when == "hit")], GiveEffect
    )
    labels = tuple(dict.fromkeys(name for one in given for name in one.conditions or [one.label or move.cast.name]))
    return Predicate(negated=Predicate(other=Facts(has=labels))) if labels else ALWAYS


def _both(*tests: Predicate) -> Predicate:
    real = tuple(test for test in tests if test != ALWAYS)
    return Predicate(all_of=real) if len(real) > 1 else real[0] if real else ALWAYS
