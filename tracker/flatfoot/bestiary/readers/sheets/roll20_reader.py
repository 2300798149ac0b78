"""Roll20's characters and NPCs on the 2014 sheet, as the VTT Enhancement Suite exports them."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.block_header import read_type
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.sheet_facts import ArmorParts, SheetFacts
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import (
    ABILITY_NAMES,
    bonuses,
    passage,
    plain_paragraphs,
    with_note,
    with_sign,
)
from flatfoot.bestiary.readers.sheets.sheet_entries import (
    Caster,
    bundled_spell,
    class_levels,
    own_spell,
    weapon_entry,
    with_damage,
)
from flatfoot.bestiary.text.prose import folded, tidy
from flatfoot.bestiary.text.rules_text import DAMAGE_TYPE
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Kind, Save
from flatfoot.rules.creatures.gear import find_armor, find_weapon, weapons
from flatfoot.rules.damage import UNTYPED, DamagePart, damage_text
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal, quoted

Row = dict[str, str]

_REPEATING = re.compile(r"repeating_([a-z\d-]{1,30})_([^_]{1,40})_(.{1,60})")
_DAMAGE = re.compile(rf"(\d[-+\d dr<]*?) ?(?:({DAMAGE_TYPE})|(?:magical )?[a-ce-z][a-z ,/]*)?(?: \+ |$)")
_NPC_SECTIONS: dict[str, Kind] = {"npctrait": "trait", "npcaction": "action", "npcbonusaction": "bonus"}
_NPC_SECTIONS |= {"npcreaction": "reaction", "npcaction-l": "legendary", "npcaction-m": "legendary"}
_NO_SHEET = (
    "It is on a Roll20 sheet that is not read. Only “D&D 5E 2014 by Roll20” is. Type its AC and hit points in Party."
)


def knows(record: Node) -> bool:
    return isinstance(_character(record)["attribs"].value, list)


def read(records: list[Node], file_name: str) -> FoundInFile:
    sheets = [_Sheet(_character(record)) for record in records]
    return FoundInFile("Roll20", [CreatureDraft(one.name, partial(_printed, one), one["hp"]) for one in sheets])


def _character(record: Node) -> Node:
    return record["character"] if record["character"].mapping else record


class _Sheet:
    def __init__(self, record: Node) -> None:
        self.name = record["name"].text
        self.maximums: dict[str, str] = {}
        self._values: dict[str, str] = {}
        self._sections: dict[str, dict[str, Row]] = {}
        for attribute in record["attribs"]:
            name, value = attribute["name"].text, attribute["current"].text.strip()
            if repeating := _REPEATING.fullmatch(name):
                self._sections.setdefault(repeating[1], {}).setdefault(repeating[2].lower(), {})[repeating[3]] = value
            else:
                self._values[name.lower()], self.maximums[name.lower()] = value, attribute["max"].text.strip()

    def __getitem__(self, name: str) -> str:
        return self._values.get(name, "")

    def number(self, name: str) -> int | None:
        """Return a whole number. Initiative has a tie-breaker after its point."""
        found = re.fullmatch(r"([-+]?[0-9]{1,4})(?:\.[0-9]{1,20})?", self[name])
        return int(found[1]) if found else None

    def rows(self, section: str) -> list[Row]:
        return list(self._sections.get(section, {}).values())


def _printed(sheet: _Sheet) -> Printed:
    if not (sheet["ac"] or sheet["npc_ac"]) or not any(sheet[name] for name in ABILITY_NAMES.values()):
        raise Refusal(_NO_SHEET)
    common = Printed(
        name=sheet.name,
        hp=sheet.maximums.get("hp") or sheet["hp"],
        scores={ability: sheet[name] or sheet[f"{name}_base"] for ability, name in ABILITY_NAMES.items()},
        slots=_slots(sheet),
    )
    return _npc(sheet, common) if sheet["npc"] == "1" else _player(sheet, common)


def _player(sheet: _Sheet, common: Printed) -> Printed:
    others = [f"multiclass{n}" for n in (1, 2, 3) if sheet[f"multiclass{n}_flag"] == "1"]
    level = sheet.number("level") or sheet.number("base_level") or 1
    first = (
        sheet["cust_classname"] if sheet["custom_class"] == "1" else sheet["class"],
        sheet.number("base_level") or level,
    )
    levels = class_levels([first, *((sheet[key], sheet.number(f"{key}_lvl") or 1) for key in others)])
    trained = [
        (ability, name) for ability, name in ABILITY_NAMES.items() if sheet[f"{name}_save_prof"] not in ("", "0")
    ]
    caster = Caster(sheet.number("spell_attack_bonus"), sheet.number("spell_save_dc") or None, level)
    unread: list[str] = []
    traits = [
        Action(tidy(row["name"]), "trait", plain_paragraphs(row.get("description", "")))
        for row in sheet.rows("traits")
        if row.get("name")
    ]
    subclasses = (sheet["subclass"], *(sheet[f"{key}_subclass"] for key in others))
    return replace(
        common,
        character=True,
        class_name=next(iter(levels), None),
        level=level,
        kind=sheet["subrace"] or sheet["race"],
        size=sheet["size"],
        ac=sheet["ac"],
        initiative=sheet.number("initiative_bonus"),
        speed=f"{sheet['speed']} ft." if sheet["speed"].isdecimal() else sheet["speed"],
        saves=bonuses((ability, sheet[f"{name}_save_bonus"]) for ability, name in trained),
        perception=sheet.number("passive_wisdom"),
        passages=[*traits, *_attacks_and_spells(sheet, caster, unread)],
        unread=unread,
        sheet=SheetFacts(
            levels=levels,
            subclasses=list(filter(None, subclasses)),
            species=[sheet["subrace"], sheet["race"]],
            training=[row.get("name", "") for row in sheet.rows("proficiencies")],
            armor=_armor(sheet),
            spell_dc=caster.dc,
        ),
    )


def _slots(sheet: _Sheet) -> tuple[int, ...]:
    slots = [max(0, sheet.number(f"lvl{level}_slots_total") or 0) for level in range(1, 10)]
    while slots and not slots[-1]:
        slots.pop()
    return tuple(slots)


def _armor(sheet: _Sheet) -> ArmorParts | None:
    worn = [row.get("itemname", "") for row in sheet.rows("inventory") if row.get("equipped") != "0"]
    armor, magic = next(filter(None, (find_armor(name.replace(",", "")) for name in worn if name)), (None, 0))
    shield = any(re.fullmatch(r"(?i)(?:\+\d )?shield(?:,? \+\d)?", name) for name in worn)
    return ArmorParts(armor, magic, shield) if armor else None


def _attacks_and_spells(sheet: _Sheet, caster: Caster, unread: list[str]) -> list[Action]:
    """Return its attacks, and its spells. A spell that is listed among the attacks has its numbers from there."""
    spells = {folded(spell.name): spell for spell in _spells(sheet, caster)}
    attacks = []
    for row in (row for row in sheet.rows("attack") if row.get("atkname")):
        name, written = tidy(row["atkname"]), row.get("atkdmgtype", "")
        bonus, dc = (
            re.match(r"[-+][0-9]{1,2}\b", row.get("atkbonus", "")),
            re.search(r"DC ?([0-9]{1,2})", row.get("atkbonus", "")),
        )
        own = caster._replace(bonus=int(bonus[0]) if bonus else caster.bonus, dc=int(dc[1]) if dc else caster.dc)
        damage = _damage(written)
        spell = (bundled_spell(name, own) if row.get("spellid") or folded(name) in spells else None) or spells.get(
            folded(name)
        )
        if spell:
            spells[folded(name)] = with_damage(spell, damage) if damage else spell
            continue
        if damage is None:
            unread.append(f"The damage {quoted(written)} of {quoted(name)} was not read.")
        if bonus:
            attacks.append(weapon_entry(name, AttackStats(int(bonus[0]), damage or "", _forms(name))))
        elif dc and (ability := row.get("saveattr", "")[:3].lower()) in ABILITY_NAMES:
            save = Save(
                ability, int(dc[1]), damage or "", half=bool(damage) and "half" in row.get("saveeffect", "").lower()
            )
            attacks.append(Action(name, text=plain_paragraphs(row.get("atk_desc", "")), save=save))
        else:
            unread.append(f"{quoted(name)} has no attack bonus, so it only rolls its damage.")
            attacks.append(Action(name, text=written, damage=damage or ""))
    return [*attacks, *spells.values()]


def _forms(name: str) -> tuple[Form, ...]:
    weapon, magic = find_weapon(name.replace(",", "").partition(" (")[0]) or ("", 0)
    marks: dict[Form, object] = {"ranged": weapon and "ranged" in weapons()[weapon].traits, "magic": magic}
    return tuple(form for form in marks if marks[form])


def _damage(written: str) -> str | None:
    """Return damage such as "1d8+3 Piercing + 1d6 Fire" as it is stored, or None if it holds a formula."""
    text, parts, at = written.strip().lower()[:200], [], 0
    while at < len(text):
        if not (part := _DAMAGE.match(text, at)):
            return None
        try:
            parts.append(DamagePart(parse_dice(part[1].replace("+-", "-").replace("ro<", "r")), part[2] or UNTYPED))
        except Refusal:
            return None
        at = part.end()
    return damage_text(tuple(parts))


def _spells(sheet: _Sheet, caster: Caster) -> Iterator[Action]:
    """Yield its spells. Where some are ticked as prepared, the others of level 1 and up are left out."""
    listed = [(level, row) for level in range(10) for row in sheet.rows(f"spell-{level or 'cantrip'}")]
    prepares = any(row.get("spellprepared") == "1" for level, row in listed if level)
    for level, row in listed:
        if not row.get("spellname") or (level and prepares and row.get("spellprepared") != "1"):
            continue
        damage = _damage(f"{row.get('spelldamage', '')} {row.get('spelldamagetype', '')}") or ""
        attack, save = row.get("spellattack", "").lower(), row.get("spellsave", "")[:3].lower()
        made = bundled_spell(row["spellname"], caster) or own_spell(
            row["spellname"],
            plain_paragraphs(row.get("spelldescription", "")),
            caster,
            attack=attack if attack in ("melee", "ranged") else "",
            save=save if save in ABILITY_NAMES else "",
            damage=damage,
        )
        yield replace(made, slot=level)


def _npc(sheet: _Sheet, common: Printed) -> Printed:
    flagged = [ability for ability in ABILITY_NAMES if sheet[f"npc_{ability}_save_flag"] not in ("", "0")]
    return replace(
        replace(common, **read_type(sheet["npc_type"])),
        ac=with_note(sheet["npc_ac"], sheet["npc_actype"]),
        hp=with_note(str(common.hp), sheet["npc_hpformula"]),
        speed=sheet["npc_speed"],
        saves=bonuses((ability, sheet[f"npc_{ability}_save"]) for ability in flagged),
        vulnerable=sheet["npc_vulnerabilities"],
        resist=sheet["npc_resistances"],
        immune=sheet["npc_immunities"],
        immune_conditions=sheet["npc_condition_immunities"],
        senses=sheet["npc_senses"],
        languages=sheet["npc_languages"],
        cr=sheet["npc_challenge"],
        legendary=sheet["npc_legendary_actions"].removeprefix("0"),
        passages=[_npc_entry(row, kind) for section, kind in _NPC_SECTIONS.items() for row in sheet.rows(section)],
    )


def _npc_entry(row: Row, kind: Kind) -> Passage:
    text = row.get("description") or row.get("desc", "")
    if row.get("attack_flag") not in (None, "", "0") and row.get("attack_tohit"):
        amounts = [(row.get(f"attack_damage{n}"), row.get(f"attack_damagetype{n}", "")) for n in ("", "2")]
        hit = " plus ".join(f"{dice} {harm} damage" for dice, harm in amounts if dice)
        roll = f"{row.get('attack_type') or 'Melee'} Weapon Attack: {with_sign(row['attack_tohit'])} to hit."
        text = " ".join(filter(None, (roll, hit and f"Hit: {hit}.", text)))
    return passage(row.get("name", ""), text, kind)
