"""Reads one marked block: each of its lines is a fact, an entry, more of an entry, or text that stays with it."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.building import NO_AC, Passage
from flatfoot.bestiary.checks.check_header import original_text
from flatfoot.bestiary.entries.shorthand import (
    clauses,
    has_attack,
    is_bare_attack,
    opens_entry_at,
    opens_with_attack,
    spelled_out,
)
from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.parse5e.block_body import read_body, with_actions_marked
from flatfoot.bestiary.parse5e.block_header import KIND, LABEL, SIZE, SURELY_TYPE, TYPE_LINE, read_header
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.restore_lines import restored_lines
from flatfoot.bestiary.parse5e.sheet_facts import SheetFacts
from flatfoot.bestiary.readers.common.derived_creatures import BaseCreatures, is_bundled
from flatfoot.bestiary.readers.common.markup import class_named, plain_paragraphs, with_note
from flatfoot.bestiary.readers.documents.block_names import is_generic
from flatfoot.bestiary.readers.documents.document_lines import BOLD, Line, plain_words
from flatfoot.bestiary.readers.documents.fact_labels import (
    AC,
    HP,
    Fact,
    fact_in,
    in_book_order,
    is_fact_as_heading,
    section_of,
)
from flatfoot.bestiary.readers.documents.find_marked import MarkedBlock
from flatfoot.bestiary.readers.sheets.sheet_entries import class_levels
from flatfoot.bestiary.text.prose import ends_sentence, is_title
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.refusal import quoted

_ITALIC = re.compile(
    r"([*_])(?=[A-Z])(?!Hit|Miss|Melee|Ranged|Fail|Succ|Trigger|Response|\w+ Sav)([^*_]{1,80}?)(?:[.:]\1|\1[.:]) "
)
_PLAIN_NAME = re.compile(r"([A-Z][\w’'/ -]{1,40}?(?: \([^()]{1,60}\))?)(?::| [–—-]|(?P<stop>\.)) ")
_OF_AN_ATTACK = re.compile(
    r"(?i)(?:on )?(?:hit|miss)|to.hit|attack (?:bonus|roll)|damage(?: type)?|dmg|range|reach|effect|save|target|failure"
    r"|success|trigger|response|(?:melee|ranged)(?: or ranged)? (?:weapon |spell )?attack(?: roll)?|\w+ saving throw"
)
_LORE_TITLE = re.compile(
    r"(?i)(?:\w{1,12} )?(?:tactics?|strategy|description|appearance|personality|treasure|loot|role|notes?|motivations?"
    r"|goals?|behaviou?r|background|backstory|history|lore|equipment|inventory|habitat|environment|source|location|voice"
    r"|ideals?|bonds?|flaws?|secrets?|quotes?|rewards?|development|morale|roleplay\w{0,3}|current hp|temp\w{0,5} hp|age"
    r"|hit dice|death saves|proficiencies|tools|breakdown|difficulty|scaling|terrain)"
)
_SPELL_TITLE = re.compile(r"(?i)(?:• )?(?:cantrips?|at.will|\d/day|level \d|\d(?:st|nd|rd|th))\b[^:]{0,30}:")
_RULES = re.compile(
    r"\dd\d|\bDC\b|(?i:damage|saving throw|\bsaves?\b|target|hit points?|\bfeet\b|\bft\b|action|\bturns?\b|attack"
    r"|advantage|spell|\bhp\b|resist|immun)|\bAC\b"
)
_HARM = re.compile(r"\dd\d{1,2}\b[^.]{0,30}\b(?:damage|dmg)\b|\bDC ?\d{1,2}\b[^.]{0,60}\dd\d|\dd\d\S{0,4} DC")
_SAVE = re.compile(r"(?i)recharge|\bDC ?\d[^.]{0,80}\dd\d|\dd\d[^.]{0,60}\bDC ?\d")
_PASSIVE = re.compile(r"(?i)\b(?:when(?:ever)?|if|while|starts?|ends?|dies|death|aura|touch(?:es)?)\b")
_AFTER_NUMBER = re.compile(r"(?:AC|HP|CR|Init\w{0,6}):? ?[-+]?[\d/]{1,7}(?: ?\([^()]{0,80}\))?(?: each| apiece)?$")
_MORE_OF_IT = re.compile(r"(?i)armou?r|shield|mail|leather|plate|hide|^\(?[\d~]|^\w{1,12} \d{1,5}\b")
_RUN_ON = re.compile(r"(?:(?<=\d)|(?<=ft)|(?<=each)) (?=[A-Z])")
_TYPE = re.compile(rf"{SIZE} (?:\w{{1,12}} ){{0,2}}{KIND}")
_ROLLS = re.compile(r"[-+−]\d|\dd\d|DC")
_MULTIATTACK = re.compile(r"(?i)multi-?attack")
_RATING = re.compile(r"\bCR:? ?[\d/½¼⅛]{1,3}")
_CLASSED = re.compile(r"\b(\d{1,2})\b")
_HIT_DICE = re.compile(r" ?\bHit Dice:? \d{0,2}d\d{1,2}\b(?! ?[-+])")
_LONGEST_SUBTITLE = 60
_ROOM = re.compile(
    r"(?i)\b(?:encounter|combat|fight|battle|ambush|room|area|scene|chapter|session|act|part|phase|wave|round)\b|^[A-Z]?\d"
)
_BASED_ON = re.compile(
    r"(?i:stat ?block|stats|base(?:d on)?|uses?|as)(?: the| an?)?:? (?=([A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){0,2}))"
    r"|(?i:uses?|as)(?: the| an?)? ([a-z]{3,20}(?: [a-z]{3,20}){0,2}?) (?:stat|game stat)"
)
_PLAYED = re.compile(r"(?i)\b(?:party|players?|pcs?|characters?|pre-?gens?|heroes)\b")
_NOT_PLAYED = re.compile(r"(?i)\bnpcs?\b|non-player|villain|monster|enem|boss")


_SRD = BaseCreatures({}, lambda record, bases: Printed(name=record.text))


class _Entry(Struct):
    heading: str
    kind: Kind
    lines: list[str]
    book: bool = False  # it is named as a book does it, so it is a rule whatever it says
    listing: bool = False  # a list of spells is open in it


def read_marked(block: MarkedBlock, file_name: str, *, alone: bool) -> Printed:
    """Return the block's fields. Only a document's one block, or one that names its player, is a character."""
    reader = _BlockReader(block)
    printed = read_header(block.named.name or file_name, reader.type_line, [*reader.scores, *reader.header])
    passages, legendary, lore = reader.passages(printed.name)
    sheet = reader.sheet
    described = f"{sheet.get('class', '')} {sheet.get('level', '')}"
    level = sum(map(int, re.findall(r"\b\d{1,2}(?!\d)", sheet.get("class", "")))) or sheet.get("level")
    place = f"{file_name} {block.under} {block.title.text}".replace("_", " ")
    played = "player" in sheet or ((alone or _PLAYED.search(place)) and not _NOT_PLAYED.search(place))
    character = bool(played and level and class_named(described) and not printed.cr)
    printed = replace(
        printed,
        character=character,
        class_name=class_named(described) if character else None,
        level=level if character else None,
        sheet=_sheet_facts(sheet.get("class", "")) if character else None,
        ac=with_note(str(printed.ac), "" if "(" in str(printed.ac) else sheet.get("armor", "")) if printed.ac else None,
        xp=None if character else sheet.get("xp"),
        perception=sheet.get("perception"),
        passages=passages,
        legendary=legendary,
        lore="\n".join(lore),
        unread=[*printed.unread, *([] if printed.ac else [NO_AC]), *_doubts(block, printed, lore)],
        original=original_text([], [reader.type_line, *reader.header, *reader.scores], reader.body),
    )
    if any(entry.kind != "trait" and _ROLLS.search(entry.text) for entry in passages):
        return printed
    bases = (
        found[1] or found[2]
        for line in block.lines[max(0, block.ac - 4) : block.ac + 4]
        for found in _BASED_ON.finditer(line.words)
    )
    if base := next(filter(is_bundled, bases), ""):
        traits = [entry for entry in _SRD.onto(base, Printed(name="")).passages if entry.kind == "trait"]
        return _SRD.onto(base, replace(printed, passages=[*traits, *passages]))
    return replace(printed, unread=[*printed.unread, "No attack was found."])


def _sheet_facts(classes: str) -> SheetFacts:
    """Return the levels and subclasses in words such as "Cleric (Life Domain) 3 / Bard 2"."""
    parts = re.split(r"[/,]", re.sub(r"\([^()]{0,80}\)", "", classes))
    levels = class_levels((part, int(level[1])) for part in parts if (level := _CLASSED.search(part)))
    return SheetFacts(levels=levels, subclasses=re.findall(r"\(([^()]{1,80})\)", classes))


def _doubts(block: MarkedBlock, printed: Printed, lore: list[str]) -> Iterator[str]:
    if not block.named.name:
        yield "No name was found for it."
    elif block.lead == "heading" and not printed.size and _ROOM.search(block.named.name):
        yield f"The heading {quoted(block.named.name)} was taken as its name."
    if re.match(r"\d\b", str(printed.ac)) and not (printed.cr or printed.size):
        yield "Its AC was taken as 5e's. If it is a descending one, give it hit dice, such as “HD 2”."
    for text in lore:
        if has_attack(text) or _HARM.search(text) or (AC.search(text) and HP.search(text)):
            yield f"{quoted(text)} is kept as text, and its numbers were not read."


class _BlockReader:
    def __init__(self, block: MarkedBlock) -> None:
        self.type_line = ""
        self.header: list[str] = []
        self.scores: list[str] = []
        self.sheet: dict[str, str] = {}
        self.body: list[str] = []  # the text of the entries, to check them against
        self._lore: list[str] = []
        self._entries: list[_Entry] = []
        self._open: _Entry | None = None
        self._kind: Kind = "trait"
        self._section_level = self._heading_level = 0
        self._sectioned = self._aside = self._after_fact = False
        self._framed = block.title.quoted or block.title.depth > 0
        self._labels: set[str | None] = set()
        if block.named.rest:
            self._above(Line(0, block.named.rest))
        for at, line in enumerate(block.lines):
            if at < block.ac:
                self._above(line)
            else:
                self._below(line, first=at == block.ac)

    def passages(self, name: str) -> tuple[list[Passage], str, list[str]]:
        """Return the entries, the number of legendary actions and the lore."""
        passages, legendary, lore = [], "", list(self._lore)
        for entry in self._entries:
            text = plain_paragraphs("\n".join(entry.lines).replace("::", " ")).lstrip(":–— ").removeprefix("- ")
            if entry.heading and not text and entry.kind == "trait":
                lore.append(entry.heading)
            elif entry.heading:
                ruled = entry.book or _RULES.search(text) or has_attack(text) or _MULTIATTACK.match(entry.heading)
                if ruled or entry.kind != "trait" or self._sectioned:
                    passages.append(Passage(entry.heading, text, entry.kind))
                else:
                    lore.append(f"{entry.heading.rstrip(':.')}: {text}")
            elif entry.kind == "lair":
                passages.append(Passage("Lair Actions", text, entry.kind))
            else:  # a paste with no bold type, where wording must tell the entries apart
                title = [] if entry.kind == "trait" else [_TITLES[entry.kind]]
                lines = restored_lines("\n".join(map(plain_words, entry.lines)))
                body = read_body(name, [*title, *lines])
                notes = [one for one in body.passages if one.heading == "Note" and one.kind == "trait"]
                passages += (one for one in body.passages if one not in notes)
                lore += filter(None, (*(one.text for one in notes), body.lore))
                legendary = legendary or body.legendary
        if (
            self.type_line
            and not self._sectioned
            and all(entry.book or entry.kind != "trait" for entry in self._entries)
        ):
            passages = with_actions_marked(passages)  # a book's block that has lost its titles keeps its order
        entries = [self._placed(entry) for passage in passages for entry in spelled_out(passage)]
        return with_actions_marked(entries) if self._book(entries) else entries, legendary, lore

    def _book(self, entries: list[Passage]) -> bool:
        return self._sectioned or any("Attack" in entry.text[:40] for entry in entries)

    def _placed(self, passage: Passage) -> Passage:
        """Return the entry as an action if it acts. Notes list traits and actions together, in any order."""
        text = f"{passage.heading} {passage.text}"
        if passage.kind == "trait" and (note := re.search(r"(?i)\((bonus|reaction)(?: action)?\b", passage.heading)):
            return replace(passage, kind="bonus" if note[1].lower() == "bonus" else "reaction")
        acts = opens_with_attack(passage.text) or _MULTIATTACK.match(passage.heading)
        saves = not self._sectioned and _SAVE.search(text) and not _PASSIVE.search(text)
        return replace(passage, kind="action") if passage.kind == "trait" and (acts or saves) else passage

    def _above(self, line: Line) -> None:
        """Read a line between the name and the AC."""
        words = line.words
        if not self.type_line and (SURELY_TYPE.match(words) or (TYPE_LINE.match(words) and len(words) < 100)):
            self._take_type(words)
        elif fact := None if line.heading else fact_in(line.text):
            self._take_fact(fact, line)
        elif not self.type_line and len(words) < 100 and (typed := _TYPE.search(words)):
            self._take_type(words[typed.start() :])
        elif not is_generic(words):
            self._lore.append(words)
            if len(words) < _LONGEST_SUBTITLE and (rating := _RATING.search(words)):
                self.header.append(rating[0])
            elif not line.number and (classed := _CLASSED.search(words)) and class_named(words):
                self.sheet["class"] = f"{class_named(words)} {classed[1]}"

    def _take_type(self, words: str) -> None:
        label = next((found for found in LABEL.finditer(words) if re.search(r"\d", words[found.end() :])), None)
        self.type_line = words[: label.start() if label else None].strip(" ,;(–—·•-")
        self.header += [words[label.start() :]] if label else []

    def _below(self, line: Line, *, first: bool) -> None:
        after_fact, self._after_fact = self._after_fact, False
        line = replace(line, heading=0) if not self._entries and is_fact_as_heading(line) else line
        fact = None if line.heading else fact_in(line.text)
        if first and not fact and _TYPE.match(line.words):
            self._take_type(line.words)
        elif first:
            self._take_fact(fact if fact and fact.field == "header" else Fact("header", line.words), line)
        elif kind := section_of(line.text):
            self._kind, self._open, self._aside, self._section_level = kind, None, False, line.heading
            self._sectioned = self._sectioned or kind == "action"
        elif line.heading:
            self._take_heading(line)
        elif fact and self._is_new(fact, line):
            self._take_fact(fact, line)
        elif after_fact and not line.gap and not line.bullet and self._wraps(line):
            self.header.append(line.words)
            self._after_fact = True
        elif not self.type_line and not self._entries and SURELY_TYPE.match(line.words):
            self._take_type(line.words)
        else:
            self._take_text(line)

    def _wraps(self, line: Line) -> bool:
        return (
            bool(self.header)
            and (self.header[-1].endswith((",", ";", ":")) or line.text[0].islower())
            and not (has_attack(line.text) or BOLD.match(line.text))
        )

    def _is_new(self, fact: Fact, line: Line) -> bool:
        """Return whether a fact is the block's own. Among the entries, it must be plainly labelled and new."""
        if fact.field == "scores":
            return len(re.findall(r"(?<![-+−–\d])\d{1,2}\b", " ".join(self.scores))) < 6 or (
                line.row and not line.gap and not self._entries and not self._aside
            )
        if fact.field != "header":
            return fact.field not in self.sheet and fact.field != "name"
        label = LABEL.match(fact.text)
        wrapped = self._open is not None and not (line.bullet or line.gap or BOLD.match(line.text))
        wrapped = wrapped and not re.match(r"\w{2,12}: \d", line.text)
        nested = self._open is not None and line.indent > 1
        return bool(label and label.lastgroup not in self._labels and not wrapped and not nested)

    def _take_fact(self, fact: Fact, line: Line) -> None:
        if fact.field == "scores":
            self.scores.append(f"Stats {fact.text}" if fact.text[0].isdecimal() and not self.scores else fact.text)
            return
        text, rest = _split_facts(fact.text) if fact.field == "header" else (fact.text, "")
        if fact.field == "header":
            self.header.append(_HIT_DICE.sub("", text))
            self._lore += (dice.strip() for dice in _HIT_DICE.findall(text))
            self._labels |= {label.lastgroup for label in LABEL.finditer(text)}
            self._after_fact = True
        elif len(pieces := re.split(r" \| | [·•] ", line.text)) > 1:
            for piece in pieces:
                self._above(replace(line, text=piece))
        else:
            self.sheet.setdefault(fact.field, text)
            self._lore += [line.words] if fact.field in ("class", "level", "player") else []
        self._open = None
        for piece in restored_lines(rest) if "Attack:" in rest or "Attack Roll:" in rest else filter(None, [rest]):
            self._below(Line(line.number, piece, bullet=True), first=False)

    def _take_heading(self, line: Line) -> None:
        words = line.words
        if self._open and "pell" in self._open.heading and re.search(r"(?i)spell|cantrip|level", words):
            self._open.lines += ["", f"{words}:"]
            self._open.listing = True
            return
        if (self._section_level and line.heading > self._section_level) or "pellcasting" in words or words == "Spells":
            self._begin(words, "", book=True)
            self._aside = False
            return
        self._open, self._kind, self._section_level = None, "trait", 0
        if not (self._aside and line.heading > self._heading_level > 0) or "stat" in words.lower():
            self._heading_level = line.heading
            self._aside = not re.search(r"(?i)abilit|feature|trait|combat|stat|special\b|power", words)
        self._lore += [words] if self._aside else []

    def _take_text(self, line: Line) -> None:
        opened = self._open
        name, rest, book = _entry_name(line, jotted=bool(opened and opened.heading and not opened.book))
        title = name.rstrip(":. ")
        if opened and (_SPELL_TITLE.match(line.words) or SPELL_LIST.match(line.words)):
            opened.lines += ["", line.text]
            opened.listing = line.words.endswith(":")
        elif opened and "pell" in opened.heading and not book and ((opened.listing and line.bullet) or "pell" in title):
            opened.lines += ["", f"- {line.text}" if line.bullet else line.text]
        elif opened and opened.heading and not book and _OF_AN_ATTACK.fullmatch(title) and not opens_with_attack(rest):
            opened.lines.append(f"{line.words.rstrip('.')}.")
        elif (self._aside and not opens_with_attack(line.words)) or (not book and _LORE_TITLE.fullmatch(title)):
            self._lore.append(line.words)
            self._open, self._aside = None, self._aside or not rest
        elif name:
            self._begin(name, rest, book=book)
        elif _is_jotted_attack(line.words) and (line.bullet or not opened or _is_whole(opened)):
            self._begin("Note", line.words)
        elif opened and self._continues(opened, line):
            opened.lines += [""] if line.gap else []
            opened.lines.append(f"- {line.text}" if line.bullet else line.text)
            self.body.append(line.text)
        elif (self._entries and not opened and self._kind == "trait") or (opened and opened.heading):
            self._lore.append(line.words)
            self._open = None
        else:
            self._begin("", line.text)

    def _continues(self, entry: _Entry, line: Line) -> bool:
        if not entry.heading or not any(entry.lines):
            return True
        if (line.ruled and not self._framed) or (is_bare_attack(entry.lines[-1]) and not line.bullet):
            return False
        if line.bullet:
            return entry.book or line.indent > 1 or bool(_RULES.search(line.text) and self._sectioned)
        return not line.gap or self._framed or bool(entry.book and _RULES.search(line.text))

    def _begin(self, heading: str, text: str, *, book: bool = False) -> None:
        self._open = _Entry(heading, self._kind, [text], book)
        self._entries.append(self._open)
        self.body.append(f"{heading} {text}")


