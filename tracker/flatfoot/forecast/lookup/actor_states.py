"""A combatant as it acts: its effects and what it has spent, and from those the moves that it makes."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from flatfoot.fight.effects.limited_uses import LEGENDARY, costs, is_ready, key_of, recharging
from flatfoot.forecast.lookup.roll_tables import RollTables, odds_in_places
from flatfoot.forecast.lookup.state_memo import Memo, Numbered, PairMemo
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.forecast.odds.hit_chance import passing
from flatfoot.forecast.policy.participants import Member, Roster
from flatfoot.forecast.policy.tactics import Tactics, TurnOption, follow_up, reach, sneaks
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combat.attack_roll import d20
from flatfoot.rules.combat.save_modifiers import saving_throw
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.features.common_rules import outcomes_at, regeneration_in
from flatfoot.rules.features.outcomes import RegainHitPoints, TakeDamage

TWO_FAILURES, FAILURE, SUCCESS, GETS_UP = range(4)


class ActorState(NamedTuple):
    """All that a combatant's choice of moves depends on."""

    model: int
    effects: tuple[int, ...]  # which of its model's are still in force
    spent: tuple[tuple[str, int], ...] = ()


class Move(NamedTuple):
    """One action, as an actor in a given state makes it."""

    by: ActorState
    action: Action
    sneaks: bool = False
    waits: bool = False  # its damage is divided at the end of the turn


