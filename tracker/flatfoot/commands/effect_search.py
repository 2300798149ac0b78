"""What the window's search fields offer for a few typed words: effects, and things that call for a save."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.library.saved_effects import known_effects
from flatfoot.library.shelves import EFFECTS, Library
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.combat.spell_dc import spell_dc
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import Effect, ReadyMade, conditions, ready_made

_NUMBERED = re.compile(r"(.*?\S)\s+(?:for\s+|dc\s*)?(\d{1,5})\s*(?:(m|mins?|minutes?)|r|rds?|rounds?)?", re.IGNORECASE)
_SPELLED_OUT = re.compile(r"([a-z]{3,})(?:\s+|$)(?:(?:dc\s*)?(\d{1,3})(?:\s+|$))?(.*?)\s*(half)?", re.IGNORECASE)


def split_trailing_number(text: str) -> tuple[str, int | None]:
    """Split text into its words and the number after them, if any. Minutes become rounds."""
    text = " ".join(text.split())
    found = _NUMBERED.fullmatch(text)
    return (found[1], int(found[2]) * (10 if found[3] else 1)) if found else (text, None)


def matching(words: str, names: Iterable[str]) -> list[str]:
    """Return the names that match: the exact one, then those that start so, then those with a later word that does."""
    key = words.casefold()
    found = [name for name in names if f" {key}" in f" {name.casefold()}"]
    return sorted(found, key=lambda name: (name.casefold() != key, not name.casefold().startswith(key)))


def effects_for(words: str, game: Edition, library: Library) -> list[ReadyMade]:
    """Return the matching conditions and known effects, and last the words themselves as a new effect."""
    named = {name: ReadyMade(Effect(name, condition=True)) for name in sorted(conditions(game))}
    named |= {key: made for key, made in sorted(known_effects(library).items()) if key not in named}
    if not game.has_srd_spells:
        foreign = {key for key, made in ready_made().items() if not made.any_game} - library.all(EFFECTS).keys()
        named = {key: made for key, made in named.items() if key not in foreign}
    fresh = [ReadyMade(Effect(words))] if words and words.casefold() not in named else []
    return [named[key] for key in matching(words, named)] + fresh


def saves_for(words: str, by: Combatant | None, game: Edition) -> list[Action]:
    """Return the combatant's matching actions that call for a save, then the SRD's spells. An unknown DC is None."""
    named = {a.name: a for a in (by.creature.actions if by else ()) if a.save and not a.attack}
    own = matching(words, named)
    if not game.has_srd_spells:
        return [named[name] for name in own]
    dc = spell_dc(by.creature, game) if by else None
    level = by.creature.level if by and by.creature.level else 1
    taken = {name.casefold() for name in named}
    spells = {a.name: a for a in _save_spells(game.source, dc, level) if a.name.casefold() not in taken}
    return [(named | spells)[name] for name in matching(words, [*own, *spells])]


def parse_typed_save(text: str, game: Edition) -> tuple[Save, str] | None:
    """Parse a save typed as "dex 15 8d6 fire half". Its damage is returned as text."""
    found = _SPELLED_OUT.fullmatch(text.lstrip())
    if not found:
        return None
    for ability in game.saves:
        if SAVE_NAMES[ability].lower().startswith(found[1].lower()):
            if ability in BX_SAVES:
                return Save(ability, half=bool(found[4])), f"{found[2] or ''} {found[3]}".strip()
            return Save(ability, int(found[2]) if found[2] else None, half=bool(found[4])), found[3]
    return None


@lru_cache(maxsize=16)
def _save_spells(source: str, dc: int | None, level: int) -> list[Action]:
    """Return the SRD's spells that call for a save. Those that deal damage to an area come first."""
    names = [spell.name for spell in catalog.spellbook(source).values() if "saving throw" in spell.text.lower()]
    cast = (catalog.spell_action(name, source, bonus=None, dc=dc or 0, level=level) for name in names)
    spells = [replace(spell, save=replace(spell.save, dc=dc)) for spell in cast if spell.save]
    return sorted(spells, key=lambda spell: not (spell.save and spell.save.damage and spell.save.area))
