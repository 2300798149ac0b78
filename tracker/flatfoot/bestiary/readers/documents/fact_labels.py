"""The labelled facts of a stat block or a note, under whichever of their many names they come."""

import re
from functools import lru_cache
from typing import NamedTuple

from flatfoot.bestiary.parse5e.block_header import LABEL, SCORES_LINE, labelled
from flatfoot.bestiary.parse5e.entry_headings import SECTIONS
from flatfoot.bestiary.readers.common.field_names import field_named
from flatfoot.bestiary.readers.documents.document_lines import BOLD, Line, plain_words
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import ABILITIES

AC = re.compile(r"\b(?:AC|(?i:armou?r class))(?: \(AC\))?[:= ]{0,3}[~≈]?\d{1,2}(?![\dd])|(?<![-+\d/])\b\d\d AC\b")
HP = re.compile(
    r"\b(?:HP|hp|Hp|(?i:hit ?points?(?: max\w{0,4})?|health))(?: \(\w{1,8}\))?[:= ]{0,3}[~≈]?\d"
    r"|(?<![-+\d/])\b\d{1,4} ?(?:HP|hp|(?i:hit points))\b"
)
SCORES = re.compile(
    r"(?:(?i:(?:abilit(?:y|ies)(?: scores?)?|stats|scores|attributes):? )?"
    r"(?i:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)\b"
    r"(?: \(\w{3}\))?:? ?(?:[-+−–]?\d{1,2}\b(?!d)|\([-+−–]?\d\)|(?i:dex|con|int|wis|cha))|(?i:mod save)"
    r"|\d{1,2} ?\( ?[-+−–]? ?\d{1,2}\)|(?:\d{1,2}\b[ ,/]{0,3}){6}$|(?:[-+−–]\d{1,2}\b[ ,/]{0,3}){6}$"
    r"|(?:\d{1,2}[-+−–]\d\b[ ,]{0,2}){6}$|(?:Score|Mod(?:ifier)?|Save)s?:? [-+−–]?\d{1,2}\S{0,6} [-+−–]?\d)"
)

# The book's label for each field that `read_header` knows.
_BOOK_LABELS = {
    "ac": "AC",
    "hp": "HP",
    "cr": "CR",
    "speed": "Speed",
    "initiative": "Initiative",
    "saves": "Saves",
    "proficiency": "Proficiency Bonus",
    "size": "Size",
    "kind": "Type",
    "alignment": "Alignment",
}
SHEET_FIELDS = ("name", "class", "level", "player", "xp", "perception", "armor")
_PLAIN_LABEL = re.compile(r"([A-Za-z][A-Za-z &/()'-]{0,30}?) ?[:=] ?")
_NUMBER_FIRST = re.compile(
    r"(?<![-+\d/:])(?<![PC] )(?<![PC]: )\b(\d{1,4}) ?(AC|HP|hp|(?i:hit points))\b(?![: ]{1,2}\d)"
)
_ROUGHLY = re.compile(r"(?<=[ :])[~≈](?=\d)")
_SECTION_WORD = re.compile("|".join({title.split()[-1] for title in SECTIONS} | {"weapons"}))
_NOTE_SECTIONS: dict[str, Kind] = {"weapons": "action", "abilities": "trait"}
_SECTION_AFTERWORD = re.compile(r" ?\(.*| (?:&|and) .*|:$")


class Fact(NamedTuple):
    field: str  # "header" for a line in a book's words, "scores", or one of `SHEET_FIELDS`
    text: str


@lru_cache(maxsize=1024)
def section_of(text: str) -> Kind | None:
    """Return the kind of entries that this title stands over."""
    if len(text) >= 60 or not _SECTION_WORD.search(text.lower()):
        return None
    title = _SECTION_AFTERWORD.sub("", plain_words(text).lower()).rstrip(":")
    other: Kind | None = "action" if re.fullmatch(r"\w{3,12} actions", title) else None
    return SECTIONS.get(title) or _NOTE_SECTIONS.get(title) or other


@lru_cache(maxsize=1024)
def fact_in(text: str) -> Fact | None:
    """Return the fact that opens a line. An entry may start with a label's word, as "Speed Burst." does."""
    bold = BOLD.match(text)
    if bold and bold[1].endswith(".") and not LABEL.fullmatch(bold[1][:-1]):
        return None
    words = plain_words(text)
    if SCORES.match(words) or (SCORES_LINE.match(words) and len(words) < 8):
        return Fact("scores", words)
    plain = _PLAIN_LABEL.match(words)
    label = plain_words(bold[1]).strip(" :.") if bold else plain[1] if plain else ""
    value = words.removeprefix(label).lstrip(" :.=")
    field = field_named(label)
    if field in SHEET_FIELDS and value and not (field == "armor" and value[0].isdecimal()):
        return Fact(field, value)
    if field in ABILITIES and value:
        return Fact("scores", f"{field.upper()} {value}")
    if book_label := _BOOK_LABELS.get("ac" if field == "armor" else field):
        return Fact("header", f"{book_label}: {in_book_order(value)}")
    if bold and not (LABEL.fullmatch(label) or (LABEL.match(label) and re.search(r"\d", label))):
        return None
    words = in_book_order(words)
    found = labelled(words)
    # Without bold type, "Speed is of the essence" would be a fact too.
    sure = found and (bold or re.search(r"[\d:]", words[: found.end() + 16]) or len(words) < 60)
    return Fact("header", words) if sure else None


def is_fact_as_heading(line: Line) -> bool:
    """Return whether a heading is a fact with its value, as a converted PDF makes of "Immunities Fire"."""
    label = LABEL.match(line.words) if line.heading else None
    return bool(label and label.lastgroup != "scores" and re.match(r"(?!and )\w", line.words[label.end() :]))


def in_book_order(words: str) -> str:
    """Return the words with "22 HP" as "HP 22"."""
    if "~" in words or "≈" in words:
        words = _ROUGHLY.sub("", f" {words}")[1:]
    return _NUMBER_FIRST.sub(lambda fact: f"{'AC' if fact[2] == 'AC' else 'HP'} {fact[1]}", words)
