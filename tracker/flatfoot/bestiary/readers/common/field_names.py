"""Tells which column or field holds which fact, and makes a stat block's header of them.

There is no standard for their names, and near misses abound.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import ABILITY_NAMES, bonuses, distances, with_note

# Each field's headers, the likeliest first. They are compared without case, spaces or punctuation.
_HEADERS = {
    "name": "name, monster name, creature name, character name, npc name, pc name, monster, creature, character, "
    "npc, pc, enemy",
    "ac": "ac, armor class, armour class, aac, base ac, total ac",
    "hp": "hp, hit points, avg hp, average hp, hp avg, hp average, average hit points, health, max hp, hp max, "
    "maximum hp, max hit points, hit point maximum, hit points max, max health, total hp",
    "hit_dice": "hit points roll, hit dice, hd, hp dice, hp formula",
    "cr": "cr, challenge, challenge rating, challenge rating text, challenge rating decimal",
    "xp": "xp, experience, exp, experience points, challenge xp",
    "level": "level, lvl, character level",
    "class": "class, character class, class level, class and level, class(es), classes",
    "player": "player, player name",
    "size": "size",
    "kind": "type, creature type, monster type, race, species",
    "tags": "subtype, tags, descriptive tags",
    "alignment": "alignment, align, al",
    "armor": "armor name, armour name, armor type, armor worn, ac type, armor desc, armor detail, ac class, "
    "armor, armour",
    "gear": "gear",
    "initiative": "initiative bonus, init bonus, initiative mod, initiative modifier, init mod, init, initiative",
    "speed": "speed, speeds, movement, move, mv, speed all",
    **{key: f"{key}, {name}, {key} score, {name} score, ability score {name}" for key, name in ABILITY_NAMES.items()},
    **{
        f"{short} mod": f"{short} mod, {name} mod, {short} modifier, {name} modifier"
        for short, name in ABILITY_NAMES.items()
    },
    **{
        f"{short} save": f"{short} save, {name} save, {short} saving throw, {name} saving throw, saving throw {name}"
        for short, name in ABILITY_NAMES.items()
    },
    "saves": "saves, saving throws, sav throws, save as, sv, save, saving throws all",
    "skills": "skills, skill, skillsaves",
    "vulnerable": "vulnerabilities, damage vulnerabilities, vulnerable",
    "resist": "resistances, damage resistances, resist",
    "immune": "immunities, damage immunities, immune",
    "immune_conditions": "condition immunities",
    "senses": "senses",
    "perception": "passive perception, pp, passive, passive wisdom",
    "languages": "languages, languages desc",
    "proficiency": "proficiency bonus, proficiency, pb",
    "thac0": "thac0, thaco",
    "morale": "morale, ml",
    "attack": "attack, attacks, att, weapon, attack name, weapon name",
    "to_hit": "to hit, attack bonus, hit bonus, atk bonus, ab, attack to hit, hit mod, attack mod, attack modifier",
    "damage": "damage, dmg, dam, attack damage, weapon damage, damage dice, avg damage, dam avg",
    "damage_bonus": "damage bonus, dmg bonus, damage modifier, damage mod, dmg mod",
    "damage_type": "damage type, dmg type, attack damage type",
    "traits": "traits, special abilities",
    "actions": "actions",
    "bonus actions": "bonus actions",
    "reactions": "reactions",
    "legendary actions": "legendary actions",
    "lore": "description, desc, notes",
}
ATTACK_FIELDS = ("attack", "to_hit", "damage", "damage_bonus", "damage_type")
_PARTIAL = {"name": ("name",), "ac": ("ac", "armor class", "armour class"), "hp": ("hp", "hit points"), "cr": ("cr",)}
_NEAR_MISS = re.compile(
    r"\b(?:min|minimum|temp|temporary|bonus|mod|dice|fudge|expected|player|armou?r name|touch|flat)\b"
)


@lru_cache(maxsize=1024)
def squeezed(header_from_facts: str) -> str:
    return re.sub(r"[\W_]", "", header_from_facts.casefold())


_RANKS = {
    squeezed(header_from_facts): (field, rank)
    for field, listed in _HEADERS.items()
    for rank, header_from_facts in enumerate(listed.split(","))
}


def field_named(label: str) -> str:
    """Return the field that has exactly this name, or ""."""
    return _RANKS.get(squeezed(label), ("", 0))[0]


def match_columns(headers: Sequence[str]) -> dict[str, int]:
    """Return the column of each field.

    An exact header wins over one that only contains the word, such as "AC (with shield)".
    """
    exact = sorted(
        (*found, at)
        for at, header_from_facts in enumerate(headers)
        if (found := _RANKS.get(squeezed(header_from_facts)))
    )
    columns = {field: at for field, _, at in reversed(exact)}
    keys = [squeezed(header_from_facts) for header_from_facts in headers]
    most = next((at for field, _, at in exact if field == "hp" and "max" in keys[at]), None)
    if most is not None and not re.search(r"\b(?:min(?:hp|imum|hit)|hpmin|avg|average|hpav)", " ".join(keys)):
        columns["hp"] = most  # with no minimum or average beside it, a plain "HP" is what is left
    for at, header_from_facts in enumerate(keys):
        numbered = re.fullmatch(r"(\D{1,20})(\d)(\D{0,20})", header_from_facts)  # "Attack 2 Damage"
        if numbered and (field := _RANKS.get(numbered[1] + numbered[3], ("", 0))[0]) in ATTACK_FIELDS:
            columns.setdefault(f"{field} {numbered[2]}".removesuffix(" 1"), at)
    for at, header_from_facts in enumerate(headers):
        words = f" {' '.join(re.findall(r'[a-z0-9]+', header_from_facts.casefold()))} "
        if len(words) < 32 and squeezed(header_from_facts) not in _RANKS and not _NEAR_MISS.search(words):
            bare = _RANKS.get(squeezed(header_from_facts.partition("(")[0]))
            inside = (field for field, names in _PARTIAL.items() if any(f" {name} " in words for name in names))
            if field := bare[0] if bare else next(inside, ""):
                columns.setdefault(field, at)
    if "player" in columns and {"ac", "hp"} & set(columns):
        columns.setdefault("name", columns["player"])
    return columns


def is_header_row(cells: Sequence[str]) -> bool:
    """Return whether the cells head a name and one fact, of which one is spelled exactly."""
    columns = match_columns(cells)
    return "name" in columns and len(columns) > 1 and any(squeezed(cell) in _RANKS for cell in cells)


FactsByField = Mapping[str, Node]  # by the fields of `_HEADERS`

_LISTS = ("vulnerable", "resist", "immune", "immune_conditions")
_AS_PRINTED = ("name", "alignment", "gear", "perception", "proficiency", "xp")
_NUMBER_KEYS = ("value", "ac", "average", "max", "total")


def header_from_facts(facts: FactsByField) -> Printed:
    def fact(field: str) -> Node:
        return facts.get(field, NOTHING)

    ac, hp, armor = next(iter(fact("ac")), NOTHING), fact("hp"), fact("armor").text
    if not ac.stated and armor.isdecimal():
        ac = fact("armor")
    armor = _worn(ac) or ("" if armor.isdecimal() else armor)
    dice = (hp["formula"] or fact("hit_dice")).text
    texts = {field: fact(field).text for field in _AS_PRINTED} | {field: _listed(fact(field)) for field in _LISTS}
    if not ac.stated:
        texts["gear"] = ", ".join(filter(None, (armor, texts["gear"])))
    return Printed(
        **texts,  # type: ignore[arg-type]
        size=fact("size").inner("name", "key").text,
        kind=with_note(fact("kind").inner("name", "key").text, fact("tags").text),
        ac=with_note(_number(ac), armor) if ac.stated else "",
        hp=with_note(_number(hp), dice if "d" in dice else ""),
        initiative=fact("initiative").text if fact("initiative") else None,  # Open5e writes 0 for none
        speed=_distances(fact("speed")),
        scores={ability: fact(ability).inner("value", "score").text for ability in ABILITY_NAMES},
        saves=_saves(fact("saves")) or bonuses((name, fact(f"{name} save").text) for name in ABILITY_NAMES),
        skills=bonuses(_pairs(fact("skills"))) or fact("skills").text,
        senses=_distances(fact("senses")),
        languages=fact("languages").inner("as_string").text,
        cr=fact("cr").inner("cr").text,
    )


def _number(stored: Node) -> str:
    """Return a stored number as text. An object that holds none is spelled out, so that the builder reports it."""
    return (stored.inner(*_NUMBER_KEYS) | stored).text


def _worn(ac: Node) -> str:
    natural = "natural armor" if ac["type"].value == "natural" else ""
    return ac["armor"].joined("name") or (ac["desc"] | ac["notes"]).text or natural


def _listed(stored: Node) -> str:
    """Return a stored list as text. Open5e has “False” for an empty one."""
    return "" if stored.text.lower() == "false" else stored.joined("name")


def _distances(stored: Node) -> str:
    if not stored.mapping:
        return stored.text
    return distances((name, value.inner("number").text) for name, value in stored.items() if "passive" not in name)


def _saves(stored: Node) -> str:
    """Return the stored saves as text. Some records give 0 for all six, where they mean none."""
    if not (pairs := {name.strip("[*")[:3].lower(): bonus for name, bonus in _pairs(stored)}):
        return stored.text
    listed = [(name, pairs[name]) for name in dict.fromkeys((*ABILITY_NAMES, *pairs)) if name in pairs]
    return "" if [bonus for _, bonus in listed] == ["0"] * len(ABILITY_NAMES) else bonuses(listed)


def _pairs(stored: Node) -> Iterator[tuple[str, str]]:
    for one in stored:
        if "name" in one:
            yield one["name"].text, one.inner("value", "modifier", "bonus", "desc").text
        else:
            yield from ((name, bonus.text) for name, bonus in one.items())
