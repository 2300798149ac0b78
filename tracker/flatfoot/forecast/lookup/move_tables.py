"""The table of outcomes of one move against one target state, from the same grids as the exact odds."""

from collections.abc import Callable
from functools import cache

import msgspec
from msgspec.structs import replace

from flatfoot.fight.damage.combined_attrition import pending_divisor, pending_kind
from flatfoot.forecast.lookup.actor_states import ActorStates, Move
from flatfoot.forecast.lookup.outcome_spreads import (
    CRIT,
    EXPOSES,
    HIT,
    MARKING_MISS,
    OutcomeCache,
    OutcomeSpread,
    mixed,
    spread_of,
)
from flatfoot.forecast.lookup.roll_tables import RollTables, odds_in_places
from flatfoot.forecast.lookup.state_memo import PairMemo
from flatfoot.forecast.lookup.target_states import TargetState, TargetStates
from flatfoot.forecast.odds.damage_grid import Array, DamageGrid, attack_damages, save_damages
from flatfoot.forecast.odds.hit_chance import hits
from flatfoot.forecast.odds.mark_chance import marking_miss_chance
from flatfoot.forecast.policy.tactics import extras
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import Attack, attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.combatant import ArmorState, Combatant
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.features.common_rules import regeneration_in

_TABLE_BITS = 25


class MoveTables:
    """Finds the table for each pair of a move and a target state, and builds it on first use."""

    def __init__(
        self,
        actor_states: ActorStates,
        target_states: TargetStates,
        tables: RollTables,
        outcome_cache: OutcomeCache,
        check_cancelled: Callable[[], None],
    ) -> None:
        self._outcome_cache, self._check_cancelled, self._models = (
            outcome_cache,
            check_cancelled,
            list(actor_states.roster.model_ids),
        )
        self._actor_states, self._target_states, self._tables, self._rules = (
            actor_states,
            target_states,
            tables,
            actor_states.roster.rules,
        )
        self._rules_key = msgspec.msgpack.encode(self._rules)
        self._exposes = system_of(self._rules).exposes(self._rules)
        self.any_defended = any(target_state.armor_state for target_state in target_states.all)
        self.any_regeneration_stoppable = any(
            regeneration_in(a.rules).stopped_by for model in actor_states.roster.models for a in model.creature.actions
        )
        self._attack_of, self._spread = cache(self._attacker_and_attack), cache(self._spread_against)
        attack, save, divisor = cache(self._attack), cache(self._save), cache(self._divisor)
        moves, states = actor_states.moves, target_states.all

        def defended(move: Move, target_state: TargetState) -> int:
            return states.number(target_state._replace(armor_state=attack(move, target_state.for_attack)[1]))

        self.attack = PairMemo(moves, states, lambda move, target_state: attack(move, target_state.for_attack)[0])
        self.defended = PairMemo(moves, states, defended)
        self.divisor = PairMemo(tables.kinds, states, lambda kind, target_state: divisor(kind, target_state.for_damage))
        self._saves = PairMemo(moves, states, lambda move, target_state: save(move, target_state.for_damage))

    def saved(self, moves: Array, target_states: Array, places: Array) -> Array:
        """Roll each target's save from `places`, and return the table of the damage that it then takes."""
        packed = self._saves(moves, target_states)
        failed = places < (packed >> 2 * _TABLE_BITS)
        tables: Array = (packed >> failed * _TABLE_BITS) & ((1 << _TABLE_BITS) - 1)
        return tables

    def _attack(self, move: Move, target_state: TargetState) -> tuple[int, ArmorState]:
        """Return the attack's table, and the target's armor state afterwards."""
        if not move.action.attack:
            return 0, target_state.armor_state
        self._check_cancelled()
        spread, armor_state = self._outcome_cache.of(
            self._key("attack", move, target_state), lambda: self._attack_spread(move, target_state)
        )
        self.any_defended |= armor_state != target_state.armor_state
        return self._tables.add(*spread), armor_state

    def _save(self, move: Move, target_state: TargetState) -> int:
        """Return how often the target fails, and the tables for failing and for passing, packed for one look-up."""
        self._check_cancelled()
        fails, *spreads = self._outcome_cache.of(
            self._key("save", move, target_state), lambda: self._save_spreads(move, target_state)
        )
        failed, passed = (self._tables.add(*spread) if spread else 0 for spread in spreads)
        return (odds_in_places(fails) << _TABLE_BITS | failed) << _TABLE_BITS | passed

    def _divisor(self, kind: str, target_state: TargetState) -> int:
        return pending_divisor(self._target_states.who(target_state), kind, self._rules)

    def _key(self, what: str, move: Move, target_state: TargetState) -> object:
        """Return a key for the outcome cache.

        A model's number differs from one forecast to the next, so its content stands in for it.
        """
        between = self._models[move.by.model], self._models[target_state.model]
        return what, self._rules_key, between, move.by[1:], move[1:], target_state[1:]

    def _attacker_and_attack(self, move: Move) -> tuple[Combatant, Attack]:
        by, attack = self._actor_states.who(move.by.model, move.by.effects), attack_of(move.action)
        return by, replace(attack, extras=extras(by, first=move.sneaks and attack.with_weapon))

    def _attack_spread(self, move: Move, target_state: TargetState) -> tuple[OutcomeSpread, ArmorState]:
        (by, attack), target, rules = self._attack_of(move), self._target_states.who(target_state), self._rules
        attack_roll = attack_roll_for(attack, by, target, rules, 1)
        flags = HIT | EXPOSES if attack.with_weapon and self._exposes else HIT
        damages = attack_damages(attack_roll, hits(attack_roll), target, rules)
        parts = [
            (share, self._spread(damage, target_state.for_damage, flags | CRIT if damage.crit else flags, move.waits))
            for share, damage in damages
        ]
        if marking_miss := marking_miss_chance(attack_roll):
            parts.insert(0, (marking_miss, MARKING_MISS))
        return mixed(parts), attack_roll.defender.armor_state

    def _save_spreads(
        self, move: Move, target_state: TargetState
    ) -> tuple[float, OutcomeSpread | None, OutcomeSpread | None]:
        by, target = self._actor_states.who(move.by.model, move.by.effects), self._target_states.who(target_state)
        fails, damages = save_damages(move.action, by, target, self._rules)
        failed, passed = (self._spread(damage, target_state, 0, False) if damage else None for damage in damages)
        return fails, failed, passed

    def _spread_against(self, damage: Damage, target_state: TargetState, flags: int, waits: bool) -> OutcomeSpread:
        """Return the outcomes of this damage. Targets whose armor and resistances treat it alike share them."""
        target = self._target_states.who(target_state)
        grid = DamageGrid(damage, target, self._rules)
        resolution, stops_regeneration = (
            grid.resolution,
            frozenset(kind for a in target.creature.actions for kind in regeneration_in(a.rules).stopped_by),
        )
        treatment = resolution.armor_reduction, resolution.dr, resolution.can_mark, *resolution.responses.values()
        ending = pending_kind("", damage, target) if waits else resolution.divisor
        key = self._rules_key, replace(damage, over=0), treatment, ending, stops_regeneration, flags
        return self._outcome_cache.of(key, lambda: spread_of(grid, stops_regeneration, flags, waits=waits))
