"""Compares a 5e creature's figures with each other, and with the text that it was read from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from flatfoot.bestiary.checks.check_name import name_doubts
from flatfoot.bestiary.entries.multiattack_text import is_multiattack
from flatfoot.bestiary.text.header_values import experience
from flatfoot.bestiary.text.prose import signed
from flatfoot.bestiary.text.rules_text import CONDITIONS, DAMAGE_TYPE, NAMED_TERM
from flatfoot.rules.creatures.creature import ABILITIES, SIZES, Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import quoted

_SCORE = re.compile(r"(\d\d?)\s?\( ?([-+−–] ?\d{1,2}|0)\)")
_TABLE = re.compile(
    r"(?i:\bdex\w{0,6}[^\w+,]{1,6}(?:\d{1,2}\b.{0,24}\bcon|con))|(?:\d ?\([-+−–]\d\)\W{1,5}\d?){4}", re.DOTALL
)
_MODIFIER_AND_SAVE = re.compile(r"([-+−–]\d{1,2})[ |)\n]{0,4}(?:Save )?([-+−–]\d{1,2})")
_FACT_LINE = re.compile(
    r"\n\W{0,4}((?:Damage |Condition )?(?:Chal|CR|Sav|Resi|Imm|Vu)(?!\w{1,12} to )"
    r"[\w ]{0,20}[:* ][^.\n]{1,80})(?=\n|$)"
)
_SHAPE = re.compile(r"(?<![\d)] )(?<![\d)])\+\d{1,2}\b(?! (?:bonus|to (?!hit)|AC))[^.\n]{1,80}?\dd\d[^.\n]{0,40}")
_TRAILING = re.compile(
    r"(?:Chal\w{3,6}|CR|Bonus)\W{1,3}[\d/]{1,4}(?:\s?\([^()]{1,40}\))?\s((?:\S{1,20}\s){6,40}?[a-z]{3,20}\.)"
)
_MULTIATTACK = re.compile(r"Multiattack[*_]{0,3}[.:][*_]{0,3} \w")
_BONUS = re.compile(r"[-+−–] ?\d")
_NAMED_TERM = re.compile(NAMED_TERM)
_LISTED = rf"[a-z]{{0,12}}(?: to)?\W{{1,5}}(?:{DAMAGE_TYPE}|{'|'.join(CONDITIONS)})"
# A word that each fact's label has however it is spelled, and the label with the start of a value.
_FACTS = {
    "cr": (("chal", "cr"), re.compile(r"\b(?:chal\w{3,6}(?: rating| level)?|cr)\W{1,4}\d")),
    "saves": (
        ("sav",),
        re.compile(rf"\bsav\w{{1,3}}(?: throws?)?[: ]{{1,3}}(?:{'|'.join(ABILITIES)})\w{{0,9}}[: (]{{0,3}}[-+]\d"),
    ),
    "resist": (("resi",), re.compile(f"resi{_LISTED}")),
    "immune": (("imm",), re.compile(f"imm{_LISTED}")),
    "vulnerable": (("vu",), re.compile(f"vu{_LISTED}")),
}
_SIZE = re.compile(rf"\b(?:{'|'.join(SIZES)})\b[^.\n]{{3,60}}$", re.MULTILINE)
_RULE = re.compile(
    r"[-+]\d{1,2} to hit(?! with spell)|Attack Roll: ?\+\d|DC \d{1,2} [A-Z]\w{2,11} saving throw, taking"
)
_ANOTHER_AC = re.compile(r"\nArmou?r Class:? \d{1,2}")
_LONGEST_FACT = 80  # characters
_BEST_MODIFIER = 5
_LIKELY_AC = range(5, 31)


class OriginalText(NamedTuple):
    """A stat block's text as it was found."""

    head: str  # from under the name to the first entry
    body: str


def original_text(above: list[str], facts: list[str], body: list[str]) -> OriginalText:
    """Return the text to check a creature against.

    `above` lie between the name and the AC. A long one is a description, whose numbers bind nothing.
    """
    return OriginalText("\n".join([*(line for line in above if len(line) < _LONGEST_FACT), *facts]), "\n".join(body))


def statblock_doubts(creature: Creature, original: OriginalText) -> Iterator[str]:
    """Yield a sentence for each thing that may have been missed or misread."""
    yield from name_doubts(creature.name)
    yield from _figure_doubts(creature)
    yield from _score_doubts(creature, original)
    yield from _label_doubts(creature, "\n".join([original.head, *_FACT_LINE.findall(original.body)]).lower())
    yield from _body_doubts(creature, original)


