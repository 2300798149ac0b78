"""Reads an old-school creature's saving throws: five numbers, one for all, or a class and level."""

import re
from functools import cache

from flatfoot.rules.creatures.character_classes import bx_saves
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.record import table
from flatfoot.rules.refusal import Refusal

_ONE_SAVE = re.compile(r"(\d{1,2})(?![\w/])")
_ORDINAL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)[- ]le?ve?l (\w{1,12})")
_FIVE_BARE = re.compile(r"(?:[/ ]{1,3}|,? (?=[A-Z]))".join([r"(?:[A-Z]:? ?)?(\d{1,2})"] * 5) + r"(?: ?\(|$)")
_FIVE_SAVES = re.compile(r"[,/]? ?".join(rf"{letter}:? ?(\d{{1,2}})" for letter in ("D", "[WR]", "[PH]", "B", "S")))
_SAVES_AS = re.compile(
    r"(Magic[- ]?User|M-?U|Mage|Fight\w{0,5}|Ftr?|Cl(?:eric|r)?|Th(?:ief|f)?|Dw(?:arf)?|Elf|Half(?:ling)?|[FCMTDEH])"
    r"[:.-]? ?(?:level )?(\d{1,2}|by HD)",
    re.IGNORECASE,
)
_NAMED = dict(zip(BX_SAVES, ("(?:death|pois)", "wand", "(?:para|petri|stone)", "breath", "spell"), strict=True))
_CLASSES = {"f": "fighter", "c": "cleric", "m": "magic-user", "t": "thief", "d": "dwarf", "e": "elf", "h": "halfling"}


def read_saves(text: str, hit_dice: float | None) -> dict[str, int]:
    named = {
        save: found for save, label in _NAMED.items() if (found := re.search(rf"(?i){label}\D{{1,16}}(\d\d?)", text))
    }
    if len(named) == len(BX_SAVES):
        return {save: int(found[1]) for save, found in named.items()}
    if five := _FIVE_SAVES.search(text) or _FIVE_BARE.match(text):
        return dict(zip(BX_SAVES, map(int, five.groups()), strict=True))
    if one := _ONE_SAVE.match(text):
        return dict.fromkeys(BX_SAVES, int(one[1]))
    if re.match(r"N[MH]\b|Normal", text):
        return bx_saves(None, 0)
    found = _SAVES_AS.match(_ORDINAL.sub(r"\2 \1", text))
    if not found or not (found[2].isdecimal() or hit_dice):
        raise Refusal("it is not one number, five numbers, or a class and level")
    level = int(hit_dice) if hit_dice and not found[2].isdecimal() else int(found[2])
    better = re.search(r"at \+(\d)", text)
    targets = bx_saves(_CLASSES[found[1][0].lower()], level)
    people = re.search(r"(?i)with (\w{1,12}) bonus", text)
    bonuses = _save_bonuses().get(people[1].lower(), {}) if people else {}
    for_all = int(better[1] if better else 0)
    return {category: max(2, target - for_all - bonuses.get(category, 0)) for category, target in targets.items()}


@cache
def _save_bonuses() -> dict[str, dict[str, int]]:
    return table("old-school/save-bonuses", dict[str, dict[str, int]])


def is_single_save(text: str) -> bool:
    return bool(_ONE_SAVE.match(text) and not _FIVE_BARE.match(text))


def saving_level(text: str) -> int:
    """Return the level in "Fighter: 4", or else 1."""
    found = _SAVES_AS.match(text)
    return int(found[2]) if found and found[2].isdecimal() else 1
