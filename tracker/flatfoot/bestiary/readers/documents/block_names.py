"""Makes a creature's name of the words that lead its stat block, and finds how many of it there are."""

import re
from typing import NamedTuple

from flatfoot.bestiary.parse5e.block_header import KIND, PAGE_HEADING, SIZE
from flatfoot.bestiary.text.prose import NUMBERS, SMALL_WORDS, titled

COUNTS = {word: n for word, n in NUMBERS.items() if word not in ("once", "twice", "thrice")}
COUNTS |= {"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "twenty": 20}
COUNTS |= {"a pair of": 2, "a trio of": 3, "half a dozen": 6, "a dozen": 12, "a single": 1, "a lone": 1}
AMOUNT = r"\d{0,2}d\d{1,2}(?: ?[-+] ?\d{1,2})?|\d{1,2} ?[-–] ?\d{1,2}|\d{1,3}"
COUNT = rf"(?:{AMOUNT}|(?i:{'|'.join(COUNTS)}))"
ROSTER = "encounters?|creatures?|enem(?:y|ies)|monsters?|foes|combatants|occupants"

_PART = (
    r"(?:(?:modified|adjusted|quick|key|vital|combat|battle|game|core|basic|full|base|suggested|custom|simplified|enemy|monster|npc|boss"
    r"|creature|character|5e|d&d(?: 5e)?|2024|2014) ){0,3}"
    r"(?:stat ?blocks?|stats|statistics|stat line|mechanics|profile|sheet|abilities|ability scores|vitals|numbers)"
)
_GENERIC = re.compile(
    rf"(?i)(?:{PAGE_HEADING}|{_PART}|(?:the )?(?:enem(?:y|ies)|monsters?|creatures?|npcs?|foes?|opponents?|combatants?"
    r"|encounters?|fight|tactics|boss|setup|roster|adversaries|opposition|occupants|inhabitants|development|offense"
    r"|defenses? (?:&|and) \w{3,12}|(?:in|if|for|quick) (?:combat|reference)|combat \w{3,14}|at a glance|who|each"
    r"|notes?|base|gameplay|5e|rules|traits|actions|appearance|personality|background|lore|basics|health|treasure|read.aloud))"
    r"(?: (?:&|and) \w{3,14})?(?:[:.]? \([^()]{0,60}\))?[:.]?"
)
_INTRODUCTION = re.compile(
    rf"(?i)(?:{_PART}|base|name|monster|creature|enem(?:y|ies)|npc|(?:mini-?|final )?boss|combat|appendix \w"
    r"|new monster)"
    r"(?: \d{1,2})? ?(?::| [-–—]) ?|(?:combat|fight|battle) (?:with|against) |use (?:the )?"
)
_TRAILER = re.compile(rf"(?i)(?: [-–—]|:)? \(?{_PART}\)?(?: \([^()]{{0,40}}\))?$| \((?:each|5e|2024|2014)\)$")
_LISTED = re.compile(r"(?:\d{1,3}|[A-Z])[.)] ")
_LEADING = re.compile(rf"({COUNT})(?: ?[x×] ?| )(?=[^\W\d])|[x×](\d{{1,3}}) ")
_TRAILING = re.compile(rf" ?[(\[][x×]? ?({AMOUNT})(?: ?[x×]| total| of them)?(?:[)\]]|[,;] ?)| [x×] ?(\d{{1,3}})\b")
_TYPED = re.compile(rf"(?:,| [-–—|]| ?\() ?(?={SIZE} {KIND})")
_RATING = re.compile(r"[ ,(–—-]{1,3}(?:CR|Challenge):? ?[\d½¼⅛][\d/]{0,2}")
_ASIDE = re.compile(r" — (?=\S+ \S)| (?=\([^()]{24}|\([^():]{1,24}: )")
_PLURALS = (
    *(("wolves", "wolf"), ("elves", "elf"), ("dwarves", "dwarf"), ("thieves", "thief"), ("men", "man")),
    *(("zombies", "zombie"), ("pixies", "pixie"), ("nixies", "nixie"), ("ies", "y"), ("mice", "mouse")),
    *(("ches", "ch"), ("shes", "sh"), ("sses", "ss"), ("xes", "x"), ("ss", "ss"), ("us", "us"), ("s", "")),
)


class Named(NamedTuple):
    name: str
    how_many: str = ""  # as written: "3", "two", "1d4"
    rest: str = ""  # a type line, a challenge or a description that shares the name's line


def is_generic(title: str) -> bool:
    """Return whether a title names a part of a page, as "Combat Stats" does, and so no creature and no room."""
    return bool(_GENERIC.fullmatch(title))


def read_name(title: str) -> Named:
    """Return the name in a title such as "Enemy: 3 Sump Lizards (CR 1/2)". It is singular if it was counted."""
    name, rest = title[:300].strip(" :.,;(–—-"), ""
    name = name[found.end() :] if (found := _LISTED.match(name)) else name
    name = name[found.end() :] if (found := _INTRODUCTION.match(name)) else name
    if typed := _TYPED.search(name):
        name, rest = name[: typed.start()], name[typed.end() :].removesuffix(")" if "(" in typed[0] else "")
    count = ""
    if leading := _LEADING.match(name):
        name, count = name[leading.end() :], leading[1] or leading[2]
    if trailing := _TRAILING.search(name):
        reopened = " (" if trailing[0].rstrip()[-1] in ",;" else ""
        name, count = name[: trailing.start()] + reopened + name[trailing.end() :], trailing[1] or trailing[2]
    if rated := _RATING.search(name):
        rest = f"{rest} {name[rated.start() :].strip(' ,(–—-')}".strip()
        rest = rest.removesuffix(")") if rest.count(")") > rest.count("(") else rest
        name = name[: rated.start()]
    if (aside := _ASIDE.search(name)) and not is_generic(name[: aside.start()]):
        name, rest = name[: aside.start()], f"{name[aside.start() :].strip(' —')} {rest}".strip()
    name = _TRAILER.sub("", name).strip(" :,;–—-")
    name += ")" if name.count("(") > name.count(")") else ""
    if count and not is_one(count):
        if (one := singular(name)) == name and leading and not count[0].isdecimal():
            return Named(f"{count} {name}", "", rest)  # "Three Finger Jack"
        name = one
    return Named(titled(name) if name.islower() or name.isupper() else name, count, rest)


def introduces(label: str) -> bool:
    """Return whether a name follows this label, as one follows "Enemy"."""
    return bool(_INTRODUCTION.fullmatch(f"{label}:"))


def is_one(count: str) -> bool:
    return count == "1" or COUNTS.get(count.lower()) == 1


def singular(name: str) -> str:
    """Return "Cultist of the Deep" for "Cultists of the Deep"."""
    words = name.split(" ")
    ends = (at for at, word in enumerate(words) if at and (word in SMALL_WORDS or word[:1] in "(—–-"))
    at = next(ends, len(words)) - 1
    noun = words[at]
    for plural, single in _PLURALS:
        if noun.lower().endswith(plural):
            stem = noun[: -len(plural)]
            words[at] = stem + (single if stem or noun.islower() else single.title())
            break
    return " ".join(words)
