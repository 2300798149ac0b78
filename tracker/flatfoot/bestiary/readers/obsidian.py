"""Obsidian's Fantasy Statblocks: YAML in a `statblock` fence, or in a note's front matter.

Every value stays text, so that a challenge of 1/4 or a name of "No" is what was written.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from textwrap import dedent
from typing import Any

import yaml
from msgspec.structs import asdict, replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse_bx.builder_bx import StatLine
from flatfoot.bestiary.readers import named_fields
from flatfoot.bestiary.readers.common.derived_creatures import BaseCreatures, entries, with_entries
from flatfoot.bestiary.readers.common.found_creatures import (
    DEEPEST,
    CreatureDraft,
    Fence,
    FoundInFile,
    Mention,
    too_deep,
)
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import without_markup
from flatfoot.bestiary.text.prose import folded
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


def read(marked_blocks: list[str], file_name: str) -> FoundInFile:
    """Return a draft for each block.

    YAML is slow, so each block is parsed when it is built. A base creature is parsed when it is asked for.
    """
    named = [(found[1].strip("\"' ") if (found := _NAME.search(block)) else "", block) for block in marked_blocks]
    bases = BaseCreatures(
        {folded(name): Node(block) for name, block in named},
        lambda block, bases: _derived(load_yaml(block.text), bases),
    )
    return FoundInFile(
        "Fantasy Statblocks",
        [CreatureDraft(name or file_name, partial(_fields, block, bases, file_name)) for name, block in named],
    )


def _fields(block: str, bases: BaseCreatures, file_name: str) -> Printed | StatLine:
    creature = load_yaml(block)
    if not creature.mapping:
        raise Refusal("The block holds no fields, such as “name: Goblin”.")
    old_school = _OLD_SCHOOL.search(creature["layout"].text) or "thaco" in creature or "thac0" in creature
    fields = _stat_line(creature) if old_school else _derived(creature, bases)
    return replace(fields, name=fields.name or file_name)


def _derived(creature: Node, bases: BaseCreatures) -> Printed:
    printed = _printed(creature)
    for key in _BASES:
        for base in creature[key]:
            printed = bases.onto(without_markup(base.text), printed)
    for section, kind in _SECTIONS.items():
        added, removed = creature[f"{section}+"], creature[f"{section}-"]
        if added or removed:
            gone = {folded(one.inner("name").text) for one in removed}
            kept = [entry for entry in entries(printed, kind) if folded(entry.heading) not in gone]
            printed = with_entries(printed, kind, kept + list(named_fields.passages(added, kind)))
    return printed


def _printed(creature: Node) -> Printed:
    """Return the creature's fields, without the links and emphasis that any of them may hold."""
    own = {key: value.value for key, value in creature.items() if key not in _BASES and not key.endswith(("+", "-"))}
    printed = named_fields.printed(Node({"initiative": creature["modifier"].value} | own))
    if spells := "\n".join(map(named_fields.rejoined, creature["spells"])):
        printed = replace(
            printed, passages=[*printed.passages, Passage("Spellcasting", without_markup(spells), "trait")]
        )
    texts = {
        field: without_markup(text)
        for field, text in asdict(printed).items()
        if isinstance(text, str) and field != "lore"
    }
    return replace(printed, **texts)


def _stat_line(creature: Node) -> StatLine:
    stats = dict(zip(("hit_dice", "hp", "ac", "thaco"), creature["stats"], strict=False))

    def field(*keys: str) -> str:
        return without_markup(creature.inner(*keys).text or stats.get(keys[0], Node()).text)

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
        traits=list(named_fields.passages(creature["traits"], "trait")),
    )


_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_COUNT = re.compile(r"\d{1,3}(?:d\d{1,2}(?: ?[-+] ?\d{1,2})?)?")
_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]\"\n]{0,200})\]\]")
_WHOLE = re.compile(r"[0-9]{1,3}")
_IS_CREATURE = re.compile(r"^[ \t]{0,20}statblock: ?[\"']?true", re.MULTILINE | re.IGNORECASE)
_PAIR = re.compile(r"^([ \t]{0,20}- )\[([^\[\]\"',\n][^\[\],\n]{0,200}), ?([^\"' \n].*)\][ \t]{0,20}$", re.MULTILINE)