_TITLES = {"action": "Actions", "bonus": "Bonus Actions", "reaction": "Reactions", "legendary": "Legendary Actions"}


def _is_jotted_attack(words: str) -> bool:
    return (opens_with_attack(words) or is_bare_attack(words)) and not re.search(r"Attack(?: Roll)?:", words)


def _is_whole(entry: _Entry) -> bool:
    return bool(entry.heading) and (ends_sentence(entry.lines[-1]) or has_attack(entry.lines[-1]) or not entry.book)


def _entry_name(line: Line, *, jotted: bool) -> tuple[str, str, bool]:
    """Return the name that opens a line, the rest of the line, and whether the name is set as a book sets it."""
    text = line.text
    if bold := BOLD.match(text):
        name, rest = plain_words(bold[1]), text[bold.end() :].strip()
        if note := re.match(r"[*_]?(\([^()+]{1,60}\))[*_]?[.:]? ?", rest):
            name, rest = f"{name.rstrip('.:')} {note[1]}", rest[note.end() :]
        return name, rest.removeprefix("* ").removeprefix("_ "), "." in bold[0][-5:] or text.startswith("***")
    if italic := _ITALIC.match(text):
        return italic[2], text[italic.end() :], True
    plain = _PLAIN_NAME.match(line.words)
    if (
        plain
        and (line.bullet or jotted or _is_jotted_attack(line.words))
        and (is_title(plain[1].partition(" (")[0]) or not plain["stop"])
    ):
        return plain[1], line.words[plain.end() :], False
    return "", text, False


