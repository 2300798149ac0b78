"""Reading the text of one fact, and writing it back."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar, get_args

from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Rider
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import ABILITIES, BX_SAVES, Creature, Resistance
from flatfoot.rules.damage import PHYSICAL, TYPES, UNTYPED, WEAPON_TYPES, damage_text, parse_damage
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.refusal import Refusal, quoted, unknown, within
from flatfoot.rules.ruleset import RuleSet

Word = TypeVar("Word", bound=str)
MAX_LEVEL = 100
UNSTATED = ("", "auto", "none", "?")
FORMS: tuple[Form, ...] = get_args(Form)
_WHOLE = re.compile(r"[+-]?\d{1,12}", re.ASCII)
_EXTRA = r"(?i)(?P<label>\D+?(?: (?P<slot>[1-9])(?:st|nd|rd|th))?) (?P<damage>d?\d(?!st|nd|rd|th).*?)(?P<crit> crit)?"
_SWITCH = {"": True, "on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


def is_whole(text: str) -> bool:
    return bool(_WHOLE.fullmatch(text.replace("−", "-")))


def whole(what: str, text: str, lowest: int, highest: int) -> int:
    if not is_whole(text):
        raise Refusal(f"{what} must be a whole number, not {quoted(text)}.")
    return within(what, int(text.replace("−", "-")), lowest, highest)


def hit_point_dice(text: str) -> Dice | None:
    """Return the dice of hit points that are given as a roll, such as "2d8+2". None for any other text."""
    return parse_dice(text) if re.search(r"(?<![a-z])d[\d%]", text, re.IGNORECASE) else None


def one_of(what: str, text: str, choices: Iterable[Word]) -> Word:
    known = list(choices)
    for choice in known:
        if choice == text.strip().lower():
            return choice
    raise unknown(what, text, known)


def switch(what: str, text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise Refusal(f"{what} is on or off, not {quoted(text)}.")
    return _SWITCH[text.lower()]


def rating(what: str, text: str) -> float:
    if not re.fullmatch(r"\d{1,3}(\.\d{1,6}|/[1-9]\d?)?", text, re.ASCII):
        raise Refusal(f"{what} is a number such as 3 or 1/4, not {quoted(text)}.")
    return float(Fraction(text))


def items(text: str) -> list[str]:
    return [] if text.lower() in UNSTATED else [item.strip() for item in text.lower().split(",") if item.strip()]


def class_levels(text: str) -> dict[str, int | None]:
    """Parse "fighter", or classes with their levels: "fighter:5,rogue:2" or "Fighter 5 / Rogue 2"."""
    found: dict[str, int | None] = {}
    for item in items(text.replace("/", ",")):
        name, level = re.split(r"[\s:]+|(?=\d)|$", item, maxsplit=1)
        if one_of("class", name, classes()) in found:
            raise Refusal(f"The class {name} is given twice.")
        found[name] = whole("A class's level", level.strip(": "), 1, MAX_LEVEL) if level else None
    if len(found) > 1 and None in found.values():
        raise Refusal(f"Several classes need a level each, as in fighter:5,rogue:2, not {quoted(text)}.")
    return found


def slots(text: str) -> tuple[int, ...]:
    """Parse the number of spell slots of each level, from 1 up: "4, 3, 2"."""
    counts = [whole("A number of slots", word, 0, 99) for word in re.split(r"[\s,/]+", text.strip())]
    if len(counts) > 9:
        raise Refusal(f"Spell slots have 9 levels, not {len(counts)}.")
    return tuple(counts)


def save_name(text: str) -> str:
    full = {name.lower(): key for key, name in SAVE_NAMES.items()} | {"poison": "death"}
    return full.get(text.lower()) or one_of("saving throw", text, (*ABILITIES, *BX_SAVES))


def saves(text: str) -> dict[str, int]:
    pairs = [re.fullmatch(r"([a-z]+)[\s:]*(.*)", item) for item in items(text)]
    if not all(pairs):
        raise Refusal(f"Saves are written as dex+5,con+3, not {quoted(text)}.")
    return {save_name(pair[1]): whole("A save", pair[2], -100, 100) for pair in pairs if pair}


def saves_text(bonuses: dict[str, int]) -> str:
    return ", ".join(f"{key} {n}" if key in BX_SAVES else f"{key}{n:+}" for key, n in bonuses.items())


def resistances(text: str) -> tuple[Resistance, ...]:
    """Parse damage types, each with what gets past it: "fire, slashing/magic". "physical" is the three weapon types.

    One that something gets past holds only against attacks, unless it has "/any".
    "all but psychic, poison" is every type except those that follow.
    """
    if excepted := re.fullmatch(r"all (?:damage )?(?:but|except) (.+?)(?: damage)?", " ".join(text.lower().split())):
        names = items(re.sub(r" (?:and|or) ", ",", excepted[1]).replace("physical", ",".join(PHYSICAL)))
        spared = {one_of("damage type", name, TYPES) for name in names}
        return tuple(Resistance(kind) for kind in TYPES if kind not in spared)
    found = []
    for item in items(text):
        name, *qualifiers = item.split("/")
        past = [form for form in qualifiers if form != "any"]
        kinds = WEAPON_TYPES if name == "physical" else [one_of("damage type", name, (*TYPES, "all"))]
        unless = tuple(one_of("attack form", form, FORMS) for form in past if not form.startswith("only "))
        only = next((one_of("attack form", form[5:], FORMS) for form in past if form.startswith("only ")), "")
        found += [Resistance(kind, unless, only, "any" in qualifiers) for kind in kinds]
    return tuple(found)


def resistances_text(listed: tuple[Resistance, ...]) -> str:
    spared = [kind for kind in TYPES if Resistance(kind) not in listed]
    if 0 < len(spared) < len(listed) == len(TYPES) - len(spared) and UNTYPED not in spared:
        return f"all but {', '.join(spared)}"
    return ", ".join(map(_resistance_text, listed))


def _resistance_text(resistance: Resistance) -> str:
    text = "/".join([resistance.type, *resistance.unless])
    if resistance.any_source:
        text += "/any"
    return f"{text}/only {resistance.only}" if resistance.only else text


def attack(text: str, creature: Creature, rules: RuleSet) -> Action:
    """Parse "Longsword +5 1d8+3 slashing" with any forms, or a weapon's name. THAC0 can give the bonus."""
    if weapon := weapon_action(text, creature, rules):
        return weapon
    words = text.replace("−", "-").split()
    forms: list[Form] = []
    while words and words[-1].lower() in FORMS:
        forms.insert(0, one_of("attack form", words.pop(), FORMS))
    signed = [n for n, word in enumerate(words) if n and word[0] in "+-" and is_whole(word)]
    first_dice = next((n for n, word in enumerate(words) if n and re.match(r"\d*d\d|\d", word.lower())), len(words))
    at = max((n for n in signed if n < first_dice), default=0)
    if not at and first_dice < len(words) and rules.game.has_thac0:
        at = first_dice
        words.insert(at, f"{rules.game.attack_bonus(creature):+}")
    if not at:
        example = "Sword +1 1d8+1" if rules.game.has_thac0 else "Longsword +5 1d8+3 slashing"
        raise Refusal(f"An attack is a weapon's name, or written as “{example}”, not {quoted(text)}.")
    name = " ".join(words[:at])
    damage = damage_text(parse_damage(" ".join(words[at + 1 :])))
    bonus = whole("A bonus", words[at], -100, 100)
    known = weapon_action(name, creature, rules)
    implied = known.attack.forms if known and known.attack else ()
    own = known.attack.own_weapon if known and known.attack else None
    return Action(name, attack=AttackStats(bonus, damage, tuple(dict.fromkeys([*implied, *forms])), own_weapon=own))


def attack_text(action: Action) -> str:
    assert action.attack
    return " ".join(filter(None, [action.name, f"{action.attack.bonus:+}", action.attack.damage, *action.attack.forms]))


def extra(text: str) -> Rider:
    """Parse extra damage: "Sneak attack 3d6", "Brutal critical 1d12 crit", or with a slot "Smite 2nd 3d8 radiant"."""
    found = re.fullmatch(_EXTRA, " ".join(text.split()))
    if not found:
        raise Refusal(f"An extra is written as “Sneak attack 3d6”, not {quoted(text)}.")
    damage = damage_text(parse_damage(found["damage"]))
    return Rider(found["label"], damage, crit_only=bool(found["crit"]), slot=int(found["slot"] or 0))


def is_smite(text: str) -> bool:
    """Return whether a line is extra damage that takes a spell slot."""
    found = re.fullmatch(_EXTRA, " ".join(text.split()))
    return bool(found and found["slot"])


def extra_text(rider: Rider) -> str:
    text = f"{rider.label} {rider.damage}"
    return f"{text} crit" if rider.crit_only else text
