"""Improved Initiative: stat blocks, characters, saved encounters and the full export."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from flatfoot.bestiary.parse5e.block_header import read_type
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.readers.common.found_creatures import (
    CreatureDraft,
    FoundEncounter,
    FoundInFile,
    FoundMember,
    failed_draft,
)
from flatfoot.bestiary.readers.common.json_node import Node, load_json
from flatfoot.bestiary.readers.common.markup import (
    bonuses,
    class_named,
    passage,
    plain_paragraphs,
    with_note,
    without_markup,
)
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import Refusal

TITLE = "Improved Initiative"
_COLLECTIONS = ("Creatures", "PersistentCharacters", "PlayerCharacters", "SavedEncounters", "AutoSavedEncounters")
_SECTIONS: dict[str, Kind] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus",
    "Reactions": "reaction",
    "LegendaryActions": "legendary",
    "MythicActions": "legendary",
}


def knows(record: Node) -> bool:
    if ("HP" in record and "AC" in record and record["HP"].mapping) or "StatBlock" in record or "Combatants" in record:
        return True
    return any(_collection_of(key) for key, _ in record.items()) or any(_block(one) for one in record["Creatures"])


def read(records: list[Node], file_name: str) -> FoundInFile:
    drafts: list[CreatureDraft] = []
    lineups: list[FoundEncounter] = []
    for collection, key, record in _unpacked(records, drafts):
        if "Combatants" in record or "Creatures" in record:
            name = "Open encounter" if collection == "AutoSavedEncounters" else key or file_name
            members = [_member(one) for one in record["Combatants"] | record["Creatures"]]
            lineups.append(FoundEncounter(record["Name"].text or name, members, record["Path"].text))
        else:
            character = collection.endswith("Characters") or bool(_block(record))
            drafts.append(_draft(record, key or file_name, character=character))
    return FoundInFile(TITLE, drafts, lineups)


def _collection_of(key: str) -> str:
    """Return the collection that a key of the full export is in, or "". A key with no id is only an index."""
    collection, _, rest = key.removeprefix("ImprovedInitiative.").partition(".")
    return collection if collection in _COLLECTIONS and rest else ""


def _unpacked(records: list[Node], drafts: list[CreatureDraft]) -> Iterator[tuple[str, str, Node]]:
    """Yield each record with its collection and id. Of those with one id, the one that was changed last stands."""
    for record in records:
        stored = [
            (collection, key.rpartition(f"{collection}.")[2], value)
            for key, value in record.items()
            if (collection := _collection_of(key))
        ]
        if not stored:
            yield "", "", record
        newest: dict[tuple[str, str], Node] = {}
        for collection, key, value in stored:
            try:
                value = load_json(value.text) if isinstance(value.value, str) else value
            except Refusal as refusal:
                drafts.append(failed_draft(key, str(refusal)))
                continue
            if not isinstance(value.value, list):
                newest[collection, key] = max(value, newest.get((collection, key), value), key=_changed)
        yield from ((collection, key, value) for (collection, key), value in newest.items())


def _changed(record: Node) -> float:
    time = record["LastUpdateMs"].value
    return time if isinstance(time, int | float) else 0


def _block(record: Node) -> Node:
    return record["StatBlock"] | record["Statblock"]


def _member(combatant: Node) -> FoundMember:
    draft = _draft(combatant, "Unnamed creature", character=False)
    return FoundMember(draft, concealed=combatant["Hidden"].value is True, alias=combatant["Alias"].text)


def _draft(record: Node, fallback: str, *, character: bool) -> CreatureDraft:
    block = _block(record) | record
    name = (block["Name"] | record["Name"]).text or fallback
    if "HP" not in block and "AC" not in block:
        return failed_draft(name, "It has neither hit points nor an AC, so it is not a stat block.")
    player = block["Player"].text == "player" or (character and "Player" not in block)
    return CreatureDraft(name, partial(_printed, block, name, player, record["MaxHP"]), record["CurrentHP"].text)


def _printed(block: Node, name: str, player: bool, maximum: Node) -> Printed:
    dice = block["HP.Notes"].text
    placeholder = dice.replace(" ", "").strip("()") == "1d1+0"
    printed = Printed(
        name=name,
        character=player,
        class_name=class_named(block["Type"].text) if player else None,
        level=block["Challenge"].text if player else None,
        cr=None if player else block["Challenge"].text,
        ac=with_note(block["AC"].inner("Value").text, without_markup(block["AC.Notes"].text)),
        hp=with_note((maximum | block["HP"].inner("Value")).text, "" if placeholder else dice),
        initiative=_initiative(block),
        speed=block["Speed"].text,
        scores={ability: block["Abilities"][ability.title()].text for ability in ABILITIES},
        saves=bonuses((save["Name"].text, save["Modifier"].text) for save in block["Saves"]),
        skills=bonuses((skill["Name"].text, skill["Modifier"].text) for skill in block["Skills"]),
        vulnerable=block["DamageVulnerabilities"].text,
        resist=block["DamageResistances"].text,
        immune=block["DamageImmunities"].text,
        immune_conditions=block["ConditionImmunities"].text,
        senses=block["Senses"].text,
        languages=block["Languages"].text,
        passages=[
            passage(with_note(entry["Name"].text, entry["Usage"].text), entry.inner("Content").text, kind)
            for section, kind in _SECTIONS.items()
            for entry in block[section]
            if entry.inner("Name", "Content")
        ],
        lore=plain_paragraphs(block["Description"].text),
    )
    return replace(printed, **read_type(block["Type"].text.strip()))


def _initiative(block: Node) -> int | str | None:
    """Return the stored modifier plus Dex. One that is not a number is passed on, for the builder to report."""
    with suppress(Refusal):
        extra = block["InitiativeModifier"].whole("Initiative")
        return extra + FIFTH.modifier(block["Abilities.Dex"].whole("Dex") or 10) if extra else None
    return block["InitiativeModifier"].text
