"""Classes each sentence of an entry as played, yours or scenery, from its text and the record that the fight plays.

Nothing is stored, so an edited creature and one from an old campaign are classed as a bundled one is.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flatfoot.bestiary import catalog
from flatfoot.bestiary.entries.rule_wordings import is_scenery_trait, worded
from flatfoot.bestiary.played.claims import Entry, holds
from flatfoot.bestiary.played.wordings import (
    Reading,
    State,
    checksum,
    has_rule_word,
    note_claims,
    readings,
)
from flatfoot.bestiary.spell_casting import rules_for
from flatfoot.bestiary.spell_use import spell_of, with_numbers
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import folded, sentences
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature, ReadLore
from flatfoot.rules.damage import TYPES
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.spells.spell_rules import spell_index

_HIGHER_SLOT = ("At Higher Levels.", "Using a Higher-Level Spell Slot.")
_PROTECTIONS = ("Vulnerabilities", "Resistances", "Immunities", "Condition Immunities")
_AFTER_THE_BONUS = re.compile(r"(?<= to hit\.) ")
_CLAIMED_BY_RULES = {"hit": "hit:", "ability": "saving throw", "bonus": "attack:"}  # so none is played twice
_PLAYED_ONCE = frozenset({"bonus", "hit", "ability", "failure", "direct", "routine", "regains"})


class Sentence(NamedTuple):
    text: str
    state: State


def split_sentences(text: str) -> list[str]:
    """Return the sentences as they are classed. An old-school attack's damage is one of its own."""
    return [part for sentence in sentences(text) for part in _AFTER_THE_BONUS.split(sentence) if part.strip()]


def entry_sentences(action: Action, creature: Creature, source: str = "") -> list[Sentence]:
    """Return the sentences of an entry's text, or of its spell's, with their states.

    `source` gives the spells of a creature that is not bundled.
    """
    classed = _printed_sentences(action.as_printed, creature, creature.source or source)
    return _with_written_rules(classed, creature, action)


def _with_written_rules(classed: list[Sentence], creature: Creature, entry: Action | None = None) -> list[Sentence]:
    """Class as played what the GM has written a rule for, in this entry or in a trait of its own."""
    own = (one.written for one in creature.actions if one.written and one.written.is_whole)
    covered = {text for written in (entry.written if entry else None, *own) if written for text in written.covers}
    return [Sentence(one.text, "played") if one.text in covered else one for one in classed] if covered else classed


def _printed_sentences(action: Action, creature: Creature, source: str) -> list[Sentence]:
    if action.feature:
        yours = action.feature.yours
        played = [Sentence(text, "played") for text in split_sentences(action.text.removesuffix(yours))]
        return played + [Sentence(text, "yours") for text in split_sentences(yours)]
    found = None if action.attack else worded(action)
    if found and found.rules == action.rules and all(map(creature.action, found.supplies)):
        return _played_except(action.text, found.yours, found.scenery)
    if action.kind == "trait" and not action.rules and is_scenery_trait(action.text):
        return [Sentence(text, "scenery") for text in split_sentences(action.text)]
    if action.text or action.kind != "spell":
        return _classed(action.text, Entry(action, creature), source)
    spell = catalog.spell(action.name, source)
    return _spell_sentences(spell, action, creature, source) if spell else []


def heading_remark(action: Action, creature: Creature, source: str = "") -> str:
    """Return what the entry's heading leaves to the GM, such as "Wolf Form Only" or a spell with no text, or ""."""
    if action.kind == "spell" and not (
        action.text or action.rolls or action.rules or catalog.spell(action.name, creature.source or source)
    ):
        return f"All that {action.name} does."
    if action.feature:
        return ""
    entry, unplayed = Entry(action, creature), []
    for part in filter(None, re.split(r"; |, (?=or \d)", action.note)):
        claims = note_claims(part)
        if claims is None or not all(holds(claim, words, entry) for claim, words in claims):
            unplayed.append(part)
    return f"({'; '.join(unplayed)})" if unplayed else ""


def header_remarks(creature: Creature) -> list[str]:
    """Return the resistances, immunities and vulnerabilities whose qualifier the rules cannot test."""
    remarks = []
    for label in _PROTECTIONS:
        line = creature.lines.get(label, "")
        if set(folded(line).split()) - {*TYPES, *creature.immune_conditions}:
            from flatfoot.bestiary.text.resistance_lines import read_resistances  # a launch seldom needs a parser

            remarks += [f"{label}: {clause}." for clause in read_resistances(line).unread]
    return remarks


def description_sentences(creature: Creature) -> list[Sentence]:
    """Return the sentences of the description. An old-school one holds rules, which are told by their words."""
    read = creature.read_lore or ReadLore()
    entries = {action.name for action in creature.actions if action.played or not action.text}
    settled = read.settled if entries.issuperset(read.entries) else ()

    def state_of(text: str) -> State:
        if creature.hd is None:
            return "scenery"
        if checksum(text) in settled:
            return "played"
        return "yours" if checksum(text) in read.yours or has_rule_word(text) else "scenery"

    return [Sentence(text, state_of(text)) for text in split_sentences(creature.lore)]


