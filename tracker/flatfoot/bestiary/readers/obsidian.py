"""Obsidian's Fantasy Statblocks: YAML in a `statblock` fence, or in a note's front matter."""

import re
from functools import partial

from msgspec.structs import asdict, replace

from flatfoot.bestiary.build import Printed
from flatfoot.bestiary.bx_build import StatLine
from flatfoot.bestiary.passages import Passage
from flatfoot.bestiary.prose import folded
from flatfoot.bestiary.readers import record
from flatfoot.bestiary.readers.derived import Family, entries, with_entries
from flatfoot.bestiary.readers.found import Draft, Found
from flatfoot.bestiary.readers.markup import plain
from flatfoot.bestiary.readers.node import Node
from flatfoot.bestiary.readers.obsidian_yaml import load_yaml
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.refusal import Refusal

_SECTIONS: dict[str, Kind] = {
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "mythic_actions": "legendary",
    "lair_actions": "lair",
}
_BASES = ("extends", "monster", "creature")
_NAME = re.compile(r"^[ \t]{0,20}name: ?(.{1,200})", re.MULTILINE)
_OLD_SCHOOL = re.compile(r"bfrpg|basic fantasy|\bose\b|b/?x", re.IGNORECASE)


def read(blocks: list[str], file_name: str) -> Found:
    """YAML is slow, so each block is parsed when it is built. A base creature is parsed when it is asked for."""
    named = [(found[1].strip("\"' ") if (found := _NAME.search(block)) else "", block) for block in blocks]
    family = Family(
        {folded(name): Node(block) for name, block in named}, lambda block, kin: _derived(load_yaml(block.text), kin)
    )
    return Found(
        "Fantasy Statblocks",
        [Draft(name or file_name, partial(_fields, block, family, file_name)) for name, block in named],
    )


def _fields(block: str, family: Family, file_name: str) -> Printed | StatLine:
    creature = load_yaml(block)
    if not creature.mapping:
        raise Refusal("The block holds no fields, such as “name: Goblin”.")
    old_school = _OLD_SCHOOL.search(creature["layout"].text) or "thaco" in creature or "thac0" in creature
    fields = _stat_line(creature) if old_school else _derived(creature, family)
    return replace(fields, name=fields.name or file_name)


def _derived(creature: Node, family: Family) -> Printed:
    printed = _printed(creature)
    for key in _BASES:
        for base in creature[key]:
            printed = family.onto(plain(base.text), printed)
    for section, kind in _SECTIONS.items():
        added, removed = creature[f"{section}+"], creature[f"{section}-"]
        if added or removed:
            gone = {folded(one.inner("name").text) for one in removed}
            kept = [entry for entry in entries(printed, kind) if folded(entry.heading) not in gone]
            printed = with_entries(printed, kind, kept + list(record.passages(added, kind)))
    return printed


def _printed(creature: Node) -> Printed:
    """Any field may hold a link or emphasis."""
    own = {key: value.value for key, value in creature.items() if key not in _BASES and not key.endswith(("+", "-"))}
    printed = record.printed(Node({"initiative": creature["modifier"].value} | own))
    if spells := "\n".join(map(record.rejoined, creature["spells"])):
        printed = replace(printed, passages=[*printed.passages, Passage("Spellcasting", plain(spells), "trait")])
    texts = {field: plain(text) for field, text in asdict(printed).items() if isinstance(text, str) and field != "lore"}
    return replace(printed, **texts)


def _stat_line(creature: Node) -> StatLine:
    stats = dict(zip(("hit_dice", "hp", "ac", "thaco"), creature["stats"], strict=False))

    def field(*keys: str) -> str:
        return plain(creature.inner(*keys).text or stats.get(keys[0], Node()).text)

    targets = [target.text for target in creature["jds"] | creature["saves"]]
    five = " ".join(map("".join, zip("DWPBS", targets, strict=False)))
    return StatLine(
        name=field("name"),
        ac=field("ac"),
        hd=field("hit_dice", "hd"),
        hp=field("hp"),
        attacks=field("attack", "attacks"),
        damage=field("damage"),
        thac0=field("thaco", "thac0"),
        movement=field("speed", "movement"),
        saves=five if len(targets) == len("DWPBS") else " ".join(targets),
        morale=field("moral", "morale"),
        alignment=field("alignment"),
        xp=field("xp"),
        lines={"Number Appearing": field("nbr"), "Treasure Type": field("loot")},
        traits=list(record.passages(creature["traits"], "trait")),
    )
