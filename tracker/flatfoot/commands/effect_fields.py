"""The `key=value` fields that say what an effect does. Each stands for one outcome of a rule."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from flatfoot.fight.effects.apply_effects import LAST_EXHAUSTION
from flatfoot.fight.facts import parse_values
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features import outcomes
from flatfoot.rules.features.common_rules import at, outcomes_at
from flatfoot.rules.features.rule import Outcome, When
from flatfoot.rules.refusal import unknown
from flatfoot.rules.terms import DEFENSE_PARTS


class _Field(NamedTuple):
    when: When
    blank: Outcome  # with every attribute as the field has it, apart from `attribute`
    attribute: str
    parse: Callable[[str], Any]


def _dice(text: str) -> str:
    return str(parse_dice(text))


def _damage(text: str) -> str:
    return damage_text(parse_damage(text))


def _number(what: str, most: int, text: str) -> int:
    return parse_values.whole(what, text, -most, most)


_FIELDS: dict[str, _Field] = {
    "attacks": _Field("attack", outcomes.RollBonus("0"), "dice", _dice),
    "saves": _Field("save", outcomes.RollBonus("0"), "dice", _dice),
    "damage": _Field("hit", outcomes.ExtraDamage("0"), "dice", _damage),
    "resist": _Field(
        "always", outcomes.Resist(()), "types", lambda t: tuple(r.type for r in parse_values.resistances(t))
    ),
    "harm": _Field("turn-start", outcomes.TakeDamage(on="me"), "dice", _damage),
    "heals": _Field("turn-start", outcomes.RegainHitPoints(on="me"), "dice", _dice),
    "max": _Field("always", outcomes.MaximumChange(), "amount", partial(_number, "The change of maximum", 100_000)),
    **{
        str(part): _Field("always", outcomes.DefenseBonus(0, part), "amount", partial(_number, part.capitalize(), 100))
        for part in DEFENSE_PARTS
    },
}


def with_effect_field(effect: Effect, key: str, text: str) -> Effect:
    """Return the effect with one `key=text` field set, such as `attacks=1d4`. A rule that it has keeps its `if`."""
    if key == "level":
        return replace(effect, level=parse_values.whole("The level", text, 1, LAST_EXHAUSTION))
    if key not in _FIELDS:
        raise unknown("trait of an effect", key, (*_FIELDS, "level"))
    field = _FIELDS[key]
    value = field.parse(text)
    return _with_outcome(effect, field, replace(field.blank, **{field.attribute: value}) if value else None)


def effect_field_texts(effect: Effect) -> dict[str, str]:
    """Return what an effect does, as the texts that `with_effect_field` reads."""
    values = {key: getattr(_outcome(effect, field), field.attribute, "") or "" for key, field in _FIELDS.items()}
    return {key: ", ".join(value) if isinstance(value, tuple) else str(value) for key, value in values.items()}


def with_effect_fields(effect: Effect, fields: Mapping[str, str]) -> Effect:
    """Return the effect with exactly these typed fields. An empty one is removed."""
    for key, shown in effect_field_texts(effect).items():
        if shown and not fields.get(key):
            effect = _with_outcome(effect, _FIELDS[key], None)
    for key, text in fields.items():
        effect = with_effect_field(effect, key, text) if text else effect
    return effect


def _outcome(effect: Effect, field: _Field) -> Outcome | None:
    """Return the outcome of the effect's rules that a field stands for."""
    blank = getattr(field.blank, field.attribute)
    alike: list[Any] = outcomes_at(effect.rules, field.when, type(field.blank))
    return next((one for one in alike if replace(one, **{field.attribute: blank}) == field.blank), None)


def _with_outcome(effect: Effect, field: _Field, new: Outcome | None) -> Effect:
    old = _outcome(effect, field)
    if old is None:
        return replace(effect, rules=(*effect.rules, at(field.when, new))) if new else effect
    rules = []
    for rule in effect.rules:
        then = (new if one is old and rule.when == field.when else one for one in rule.then)
        if kept := tuple(one for one in then if one):
            rules.append(replace(rule, then=kept))
    return replace(effect, rules=tuple(rules))
