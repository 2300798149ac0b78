"""Creatures, the party and encounters as JSON that imports again, and a creature as Markdown."""

import re
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from flatfoot.bestiary import describe
from flatfoot.encounters.end_fight import FIGHT_ONLY_FIELDS
from flatfoot.library.encounter import Encounter
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.ruleset import RuleSet

MARK = "flatfoot"
VERSION = 2

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&{}$#]|^[-+=:](?![\w])|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=:)/(?=/)|(?<=www)\.")


def to_json(
    creatures: Iterable[Creature],
    party: Sequence[Combatant],
    encounters: Iterable[Encounter],
    rules: RuleSet | None = None,
) -> str:
    """With `rules`, wounds keep their share of hit points in a campaign whose armor system counts them differently."""
    document = {MARK: VERSION} | ({} if rules is None else {"rules": rules})
    lists = {"creatures": list(creatures), "party": [at_rest(who) for who in party], "encounters": list(encounters)}
    return msgspec.json.format(msgspec.json.encode(document | lists)).decode() + "\n"


def at_rest(who: Combatant) -> Combatant:
    """Without what only means something in the open fight: its place, and effects that hang on a turn or a caster."""
    fresh = Combatant(0)
    lasting = tuple(replace(effect, holder=None) for effect in who.effects if not effect.ends)
    return replace(who, id=0, effects=lasting, **{name: getattr(fresh, name) for name in FIGHT_ONLY_FIELDS})


def to_markdown(creature: Creature) -> str:
    blocks = [f"## {_escaped(creature.name)}"]
    blocks += [f"*{_escaped(subtitle)}*" for subtitle in [describe.subtitle(creature)] if subtitle]
    legendary = describe.TITLES["legendary"]
    header = [
        _scores(creature) if label == describe.SCORES else f"- **{_escaped(label)}** {_escaped(text)}"
        for label, text in describe.header(creature)
        if label != legendary
    ]
    blocks.append("\n".join(header).strip())
    for title, entries in describe.sections(creature):
        blocks.append(f"### {title}")
        blocks += [f"It can take {creature.legendary} legendary actions."] * (title == legendary)
        for entry in entries:
            blocks.append(
                f"***{_escaped(describe.entry_heading(entry))}.*** {_prose(describe.entry_text(entry))}".strip()
            )
    blocks += ["### Description", _prose(creature.lore)] if creature.lore else []
    return "\n\n".join(filter(None, blocks)) + "\n"


def _scores(creature: Creature) -> str:
    rows = ([name.upper() for name in ABILITIES], [":-:"] * 6, [str(creature.scores.get(n, "—")) for n in ABILITIES])
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _prose(text: str) -> str:
    return "\n\n".join(filter(None, map(_escaped, text.splitlines())))


def _escaped(text: str) -> str:
    """One line that no Markdown viewer takes for a tag, a link, a list or emphasis."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
