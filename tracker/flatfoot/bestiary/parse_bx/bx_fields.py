"""Cuts the text of one old-school stat line at its labels. Commas will not do, since they also occur within fields."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flatfoot.bestiary.building import NO_AC
from flatfoot.bestiary.parse_bx.builder_bx import HIT_DICE, StatLine
from flatfoot.bestiary.parse_bx.bx_shorthand import MAGIC_WEAPON
from flatfoot.rules.refusal import quoted

REMARK = "remark"  # the field of labels that are only kept as text

_NUMBER = r"[-+–−(\[]?[\d½¼]"
_WORDS = r"(?<=[A-Za-z.] )\S|\d"
# The spellings of each label, in any case, and what must follow it when it has no colon.
_LABELS = {
    "ac": ("armou?r class|[ad]?ac", _NUMBER),
    "hd": ("hit di[c]?e|hd", rf"{_NUMBER}|<|[A-Z]{{1,2}}\d"),
    "hp": ("hit ?points|hp", r"\d"),
    "challenge": ("challenge level(?:/xp)?|cl/xp|hde(?:/xp)?", r"[\dAB]"),
    "level": ("level|lvl|(?-i:[FCTM])(?:ighter|leric|hief|agic[- ]user)(?! ?:)", r"\d"),
    "special_attacks": ("(?-i:S)(?:pecial attacks?|(?-i:A))", _WORDS),
    "defenses": ("(?-i:S)(?:pecial defen[cs]es?|(?-i:D))", _WORDS),
    "special": ("(?-i:S)(?:pecial(?: abilities| qualities)?|pec|(?-i:[PQ]))", "(?<= )[a-z+]"),
    "thac0": ("thac[0oø]|attack bonus|hit bonus|base attack|to[ -]hit(?=:)|ab|bhb|(?-i:TH)", r"[-+–−]?\d"),
    "attacks": (
        r"(?:no\.?|number|#) ?(?:of )?(?:attacks?|atks?|att?)|(?-i:A)(?:ttacks?(?: forms| routine)?|tts?|tks?|(?-i:T))"
        r"|(?:attacks?|att|atk)(?=:| \d)|^(?-i:At)(?=:| [A-Z\d])",
        _WORDS + r"|\[",
    ),
    "damage": (
        r"(?-i:D)(?:amage|mg|am|g)(?:/att(?:acks?)?)?|(?<=[,;] )(?:damage|dmg|dam)(?=:| \d)|(?-i:D)(?=:? \d{0,2}d\d)"
        r"|(?<=[,;] )(?-i:D)(?=:| [a-z]| \d(?!\d?,? ?W))",
        _WORDS,
    ),
    "movement": ("movement(?: rate)?|move(?: rate)?|mv|(?-i:Speed)", _NUMBER + "|[Ff]ly|[Ss]wim"),
    "saves": (
        "(?:saving throws?|saves?|sav|sv|(?-i:ST))(?: as)?",
        r"\d|[A-Z][\w-]{0,10}(?: User)?:? ?(?:\d|by HD)|N[MH]|Normal",
    ),
    "morale": ("morale?|ml|mor|mrle?", r"\d|[A-Z]|n/a|var"),
    "alignment": ("(?-i:A)(?:lignment|lign|(?-i:L))|al(?= [LNC])", "(?<= )[A-Za-z]"),
    "xp": ("xp(?: value| for defeating)?|xpv|exp|experience(?=:)", r"\d"),
    "appearing": (r"(?:number|no\.?|#) ?(?:appearing|app\.?|enc(?:ountered)?\.?)|na", r"\d"),
    "treasure": ("treasure type|hoard class|treasure(?=:)|(?-i:TT|HC)", _WORDS),
    "size": ("size(?=:)", ""),
    REMARK: ("(?:equipment|gear|possessions|weapons?|notes?|magic resistance|intelligence)(?=:)", ""),
}
_SHOWN = {"special_attacks": "Special Attacks", "defenses": "Special Defenses", "special": "Special"}
_SHOWN |= {"appearing": "Number Appearing", "treasure": "Treasure Type", "challenge": "Challenge Level/XP"}
_LABEL = re.compile(
    r"(?<![\w/])(?=[#A-Za-z])(?:"
    + "|".join(
        rf"(?P<{field}>(?i:{names}))(?![A-Za-z])(?: ?[:=] ?|\.? ?(?={value})|$)"
        for field, (names, value) in _LABELS.items()
    )
    + ")"
)
_ASIDE = re.compile(r"\((?!(?:HD|AC|AL|MV)\b)[^()]{0,200}\)")
_BASIC_FANTASY = re.compile(r"#At\b|\bNo\. of Attacks|\bSv ")
_DESCENDING = re.compile(r"[-–−]|(?:10|\d)\b|\d{1,2} ?\[")
_UNLABELLED_SAVES = re.compile(r", ?((?:MU|[FCMTDEH])\d{1,2}|N[HM])$")
_BONUS_FIRST = re.compile(rf"(?!{MAGIC_WEAPON})(\+\d{{1,2}}),? (?=\(|[a-z])")
_CLASSED = re.compile(r"\((?:[A-Z][a-z]{2}|MU|[FCT]) ?(\d{1,2})\)$")
_BARE_ATTACK = re.compile(
    r"(?:\d (?:[x×] )?)?(?:[A-Za-z]{2,20} ){1,3}(?:[-+]\d{1,2} )?\(?(?:\d{0,2}d\d|\d{1,2}[-–]\d)"
    r"|\d{1,2}d\d\S{0,4} (?=d[am])"
)
_BARE_DAMAGE = re.compile(
    r"([-+\d*\[\] ]{1,10}?),? (\d?d\d{1,2}(?:[-+]\d)?(?:/\d?d\d{1,2}(?:[-+]\d)?){0,9})"
    r"(?: (?!d[am])([a-z][a-z +]{2,30}?))?(?: \(([^()]{1,200})\))?(?:,? ((?:MU|[FCMTDEH])\d{1,2}))?"
)  # "AC 6 1d4/1d4 F2", "AC 6 1d6 spear (poisoned)"
_DICE = re.compile(r"\dd\d|\b\d[-–]\d")
_SENTENCE_END = re.compile(r"(?<=[\d)A-Z’'])\. (?=[A-Z])|(?<=[a-z]{3})\. (?=[A-Z])|(?<=\))\. ")
_FIELD_END = re.compile(f"{_SENTENCE_END.pattern}|; ")


def labels(line: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each label outside parentheses, with its field."""
    end = -1
    for label in _LABEL.finditer(_masked(line)):
        if label.lastgroup != "level" or label.start() != end:  # not in "Save As: Fighter 2"
            yield label.lastgroup or "", label
        end = label.end()


