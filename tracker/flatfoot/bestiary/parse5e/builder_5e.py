"""Builds a 5e creature from its printed fields, and lists what could not be understood."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from flatfoot.bestiary.building import BuiltCreature, FieldReader, Passage, Value, creature_name, stated
from flatfoot.bestiary.checks.check_header import OriginalText, statblock_doubts
from flatfoot.bestiary.entries.attack_text import read_extra_damage
from flatfoot.bestiary.entries.rule_wordings import with_lair_actions
from flatfoot.bestiary.entries.spell_lists import with_spells
from flatfoot.bestiary.parse5e.block_actions import read_passages
from flatfoot.bestiary.parse5e.block_body import legendary_count
from flatfoot.bestiary.parse5e.sheet_facts import SheetFacts, with_sheet
from flatfoot.bestiary.played.compile_riders import with_compiled_actions
from flatfoot.bestiary.spells import Spellbook
from flatfoot.bestiary.text import header_values
from flatfoot.bestiary.text.prose import paragraphs, tidy
from flatfoot.rules.armor.printed_ac import split_ac
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import quoted

_SUM = re.compile(
    r"(\d{1,4}) ?(?:\+|plus|×|times) ?(?:[A-Za-z]{2}|\d{1,3} ?[a-ce-z×*]|\()"
)  # "5 + five times your level"


class Printed(Struct, kw_only=True):
    """A 5e stat block or character sheet, field by field, as a book would print it. None or "" is not stated."""

    name: str
    source: str = ""
    character: bool = False
    class_name: str | None = None  # a key of the class table
    level: Value = None
    size: str = ""
    kind: str = ""
    alignment: str = ""
    ac: Value = None  # "15 (leather armor, shield)"
    hp: Value = None  # "7 (2d6)"
    initiative: Value = None  # the whole bonus
    speed: str = ""
    scores: Mapping[str, Value] = {}  # by "str" … "cha"
    saves: str = ""  # "Dex +4, Con +2"
    skills: str = ""
    vulnerable: str = ""
    resist: str = ""
    immune: str = ""  # damage types; conditions may follow, as in 2024
    immune_conditions: str = ""
    gear: str = ""
    senses: str = ""
    perception: Value = None  # passive, if `senses` lacks it
    languages: str = ""
    cr: Value = None  # "1/4 (50 XP)"
    xp: Value = None
    proficiency: Value = None
    attacks_per_turn: int = 1  # a character's, with Extra Attack
    legendary: Value = None  # actions per round; 3 if it has some and this is not stated
    passages: Sequence[Passage | Action] = ()  # an Action is taken as it is
    slots: tuple[int, ...] = ()  # spell slots from level 1 up, if no entry lists them
    wounds: int = 0  # the hit points that a character has lost
    sheet: SheetFacts | None = None
    lore: str = ""
    unread: Sequence[str] = ()  # what its reader has already failed to understand
    original: OriginalText | None = None  # the text that it was cut from, to check the result against
    where: range = range(0)  # its lines in that text, from 0


def build(printed: Printed, spells: Spellbook | None = None) -> BuiltCreature:
    """Return the creature that the fields describe.

    Only a missing name is refused. With `spells`, those that it casts become actions.
    """
    reader, printed = FieldReader(), _without_introduction(printed)
    reader.unread += printed.unread
    for label, value in (("Armor Class", stated(printed.ac)), ("Hit Points", stated(printed.hp))):
        if term := _SUM.match(value):
            reader.show(label, value)
            reader.unread.append(f"{label} {quoted(value)} was not worked out: only the {term[1]} counts.")
    creature = _with_defenses(_facts(printed, reader), printed, reader)
    actions = read_passages(printed.passages, reader.unread)
    extras = (
        read_extra_damage(action.name, action.text) for action in actions if action.kind == "trait" and not action.rolls
    )
    legendary = reader.read("Legendary Actions", printed.legendary, header_values.count)
    if not stated(printed.legendary) and any(action.kind == "legendary" for action in actions):
        legendary = 3
    elif not stated(printed.legendary).isdecimal():
        reader.show("Legendary Actions", printed.legendary)
    creature = replace(
        creature, lines=reader.lines, actions=actions, extras=tuple(filter(None, extras)), legendary=legendary or 0
    )
    creature = with_lair_actions(creature)
    if printed.original:
        reader.unread += statblock_doubts(creature, printed.original)
    creature = with_spells(creature, spells, reader.unread) if spells else creature
    if printed.character:
        creature = with_sheet(creature, printed.sheet or SheetFacts())
    return BuiltCreature(with_compiled_actions(creature), tuple(reader.unread), printed.wounds)


def _without_introduction(printed: Printed) -> Printed:
    """Take "It can take 2 legendary actions…" out of the entries, where a file lists it as one of them."""
    for entry in printed.passages:
        opens = isinstance(entry, Passage) and entry.kind == "legendary" and f"{entry.heading} {entry.text}"
        if opens and (count := legendary_count(opens)):
            others = [other for other in printed.passages if other is not entry]
            return replace(printed, passages=others, legendary=printed.legendary or count)
    return printed


def _facts(printed: Printed, reader: FieldReader) -> Creature:
    hp, hit_dice = reader.read("Hit Points", printed.hp, header_values.hit_points) or (None, "")
    scores = {name: reader.read(name.title(), printed.scores.get(name), header_values.score) for name in ABILITIES}
    cr, challenge = reader.read("Challenge", printed.cr, header_values.rating), stated(printed.cr)
    xp = reader.read("XP", printed.xp, header_values.count)
    passive = re.search(r"passive Perception:? (\d{1,2})", stated(printed.senses), re.IGNORECASE)
    bonus = re.search(r"\bPB (\+\d{1,2})", challenge)
    reader.show("Speed", printed.speed)
    reader.show("Saving Throws", printed.saves)
    reader.show("Skills", printed.skills)
    return Creature(
        name=creature_name(printed.name),
        source=printed.source,
        character=printed.character,
        class_name=printed.class_name,
        level=reader.read("Level", printed.level, header_values.count),
        size=reader.read("Size", printed.size, header_values.size) or "medium",
        kind=tidy(printed.kind).lower(),
        alignment=tidy(printed.alignment).lower(),
        lore=paragraphs(printed.lore),
        scores={name: score for name, score in scores.items() if score is not None},
        cr=cr,
        xp=header_values.experience(challenge, cr) if xp is None else xp,
        hp=hp,
        hit_dice=header_values.with_constitution(hit_dice, hp, scores["con"]),
        slots=printed.slots,
        attacks_per_turn=printed.attacks_per_turn,
        proficiency=reader.read(
            "Proficiency Bonus", bonus[1] if bonus else printed.proficiency, header_values.whole_number
        ),
        initiative=reader.read("Initiative", printed.initiative, header_values.whole_number),
        perception=reader.read(
            "Passive Perception", passive[1] if passive else printed.perception, header_values.count
        ),
        saves=reader.read("Saving Throws", printed.saves, header_values.save_bonuses) or {},
    )


def _with_defenses(creature: Creature, printed: Printed, reader: FieldReader) -> Creature:
    vulnerable = reader.listed("Vulnerabilities", printed.vulnerable)
    resist = reader.listed("Resistances", printed.resist)
    immune = reader.listed("Immunities", printed.immune)
    conditions = reader.listed("Condition Immunities", printed.immune_conditions)
    for label, value in (("Gear", printed.gear), ("Senses", printed.senses), ("Languages", printed.languages)):
        reader.show(label, value)
    worn = header_values.worn(stated(printed.ac), stated(printed.gear))
    creature = replace(
        creature,
        vulnerable=vulnerable.damage,
        resist=resist.damage,
        immune=immune.damage,
        immune_conditions=tuple(dict.fromkeys(immune.conditions + conditions.conditions)),
        armor=worn.armor,
        armor_magic=worn.magic,
        shield=worn.shield or None,
    )
    if printed.sheet and printed.sheet.armor:
        creature = replace(creature, **asdict(printed.sheet.armor))
    if (
        ac := reader.read("Armor Class", printed.ac, lambda text: header_values.count(header_values.first_ac(text)))
    ) is None:
        return creature
    if not stated(printed.ac).isdecimal():
        reader.lines = {"Armor Class": stated(printed.ac), **reader.lines}
    return split_ac(creature, ac, FIFTH, character=printed.character)
