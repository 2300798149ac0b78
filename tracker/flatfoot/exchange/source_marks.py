"""Marks what an import used of its document, so that a misread is seen at a glance.

The marks come from comparing the text with the result, and not from the readers, so they also check the readers.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.readers.documents.document_lines import plain_words
from flatfoot.bestiary.text.prose import folded, signed
from flatfoot.bestiary.text.rules_text import DICE
from flatfoot.exchange.import_result import ImportedCreature, ImportResult
from flatfoot.rules.creatures.action import Action, AttackStats, Rider, Save
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.refusal import Refusal

Use = Literal["read", "taken", "missed"]  # read into a stat block; a name or number that it has; one that it lacks

_GAME_NUMBER = re.compile(
    r"\b(?:AC|Armou?r Class)\b[^\w\n]{0,8}(?P<ac>\d{1,2})\b"
    r"|\b(?:HP|hp|Hit Points)\b[^\w\n]{0,8}(?P<hp>\d{1,4})\b(?!d)"
    r"|\bDC:? ?(?P<dc>\d{1,2})\b"
    rf"|(?<![\w])(?P<dice>{DICE})"
    r"|(?<![\d)])(?<!\d )(?P<bonus>[-+]\d{1,2})\b(?= to hit|,? \(?\d{1,2}d\d|, reach|, range)"
)
_FRAME = re.compile(r"[\s>]*(?:[-_*:|= ]*|\{\{\S*|\}\}|</?\w+[^<>]*>)")


class Mark(NamedTuple):
    start: int
    end: int
    use: Use


class SourceMarks:
    """Works out a line's marks when it is asked for, so that a long book costs no more than the lines in view."""

    def __init__(self, imported: ImportResult) -> None:
        repeats = (replace(entry, lines=lines) for entry in imported.creatures for lines in entry.repeats)
        self._creatures = sorted([*imported.creatures, *repeats], key=lambda entry: entry.lines.start)
        self._starts = [entry.lines.start for entry in self._creatures]
        self._leftovers = {leftover.line for leftover in imported.leftovers}
        self._counts: dict[int, list[tuple[str, str, Use]]] = {}
        for room in imported.rooms:
            for mention in (*room.unknown, *room.used):
                use: Use = "missed" if mention in room.unknown else "taken"
                self._counts.setdefault(mention.line, []).append((mention.count, mention.name, use))

    def in_line(self, number: int, text: str) -> list[Mark]:
        """Return the marks of one line of the document. Later ones lie over earlier ones."""
        last = bisect_right(self._starts, number)
        first = bisect_right(self._starts, number - 1)
        owners = [entry for entry in self._creatures[max(0, first - 1) : last] if number in entry.lines]
        marks = list(_in_block(owners, number, text)) if owners else []
        if number in self._leftovers:
            missed = [Mark(*found.span(), "missed") for found in _GAME_NUMBER.finditer(text)]
            marks += missed or [Mark(0, len(text), "missed")]
        for count, name, use in self._counts.get(number, ()):
            for mark in _words(text, f"{count} {name}") or _words(text, name):
                marks = [one for one in marks if one.use == "read" or not mark.start <= one.start < mark.end]
                marks.append(mark._replace(use=use))
        return marks


def _in_block(owners: list[ImportedCreature], number: int, text: str) -> Iterator[Mark]:
    creatures = [entry.creature for entry in owners]
    lore = [line for creature in creatures for line in creature.lore.splitlines()]
    words = folded(plain_words(text))
    kept_as_text = any(words in folded(line) for line in lore) and (len(words) > 12 or words in map(folded, lore))
    if not (kept_as_text or _FRAME.fullmatch(text)):
        at = len(text) - len(text.lstrip("> \t"))
        for start, end in sorted((text.index(line), text.index(line) + len(line)) for line in lore if line in text):
            yield Mark(at, start, "read")
            at = max(at, end)
        yield Mark(at, len(text.rstrip()), "read")
    for entry in owners:
        if number == entry.lines.start:
            yield from _words(text, entry.creature.name.partition(" (")[0])
    for found in _GAME_NUMBER.finditer(text):
        taken = not kept_as_text and any(_has(creature, found) for creature in creatures)
        yield Mark(*found.span(), "taken" if taken else "missed")


def _words(text: str, words: str) -> list[Mark]:
    """Return a mark for the words, in any case and with any markup between them."""
    pattern = r"\w{0,3}[\W_x]{1,8}".join(map(re.escape, re.findall(r"[^\W_]+", words)))
    found = re.search(rf"(?<![^\W_]){pattern}\w{{0,3}}", text, re.IGNORECASE) if pattern else None
    return [Mark(*found.span(), "taken")] if found else []


def _has(creature: Creature, found: re.Match[str]) -> bool:
    attacks = [action.attack for action in creature.actions if action.attack]
    riders = [*creature.extras, *(rider for attack in attacks for rider in attack.riders)]
    saves = [save for save in (*(one.save for one in creature.actions), *(one.save for one in riders)) if save]
    if found["ac"]:
        printed = int(found["ac"])
        return creature.ac in ((printed,) if creature.hd is None else (printed, printed - 1, flip_ac(printed)))
    if found["hp"]:
        return creature.hp == int(found["hp"]) or creature.hd is not None  # a room may give each its own
    if found["dc"]:
        return any(save.dc == int(found["dc"]) for save in saves)
    if found["bonus"]:
        return any(attack.bonus == signed(found["bonus"]) for attack in attacks)
    owners: list[Action | AttackStats | Rider | Save] = [*creature.actions, *attacks, *riders, *saves]
    damages = [owner.damage for owner in owners]
    rolled = [part.dice for damage in damages for part in parse_damage(damage)]
    return _dice(found["dice"]) in (*rolled, _dice(creature.hit_dice))


def _dice(text: str) -> Dice | str:
    try:
        return parse_dice(text or "0")
    except Refusal:
        return text