def opening_field(line: str) -> str:
    """Return the field whose label starts the line, or ""."""
    label = _LABEL.match(line)
    return label.lastgroup or "" if label else ""


def read_fields(name: str, rows: list[str]) -> StatLine:
    """Return the fields of a stat line's rows.

    A row is a line with those that it wraps onto. One without a label is kept as a note.
    """
    text = " ".join(rows)
    fields, notes = _cut(rows)
    if not {"attacks", "damage"} & set(fields):
        fields |= _unlabelled_attack(fields, notes)
    if bonus := _BONUS_FIRST.match(fields.get("attacks", "")):
        fields["thac0"], rest = fields.get("thac0", bonus[1]), bonus.string[bonus.end() :]
        fields["attacks"] = f"1 {rest}" if rest.startswith("(") else rest
    if not fields.get("attacks") and HIT_DICE.match(fields.get("hd", "")):
        fields["hd"], _, fields["attacks"] = fields["hd"].partition(",")
    if "saves" not in fields and (saves := _UNLABELLED_SAVES.search(fields.get("movement", ""))):
        fields["movement"], fields["saves"] = fields["movement"][: saves.start()], saves[1]
    if worth := re.search(r"/(\d[\d,]{0,6})", fields.get("challenge", "")):
        fields.setdefault("xp", worth[1])
    shown = {label: fields.pop(field) for field, label in _SHOWN.items() if field in fields}
    basic_fantasy = bool(_BASIC_FANTASY.search(text)) and not _DESCENDING.match(fields.get("ac", ""))
    if classed := _CLASSED.search(name):
        fields.setdefault("level", classed[1])
    unread = [] if "ac" in fields else [NO_AC]
    if not _DICE.search(f"{fields.get('attacks')} {fields.get('damage')}"):
        remarks = (note for note in notes if _DICE.search(note[:40]) and not opening_field(note))
        unread += (f"{quoted(note)} was not read as an attack." for note in remarks)
    line = StatLine(name=name, basic_fantasy=basic_fantasy, lines=shown, lore="\n".join(notes), unread=unread)
    return replace(line, original=text, **fields)


