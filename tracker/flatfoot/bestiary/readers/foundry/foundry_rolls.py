"""The attack, save and damage of a Foundry item: from its activities, or in older files from the item itself."""

import re

from msgspec.structs import replace

from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.foundry.foundry_actor import FoundryActor, gear_type
from flatfoot.bestiary.readers.foundry.foundry_effects import system_of
from flatfoot.bestiary.readers.foundry.foundry_totals import magic_bonus
from flatfoot.rules.creatures.action import AttackStats, Form, Save
from flatfoot.rules.damage import TYPES, UNTYPED, DamagePart, damage_text
from flatfoot.rules.dice import Dice

_ATTACKS = ("mwak", "rwak", "msak", "rsak")
_FORMS: dict[str, Form] = {"ranged": "ranged", "spell": "spell", "mgc": "magic", "sil": "silvered"}
_FORMS |= {"ada": "adamantine", "fir": "firearm"}
_TYPED = re.compile(rf"(?:^|\+) ?([\w@.]{{1,80}}) ?\[({'|'.join(TYPES)})\]")


class ItemRolls:
    def __init__(self, document: Node, actor: FoundryActor) -> None:
        self.actor, self.type, self.system = actor, document["type"].text, system_of(document)
        self.gear = gear_type(self.system) if self.type == "weapon" else ""
        self.activities = dict(self.system["activities"].items())
        self.first = {one["type"].text: one for one in reversed(self.activities.values())}  # of each type
        self.attack_type = self._attack_type()

    def attack(self) -> AttackStats | None:
        if not (kind := self.attack_type):
            return None
        activity, actor = self.first.get("attack", NOTHING), self.actor
        stored, to_all = (activity or self.system)["attack"], actor.system["bonuses"][kind]
        modifier = self._modifier((stored["ability"] | self.system["ability"]).text)
        magic = magic_bonus(actor, self.system, "magicalBonus")
        bonus = actor.roll((stored["bonus"] | self.system["attackBonus"]).text, {"mod": modifier}).modifier
        if not stored["flat"]:
            bonus += modifier + self._proficiency() + magic + actor.number(to_all["attack"])
        if (parts := self._parts(activity, modifier)) and (magic or to_all["damage"]):
            first, *typed = self._typed(to_all["damage"].text, UNTYPED, modifier)
            parts = [replace(parts[0], dice=parts[0].dice.plus(first.dice).plus(magic)), *parts[1:], *typed]
        marks = self._properties()
        if kind[0] == "r":
            marks.append("ranged")
        if kind[1] == "s":
            marks.append("spell")
        return AttackStats(
            bonus, damage_text(tuple(parts)), tuple(form for mark, form in _FORMS.items() if mark in marks)
        )

    def save(self, activity: Node) -> Save | None:
        stored = (activity or self.system)["save"]
        ability = next(iter(stored["ability"]), NOTHING).text if stored else ""
        if not (ability or activity["type"].value == "save"):  # an activity may leave the ability to its description
            return None
        by = (stored["dc.calculation"] | stored["scaling"]).text
        if by == "initial":
            by = "spell" if self.type == "spell" else ""
        by = by.removeprefix("flat")
        modifier = self._modifier((by or ability) if activity else self.system["ability"].text)
        if by:
            dc = self.actor.dc(self.ability(by))
        else:
            dc = self.actor.roll(stored["dc"].inner("formula").text, {"mod": modifier}).average
        parts = self._parts(activity, modifier) if activity or not self.attack_type else []
        half = activity["damage.onSave"].text == "half" if activity else "half" in self.system["description"].text
        return Save(ability, dc or None, damage_text(tuple(parts)), half=bool(parts and half))

    def damage(self, activity: Node) -> str:
        return damage_text(tuple(self._parts(activity, self._modifier(""))))

    def ability(self, stated: str) -> str:
        by_weapon = self.activities and self.type == "weapon"
        casts = self.type == "spell" or (self.attack_type.endswith("sak") and not by_weapon)
        if stated in ("spell", "spellcasting") or (not stated and casts):
            return self.actor.casting((self.system["sourceClass"] | self.system["sourceItem"]).text.rpartition(":")[2])
        if stated:
            return stated
        either = self.gear == "natural" if by_weapon else self.activities and not self.actor.character
        if either or "fin" in self._properties():
            return max("str", "dex", key=self.actor.modifiers.__getitem__)
        return "dex" if (self.gear.endswith("R") if by_weapon else self.attack_type.startswith("r")) else "str"

    def _properties(self) -> list[str]:
        stored = self.system["properties"]
        return [key for key, has in stored.items() if has] if stored.mapping else [one.text for one in stored]

    def _attack_type(self) -> str:
        if not (activity := self.first.get("attack")):
            return stored if (stored := self.system["actionType"].text) in _ATTACKS else ""
        reach = activity["attack.type.value"].text or ("ranged" if self.gear.endswith("R") else "melee")
        return reach[0] + ("sak" if "spell" in (activity["attack.type.classification"].text, self.type) else "wak")

    def _modifier(self, stated: str) -> int:
        return self.actor.modifiers.get(self.ability(stated), 0)

    def _proficiency(self) -> int:
        stored = self.system["proficient"]
        if stored.stated:
            return int(stored.number("Proficiency") * self.actor.proficiency)
        if not (self.actor.character and self.type == "weapon") or self.gear == "natural":
            return self.actor.proficiency
        trained = {one.text for one in self.actor.system["traits.weaponProf.value"]}
        base = (self.system["type.baseItem"] | self.system["baseItem"]).text
        return self.actor.proficiency if trained & {self.gear[:3], base} else 0

    def _parts(self, activity: Node, modifier: int) -> list[DamagePart]:
        if not activity:
            pairs = ([*(one.text for one in part), "", ""] for part in self.system["damage.parts"])
            formulas = [(pair[0], pair[1]) for pair in pairs]
        else:
            formulas = [_formula(part) for part in activity["damage.parts"]]
            formula, kind = _formula(self.system["damage.base"])
            if formula and activity["type"].text == "attack" and activity["damage.includeBase"].value is not False:
                implicit = self.type == "weapon" and "@mod" not in formula and re.search(r"d\d", formula)
                formulas.insert(0, (f"{formula} + @mod" if implicit else formula, kind))
        dealt = (pair for pair in formulas if pair[0] and pair[1] not in ("healing", "temphp"))
        parts = [part for formula, kind in dealt for part in self._typed(formula, kind, modifier)]
        return [part for part in parts if part.dice != Dice()]

    def _typed(self, formula: str, kind: str, modifier: int) -> list[DamagePart]:
        """Return the formula's own part, and then each term that names another type, as "1d8[radiant]" does."""
        terms = [term for term in _TYPED.finditer(formula) if term[2] != kind]
        for term in terms:
            formula = formula.replace(term[0], "", 1)
        pairs = [(formula, kind if kind in TYPES else UNTYPED), *((term[1], term[2]) for term in terms)]
        return [DamagePart(self.actor.roll(dice, {"mod": modifier}), kind) for dice, kind in pairs]


def _formula(part: Node) -> tuple[str, str]:
    dice = f"{part['number'].text or 1}d{part['denomination'].text}" if part["denomination"] else ""
    formula = (
        part["custom.formula"].text if part["custom.enabled"] else " + ".join(filter(None, (dice, part["bonus"].text)))
    )
    return formula, next(iter(part["types"]), NOTHING).text
