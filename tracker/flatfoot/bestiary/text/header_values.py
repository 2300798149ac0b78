"""Reads the figures in a stat block's header. Each reader refuses a value that it cannot read."""

import re
from functools import lru_cache
from typing import NamedTuple

from flatfoot.bestiary.text.prose import signed
from flatfoot.bestiary.text.rules_text import DICE
from flatfoot.rules.creatures.creature import ABILITIES, SIZES, Creature, Size
from flatfoot.rules.creatures.gear import find_armor
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.refusal import Refusal

NUMBER = r"(?:\d{1,3},\d{3}|\d{1,6})(?!\d)"

_FRACTIONS = {"½": "1/2", "¼": "1/4", "⅛": "1/8"}
_ROUNDED = {0.12: 0.125, 0.13: 0.125}  # by a spreadsheet that shows two decimals
_HIGHEST_RATING = 99
_WOUNDED = re.compile(r"(\d{1,4}) ?/ ?(\d{1,4})(?![\d/d])")
_XP_BY_RATING = (
    *(200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000, 15000, 18000),
    *(20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000, 155000),
)
_XP = {0.125: 25, 0.25: 50, 0.5: 100, **{float(rating): xp for rating, xp in enumerate(_XP_BY_RATING, 1)}}


class PrintedArmor(NamedTuple):
    armor: str | None
    magic: int
    shield: bool


@lru_cache(maxsize=1024)
def whole_number(text: str) -> int:
    """Return the number that the text starts with."""
    found = re.match(rf"([-+−–]? ?{NUMBER})(?!d\d|[OIlSB]\b|,\d{{3}}\b|\.0*[1-9]|/|(?:\.0{{1,20}})?[Ee][-+]?\d)", text)
    if not found:
        raise Refusal("it is not a number")
    return signed(found[1])


def count(text: str) -> int:
    if (number := whole_number(text)) < 0:
        raise Refusal("it is below 0")
    return number


def score(text: str) -> int:
    if text.startswith("+"):
        raise Refusal("it is a modifier, not a score")
    return count(text)


def first_ac(text: str) -> str:
    """Return the text with only the first AC of a pair such as "15/17", with and without a shield."""
    return re.sub(r"^(-?\d{1,2})/-?\d{1,2}(?![\d/])", r"\1", text)


def size(text: str) -> Size:
    """Return the size, or the first of "Medium or Small". A single letter will do."""
    word = re.split("[ /,]", text.lower())[0]
    for known in SIZES:
        if word in (known, known[0]):
            return known
    raise Refusal("it is not a size")


def hit_points(text: str) -> tuple[int, str]:
    """Return the maximum and its dice. Dice alone give their average, and "12/15" is what is left of 15."""
    if (wounded := _WOUNDED.match(text)) and int(wounded[1]) <= int(wounded[2]):
        text = text[wounded.start(2) :]
    found = re.search(rf"(?<!\d){DICE}", text[:200])
    dice = parse_dice(found[0]) if found else None
    if found and dice and not text[: found.start()].strip("( "):
        return max(1, dice.average), str(dice)
    return count(text), str(dice or "")


def with_constitution(hit_dice: str, hp: int | None, score: int | None) -> str:
    """Return the hit dice with the Constitution bonus, where a source left it off and it gives the printed maximum."""
    if not hit_dice or score is None or (dice := parse_dice(hit_dice)).modifier:
        return hit_dice
    whole = dice.plus(dice.count * FIFTH.modifier(score))
    return str(whole) if whole.average == hp else hit_dice


def rating(text: str) -> float:
    found = re.match(r"(\d{1,3}(?:\.\d{1,6})?)(?: ?/ ?([1-9]))?(?![\d/-])", _FRACTIONS.get(text[:1], text))
    if not found or float(found[1]) > _HIGHEST_RATING:
        raise Refusal("it is not a rating, such as 3 or 1/4")
    value = float(found[1]) / int(found[2] or 1)
    return _ROUNDED.get(value, value)


def proficiency_at(challenge: str) -> int:
    return Creature("", cr=rating(challenge)).proficiency_bonus


def experience(challenge: str, cr: float | None) -> int | None:
    """Return the XP that the challenge line prints, or else what the rating is worth."""
    found = re.search(rf"XP ({NUMBER})|(?<![\d,./])({NUMBER}) ?XP", challenge)
    return signed(found[1] or found[2]) if found else _XP.get(cr or 0)


def save_bonuses(text: str) -> dict[str, int]:
    found = re.findall(rf"\b({'|'.join(ABILITIES)})[a-z]{{0,9}}:? ?\(?([-+−–]? ?\d{{1,2}})\b", text.lower())
    if not found:
        raise Refusal("it names no ability with a bonus")
    return {ability: signed(bonus) for ability, bonus in found}


@lru_cache(maxsize=1024)
def worn(ac: str, gear: str) -> PrintedArmor:
    """Return the armor and shield that belong to the first AC printed. "12 (15 with mage armor)" names none."""
    note = re.match(r"\d{1,3},? ?\(?([^()]{0,200})", ac)
    named = note[1] if note and not re.search(r"(?<![+\d])\d", note[1]) else ""
    items = [item.strip() for item in re.split(r"[,;]| and |&", f"{named},{gear}".lower())]
    armor, magic = next(filter(None, (find_armor(item) for item in items if 0 < len(item) < 60)), (None, 0))
    return PrintedArmor(armor, magic, any(re.fullmatch(r"(?:[\w+]{1,12} )?shield(?: \+\d)?", item) for item in items))
