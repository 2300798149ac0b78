"""Tells where an entry of a 5e stat block starts. No bold type survives in plain text, so wording decides."""

import re
from itertools import accumulate
from typing import NamedTuple

from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.text.prose import SMALL_WORDS, ends_sentence, is_title, unwrapped
from flatfoot.rules.creatures.action import Kind

SECTIONS: dict[str, Kind] = {
    "traits": "trait",
    "features": "trait",
    "special traits": "trait",
    "special abilities": "trait",
    "special features": "trait",
    "actions": "action",
    "action": "action",
    "attacks": "action",
    "bonus actions": "bonus",
    "bonus action": "bonus",
    "reactions": "reaction",
    "reaction": "reaction",
    "legendary actions": "legendary",
    "mythic actions": "legendary",
    "lair actions": "lair",
}
ATTACK = (
    r"(?:(?:Mel+e+|Range[de]?)(?: \w{1,8}){0,3} [Aa]ttack"
    r"|(?:(?:Melee|Ranged)[:,]? )?\(?[-+]\d{1,2} to hit(?! with spell)"
    r"|\+\d{1,2}[,;]? \(?\d{1,2}d\d)"
)
NOTE = r"(?: ?\([^()]{1,120}\)){0,2}"
TITLE = rf"[A-Z][\w’'/-]{{1,24}}(?: (?:(?:{'|'.join(sorted(SMALL_WORDS))}) ){{0,2}}[A-Z][\w’'/-]{{1,24}}){{0,5}}"

_OPENERS = "An?|The|It|Its|If|He|She|They|His|Her|Their|This|That|These|Each|On|In|At|When|While|See|No|Half|You|One"
_PHRASE = rf"(?!(?:{_OPENERS})\b)[A-Z][a-z’'-]{{2,20}}(?: [a-z’'-]{{2,20}}){{1,2}}"  # a name with only one capital
_NAME = rf"(?:{TITLE}|{_PHRASE})(?: \+ ?\d(?=[.:]))?"
_IN_ENTRY = (
    r"(?:Weapon |Spell )?Attack(?: Roll)?:"
    r"|(?:Hit|Miss|(?:\w{1,12} )?Failure|Success|Trigger|Response|To Hit|Legendary Action Uses)\b"
)
_ROLL = re.compile(rf"{ATTACK}|\w{{1,12}} Saving Throw:")
_DOTTED = re.compile(r"(([^\W\d_][^.:;!?()]{0,60}?)(?: ?\([^()]{1,120}\)){0,2})[.!](?: |$)")
_LIMITED = r"\((?:Recharge|Cost|\d{1,2}/)[^()]{0,60}\)"
_RUN_ON = re.compile(
    rf"(?<=[a-z)”\]][.;] )(?=[A-Z])(?!{_IN_ENTRY}|Melee|Ranged)"
    rf"(?={_NAME}{NOTE}[.:]? {ATTACK}|(?<=; ){TITLE}: |(?<=\. ){TITLE}(?:{NOTE}\. [A-Z]| ?{_LIMITED}[.:]))"
    rf"|(?<=[^\d–-] )(?=(?i:{re.sub(r'[?]P<[a-z]+>', '?:', SPELL_LIST.pattern)}))"
)
# A list of spells has no full stop. Where its names have capitals too, only a roll shows that an entry has begun.
_AFTER_SPELLS = re.compile(
    rf"(?<= )(?!of |with |and |from )([a-z][\w’'/-]{{0,20}}[*)]?) (?={TITLE}{NOTE}\. [A-Z])"
    rf"|(?<=[\w)]) (?=(?:[A-Z]\w{{1,20}} )?[A-Z]\w{{1,20}}{NOTE}\. (?:{_ROLL.pattern}))"
)
_INLINE_BULLET = re.compile(rf"\. [-•] (?={TITLE}{NOTE}[.:] [A-Z+])")
_NEXT_COLON = re.compile(rf"(?<=[a-z)]\. )(?!{_IN_ENTRY}|Melee|Ranged|At |Cantrips|\w+ Saving)(?={TITLE}{NOTE}: \w)")
_STRAY_STOP = re.compile(rf"^( ?{TITLE})\. (?={_LIMITED})")
_MARKED = re.compile(rf" ?(?!{_IN_ENTRY})({_NAME}{NOTE})(?:(:| [–—-](?= )|(?<=\))(?= [A-Z])) ?|$)")
_UNMARKED = re.compile(
    rf" ?(?!{_IN_ENTRY})((?=[A-Z])[^.:()]{{2,40}}?{NOTE}),? (?={ATTACK}|\d{{1,2}}d\d{{1,2}}\S{{0,3}} damage\.?$)"
)
_BEFORE_ATTACK = re.compile(rf"(?!(?:{_OPENERS})\b)([^.:]{{1,90}})\. (?={ATTACK})")
_LOWER_CASE = re.compile(rf"([a-z]{{3,20}}(?: [a-z]{{2,20}}){{0,2}}{NOTE})[.:] (?={ATTACK})")
_SURELY_NAME = re.compile(f"(?i:multi.?attack)|{_LIMITED}")
_PROSE = re.compile(rf"(?:{_OPENERS}|[A-Z]\w{{1,20}} (?:can|has|is))(?: \S{{1,30}}){{5}}")


