"""Reads the top of a 5e stat block: its name, its type line and the labelled facts above its entries."""

import re

from msgspec.structs import replace

from flatfoot.bestiary.parse5e.ability_scores import read_scores
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.text.prose import split_at_labels, titled, unwrapped
from flatfoot.rules.creatures.creature import ABILITIES, SIZES

SIZE = f"(?:{'|'.join(SIZES).title()})"
KIND = (
    "(?i:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|swarm"
    r"|undead)\b"
)
_ALIGNMENT = r"(?:Lawful|Neutral|Chaotic|Unaligned)\b"
TYPE_LINE = re.compile(rf"({SIZE}(?:(?:,? or |, |/){SIZE}){{0,3}})(?:-sized?)?,? (?=\w)", re.IGNORECASE)
SURELY_TYPE = re.compile(
    rf"(?i:{TYPE_LINE.pattern})(?:{KIND}(?: ?[,(]| of |$)|[Cc]reature(?:$|, (?i:any|{_ALIGNMENT})))"
    rf"|{KIND}(?: \([^()]{{1,40}}\))?, (?:[a-z]|{_ALIGNMENT})"
)
PAGE_HEADING = (
    r"(?:(?:(?:base|basic|combat|complete|core|full|game|general|main|monster|creature) ){0,2}"
    r"(?:stat(?:s|istics| ?block)|info(?:rmation)?|details|attributes|specs)"
    r"|source(?: text)?|description|overview|(?:\w{1,12} )?summary|combat|defen[cs]es?)"
)
AC_LINE = re.compile(r"(?:(?i:Armou?r Class)|AC)\b:? ?(?:\d|$)|Armou?r Class\b")
HIT_POINTS = re.compile(r"\b(?:(?i:Hit Points)|HP|hp):? ?\d")
SCORES_LINE = re.compile(r"[*_]{0,2}(?:STR|DEX|CON|INT|WIS|CHA)(?![A-Za-z])|\d{1,2} ?\([-+−–]?\d{1,2}\)")

_LABELS = {
    "ac": "Armou?r Class|AC",
    "hp": "Hit Points|HP",
    "initiative": r"Initiative|Init(?=:? [-+−–]\d)",
    "speed": "Speed",
    "saves": "Saving Throws?|Saves",
    "skills": "Skills?",
    "vulnerable": "(?:Damage )?Vulnerabilit(?:y|ies)",
    "resist": "(?:Damage )?Resistances?",
    "immune_conditions": "Condition Immunit(?:y|ies)",
    "immune": "(?:Damage )?Immunit(?:y|ies)",
    "gear": "Gear",
    "senses": "Senses",
    "languages": "Languages?",
    "cr": "Chall[ae]nge(?: Rating)?|CR",
    "proficiency": r"Proficiency(?: Bonus)?(?: \(PB\))?",
    "size": "Size(?=:)",
    "kind": "(?:Creature )?Type(?=:)",
    "alignment": "Alignment(?=:)",
}
# "Str +5" is a save, unless the other abilities follow it and no label of saves comes before it.
_STRENGTH = r"(?:STR|Str|Strength|STRENGTH)(?![A-Za-z])"
_SCORES = (
    rf"(?:Abilities|Ability Scores|Stats):? (?={_STRENGTH}|\d)|(?=MOD SAVE|Mod Save)"
    rf"|(?={_STRENGTH}(?i:\W{{0,3}}(?:(?<![-+−–])\d|dex|con|int)|$))"
    rf"|(?<![we]s )(?<![we]s: )(?={_STRENGTH}(?i:.{{1,9}}dex.{{1,16}}con.{{1,19}}int))"
)
LABEL = re.compile(
    r"(?=[A-Zh])\b(?:"
    + "|".join(rf"(?P<{field}>(?=[A-Z]|hp:? \d)(?i:{label}))(?::? |:|$)" for field, label in _LABELS.items())
    + rf"|(?P<scores>{_SCORES}))"
)
_UNLABELLED_SCORES = re.compile(r"(?:\d{1,2} ?\( ?[-+−–]? ?\d{1,2}\)[ |]{0,3}){6}")
_SCORE_CELL = re.compile(r"(?:STR|DEX|CON|INT|WIS|CHA)(?<![A-Z] ...) \d{1,2} ?\([-+−–]?\d{1,2}\)(?! Save [-+−–])")
_STRAY_SCORE = re.compile(r"\b(?i:str|dex)[a-z]{0,6}:? ?\d(?![^()]{0,40}\)(?<!\d\)))(?!\d?\)).{0,100}")
_LATE_TYPE = re.compile(rf"(?:• )?(?:Size[\w ,/]{{1,24}}:|(?P<rating>CR [\d/]{{1,3}})) (?={SIZE} {KIND})")
_ENTRY = re.compile(r"[^.:\d]{1,40}\. [A-Z]")
_RATED = re.compile(
    r"[ ,(–—-]{1,3}(?:CR|Challenge):? ?([\d½¼⅛][\d/]{0,2})(?: [A-Z][A-Za-z]{2,12})?( \([^()]{1,20}\))?\)?$"
)
_SPLIT_NUMBER = re.compile(
    r"(?:(?<=Armor Class \d)|(?<=Hit Points \d)|(?<=Hit Points \d\d)|(?<=[+-] \d)) (?=\d(?: ?[()]| [A-Z]|$))"
)


