"""The rules, armors and weapons that the GM has written in a rule set, as one list to show and to edit."""

from itertools import chain, count
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.plain_sentences import armor_sentence, named_sentences, weapon_sentence

Item = NamedRules | Armor | Weapon
T = TypeVar("T", NamedRules, Armor, Weapon)


class OwnItem(Struct, frozen=True):
    name: str  # of gear, its key
    item: Item

    @property
    def title(self) -> str:
        return self.name if isinstance(self.item, NamedRules) else self.name.capitalize()

    def is_named_as(self, other: "OwnItem") -> bool:
        return type(self.item) is type(other.item) and self.name.casefold() == other.name.casefold()

    def sentence(self, rules: RuleSet) -> str:
        if isinstance(self.item, Armor):
            return armor_sentence(self.item, rules)
        return weapon_sentence(self.item) if isinstance(self.item, Weapon) else named_sentences(self.item)


def items_of(rules: RuleSet) -> list[OwnItem]:
    gear: list[tuple[str, Item]] = [*rules.armors.items(), *rules.weapons.items()]
    return [*(OwnItem(named.name, named) for named in rules.house_rules), *(OwnItem(*pair) for pair in gear)]


def example_items() -> list[OwnItem]:
    return items_of(RuleSet(house_rules=examples().everyone, armors=examples().armors, weapons=examples().weapons))


def with_item(rules: RuleSet, old: OwnItem | None, new: OwnItem | None) -> RuleSet:
    """Return the rule set with one item added, replaced in its place, or removed."""
    items = items_of(rules)
    at = items.index(old) if old in items else len(items)
    del items[at : at + 1]
    if new and any(one.is_named_as(new) for one in items):
        raise Refusal(f"You already have {quoted(new.title)}. Choose another name.")
    items[at:at] = [new] if new else []
    named = tuple(_of_kind(items, NamedRules).values())
    return replace(rules, house_rules=named, armors=_of_kind(items, Armor), weapons=_of_kind(items, Weapon))


def with_free_name(own: OwnItem, rules: RuleSet) -> OwnItem:
    taken = {one.name.casefold() for one in items_of(rules)}
    name = next(
        name for name in chain([own.name], (f"{own.name} {n}" for n in count(2))) if name.casefold() not in taken
    )
    return OwnItem(name, replace(own.item, name=name) if isinstance(own.item, NamedRules) else own.item)


def _of_kind(items: list[OwnItem], kind: type[T]) -> dict[str, T]:
    return {one.name: one.item for one in items if isinstance(one.item, kind)}
