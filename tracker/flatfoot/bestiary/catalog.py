"""The bundled creatures, spells and conditions. Nothing is loaded until it is asked for."""

from collections.abc import Sequence
from functools import cache

import msgspec

from flatfoot.bestiary import compiled_files
from flatfoot.bestiary.catalog_entry import BASIC_FANTASY_AC, CatalogEntry, entry_of
from flatfoot.bestiary.name_search import entry_named, search
from flatfoot.bestiary.sources import SOURCES, Source
from flatfoot.bestiary.spells import Spell, Spellbook
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.refusal import Refusal, quoted, unknown

__all__ = [
    "SOURCES",
    "SRDS",
    "CatalogEntry",
    "Source",
    "Spell",
    "condition_text",
    "entries",
    "entry_of",
    "find",
    "load",
    "printed",
    "search",
    "spell",
    "spell_action",
    "spell_names",
    "spellbook",
]

SRDS = ("srd51", "srd52")
_SUGGESTIONS = 3


@cache
def entries(source: str | None = None) -> Sequence[CatalogEntry]:
    """Return one source's creatures in order of name, or every source's."""
    if source is None:
        return tuple(entry for key in SOURCES for entry in entries(key))
    return compiled_files.index(_known(source))


def load(entry: CatalogEntry) -> Creature:
    stored = compiled_files.creatures(_known(entry.source))
    if entry.name not in stored:
        raise unknown("creature", entry.name, stored)
    return msgspec.json.decode(stored[entry.name], type=Creature)


def find(words: str, prefer: str, own: Sequence[CatalogEntry] = ()) -> CatalogEntry:
    """Return the one creature that a typed name means: the GM's own, else the preferred source's, else another's."""
    if found := entry_named(words, [own, *map(entries, sorted(SOURCES, key=lambda key: key != prefer))], loose=2):
        return found
    near = search(words, (*own, *entries()), prefer) if folded(words) else []
    names = list(dict.fromkeys(entry.name for entry in near))[:_SUGGESTIONS]
    advice = f" Did you mean {' or '.join(map(quoted, names))}?" if names else ""
    raise Refusal(f"There is no creature {quoted(words)}.{advice}")


def spellbook(source: str) -> Spellbook:
    """Return the source's spells. The GM's own creatures have none, and get those of SRD 5.1."""
    return compiled_files.spells(source if source in SOURCES else _rules_of(source))


def spell(name: str, source: str) -> Spell | None:
    """Return the source's spell of that name, or else the other edition's."""
    books = (spellbook(key) for key in (source, *SRDS))
    return next((book[folded(name)] for book in books if folded(name) in book), None)


def spell_names(source: str) -> list[str]:
    return [known.name for known in spellbook(source).values()]


def spell_action(name: str, source: str, *, bonus: int | None, dc: int | None, level: int, slot: int = 0) -> Action:
    """Return the action of casting the spell.

    `level` is the caster's, which a cantrip grows with. `slot` casts the spell above its own level.
    """
    from flatfoot.bestiary.spell_casting import as_listed, cast  # a launch seldom needs it

    if not (known := spell(name, source)):
        raise unknown("spell", name, spell_names(source))
    modifier = 0 if bonus is None else bonus - Creature(name, level=level).proficiency_bonus
    return as_listed(cast(known, bonus=bonus, dc=dc, level=level, slot=slot, modifier=modifier))


def condition_text(name: str, source: str) -> str:
    """Return the rules of a condition, or "" for one that the SRD does not have."""
    return compiled_files.conditions(_rules_of(source)).get(name.lower(), "")


def printed(creature: Creature) -> dict[str, object]:
    """Return what `--json` shows of a creature.

    An imported Basic Fantasy AC is the file's, 1 more than it plays with.
    """
    attacks = [
        {"name": action.name, "bonus": attack.bonus, "damage": [str(part) for part in parse_damage(attack.damage)]}
        for action in creature.attacks
        if (attack := action.attack) and (action.kind != "spell" or creature.character)
    ]
    unconverted = not creature.source and BASIC_FANTASY_AC in creature.lines
    ac = None if creature.ac is None else creature.ac + unconverted
    dex = creature.scores.get("dex")
    return {"name": creature.name, "ac": ac, "hp": creature.hp, "dex": dex, "attacks": attacks}


def _known(source: str) -> str:
    if source not in SOURCES:
        raise unknown("source", source, SOURCES)
    return source


def _rules_of(source: str) -> str:
    return source if source == "srd52" else "srd51"
