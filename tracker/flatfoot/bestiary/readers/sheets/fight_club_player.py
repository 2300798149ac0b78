"""A player's own Fight Club 5e file. It stores what the character has, and neither its AC nor its attack bonuses."""

import re
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.sheet_facts import SheetFacts
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import attacks_per_turn, bonuses, class_named, distances, with_note
from flatfoot.bestiary.readers.common.xml_tree import text_in
from flatfoot.bestiary.readers.sheets.sheet_entries import class_levels
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.armor.printed_ac import book_ac
from flatfoot.rules.creatures.creature import ABILITIES, SIZES, Creature
from flatfoot.rules.creatures.gear import CATEGORIES
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import quoted

SIZE_CODES = dict(zip("012345", SIZES, strict=True))
SKILLS = (
    *("acrobatics", "animal handling", "arcana", "athletics", "deception", "history", "insight", "intimidation"),
    *("investigation", "medicine", "nature", "perception", "performance", "persuasion", "religion"),
    *("sleight of hand", "stealth", "survival"),
)

_ARMORS, _SHIELD, _RANGED = (1, 2, 3), 4, 6  # item types
_FINESSE, _MARTIAL = 2, 1024  # bits of a weapon's properties
_DAMAGE_TYPES = {1: "bludgeoning", 2: "piercing", 3: "slashing"}
_SCORE_BONUS = 1  # a modifier's category
_PERCEPTION = 100 + SKILLS.index("perception")
_STYLES = _DEFENSE, _ARCHERY = "Fighting Style: Defense", "Fighting Style: Archery"
_MAGIC = re.compile(r"\+(\d)\b")


def read_player(character: Element) -> Printed:
    sheet = _PlayerSheet(character)
    trained = {_number(owner) for owner in sheet.everything("proficiency")}
    saves = (ability for code, ability in enumerate(ABILITIES) if code in trained)
    size = text_in(character, "race/size")
    levels = class_levels((text_in(one, "name"), _number(one.find("level")) or 1) for one in character.findall("class"))
    return Printed(
        name=text_in(character, "name"),
        character=True,
        class_name=sheet.creature.class_name,
        level=sheet.creature.level,
        size=SIZE_CODES.get(size, size),
        kind=text_in(character, "race/name"),
        ac=sheet.armor_class(),
        hp=text_in(character, "hpMax"),
        speed=distances([("walk", text_in(character, "race/speed"))]),
        scores=sheet.creature.scores,
        saves=bonuses((ability, str(sheet.bonus(ability, trained=True))) for ability in saves),
        perception=10 + sheet.bonus("wis", trained=_PERCEPTION in trained),
        attacks_per_turn=attacks_per_turn((text_in(feat, "name") for feat in sheet.feats), levels.get("fighter", 0)),
        passages=[
            *(Passage(text_in(feat, "name") or "Note", text_in(feat, "text", "\n"), "trait") for feat in sheet.feats),
            *sheet.attacks(),
        ],
        unread=list(dict.fromkeys(sheet.unapplied())),
        sheet=SheetFacts(
            levels=levels,
            species=[text_in(character, "race/name")],
            training=[one.text or "" for one in sheet.everything("armor")],
        ),
    )


