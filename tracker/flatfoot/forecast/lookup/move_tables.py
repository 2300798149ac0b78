"""The table of what one move does to one stance, from the same grids as the exact odds."""

from collections.abc import Callable
from functools import cache

import msgspec
from msgspec.structs import replace

from flatfoot.fight.combat.combined_attrition import pending_divisor, pending_kind
from flatfoot.forecast.lookup.actor_states import Move, Poises
from flatfoot.forecast.lookup.outcome_spreads import CRIT, EXPOSES, HIT, TURNED, Recall, Spread, mixed, spread_of
from flatfoot.forecast.lookup.roll_tables import Tables, odds_in_places
from flatfoot.forecast.lookup.state_memo import PairMemo
from flatfoot.forecast.lookup.target_states import Stance, Stances
from flatfoot.forecast.odds.damage_grid import Array, DamageGrid, attack_damages, save_damages
from flatfoot.forecast.odds.hit_chance import hits
from flatfoot.forecast.odds.mark_chance import turned_chance
from flatfoot.forecast.policy.tactics import extras
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import Attack, attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Damage

_TABLE_BITS = 25


class BlowTables:
    def __init__(
        self, poises: Poises, stances: Stances, tables: Tables, recall: Recall, check: Callable[[], None]
    ) -> None:
        self._recall, self._check, self._models = recall, check, list(poises.roster.model_ids)
        self._poises, self._stances, self._tables, self._rules = poises, stances, tables, poises.roster.rules
        self._rules_key = msgspec.msgpack.encode(self._rules)
        self._exposes = system_of(self._rules).exposes(self._rules)
        self.any_defended = any(stance.points_spent for stance in stances.all)
        self.any_scorching = any(a.stopped_by for model in poises.roster.models for a in model.creature.actions)
        self._swing, self._spread = cache(self._swung), cache(self._spread_against)
        attack, save, divisor = cache(self._attack), cache(self._save), cache(self._divisor)
        moves, every = poises.moves, stances.all

        def defended(move: Move, stance: Stance) -> int:
            return every.number(stance._replace(points_spent=attack(move, stance.aimed_at)[1]))

        self.attack = PairMemo(moves, every, lambda move, stance: attack(move, stance.aimed_at)[0])
        self.defended = PairMemo(moves, every, defended)
        self.divisor = PairMemo(tables.kinds, every, lambda kind, stance: divisor(kind, stance.struck))
        self._saves = PairMemo(moves, every, lambda move, stance: save(move, stance.struck))

    def saved(self, moves: Array, stances: Array, places: Array) -> Array:
        """The table of what lands, once each target has rolled its save."""
        packed = self._saves(moves, stances)
        tables: Array = packed >> (places < packed >> 2 * _TABLE_BITS) * _TABLE_BITS & (1 << _TABLE_BITS) - 1
        return tables

    def _attack(self, move: Move, stance: Stance) -> tuple[int, int]:
        """The table, and the defense points that the target has spent afterwards."""
        if not move.action.attack:
            return 0, stance.points_spent
        self._check()
        spread, points_spent = self._recall.of(self._key("attack", move, stance), lambda: self._aimed(move, stance))
        self.any_defended |= points_spent != stance.points_spent
        return self._tables.add(*spread), points_spent

    def _save(self, move: Move, stance: Stance) -> int:
        """How often the target fails, and the tables for failing and for passing, packed for one look-up."""
        self._check()
        fails, *spreads = self._recall.of(self._key("save", move, stance), lambda: self._forced(move, stance))
        failed, passed = (self._tables.add(*spread) if spread else 0 for spread in spreads)
        return (odds_in_places(fails) << _TABLE_BITS | failed) << _TABLE_BITS | passed

    def _divisor(self, kind: str, stance: Stance) -> int:
        return pending_divisor(self._stances.who(stance), kind, self._rules)

    def _key(self, what: str, move: Move, stance: Stance) -> object:
        """A model's number differs from one forecast to the next, so its content stands in for it."""
        between = self._models[move.by.model], self._models[stance.model]
        return what, self._rules_key, between, move.by[1:], move[1:], stance[1:]

    def _swung(self, move: Move) -> tuple[Combatant, Attack]:
        by, swing = self._poises.who(move.by.model, move.by.effects), attack_of(move.action)
        return by, replace(swing, extras=extras(by, first=move.sneaks and swing.with_weapon))

    def _aimed(self, move: Move, stance: Stance) -> tuple[Spread, int]:
        (by, swing), target, rules = self._swing(move), self._stances.who(stance), self._rules
        shot = attack_roll_for(swing, by, target, rules, 1)
        flags, struck = HIT | EXPOSES * (swing.with_weapon and self._exposes), stance.struck
        blows = attack_damages(shot, hits(shot), target, rules)
        parts = [(share, self._spread(blow, struck, flags | CRIT * blow.crit, move.waits)) for share, blow in blows]
        if turned := turned_chance(shot):
            parts.insert(0, (turned, TURNED))
        return mixed(parts), shot.defender.points_spent

    def _forced(self, move: Move, stance: Stance) -> tuple[float, Spread | None, Spread | None]:
        by, target = self._poises.who(move.by.model, move.by.effects), self._stances.who(stance)
        fails, blows = save_damages(move.action, by, target, self._rules)
        failed, passed = (self._spread(blow, stance, 0, False) if blow else None for blow in blows)
        return fails, failed, passed

    def _spread_against(self, blow: Damage, stance: Stance, flags: int, waits: bool) -> Spread:
        """Targets that meet a blow alike share its spread."""
        target = self._stances.who(stance)
        grid = DamageGrid(blow, target, self._rules)
        impact, feared = grid.impact, frozenset(kind for a in target.creature.actions for kind in a.stopped_by)
        met = impact.armor_reduction, impact.dr, impact.can_mark, *impact.responses.values()
        ending = pending_kind("", blow, target) if waits else impact.divisor
        key = self._rules_key, replace(blow, over=0), met, ending, feared, flags
        return self._recall.of(key, lambda: spread_of(grid, feared, flags, waits=waits))
