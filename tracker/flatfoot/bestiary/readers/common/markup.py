"""HTML and Markdown made plain, and the small phrases that several formats store in pieces."""

import html
import re
from collections.abc import Iterable

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.parse5e.block_body import as_paragraphs
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.character_classes import classes

_BLOCK_TAG = re.compile(r"</?(?:p|div|br|hr|li|ul|ol|tr|table|section|blockquote|h[1-6])\b[^<>]{0,500}>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|img|font|sup|sub|small|code|td|th|tbody|thead)\b[^<>]{0,500}>", re.I)
_MARK = re.compile(
    r"(?=[\\!\[`*_])(?:\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|!?\[\[(?:[^\[\]|]{0,200}\|)?(?P<wiki>[^\[\]]{0,200})\]\]"
    r"|!\[[^\[\]]{0,200}\]\([^()]{0,500}\)"
    r"|\[(?P<link>[^\[\]]{0,200})\]\([^()]{0,500}\)"
    r"|`(?:dice:)?|\*{2,3}|\*(?=\S)|(?<=\S)\*|(?<![^\W_])_{1,3}(?=\S)|(?<=\S)_{1,3}(?![^\W_]))"
)
_PLUGIN_LINK = re.compile(r"<(STATBLOCK-\w{1,8}-LINK)>(?:[^<>|]{0,300}\|)?([^<>]{0,300})<\1>")
_ROLLER = re.compile(r"`dice: ?([^`|]{1,80})\|(?:[^`]{0,80}?text\(([^`()]{1,40})\))?[^`]{0,80}`")
_MARKED = re.compile(r"[\\\[`*_<&]")
_MARKDOWN = re.compile(r"[\\\[`*_]")
_PARAGRAPH = re.compile(r"\n\s*\n")
_LIST_ITEM = re.compile(r"\n(?=[>*-])(?:> ?)?([*-] )?")
_ESCAPED_TAG = "\\<"
_EXTRA_ATTACKS = {"extra attack": 1, "extra attack 2": 2, "two extra attacks": 2}
_EXTRA_ATTACKS |= {"extra attack 3": 3, "three extra attacks": 3}

SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
ABILITY_NAMES = {
    name[:3]: name for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}


def without_markup(text: str) -> str:
    if not _MARKED.search(text):
        return text
    if "`dice:" in text or "<STATBLOCK" in text:
        text = _PLUGIN_LINK.sub(r"\2", _ROLLER.sub(lambda roll: roll[2] or roll[1], text))
    if "<" in text:
        text = "<".join([_TAG.sub("", _BLOCK_TAG.sub("\n\n", piece)) for piece in text.split(_ESCAPED_TAG)])
    if _MARKDOWN.search(text):
        text = _MARK.sub(_unmarked, text)
    return html.unescape(text)


def _unmarked(mark: re.Match[str]) -> str:
    words = mark[mark.lastgroup] if mark.lastgroup else ""
    return _MARK.sub(_unmarked, words) if mark["link"] else words


def plain_paragraphs(text: str) -> str:
    """Return the text as plain paragraphs. A line break inside a sentence came with a paste from a PDF."""
    if "\n" not in (text := without_markup(text.replace("\r\n", "\n")).strip()):
        return text
    text = _LIST_ITEM.sub(lambda item: "\n• " if item[1] else "\n", "\n" + text)
    groups = (group.strip().split("\n") for group in _PARAGRAPH.split(text) if group.strip())
    return "\n".join(
        as_paragraphs([f" {line.strip()}" for line in lines]) if lines[1:] else lines[0] for lines in groups
    )


def passage(heading: str, text: str, kind: Kind) -> Passage:
    return Passage(without_markup(heading).strip() or "Note", plain_paragraphs(text), kind)


def with_note(value: str, note: str) -> str:
    """Join "15" and "natural armor" as "15 (natural armor)". A note alone is kept, as dice alone give hit points."""
    note = note.strip()
    if not note or not value.strip():
        return value.strip() or note
    return f"{value} {note}" if note.startswith("(") else f"{value} ({note})"


def bonuses(pairs: Iterable[tuple[str, str]]) -> str:
    """Return a list such as "Dex +4, Con +2", whether or not the numbers came with a sign."""
    return ", ".join(f"{name.replace('_', ' ').title()} {with_sign(bonus)}" for name, bonus in pairs if bonus)


def with_sign(bonus: str) -> str:
    return f"+{bonus}" if bonus[:1].isdigit() else bonus


def damage_wording(dice: str, bonus: str, kind: str) -> str:
    """Return stored damage in words.

    Dice that carry a number already keep it, since the bonus beside them is then the same one.
    """
    more = with_sign(bonus) if bonus.strip("+0") and not re.search(r"\d ?[-+−] ?\d+(?![\dd])", dice) else ""
    amount, _, rest = dice.partition(" ") if more else (dice, "", "")
    return " ".join(filter(None, (amount + more, rest, kind))) if dice else ""


def attack_wording(bonus: str, damage: str) -> str:
    """Return an attack that is stored as numbers, in the words that the parser reads."""
    roll = f"{with_sign(bonus)} to hit."
    return f"{roll} Hit: {damage.removesuffix(' damage')} damage." if damage else roll


def distances(pairs: Iterable[tuple[str, str]], unit: str = "ft.") -> str:
    """Return speeds or senses as in "30 ft., fly 60 ft., hover". Walking comes first and is not named."""
    phrases = []
    for name, value in sorted(pairs, key=lambda pair: pair[0] != "walk"):
        if value not in ("", "False", "0") and name not in ("unit", "units"):
            amount = "" if value == "True" else f"{value} {unit}" if value[-1].isdigit() else value
            phrases.append(f"{'' if name == 'walk' else name} {amount}".strip())
    return ", ".join(phrases)


def attacks_per_turn(features: Iterable[str], fighter_level: int) -> int:
    """Return how many attacks a character makes.

    A fighter's Extra Attack grows at levels 11 and 20, whether or not the sheet lists it again.
    """
    extra = (_EXTRA_ATTACKS.get(folded(name), 0) for name in features)
    return 1 + max(*extra, (fighter_level >= 5) + (fighter_level >= 11) + (fighter_level >= 20), 0)


def class_named(text: str) -> str | None:
    """Return the class in "Hill Dwarf Cleric". B/X's dwarf, elf and halfling count only where no other is named."""
    named = [word for word in re.findall(r"[a-z]+(?:-user)?", text.lower()) if word in classes()]
    return min(named, key=lambda name: name in ("dwarf", "elf", "halfling"), default=None)