def _figure_doubts(creature: Creature) -> Iterator[str]:
    if creature.hp is None and "Hit Points" not in creature.lines:
        yield "No hit points were found."
    elif creature.hp and creature.hit_dice and abs(creature.hp - (dice := parse_dice(creature.hit_dice)).mean) > 1:
        yield f"It has {creature.hp} hit points, but its hit dice, {dice}, average {dice.average}."
    if creature.ac is not None and creature.ac not in _LIKELY_AC:
        yield f"Its AC was read as {creature.ac}, which may be mistyped."
    worth = experience("", creature.cr)
    if worth and creature.xp and not worth / 2 <= creature.xp <= worth * 2:
        yield f"Its challenge is worth {worth:,} XP, but it has {creature.xp:,}."
    saves = creature.lines.get("Saving Throws", "")
    if term := _NAMED_TERM.search(saves):
        yield f"Saving Throws {quoted(saves)} leave out {quoted(term[0])}."
    elif creature.saves and len(_BONUS.findall(saves)) > len(creature.saves):
        yield f"Of Saving Throws {quoted(saves)}, not all were read."


def _score_doubts(creature: Creature, original: OriginalText) -> Iterator[str]:
    if not creature.scores:
        if "Str" not in creature.lines and _TABLE.search(f"{original.head}\n{original.body}"):
            yield "Its ability scores were not read."
        return
    rows = [] if creature.saves else _MODIFIER_AND_SAVE.findall(original.head)
    if len(rows) >= len(ABILITIES) and any(signed(save) != signed(modifier) for modifier, save in rows[-6:]):
        yield "The saves beside its ability scores were not read."
    if max(creature.scores.values()) <= _BEST_MODIFIER:
        yield "Its ability scores are so low that they may be modifiers."
    cells = [(int(score), signed(modifier)) for score, modifier in _SCORE.findall(original.head)]
    if len(cells) < len(ABILITIES) - 1:
        return
    if len(cells) == len(ABILITIES) and sorted(score for score, _ in cells) != sorted(creature.scores.values()):
        yield "Not all of its ability scores were read."
    elif odd := [f"{score} ({modifier:+})" for score, modifier in cells if FIFTH.modifier(score) != modifier]:
        yield f"A score and its modifier disagree in {quoted(', '.join(odd))}. The score counts."


def _label_doubts(creature: Creature, head: str) -> Iterator[str]:
    """Report labels that the parser did not know, whose values are left in the line before them."""
    lines = creature.lines
    read = {
        "cr": creature.cr is not None or "Challenge" in lines,
        "saves": creature.saves or "Saving Throws" in lines,
        "resist": "Resistances" in lines,
        "immune": "Immunities" in lines or "Condition Immunities" in lines,
        "vulnerable": "Vulnerabilities" in lines,
    }
    for fact, (words, pattern) in _FACTS.items():
        if not read[fact] and any(word in head for word in words) and (found := pattern.search(head)):
            yield f"{quoted(head[found.start() :].partition(chr(10))[0])} was not read."
    if creature.size == "medium" and "medium" not in head and "Size" not in lines and (size := _SIZE.search(head)):
        yield f"The size in {quoted(size[0])} was not read."


def _body_doubts(creature: Creature, original: OriginalText) -> Iterator[str]:
    """Report an attack roll, a harmful save or a recharge of the text that is in no entry."""
    if another := _ANOTHER_AC.search(original.body):
        yield f"{quoted(another[0].strip())} was not read. It may belong to another creature."
    if (lost := _TRAILING.search(original.head)) and not any(lost[1][-12:] in line for line in creature.lines.values()):
        yield f"{quoted(lost[1].replace(chr(10), ' '))} was not read."
    whole = f"{original.head} {original.body}".replace("\n", " ")
    if _MULTIATTACK.search(whole) and not any(map(is_multiattack, creature.actions)):
        yield "Its Multiattack was not found as an entry."
    if whole.count("(Recharge ") > sum("Recharge " in action.note for action in creature.actions):
        yield "An entry with a recharge was not found. It may have run into the one above it."
    if not creature.attacks and (shape := _SHAPE.search(original.body)):
        yield f"No attack was read, though it has {quoted(shape[0])}."
        return
    entries = " ".join([action.text for action in creature.actions if action.kind != "spell"])
    if all(whole.count(word) <= entries.count(word) for word in ("to hit", "Attack Roll", "throw, taking")):
        return
    if stray := next(iter(Counter(_RULE.findall(whole)) - Counter(_RULE.findall(entries))), ""):
        yield f"{quoted(whole[whole.rindex(stray) :])} is in no entry, so it was not read."
