"""Parses the `key=value` fields that say what an effect does."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from flatfoot.fight.effects.apply_effects import LAST_EXHAUSTION
from flatfoot.fight.facts import parse_values
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import DEFENSE_PARTS, Effect
from flatfoot.rules.refusal import unknown

_FIELDS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "attacks": ("to_hit", lambda text: str(parse_dice(text))),
    "saves": ("to_save", lambda text: str(parse_dice(text))),
    "damage": ("to_damage", lambda text: damage_text(parse_damage(text))),
    "harm": ("harm", lambda text: damage_text(parse_damage(text))),
    "heals": ("healing", lambda text: str(parse_dice(text))),
    "resist": ("resist", lambda text: tuple(r.type for r in parse_values.resistances(text))),
    "max": ("max_hp", lambda text: parse_values.whole("The change of maximum", text, -100_000, 100_000)),
    "level": ("level", lambda text: parse_values.whole("The level", text, 1, LAST_EXHAUSTION)),
}


def with_effect_field(effect: Effect, key: str, text: str) -> Effect:
    """Return the effect with one `key=text` field set, such as `attacks=1d4` or `deflection=2`."""
    for part in DEFENSE_PARTS:
        if key == part:
            return replace(
                effect, defense={**effect.defense, part: parse_values.whole(key.capitalize(), text, -100, 100)}
            )
    if key not in _FIELDS:
        raise unknown("trait of an effect", key, (*_FIELDS, *DEFENSE_PARTS))
    field, parse = _FIELDS[key]
    return replace(effect, **{field: parse(text)})
