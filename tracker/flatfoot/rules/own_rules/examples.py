"""The rules that ship as examples, to switch on or to start from."""

from functools import cache

from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.record import Record, table


class Examples(Record, frozen=True):
    everyone: tuple[NamedRules, ...]
    creature: tuple[NamedRules, ...]
    armors: dict[str, Armor]
    weapons: dict[str, Weapon]


@cache
def examples() -> Examples:
    return table("own-rule-examples", Examples)