class _UndottedName(NamedTuple):
    """An entry's name that does not end in a full stop."""

    name: str
    mark: str  # what ends it instead
    rest: str  # what follows on its line
    text: str  # `rest`, or else the next line


def section(line: str) -> Kind | None:
    return SECTIONS.get(line.lower().removesuffix(":")) if line[:1].isupper() else None


def with_regular_headings(lines: list[str]) -> list[str]:
    """Return the lines with each entry starting a line, and a full stop after its name.

    Pastes also run entries on, and end a name with a colon, a dash or the line. Such a mark counts throughout a block
    once an attack has it, or if no name has a full stop. A colon also counts in a section where none has.
    """
    lines = [piece for line in lines for piece in _split_run_on(_STRAY_STOP.sub(r"\1 ", line))]
    marked = [_undotted_name(lines, at) for at in range(len(lines))]
    usual = {found.mark for found in marked if found and _ROLL.match(found.text)}
    plain = [line.strip() for line in lines]
    parts = list(accumulate(section(line) is not None for line in plain))
    dotted = {parts[at] for at in range(len(lines)) if heading(plain, at)} if any(marked) else set()
    for at, found in enumerate(marked):
        if not found:
            continue
        first = not at or section(plain[at - 1])
        trusted = (
            found.mark in usual or not dotted or (found.mark == ":" and (usual or first or parts[at] not in dotted))
        )
        if trusted or _SURELY_NAME.search(found.name):
            lines[at] = f"{found.name}. {found.rest}".rstrip()
    return lines


def heading(lines: list[str], at: int) -> tuple[str, bool] | None:
    """Return the heading that starts this line, and whether a roll follows it, which proves that it is one."""
    if not lines[at][0].isupper():
        return None
    text = unwrapped(line[:300] for line in lines[at : at + 3])
    found, before = _DOTTED.match(text), lines[at - 1] if at else "."
    if not found or len(found[2]) > len(lines[at]) or found.end() == len(text):
        odd = _BEFORE_ATTACK.match(lines[at]) if _could_end_entry(before) else None
        return (odd[1], True) if odd else None
    rest = text[found.end() :]
    if is_title(found[2]) and before.endswith(" damage"):
        return found[1], True  # the entry above has lost its full stop
    stopped = ends_sentence(before) or not before[-1].isalpha() or section(before) is not None
    rolls = bool(_ROLL.match(rest)) and found[2].count(" ") < 5
    attacks = rolls and bool(re.match(ATTACK, rest))
    if is_title(found[2]):
        return found[1], rolls and (stopped or attacks)
    phrase = re.fullmatch(_PHRASE, found[2]) and found.end() < len(lines[at])
    return (found[1], attacks) if stopped and (attacks or phrase) else None


def opens_entry(lines: list[str], at: int) -> bool:
    """Return whether an entry or a section starts at this line.

    A name without a full stop could be a fact's label, so prose must follow it.
    """
    if section(lines[at]) or heading(lines, at):
        return True
    found = _undotted_name(lines[at : at + 2], 0) if lines[at - 1][-1].isdigit() else _undotted_name(lines, at)
    return bool(found and (_ROLL.match(found.text) or _PROSE.match(found.text)))


def _split_run_on(line: str) -> list[str]:
    line = _INLINE_BULLET.sub(". ", line)
    parts = _NEXT_COLON.split(line) if (first := _MARKED.match(line)) and first[2] == ":" else [line]
    pieces = [piece.rstrip() for part in parts for piece in _RUN_ON.split(part) if piece.strip()]
    listed = (_AFTER_SPELLS.sub("\\1\n", piece, count=1) if SPELL_LIST.match(piece) else piece for piece in pieces)
    return [part for piece in listed for part in piece.split("\n")]


def _undotted_name(lines: list[str], at: int) -> _UndottedName | None:
    line, following = lines[at].strip(), "".join(lines[at + 1 : at + 2]).strip()
    if _ROLL.match(line) or SPELL_LIST.match(line) or section(line):
        return None
    stopped = not at or _could_end_entry(lines[at - 1].strip())
    unmarked = _UNMARKED.match(line)
    if not (unmarked and is_title(unmarked[1]) and not heading([line], 0)):
        unmarked = _LOWER_CASE.match(line) if stopped else None
    if unmarked:
        return _UndottedName(
            unmarked[1][0].upper() + unmarked[1][1:], " ", line[unmarked.end() :], line[unmarked.end() :]
        )
    if not (found := _MARKED.match(line)):
        return None
    rest = line[found.end() :]
    rolls = _ROLL.match(rest or following)
    caption = not (rest or rolls) and (not following or section(following) or heading([following, "."], 0))
    if caption or not (stopped or rolls or (rest and _SURELY_NAME.search(found[1]))):
        return None
    mark = found[2] or (" " if rest else "")
    return _UndottedName(found[1], mark, rest, rest or following)


def _could_end_entry(line: str) -> bool:
    """Return whether an entry could end with this line."""
    if SPELL_LIST.match(line):
        return line[-1] not in ",:"
    return ends_sentence(line) or line.endswith((":", " damage")) or section(line) is not None
