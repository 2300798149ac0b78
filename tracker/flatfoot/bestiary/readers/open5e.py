"""Open5e (v1 and v2) and the 5e API (5e-bits): records with plain fields, once a few are gathered or unwrapped."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers import named_fields as plain_record
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import Node, load_json
from flatfoot.bestiary.readers.common.markup import SENSES
from flatfoot.rules.damage import WEAPON_TYPES

_MARKS = ("index", "slug", "key", "document", "resistances_and_immunities")
_NONMAGICAL = {"damage_resistances": "nonmagical_attack_resistance", "damage_immunities": "nonmagical_attack_immunity"}
_SPEEDS = ("walk", "burrow", "climb", "fly", "swim", "hover")
_ENTRIES_ELSEWHERE = (
    "Open5e keeps its traits and actions in other files. Import the creature from Open5e's API to get them."
)


def knows(record: Node) -> bool:
    served = ("armor_class" in record or "hit_points" in record) and any(mark in record for mark in _MARKS)
    return served or "hit_points" in record["fields"]


def read(records: list[Node], file_name: str) -> FoundInFile:
    title = "5e API" if any("index" in record for record in records) else "Open5e"
    return FoundInFile(
        title, [CreatureDraft((one["fields"] | one)["name"].text, partial(_printed, one)) for one in records]
    )


def _printed(record: Node) -> Printed:
    monster = _served(record)
    gathered = {key: value for key, value in _gathered(monster).items() if value}
    untrained = {"saving_throws_all": None} if "saving_throws" in monster else {}
    printed = plain_record.printed(Node(monster.value | gathered | untrained))
    if record["model"].value == "api_v2.creature":
        return replace(printed, unread=[*printed.unread, _ENTRIES_ELSEWHERE])
    return printed


def _served(record: Node) -> Node:
    """Return the record as the API serves it.

    Open5e's own data files wrap a creature in `fields`, and keep its lists as JSON text.
    """
    if not record["fields"].mapping:
        return record
    return Node(
        {
            key.removesuffix("_json"): (load_json(value.text) if key.endswith("_json") else value).value
            for key, value in record["fields"].items()
        }
    )


def _gathered(monster: Node) -> dict[str, Any]:
    """Return the facts that are spread over several fields, or share one with something else."""
    defenses = monster["resistances_and_immunities"] | monster
    keys = (*_NONMAGICAL, "damage_vulnerabilities", "condition_immunities")
    skills = {key.removeprefix("skill_bonus_"): one.value for key, one in monster.items() if "skill_bonus_" in key}
    skills |= {key: one.value for key, one in (monster["skill_bonuses"] | monster["skills"]).items()}
    skills = skills or {name: monster[name].value for name in ("perception", "stealth")}
    return {key: defenses[f"{key}_display"].text or _listed(defenses, key) for key in keys} | {
        "saves": _proficiencies(monster, "Saving Throw: "),
        "skills": _proficiencies(monster, "Skill: ") or [{name: bonus} for name, bonus in skills.items() if bonus],
        "senses": {name: feet.value for name in SENSES if (feet := monster[f"{name}_range"])},
        "speed": {name: feet.value for name in _SPEEDS if (feet := monster[name])},
    }


def _listed(defenses: Node, key: str) -> str:
    """Return resistances or immunities as a book prints them.

    v2 lists the weapon types with the others, and says elsewhere that magic gets past them.
    """
    if not defenses[_NONMAGICAL.get(key, "")]:
        return defenses[key].joined("name")
    names = [one.inner("name").text.lower() for one in defenses[key]]
    weapons = [name for name in names if name in WEAPON_TYPES] or WEAPON_TYPES
    others = ", ".join(name for name in names if name not in weapons)
    return f"{others}; {', '.join(weapons)} from nonmagical attacks".removeprefix("; ")


def _proficiencies(monster: Node, prefix: str) -> dict[str, str]:
    named = (((one["proficiency"] | one)["name"].text, one["value"].text) for one in monster["proficiencies"])
    return {name.removeprefix(prefix): bonus for name, bonus in named if name.startswith(prefix)}
