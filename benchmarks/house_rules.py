"""Fifty house rules that everyone holds, over the moments of an attack, a save, damage and a turn."""

from itertools import cycle, islice

from msgspec.structs import replace

from flatfoot.fight.change_rules import SetRules
from flatfoot.rules.features.read_rules import read_rules
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.examples import examples

BONUS, NOTE = {"do": "bonus", "dice": "1"}, {"do": "note", "on": "me", "text": "Mind this"}
MORE = (
    {"when": "attack", "if": {"by": ["ranged"], "setting": "underwater"}, "then": [{"do": "disadvantage"}]},
    {"when": "attacked", "if": {"me": {"bloodied": True}}, "then": [BONUS]},
    {"when": "hit", "if": {"other": {"has": ["prone"]}}, "then": [{"do": "extra-damage", "dice": "1d4"}]},
    {"when": "save", "if": {"ability": ["wis"], "me": {"hurt": True}}, "then": [BONUS]},
    {"when": "damaged", "if": {"at-least": 30}, "then": [NOTE]},
    {"when": "damaged", "if": {"by": ["cold"]}, "then": [NOTE]},
    {"when": "turn-start", "if": {"me": {"has": ["poisoned"]}}, "then": [NOTE]},
    {"when": "turn-end", "if": {"me": {"bloodied": True}}, "then": [NOTE]},
    {"when": "healed", "if": {"me": {"down": True}}, "then": [NOTE]},
)


def add_house_rules(table):
    """The shipped examples, and copies of the rules above up to 50."""
    shipped = examples().everyone
    copies = enumerate(islice(cycle(MORE), 50 - len(shipped)))
    more = (read_rules({"name": f"Rule {n}", "rules": [rule]}, NamedRules) for n, rule in copies)
    table.campaign.perform(SetRules(replace(table.fight.rules, house_rules=(*shipped, *more))))
