"""Gives a creature that was stored in format 1 the facts that format 2 added."""

from typing import Any

import msgspec
from msgspec.structs import replace

from flatfoot.bestiary import compiled_files
from flatfoot.bestiary.entries.rule_wordings import with_lair_actions, with_rules
from flatfoot.bestiary.older_fields import without_older_fields
from flatfoot.bestiary.sources import SOURCES
from flatfoot.bestiary.spell_use import spell_of
from flatfoot.rules.armor.printed_ac import book_ac, is_split, printed_game, split_ac
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature, Resistance

_AC_PARTS = ("armor", "armor_magic", "shield", "shield_magic", "natural", "dodge", "deflection", "remainder")
_STATED = ("kind", "size", "initiative")  # which format 1 left blank for these monsters
_BLANK = Creature("")


def upgraded(creature: Creature) -> Creature:
    """Return the creature as format 2 stores it. A GM's edits are kept, and a second call changes nothing."""
    from flatfoot.bestiary.played.compile_riders import with_compiled_actions  # a launch needs no parser

    creature = _with_bundled_evasion(_with_bare_ac_split(with_lair_actions(creature)))
    creature = replace(creature, actions=tuple(map(with_rules, creature.actions)))
    if creature.hd is None:
        creature = with_compiled_actions(_with_bundled_spell_rolls(_without_misread_routines(creature)))
    else:
        creature = _with_bundled_prose(creature)
    if not creature.character and not is_split(creature):  # an edit moved its parts and left `ac` behind
        creature = replace(creature, ac=book_ac(creature, printed_game(creature)))
    return replace(
        creature,
        resist=_reread(creature.resist, creature.lines.get("Resistances", "")),
        immune=_reread(creature.immune, creature.lines.get("Immunities", "")),
    )


def upgraded_json(creature: Any) -> Any:
    """Return `upgraded` of a creature's decoded JSON."""
    return msgspec.to_builtins(upgraded(msgspec.convert(without_older_fields(creature), Creature)))


def upgraded_within(record: Any) -> Any:
    """Return a record's decoded JSON with the creature of every squad and combatant in it upgraded."""
    if isinstance(record, list):
        return [upgraded_within(item) for item in record]
    if not isinstance(record, dict):
        return record
    return {
        key: upgraded_json(value) if key == "creature" and isinstance(value, dict) else upgraded_within(value)
        for key, value in record.items()
    }


def _alike(one: Creature, other: Creature, *fields: str) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in fields)


def _with_bare_ac_split(creature: Creature) -> Creature:
    """Split an AC that has no parts at all. With any part, a difference may come from a later edit."""
    bare = "dex" not in creature.scores and _alike(creature, _BLANK, *_AC_PARTS, "unnamed")
    if creature.ac is None or is_split(creature) or not bare:
        return creature
    return split_ac(creature, creature.ac, printed_game(creature), character=creature.character)


def _without_misread_routines(creature: Creature) -> Creature:
    """Drop the attacks that format 1 found in an entry that makes none, as in “until it attacks or uses Scare”."""
    from flatfoot.bestiary.entries.multiattack_text import RoutineReader, is_multiattack  # a launch needs no parser

    reader = RoutineReader(creature.actions)

    def is_misread(action: Action) -> bool:
        is_read = action.routine and action.text and not action.routines and not is_multiattack(action)
        return bool(is_read and not reader.routine(replace(action, routine=())))

    return replace(creature, actions=tuple(replace(a, routine=()) if is_misread(a) else a for a in creature.actions))


def _with_bundled_spell_rolls(creature: Creature) -> Creature:
    """Give a bundled caster's spells their present rolls. Format 1 misread some, and had no way to edit them."""
    from flatfoot.bestiary.entries.spell_lists import stated_caster  # a launch needs no parser

    casts = [action for action in creature.actions if spell_of(action, creature.source)]
    bundled = _bundled(creature) if casts else None
    if not bundled or creature.unscaled or stated_caster(creature) != stated_caster(bundled):
        return creature
    twins = {(twin.name, twin.text, twin.note): twin for twin in bundled.actions}

    def reread(action: Action) -> Action:
        twin = twins.get((action.name, action.text, action.note)) if action in casts else None
        return replace(action, attack=twin.attack, save=twin.save, damage=twin.damage) if twin else action

    return replace(creature, actions=tuple(map(reread, creature.actions)))


def _bundled(creature: Creature) -> Creature | None:
    stored = compiled_files.creatures(creature.source).get(creature.name) if creature.source in SOURCES else None
    return msgspec.json.decode(stored, type=Creature) if stored else None


def _with_bundled_evasion(creature: Creature) -> Creature:
    if creature.source != "bfrpg" or creature.nimbleness is not None or "dex" in creature.scores:
        return creature
    bundled = _bundled(creature)
    if not bundled or not _alike(creature, bundled, *_AC_PARTS, "ac", "evasion"):
        return creature
    return replace(creature, nimbleness=bundled.nimbleness, hide=bundled.hide)


def _with_bundled_prose(creature: Creature) -> Creature:
    """Give a Basic Fantasy monster the rules of its description, unless the GM has edited that or its entries."""
    from flatfoot.bestiary.parse_bx.builder_bx import printed_attacks
    from flatfoot.bestiary.played.old_school_monsters import with_its_prose_read  # a launch needs no parser

    bundled = _bundled(creature) if creature.source == "bfrpg" else None
    if creature.read_lore or not bundled:
        return creature
    printed = printed_attacks(creature, bundled.lines.get("Hit Dice", "")).creature.actions
    if not creature.lore.startswith(bundled.lore) or _summary(creature.actions) != _summary(printed):
        return creature
    read = with_its_prose_read(replace(creature, lore=bundled.lore))
    stated = {name: getattr(creature, name) for name in _STATED if getattr(creature, name) != getattr(_BLANK, name)}
    is_morale_edited = str(creature.morale) not in creature.lines.get("Morale", "")
    morale = creature.morale if is_morale_edited else read.morale
    return replace(read, lore=creature.lore, morale=morale, extras=creature.extras + read.extras, **stated)


def _summary(actions: tuple[Action, ...]) -> list[object]:
    return [(action.name, action.text, action.attack and action.attack.damage) for action in actions]


def _reread(listed: tuple[Resistance, ...], line: str) -> tuple[Resistance, ...]:
    """Mark the entries whose printed line does not limit them to attacks."""
    from flatfoot.bestiary.text.resistance_lines import read_resistances  # a launch needs no parser

    wider = {replace(entry, any_source=False): entry for entry in read_resistances(line).damage}
    return tuple(wider.get(entry, entry) for entry in listed)
