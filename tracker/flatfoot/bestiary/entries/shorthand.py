"""Puts a GM's shorthand into the words of a book, so that one parser reads both.

"Bite +4, 1d10+2, 2× Claw +4 (1d6)" becomes three entries, and "DC 12 CON or poisoned" a saving throw.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.text.prose import NUMBERS, titled
from flatfoot.bestiary.text.rules_text import CONDITIONS, DAMAGE_TYPE, DICE

_ABILITY = "Strength|Dexterity|Constitution|Intelligence|Wisdom|Charisma|Str|Dex|Con|Int|Wis|Cha"
_REACH = r"(?i:melee|ranged)(?: or (?i:ranged))?(?: (?i:weapon|spell))?(?: (?i:attack(?: roll)?))?"
# An attack bonus and then damage, however they are joined.
_FROM_THE_SIGN = (
    r"[-+](?<![\d)].)(?<!\d .)\d{1,2}\b(?!d\d)"
    r"(?: (?:to.)?hit\b(?! with spell| point)|(?! (?:bonus|to|AC|on|HP|hp|damage|dmg)\b)[^.+]{0,32}?\d?d\d"
    r"|(?<=it: [-+]\d)|(?<=ack [Bb]onus: [-+]\d)|(?<=it: [-+]\d\d)|(?<=ack [Bb]onus: [-+]\d\d))"
)
ROLL = rf"(?:(?:{_REACH}|(?i:to.hit|atk|attack(?: bonus)?))[:,.]? )?{_FROM_THE_SIGN}"
_BARE_DAMAGE = rf"(?<=[ (])(?=\d){DICE}(?: (?i:{DAMAGE_TYPE}))?(?: damage)?(?:\)|\.?$)"  # with no bonus
_NOT_NAME = (
    rf"(?:{DAMAGE_TYPE}|damage|dmg|plus|and|or|with|at|to|hit|reach|range|melee|ranged|attack|atk|weapon|spell|save|dc"
    r"|the|an?|it|he|she|they|each|then|on|if|bonus|gains?|adds?|has|deals?|for|ac|hp|speed|init|initiative)\b"
)
_AFTER_NAME = r"Melee|Ranged|[x×]\d|(?:at|for|is|are|has|have|gets?|gains?|deals?|adds?|grants?|gives?)\b"
_NAME = (
    rf"(?:(?P<times>[1-9]|(?i:two|three|four))(?: ?[x×] ?| ))?(?P<name>(?:\+\d )?(?!(?i:{_NOT_NAME}))"
    rf"[^\W\d][\w’'/-]{{1,24}}(?: (?!{_AFTER_NAME})[^\W\d][\w’'/-]{{0,24}}){{0,3}}?(?: \+\d(?=:| \(?\+))?)"
    r"(?: ?\(?[x×] ?(?P<after>[2-9])\)?| \((?P<before>[2-9])(?:[x×]| attacks)\))?"
    r"(?P<note> \((?!\d{1,2}d\d)[^()+]{1,40}\))?"
)
_NAMED_ATTACK = re.compile(rf"{_NAME}(?:[:.,]| [-–—])? ?(?P<open>\()?(?={ROLL}|{_BARE_DAMAGE})")
_NAMED_ENTRY = re.compile(
    r"(?!Hit|Miss|Damage|Dmg|Range|Reach|To.[Hh]it|Save|Fail|Success|Melee|Ranged|Attack|Effect|On |Type)"
    r"([A-Z][\w’'-]{1,24}(?: [A-Z][\w’'-]{1,24}){0,3}(?: \([^()]{1,40}\))?): "
)
_JOINT = re.compile(r"\([^()]{0,200}\)|(?P<joint>(?:[,;.]| [|/·•+–—-])(?: (?:or|and|OR))? | (?:or|and|OR) |(?<=\)) )")
_ROLL = re.compile(ROLL)
_ANY_ROLL = re.compile(_FROM_THE_SIGN)  # which is searched for far faster
_OPENS_WITH_ROLL = re.compile(rf"\(?{ROLL}")
_LIST_TITLE = re.compile(
    r"(?i)(?:(?:melee|ranged|main|primary|secondary|basic|weapon) )?(?:attacks?|actions?|weapons?|atk|melee|ranged)"
    r"(?: \d)?|note|multi-?attack|"
)
_BARE_BONUS = re.compile(
    r"^((?i:melee|ranged)[:,]? )?(?:1?d20 ?)?([-+]\d{1,2})\b(?: (?i:melee|ranged|atk|attack))?(?! (?:to.)?hit|d\d)"
)
_TIMES_A_TURN = re.compile(r"\b(twice|thrice|(?:two|three|four) times) (?:per|a|each) (?:turn|round)\b")
_BOOK = re.compile(r"Attack(?: Roll)?:")
_SAVE_AFTER_DC = re.compile(rf"\bDC:? ?(\d{{1,2}}) ({_ABILITY})\b(?! ?\(\w+\)| (?:sav|check|or (?:{_ABILITY})))", re.I)
_SAVE_BEFORE_DC = re.compile(rf"\b({_ABILITY})(?: save)?,? \(?DC:? ?(\d{{1,2}})\b\)?(?! sav| check)", re.IGNORECASE)
_LABELLED_FAILURE = re.compile(
    r"DC (\d{1,2}) ((?i:str|dex|con|int|wis|cha))\w{0,9} save[.,;] (?:On a fail|Fail)(?:ure)?: "
)
_CHECKED = re.compile(r"(?i)escape|check|break|burst|spell|cast")
_CONDITION = "|".join(CONDITIONS)
_OR_CONDITION = re.compile(rf"( save\)?,?) (?:or|vs\.?|against) (?=(?:knocked )?(?:{_CONDITION})\b)", re.IGNORECASE)
_DAMAGE_FIRST = re.compile(
    rf"(?P<damage>(?:\d{{1,3}} \()?{DICE}\)? (?i:{DAMAGE_TYPE})(?: damage)?)"
    r"(?P<between>[^.\d]{0,24}(?:\d{1,3}.?f[^.\d]{1,24})?"
    rf"[,;(] ?|\. )(?P<save>DC \d{{1,2}} (?i:{_ABILITY}) sav(?:e|ing throw))"
)
_HALF = re.compile(r"(?<=save)(?:,? \(?(?:for )?half\)?| halves)(?=[.,;)]|$)|(?<=[a-z])(?:, half| \(half\))(?=[.;)]|$)")
_SHAPE = re.compile(r"\b(\d{1,3})[- ]?(?:ft\.?|feet|')[- ](?=(?i:cone|line|cube|radius))")
_SLOTS = re.compile(
    r"(?im)^(?:• )?(?:level ([1-9])|([1-9])(?:st|nd|rd|th)(?:[ -]level)?)(?: spells)? \((\d)(?: slots?|/day)?\):"
)
_BULLETED_SPELLS = re.compile(
    rf"(?im)^(?:• )?({SPELL_LIST.pattern}) ?((?:\n• (?![^\n]{{0,30}}(?:slots?\)|will|day):).*){{1,60}})"
)
_CASTER = re.compile(r"(?<!save )\bDC:? ?(\d{1,2})\b|([-+]\d{1,2}) (?:to hit(?! with)|spell attack)")
_ORDINALS = ("1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 10)))


def has_attack(text: str) -> bool:
    return ("+" in text or "hit" in text) and bool(_ANY_ROLL.search(text))


def first_attack(text: str) -> int | None:
    """Return where the first attack roll starts."""
    found = _ROLL.search(text) if "+" in text else None
    return found.start() if found else None


def opens_with_attack(text: str) -> bool:
    """Return whether the text starts with an attack roll, or with the name of one."""
    return has_attack(text[:200]) and bool(_OPENS_WITH_ROLL.match(text) or _NAMED_ATTACK.match(text))


def is_bare_attack(text: str) -> bool:
    """Return whether the text is only a name and its damage, as "Slash 2d8+2" is."""
    return len(text) < 50 and text[:1].isupper() and bool(_NAMED_ATTACK.match(text))


def clauses(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each joint outside parentheses starts and ends."""
    return (found.span() for found in _JOINT.finditer(text) if found["joint"])


