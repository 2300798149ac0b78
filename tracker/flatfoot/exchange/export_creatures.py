"""Exports creatures, the party and encounters as JSON that imports again, and a creature as Markdown."""

import re
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from flatfoot.bestiary import describe
from flatfoot.encounters.end_fight import FIGHT_ONLY_FIELDS
from flatfoot.library.encounter import Encounter
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.ruleset import RuleSet

FORMAT_KEY = "flatfoot"
VERSION = 2

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&{}$#]|^[-+=:](?![\w])|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=:)/(?=/)|(?<=www)\.")


def to_json(
    creatures: Iterable[Creature],
    party: Sequence[Combatant],
    encounters: Iterable[Encounter],
    rules: RuleSet | None = None,
) -> str:
    """Return the text of an export file.

    With `rules`, wounds keep their share of hit points in a campaign whose armor system counts them differently.
    """
    document = {FORMAT_KEY: VERSION} | ({} if rules is None else {"rules": rules})
    lists = {
        "creatures": list(creatures),
        "party": [without_fight_state(replace(who, creature=as_stated(who.creature))) for who in party],
        "encounters": list(encounters),
    }
    return msgspec.json.format(msgspec.json.encode(document | lists)).decode() + "\n"


def without_fight_state(who: Combatant) -> Combatant:
    """Return the combatant without what belongs to the open fight: its place, timed effects and ties to a caster."""
    fresh = Combatant(0)
    lasting = tuple(replace(effect, holder=None) for effect in who.effects if not effect.ends)
    return replace(who, id=0, effects=lasting, **{name: getattr(fresh, name) for name in FIGHT_ONLY_FIELDS})


def to_markdown(creature: Creature) -> str:
    blocks = [f"## {_escaped(creature.name)}"]
    if subtitle := describe.subtitle(creature):
        blocks.append(f"*{_escaped(subtitle)}*")
    legendary = describe.TITLES["legendary"]
    header = [
        _score_table(creature) if label == describe.SCORES else f"- **{_escaped(label)}** {_escaped(text)}"
        for label, text in describe.header(creature)
        if label != legendary
    ]
    blocks.append("\n".join(header).strip())
    for title, entries in describe.sections(creature):
        blocks.append(f"### {title}")
        if title == legendary:
            blocks.append(f"It can take {creature.legendary} legendary actions.")
        for entry in entries:
            blocks.append(
                f"***{_escaped(describe.entry_heading(entry))}.*** {_prose(describe.entry_text(entry))}".strip()
            )
    if creature.lore:
        blocks += ["### Description", _prose(creature.lore)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _score_table(creature: Creature) -> str:
    rows = ([name.upper() for name in ABILITIES], [":-:"] * 6, [str(creature.scores.get(n, "—")) for n in ABILITIES])
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _prose(text: str) -> str:
    return "\n\n".join(filter(None, map(_escaped, text.splitlines())))


def _escaped(text: str) -> str:
    """Return the text as one line that no Markdown viewer takes for a tag, a link, a list or emphasis."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
