"""Reads a plan against one fight as it stands: which option is open, and who its targets are."""

from collections.abc import Sequence
from random import Random

from flatfoot.fight.handlers.rule_questions import reachable_by
from flatfoot.fight.state import Fight, Question
from flatfoot.forecast.policy.moves import Cost
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.policy.plan import Budget, Option, Phase, Step, Tick, counts_as_down, first_fitting_tick
from flatfoot.rules.attack import Attack
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.predicate import ALWAYS
from flatfoot.rules.hit_points import hp
from flatfoot.rules.moments.moment import Moment, holds


def is_in_the_fight(who: Combatant, fight: Fight) -> bool:
    """Return whether a combatant keeps its side from losing. The petrified and the helpless count as down."""
    return who.up and not who.away and not any(map(counts_as_down, who.effects_in_force(fight.rules)))


def is_able(who: Combatant, fight: Fight) -> bool:
    if not who.standing:
        return fight.strikes_back(who)
    return not who.effects or not who.has("incapacitated", fight.rules)


class Chooser:
    def __init__(self, roster: Roster, start: Fight, budget: Budget, random: Random) -> None:
        self._planner, self._assumptions = roster.planner, roster.assumptions
        self._start, self._budget, self._random = start, budget, random

    def can_pay(self, who: Combatant, costs: Sequence[Cost], *, is_rescue: bool = False) -> bool:
        """Return whether a combatant has enough left. The party keeps back what its budget says, but for a rescue."""
        for cost in costs:
            at_start = self._start.combatants.get(who.id, who).spent.get(cost.key, 0)
            kept = self._budget.kept(cost, at_start) if who.friendly and not is_rescue else 0
            if who.spent.get(cost.key, 0) + cost.amount > cost.most - kept:
                return False
        return True

    def option(self, who: Combatant, phase: Phase, fight: Fight, *, may_cast: bool) -> Option | None:
        """Return the best option of a phase that is open."""
        plan = self._planner.plan(who)
        if phase == "again" and not (plan.surge and self.can_pay(who, plan.surge.costs)):
            return None
        for option in plan.options.get(phase, ()):
            move = option.move
            if (move.slot and not may_cast) or (move.cast.concentration and who.concentration):
                continue
            if self._assumptions.apart and fight.round == 1 and option.is_melee:
                continue
            if self.can_pay(who, move.costs, is_rescue=option.is_rescue) and self._has_targets(who, option, fight):
                return option
        return None

    def step(
        self, who: Combatant, choices: Sequence[Step], fight: Fight, last: Sequence[int], option: Option
    ) -> tuple[Step, tuple[int, ...]] | None:
        """Return the first of a step's choices that can be made, with its targets. `last` were the step before's."""
        for step in choices:
            if option.opening and not self.can_pay(who, step.move.costs):
                continue
            others = [one for one in self._candidates(who, step, fight) if not (step.elsewhere and one.id in last)]
            if others:
                return step, self._picked(who, step, others, fight)
        return None

    def has_melee_ally(self, who: Combatant, fight: Fight) -> bool:
        return any(
            ally.friendly == who.friendly
            and ally.id != who.id
            and ally.standing
            and is_able(ally, fight)
            and self._planner.plan(ally).is_melee
            for ally in fight.combatants.values()
        )

    def tick(self, who: Combatant, attack: Attack, target: Combatant, fight: Fight) -> Tick | None:
        ready = [tick for tick in self._planner.plan(who).ticks if self.can_pay(who, tick.costs)]
        return first_fitting_tick(ready, attack, who, target, fight) if ready else None

    def caught_by(self, question: Question, fight: Fight) -> tuple[int, ...] | None:
        """Return whom a rule's question is played on, or None if it is not played."""
        rule, owner = question.rule, fight.combatants.get(question.by or 0)
        assert rule
        if not owner or ((rule.optional or rule.reaction) and not self._planner.accepts(owner, question.label, rule)):
            return None
        if not rule.needs_nearness or (rule.of == "self" and not rule.each):
            return question.ticked if question.ticked or not rule.needs_nearness else None
        for_allies = "ally" in (rule.each, rule.of)
        side = [
            who.id
            for who in fight.combatants.values()
            if (who.friendly == owner.friendly) == for_allies
            and who.id != owner.id
            and is_in_the_fight(who, fight)
            and not who.banished
        ]
        near = self._random.sample(side, min(len(side), self._planner.aura_catch))
        return tuple(who for who in reachable_by(question, fight) if who in near) or None

    def _has_targets(self, who: Combatant, option: Option, fight: Fight) -> bool:
        if option.least_foe_hp:
            foes = (one for one in fight.combatants.values() if one.friendly != who.friendly)
            if sum(hp(one, fight.rules) or 0 for one in foes if is_in_the_fight(one, fight)) < option.least_foe_hp:
                return False
        steps = [option.first] if option.is_single else [choices[-1] for choices in option.steps]
        return any(len(self._candidates(who, step, fight)) >= option.least_targets for step in steps)

    def _candidates(self, who: Combatant, step: Step, fight: Fight) -> list[Combatant]:
        friendly = who.friendly != (step.aim == "enemy")
        others = [who] if step.aim == "self" else [one for one in fight.combatants.values() if one.friendly == friendly]
        if step.aim == "dying":
            others = [one for one in others if one.character and not one.away]
        else:
            others = [one for one in others if is_in_the_fight(one, fight) and one.creature.name not in step.spared]
        others = [one for one in others if not one.banished]
        if step.test is ALWAYS:
            return others
        return [one for one in others if holds(step.test, who, one, Moment("use", who, one), fight, near=True)]

    def _picked(self, who: Combatant, step: Step, others: list[Combatant], fight: Fight) -> tuple[int, ...]:
        count = min(step.count, len(others))
        if step.prefers == "usual" and step.aim == "enemy" and not self._assumptions.focuses(friendly=who.friendly):
            return tuple(one.id for one in self._random.sample(others, count))
        sign = -1 if step.prefers == "strongest" else 1
        others.sort(key=lambda one: (sign * (hp(one, fight.rules) or 0), one.id))
        return tuple(one.id for one in others[:count])
