"""Rewrites the shorthands of old-school attack lines into one form: counted attacks with names, and damage in dice."""

import re
from typing import NamedTuple

from flatfoot.bestiary.text.prose import NUMBERS
from flatfoot.bestiary.text.rules_text import ranges_as_dice

# "+1 sword (1d8+1)" is a magic weapon, where "+1 bite (1d6)" gives the whole bonus to attack.
_WEAPON = r"[a-z -]{0,16}(?:sword|axe|mace|spear|dagger|bow|hammer|staff|flail)"
_PLUSSED = r" \(\d{1,2}[-–d]\d{1,2}\+"
MAGIC_WEAPON = rf"\+\d {_WEAPON}{_PLUSSED}"

_MAGIC = re.compile(rf"(?={MAGIC_WEAPON})(\+\d) ([a-z -]{{1,30}}) \(")
_MAGIC_AFTER = re.compile(rf"\b(?! )({_WEAPON}) (\+[1-3])(?={_PLUSSED}) \(")
_TIMES = re.compile(r"\b(?!or |and )([a-z]{3,20}(?: (?!or )[a-z]{3,20})?) [x×] ?(\d)\b")
_DICE = r"\d{0,2}d\d{1,2}(?: ?[-+] ?\d{1,2}\b)?"
_OUTSIDE = r"(?![^()]{0,200}\))"
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(list(NUMBERS)[:10])})\b(?= [a-z])(?! hand)", re.IGNORECASE)
_BONUS = re.compile(
    rf"(?<=[a-z]{{3}})(?<!magic) (?:at )?([-+]\d{{1,2}})\b(?: to hit)?(?: \(|(?= {_DICE})|(?=,|$| or ))"
)
_UNBRACKETED = re.compile(
    rf"(?:(?<=[a-z]{{3}})(?<!and)|(?<=\)))(?: for| @|:| [-–])? "
    rf"((?:{_DICE}|\d{{1,2}}[-–]\d{{1,2}})(?: (?:\+|plus) [\w–-][\w .–-]{{2,30}}?| each| damage)?)"
    rf"(?=$|[,;/]| or | and ){_OUTSIDE}"
)
_REPEATED = re.compile(rf"({_DICE}) ?\(?[x×] ?([2-9])\)?(?![\d'’])|\b([2-9]) ?[x×] ?({_DICE})")
_IN_TURN = re.compile(r"(?<=[\d)])(?: each)? ?[/&] ?(?=\d{0,2}d\d|\d{1,2}(?:/|$)|(?i:special|nil)$)")
_ONLY_DICE = re.compile(rf"{_DICE}(?:, {_DICE}){{1,9}}")
_LISTED = re.compile(rf"(?:([^()]{{1,80}}) \()?({_DICE}(?:/{_DICE}){{1,9}})\)?")  # "claw/bite (1d4/1d8)"
_COUNTED_DICE = re.compile(r"(\d) ?[x×] ?(?=\dd\d)")
_AT_DICE = re.compile(
    rf"(\d) \(([-+]\d{{1,2}})\) @ ({_DICE}) \(([a-z]{{2,20}})[^()]{{0,40}}\)"
)  # "2 (+1) @ 1d4 (claw)"
_ONLY_COUNTED = re.compile(r"(\d{1,2})(?: or \d{1,2})?(?: \(([^()]{1,200})\)|: (.{1,200}))?")


class SpelledOutAttacks(NamedTuple):
    attacks: str
    damage: str  # empty if each attack has its own in parentheses
    in_turn: bool  # the damage lists the attacks in order, without their names


def spelled_out(attacks: str, damage: str) -> SpelledOutAttacks:
    if damage_named := attacks.isdecimal() and re.match(r"[a-z][a-z ]{1,30}(?:\+\d)? \(\d", damage):
        attacks, damage = f"{attacks} {damage}", ""  # "#AT 1, D dagger (1-4)"
    attacks = _AT_DICE.sub(r"\1 \4 (\2, \3)", attacks)
    if not damage and (counted := _COUNTED_DICE.match(attacks)):
        attacks, damage = counted[1], attacks[counted.end() :]
    if not damage and (listed := _LISTED.fullmatch(attacks)):
        attacks, damage = listed[1] or str(listed[2].count("/") + 1), listed[2]
    if alternating := re.fullmatch("([35])/2", attacks):
        attacks = str(int(alternating[1]) // 2)
    attacks = _NUMBER_WORD.sub(lambda word: str(NUMBERS[word[0].lower()]), attacks)
    attacks = _MAGIC_AFTER.sub(r"\1 (magic \2, ", attacks) if damage_named else attacks
    attacks = _TIMES.sub(r"\2 \1", _MAGIC.sub(r"\2 (magic \1, ", attacks))
    attacks = _BONUS.sub(lambda bonus: f" ({bonus[1]}, " if bonus[0].endswith("(") else f" ({bonus[1]})", attacks)
    if not damage:
        return SpelledOutAttacks(_UNBRACKETED.sub(r" (\1)", attacks), "", in_turn=False)
    damage = _REPEATED.sub(lambda run: "/".join([run[1] or run[4]] * int(run[2] or run[3])), ranges_as_dice(damage))
    damages = damage.split(", ") if _ONLY_DICE.fullmatch(damage) else _IN_TURN.split(damage)
    attacks = _named(attacks, damages)
    if len(damages) == 1:
        return SpelledOutAttacks(attacks, damage, in_turn=False)
    return SpelledOutAttacks(re.sub(r"/| \+ (?=\d|bite)", ", ", attacks), ", ".join(damages), in_turn=True)


def _named(attacks: str, damages: list[str]) -> str:
    """Return the attacks with a name for each, where only their number is given.

    "3 (2 claws, bite)" names its attacks in the parenthesis. A bare "3" has only its damages to tell them by.
    """
    if not (counted := _ONLY_COUNTED.fullmatch(attacks)):
        return attacks
    if (named := counted[2] or counted[3]) and not re.search(r"\dd\d|see |special", named):
        return named.replace(", or ", " or ") if re.search(r"[,;/]| and | or |^\d", named) else f"{counted[1]} {named}"
    if len(damages) == int(counted[1]) and len(set(damages)) > 1:
        return ", ".join(f"attack {n}" for n in range(1, len(damages) + 1))
    return attacks