def _masked(text: str) -> str:
    """Return the text with what is in parentheses blotted out."""
    return _ASIDE.sub(lambda aside: f"({'x' * (len(aside[0]) - 2)})", text)


def _cut(rows: list[str]) -> tuple[dict[str, str], list[str]]:
    """Return the rows' fields, and the notes that belong to none.

    A label counts once. One that starts a row wins, since its word may also turn up in another field's text.
    """
    fields: dict[str, str] = {}
    notes: list[str] = []
    taken = {opening_field(row) for row in rows}
    for row in rows:
        if row.count(")") > row.count("("):
            row, _, after = row.rpartition(")")  # the whole line stood in parentheses after its name
            notes.append(after)
        found = []
        for field, label in labels(row):
            if field == REMARK or (field not in fields and (field not in taken or not label.start())):
                taken.add(field)
                found.append((field, label))
        edges = [*(label.start() for _, label in found), len(row)]
        notes.append(row[: edges[0]])
        semicolons = any(row.endswith("; ", 0, edge) for edge in edges)
        for (field, label), end in zip(found, edges[1:], strict=True):
            value, note = _value(field, row[label.end() : end].strip(" ,;.·•"), semicolons=semicolons)
            notes.append(row[label.start() : end] if field == REMARK else note)
            if value and field != REMARK:
                fields[field] = value
    return fields, [text for note in notes if (text := note.strip(" ,;").removeprefix(". "))]


def _value(field: str, text: str, *, semicolons: bool) -> tuple[str, str]:
    """Split the text into the field's value and the remark after it.

    A semicolon lists attacks only in a row that has none between fields.
    """
    if field in ("special", "special_attacks", "defenses"):
        return text, ""
    listing = field in ("hp", "hd", "thac0") or (field in ("attacks", "damage") and not semicolons)
    end = (_SENTENCE_END if listing else _FIELD_END).search(_masked(text))
    return (text[: end.start()], text[end.end() :]) if end else (text, "")


def _unlabelled_attack(fields: dict[str, str], notes: list[str]) -> dict[str, str]:
    """Return the fields to change for an attack that has no label.

    "hp 4, sword 2-8 or bow 1-6" and "THAC0 19, 1d6 damage" run on from the field before, or from a remark.
    """
    for field in ("hp", "hd", "thac0", "ac", "movement"):
        text = fields.get(field, "")
        if bare := _BARE_DAMAGE.fullmatch(text):
            saves = {"saves": bare[5]} if bare[5] and "saves" not in fields else {}
            notes += filter(None, [bare[4]])
            count = bare[2].count("/") + 1
            attacks = f"1 {bare[3]}" if bare[3] and count == 1 else str(count)
            return {field: bare[1], "attacks": attacks, "damage": bare[2], **saves}
        for joint in re.finditer("[,;] ", _masked(text)):
            if attacks := _bare_attacks(text[joint.end() :]):
                return {field: text[: joint.start()], "attacks": attacks}
    if "(" in _masked(fields.get("hd", "")).partition(",")[2]:
        return {}  # they follow the hit dice, in any form
    return {"attacks": next(filter(None, map(_bare_attacks, notes)), "")}


def _bare_attacks(text: str) -> str:
    if not _BARE_ATTACK.match(text):
        return ""
    attacks = text[: _masked(f"{text}; ").index("; ")]
    return re.sub(r"^(\d{1,2}d\S{1,6}) d\w{2,5}", r"1 (\1)", attacks)
