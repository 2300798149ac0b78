"""Basic Fantasy's spells, from old-school/spells.toml. Their numbers follow the caster's level."""

from functools import cache, lru_cache
from typing import Any

from msgspec.structs import replace

from flatfoot.bestiary.spells import Spell
from flatfoot.rules.clock import SECONDS
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.editions import BASIC
from flatfoot.rules.features.read_rules import filled_in, read_rules
from flatfoot.rules.record import Record, table
from flatfoot.rules.spells.cast_rules import Cast, as_cast_by
from flatfoot.rules.spells.granted_actions import action_of
from flatfoot.rules.spells.spell_rules import SpellRules

HIGHEST_LEVEL = 100  # above it, a spell grows no more


class _Listing(Record, frozen=True, rename="kebab"):
    level: int
    lists: str
    range: str
    text: str
    duration: str = "instant"
    yours: str = ""
    targets: int = 0
    harms: bool = False  # it is meant for enemies, though its outcomes do not show that
    anyone: bool = False  # it is as much for friends as for enemies
    by_level: dict[str, dict[int, int]] = {}
    damage: str = ""  # of all its missiles
    affects: dict[str, Any] = {}
    saves: list[Any] = []
    use: list[Any] = []


@cache
def _listings() -> dict[str, _Listing]:
    return table("old-school/spells", dict[str, _Listing])


@cache
def shared_effects() -> dict[str, Any]:
    """Return the rules of the effects that monsters give too, by the names of their blanks."""
    return table("old-school/effects", dict[str, Any])


def old_school_spells() -> list[Spell]:
    return [
        Spell(
            name,
            one.level,
            one.lists,
            {"Casting Time": "1 action", "Range": one.range, "Duration": one.duration},
            f"{one.text} {one.yours}".strip(),
            BASIC.source,
        )
        for name, one in _listings().items()
    ]


@lru_cache(maxsize=256)
def old_school_rules(name: str, level: int = 1) -> SpellRules:
    """Return what a spell does for a caster of this level."""
    one = _listings()[name]
    rules = filled_in(
        {"affects": one.affects, "saves": one.saves, "use": one.use}, _numbers(one, level) | shared_effects()
    )
    yours = [sentence.lower() for sentence in one.yours.split(". ") if sentence]
    facts = {"name": name, "targets": one.targets, "harmful": one.harms, "anyone": one.anyone, "yours": yours}
    return read_rules(rules | facts, SpellRules)


def old_school_cast(spell: Spell, level: int, slot: int) -> Action:
    """Return the action of casting it. A higher slot adds nothing."""
    one, known = _listings()[spell.name], old_school_rules(spell.name, level)
    action = action_of(as_cast_by(known, Cast(spell.name, None, None, 0, slot, 0, 0, False, "")), "spell")
    save = action.save and replace(action.save, area=not known.targets)
    return replace(action, slot=slot, save=save, damage=filled_in(one.damage, _numbers(one, level)))


def _numbers(listing: _Listing, level: int) -> dict[str, int]:
    level = min(max(level, 1), HIGHEST_LEVEL)
    times = {"rounds": BASIC.round_seconds, "minutes": SECONDS["minute"], "turns": SECONDS["turn"]}
    steps = {name: steps[max(start for start in steps if start <= level)] for name, steps in listing.by_level.items()}
    return {"level": level, **{name: level * seconds for name, seconds in times.items()}, **steps}
