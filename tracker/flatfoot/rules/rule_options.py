"""The presets, and each switch of a rule set: what it says, when it applies, and how it is typed."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin

from msgspec import inspect
from msgspec.structs import fields, replace

from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.armor.wear import trigger_in_force, triggers
from flatfoot.rules.creatures.gear import CATEGORIES, Category, find_own, find_weapon, weapons
from flatfoot.rules.record import Record, table
from flatfoot.rules.refusal import Refusal, quoted, unknown, within
from flatfoot.rules.ruleset import RuleSet, Trigger

OWN_KEYS = ("house-rules", "armors", "weapons")  # what the GM has written
ATTRIBUTES = {field.encode_name: field.name for field in fields(RuleSet) if field.encode_name not in OWN_KEYS}
_TYPES = {field.encode_name: field.type for field in fields(RuleSet)}
_SWITCH = {"on": True, "off": False, "true": True, "false": False}

# The house rules of the first page: the preset that each starts from, under 5e and under B/X.
HOUSE_RULES = {
    "none": {"5e": "5e-2014", "bx": "bx-plain"},
    "tactical": {"5e": "house", "bx": "house"},
    "scaling": {"5e": "scaling", "bx": "scaling"},
    "evasion": {"5e": "evasion", "bx": "bx"},
}
_INITIATIVE_NAMES = {"group": "group initiative", "reroll": "reroll"}
_PACE_NAMES = {"hit": "fast wear", "struck": "fastest wear"}

CUSTOM = "Custom rules"


class Option(Record, frozen=True):
    title: str
    sentence: str
    source: str
    needs: dict[str, str] = {}  # the other settings without which it means nothing
    unless: dict[str, str] = {}  # the settings that, all together, make it mean nothing


class Preset(Record, frozen=True):
    title: str
    sentence: str
    rules: RuleSet = RuleSet()

    @property
    def label(self) -> str:
        """The title, with the game where the title does not name it."""
        game = self.rules.game.title
        return self.title if game in self.title else f"{self.title}, for {game}"


@cache
def options() -> dict[str, Option]:
    return table("options", dict[str, Option])


@cache
def presets() -> dict[str, Preset]:
    return table("presets", dict[str, Preset])


def name_of(rules: RuleSet, saved: Mapping[str, RuleSet]) -> str:
    """Return the name to show for a rule set: that of a saved one or a preset, or else a description."""
    named = {preset.title: preset.rules for preset in presets().values()}
    if name := next((name for name, other in [*saved.items(), *named.items()] if other == rules), ""):
        return name
    if rules.own_count:
        name = name_of(rules.with_own_of(RuleSet()), {})
        return name if name == CUSTOM else f"{name}, with your own"
    house = house_rules_of(rules)
    if not house and rules.initiative in _INITIATIVE_NAMES:
        name = name_of(replace(rules, initiative="individual"), saved)
        return name if name == CUSTOM else f"{name}, {_INITIATIVE_NAMES[rules.initiative]}"
    if not house or house == "none":
        return CUSTOM
    preset = presets()[HOUSE_RULES[house][rules.game.family]]
    game = rules.game.title if rules.game_key != preset.rules.game_key else ""
    return ", ".join(filter(None, (preset.title, game, _PACE_NAMES.get(trigger_in_force(rules)))))


def combined(game: str, house: str, trigger: Trigger) -> RuleSet:
    """Return the rule set for a game, a key of HOUSE_RULES and a pace of wear."""
    family = with_option(RuleSet(), "game", game).game.family
    plain, rules = (presets()[HOUSE_RULES[key][family]].rules for key in ("none", house))
    rules = replace(with_option(rules, "game", game), initiative=plain.initiative, wear_trigger=trigger)
    return replace(rules, wear_trigger=trigger_in_force(rules) if rules.wear else "full")


def house_rules_of(rules: RuleSet) -> str:
    """Return the key of HOUSE_RULES that `combined` makes these rules from, or "" if there is none."""
    chosen = rules.with_own_of(RuleSet())
    return next((house for house in HOUSE_RULES if combined(rules.game_key, house, rules.wear_trigger) == chosen), "")


def applies(key: str, rules: RuleSet) -> bool:
    """Return whether this option means anything under these rules."""
    owned = any(key in system.options for system in SYSTEMS.values())
    if owned and key not in SYSTEMS[rules.system].options:
        return False
    option = options()[key]
    if option.unless and _all_hold(option.unless, rules):
        return False
    return _all_hold(option.needs, rules)


def _all_hold(settings: dict[str, str], rules: RuleSet) -> bool:
    return all(value_text(rules, key) == value for key, value in settings.items())


def choices(key: str) -> tuple[str, ...]:
    """Return the words that the key takes. It may take a number as well: see `bounds`."""
    if key == "system":
        return tuple(SYSTEMS)
    if get_origin(_TYPES[key]) is Literal:
        return get_args(_TYPES[key])  # as declared: msgspec sorts them
    words: list[str] = []
    for shape in _shapes()[key]:
        if isinstance(shape, inspect.BoolType):
            words += ["on", "off"]
        elif isinstance(shape, inspect.LiteralType):
            words += map(str, shape.values)
    return tuple(words)


def offered(key: str, rules: RuleSet) -> tuple[str, ...]:
    """Return the choices that differ from one another under these rules."""
    return triggers(rules) if key == "wear-trigger" else choices(key)


def value_in_force(rules: RuleSet, key: str) -> str:
    """Return the value as it plays, which for a key with choices is one of those `offered`."""
    return trigger_in_force(rules) if key == "wear-trigger" else value_text(rules, key)


def bounds(key: str) -> tuple[int, int] | None:
    return next(((s.ge or 0, s.le or 0) for s in _shapes()[key] if isinstance(s, inspect.IntType)), None)


def value_text(rules: RuleSet, key: str) -> str:
    value = getattr(rules, ATTRIBUTES[key])
    if isinstance(value, dict):
        return ", ".join(f"{weapon}:{category}" for weapon, category in value.items()) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def with_option(rules: RuleSet, key: str, text: str) -> RuleSet:
    key, text = key.strip().lower().replace("_", "-"), text.strip().lower()
    if key not in ATTRIBUTES:
        raise unknown("rule", key, ATTRIBUTES)
    return replace(rules, **{ATTRIBUTES[key]: _value(key, text, rules)})


@cache
def _shapes() -> dict[str, tuple[inspect.Type, ...]]:
    info = inspect.type_info(RuleSet)
    assert isinstance(info, inspect.StructType)
    return {f.encode_name: f.type.types if isinstance(f.type, inspect.UnionType) else (f.type,) for f in info.fields}


def _value(key: str, text: str, rules: RuleSet) -> Any:
    if isinstance(_shapes()[key][0], inspect.DictType):
        return dict(_good_against(pair, rules) for pair in text.split(",") if pair.strip() not in ("", "none"))
    words, span = choices(key), bounds(key)
    if "on" in words and text in _SWITCH:
        return _SWITCH[text]
    if text in words or (text == "false" and "off" in words):
        return "off" if text == "false" else text
    if span and text.removeprefix("-").isdecimal() and len(text) < 10:
        return within(key, int(text), *span)
    if span:
        raise Refusal(f"{key} takes {' or '.join(['a number', *words])}, not {quoted(text)}.")
    raise unknown(f"{key} setting", text, words)


def _good_against(pair: str, rules: RuleSet) -> tuple[str, Category]:
    name, _, word = (piece.strip() for piece in pair.partition(":"))
    weapon = find_weapon(name) or find_own(name, rules.weapons)
    if not weapon:
        raise unknown("weapon", name, (*weapons(), *rules.weapons))
    for category in CATEGORIES[1:]:
        if category == word:
            return weapon[0], category
    raise unknown("armor category", word, CATEGORIES[1:])