def opens_entry_at(text: str, at: int) -> bool:
    return bool(_NAMED_ATTACK.match(text, at) or _NAMED_ENTRY.match(text, at))


def spelled_out(passage: Passage) -> list[Passage]:
    """Return the entries that a passage holds, in a book's words. A book's own entry comes back as it is."""
    if _BOOK.search(passage.text, 0, 60):
        return [passage]
    if "asting" in passage.heading or passage.heading.startswith("Spells"):
        return [_with_spell_lists(passage)]
    entries = _split(passage) if has_attack(passage.text) or is_bare_attack(passage.text) else [passage]
    return [replace(entry, text=_with_saves(entry.text)) if "DC" in entry.text else entry for entry in entries]


def _split(passage: Passage) -> list[Passage]:
    text, title = passage.text, passage.heading.rstrip(".: ")
    listing = bool(_LIST_TITLE.fullmatch(title))
    if not listing and not _OPENS_WITH_ROLL.match(text):
        return [passage]
    if not listing:
        text = f"{title}: {text}" if _NAMED_ATTACK.match(f"{title}: {text}") else text
    first, _, below = text.partition("\n")
    cuts = [
        (end, start) for end, start in clauses(first) if opens_entry_at(first, start) and _starts_anew(first, start)
    ]
    pieces = zip([0, *(start for _, start in cuts)], [*(end for end, _ in cuts), len(first)], strict=True)
    kind = "action" if passage.kind == "trait" else passage.kind
    entries, routine = [], []
    for start, end in pieces:
        piece = first[start:end]
        if named := _NAMED_ATTACK.match(piece):
            name, times = _attack_name(named)
            times = NUMBERS[often[1].split()[0]] if (often := _TIMES_A_TURN.search(piece)) else times
            routine += [f"{times} {name} attacks"] if times > 1 else []
            rest = piece[named.end() :].replace(")", "", 1) if named["open"] and piece.count("(") == 1 else None
            entries.append(Passage(name + (named["note"] or ""), _with_roll(rest or piece[named.end() :]), kind))
        elif start and (other := _NAMED_ENTRY.match(piece)):
            entries.append(Passage(other[1], piece[other.end() :], kind))
        else:
            unnamed = "Attack" if title in ("", "Note") and has_attack(piece) else title or "Note"
            entries.append(Passage(unnamed, _with_roll(piece), kind))
    if below:
        entries[-1] = replace(entries[-1], text=f"{entries[-1].text}\n{below}")
    if routine and not any(entry.heading.startswith("Multi") for entry in entries):
        entries.insert(0, Passage("Multiattack", f"It makes {routine[0]}.", kind))
    return entries