def labelled(line: str) -> re.Match[str] | None:
    """Return the label that starts the line. An entry's name may start with a label's word, as "Speed Burst." does."""
    return None if _ENTRY.match(line) else LABEL.match(line)


def is_header(line: str) -> bool:
    """Return whether the line holds header facts. A name may start with a label's word, as "Gear Golem" does."""
    label = labelled(line)
    return bool(SCORES_LINE.match(line) or (label and (re.search(r"[\d:]", line) or label.end() == len(line))))


def read_top(name: str, above: list[str], lines: list[str], *, wrapped: bool) -> Printed:
    """Read the type line and the header.

    `above` lie between the name and the Armor Class: the type line, and whatever else the layout puts there.
    """
    above = [piece for line in above for piece in _split_off_type(line)]
    typed = next((n for n, line in enumerate(above) if TYPE_LINE.match(line)), None)
    if typed is None:
        typed = next((n for n, line in enumerate(above[:1]) if not is_header(line)), len(above))
    end = next((n for n in range(typed + 1, len(above)) if not wrapped or is_header(above[n])), len(above))
    type_line = unwrapped(above[typed:end])
    split = label.start() if (label := LABEL.search(type_line)) and is_header(type_line[label.start() :]) else None
    others = [*above[:typed], *above[end:]]
    early = [*(others if wrapped else filter(is_header, others)), type_line[split:] if split else ""]
    return read_header(name, type_line[:split].strip(), [*lines, *early])


def _split_off_type(line: str) -> list[str]:
    """Split a type line from a label of its own, or from the challenge, where one comes before it."""
    found = _LATE_TYPE.match(line)
    return [piece for piece in (found["rating"], line[found.end() :]) if piece] if found else [line]


def read_header(name: str, type_line: str, lines: list[str]) -> Printed:
    """Return the fields of a header. `lines` run from the Armor Class to the first entry."""
    text = _with_scores_together(_SPLIT_NUMBER.sub("", unwrapped(lines)))
    values = split_at_labels(text, LABEL)
    if "scores" not in values and (row := _UNLABELLED_SCORES.search(text)):
        values = split_at_labels(f"{text[: row.start()]}Stats {text[row.start() :]}", LABEL)
    fields = {field: value.strip(" ,;|·•") for field, value in values.items()}
    stray = None if "scores" in fields else _STRAY_SCORE.search(text)
    table = read_scores(fields.pop("scores", stray[0] if stray else ""))
    if rated := _RATED.search(name):
        name, fields["cr"] = name[: rated.start()], fields.get("cr") or rated[1] + (rated[2] or "")
        if name.count("(") > name.count(")"):
            name += ")"
    name = name.removesuffix("[edit]").strip()
    name = titled(name) if name.isupper() else name
    printed = Printed(name=name, scores=table.scores, saves=table.saves, unread=table.unread)
    return replace(printed, **read_type(type_line) | {field: text for field, text in fields.items() if text})


def _with_scores_together(text: str) -> str:
    """Put the six scores together where a PDF's columns have scattered them among the other facts."""
    cells = list(_SCORE_CELL.finditer(text))
    if len({cell[0][:3] for cell in cells}) != len(cells) or len(cells) != len(ABILITIES):
        return text
    return f"{_SCORE_CELL.sub('', text)} Stats {' '.join(cell[0] for cell in cells)}"


def read_type(line: str) -> dict[str, str]:
    """Return the size, kind and alignment in a line such as "Small humanoid (goblinoid), neutral evil"."""
    size = TYPE_LINE.match(line)
    rest = line[size.end() :] if size else line
    tags = rest.find(")") if "(" in rest.partition(",")[0] else 0
    comma = rest.find(",", max(tags, 0))
    kind, alignment = (rest[:comma], rest[comma + 1 :]) if comma >= 0 else (rest, "")
    return {"size": size[1] if size else "", "kind": kind, "alignment": alignment}