def _split_facts(text: str) -> tuple[str, str]:
    """Split a line such as "AC 13, HP 17 each. Bite +4, 1d10+2. CR 1" into its facts and the rest."""
    if len(text) < 16 or not re.search(r"AC|HP|CR|Speed", text):
        return text, ""
    text = in_book_order(text)
    if text.count(")") > text.count("("):  # it all stood in parentheses after the name
        inside, _, after = text.rpartition(")") if text.count("(") == 0 else _at_unmatched(text)
        text = f"{inside}. {after.strip(' ,.:;')}".strip()
    joints = sorted({*clauses(text), *(found.span() for found in _RUN_ON.finditer(text))})
    facts, rest = [""], [""]
    current, at = facts if LABEL.match(text) else rest, 0
    for end, start in joints:
        if end < at or text.count("(", at, end) > text.count(")", at, end):
            continue
        current[-1] += text[at:end]
        label, piece = LABEL.match(text, start), text[start : start + 40]
        numeric = (
            label and label.lastgroup in ("ac", "hp", "cr", "speed", "initiative") and re.search(r"\d", piece[:18])
        )
        if label and (current is facts or (numeric and label[0].rstrip(": ") not in " ".join(facts))):
            current = facts
            current.append("")
        elif current is facts and (
            opens_entry_at(text, start)
            or opens_with_attack(text[start : start + 200])
            or (text[end] == "." and not text.endswith("ft", 0, end) and piece[:1].isupper())
            or (_AFTER_NUMBER.search(facts[-1]) and not _MORE_OF_IT.search(re.split("[,;.]", piece)[0]))
        ):
            current = rest
            current.append("")
        else:
            current[-1] += text[end:start]
        at = start
    current[-1] += text[at:]
    return " ".join(facts), ". ".join(filter(None, rest))


def _at_unmatched(text: str) -> tuple[str, str, str]:
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return text[:at], ")", text[at + 1 :]
    return text, "", ""