def yours_in_entry(action: Action, creature: Creature, source: str = "") -> list[str]:
    """Return what the GM applies of one entry."""
    remark = heading_remark(action, creature, source)
    yours = [text for text, state in entry_sentences(action, creature, source) if state == "yours"]
    return [*yours, remark] if remark else yours


def yours_in_creature(creature: Creature, source: str = "") -> list[str]:
    """Return what the GM applies of a whole stat block, its spells included, each sentence once."""
    yours = header_remarks(creature)
    yours += [text for action in creature.actions for text in yours_in_entry(action, creature, source)]
    yours += [text for text, state in description_sentences(creature) if state == "yours"]
    return list(dict.fromkeys(yours))


def _spell_sentences(spell: Spell, action: Action, creature: Creature, source: str) -> list[Sentence]:
    """What a higher slot adds is scenery for a caster who has none."""
    entry = Entry(with_numbers(action, creature, FIFTH, source), creature, spell)
    known = rules_for(spell)
    classed = _played_except(spell.text, known.yours) if known else _classed(spell.text, entry, "")
    cut = next((n for n, sentence in enumerate(classed) if sentence.text in _HIGHER_SLOT), len(classed))
    usual, higher = classed[:cut], classed[cut:]
    if folded(spell.name) in spell_index().scenery:
        usual = _as_scenery(usual)
        higher = higher if spell.concentration else _as_scenery(higher)  # a higher slot may lift concentration
    return usual + (higher if entry.levels_above or entry.has_higher_slot else _as_scenery(higher))


def _played_except(text: str, yours: Sequence[str], scenery: Sequence[str] = ()) -> list[Sentence]:
    """Class a text whose rules are data. `yours` and `scenery` have words of each sentence that they do not play."""

    def state_of(sentence: str) -> State:
        if any(words in sentence for words in yours):
            return "yours"
        return "scenery" if any(words in sentence for words in scenery) else "played"

    return [Sentence(sentence, state_of(sentence.lower().replace("’", "'"))) for sentence in split_sentences(text)]


def _as_scenery(classed: list[Sentence]) -> list[Sentence]:
    return [Sentence(sentence.text, "scenery") for sentence in classed]


def _classed(text: str, entry: Entry, source: str) -> list[Sentence]:
    classed = []
    claimed: set[str] = set()
    hit = worded(entry.action) if entry.action.attack and entry.action.rules else None
    ruled: dict[int, State] = {}
    if not entry.spell:
        ruled = dict.fromkeys(entry.action.scenery, "scenery")
        ruled |= dict.fromkeys([*entry.action.played, *([checksum(hit.text)] if hit else [])], "played")
    for sentence in split_sentences(text):
        if checksum(sentence) in ruled:
            classed.append(Sentence(sentence, ruled.pop(checksum(sentence))))
            claimed |= {claim for claim, words in _CLAIMED_BY_RULES.items() if words in sentence.lower()}
            continue
        state: State = "yours"
        for reading in readings(sentence, entry.creature.name):
            claims = {claim for claim, _ in reading.claims}
            if _can_follow(claims, claimed) and _is_borne_out(reading, entry, source):
                state = reading.state
                claimed |= claims
                break
        classed += _after_its_dice(sentence, entry.action) if state == "yours" else [Sentence(sentence, state)]
    return classed


def _after_its_dice(sentence: str, action: Action) -> list[Sentence]:
    """Of an old-school "1d6 + poison" only the poison is the GM's, since the attack rolls the dice."""
    dice, plus, rest = sentence.partition(" + ")
    if plus and action.attack and dice == action.attack.damage:
        return [Sentence(dice, "played"), Sentence(f"+ {rest}", "yours")]
    return [Sentence(sentence, "yours")]


def _can_follow(claims: set[str], earlier: set[str]) -> bool:
    """A record holds one attack and one save, so neither is played twice. A duration needs its conditions played."""
    if claims & earlier & _PLAYED_ONCE:
        return False
    return "lasts" not in claims or "conditions" in claims | earlier


def _is_borne_out(reading: Reading, entry: Entry, source: str) -> bool:
    if reading.entry_name and reading.entry_name != entry.action.name.casefold():
        return False
    return all(
        _casts_whole_spell(words, entry, source) if claim == "casts" else holds(claim, words, entry)
        for claim, words in reading.claims
    )


def _casts_whole_spell(name: str, entry: Entry, source: str) -> bool:
    """Return whether an entry that stands for one spell leaves nothing of that spell to the GM."""
    spell = None if entry.spell else catalog.spell(name, source)
    if not spell or entry.action.concentration != spell.concentration:
        return False
    if rules_for(spell) and spell_of(entry.action, source) != spell:
        return False
    return all(state != "yours" for _, state in _spell_sentences(spell, entry.action, entry.creature, source))
