"""Fight Club 5e and Game Master 5e: a compendium, or a campaign with its characters and encounters."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.attack_text import read_attack
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundEncounter, FoundInFile, FoundMember
from flatfoot.bestiary.readers.common.markup import attack_wording, bonuses, class_named, with_note
from flatfoot.bestiary.readers.common.xml_tree import load_xml, text_in
from flatfoot.bestiary.readers.sheets.fight_club_player import SIZE_CODES, SKILLS, read_player
from flatfoot.bestiary.text.rules_text import find_save
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import ABILITIES

_SECTIONS: dict[str, Kind] = {"trait": "trait", "action": "action", "bonus": "bonus", "reaction": "reaction"}
_SECTIONS |= {"legendary": "legendary", "mythic": "legendary", "lair": "lair"}
_BONUS_ACTION = re.compile(r" ?\(Bonus Action\)", re.IGNORECASE)
_RECHARGES = {"SHORT": "Recharges after a Short or Long Rest", "LONG": "Recharges after a Long Rest"}


def read(text: str) -> FoundInFile:
    root = load_xml(text)
    lineups, placed = [], set()
    for encounter in root.iter("encounter"):
        monsters = encounter.findall("combatant/monster")
        placed.update(monsters)
        # One with only a uid points to a character, and the party is in every fight.
        members = [_member(monster) for monster in monsters if text_in(monster, "name") or text_in(monster, "label")]
        notes = "\n".join(text_in(note, "text", "\n") for note in encounter.findall("note"))
        lineups.append(FoundEncounter(text_in(encounter, "name") or "Encounter", members, notes=notes))
    listed = (one for one in root.iter() if one.tag in ("monster", "pc", "npc") and len(one) and one not in placed)
    return FoundInFile("Fight Club 5e", [_draft(element) for element in listed], lineups)


def _member(monster: Element) -> FoundMember:
    return FoundMember(_draft(monster), "ally" if text_in(monster, "enemy") == "0" else "enemy")


def _draft(element: Element) -> CreatureDraft:
    """Return the draft of a monster or a character. A character's <name> holds its race and class."""
    if (sheet := element.find("character")) is not None:
        return CreatureDraft(text_in(sheet, "name"), partial(read_player, sheet), text_in(sheet, "hpCurrent"))
    label, name = text_in(element, "label"), text_in(element, "name")
    name = (name or label) if element.tag == "monster" else (label or name)
    return CreatureDraft(
        name, partial(_printed, element, name), text_in(element, "hpCurrent") or text_in(element, "hp")
    )


def _printed(monster: Element, name: str) -> Printed:
    field, character = partial(text_in, monster), monster.tag == "pc"
    passages = [passage for section, kind in _SECTIONS.items() for passage in _passages(monster, section, kind)]
    proficiency = next((entry for entry in passages if entry.heading == "Proficiency Bonus"), None)
    if field("spells"):
        listed = any(":" in entry.text for entry in passages if "Spellcasting" in entry.heading)
        if not listed:
            passages.append(Passage("Spells", f"It casts {field('spells')}.", "trait"))
    scores = dict(zip(ABILITIES, field("abilities").split(","), strict=False))
    return Printed(
        name=name,
        character=character,
        class_name=class_named(field("name")) if character else None,
        level=field("level") or "".join(re.findall(r"\b\d{1,2}$", field("name"))) if character else None,
        size=SIZE_CODES.get(field("size"), field("size")),
        kind=re.sub(r", [^()]{0,80}$", "", field("type")),  # some packs put their source after the type
        alignment=field("alignment"),
        ac=with_note(field("ac"), field("armor")),
        hp=field("hp") or with_note(field("hpMax"), "" if character else field("hd")),
        initiative=field("init"),
        speed=field("speed"),
        scores={ability: field(ability) or scores.get(ability) for ability in ABILITIES},
        saves=_bonuses(monster.findall("save") + monster.findall("savingThrow"), ABILITIES),
        skills=_bonuses(monster.findall("skill"), SKILLS),
        vulnerable=field("vulnerable"),
        resist=field("resist"),
        immune=field("immune"),
        immune_conditions=field("conditionImmune"),
        senses=field("senses"),
        perception=field("passive"),
        languages=field("languages"),
        cr=None if character else {"00": "0"}.get(field("cr"), field("cr")) if field("hp") else _numbered(field("cr")),
        xp=field("xp"),
        proficiency=proficiency.text if proficiency and proficiency.text.startswith("+") else None,
        passages=[entry for entry in passages if entry is not proficiency],
        lore=field("description", "\n"),
    )


def _numbered(cr: str) -> str:
    """Return the challenge rating of a campaign export, which counts down from 1 through the fractions."""
    return {"0": "1/2", "-1": "1/4", "-2": "1/8", "-3": "0"}.get(cr, cr)


def _bonuses(elements: list[Element], names: tuple[str, ...]) -> str:
    """Return saves or skills as a book prints them.

    A campaign export numbers the abilities and skills; a compendium names them.
    """
    numbered = {str(number): name for number, name in enumerate(names)}
    pairs = [
        (numbered.get(text_in(one, "id") or text_in(one, "ability") or "0", ""), text_in(one, "modifier"))
        for one in elements
    ]
    written = (re.sub(r" (?=\d)", " +", (one.text or "").strip()) for one in elements)
    return ", ".join(filter(None, (bonuses(pairs), *written)))


def _passages(monster: Element, section: str, kind: Kind) -> Iterator[Passage]:
    for entry in monster.findall(section):
        name, text = text_in(entry, "name") or "Note", text_in(entry, "text", "\n")
        if "(" not in name and (recharge := text_in(entry, "recharge")):
            name = with_note(name, _RECHARGES.get(recharge) or re.sub(r"^D(?=\d)", "Recharge ", recharge))
        if kind != "trait" and "Hit:" not in text and (numbers := _attack(entry)) and not _rolls(text):
            text = f"{numbers}\n{text}"
        own = "lair" if entry.get("category") == "lair" else "bonus" if _BONUS_ACTION.search(name) else kind
        yield Passage(_BONUS_ACTION.sub("", name), text, own)


def _rolls(text: str) -> bool:
    attack = read_attack("", text)
    return bool(find_save(text) or (attack and attack.damage))


def _attack(entry: Element) -> str:
    """Word the stored attack, for text that lacks the roll or its damage.

    A breath weapon has an <attack> too, with no bonus or with 0.
    """
    for attack in entry.findall("attack"):
        _, bonus, dice, *_ = [*(attack.text or "").split("|"), "", ""]
        bonus, dice = text_in(attack, "atk") or bonus.strip(), text_in(attack, "dmg") or re.sub(r"[()]", "", dice)
        if bonus.strip("+0"):
            return attack_wording(bonus, dice)
    return ""