def creature_fences(fences: list[Fence]) -> list[Fence]:
    """Return the fences that hold a creature. Front matter may, and a fence that only shows that one again does not."""
    front = fences[0].text if fences and fences[0].kind == "front matter" else None
    if front is None:
        return fences
    if not (_IS_CREATURE.search(front) or (is_creature(front) and len(fences) == 1)):
        return fences[1:]
    name = re.search(r"^[ \t]{0,20}name: ?[\"']?([^\"'\n]{1,200})", front, re.MULTILINE)
    repeats = re.compile(
        rf"^\s?\s?(?:name|monster|creature): ?[\"']?{re.escape(name[1].strip()) if name else ''}[\"' ]*$", re.M
    )
    return [fences[0], *(fence for fence in fences[1:] if not repeats.search(fence.text))]


def is_creature(block: str) -> bool:
    """Return whether YAML has a creature's fields, though nothing says that it is one."""
    return all(f"\n{key}:" in f"\n{block}" for key in ("ac", "hp", "stats"))


def encounters(block: str, line: int) -> Iterator[tuple[str, list[Mention]]]:
    """Yield the name and the creatures of each encounter in a block of the Initiative Tracker plugin."""
    for part in re.split(r"(?m)^\s?---\s*$", block):
        record = load_yaml(part)
        yield record["name"].text, [_mention(entry, line) for entry in record["creatures"]]


def _mention(entry: Node, line: int) -> Mention:
    """Return an entry such as "3: Goblin, 7, 15, hidden". It may also be a list, or have fields."""
    count, creature = next(((key, value) for key, value in entry.items() if _COUNT.fullmatch(key)), ("", entry))
    given = creature.inner("creature", "name")
    cells = [next(iter(cell), cell).text for cell in given] if isinstance(given.value, list) else given.text.split(",")
    name, *others = [cell.strip() for cell in cells] or [""]
    if inline := re.match(rf"({_COUNT.pattern}): ?(.+)", name):
        count, name = inline[1], inline[2]
    flags = {*map(str.lower, others), *(key for key, value in creature.items() if value.text == "true")}
    numbers = iter([cell for cell in others if _WHOLE.fullmatch(cell)])
    hp, ac = (next(numbers, creature[key].text) for key in ("hp", "ac"))
    copies = int(count or 1) if _WHOLE.fullmatch(count or "1") else 0
    return Mention(
        without_markup(name).strip(),
        count,
        line,
        "named",
        (int(hp),) * copies if _WHOLE.fullmatch(hp) else (),
        ac=int(ac) if _WHOLE.fullmatch(ac) else None,
        side="ally" if flags & {"ally", "friend", "friendly"} else "enemy",
        concealed="hidden" in flags,
    )


def load_yaml(block: str) -> Node:
    """Decode a block from the parser's events, so that an alias or deep nesting is refused before it costs anything."""
    block = _LINK.sub(r"\1", block.replace("\xa0", " "))  # YAML would take a link for a list, and a picture for a tag
    quoted = _PAIR.sub(lambda pair: pair[1] + json.dumps([pair[2], pair[3]], ensure_ascii=False), block)
    open_groups: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(dedent(quoted.expandtabs(2)), Loader=_LOADER):
            if isinstance(event, yaml.ScalarEvent):
                open_groups[-1].append("" if event.value in ("null", "~") and not event.style else event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                open_groups.append([])
                if len(open_groups) > DEEPEST + 1:
                    raise too_deep()
            elif isinstance(event, yaml.CollectionEndEvent):
                group = open_groups.pop()
                pairs = zip(map(str, group[::2]), group[1::2], strict=False)
                open_groups[-1].append(dict(pairs) if isinstance(event, yaml.MappingEndEvent) else group)
            elif isinstance(event, yaml.AliasEvent):
                raise Refusal("It uses a YAML alias, which is not read. Put text that starts with * in quotes.")
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1} of the block" if error.problem_mark else ""
        raise Refusal(f"Its YAML is broken{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise Refusal("Its YAML holds a control character.") from None
    return Node(next(iter(open_groups[0]), None))
