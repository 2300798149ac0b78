"""The typical numbers for each challenge rating or number of hit dice, and the rating that a stat block's suggest."""

from collections.abc import Iterator
from functools import cache
from math import log
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import WEAPON_TYPES, parse_damage
from flatfoot.rules.editions import Edition
from flatfoot.rules.record import Record, table

Measure = Literal["cr", "hd"]
DAMAGE_FIELDS = ("damage", "harm")  # of any record within an entry
_PER_POINT = 0.08  # what a point of AC or attack bonus is worth, as a share of the hits
_RESISTS_WEAPONS = 1.3  # as a factor on hit points
_CAUGHT = 2  # by an area
_ROUNDS = 3  # of a typical fight


class Typical(Record, frozen=True, array_like=True):
    """One row of challenge.toml: the numbers of a typical creature of one rating."""

    rating: float
    hp: float
    ac: float
    attack: float
    damage: float  # in a round, if everything hits
    save: float  # the DC of its actions; for hit dice, the number that its own saves need
    xp: int


@cache
def _tables() -> dict[str, list[Typical]]:
    return table("challenge", dict[str, list[Typical]])


def measure_of(creature: Creature, game: Edition) -> Measure:
    """Return the kind of rating that the creature has, or else the game's."""
    stated: list[Measure] = [kind for kind in ("cr", "hd") if getattr(creature, kind) is not None]
    return stated[0] if len(stated) == 1 else game.strength


def typical_rows(creature: Creature, game: Edition) -> list[Typical]:
    """Return the table that fits the creature: its own source's, or else the game's."""
    if measure_of(creature, game) == "hd":
        return _tables()["bfrpg"]
    return _tables()[next(key for key in (creature.source, game.source, "srd51") if key in ("srd51", "srd52"))]


def nearest_row(rows: list[Typical], rating: float) -> Typical:
    return min(rows, key=lambda row: abs(row.rating - rating))


def rating_of(creature: Creature, game: Edition) -> float | None:
    """Return the stated rating, or else the estimate."""
    stated: float | None = getattr(creature, measure_of(creature, game))
    return estimated_rating(creature, game) if stated is None else stated


def estimated_rating(creature: Creature, game: Edition) -> float | None:
    """Return the rating whose typical creature lasts as long and hits as hard. None without hit points."""
    if not creature.hp:
        return None
    rows, attack = typical_rows(creature, game), best_attack_bonus(creature)
    hit_points, damage = effective_hit_points(creature), damage_per_round(creature)

    def distance(row: Typical) -> float:
        points = (creature.ac or 10) - row.ac + (0 if attack is None else attack - row.attack)
        return abs(log(hit_points / row.hp) + log(max(damage, 0.5) / row.damage) + _PER_POINT * points)

    return min(rows, key=distance).rating


def effective_hit_points(creature: Creature) -> float:
    shrugs_off = any(one.type in (*WEAPON_TYPES, "all") for one in (*creature.resist, *creature.immune))
    return (creature.hp or 1) * (_RESISTS_WEAPONS if shrugs_off else 1)


def best_attack_bonus(creature: Creature) -> int | None:
    return max((action.attack.bonus for action in creature.actions if action.attack), default=None)


def best_dc(creature: Creature) -> int | None:
    return max((dc for name, dc in fields_in(creature.actions) if name == "dc" and isinstance(dc, int)), default=None)


def damage_per_round(creature: Creature) -> float:
    """Return the average of a short fight in which everything hits, and each limited action is used once."""
    usual, limited, legendary = 0.0, [], 0.0
    for action in creature.actions:
        damage = sum(map(_damage_of, creature.routine_steps(action))) if action.routine else _damage_of(action)
        if action.kind == "legendary":
            legendary = max(legendary, damage * (creature.legendary // max(1, action.cost)))
        elif action.kind in ("action", "spell") and (action.recharge or action.uses or action.slot):
            limited.append(damage)
        elif action.kind in ("action", "spell"):
            usual = max(usual, damage * (creature.attacks_per_turn if action.attack else 1))
    best = sorted([*limited, *[usual] * _ROUNDS], reverse=True)[:_ROUNDS]
    return (sum(best) / _ROUNDS) * creature.turns + legendary


def _damage_of(action: Action) -> float:
    """Return an entry's average damage. What a hit brings besides its own damage counts half."""
    texts = [text for name, text in fields_in(action) if name in DAMAGE_FIELDS and isinstance(text, str)]
    first, *others = [mean for text in dict.fromkeys(texts) if (mean := _mean(text))] or [0.0]
    return (first + sum(others) / 2) * (_CAUGHT if action.save and action.save.area else action.rays or 1)


def _mean(damage: str) -> float:
    return sum(part.dice.mean for part in parse_damage(damage))


def fields_in(value: object) -> Iterator[tuple[str, object]]:
    """Yield the name and value of every field of the records within a value, at any depth."""
    if isinstance(value, Struct):
        for name, inner in asdict(value).items():
            yield name, inner
            yield from fields_in(inner)
    elif isinstance(value, tuple):
        for inner in value:
            yield from fields_in(inner)
