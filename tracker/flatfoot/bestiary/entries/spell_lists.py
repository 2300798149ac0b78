"""Turns the spells that a stat block's entries list into actions, with their slots or uses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.spell_casting import as_listed, cast
from flatfoot.bestiary.spells import Spell, Spellbook
from flatfoot.bestiary.text.prose import folded, signed
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import quoted

SPELL_LIST = re.compile(
    r"(?:At[ -]will|Cantrips(?: \(at will\))?|(?P<uses>\d{1,2}) ?/ ?(?:day|rest)(?P<each> each)?"
    r"|(?:\d\w\w[-–])?(?P<level>[1-9])(?:st|nd|rd|th)[ -]level \( ?(?P<slots>\d{1,2})[^():]{0,20}slots?\)) ?:",
    re.IGNORECASE,
)
_CASTS = re.compile(r"\bcasts? (?:the )?([^.:]{1,200})")
_ITEM = re.compile(r"([^,()]{1,60})(?:\(([^()]{0,200})\))?")
# A sentence after a list's last spell, outside any brackets.
_AFTERWORD = re.compile(
    r"(?:(?<=[\w)*]{3})\.\s|\s[—–]\s|\s(?=(?:The|Its?|He|She|They|If|When|This|These) [a-z]))(?![^()]{0,200}\))"
)
_DC = re.compile(r"spell save DC (\d{1,2})")
_BONUS = re.compile(r"([-+−]\d{1,2}) to hit with spell")
_LEVEL = re.compile(r"(\d{1,2})\w\w[- ]level spellcaster")
_VERSION = re.compile(r"level ([1-9]) version|([1-9])\w\w[- ]level")
_ABILITY = re.compile(r"ability is (Int|Wis|Cha|Con)|using (Int|Wis|Cha|Con)\w{1,9} as")


class Caster(NamedTuple):
    bonus: int | None
    dc: int | None
    level: int
    modifier: int

    def action(self, spell: Spell, note: str) -> Action:
        version = _VERSION.search(note)
        slot = int(version[1] or version[2]) if version else 0
        made = cast(spell, bonus=self.bonus, dc=self.dc, level=self.level, slot=slot, modifier=self.modifier)
        return replace(as_listed(made), note="; ".join(filter(None, (note, made.note))))


def with_spells(creature: Creature, spells: Spellbook, unread: list[str]) -> Creature:
    """Return the creature with an action for each spell. Listed spells that the book lacks are added to `unread`."""
    entries = [action for action in creature.actions if action.kind != "spell" and "cast" in action.text + action.name]
    if not entries:
        return creature
    main = next((entry.text for entry in entries if _DC.search(entry.text)), "")
    usual = _caster(creature, main)
    known = {folded(action.name): action for action in creature.actions if action.kind == "spell"}
    made: dict[str, Action] = {}
    slots = dict(enumerate(creature.slots, 1))
    for entry in entries:
        caster = _caster(creature, entry.text) if _DC.search(entry.text) else usual
        for action in _listed(entry, caster, spells, slots, unread):
            made.setdefault(folded(action.name), action)
    actions = []
    for entry in creature.actions:
        named = []
        is_feature = creature.character and entry.kind == "trait"  # "When you cast shield" teaches no spell
        if not entry.rolls and entry.kind != "spell" and "cast" in entry.text and not is_feature:
            named = list(_named(entry, _caster(creature, entry.text) if _DC.search(entry.text) else usual, spells))
        if len(named) == 1 and entry.kind != "trait" and not SPELL_LIST.search(entry.text):
            entry = _casting(entry, named[0])
        else:
            for action in named:
                made.setdefault(folded(action.name), action)
        actions.append(entry)
    return replace(
        creature,
        actions=(*actions, *(action for name, action in made.items() if name not in known)),
        slots=tuple(slots.get(level, 0) for level in range(1, max(slots, default=0) + 1)),
    )


def stated_caster(creature: Creature, entry: str = "") -> Caster:
    """Return the spellcasting numbers of an entry that states some, or else of the creature's Spellcasting."""
    texts = [entry, *(action.text for action in creature.actions if "cast" in action.text)]
    with_dc = next((text for text in texts if _DC.search(text)), "")
    return _caster(creature, with_dc or next((text for text in texts if _ABILITY.search(text)), ""))


def _caster(creature: Creature, text: str) -> Caster:
    """Return the spellcasting numbers that the text states.

    A DC is 8 more than the attack bonus, so either gives the other. With no level, a cantrip goes by the rating.
    """
    dc, bonus, level, ability = _DC.search(text), _BONUS.search(text), _LEVEL.search(text), _ABILITY.search(text)
    attack = signed(bonus[1]) if bonus else int(dc[1]) - 8 if dc else None
    return Caster(
        bonus=attack,
        dc=int(dc[1]) if dc else None if attack is None else attack + 8,
        level=int(level[1]) if level else int(creature.level or creature.cr or 1),
        modifier=FIFTH.ability(creature, (ability[1] or ability[2]).lower()) if ability else 0,
    )


def _listed(
    entry: Action, caster: Caster, spells: Spellbook, slots: dict[int, int], unread: list[str]
) -> Iterator[Action]:
    headings = list(SPELL_LIST.finditer(entry.text))
    for n, heading in enumerate(headings, 1):
        names = entry.text[heading.end() : headings[n].start() if n < len(headings) else None].strip().split("\n")[0]
        level, uses = int(heading["level"] or 0), int(heading["uses"] or 0)
        if level:
            slots[level] = int(heading["slots"])
        items = [(name.strip(" *."), note) for name, note in _ITEM.findall(_AFTERWORD.split(names)[0]) if folded(name)]
        pool = f"{entry.name} {heading[0][:-1]}" if uses and not heading["each"] and len(items) > 1 else ""
        for name, note in items:
            if spell := spells.get(folded(name)):
                action = caster.action(spell, note or (f"level {level} version" if level > spell.level else ""))
            else:
                action = Action(name, "spell", note=note)
                unread.append(f"The spell {quoted(name)} is not in the SRD, so only its uses are counted.")
            yield replace(action, slot=level, uses=uses, per_rest="rest" in heading[0].lower(), pool=pool)


def _named(entry: Action, caster: Caster, spells: Spellbook) -> Iterator[Action]:
    """Yield the spells in a sentence such as "The priest casts Bless or Sanctuary", which spend the entry's uses."""
    if not (casts := _CASTS.search(entry.text)):
        return
    items = _ITEM.findall(re.sub(r" (?:or|and) ", ",", casts[1]))
    for name, note in items:
        words = folded(name).split()
        starts = (" ".join(words[:length]) for length in range(len(words), 0, -1))
        if spell := next((spells[start] for start in starts if start in spells), None):
            limits = {"uses": entry.uses, "recharge": entry.recharge, "per_rest": entry.per_rest}
            pool = entry.name if entry.uses or entry.recharge else ""
            yield replace(caster.action(spell, note), slot=0, pool=pool, **limits)
        elif words:
            return


def _casting(entry: Action, spell: Action) -> Action:
    """Return an entry that casts one spell, with that spell's rolls."""
    entry = entry if entry.note or not spell.attack else replace(entry, note=spell.note)
    return replace(entry, attack=spell.attack, save=spell.save, damage=spell.damage, concentration=spell.concentration)