class ActorStates:
    """Numbers the actor states and moves of a forecast, and looks up what the rules say about each.

    A step is the number of a move: above 0 for an attack roll, below 0 for any other, and 0 for none.
    """

    def __init__(self, roster: Roster, tables: RollTables) -> None:
        self.roster, self._tables = roster, tables
        self.all, self.moves = Numbered[ActorState](), Numbered(Move(ActorState(0, ()), Action("")))
        self._plan = cache(self._planned)
        self.steps, self.after = {}, {}  # each by whether it is the mover's own turn
        for own in (True, False):
            options = [option for plan in roster.tactics for option in (plan.turn if own else plan.legendary)]
            longest = max((len(option.steps) for option in options), default=0)
            self.steps[own] = [Memo(self.all, partial(self._step, own, n)) for n in range(longest)]
            self.after[own] = Memo(self.all, partial(self._after, own))
        self.reach = Memo(self.moves, lambda move: reach(move.action, roster.assumptions.area))
        self.follow_up = Memo(self.moves, self._follow_up)
        self.able = Memo(
            self.all, lambda actor_state: not self.who(*actor_state[:2]).has("incapacitated", roster.rules)
        )
        self.refilled = Memo(self.all, lambda actor_state: self._regained(actor_state, LEGENDARY))
        self._recharging = [_recharges(model, plan) for model, plan in zip(roster.models, roster.tactics, strict=True)]
        recharges = max(map(len, self._recharging))
        self.recharged = [PairMemo(self.all, [*range(1, 7)], partial(self._recharged, n)) for n in range(recharges)]
        self.death_save = Memo(self.all, self._death_save)
        self.regenerates = Memo(self.all, self._regenerates)
        self.effect_healing = Memo(self.all, self._effect_healing)
        places = range(max(len(model.effects) for model in roster.models))
        self.without = [Memo(self.all, partial(self._without, n)) for n in places]
        self.save_ends = [Memo(self.all, partial(self._save_ends, n)) for n in places]
        self.harm = [Memo(self.all, partial(self._harm, n)) for n in places]

        self.start = [self.all.number(self._starting_state(member)) for member in roster.members]
        actions = [(roster.models[n], action) for n, plan in enumerate(roster.tactics) for action in plan.played]
        self.any_effects = bool(places)
        changing = {who.id for who, action in actions if costs(who, action) or who.effects}
        self.changing = [n for n, member in enumerate(roster.members) if roster.models[member.model].id in changing]
        self.any_regained = bool(recharges) or any(plan.legendary for plan in roster.tactics)
        self.any_saves = any(not step.attack for plan in roster.tactics for step in plan.steps)
        self.any_follow_ups = any(follow_up(action) for _, action in actions)

    def who(self, model: int, effects: tuple[int, ...]) -> Combatant:
        who = self.roster.models[model]
        return replace(who, effects=tuple([who.effects[n] for n in effects])) if who.effects else who

    def _starting_state(self, member: Member) -> ActorState:
        return ActorState(member.model, tuple(range(len(member.who.effects))), tuple(sorted(member.who.spent.items())))

    def _planned(self, own: bool, actor_state: ActorState) -> tuple[list[int], ActorState]:
        """Return the steps of a turn or a legendary action, and the actor's state after them."""
        who = replace(self.who(actor_state.model, actor_state.effects), spent=dict(actor_state.spent))
        plan = self.roster.tactics[actor_state.model]
        option = next((o for o in (plan.turn if own else plan.legendary) if _can_take(who, o)), None)
        if not option or who.has("incapacitated", self.roster.rules):
            return [], actor_state
        if option.entry not in option.steps:
            who = _after_paying(who, option.entry)
        steps, by = list[int](), actor_state._replace(spent=())
        waits = own and system_of(self.roster.rules).defers(self.roster.rules)
        for action in option.steps:
            if is_ready(who, action):
                who = _after_paying(who, action)
                number = self.moves.number(Move(by, action, own and not steps and sneaks(who), waits))
                steps.append(number if action.attack else -number)
                if action.attack:
                    active_effects = self.roster.models[by.model].effects
                    by = by._replace(effects=tuple(n for n in by.effects if active_effects[n].label != "hidden"))
        return steps, by._replace(spent=tuple(sorted(who.spent.items())))

    def _step(self, own: bool, n: int, actor_state: ActorState) -> int:
        steps = self._plan(own, actor_state)[0]
        return steps[n] if n < len(steps) else 0

    def _after(self, own: bool, actor_state: ActorState) -> int:
        return self.all.number(self._plan(own, actor_state)[1])

    def _follow_up(self, move: Move) -> int:
        action = follow_up(move.action)
        return self.moves.number(Move(move.by, action)) if action else 0

    def _regained(self, actor_state: ActorState, key: str) -> int:
        return self.all.number(actor_state._replace(spent=tuple(pair for pair in actor_state.spent if pair[0] != key)))

    def _recharged(self, n: int, actor_state: ActorState, face: int) -> int:
        actions = self._recharging[actor_state.model]
        return self._regained(
            actor_state, key_of(actions[n]) if n < len(actions) and face >= actions[n].recharge else ""
        )

    def _death_save(self, actor_state: ActorState) -> int:
        check = saving_throw(self.who(actor_state.model, actor_state.effects), "", 10, self.roster.rules)
        faces, saved = totals(d20(check.advantage)), passing(check, range(2, 20))
        chances = [faces[1], max(0, 1 - faces[1] - saved - faces[20]), saved, faces[20]]
        return self._tables.add(np.array(chances), np.array([TWO_FAILURES, FAILURE, SUCCESS, GETS_UP]))

    def _regenerates(self, actor_state: ActorState) -> int:
        healing = system_of(self.roster.rules).healing
        return sum(
            healing(Dice((), regeneration_in(a.rules).amount)).modifier
            for a in self.roster.models[actor_state.model].creature.actions
        )

    def _effect_healing(self, actor_state: ActorState) -> int:
        """Return the table of what the actor's effects heal at the start of its turn."""
        dice, rules = Dice(), self.roster.rules
        for effect in self.who(actor_state.model, actor_state.effects).effects_in_force(rules):
            for heal in outcomes_at(effect.rules, "turn-start", RegainHitPoints):
                dice = dice.plus(system_of(rules).healing(parse_dice(heal.dice)))
        return self._tables.add_dice(dice)

    def _without(self, n: int, actor_state: ActorState) -> int:
        return self.all.number(
            actor_state._replace(effects=tuple(other for other in actor_state.effects if other != n))
        )

    def _save_ends(self, n: int, actor_state: ActorState) -> int:
        """Return the chance, in table places, that the actor's save ends its effect `n`."""
        save = self.roster.models[actor_state.model].effects[n].save if n in actor_state.effects else None
        who = self.who(actor_state.model, actor_state.effects)
        return odds_in_places(passing(saving_throw(who, save.ability, save.dc, self.roster.rules))) if save else 0

    def _harm(self, n: int, actor_state: ActorState) -> int:
        """Return the move by which the actor's effect `n` damages it at the start of its turn, or 0."""
        rules = self.roster.models[actor_state.model].effects[n].rules if n in actor_state.effects else ()
        harm = " + ".join(damage.dice for damage in outcomes_at(rules, "turn-start", TakeDamage))
        return self.moves.number(Move(ActorState(actor_state.model, ()), Action("", damage=harm))) if harm else 0


def _recharges(who: Combatant, plan: Tactics) -> list[Action]:
    """Return the recharging actions that the tactics play. Whether any other is ready makes no difference."""
    played = {key_of(action) for action in plan.played}
    return [action for action in recharging(who) if key_of(action) in played]


def _can_take(who: Combatant, option: TurnOption) -> bool:
    return is_ready(who, option.entry) and any(is_ready(who, step) for step in option.steps)


def _after_paying(who: Combatant, action: Action) -> Combatant:
    return replace(who, spent=who.spent | {key: who.spent.get(key, 0) + cost for key, cost, _ in costs(who, action)})
