"""A Foundry actor with its effects applied, and what the references in its formulas stand for."""

from collections.abc import Mapping
from functools import cached_property

from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.foundry.foundry_effects import enchanted, system_of, with_active_effects
from flatfoot.bestiary.readers.foundry.foundry_formula import evaluate_formula
from flatfoot.bestiary.text.header_values import proficiency_at
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.dice import MAX_NUMBER, Dice
from flatfoot.rules.editions import FIFTH

_NONE = Dice()
_MOST_REFERENCES = 20  # on the way to one number; more than that go round in a circle


def gear_type(system: Node) -> str:
    return (system["type.value"] or system["armor.type"] or system["weaponType"] or system["consumableType"]).text


def levels(item: Node) -> int:
    return system_of(item)["levels"].whole("A class level")


def identifier(stored: Node, title: Node) -> str:
    return stored["identifier"].text or title.text.lower().replace(" ", "-")


def advancement(system: Node, kind: str) -> list[Node]:
    steps = [step for _, step in system["advancement"].items()] or system["advancement"]
    return [step for step in steps if step["type"].text == kind]


class FoundryActor:
    def __init__(self, document: Node) -> None:
        self.items = [enchanted(item) for item in document["items"]]
        self._stored, changed = system_of(document), with_active_effects(document, self.items)
        self.system, self.flags = system_of(changed), changed["flags.dnd5e"]
        self.character = document["type"].value == "character"
        self.classes = self.owned("class")
        self.level = sum(map(levels, self.classes))
        self._open = 0
        self._references: dict[str, str | None] = {}
        self.scores: dict[str, int] = {}
        self.modifiers: dict[str, int] = {}
        abilities = self.system["abilities"]
        for ability in ABILITIES:
            self.scores[ability] = self.number(abilities[ability]["value"])
            self.modifiers[ability] = FIFTH.modifier(self.scores[ability] or 10)

    def owned(self, kind: str) -> list[Node]:
        return [item for item in self.items if item["type"].value == kind]

    @cached_property
    def proficiency(self) -> int:
        cr = 0 if self.character else self.system["details.cr"].number("The challenge")
        level = self.level or self.system["details.level"].inner("value").whole("Level")
        stored = self.number(self._stored["attributes.prof"])
        by_effects = self.number(self.system["attributes.prof"]) - stored
        return (proficiency_at(f"{max(cr, level):g}") if cr or level or not stored else stored) + by_effects

    def casting(self, class_key: str = "") -> str:
        """Return the ability for that class's spells. A character may leave all of them to its class."""
        of_classes = {
            identifier(system_of(item), item["name"]): ability.text
            for item in (*self.classes, *self.owned("subclass"))
            if (ability := system_of(item)["spellcasting.ability"])
        }
        usual = self.system["attributes.spellcasting"].text or next(iter(of_classes.values()), "int")
        return of_classes.get(class_key, usual)

    def dc(self, ability: str) -> int:
        return 8 + self.proficiency + self.modifiers.get(ability, 0) + self.number(self.system["bonuses.spell.dc"])

    def trained(self, ability: str, times: Node, *bonuses: Node) -> int:
        """Return the bonus of a save or a skill."""
        proficiency = int(times.number("A proficiency") * self.proficiency)
        return self.modifiers.get(ability, 0) + proficiency + sum(map(self.number, bonuses))

    def skill(self, key: str) -> int:
        skill, bonuses = self.system["skills"][key], self.system["bonuses.abilities"]
        ability = skill["ability"].text or {"prc": "wis", "ath": "str"}.get(key, "")
        return self.trained(ability, skill["value"], skill["bonuses.check"], bonuses["check"], bonuses["skill"])

    def passive(self, key: str) -> int:
        return 10 + self.skill(key) + self.number(self.system["skills"][key]["bonuses.passive"])

    def number(self, stored: Node) -> int:
        """Return the value of a stored number or formula.

        Dice in a bonus are left out, as on Foundry's own sheet: they come from a spell such as bless.
        """
        if not (value := stored.value):
            return 0
        return value if type(value) is int and abs(value) <= MAX_NUMBER else self.roll(stored.text).modifier

    def roll(self, formula: str, known: Mapping[str, int] | None = None) -> Dice:
        if not formula:
            return _NONE
        return evaluate_formula(
            formula, lambda path: str(known[path]) if known and path in known else self.reference(path)
        )

    def reference(self, path: str) -> str | None:
        if path in self._references:
            return self._references[path]
        if self._open > _MOST_REFERENCES:
            return None
        self._open += 1
        try:
            found = self._derived(path)
            if found is None and isinstance(stored := self.system[path].value, int | float | str):
                found = self.roll(Node(stored).text)
            return self._references.setdefault(path, None if found is None else str(found))
        finally:
            self._open -= 1

    def _derived(self, path: str) -> Dice | int | str | None:
        match path.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency
            case ["details", "level"]:
                return self.level
            case ["abilities", ability, "mod"]:
                return self.modifiers.get(ability)
            case ["abilities", ability, "dc"]:
                return self.dc(ability)
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return self.dc(self.casting())
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return self.modifiers.get(self.casting())
            case ["attributes", "spell", "attack"]:
                return self.modifiers.get(self.casting(), 0) + self.proficiency
            case ["skills", key, "passive"]:
                return self.passive(key)
        return self._by_class.get(path)

    @cached_property
    def _by_class(self) -> dict[str, int | str]:
        """Class levels, and the numbers and dice that grow with them."""
        known: dict[str, int | str] = {}
        for item in (*self.classes, *self.owned("subclass"), *self.owned("race")):
            system = system_of(item)
            key, parent = identifier(system, item["name"]), f"classes.{system['classIdentifier'].text}.levels"
            level = levels(item) or int(known.get(parent, self.level))
            known[f"classes.{key}.levels"] = level
            for step in advancement(system, "ScaleValue"):
                name = f"scale.{key}.{identifier(step['configuration'], step['title'])}"
                known |= {name + part: value for part, value in _scaled(step, level).items()}
        return known


def _scaled(step: Node, level: int) -> dict[str, str]:
    """Return the value at that level, such as a monk's die, and its parts."""
    reached = [
        (int(at), value)
        for at, value in step["configuration.scale"].items()
        if at.isdecimal() and len(at) < 3 and int(at) <= level
    ]
    value = max(reached, key=lambda pair: pair[0], default=(0, Node("0")))[1]
    count, faces = (value["number"] | value["n"]).text or "1", (value["faces"] | value["die"]).text
    if not faces:
        return dict.fromkeys(("", ".value"), value.inner("value").text)
    return {"": f"{count}d{faces}", ".die": f"d{faces}", ".faces": faces, ".number": count}