class _PlayerSheet:
    def __init__(self, character: Element) -> None:
        self._character = character
        # A class lists every level's features under <autolevel>, and those that were gained directly.
        self._owners = [character, *(one for one in character if one.tag in ("race", "class", "background"))]
        self.feats = self.everything("feat")
        self._styles = {text_in(feat, "name") for feat in self.feats}
        self._items = character.findall("item")
        self._worn = [item for item in self._items if _number(item.find("slot"))]

    def everything(self, tag: str) -> list[Element]:
        return [one for owner in self._owners for one in owner.findall(tag)]

    @cached_property
    def creature(self) -> Creature:
        listed = zip(ABILITIES, text_in(self._character, "abilities").split(","), strict=False)
        scores = {ability: Node(score).whole(ability.title()) for ability, score in listed if score}
        for _, mod in self._modifiers():
            ability = dict(enumerate(ABILITIES)).get(_number(mod.find("type")), "")
            if _number(mod.find("category")) == _SCORE_BONUS and ability in scores:
                scores[ability] += _number(mod.find("value"))
        levels = [(_number(one.find("level")) or 1, text_in(one, "name")) for one in self._character.findall("class")]
        main = class_named(max(levels, default=(0, ""))[1])
        return Creature("", scores=scores, class_name=main, level=sum(level for level, _ in levels) or None)

    def bonus(self, ability: str, *, trained: bool) -> int:
        return FIFTH.ability(self.creature, ability) + (self.creature.proficiency_bonus if trained else 0)

    def armor_class(self) -> str:
        armor = next((item for item in self._worn if _number(item.find("type")) in _ARMORS), None)
        shield = next((item for item in self._worn if _number(item.find("type")) == _SHIELD), None)
        if armor is None:
            ac = book_ac(replace(self.creature, shield=shield is not None), FIFTH)
        else:
            dex = FIFTH.dex_in(CATEGORIES[_number(armor.find("type"))], FIFTH.ability(self.creature, "dex"))
            ac = _number(armor.find("ac")) + dex
            if _DEFENSE in self._styles:
                ac += 1
            if shield is not None:
                ac += FIFTH.shield
        ac += sum(_magic(item) for item in (armor, shield) if item is not None)
        names = ("" if armor is None else text_in(armor, "name").replace(",", ""), "" if shield is None else "shield")
        return with_note(str(ac), ", ".join(filter(None, names)))

    def attacks(self) -> Iterator[Passage]:
        known = folded(" ".join(one.text or "" for one in self.everything("weapons")))
        for item in self._items:
            if not (dice := text_in(item, "damage1H") or text_in(item, "damage2H")):
                continue
            name, properties = text_in(item, "name"), _number(item.find("weaponProperty"))
            ranged = _number(item.find("type")) == _RANGED
            abilities = ("str", "dex") if properties & _FINESSE else ("dex",) if ranged else ("str",)
            extra = max(self.bonus(ability, trained=False) for ability in abilities) + _magic(item)
            trained = not known or "martial" in known or not properties & _MARTIAL or _is_listed(name, known)
            bonus = extra + self.creature.proficiency_bonus if trained else extra
            if ranged and _ARCHERY in self._styles:
                bonus += 2
            damage = f"{dice}{extra:+} {_DAMAGE_TYPES.get(_number(item.find('damageType')), '')}"
            reach = "Ranged" if ranged else "Melee"
            yield Passage(name or "Weapon", f"{reach} Weapon Attack: {bonus:+} to hit. Hit: {damage} damage.")

    def unapplied(self) -> Iterator[str]:
        """Yield a sentence for each modifier or armor that was left out.

        Only the codes of ability scores are known. A style or a "+1" is taken from its name.
        """
        for owner, mod in self._modifiers():
            name = text_in(owner, "name")
            by_name = name in _STYLES or (_magic(owner) and 0 < _number(owner.find("type")) <= _RANGED)
            if _number(mod.find("category")) != _SCORE_BONUS and _number(mod.find("value")) and not by_name:
                yield f"The modifiers of {quoted(name)} were not applied."
        armors = [item for item in self._items if _number(item.find("ac"))]
        if armors and not any(item in self._worn for item in armors):
            yield f"{quoted(text_in(armors[0], 'name'))} is not equipped, so the AC leaves it out."

    def _modifiers(self) -> list[tuple[Element, Element]]:
        return [(owner, mod) for owner in (*self._owners, *self.feats, *self._worn) for mod in owner.findall("mod")]


def _number(element: Element | None) -> int:
    """Return the element's number. The app leaves out an element whose value is 0."""
    return 0 if element is None else Node((element.text or "").strip()).whole(f"The <{element.tag}>")


def _magic(item: Element) -> int:
    return int(found[1]) if (found := _MAGIC.search(text_in(item, "name"))) else 0


def _is_listed(weapon: str, proficiencies: str) -> bool:
    """Return whether the weapon is among the proficiencies, as "Crossbow, Hand +1" is in "hand crossbows, rapiers"."""
    return all(word in proficiencies for word in folded(_MAGIC.sub("", weapon)).split())
