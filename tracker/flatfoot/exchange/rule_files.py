"""Rule sets as TOML files, to pass from one table to another. A file is only data."""

from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

import msgspec

from flatfoot.exchange.import_files import text_of
from flatfoot.rules.creatures.gear import Armor, Weapon, gear_key
from flatfoot.rules.features.read_rules import read_rules as read_record
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.checks import about, check_count, check_rule_set
from flatfoot.rules.refusal import Refusal, quoted, unknown
from flatfoot.rules.rule_options import ATTRIBUTES, OWN_KEYS, applies, value_text, with_option
from flatfoot.rules.ruleset import RuleSet
from flatfoot.windows_files import reason

Gear = TypeVar("Gear", Armor, Weapon)
_Settings = dict[str, Any]
_LARGEST = 2_000_000  # bytes; 500 rules, each with a table, take about a quarter of it


def read_rules(path: Path) -> RuleSet:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise Refusal(f"Could not read {path}: {reason(error)}.") from None
    if len(data) > _LARGEST:
        raise Refusal(f"{path.name} is too large to be a rule file.")
    if (text := text_of(data)) is None:
        raise Refusal(f"{path.name} is not text, so it is no rule file.")
    return from_toml(text)


def to_toml(rules: RuleSet) -> str:
    """Return every setting that applies or was changed, and all that the GM has written."""
    plain = RuleSet()
    kept = [key for key in ATTRIBUTES if applies(key, rules) or value_text(rules, key) != value_text(plain, key)]
    own = {key: value for key, value in msgspec.to_builtins(rules).items() if key in OWN_KEYS}
    return msgspec.toml.encode({key: getattr(rules, ATTRIBUTES[key]) for key in kept} | own).decode()


def from_toml(text: str) -> RuleSet:
    settings = {key.strip().lower().replace("_", "-"): value for key, value in _decoded(text).items()}
    if not settings:
        raise Refusal("This rule file has no settings.")
    named, armors, weapons = settings.pop("house-rules", []), settings.pop("armors", {}), settings.pop("weapons", {})
    if not (isinstance(named, list) and isinstance(armors, dict) and isinstance(weapons, dict)):
        raise Refusal("Each rule stands under [[house-rules]], and gear under [armors.NAME] or [weapons.NAME].")
    check_count(len(named) + len(armors) + len(weapons))
    rules = RuleSet(
        house_rules=tuple(map(_named_rules, named)), armors=_gear(armors, Armor), weapons=_gear(weapons, Weapon)
    )
    for key, value in settings.items():
        if key not in ATTRIBUTES:
            raise unknown("rule", key, (*ATTRIBUTES, *OWN_KEYS))
        rules = with_option(rules, key, _as_typed(value))
    check_rule_set(rules)
    return rules


def _decoded(text: str) -> _Settings:
    """Decode TOML. Rules that were passed on in a chat come with code fences and no-break spaces."""
    try:
        try:
            settings = msgspec.toml.decode(text.removeprefix("\ufeff"), type=_Settings)
        except msgspec.DecodeError:
            lines = normalize("NFKC", text).splitlines()
            settings = msgspec.toml.decode(
                "\n".join("" if line.startswith("```") else line for line in lines), type=_Settings
            )
        str(settings)  # a number of thousands of digits fails here, and not in a message
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise Refusal(f"This is not a TOML rule file: {error}") from None
    return settings


def _named_rules(raw: object) -> NamedRules:
    with about(str(raw.get("name", "")) if isinstance(raw, dict) else ""):
        return read_record(raw, NamedRules)


def _gear(raw: dict[str, Any], kind: type[Gear]) -> dict[str, Gear]:
    gear: dict[str, Gear] = {}
    for name, fields in raw.items():
        if gear_key(name) in gear:
            raise Refusal(f"{quoted(name)} is in the file twice.")
        with about(name):
            gear[gear_key(name)] = read_record(fields, kind)
    return gear


def _as_typed(value: object) -> str:
    return ",".join(f"{k}:{v}" for k, v in value.items()) if isinstance(value, dict) else str(value)
