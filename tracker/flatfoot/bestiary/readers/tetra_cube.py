"""Tetra-cube's stat-block generator, which stores neither AC nor hit points but what they are worked out from."""

import re
from contextlib import suppress
from functools import partial

from flatfoot.bestiary.parse5e.block_body import legendary_count
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import SENSES, bonuses, distances, passage, with_note, without_markup
from flatfoot.bestiary.text.header_values import proficiency_at, size
from flatfoot.bestiary.text.prose import signed
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import ABILITIES, SIZES
from flatfoot.rules.creatures.gear import armors, find_armor
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import Refusal

_HIT_DIE = dict(zip(SIZES, (4, 6, 8, 10, 12, 20), strict=True))
_SECTIONS: dict[str, tuple[Kind, str]] = {  # each with the switch that shows it
    "abilities": ("trait", ""),
    "actions": ("action", ""),
    "bonusActions": ("bonus", ""),
    "reactions": ("reaction", ""),
    "legendaries": ("legendary", "isLegendary"),
    "mythics": ("legendary", "isMythic"),
    "lairs": ("lair", "isLair"),
}
_CODE = re.compile(
    r"\[(?:(?P<name>MONS?)|(?=[A-Z\d])(?P<ability>STR|DEX|CON|INT|WIS|CHA)? ?(?P<what>ATK|SAVE|\d{0,3}D\d{1,3})?"
    r" ?(?P<more>[-+] ?\d{1,3})?)\]",
    re.IGNORECASE,
)
_UNARMORED = ("", "none", "natural armor", "mage armor")


def knows(record: Node) -> bool:
    return "strPoints" in record or "dexPoints" in record


def read(records: list[Node], file_name: str) -> FoundInFile:
    return FoundInFile(
        "Tetra-cube", [CreatureDraft(record["name"].text, partial(_printed, record)) for record in records]
    )


def _printed(monster: Node) -> Printed:
    custom = monster["cr"].text == "*"
    bonus = monster["customProf"].whole("The proficiency") if custom else proficiency_at(monster["cr"].text or "0")

    def damage(mark: str) -> str:
        lists = (monster[key] for key in ("damagetypes", "specialdamage"))
        clauses = (", ".join(one["name"].text for one in listed if one["type"].text == mark) for listed in lists)
        return "; ".join(filter(None, clauses))

    def trained(ability: str, times: int) -> str:
        return str(_modifier(monster, ability) + times * bonus)

    skills = {one["name"].text: trained(one["stat"].text, 1 + ("ex" in one["note"].text)) for one in monster["skills"]}
    speeds = [(mode, monster[f"{mode}Speed"].text) for mode in ("burrow", "climb", "fly", "swim")]
    speed = distances([("walk", monster["speed"].text), *speeds, ("hover", monster["hover"].text)])
    return Printed(
        name=monster["name"].text,
        size=monster["size"].text,
        kind=with_note(monster["type"].text, monster["tag"].text),
        alignment=monster["alignment"].text,
        ac=_armor_class(monster),
        hp=monster["hpText"].text if monster["customHP"] else _hit_points(monster),
        speed=monster["speedDesc"].text if monster["customSpeed"] else speed,
        scores={ability: monster[f"{ability}Points"].text for ability in ABILITIES},
        saves=bonuses((save["name"].text, trained(save["name"].text, 1)) for save in monster["sthrows"]),
        skills=bonuses(skills.items()),
        vulnerable=damage("v"),
        resist=damage("r"),
        immune=damage("i"),
        immune_conditions=monster["conditions"].joined("name"),
        senses=distances((sense, monster[sense].text) for sense in SENSES),
        perception=10 + int(skills.get("perception") or trained("wis", 0)),
        languages=monster["languages"].joined("name"),
        cr=monster["customCr" if custom else "cr"].text,
        proficiency=bonus if custom else None,
        legendary=legendary_count(monster["legendariesDescription"].text) if monster["isLegendary"] else None,
        passages=[
            passage(entry["name"].text, _CODE.sub(partial(_decoded, monster, bonus), entry["desc"].text), kind)
            for section, (kind, switch) in _SECTIONS.items()
            if monster[switch].value is not False
            for entry in monster[section]
        ],
    )


def _modifier(monster: Node, ability: str) -> int:
    return FIFTH.modifier(monster[f"{ability.lower()}Points"].whole(ability.title()) or 10)


def _armor_class(monster: Node) -> str:
    name, shield = monster["armorName"].text, monster["shieldBonus"].whole("The shield bonus")
    dex, known, described = _modifier(monster, "dex"), find_armor(name), without_markup(monster["otherArmorDesc"].text)
    # A description is usually a leftover, but not if it names an armor that the generator does not offer.
    if name == "other" or (not known and name not in _UNARMORED and name in described):
        return described
    ac = 10 + dex + shield
    if name == "mage armor":
        with_spell = f"{ac + 3} with mage armor"
        return with_note(str(ac), f"shield, {with_spell}" if shield else with_spell)
    if name == "natural armor":
        ac += monster["natArmorBonus"].whole("The natural armor bonus")
    elif known:
        armor = armors()[known[0]]
        ac += armor.bonus + FIFTH.dex_in(armor.category, dex) - dex
    worn = ("" if name == "none" else name, "shield" if shield else "")
    return with_note(str(ac), ", ".join(filter(None, worn)))


def _hit_points(monster: Node) -> str:
    """Return the hit dice, or "" for a size that is unknown, which the builder reports."""
    with suppress(Refusal):
        sides = _HIT_DIE[size(monster["size"].text.strip())]
        count = monster["hitDice"].text.strip().removeprefix("0")
        if not count.isdecimal():
            return count
        return f"{count}d{sides}{monster['hitDice'].whole('Hit dice') * _modifier(monster, 'con'):+}"
    return ""


def _decoded(monster: Node, proficiency: int, code: re.Match[str]) -> str:
    if code["name"]:
        short = (monster["shortName"] | monster["name"]).text
        return short if len(code["name"]) == 3 else monster["pluralName"].text or f"{short}s"
    what = (code["what"] or "").lower()
    bonus = (_modifier(monster, code["ability"]) if code["ability"] else 0) + signed(code["more"] or "0")
    if what == "save":
        return str(8 + proficiency + bonus)
    if what == "atk":
        return f"{bonus + proficiency:+}"
    if not what:
        return f"{bonus:+}"
    dice = parse_dice(what).plus(bonus)
    return f"{max(1, dice.average)} ({dice})"