def _starts_anew(text: str, at: int) -> bool:
    """Return whether a name starts another entry. In "1d6 piercing, poison 1d4" it only names more damage."""
    return text[at].isupper() or has_attack(text[at : at + 80])


def _attack_name(named: re.Match[str]) -> tuple[str, int]:
    count = named["times"] or named["after"] or named["before"] or "1"
    times = NUMBERS.get(count.lower()) or int(count)
    name = re.sub(r" attacks?$", "", named["name"]) if times > 1 else named["name"]
    name = re.sub(r"(?<=[^s])s$", "", name) if named["times"] and times > 1 else name
    return titled(name) if name.islower() else name, times


def _with_roll(text: str) -> str:
    text = text[1:].replace(")", "", 1) if text.startswith("(") and text.count("(") == 1 else text
    return _BARE_BONUS.sub(lambda bonus: f"{bonus[1] or ''}{bonus[2]} to hit", text)


def _with_saves(text: str) -> str:
    if "aving throw" in text.lower() or "Saving Throw" in text:
        return text

    def save(dc: str, ability: str, found: re.Match[str]) -> str:
        around = found.string[max(0, found.start() - 24) : found.end() + 12]
        closing = ")" if found[0].endswith(")") and "(" not in found[0] else ""
        return found[0] if _CHECKED.search(around) else f"DC {dc} {ability} save{closing}"

    text = _SAVE_AFTER_DC.sub(lambda found: save(found[1], found[2], found), text)
    text = _SAVE_BEFORE_DC.sub(lambda found: save(found[2], found[1], found), text)
    if labelled := _LABELLED_FAILURE.search(text):
        ability = next(name for name in _ABILITY.split("|") if name.lower().startswith(labelled[2].lower()))
        rest = re.sub(r"(?<=Success: )half(?: damage)?\b", "Half damage", text[labelled.end() :])
        return f"{text[: labelled.start()]}{ability} Saving Throw: DC {labelled[1]}. Failure: {rest}"
    text = _SHAPE.sub(r"\1-foot ", _HALF.sub(", half on a success", _OR_CONDITION.sub(r"\1 or be ", text)))
    first = None if has_attack(text) else _DAMAGE_FIRST.search(text)
    if not first:
        return text
    between = first["between"].strip(" ,;(.")
    after = text[first.end() :].replace(")", "", 1) if "(" in first["between"] else text[first.end() :]
    return f"{text[: first.start()]}{between}{', ' if between else ''}{first['save']}, {first['damage']}{after}"


def _with_spell_lists(passage: Passage) -> Passage:
    """Return a caster's entry with "1st (4):" as a book has it, and the DC and bonus of its heading in its text."""
    text = _SLOTS.sub(lambda row: f"{_ORDINALS[int(row[1] or row[2]) - 1]} level ({row[3]} slots):", passage.text)
    text = re.sub(r"(?i)\bCantrips(?: known| \(\d[\w ]{0,8}\)| \(at.will\))?:", "Cantrips (at will):", text)
    text = _BULLETED_SPELLS.sub(_as_one_list, text)
    text = re.sub(r"(?<=\d to hit)(?=[.,;)]|$)", " with spell attacks", text, count=1)
    heading, _, note = passage.heading.partition(" (")
    if "spell save DC" in (text := text.replace("Spell save DC", "spell save DC")):
        return replace(passage, text=text)
    numbers = [
        f"spell save DC {found[1]}" if found[1] else f"{found[2]} to hit with spell attacks"
        for found in _CASTER.finditer(f"{note} {text.partition(chr(10))[0]}".replace("save DC", "DC"))
    ]
    heading = "Spellcasting" if heading.rstrip(".:") == "Spells" else heading if numbers else passage.heading
    return replace(passage, heading=heading, text=f"It casts with {', '.join(numbers)}. {text}" if numbers else text)


def _as_one_list(spells: re.Match[str]) -> str:
    """Return a list of bullets as one line of names, over those bullets that say more than the name."""
    bullets = spells.group(spells.re.groups).split("\n• ")[1:]
    names = [re.split(r" [-–—] |: | \(", bullet)[0] for bullet in bullets]
    described = (f"\n• {bullet}" for bullet, name in zip(bullets, names, strict=True) if bullet != name)
    return f"{spells[1]} {', '.join(names)}{''.join(described)}"
